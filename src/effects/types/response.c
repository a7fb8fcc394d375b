// What the types that convolve share.
#include "effects/types/response.h"

#include "base/memory.h"
#include "dsp/convolver.h"

// Channels, by their place in the usual layouts.
enum {
    CENTRE = 2,
    LFE = 3
};

// A convolver follows it, at the next aligned address.
typedef struct response_state {
    float spread;
    float last_side[BELL_BLOCK_FRAMES]; // Half the difference of a stereo pair, in the block before.
} response_state;

static convolver *convolver_of(void *state) {
    return (convolver *)((char *)state + bell_align(sizeof(response_state)));
}

size_t bell_response_bytes(const effect_design *design, uint32_t channel_count, uint32_t frame_count) {
    return bell_align(sizeof(response_state)) +
           bell_convolver_bytes(design->channel_count, channel_count, frame_count);
}

bell_result bell_response_check_length(const effect_design *design, uint64_t frame_count, bell_error *error) {
    if (frame_count > BELL_MAX_RESPONSE_FRAMES)
        return BELL_FAIL(error, BELL_ERROR_LIMIT, "Shorten the response.",
                         "the response lasts %.1f s, but the most at %u Hz is %.1f s",
                         (double)frame_count / design->rate, design->rate,
                         (double)BELL_MAX_RESPONSE_FRAMES / design->rate);
    return BELL_OK;
}

void bell_response_scale(float *samples, size_t count, double gain) {
    for (size_t i = 0; i < count; i++)
        samples[i] = (float)(samples[i] * gain);
}

bool bell_response_build(void *state, const effect_design *design, uint32_t channel_count,
                         uint32_t frame_count, response_writer *write, float spread) {
    ((response_state *)state)->spread = spread;
    float *response = bell_allocate_zeroed(design->allocator, frame_count, channel_count * sizeof(float));
    const bool has_response = response && write(design, response);
    if (has_response)
        bell_convolver_init(convolver_of(state), design->kernels, design->channel_count, response,
                            channel_count, frame_count, 1);
    bell_free(design->allocator, response);
    return has_response;
}

static bool is_lfe(const effect_block *block, uint32_t channel) {
    return channel == LFE && block->channel_count >= 6;
}

// Moves each channel toward a mix of them all, since a room answers from every side wherever a sound is. In
// that mix a sound from straight ahead keeps its power, whether it comes from the centre or from a pair.
static void spread_over_speakers(const effect_block *block, float spread) {
    const uint32_t channel_count = block->channel_count, speaker_count = channel_count - (channel_count >= 6);
    const bool has_centre = speaker_count % 2;
    float mixed[BELL_BLOCK_FRAMES] = {0};
    for (uint32_t channel = 0; channel < channel_count; channel++) {
        const float power = (has_centre && channel == CENTRE ? 1 : 0.5f) / (float)speaker_count;
        if (!is_lfe(block, channel))
            block->ports->kernels->mix.add(mixed, bell_channel_of(block, channel), sqrtf(power), 0);
    }
    for (uint32_t channel = 0; channel < channel_count; channel++) {
        float *samples = bell_channel_of(block, channel);
        for (int i = 0; !is_lfe(block, channel) && i < BELL_BLOCK_FRAMES; i++)
            samples[i] += spread * (mixed[i] - samples[i]);
    }
}

// The mean of a pair would halve the power of a sound on one side. So most of their difference is delayed by
// a block instead, which keeps its power and takes away its direction.
static void spread_over_pair(response_state *self, const effect_block *block) {
    const float kept = 1 - self->spread, delayed = sqrtf(1 - kept * kept);
    float *left = bell_channel_of(block, 0), *right = bell_channel_of(block, 1);
    for (int i = 0; i < BELL_BLOCK_FRAMES; i++) {
        const float mid = (left[i] + right[i]) / 2, side = (left[i] - right[i]) / 2;
        const float turned = kept * side - delayed * self->last_side[i];
        self->last_side[i] = side;
        left[i] = mid + turned;
        right[i] = mid - turned;
    }
}

bool bell_response_process(void *state, const effect_block *block) {
    response_state *self = state;
    if (self->spread != 0 && block->channel_count == 2)
        spread_over_pair(self, block);
    else if (self->spread != 0 && block->channel_count > 2 && !block->is_silent)
        spread_over_speakers(block, self->spread);
    return bell_convolver_process(convolver_of(state), block->ports->kernels, block->samples, block->samples);
}

void bell_response_reset(void *state) {
    response_state *self = state;
    memset(self->last_side, 0, sizeof self->last_side);
    bell_convolver_reset(convolver_of(state));
}

void bell_response_archive(archive *store, void *state) {
    response_state *self = state;
    bell_archive_floats(store, "last_side", self->last_side, sizeof self->last_side);
    bell_convolver_archive(store, convolver_of(state));
}

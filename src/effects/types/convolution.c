// Convolution with a clip, which is first brought to the mixer's rate and level.
#include "base/memory.h"
#include "dsp/space/speakers.h"
#include "effects/types/response.h"

// The least RMS that Web Audio's normalisation counts a response as having.
#define LEAST_RMS 0.000125

// A longer response is a room, and a shorter one is a filter.
#define LONGEST_FILTER_SECONDS 0.1

static uint64_t frames_at_mixer_rate(const effect_design *design) {
    const effect_response *clip = &design->response;
    return ((uint64_t)clip->frame_count * design->rate + clip->rate - 1) / clip->rate;
}

// Once the design has been checked, this fits.
static uint32_t response_frames(const effect_design *design) {
    return (uint32_t)frames_at_mixer_rate(design);
}

static bool is_surround(const effect_design *design) {
    return design->response.channel_count > 2;
}

static uint32_t response_channels(const effect_design *design) {
    return is_surround(design) ? design->channel_count
                               : bell_min32(design->response.channel_count, design->channel_count);
}

static uint64_t step_for(const effect_design *design) {
    return ((uint64_t)design->response.rate * BELL_UNIT_STEP + design->rate / 2) / design->rate;
}

static bell_result check_design(const effect_design *design, bell_error *error) {
    if (design->response.frame_count == 0)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "the response is empty");
    if (step_for(design) > BELL_MAX_STEP)
        return BELL_FAIL(error, BELL_ERROR_LIMIT, "Convert the response to a lower rate.",
                         "the response's rate of %u Hz is too far above the mixer's %u Hz",
                         design->response.rate, design->rate);
    return bell_response_check_length(design, frames_at_mixer_rate(design), error);
}

// Keeps the filter's gain as it is at the clip's own rate: more frames each count for less.
static double clip_gain(const effect_design *design) {
    const effect_response *clip = &design->response;
    if (!design->options->normalize)
        return (double)clip->rate / design->rate;
    const size_t count = (size_t)clip->frame_count * clip->channel_count;
    double energy = 0;
    for (size_t i = 0; i < count; i++)
        energy += (double)clip->samples[i] * clip->samples[i];
    return NORMAL_RMS / fmax(sqrt(energy / (double)count), LEAST_RMS) * 44100 / design->rate;
}

static bool resample_clip(const effect_design *design, float *samples) {
    const effect_response *clip = &design->response;
    const uint32_t frame_count = response_frames(design);
    const resampling how = bell_resampling_for(BELL_RESAMPLER_SINC, step_for(design));
    void *bank_memory = bell_allocate(design->allocator, bell_sinc_bank_bytes());
    float *padded = bell_allocate_zeroed(design->allocator,
                                         (size_t)clip->frame_count + 2 * BELL_MAX_REACH + 2, sizeof(float));
    const sinc_bank *bank = bank_memory && padded ? bell_sinc_bank_init(bank_memory) : NULL;
    for (size_t channel = 0; bank && channel < response_channels(design); channel++) {
        float *source = padded + BELL_MAX_REACH;
        memcpy(source, clip->samples + channel * clip->frame_count, clip->frame_count * sizeof(float));
        for (uint32_t start = 0; start < frame_count; start += BELL_BLOCK_FRAMES) {
            const uint64_t position = start * how.step;
            bell_resample(design->kernels, bank, &how, samples + channel * frame_count + start,
                          source + (position >> 32), (uint32_t)position,
                          bell_min32(BELL_BLOCK_FRAMES, frame_count - start));
        }
    }
    bell_free(design->allocator, padded);
    bell_free(design->allocator, bank_memory);
    return bank != NULL;
}

static bool write_clip(const effect_design *design, float *samples) {
    const size_t count = (size_t)response_channels(design) * response_frames(design);
    if (design->response.rate == design->rate)
        memcpy(samples, design->response.samples, count * sizeof(float));
    else if (!resample_clip(design, samples))
        return false;
    bell_response_scale(samples, count, clip_gain(design));
    return true;
}

// A surround response goes to the chain's speakers as a clip would. One that this leaves out gets its own
// side of the stereo mix.
static void find_matrix(const effect_design *design, float *matrix) {
    const speaker_layout layout = {design->response.channel_count, design->response.speaker_mask};
    const size_t speaker_count = design->channel_count;
    float stereo[BELL_MATRIX_SIZE], sides[BELL_MATRIX_SIZE];
    bell_matrix_direct(matrix, layout, design->channel_count);
    bell_matrix_direct(stereo, layout, 2);
    bell_matrix_direct(sides, bell_usual_layout(design->channel_count), 2);
    for (size_t to = 0; to < speaker_count; to++) {
        bool is_left_out = true;
        for (size_t from = 0; from < layout.channel_count; from++)
            is_left_out &= matrix[from * speaker_count + to] == 0;
        for (size_t from = 0; is_left_out && from < layout.channel_count; from++)
            matrix[from * speaker_count + to] =
                stereo[2 * from] * sides[2 * to] + stereo[2 * from + 1] * sides[2 * to + 1];
    }
}

static bool write_response(const effect_design *design, float *samples) {
    const effect_response *clip = &design->response;
    const uint32_t channel_count = response_channels(design);
    if (!is_surround(design))
        return write_clip(design, samples);
    float *mixed = bell_allocate_zeroed(design->allocator, clip->frame_count, channel_count * sizeof(float));
    float matrix[BELL_MATRIX_SIZE];
    find_matrix(design, matrix);
    for (size_t entry = 0; mixed && entry < (size_t)clip->channel_count * channel_count; entry++)
        for (size_t i = 0; i < clip->frame_count; i++)
            mixed[entry % channel_count * clip->frame_count + i] +=
                matrix[entry] * clip->samples[entry / channel_count * clip->frame_count + i];
    effect_design fitted = *design;
    fitted.response = (effect_response){mixed, channel_count, clip->frame_count, clip->rate, 0};
    const bool is_written = mixed && write_clip(&fitted, samples);
    bell_free(design->allocator, mixed);
    return is_written;
}

static size_t measure(const effect_design *design) {
    return bell_response_bytes(design, response_channels(design), response_frames(design));
}

// A response that has a channel for each speaker already says what comes from where.
static float spread_of(const effect_design *design) {
    const bool is_room = response_frames(design) > bell_frames_in(LONGEST_FILTER_SECONDS, design->rate);
    const bool lacks_speakers =
        design->channel_count > 2 && design->response.channel_count < design->channel_count;
    return is_room && lacks_speakers ? design->options->spread : 0;
}

static bool build(void *state, const effect_design *design) {
    return bell_response_build(state, design, response_channels(design), response_frames(design),
                               write_response, spread_of(design));
}

static bool widens(const effect_design *design) {
    return response_channels(design) > 1;
}

static const effect_parameter parameters[] = {
    MIX_PARAMETERS(1, 0),
    {PARAMETER(NORMALIZE, normalize, "normalize", .form = OPTION_FLAG, .initial = true)},
    {PARAMETER(RESPONSE, response, "response")},
    SPREAD_PARAMETER,
};

const effect_descriptor bell_convolution_effect = {
    .name = "convolution",
    PARAMETERS(parameters),
    .check_design = check_design,
    .measure = measure,
    .build = build,
    RUNS_CONVOLVER,
    .tail = response_frames,
    .widens = widens,
};

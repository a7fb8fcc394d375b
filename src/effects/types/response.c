// What the types that convolve share.
#include "effects/types/response.h"

#include "base/memory.h"
#include "dsp/convolver.h"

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
                         uint32_t frame_count, response_writer *write) {
    float *response = bell_allocate_zeroed(design->allocator, frame_count, channel_count * sizeof(float));
    const bool has_response = response && write(design, response);
    if (has_response)
        bell_convolver_init(state, design->kernels, design->channel_count, response, channel_count,
                            frame_count, 1);
    bell_free(design->allocator, response);
    return has_response;
}

bool bell_response_process(void *state, const effect_block *block) {
    return bell_convolver_process(state, block->ports->kernels, block->samples, block->samples);
}

void bell_response_reset(void *state) {
    bell_convolver_reset(state);
}

void bell_response_archive(archive *store, void *state) {
    bell_convolver_archive(store, state);
}

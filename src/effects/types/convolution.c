// Convolution and the reverbs, which differ only in where the response comes from.
#include "effects/types/convolution.h"
#include "base/memory.h"
#include "dsp/convolver.h"
#include "effects/descriptor.h"

static size_t measure(const effect_design *design) {
    return bell_convolver_bytes(design->channel_count, bell_response_channel_count(design),
                                (uint32_t)bell_response_frames(design));
}

static bool build(void *state, const effect_design *design) {
    const uint32_t frame_count = (uint32_t)bell_response_frames(design);
    const uint32_t channel_count = bell_response_channel_count(design);
    float *response = bell_allocate_zeroed(design->allocator, frame_count, channel_count * sizeof(float));
    const bool has_response = response && bell_response_write(design, response);
    if (has_response)
        bell_convolver_init(state, design->kernels, design->channel_count, response, channel_count,
                            frame_count, 1);
    bell_free(design->allocator, response);
    return has_response;
}

static bool process(void *state, const effect_block *block) {
    return bell_convolver_process(state, block->ports->kernels, block->samples, block->samples);
}

static void reset(void *state) {
    bell_convolver_reset(state);
}

static void archive_state(archive *store, void *state) {
    bell_convolver_archive(store, state);
}

const effect_kind bell_convolution_kind = {.measure = measure,
                                           .build = build,
                                           .process = process,
                                           .reset = reset,
                                           .archive = BELL_ARCHIVER(archive_state)};

// What the types that convolve share. They differ only in where the response comes from.
#ifndef BELL_EFFECTS_TYPES_RESPONSE_H
#define BELL_EFFECTS_TYPES_RESPONSE_H

#include "effects/descriptor.h"

/// The RMS that Web Audio's normalisation gives a response at 44.1 kHz.
#define NORMAL_RMS 0.00125

/// Writes a response into zeroed memory, one channel after another. Returns false if the allocator refuses.
typedef bool response_writer(const effect_design *design, float *samples);

/// Fails if a response of `frame_count` frames, at the mixer's rate, is too long.
bell_result bell_response_check_length(const effect_design *design, uint64_t frame_count, bell_error *error);

void bell_response_scale(float *samples, size_t count, double gain);

/// The size of the state for a response of this shape.
size_t bell_response_bytes(const effect_design *design, uint32_t channel_count, uint32_t frame_count);

/// Builds a convolver with the response that `write` gives. `spread` is as in bell_effect_options.
bool bell_response_build(void *state, const effect_design *design, uint32_t channel_count,
                         uint32_t frame_count, response_writer *write, float spread);

bool bell_response_process(void *state, const effect_block *block);

void bell_response_reset(void *state);

void bell_response_archive(archive *store, void *state);

/// The row of `spread`.
#define SPREAD_PARAMETER                                                                                     \
    { PARAMETER(SPREAD, spread, "spread", FROM(0, 1), .initial = 0.8) }

/// In a descriptor: the functions that run a convolver.
#define RUNS_CONVOLVER                                                                                       \
    .process = bell_response_process, .reset = bell_response_reset,                                          \
    .archive = BELL_ARCHIVER(bell_response_archive)

#endif

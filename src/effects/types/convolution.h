// The responses that convolution and the reverbs convolve with, at the mixer's rate.
#ifndef BELL_EFFECTS_TYPES_CONVOLUTION_H
#define BELL_EFFECTS_TYPES_CONVOLUTION_H

#include "effects/effect.h"

/// Fails if the design has a response that is empty or too long.
bell_result bell_response_check(const effect_design *design, bell_error *error);

/// The length of the design's response. 0 for an effect that has none.
uint64_t bell_response_frames(const effect_design *design);

uint32_t bell_response_channel_count(const effect_design *design);

/// Writes the response into zeroed memory, one channel after another. Returns false if the allocator refuses.
bool bell_response_write(const effect_design *design, float *samples);

#endif

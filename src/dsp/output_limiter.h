// The limiter on the output. It adds no delay, and does not touch a sound that is within full scale.
//
// A block is mixed whole before any of it is heard, so the limiter looks ahead to the end of the block for
// free. It turns down along the gentlest line that keeps every frame within full scale. It then holds that
// gain for longer than the period of the deepest bass, so a loud steady sound is scaled and not distorted.
#ifndef BELL_DSP_OUTPUT_LIMITER_H
#define BELL_DSP_OUTPUT_LIMITER_H

#include <bellcote/base.h>

typedef struct output_limiter {
    float gain;           ///< At the end of the last block.
    uint32_t held_frames; ///< How long the gain must yet stay down.
    uint32_t hold_frames;
    float release_factor; ///< By which the gain rises in a block.
} output_limiter;

output_limiter bell_output_limiter_for(uint32_t rate);

/// Limits a block of planar channels in place. `peak` is its largest magnitude, and must be finite.
void bell_output_limit(output_limiter *limiter, float *samples, uint32_t channel_count, float peak);

#endif

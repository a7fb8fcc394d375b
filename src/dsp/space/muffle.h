// The low-pass of a distant or occluded voice: second order, Butterworth, and smooth as its cutoff moves.
#ifndef BELL_DSP_SPACE_MUFFLE_H
#define BELL_DSP_SPACE_MUFFLE_H

#include "base/ramp.h"
#include "dsp/kernels/table.h"

typedef struct muffle {
    ramp depth;   ///< The wet share: from 0, bypassed, to 1.
    ramp octaves; ///< The cutoff, as log2 of its share of the rate.
    float tuned_octaves, tuning;
    float states[BELL_MAX_CHANNELS][2];
} muffle;

/// Bypasses it at once. This is all the initialisation that it needs.
static inline void bell_muffle_clear(muffle *filter) {
    filter->depth = bell_ramp_still(0);
}

static inline bool bell_muffle_is_active(const muffle *filter) {
    return filter->depth.target != 0 || filter->depth.frames_left;
}

/// Moves the cutoff, given as a share of the rate. A cutoff of 0 fades the filter out.
void bell_muffle_aim(muffle *filter, float cutoff, uint32_t frame_count);

/// Blocks that wait to be filtered together, which is far quicker than one by one. It starts with a `count`
/// of 0.
typedef struct muffle_batch {
    uint32_t count;
    lowpass_signal signals[BELL_LOWPASS_SIGNALS];
    float *states[BELL_LOWPASS_SIGNALS];
} muffle_batch;

static inline bool bell_muffle_has_room(const muffle_batch *batch, uint32_t channel_count) {
    return batch->count + channel_count <= BELL_LOWPASS_SIGNALS;
}

/// Adds a filter's next block of planar channels to a batch.
void bell_muffle_queue(muffle_batch *batch, muffle *filter, float *samples, uint32_t channel_count);

/// Filters a batch's blocks in place, and empties it.
void bell_muffle_run(const kernel_table *kernels, muffle_batch *batch);

/// Moves on by a block in which the voice is silent.
void bell_muffle_skip(muffle *filter);

#endif

// One effect's DSP without an engine, and signals to feed it.
#ifndef TEST_SUPPORT_EFFECT_RIG_H
#define TEST_SUPPORT_EFFECT_RIG_H

#include "effects/descriptor.h"

/// Set `design`'s rate, channel count and response, or leave them zero for mono at 48 kHz. Then open it.
typedef struct effect_rig {
    effect_design design;
    kernel_table kernels;
    effect_state *state;
    const float *side_chain; ///< One channel, as long as the next run.
    uint32_t busy_blocks, faults;
} effect_rig;

/// Builds the state, and then moves it, so that a pointer into itself would be found out.
void effect_rig_open(effect_rig *rig, const bell_effect_options *options);

/// Processes whole blocks in place. Channel c starts at `samples + c * frame_count`.
void effect_rig_run(effect_rig *rig, float *samples, size_t frame_count);

/// Feeds silence until the effect rests, and returns how many frames that took.
size_t effect_rig_ring_out(effect_rig *rig, size_t most_frames);

void effect_rig_close(effect_rig *rig);

/// Opens, runs and closes a mono rig at 48 kHz.
void effect_rig_once(const bell_effect_options *options, float *samples, size_t frame_count);

void fill_with_sine(float *samples, size_t count, double cycles_per_frame, double peak);
void fill_with_noise(float *samples, size_t count, uint64_t seed, float peak);

/// The largest magnitude, or NaN if there is one.
double largest_of(const float *samples, size_t count);

/// The largest difference between neighbours.
double largest_step_of(const float *samples, size_t count);

/// The amplitude at one frequency, which should have whole cycles in `count` frames.
double amplitude_of(const float *samples, size_t count, double cycles_per_frame);

/// A game's own effect, which halves its input.
bool halve_block(const bell_custom_block *block);

#endif

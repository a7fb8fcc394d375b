// Gains that change within a block, built up in `mixer.gains` one factor at a time.
#ifndef BELL_RENDER_ENVELOPE_H
#define BELL_RENDER_ENVELOPE_H

#include "render/state.h"

/// Sets a block of gains to one value.
void bell_gains_fill(float *gains, float value);

/// Multiplies `count` gains by the next values of a ramp.
void bell_gains_apply_ramp(float *gains, uint32_t count, const ramp *line);

/// The same for a whole block, and a ramp that runs on `clock`.
void bell_gains_apply_clocked_ramp(float *gains, const mix_clock *clock, const ramp *line);

/// Multiplies a block of gains by a voice's fade in, which runs over `count` frames from `first`, and by its
/// stop. `clock` shows `now`.
void bell_gains_apply_fades(float *gains, const voice_motion *motion, const mix_clock *clock, uint64_t now,
                            uint32_t first, uint32_t count);

/// Multiplies a block of planar channels by `mixer.gains`.
void bell_gains_scale(mixer *mix, float *samples, uint32_t channel_count);

#endif

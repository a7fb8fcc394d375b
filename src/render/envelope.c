// Gains that change within a block.
#include "render/envelope.h"

#include "base/maths.h"

void bell_gains_fill(float *gains, float value) {
    for (int i = 0; i < BELL_BLOCK_FRAMES; i++)
        gains[i] = value;
}

void bell_gains_apply_ramp(float *gains, uint32_t count, const ramp *line) {
    // The values of bell_ramp_at, in a form that compilers turn into vectors.
    const float target = line->target, slope = line->slope;
    const int32_t frames_left = (int32_t)line->frames_left,
                  moving = (int32_t)bell_min32(count, line->frames_left);
    for (int32_t i = 0; i < moving; i++)
        gains[i] *= target - slope * (float)(frames_left - i);
    if (target != 1)
        for (int32_t i = moving; i < (int32_t)count; i++)
            gains[i] *= target;
}

void bell_gains_apply_clocked_ramp(float *gains, const mix_clock *clock, const ramp *line) {
    if (clock->step == BELL_UNIT_STEP || !line->frames_left) {
        bell_gains_apply_ramp(gains, BELL_BLOCK_FRAMES, line);
        return;
    }
    const float target = line->target, slope = line->slope, rate = (float)bell_clock_rate(clock);
    const float ticks_left = (float)line->frames_left - (float)clock->fraction * 0x1p-32f;
    const int32_t moving = (int32_t)bell_clock_frames(clock, line->frames_left);
    for (int32_t i = 0; i < moving; i++)
        gains[i] *= target - slope * (ticks_left - rate * (float)i);
    for (int32_t i = moving; i < BELL_BLOCK_FRAMES; i++)
        gains[i] *= target;
}

void bell_gains_apply_fades(float *gains, const voice_motion *motion, const mix_clock *clock, uint64_t now,
                            uint32_t first, uint32_t count) {
    if (motion->fade_in.frames_left) {
        for (uint32_t i = first; i < BELL_BLOCK_FRAMES; i++) {
            const uint32_t tick_count =
                bell_clock_ticks(clock, bell_min32(i, first + count)) - bell_clock_ticks(clock, first);
            gains[i] *= bell_fade_level(motion->fade_in_curve, bell_ramp_at(&motion->fade_in, tick_count));
        }
    }
    if (motion->stop_frame < now + bell_clock_ticks(clock, BELL_BLOCK_FRAMES))
        for (uint32_t i = 0; i < BELL_BLOCK_FRAMES; i++)
            gains[i] *= bell_motion_stop_level(motion, now + bell_clock_ticks(clock, i));
}

void bell_gains_scale(mixer *mix, float *samples, uint32_t channel_count) {
    for (uint32_t channel = 0; channel < channel_count; channel++, samples += BELL_BLOCK_FRAMES)
        mix->kernels.mix.multiply(samples, samples, mix->gains);
}

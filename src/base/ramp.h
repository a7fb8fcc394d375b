// A value that moves in a straight line to a target, frame by frame.
#ifndef BELL_BASE_RAMP_H
#define BELL_BASE_RAMP_H

#include <stdint.h>

/// The value is computed back from the target, so that rounding errors do not accumulate and the target is
/// met exactly.
typedef struct ramp {
    float target, slope;
    uint32_t frames_left;
} ramp;

static inline ramp bell_ramp_still(float value) {
    return (ramp){value, 0, 0};
}

/// The value `frames_ahead` frames from now.
static inline float bell_ramp_at(const ramp *line, uint32_t frames_ahead) {
    if (frames_ahead >= line->frames_left)
        return line->target;
    return line->target - line->slope * (float)(line->frames_left - frames_ahead);
}

/// Heads for `target` from the present value, which the first frame still has.
static inline void bell_ramp_to(ramp *line, float target, uint32_t frame_count) {
    const float distance = target - bell_ramp_at(line, 0);
    *line = frame_count && distance != 0 ? (ramp){target, distance / (float)frame_count, frame_count}
                                         : bell_ramp_still(target);
}

static inline void bell_ramp_advance(ramp *line, uint64_t frame_count) {
    line->frames_left = frame_count < line->frames_left ? line->frames_left - (uint32_t)frame_count : 0;
}

#endif

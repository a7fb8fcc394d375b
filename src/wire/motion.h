// A voice's timeline: where it is, what is ramping, when it starts and stops.
//
// Both halves hold one. Render plays it block by block, and control advances it many frames at a time while
// the voice is virtual, so a voice can pass from one to the other and be where it would have been.
#ifndef BELL_WIRE_MOTION_H
#define BELL_WIRE_MOTION_H

#include "base/assert.h"
#include "base/ramp.h"

#include <bellcote/voice.h>

/// The stop frame of a voice that has no stop.
#define BELL_NEVER UINT64_MAX

/// The ramps that the game sets.
typedef enum motion_value {
    MOTION_GAIN,
    MOTION_RATE,
    MOTION_DETUNE,
    MOTION_PAN,
    MOTION_VALUE_COUNT,
} motion_value;

/// An `end` of 0 is no loop.
typedef struct loop_span {
    uint32_t start, end;
} loop_span;

typedef struct voice_motion {
    uint64_t position; ///< In clip frames, with 32 bits of fraction.
    uint64_t start_frame, stop_frame;
    loop_span loop;
    ramp values[MOTION_VALUE_COUNT];
    ramp fade_in; ///< From 0 to 1. It runs only while the voice sounds, and holds from the stop frame on.
    uint32_t stop_fade_frames;
    float stop_level; ///< What earlier stops had left when the present one cut in.
    uint8_t fade_in_curve, stop_curve;
    bool paused;
    bool keeps_time; ///< It skips what a late start or a starved stream has missed.
} voice_motion;

/// `position` brought back into the loop, if there is one and it lies past the end.
static inline uint64_t bell_loop_wrap(loop_span loop, uint64_t position) {
    BELL_ASSERT(!loop.end || loop.start < loop.end);
    const uint64_t start = (uint64_t)loop.start << 32, end = (uint64_t)loop.end << 32;
    return loop.end && position >= end ? start + (position - start) % (end - start) : position;
}

/// The first frame at which a stop has made the voice silent, or BELL_NEVER. A stop before the start has
/// nothing to fade, but keeps its fade in case render finds that the start came first.
static inline uint64_t bell_motion_stop_end(const voice_motion *motion) {
    const bool fades = motion->stop_frame != BELL_NEVER && motion->stop_frame >= motion->start_frame;
    return motion->stop_frame + (fades ? motion->stop_fade_frames : 0);
}

/// Clip frames per output frame, with 32 bits of fraction, `frames_ahead` from now. `base_speed` is the
/// clip's rate over the output's, times any Doppler shift.
uint64_t bell_motion_step(const voice_motion *motion, double base_speed, uint32_t frames_ahead);

/// A fade's gain when it is `progress` of the way from silence.
float bell_fade_level(bell_fade_curve curve, float progress);

/// The gain that stops leave at `frame`.
float bell_motion_stop_level(const voice_motion *motion, uint64_t frame);

/// Schedules a stop. If one is under way at `now`, the voice keeps fading and ends at the sooner time.
void bell_motion_stop(voice_motion *motion, uint64_t now, uint64_t frame, uint32_t fade_frames,
                      bell_fade_curve curve);

/// Advances the ramps, but not the position, over the frames from `from` to `to`.
void bell_motion_advance_ramps(voice_motion *motion, uint64_t from, uint64_t to);

/// Advances everything. A one-shot's position stops at `frame_count`.
void bell_motion_advance(voice_motion *motion, uint64_t from, uint64_t to, double base_speed,
                         uint32_t frame_count);

#endif

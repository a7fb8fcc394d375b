// A voice's timeline: where it is, what is ramping, when it starts and stops.
//
// Both halves hold one. Render plays it block by block, and control advances it many frames at a time while
// the voice is virtual, so a voice can pass from one to the other and be where it would have been.
//
// Its frames are ticks of its bus's clock. The voice's own clock is that one, except that it stands still
// while the voice is paused, and its start and stop are then put off.
#ifndef BELL_WIRE_MOTION_H
#define BELL_WIRE_MOTION_H

#include "base/ramp.h"
#include "wire/loop.h"

#include <bellcote/voice.h>

/// The stop frame of a voice that has no stop.
#define BELL_NEVER UINT64_MAX

/// The `clock_frames` of a clock that is not about to stand still.
#define CLOCK_RUNS UINT32_MAX

/// The `frame_count` of a source that has no end. Its position wraps.
#define MOTION_ENDLESS UINT32_MAX

/// This many frames at the highest speed still fits in a position.
enum {
    LONGEST_STRIDE = 1 << 24
};

/// The ramps that the game sets.
typedef enum motion_value {
    MOTION_GAIN,
    MOTION_RATE,
    MOTION_DETUNE,
    MOTION_PAN,
    MOTION_VALUE_COUNT,
} motion_value;

/// What puts a stop off.
typedef enum stop_timing {
    STOP_FIXED, ///< Nothing. It was set while the voice's clock stood still.
    STOP_HELD,  ///< Any time for which the clock stands still.
    STOP_LIMIT, ///< That, and any time for which the voice is due but cannot sound. It is a time limit.
} stop_timing;

typedef struct voice_motion {
    uint64_t position; ///< In clip frames, with 32 bits of fraction. wire/loop.h says how it goes backward.
    uint64_t start_frame, stop_frame;
    ramp values[MOTION_VALUE_COUNT];
    ramp fade_in; ///< From 0 to 1. It runs only while the voice sounds, and holds from the stop frame on.
    uint32_t stop_fade_frames;
    float stop_level;      ///< What earlier stops had left when the present one cut in.
    uint32_t clock_frames; ///< How much longer its clock runs, or CLOCK_RUNS.
    loop_span loop;
    uint8_t fade_in_curve, stop_curve, stop_timing;
    bool start_is_fixed; ///< Its start was set while its clock stood still, and is not put off.
    bool paused;
    bool keeps_time; ///< It skips what a late start or a starved stream has missed.
    bool continues;  ///< It goes on from another voice, so a stop before its start has sound to fade.
} voice_motion;

/// The first frame at which a stop has made the voice silent, or BELL_NEVER. A stop before the start has
/// nothing to fade, but keeps its fade in case render finds that the start came first.
static inline uint64_t bell_motion_stop_end(const voice_motion *motion) {
    const bool fades =
        motion->stop_frame != BELL_NEVER && (motion->stop_frame >= motion->start_frame || motion->continues);
    return motion->stop_frame + (fades ? motion->stop_fade_frames : 0);
}

/// Whether its fade in has begun and is not over.
static inline bool bell_motion_is_fading_in(const voice_motion *motion) {
    return motion->fade_in.frames_left && bell_ramp_at(&motion->fade_in, 0) > 1e-6f;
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

/// Pauses or resumes. A pause holds the start and the stop that it finds, whenever they were set.
void bell_motion_set_paused(voice_motion *motion, bool paused);

/// Moves its times from a clock that shows `from` to one that shows `to`.
void bell_motion_change_clock(voice_motion *motion, uint64_t from, uint64_t to);

/// Runs the voice's clock over the frames from `from` to `to`, and returns for how many of them it ran. The
/// start and the stop are put off by the rest.
uint64_t bell_motion_run_clock(voice_motion *motion, uint64_t from, uint64_t to);

/// Puts a time limit off by those of the frames from `from` to `to` in which the voice should have sounded.
void bell_motion_wait(voice_motion *motion, uint64_t from, uint64_t to);

/// Advances the clock and the ramps, but not the position. Returns for how many frames the clock ran.
uint64_t bell_motion_advance_ramps(voice_motion *motion, uint64_t from, uint64_t to);

/// Advances everything, and returns the same. A one-shot's position stops at `frame_count`.
uint64_t bell_motion_advance(voice_motion *motion, uint64_t from, uint64_t to, double base_speed,
                             uint32_t frame_count);

#endif

// Changes to a playing voice. The bell_steer functions take arguments that are already checked, so that the
// public setters and a play that reuses a key's voice can share them.
#ifndef BELL_CONTROL_VOICES_STEER_H
#define BELL_CONTROL_VOICES_STEER_H

#include "control/engine.h"
#include "control/voices/sends.h"

#include <math.h>

/// Loop points as the game gives them.
typedef struct loop_request {
    bool is_on;
    double start_seconds, end_seconds;
    bell_loop_mode mode;
} loop_request;

/// Checks the target of one of a voice's ramps.
static inline bell_result bell_check_value(bell_error *error, motion_value value, float target) {
    switch (value) {
    case MOTION_GAIN:
        return bell_check_range(error, "gain", target, GAIN_RANGE);
    case MOTION_RATE:
        return bell_check_range(error, "rate", target, RATE_RANGE);
    case MOTION_DETUNE:
        return bell_check_range(error, "detune_cents", target, DETUNE_RANGE);
    default:
        return bell_check_range(error, "pan", target, PAN_RANGE);
    }
}

/// Checks a time within a clip, which may lie past its end.
static inline bell_result bell_check_clip_time(bell_error *error, const char *field, double seconds) {
    return bell_check_range(error, field, seconds, CLIP_TIME_RANGE);
}

/// Checks a frame on the audio clock.
static inline bell_result bell_check_frame(bell_error *error, const char *field, uint64_t frame) {
    return bell_check_range(error, field, (double)frame, FRAME_RANGE);
}

/// The ticks of a fade. One that only avoids a click takes its usual time, whatever the rate of the voice's
/// bus.
static inline uint32_t bell_fade_ticks(const bell_engine *engine, const voice_record *voice,
                                       uint32_t frame_count) {
    if (!engine->buses.has_clocks || frame_count != engine->config.smooth_frames || voice->is_part)
        return frame_count;
    // A fade moves once a tick, so it must keep enough of them.
    return (uint32_t)((float)frame_count * fmaxf(bell_voice_clock(engine, voice)->rate, 0.125f));
}

/// Whether a ramp of one of a voice's values is only there to avoid a click. A part's gain glides along its
/// curve, but in a pause only the game's changes move it. Its rate always glides, so that it keeps its place.
static inline bool bell_ramp_is_smoothing(const bell_engine *engine, const voice_record *voice,
                                          motion_value value, uint32_t tick_count) {
    return voice->is_part ? value == MOTION_GAIN && bell_voice_clock(engine, voice)->is_paused
                          : tick_count <= bell_fade_ticks(engine, voice, engine->config.smooth_frames);
}

/// Turns loop points, which are in range, into frames. For a clip that is still loading, it gives a
/// placeholder that only says whether there is a loop.
bell_result bell_loop_resolve(bell_engine *engine, const clip_record *clip, const loop_request *request,
                              loop_span *loop);

/// The position of the frame nearest a checked time, wrapped into the loop or held at the clip's end.
uint64_t bell_clip_position(const clip_record *clip, loop_span loop, double seconds);

void bell_steer_value(bell_engine *engine, voice_record *voice, motion_value value, float target,
                      uint32_t frame_count);

/// Here and below, a frame is a tick of the voice's clock.
void bell_steer_stop(bell_engine *engine, voice_record *voice, uint64_t frame, uint32_t fade_frames,
                     bell_fade_curve curve, bell_end_reason reason);

/// Has the voice end after it has sounded for `frame_count` frames from `start_frame`, with a fade.
void bell_steer_limit(bell_engine *engine, voice_record *voice, uint64_t start_frame, uint32_t frame_count,
                      uint32_t fade_frames);

/// Moves the start of a voice that has yet to start, and its time limit with it.
void bell_steer_start(bell_engine *engine, voice_record *voice, uint64_t frame);

/// The same, also for one that the mixer has been told of.
void bell_steer_restart(bell_engine *engine, voice_record *voice, uint64_t tick);

void bell_steer_pause(bell_engine *engine, voice_record *voice, bool paused, uint32_t fade_frames);

/// `loop` is what bell_loop_resolve made of `request`.
void bell_steer_loop(bell_engine *engine, voice_record *voice, loop_request request, loop_span loop);

/// Has the loop of a voice with extras taken off at a tick that has yet to come.
void bell_steer_loop_end(bell_engine *engine, voice_record *voice, uint64_t tick);

void bell_steer_placement(bell_engine *engine, voice_record *voice, bell_placement placement);

/// Puts the voice in the world.
void bell_steer_pose(bell_engine *engine, voice_record *voice, const bell_source *source);

void bell_steer_occlusion(bell_engine *engine, voice_record *voice, float occlusion, uint32_t frame_count);

/// Takes over a reference to `profile`.
void bell_steer_profile(bell_engine *engine, voice_record *voice, shared_profile *profile,
                        bell_panning panning);

void bell_steer_priority(bell_engine *engine, const voice_record *voice, int32_t priority);

void bell_steer_bus(bell_engine *engine, voice_record *voice, bus_record *bus, uint32_t fade_frames);

#endif

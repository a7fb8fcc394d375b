// Changes to a voice's course through time: its ramps, pause, seek, loop and stop.
#include "control/voices/steer.h"

#include "base/maths.h"
#include "control/voices/placement.h"
#include "control/voices/waiting.h"

void bell_steer_value(bell_engine *engine, voice_record *voice, motion_value value, float target,
                      uint32_t frame_count) {
    if (voice->life == VOICE_WAITING)
        frame_count = 0;
    bell_voice_catch_up(engine, voice);
    ramp *line = &voice->motion.values[value];
    if (line->target == target && !line->frames_left && frame_count)
        return;
    if (value == MOTION_GAIN && !frame_count && bell_ramp_at(line, 0) <= SILENT)
        voice->changes |= JUMPED_FROM_SILENCE;
    bell_voice_change_ramp(engine, voice, line, target, frame_count, CHANGED_VALUE << value,
                           JUMPED_VALUE << value);
}

static bell_result set_value(bell_engine *engine, bell_voice handle, motion_value value, float target,
                             float seconds) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_value(&engine->error, value, target));
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    // Nothing can click yet, and a ramp would give the sound's attack the old value.
    if (voice->life == VOICE_FRESH && bell_change_frames(engine, seconds) == BELL_DECLICK)
        seconds = 0;
    bell_steer_value(engine, voice, value, target, bell_frames_of(engine, seconds));
    if (value == MOTION_PAN && voice->placement != BELL_PLACEMENT_PANNED) {
        bell_steer_placement(engine, voice, BELL_PLACEMENT_PANNED);
        if (voice->slot != VOICE_NO_SLOT)
            engine->slots.records.items[voice->slot].placement_jumps = seconds == 0;
    }
    return BELL_OK;
}

bell_result bell_voice_set_gain(bell_engine *engine, bell_voice voice, float gain, float seconds) {
    return set_value(engine, voice, MOTION_GAIN, gain, seconds);
}

bell_result bell_voice_set_rate(bell_engine *engine, bell_voice voice, float rate, float seconds) {
    return set_value(engine, voice, MOTION_RATE, rate, seconds);
}

bell_result bell_voice_set_detune(bell_engine *engine, bell_voice voice, float cents, float seconds) {
    return set_value(engine, voice, MOTION_DETUNE, cents, seconds);
}

bell_result bell_voice_set_pan(bell_engine *engine, bell_voice voice, float pan, float seconds) {
    return set_value(engine, voice, MOTION_PAN, pan, seconds);
}

void bell_steer_stop(bell_engine *engine, voice_record *voice, uint64_t frame, uint32_t fade_frames,
                     bell_fade_curve curve, bell_end_reason reason) {
    voice_motion *motion = &voice->motion;
    if (bell_voice_owner(voice) && frame <= engine->frame)
        bell_voice_owner(voice)->on_stop(engine, voice);
    if (voice->life == VOICE_WAITING && frame <= engine->frame) {
        voice->end_reason = reason;
        bell_voice_end(engine, voice);
        return;
    }
    bell_voice_catch_up(engine, voice);
    const uint64_t end_before = bell_motion_stop_end(motion);
    // With no slot, what is paused or has yet to start is known to be silent.
    const bool is_silent =
        voice->slot == VOICE_NO_SLOT && ((motion->paused && frame <= engine->frame) ||
                                         bell_max64(frame, engine->frame) < motion->start_frame);
    bell_motion_stop(motion, engine->frame, frame, is_silent ? 0 : fade_frames, curve);
    if (bell_motion_stop_end(motion) == end_before && motion->stop_frame <= engine->frame)
        return;
    voice->end_reason = reason;
    bell_voice_touch(engine, voice, CHANGED_STOP);
}

bell_result bell_voice_stop_at(bell_engine *engine, bell_voice handle, uint64_t frame, float seconds) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_frame(&engine->error, "frame", frame));
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    bell_steer_stop(engine, voice, frame, bell_frames_of(engine, seconds), voice->fade_curve,
                    BELL_END_STOPPED);
    return BELL_OK;
}

bell_result bell_voice_stop(bell_engine *engine, bell_voice voice, float seconds) {
    return bell_voice_stop_at(engine, voice, 0, seconds);
}

bell_result bell_bus_stop_voices(bell_engine *engine, bell_bus handle, float seconds) {
    BELL_REQUIRE_ENGINE(engine);
    bus_record *bus;
    BELL_TRY(bell_bus_resolve(engine, handle, &bus));
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    bool is_under[WIRE_MAX_BUSES] = {false};
    for (uint32_t index = 0; index < engine->buses.pool.entries.count; index++)
        is_under[index] =
            bell_bus_at(&engine->buses, index) && bell_bus_is_under(bell_bus_at(&engine->buses, index), bus);
    for (uint32_t index = 0; index < engine->voices.used_count; index++) {
        voice_record *voice = bell_voice_at(&engine->voices, index);
        if (voice->life > VOICE_OVER && is_under[voice->bus_index] && !voice->clip->is_internal)
            bell_steer_stop(engine, voice, 0, bell_frames_of(engine, seconds), voice->fade_curve,
                            BELL_END_STOPPED);
    }
    return BELL_OK;
}

void bell_steer_pause(bell_engine *engine, voice_record *voice, bool paused, uint32_t fade_frames) {
    if (voice->motion.paused == paused)
        return;
    bell_voice_catch_up(engine, voice);
    voice->motion.paused = paused;
    slot_record *slot = bell_voice_slot(engine, voice);
    const bool is_start = voice->life != VOICE_RUNNING || !voice->motion.position;
    if (slot) {
        slot->pause_frames = fade_frames;
    } else if (!paused && (!is_start || fade_frames > engine->config.smooth_frames)) {
        // A virtual voice has no slot to fade back in from the pause, so its fade in does that job.
        const uint32_t frame_count = bell_max32(fade_frames, voice->motion.fade_in.frames_left);
        voice->motion.fade_in = bell_ramp_still(0);
        bell_ramp_to(&voice->motion.fade_in, 1, frame_count);
    }
    bell_voice_touch(engine, voice, CHANGED_PAUSE);
    bell_voice_recount(engine, voice);
}

bell_result bell_voice_set_paused(bell_engine *engine, bell_voice handle, bool paused, float seconds) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    bell_steer_pause(engine, voice, paused, bell_frames_of(engine, seconds));
    return BELL_OK;
}

static uint64_t nearest_frame(const clip_record *clip, double seconds) {
    return (uint64_t)(seconds * clip->rate + 0.5);
}

uint64_t bell_clip_position(const clip_record *clip, loop_span loop, double seconds) {
    uint64_t frame = nearest_frame(clip, seconds);
    if (loop.end && frame >= loop.end)
        frame = loop.start + (frame - loop.start) % (loop.end - loop.start);
    return bell_min64(frame, clip->frame_count) << 32;
}

static bell_result check_can_move(bell_engine *engine, const clip_record *clip) {
    if (clip->source_kind == WIRE_SOURCE_PUSHED)
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE, NULL, "a pushed stream cannot seek or loop");
    return BELL_OK;
}

bell_result bell_voice_seek(bell_engine *engine, bell_voice handle, double position_seconds, float seconds) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_clip_time(&engine->error, "position_seconds", position_seconds));
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    BELL_TRY(check_can_move(engine, voice->clip));
    if (voice->life == VOICE_WAITING) {
        bell_waiting_find(engine, voice)->offset_seconds = position_seconds;
        return BELL_OK;
    }
    bell_voice_catch_up(engine, voice);
    voice->motion.position = bell_clip_position(voice->clip, voice->motion.loop, position_seconds);
    if (voice->slot != VOICE_NO_SLOT)
        engine->slots.records.items[voice->slot].seek_frames = bell_frames_of(engine, seconds);
    bell_stream_note_seek(voice);
    bell_voice_touch(engine, voice, CHANGED_POSITION);
    return BELL_OK;
}

bell_result bell_loop_resolve(bell_engine *engine, const clip_record *clip, loop_request request,
                              loop_span *loop) {
    *loop = (loop_span){0, 0};
    const bool has_start = request.start_seconds != BELL_CLIP_LOOP_POINT,
               has_end = request.end_seconds != BELL_CLIP_LOOP_POINT;
    if (!request.is_on)
        return BELL_OK;
    BELL_TRY(check_can_move(engine, clip));
    if (clip->state != CLIP_READY || !clip->frame_count) {
        loop->end = clip->state != CLIP_READY;
        return BELL_OK;
    }
    const uint64_t start = has_start ? nearest_frame(clip, request.start_seconds) : clip->loop.start;
    const uint64_t named_end = clip->loop.end ? clip->loop.end : clip->frame_count;
    const uint64_t end =
        has_end ? bell_min64(nearest_frame(clip, request.end_seconds), clip->frame_count) : named_end;
    if (start >= end)
        return BELL_FAIL(
            &engine->error, BELL_ERROR_ARGUMENT, "Give a start before the end, and within the clip.",
            "the loop from %g s to %g s is empty", (double)start / clip->rate, (double)end / clip->rate);
    *loop = (loop_span){(uint32_t)start, (uint32_t)end};
    return BELL_OK;
}

void bell_steer_loop(bell_engine *engine, voice_record *voice, loop_request request, loop_span loop) {
    if (voice->life == VOICE_WAITING) {
        waiting_voice *waiting = bell_waiting_find(engine, voice);
        waiting->loop_start_seconds = request.start_seconds;
        waiting->loop_end_seconds = request.end_seconds;
    }
    if (loop.start == voice->motion.loop.start && loop.end == voice->motion.loop.end)
        return;
    bell_voice_catch_up(engine, voice);
    if (bell_voice_owner(voice))
        bell_voice_owner(voice)->on_loop(engine, voice, loop.end != 0);
    voice->motion.loop = loop;
    voice->motion.position = bell_loop_wrap(loop, voice->motion.position);
    bell_voice_touch(engine, voice, CHANGED_LOOP);
}

bell_result bell_voice_set_loop(bell_engine *engine, bell_voice handle, bool loop, double start_seconds,
                                double end_seconds) {
    voice_record *voice;
    const loop_request request = {loop, start_seconds, end_seconds};
    loop_span span;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    if (start_seconds != BELL_CLIP_LOOP_POINT)
        BELL_TRY(bell_check_clip_time(&engine->error, "loop_start_seconds", start_seconds));
    if (end_seconds != BELL_CLIP_LOOP_POINT)
        BELL_TRY(bell_check_clip_time(&engine->error, "loop_end_seconds", end_seconds));
    BELL_TRY(bell_loop_resolve(engine, voice->clip, request, &span));
    bell_steer_loop(engine, voice, request, span);
    return BELL_OK;
}

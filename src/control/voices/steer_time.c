// Changes to a voice's course through time: its ramps, pause, seek and loop.
#include "control/voices/steer.h"

#include "base/maths.h"
#include "control/voices/group.h"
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
    frame_count = bell_fade_ticks(engine, voice, frame_count);
    // A slot sees to this itself, once its bus has fallen silent.
    if (engine->buses.has_paused && voice->slot == VOICE_NO_SLOT &&
        bell_voice_clock(engine, voice)->is_paused &&
        bell_ramp_is_smoothing(engine, voice, value, frame_count))
        frame_count = 0;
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

// A voice with no slot has no fade back in from the pause, so its fade in does that job if it is free to.
static void fade_back_in(const bell_engine *engine, voice_record *voice, uint32_t fade_frames) {
    voice_motion *motion = &voice->motion;
    const bool is_start = voice->life != VOICE_RUNNING || !motion->position;
    if (is_start && fade_frames <= engine->config.smooth_frames)
        return;
    fade_frames = bell_fade_ticks(engine, voice, fade_frames);
    if (bell_motion_is_fading_in(motion) ||
        motion->stop_frame < bell_voice_now(engine, voice) + fade_frames) {
        voice->changes |= fade_frames ? ENTERS_MID_SOUND : 0;
        return;
    }
    const uint32_t frame_count = bell_max32(fade_frames, motion->fade_in.frames_left);
    motion->fade_in = bell_ramp_still(0);
    bell_ramp_to(&motion->fade_in, 1, frame_count);
}

// A voice that stands still cannot click, so it comes back with any value that was only being smoothed.
static void finish_smoothing(bell_engine *engine, voice_record *voice) {
    for (motion_value value = 0; value < MOTION_VALUE_COUNT; value++) {
        const ramp *line = &voice->motion.values[value];
        if (line->frames_left &&
            line->frames_left <= bell_fade_ticks(engine, voice, engine->config.smooth_frames))
            bell_steer_value(engine, voice, value, line->target, 0);
    }
}

void bell_steer_pause(bell_engine *engine, voice_record *voice, bool paused, uint32_t fade_frames) {
    if (voice->motion.paused == paused)
        return;
    const uint64_t now = bell_voice_now(engine, voice);
    bell_voice_catch_up(engine, voice);
    bell_voice_catch_up_reroute(engine, voice);
    bell_sends_catch_up(engine, voice);
    bell_motion_set_paused(&voice->motion, paused);
    bell_chain_follow_pause(engine, bell_voice_chain(voice));
    voice->pace_block = engine->pace.game_block;
    if (!paused && !voice->motion.clock_frames)
        finish_smoothing(engine, voice);
    // A stop that would be over within the pause's own fade is not held, whether the voice is real or
    // virtual.
    const uint32_t fade_ticks = bell_fade_ticks(engine, voice, fade_frames);
    const uint64_t silent_frame =
        now + bell_max32(fade_ticks, bell_fade_ticks(engine, voice, engine->config.smooth_frames));
    if (paused && voice->motion.stop_timing == STOP_HELD && voice->motion.stop_frame <= now &&
        bell_motion_stop_end(&voice->motion) <= silent_frame) {
        voice->motion.stop_timing = STOP_FIXED;
        voice->changes |= CHANGED_STOP;
    }
    slot_record *slot = bell_voice_slot(engine, voice);
    if (slot)
        slot->pause_frames = fade_ticks;
    else if (!paused && (voice->life != VOICE_RUNNING || !voice->motion.clock_frames))
        fade_back_in(engine, voice, fade_frames);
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
    const uint64_t frame = nearest_frame(clip, seconds);
    return loop.end ? bell_loop_position(loop, (int64_t)frame) : bell_min64(frame, clip->frame_count) << 32;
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
    if (voice->extras)
        voice->extras->seek = (voice_seek){position_seconds, seconds, true};
    if (voice->life == VOICE_WAITING) {
        bell_waiting_find(engine, voice)->offset_seconds = position_seconds;
        return BELL_OK;
    }
    group_root *whole = bell_voice_as_root(voice);
    if (whole) {
        whole->has_new_seek = whole->needs_plan = true;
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

bool bell_kit_take_seek(bell_engine *engine, bell_voice handle, double *position_seconds, float *seconds) {
    const voice_record *voice = engine ? bell_voice_get(&engine->voices, handle) : NULL;
    if (!voice || !voice->extras || !voice->extras->seek.is_new || !position_seconds || !seconds)
        return false;
    voice->extras->seek.is_new = false;
    *position_seconds = voice->extras->seek.position_seconds;
    *seconds = voice->extras->seek.seconds;
    return true;
}

static loop_span with_mode(const clip_record *clip, loop_span loop, bell_loop_mode mode) {
    const bool is_the_files = loop.start == clip->loop.start && loop.end == clip->loop.end;
    if (loop.end && clip->state == CLIP_READY)
        loop.mode = mode != BELL_LOOP_AUTO ? mode : is_the_files ? clip->loop.mode : BELL_LOOP_FORWARD;
    return loop;
}

bell_result bell_loop_resolve(bell_engine *engine, const clip_record *clip, const loop_request *request,
                              loop_span *loop) {
    *loop = (loop_span){0};
    const bool has_start = request->start_seconds != BELL_CLIP_LOOP_POINT,
               has_end = request->end_seconds != BELL_CLIP_LOOP_POINT;
    if (!request->is_on || clip->source_kind == WIRE_SOURCE_GROUP)
        return BELL_OK;
    BELL_TRY(check_can_move(engine, clip));
    if (clip->state != CLIP_READY || !clip->frame_count) {
        loop->end = clip->state != CLIP_READY;
        return BELL_OK;
    }
    const uint64_t start = has_start ? nearest_frame(clip, request->start_seconds) : clip->loop.start;
    const uint64_t named_end = clip->loop.end ? clip->loop.end : clip->frame_count;
    const uint64_t end =
        has_end ? bell_min64(nearest_frame(clip, request->end_seconds), clip->frame_count) : named_end;
    if (start >= end)
        return BELL_FAIL(
            &engine->error, BELL_ERROR_ARGUMENT, "Give a start before the end, and within the clip.",
            "the loop from %g s to %g s is empty", (double)start / clip->rate, (double)end / clip->rate);
    *loop = with_mode(clip, (loop_span){.start = (uint32_t)start, .end = (uint32_t)end}, request->mode);
    return BELL_OK;
}

static void change_loop(bell_engine *engine, voice_record *voice, loop_span loop) {
    const bool was_ending = voice->extras && voice->extras->loop_end_tick;
    if (bell_loop_equals(loop, voice->motion.loop) && !was_ending)
        return;
    bell_voice_catch_up(engine, voice);
    if (voice->extras && !voice->extras->group) {
        voice->extras->loop_end_tick = 0;
        voice->extras->is_released &= !loop.end;
    }
    if (bell_voice_owner(voice))
        bell_voice_owner(voice)->on_loop(engine, voice, loop.end != 0);
    voice->motion.position = bell_loop_enter(voice->motion.loop, loop, voice->motion.position);
    voice->motion.loop = loop;
    bell_voice_touch(engine, voice, CHANGED_LOOP);
}

void bell_steer_loop(bell_engine *engine, voice_record *voice, loop_request request, loop_span loop) {
    if (voice->life == VOICE_WAITING) {
        waiting_voice *waiting = bell_waiting_find(engine, voice);
        waiting->loop_start_seconds = request.start_seconds;
        waiting->loop_end_seconds = request.end_seconds;
    }
    voice->loop_mode = (uint8_t)request.mode;
    change_loop(engine, voice, loop);
}

void bell_steer_loop_end(bell_engine *engine, voice_record *voice, uint64_t tick) {
    bell_voice_catch_up(engine, voice);
    if (!voice->motion.loop.end || voice->extras->loop_end_tick == tick)
        return;
    voice->extras->loop_end_tick = tick;
    bell_voice_touch(engine, voice, CHANGED_LOOP);
}

bell_result bell_voice_set_loop_mode(bell_engine *engine, bell_voice handle, bell_loop_mode mode) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_range(&engine->error, "mode", mode, 0, BELL_LOOP_AUTO));
    voice->loop_mode = (uint8_t)mode;
    if (!voice->extras || !voice->extras->loop_end_tick)
        change_loop(engine, voice, with_mode(voice->clip, voice->motion.loop, mode));
    return BELL_OK;
}

bell_result bell_voice_set_loop(bell_engine *engine, bell_voice handle, bool loop, double start_seconds,
                                double end_seconds) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    const loop_request request = {loop, start_seconds, end_seconds, voice->loop_mode};
    loop_span span;
    if (start_seconds != BELL_CLIP_LOOP_POINT)
        BELL_TRY(bell_check_clip_time(&engine->error, "loop_start_seconds", start_seconds));
    if (end_seconds != BELL_CLIP_LOOP_POINT)
        BELL_TRY(bell_check_clip_time(&engine->error, "loop_end_seconds", end_seconds));
    if (bell_voice_group(voice) && loop != bell_voice_loops(voice))
        return loop ? BELL_FAIL(&engine->error, BELL_ERROR_STATE, "Play it with `loop`.",
                                "a tree cannot begin to loop")
                    : bell_voice_release(engine, handle);
    BELL_TRY(bell_loop_resolve(engine, voice->clip, &request, &span));
    bell_steer_loop(engine, voice, request, span);
    return BELL_OK;
}

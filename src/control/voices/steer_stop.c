// A voice's stop: the game's, or a time limit, whichever begins sooner.
#include "control/voices/steer.h"

#include "base/maths.h"

#include <bellcote/kit.h>

static voice_limit *limit_of(const voice_record *voice) {
    return voice->extras && voice->extras->limit.is_set ? &voice->extras->limit : NULL;
}

// The frame on which the limit's fade begins. It hangs on the stop, so that whatever puts that off moves
// both.
static uint64_t limit_frame_of(const voice_record *voice) {
    return limit_of(voice) ? voice->motion.stop_frame + limit_of(voice)->frames_after_stop : BELL_NEVER;
}

static void set_stop(bell_engine *engine, voice_record *voice, uint64_t frame, uint32_t fade_frames,
                     bell_fade_curve curve, stop_timing timing, bell_end_reason reason) {
    const uint64_t now = bell_voice_now(engine, voice);
    voice_motion *motion = &voice->motion;
    const uint64_t end_before = bell_motion_stop_end(motion);
    // With no slot, what is paused or has yet to start is known to be silent.
    const bool is_silent =
        voice->slot == VOICE_NO_SLOT && timing != STOP_LIMIT &&
        (((motion->paused || bell_voice_clock(engine, voice)->is_paused) && frame <= now) ||
         (bell_max64(frame, now) < motion->start_frame && !motion->continues));
    bell_motion_stop(motion, now, frame, is_silent ? 0 : fade_frames, curve);
    // A fade that a pause is holding must run out, now that the game wants the voice gone.
    const bool lets_go = timing == STOP_FIXED && motion->stop_timing != STOP_FIXED;
    const bool is_same = bell_motion_stop_end(motion) == end_before && motion->stop_frame <= now;
    if (is_same && !lets_go) {
        bell_voice_touch(engine, voice, 0); // Catching up may have taken the fade from a paused voice's stop.
        return;
    }
    motion->stop_timing = (uint8_t)timing;
    if (!is_same)
        voice->end_reason = reason;
    bell_voice_touch(engine, voice, CHANGED_STOP);
}

// Makes the limit the voice's stop, unless the game's comes first.
static void set_limit(bell_engine *engine, voice_record *voice, uint64_t frame) {
    voice_limit *limit = limit_of(voice);
    const voice_motion *motion = &voice->motion;
    const bool follows_stop = motion->stop_timing != STOP_LIMIT && motion->stop_frame < frame;
    limit->frames_after_stop =
        follows_stop ? (uint32_t)bell_min64(frame - motion->stop_frame, UINT32_MAX) : 0;
    if (!follows_stop)
        set_stop(engine, voice, frame, limit->fade_frames, voice->fade_curve, STOP_LIMIT, BELL_END_STOPPED);
}

void bell_steer_stop(bell_engine *engine, voice_record *voice, uint64_t frame, uint32_t fade_frames,
                     bell_fade_curve curve, bell_end_reason reason) {
    const uint64_t now = bell_voice_now(engine, voice);
    const voice_motion *motion = &voice->motion;
    const bus_clock *clock = bell_voice_clock(engine, voice);
    // The block that is about to be mixed counts as the present, since a paused clock will never get through
    // it.
    if (clock->is_paused && !voice->is_part && frame <= now + (uint64_t)(BELL_BLOCK_FRAMES * clock->rate))
        frame = 0;
    if (bell_voice_owner(voice) && frame <= now)
        bell_voice_owner(voice)->on_stop(engine, voice);
    if (voice->life == VOICE_WAITING && frame <= now) {
        voice->end_reason = reason;
        bell_voice_end(engine, voice);
        return;
    }
    bell_voice_catch_up(engine, voice);
    const uint64_t limit_frame = limit_frame_of(voice);
    const bool stands_still = motion->paused || !motion->clock_frames || (clock->is_paused && frame <= now);
    set_stop(engine, voice, frame, bell_fade_ticks(engine, voice, fade_frames), curve,
             stands_still ? STOP_FIXED : STOP_HELD, reason);
    if (limit_frame != BELL_NEVER && motion->stop_frame > now)
        set_limit(engine, voice, limit_frame);
}

void bell_steer_limit(bell_engine *engine, voice_record *voice, uint64_t start_frame, uint32_t frame_count,
                      uint32_t fade_frames) {
    bell_voice_catch_up(engine, voice);
    voice->extras->limit = (voice_limit){.fade_frames = fade_frames, .is_set = true};
    const uint64_t frame = bell_max64(start_frame, voice->motion.start_frame) + frame_count - fade_frames;
    if (bell_voice_owner(voice) && frame <= bell_voice_now(engine, voice))
        bell_voice_owner(voice)->on_stop(engine, voice);
    set_limit(engine, voice, frame);
}

void bell_steer_start(bell_engine *engine, voice_record *voice, uint64_t frame) {
    const uint64_t now = bell_voice_now(engine, voice);
    voice_motion *motion = &voice->motion;
    bell_voice_catch_up(engine, voice);
    const uint64_t old = bell_max64(motion->start_frame, now), limit_frame = limit_frame_of(voice);
    motion->start_frame = frame || voice->life == VOICE_RUNNING ? bell_max64(frame, now) : 0;
    motion->start_is_fixed = motion->paused || !motion->clock_frames;
    if (limit_frame != BELL_NEVER && motion->stop_frame > now)
        set_limit(engine, voice, bell_max64(limit_frame, old) - old + bell_max64(frame, now));
}

static bell_result stop_at(bell_engine *engine, voice_record *voice, uint64_t tick, float seconds) {
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    bell_steer_stop(engine, voice, tick, bell_frames_of(engine, seconds), voice->fade_curve,
                    BELL_END_STOPPED);
    return BELL_OK;
}

bell_result bell_voice_stop_at(bell_engine *engine, bell_voice handle, uint64_t frame, float seconds) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_frame(&engine->error, "frame", frame));
    return stop_at(engine, voice, bell_voice_tick_at(engine, voice, frame), seconds);
}

bell_result bell_kit_stop_voice(bell_engine *engine, bell_voice handle, uint64_t tick, float seconds) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_frame(&engine->error, "tick", tick));
    return stop_at(engine, voice, tick, seconds);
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
    for (uint32_t index = 0; index < engine->buses.pool.entries.count; index++) {
        bus_record *other = bell_bus_at(&engine->buses, index);
        is_under[index] = other && bell_bus_is_under(other, bus);
        if (is_under[index] && engine->buses.clocks[index].is_paused) {
            other->drops_tails = other->has_new_state = true;
            bell_bus_touch(&engine->buses, other);
        }
    }
    for (uint32_t index = 0; index < engine->voices.used_count; index++) {
        voice_record *voice = bell_voice_at(&engine->voices, index);
        if (voice->life > VOICE_OVER && !voice->is_part && is_under[voice->bus_index] &&
            !voice->clip->is_internal)
            bell_steer_stop(engine, voice, 0, bell_frames_of(engine, seconds), voice->fade_curve,
                            BELL_END_STOPPED);
    }
    return BELL_OK;
}

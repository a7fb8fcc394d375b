// Changes to what a play settled: a voice's start, its fade curve, its resampler and its key.
#include "control/voices/play.h"

#include "base/maths.h"
#include "control/voices/steer.h"

#include <bellcote/kit.h>

#include <math.h>

void bell_steer_restart(bell_engine *engine, voice_record *voice, uint64_t tick) {
    bell_steer_start(engine, voice, tick);
    slot_record *slot = bell_voice_slot(engine, voice);
    if (slot) {
        // It is released and started again. A stream's windows lie outside the slot, so they stay filled.
        slot->needs_release = slot->is_starting = slot->is_first_start = true;
        slot->sent_withdrawn = false;
        slot->start_sequence = BELL_NEVER;
    }
    bell_voice_touch(engine, voice, 0);
}

static bell_result check_unstarted(bell_engine *engine, const voice_record *voice) {
    voice_record present = *voice; // A copy, so that a refusal changes nothing.
    bell_voice_catch_up(engine, &present);
    if (voice->life == VOICE_RUNNING && present.motion.start_frame <= bell_voice_now(engine, voice))
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE, NULL, "the voice has already started");
    return BELL_OK;
}

bell_result bell_voice_start_at(bell_engine *engine, bell_voice handle, uint64_t frame) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_frame(&engine->error, "frame", frame));
    BELL_TRY(check_unstarted(engine, voice));
    bell_steer_restart(engine, voice, bell_voice_tick_at(engine, voice, frame));
    return BELL_OK;
}

bell_result bell_kit_start_voice(bell_engine *engine, bell_voice handle, double tick, bool is_seamless) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_range(&engine->error, "tick", tick, FRAME_RANGE));
    BELL_TRY(check_unstarted(engine, voice));
    if (voice->life == VOICE_WAITING)
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE, NULL, "the voice's clip is loading");
    is_seamless &= voice->clip->source_kind != WIRE_SOURCE_PUSHED;
    BELL_TRY(bell_voice_need_extras(engine, voice));
    const double whole = is_seamless ? ceil(tick) : floor(tick + 0.5);
    bell_steer_restart(engine, voice, (uint64_t)whole);
    voice_motion *motion = &voice->motion;
    const uint64_t step = bell_motion_step(motion, bell_voice_base_speed(engine, voice), 0);
    motion->position -= bell_min64(voice->extras->head_start, motion->position);
    voice->extras->head_start = is_seamless ? (uint64_t)((whole - tick) * (double)step) : 0;
    motion->position = bell_loop_advance(motion->loop, motion->position, voice->extras->head_start);
    voice->is_seamless = is_seamless;
    return BELL_OK;
}

bell_result bell_kit_set_voice_fade(bell_engine *engine, bell_voice handle, float seconds,
                                    uint64_t elapsed_ticks) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    BELL_TRY(check_unstarted(engine, voice));
    bell_voice_catch_up(engine, voice);
    voice_motion *motion = &voice->motion;
    motion->fade_in = bell_ramp_still(0);
    bell_ramp_to(&motion->fade_in, 1, bell_frames_of(engine, seconds));
    bell_ramp_advance(&motion->fade_in, elapsed_ticks);
    motion->continues = elapsed_ticks != 0;
    bell_voice_touch(engine, voice, 0);
    return BELL_OK;
}

bell_result bell_voice_set_fade_curve(bell_engine *engine, bell_voice handle, bell_fade_curve curve) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_range(&engine->error, "curve", curve, 0, BELL_FADE_EQUAL_POWER));
    voice->fade_curve = curve;
    return BELL_OK;
}

bell_result bell_voice_set_resampler(bell_engine *engine, bell_voice handle, bell_resampler resampler) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_range(&engine->error, "resampler", resampler, 0, BELL_RESAMPLER_CUBIC));
    voice->resampler = (uint8_t)resampler;
    bell_voice_touch(engine, voice, CHANGED_RESAMPLER);
    return BELL_OK;
}

static void release_key(bell_engine *engine, voice_record *voice) {
    if (!voice || !voice->extras || !voice->extras->holds_key)
        return;
    bell_table_remove(&engine->voices.keys, BELL_NAME_KEY(voice->extras->key));
    voice->extras->holds_key = false;
}

bell_result bell_voice_set_key(bell_engine *engine, bell_voice handle, const char *key) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    if (!key) {
        release_key(engine, voice);
        return BELL_OK;
    }
    BELL_TRY(bell_check_name(&engine->error, "key", key));
    BELL_TRY(bell_voice_need_extras(engine, voice));
    const bool has_room = bell_table_reserve(&engine->voices.keys, &engine->allocator, 1);
    char *copy = has_room ? bell_copy_string(&engine->allocator, key) : NULL;
    if (!copy)
        return BELL_FAIL_MEMORY(&engine->error, "a key");
    release_key(engine, voice);
    release_key(engine, bell_key_holder(engine, copy));
    bell_free(&engine->allocator, voice->extras->key);
    voice->extras->key = copy;
    voice->extras->holds_key = true;
    bell_table_put(&engine->voices.keys, BELL_NAME_KEY(copy), handle.id);
    return BELL_OK;
}

// Changes to what a play settled: a voice's start, its fade curve, its resampler and its key.
#include "control/voices/play.h"

#include "control/voices/steer.h"

bell_result bell_voice_start_at(bell_engine *engine, bell_voice handle, uint64_t frame) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_frame(&engine->error, "frame", frame));
    voice_record present = *voice; // A copy, so that a refusal changes nothing.
    bell_voice_catch_up(engine, &present);
    if (voice->life == VOICE_RUNNING && present.motion.start_frame <= engine->frame)
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE, NULL, "the voice has already started");
    bell_steer_start(engine, voice, frame);
    slot_record *slot = bell_voice_slot(engine, voice);
    if (slot) {
        // It is released and started again. A stream's windows lie outside the slot, so they stay filled.
        slot->needs_release = slot->is_starting = slot->is_first_start = true;
        slot->sent_withdrawn = false;
        slot->start_sequence = BELL_NEVER;
    }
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

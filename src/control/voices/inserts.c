// The public functions on a voice's effects and taps.
#include "control/effects/effect.h"
#include "control/engine.h"

static void on_change(bell_engine *engine, void *owner, inserts_change change) {
    voice_record *voice = owner;
    if (change == INSERTS_CONNECTION && voice->life > VOICE_OVER)
        bell_voice_touch(engine, voice, CHANGED_INSERTS);
}

static bell_result need_inserts(bell_engine *engine, voice_record *voice) {
    BELL_TRY(bell_voice_need_extras(engine, voice));
    voice->extras->inserts.on_change = on_change;
    voice->extras->inserts.owner = voice;
    voice->extras->inserts.is_paused = &voice->motion.paused;
    return BELL_OK;
}

static bell_result need_chain(bell_engine *engine, voice_record *voice) {
    BELL_TRY(need_inserts(engine, voice));
    return bell_chain_need(engine, &voice->extras->inserts, 0, voice->clip->channel_count);
}

// Even an empty chain changes how a voice is treated, so a call that fails takes back the one that it made.
static bell_result settle_chain(bell_engine *engine, voice_record *voice, bool had_chain,
                                bell_result result) {
    if (result != BELL_OK && !had_chain && bell_voice_chain(voice)) {
        bell_chain_free(engine, voice->extras->inserts.chain);
        voice->extras->inserts.chain = NULL;
    }
    return result;
}

bell_result bell_voice_add_effect(bell_engine *engine, bell_voice voice, const bell_effect_options *options,
                                  bell_effect *effect) {
    voice_record *record;
    BELL_TRY(bell_voice_resolve(engine, voice, &record));
    const bool had_chain = bell_voice_chain(record);
    BELL_TRY(need_chain(engine, record));
    return settle_chain(engine, record, had_chain,
                        bell_chain_add_effect(engine, bell_voice_chain(record), options, effect));
}

bell_result bell_voice_put_effects(bell_engine *engine, voice_record *voice,
                                   const bell_effect_options *effects, size_t count, float seconds) {
    const bool had_chain = bell_voice_chain(voice);
    if (count)
        BELL_TRY(need_chain(engine, voice));
    return settle_chain(engine, voice, had_chain,
                        bell_chain_set_effects(engine, bell_voice_chain(voice), effects, count, seconds));
}

bell_result bell_voice_set_effects(bell_engine *engine, bell_voice voice, const bell_effect_options *effects,
                                   size_t count, float seconds) {
    voice_record *record;
    BELL_TRY(bell_voice_resolve(engine, voice, &record));
    return bell_voice_put_effects(engine, record, effects, count, seconds);
}

bell_result bell_voice_list_effects(bell_engine *engine, bell_voice voice, bell_effect *effects,
                                    size_t capacity, size_t *count) {
    voice_record *record;
    BELL_TRY(bell_voice_resolve(engine, voice, &record));
    return bell_chain_list_effects(engine, bell_voice_chain(record), effects, capacity, count);
}

bell_result bell_voice_add_tap(bell_engine *engine, bell_voice voice, const bell_tap_options *options,
                               bell_tap *tap) {
    voice_record *record;
    BELL_TRY(bell_voice_resolve(engine, voice, &record));
    BELL_TRY(need_inserts(engine, record));
    return bell_tap_add(engine, &record->extras->inserts, BELL_MAX_CHANNELS, options, tap);
}

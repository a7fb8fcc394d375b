// Lists the voices, and gives the names that they go by.
#include "control/engine.h"

// With a NULL `bus` it lists them all.
static size_t list(const bell_engine *engine, const bus_record *bus, bell_voice *voices, size_t capacity) {
    size_t count = 0;
    for (uint32_t index = 0; index < engine->voices.used_count; index++) {
        const voice_record *voice = bell_voice_at(&engine->voices, index);
        if (voice->life <= VOICE_OVER || voice->is_part ||
            (bus && !bell_bus_is_under(bell_bus_at(&engine->buses, voice->bus_index), bus)))
            continue;
        if (count < capacity)
            voices[count] = bell_voice_handle(voice);
        count++;
    }
    return count;
}

size_t bell_list_voices(const bell_engine *engine, bell_voice *voices, size_t capacity) {
    return engine ? list(engine, NULL, voices, voices ? capacity : 0) : 0;
}

bell_result bell_bus_list_voices(bell_engine *engine, bell_bus handle, bell_voice *voices, size_t capacity,
                                 size_t *count) {
    bus_record *bus;
    BELL_TRY(bell_bus_resolve(engine, handle, &bus));
    BELL_TRY(bell_check_given(&engine->error, "count", count));
    if (capacity)
        BELL_TRY(bell_check_given(&engine->error, "voices", voices));
    *count = list(engine, bus, voices, capacity);
    return BELL_OK;
}

const char *bell_voice_get_cue(const bell_engine *engine, bell_voice handle) {
    const voice_record *voice = engine ? bell_voice_get(&engine->voices, handle) : NULL;
    const cue_link *link = voice ? bell_cue_link_of(voice) : NULL;
    return link ? link->record->name : NULL;
}

const char *bell_voice_get_key(const bell_engine *engine, bell_voice handle) {
    const voice_record *voice = engine ? bell_voice_get(&engine->voices, handle) : NULL;
    return voice && voice->extras && voice->extras->holds_key ? voice->extras->key : NULL;
}

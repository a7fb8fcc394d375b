// The public functions on a bus's effects and taps.
#include "control/effects/effect.h"
#include "control/engine.h"

bell_result bell_bus_add_effect(bell_engine *engine, bell_bus bus, const bell_effect_options *options,
                                bell_effect *effect) {
    bus_record *record;
    BELL_TRY(bell_bus_resolve(engine, bus, &record));
    BELL_TRY(bell_bus_need_chain(engine, record));
    return bell_chain_add_effect(engine, record->inserts.chain, options, effect);
}

bell_result bell_bus_set_effects(bell_engine *engine, bell_bus bus, const bell_effect_options *effects,
                                 size_t count, float seconds) {
    bus_record *record;
    BELL_TRY(bell_bus_resolve(engine, bus, &record));
    if (count)
        BELL_TRY(bell_bus_need_chain(engine, record));
    return bell_chain_set_effects(engine, record->inserts.chain, effects, count, seconds);
}

static effect_record *find_duck(const bus_record *ducked, const bus_record *source) {
    effect_record *effects[BELL_MAX_EFFECTS];
    for (uint32_t i = bell_chain_list(ducked->inserts.chain, effects); i-- > 0;) {
        const char *side_chain = effects[i]->options->side_chain;
        if (effects[i]->is_duck && side_chain && strcmp(side_chain, source->name) == 0)
            return effects[i];
    }
    return NULL;
}

bell_result bell_bus_duck(bell_engine *engine, bell_bus bus, bell_bus under, float depth_db,
                          bell_effect *effect) {
    bus_record *ducked, *source;
    BELL_TRY(bell_bus_resolve(engine, bus, &ducked));
    BELL_TRY(bell_bus_resolve(engine, under, &source));
    BELL_TRY(bell_check_range(&engine->error, "depth_db", depth_db, 0, 60));
    if (bell_bus_is_under(ducked, source))
        return BELL_FAIL(&engine->error, BELL_ERROR_CYCLE, "Duck it under a bus that it does not feed.",
                         "\"%s\" is heard in \"%s\", so it would duck under itself", ducked->name,
                         source->name);
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_COMPRESSOR);
    options.side_chain = source->name;
    // The whole depth is reached by a peak of about -35 dB, which quiet speech has and its noise floor has
    // not.
    options.threshold_db = -35 - depth_db;
    options.knee_db = options.makeup = options.lookahead_seconds = 0;
    options.ratio = 100;
    options.range_db = depth_db;
    options.attack_seconds = 0.03f;
    options.release_seconds = 0.5f;
    effect_record *duck = find_duck(ducked, source);
    bell_effect handle = duck ? duck->handle : (bell_effect){0};
    BELL_TRY(duck ? bell_effect_set_options(engine, handle, &options, BELL_SMOOTH)
                  : bell_bus_add_effect(engine, bus, &options, &handle));
    BELL_TRY(bell_effect_resolve(engine, handle, &duck));
    duck->is_duck = true;
    if (effect)
        *effect = handle;
    return BELL_OK;
}

bell_result bell_bus_list_effects(bell_engine *engine, bell_bus bus, bell_effect *effects, size_t capacity,
                                  size_t *count) {
    bus_record *record;
    BELL_TRY(bell_bus_resolve(engine, bus, &record));
    return bell_chain_list_effects(engine, record->inserts.chain, effects, capacity, count);
}

bell_effect bell_kit_find_effect(const bell_engine *engine, bell_bus bus, const char *name) {
    const bus_record *record = engine && name ? bell_pool_get(&engine->buses.pool, bus.id) : NULL;
    const effect_record *found = record ? bell_chain_find(record->inserts.chain, name) : NULL;
    return found ? found->handle : (bell_effect){0};
}

bell_result bell_bus_find_effect(bell_engine *engine, bell_bus bus, const char *name, bell_effect *effect) {
    bus_record *record;
    BELL_TRY(bell_bus_resolve(engine, bus, &record));
    BELL_TRY(bell_check_name(&engine->error, "the effect's name", name));
    BELL_TRY(bell_check_given(&engine->error, "effect", effect));
    const effect_record *found = bell_chain_find(record->inserts.chain, name);
    if (!found)
        return BELL_FAIL(&engine->error, BELL_ERROR_NOT_FOUND, NULL, "bus \"%s\" has no effect \"%s\"",
                         record->name, name);
    *effect = found->handle;
    return BELL_OK;
}

bell_result bell_bus_add_tap(bell_engine *engine, bell_bus bus, const bell_tap_options *options,
                             bell_tap *tap) {
    bus_record *record;
    BELL_TRY(bell_bus_resolve(engine, bus, &record));
    return bell_tap_add(engine, &record->inserts, engine->config.channel_count, options, tap);
}

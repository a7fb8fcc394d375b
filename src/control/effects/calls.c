// The public functions on effects.
#include "base/sized.h"
#include "control/effects/effect.h"
#include "control/engine.h"

// Adds an effect, or changes `*effect` if there is one.
static bell_result apply(bell_engine *engine, chain_record *chain, effect_record **effect,
                         const bell_effect_options *options, uint32_t frame_count) {
    effect_edit edit;
    BELL_TRY(bell_chain_reserve(engine, chain, 1));
    BELL_TRY(bell_effect_prepare(engine, chain, *effect, options, &engine->effects.buses, &edit));
    const effect_record *namesake = edit.options->name ? bell_chain_find(chain, edit.options->name) : NULL;
    if (namesake && namesake != *effect) {
        bell_effect_abandon(engine, &edit);
        return BELL_FAIL(&engine->error, BELL_ERROR_EXISTS, NULL, "the chain already has an effect \"%s\"",
                         namesake->options->name);
    }
    bell_effect_commit(engine, &edit, frame_count);
    *effect = edit.effect;
    return BELL_OK;
}

bell_result bell_chain_add_effect(bell_engine *engine, chain_record *chain,
                                  const bell_effect_options *options, bell_effect *handle) {
    effect_record *effects[BELL_MAX_EFFECTS], *effect = NULL;
    if (bell_chain_list(chain, effects) == BELL_MAX_EFFECTS)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, "Remove one, or put the rest on a parent bus.",
                         "the chain already has %d effects", BELL_MAX_EFFECTS);
    BELL_TRY(apply(engine, chain, &effect, options, engine->config.smooth_frames));
    if (handle)
        *handle = effect->handle;
    return BELL_OK;
}

bell_result bell_chain_set_effects(bell_engine *engine, chain_record *chain,
                                   const bell_effect_options *effects, size_t count, float seconds) {
    chain_edit *edit;
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    BELL_TRY(bell_chain_prepare(engine, chain, CHAIN_BY_GAME, effects, count, &engine->effects.buses, &edit));
    bell_chain_commit(engine, edit, bell_frames_of(engine, seconds));
    return BELL_OK;
}

bell_result bell_chain_list_effects(bell_engine *engine, const chain_record *chain, bell_effect *effects,
                                    size_t capacity, size_t *count) {
    BELL_TRY(bell_check_given(&engine->error, "count", count));
    if (capacity)
        BELL_TRY(bell_check_given(&engine->error, "effects", effects));
    effect_record *records[BELL_MAX_EFFECTS];
    *count = bell_chain_list(chain, records);
    for (size_t index = 0; index < *count && index < capacity; index++)
        effects[index] = records[index]->handle;
    return BELL_OK;
}

bell_result bell_effect_set_options(bell_engine *engine, bell_effect effect,
                                    const bell_effect_options *options, float seconds) {
    effect_record *record;
    BELL_TRY(bell_effect_resolve(engine, effect, &record));
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    return apply(engine, record->chain, &record, options, bell_frames_of(engine, seconds));
}

bell_result bell_effect_set(bell_engine *engine, bell_effect effect, bell_parameter parameter, float value,
                            float seconds) {
    effect_record *record;
    BELL_TRY(bell_effect_resolve(engine, effect, &record));
    BELL_TRY(bell_effect_check_number(record->options->type, parameter, value, &engine->error));
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    if (bell_effect_check_glide(record->options, parameter, value, NULL) == BELL_OK) {
        bell_effect_change(engine, record, parameter, value, bell_frames_of(engine, seconds));
        return BELL_OK;
    }
    bell_effect_options options = *record->options;
    bell_effect_store_number(&options, parameter, value);
    return bell_effect_set_options(engine, effect, &options, seconds);
}

bell_result bell_effect_get(bell_engine *engine, bell_effect effect, bell_parameter parameter, float *value) {
    effect_record *record;
    BELL_TRY(bell_effect_resolve(engine, effect, &record));
    BELL_TRY(bell_effect_check_parameter(record->options->type, parameter, &engine->error));
    BELL_TRY(bell_check_given(&engine->error, "value", value));
    *value = bell_effect_number(record->options, parameter);
    return BELL_OK;
}

bell_result bell_effect_get_options(bell_engine *engine, bell_effect effect, bell_effect_options *options) {
    effect_record *record;
    BELL_TRY(bell_effect_resolve(engine, effect, &record));
    return bell_sized_write(options, record->options, "bell_effect_options", &engine->error);
}

bell_result bell_effect_move(bell_engine *engine, bell_effect effect, uint32_t index) {
    effect_record *record, *effects[BELL_MAX_EFFECTS];
    BELL_TRY(bell_effect_resolve(engine, effect, &record));
    BELL_TRY(
        bell_check_range(&engine->error, "index", index, 0, bell_chain_list(record->chain, effects) - 1));
    bell_chain_move(engine, record, index);
    return BELL_OK;
}

bell_result bell_effect_remove(bell_engine *engine, bell_effect effect, float seconds) {
    effect_record *record;
    BELL_TRY(bell_effect_resolve(engine, effect, &record));
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    bell_effect_dismiss(engine, record, bell_frames_of(engine, seconds));
    return BELL_OK;
}

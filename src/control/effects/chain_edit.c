// Replacing a whole chain, all or nothing.
#include "base/sized.h"
#include "control/effects/effect.h"
#include "control/engine.h"

struct chain_edit {
    chain_record *chain;
    uint32_t count;
    effect_edit effects[];
};

static bool is_match(const bell_effect_options *old, const bell_effect_options *new) {
    if (old->name || new->name)
        return old->name && new->name &&strcmp(old->name, new->name) == 0;
    return old->type == new->type;
}

// Takes the first effect that matches out of `unclaimed`.
static effect_record *claim(effect_record **unclaimed, uint32_t count, const bell_effect_options *options) {
    for (uint32_t index = 0; index < count; index++) {
        effect_record *effect = unclaimed[index];
        if (effect && is_match(effect->options, options)) {
            unclaimed[index] = NULL;
            return effect;
        }
    }
    return NULL;
}

static bell_result prepare_each(bell_engine *engine, chain_edit *edit, const bell_effect_options *options,
                                uint32_t count, const bus_finder *finder) {
    effect_record *unclaimed[BELL_MAX_EFFECTS];
    const uint32_t old_count = bell_chain_list(edit->chain, unclaimed);
    for (; edit->count < count; edit->count++) {
        bell_effect_options wanted;
        BELL_TRY(bell_effect_options_read(&wanted, bell_sized_item(options, edit->count), &engine->error));
        for (uint32_t index = 0; wanted.name && index < edit->count; index++)
            if (is_match(edit->effects[index].options, &wanted))
                return BELL_FAIL(&engine->error, BELL_ERROR_EXISTS, NULL, "two effects are named \"%.255s\"",
                                 wanted.name);
        BELL_TRY(bell_effect_prepare(engine, edit->chain, claim(unclaimed, old_count, &wanted), &wanted,
                                     finder, &edit->effects[edit->count]));
    }
    return bell_chain_reserve(engine, edit->chain, count);
}

bell_result bell_chain_prepare(bell_engine *engine, chain_record *chain, const bell_effect_options *options,
                               size_t count, const bus_finder *finder, chain_edit **edit) {
    *edit = NULL;
    if (count > BELL_MAX_EFFECTS)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, NULL,
                         "there are %zu effects, but a chain holds %d", count, BELL_MAX_EFFECTS);
    if (!chain)
        return BELL_OK;
    if (count)
        BELL_TRY(bell_check_given(&engine->error, "effects", options));
    chain_edit *prepared =
        bell_allocate_zeroed(&engine->allocator, 1, sizeof *prepared + count * sizeof(effect_edit));
    if (!prepared)
        return BELL_FAIL_MEMORY(&engine->error, "a chain");
    prepared->chain = chain;
    const bell_result result = prepare_each(engine, prepared, options, (uint32_t)count, finder);
    if (result == BELL_OK)
        *edit = prepared;
    else
        bell_chain_abandon(engine, prepared);
    return result;
}

static bool stays(const chain_edit *edit, const effect_record *effect) {
    for (uint32_t index = 0; index < edit->count; index++)
        if (edit->effects[index].effect == effect)
            return true;
    return false;
}

void bell_chain_commit(bell_engine *engine, chain_edit *edit, uint32_t frame_count) {
    if (!edit)
        return;
    effect_record *old[BELL_MAX_EFFECTS];
    for (uint32_t index = bell_chain_list(edit->chain, old); index-- > 0;)
        if (!stays(edit, old[index]))
            bell_effect_dismiss(engine, old[index], frame_count);
    for (uint32_t index = 0; index < edit->count; index++) {
        bell_effect_commit(engine, &edit->effects[index], frame_count);
        bell_chain_move(engine, edit->effects[index].effect, index);
    }
    bell_free(&engine->allocator, edit);
}

void bell_chain_abandon(bell_engine *engine, chain_edit *edit) {
    for (uint32_t index = 0; edit && index < edit->count; index++)
        bell_effect_abandon(engine, &edit->effects[index]);
    bell_free(&engine->allocator, edit);
}

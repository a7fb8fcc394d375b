// Replacing a whole chain, all or nothing.
#include "base/maths.h"
#include "base/sized.h"
#include "control/effects/effect.h"
#include "control/engine.h"

struct chain_edit {
    chain_record *chain;
    bool is_description;
    uint32_t count;
    effect_edit effects[];
};

// The chain as it is, and what is to become of each effect.
typedef struct old_chain {
    uint32_t count;
    effect_record *effects[BELL_MAX_EFFECTS];
    uint32_t new_numbers[BELL_MAX_EFFECTS]; // Its place among the new options counted from 1, or 0.
} old_chain;

// Custom effects that traded their users would release what is still in use.
static bool is_match(const bell_effect_options *old, const bell_effect_options *new) {
    if (old->name || new->name)
        return old->name && new->name &&strcmp(old->name, new->name) == 0;
    return old->type == new->type && (old->user == new->user || !(old->release || new->release));
}

static bool is_kept_for_game(const chain_edit *edit, const effect_record *effect) {
    return edit->is_description && !effect->is_described;
}

// Pairs the next options with the first effect that matches, and has no partner yet.
static effect_record *claim(const chain_edit *edit, old_chain *old, const bell_effect_options *options) {
    for (uint32_t index = 0; index < old->count; index++) {
        effect_record *effect = old->effects[index];
        if (!old->new_numbers[index] && is_match(effect->options, options) &&
            (options->name || !is_kept_for_game(edit, effect))) {
            old->new_numbers[index] = edit->count + 1;
            return effect;
        }
    }
    return NULL;
}

static bell_result prepare_each(bell_engine *engine, chain_edit *edit, old_chain *old,
                                const bell_effect_options *options, uint32_t count,
                                const bus_finder *finder) {
    for (; edit->count < count; edit->count++) {
        bell_effect_options wanted;
        BELL_TRY(bell_effect_options_read(&wanted, bell_sized_item(options, edit->count), &engine->error));
        for (uint32_t index = 0; wanted.name && index < edit->count; index++)
            if (is_match(edit->effects[index].options, &wanted))
                return BELL_FAIL(&engine->error, BELL_ERROR_EXISTS, NULL, "two effects are named \"%.255s\"",
                                 wanted.name);
        effect_edit *next = &edit->effects[edit->count];
        effect_record *partner = claim(edit, old, &wanted);
        BELL_TRY(bell_effect_prepare(engine, edit->chain, partner, &wanted, finder, next));
        if (!partner)
            next->effect->is_described = edit->is_description;
    }
    return bell_chain_reserve(engine, edit->chain, count);
}

// How many of the `count` new effects come before one of the game's. It stays ahead of the one that it was
// ahead of. If all such have gone it keeps its depth, and if there were none it is last.
static uint32_t place_among_new(const old_chain *old, uint32_t index, uint32_t count) {
    uint32_t depth = 0;
    bool was_last = true;
    for (uint32_t other = 0; other < old->count; other++) {
        if (other > index && old->new_numbers[other])
            return old->new_numbers[other] - 1;
        depth += other < index && old->effects[other]->is_described;
        was_last &= other < index || !old->effects[other]->is_described;
    }
    return was_last ? count : bell_min32(depth, count);
}

static bell_result keep_the_games(bell_engine *engine, chain_edit *edit, const old_chain *old,
                                  const bus_finder *finder) {
    const uint32_t new_count = edit->count;
    for (uint32_t index = 0, ahead = 0; index < old->count; index++) {
        effect_record *effect = old->effects[index];
        if (old->new_numbers[index] || !is_kept_for_game(edit, effect))
            continue;
        if (edit->count == BELL_MAX_EFFECTS)
            return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, NULL,
                             "with those that the game added, there would be more than %d effects",
                             BELL_MAX_EFFECTS);
        effect_edit kept = {.effect = effect};
        // The bus that it listens to may be a new one of the same name.
        if (effect->options->side_chain && finder->has(finder->user, effect->options->side_chain))
            BELL_TRY(bell_effect_prepare_side_chain(engine, finder, effect->options->side_chain, &kept));
        ahead = bell_max32(ahead, place_among_new(old, index, new_count));
        effect_edit *place = edit->effects + ahead + (edit->count - new_count);
        memmove(place + 1, place, (new_count - ahead) * sizeof *place);
        *place = kept;
        edit->count++;
    }
    return BELL_OK;
}

bell_result bell_chain_prepare(bell_engine *engine, chain_record *chain, chain_author author,
                               const bell_effect_options *options, size_t count, const bus_finder *finder,
                               chain_edit **edit) {
    *edit = NULL;
    if (count > BELL_MAX_EFFECTS)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, NULL,
                         "there are %zu effects, but a chain holds %d", count, BELL_MAX_EFFECTS);
    if (!chain)
        return BELL_OK;
    if (count)
        BELL_TRY(bell_check_given(&engine->error, "effects", options));
    old_chain old = {0};
    old.count = bell_chain_list(chain, old.effects);
    chain_edit *prepared = bell_allocate_zeroed(&engine->allocator, 1,
                                                sizeof *prepared + (count + old.count) * sizeof(effect_edit));
    if (!prepared)
        return BELL_FAIL_MEMORY(&engine->error, "a chain");
    prepared->chain = chain;
    prepared->is_description = author == CHAIN_BY_DESCRIPTION;
    bell_result result = prepare_each(engine, prepared, &old, options, (uint32_t)count, finder);
    if (result == BELL_OK)
        result = keep_the_games(engine, prepared, &old, finder);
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

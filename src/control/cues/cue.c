// The names of cues: declaring, replacing, removing and listing them.
#include "control/engine.h"

#include "base/sized.h"
#include "control/trees/node.h"
#include "control/trees/playing.h"
#include "control/voices/sends.h"

#include <bellcote/kit.h>
#include <bellcote/preload.h>

// One declaration on its way in.
typedef struct cue_change {
    cue_record *old, *fresh; ///< Either may be NULL, and both are if the cue stays as it is.
} cue_change;

// A list of declarations on its way in.
typedef struct cue_batch {
    const bell_cue_declaration *declarations;
    size_t count;
    bool keep_unchanged;
    bell_tree_draft **drafts; ///< NULL for none. The clips are theirs.
    const bell_clip *clips;
    size_t clip_count;
    id_table seen; ///< From a name to its change's index plus 1.
    cue_change *changes;
} cue_batch;

// A sequence depends on the cue's name alone, so declaring or playing other cues does not change it.
static void seed(const bell_engine *engine, cue_record *cue) {
    cue->random.state = engine->cues.seed;
    for (const char *letter = cue->name; *letter; letter++)
        cue->random.state = bell_random_bits(&cue->random) ^ (unsigned char)*letter;
    cue->last_take = UINT32_MAX;
    if (cue->tree)
        bell_tree_rewind(cue->tree);
}

uint64_t bell_kit_get_seed(const bell_engine *engine) {
    return engine ? engine->cues.seed : 0;
}

bell_result bell_set_cue_seed(bell_engine *engine, uint64_t value) {
    BELL_REQUIRE_ENGINE(engine);
    engine->cues.seed = value;
    for (uint32_t index = 0; index < engine->cues.pool.entries.count; index++)
        if (engine->cues.pool.entries.items[index].item)
            seed(engine, engine->cues.pool.entries.items[index].item);
    return BELL_OK;
}

static size_t plan_bytes(const cue_description *description) {
    return description->options.recipe ? bell_recipe_plan_bytes(&description->recipe.plan) : 0;
}

static bool is_described_by(const cue_record *cue, const cue_description *description,
                            const sound_tree *tree) {
    if (!bell_trees_are_equal(cue->tree, tree))
        return false;
    const size_t byte_count = cue->plan ? bell_recipe_plan_bytes(cue->plan) : 0;
    return bell_cue_options_are_equal(&cue->options, &description->options) &&
           byte_count == plan_bytes(description) &&
           (!cue->plan || !memcmp(cue->plan, &description->recipe.plan, byte_count));
}

// On failure, a record that was made is still the caller's to drop.
static bell_result make_record(bell_engine *engine, const char *name, const cue_description *description,
                               cue_record **made) {
    const bell_cue_options *options = &description->options;
    const size_t recipe_bytes = plan_bytes(description), name_bytes = strlen(name) + 1;
    cue_record *cue = *made = bell_allocate(&engine->allocator, sizeof *cue + recipe_bytes + name_bytes);
    if (!cue)
        return BELL_FAIL_MEMORY(&engine->error, "a cue");
    *cue = (cue_record){.name = memcpy((char *)(cue + 1) + recipe_bytes, name, name_bytes),
                        .reference_count = 1,
                        .options = *options,
                        .plan = recipe_bytes ? memcpy(cue + 1, &description->recipe, recipe_bytes) : NULL,
                        .last_local.time = -INFINITY,
                        .last_one_shot.time = -INFINITY};
    cue->options.recipe = NULL;
    cue->options.sound = NULL;
    cue->options.takes = NULL;
    cue->options.take_count = 0;
    if (options->profile) {
        cue->profile = description->profile;
        cue->options.profile = &cue->profile;
    }
    cue->options.sends =
        options->send_count ? bell_send_list_copy(&engine->allocator, BELL_SENDS_OF(options)) : NULL;
    if (options->send_count && !cue->options.sends)
        return BELL_FAIL_MEMORY(&engine->error, "a cue");
    seed(engine, cue);
    BELL_TRY(bell_cue_set_takes(engine, cue, options->takes, options->take_count));
    return cue->plan ? bell_cue_render(engine, cue->plan, cue->forms,
                                       options->loop ? BELL_RECIPE_DRONE : BELL_RECIPE_ONE_SHOT)
                     : BELL_OK;
}

// If a new record takes the tree, `*tree` becomes NULL.
static bell_result prepare_record(bell_engine *engine, const cue_batch *batch, uint32_t index,
                                  const cue_description *description, sound_tree **tree) {
    cue_change *change = &batch->changes[index];
    if (batch->keep_unchanged && change->old && is_described_by(change->old, description, *tree)) {
        change->old = NULL;
        return BELL_OK;
    }
    BELL_TRY(make_record(engine, batch->declarations[index].name, description, &change->fresh));
    if (!*tree)
        return BELL_OK;
    change->fresh->tree = *tree;
    *tree = NULL;
    BELL_TRY(bell_tree_bind(engine, change->fresh->tree));
    return bell_tree_render(engine, change->fresh->tree);
}

static bell_result prepare(bell_engine *engine, const cue_batch *batch, uint32_t index) {
    const bell_cue_declaration *declaration = &batch->declarations[index];
    batch->changes[index].old = bell_cue_get(engine, declaration->name);
    if (!declaration->options)
        return BELL_OK;
    cue_description description;
    bus_record *bus;
    BELL_TRY(bell_cue_read(&description, declaration->options, engine->config.rate, &engine->error));
    const bell_cue_options *options = &description.options;
    BELL_TRY(bell_bus_resolve(engine, options->bus, &bus));
    BELL_TRY(bell_sends_check(engine, BELL_SENDS_OF(options)));
    sound_tree *const draft = batch->drafts ? (sound_tree *)batch->drafts[index] : NULL, *tree = draft;
    if (draft && (options->sound || options->take_count || options->recipe))
        return BELL_FAIL(&engine->error, BELL_ERROR_ARGUMENT, NULL,
                         "it has a draft, and also a sound of its own");
    bell_result result = draft ? bell_tree_find_clips(engine, draft, batch->clips, batch->clip_count)
                         : options->sound ? bell_tree_copy(engine, options->sound, &tree)
                                          : BELL_OK;
    if (result == BELL_OK)
        result = prepare_record(engine, batch, index, &description, &tree);
    if (draft)
        batch->drafts[index] = (bell_tree_draft *)tree;
    else
        bell_tree_free(engine, tree);
    return result;
}

// The cue that a name will have once the batch is in.
static cue_record *find_ahead(bell_engine *engine, const char *name, void *user) {
    const cue_batch *batch = user;
    const uint64_t number = bell_table_get(&batch->seen, BELL_NAME_KEY(name));
    const cue_change *change = number ? &batch->changes[number - 1] : NULL;
    return change && (change->fresh || change->old) ? change->fresh : bell_cue_get(engine, name);
}

// What it finds holds only if the batch goes in, so it has a generation to itself.
static bell_result survey_all(bell_engine *engine, cue_batch *batch) {
    bell_result result = BELL_OK;
    engine->cues.trial_generation++;
    for (size_t i = 0; result == BELL_OK && i < batch->count; i++) {
        cue_record *cue = batch->changes[i].fresh;
        if (cue && cue->tree)
            result =
                bell_cue_blame(engine, cue->name, bell_tree_survey_ahead(engine, cue, find_ahead, batch));
    }
    engine->cues.trial_generation++;
    return result;
}

static bell_result prepare_all(bell_engine *engine, cue_batch *batch) {
    const uint32_t count = (uint32_t)batch->count;
    engine->cues.hooks = &bell_cue_hooks;
    if (!batch->changes || !bell_table_reserve(&batch->seen, &engine->allocator, count) ||
        !bell_table_reserve(&engine->cues.names, &engine->allocator, count) ||
        !bell_pool_reserve(&engine->cues.pool, &engine->allocator, count))
        return BELL_FAIL_MEMORY(&engine->error, "cues");
    for (uint32_t i = 0; i < count; i++) {
        const char *name = batch->declarations[i].name;
        BELL_TRY(bell_check_name(&engine->error, "the cue's name", name));
        if (bell_table_get(&batch->seen, BELL_NAME_KEY(name)))
            return BELL_FAIL(&engine->error, BELL_ERROR_EXISTS, NULL, "cue \"%s\" is in the list twice",
                             name);
        bell_table_put(&batch->seen, BELL_NAME_KEY(name), i + 1);
        BELL_TRY(bell_cue_blame(engine, name, prepare(engine, batch, i)));
    }
    return survey_all(engine, batch);
}

static void unname(bell_engine *engine, const cue_record *cue) {
    bell_table_remove(&engine->cues.names, BELL_NAME_KEY(cue->name));
    bell_pool_remove(&engine->cues.pool, cue->id);
    engine->cues.generation++;
}

static void give_name(bell_engine *engine, cue_record *cue) {
    cue->id = bell_pool_add(&engine->cues.pool, cue);
    bell_table_put(&engine->cues.names, BELL_NAME_KEY(cue->name), cue->id);
    engine->cues.generation++;
}

// Returns the list's new end.
static cue_record **append(cue_record **end, cue_record *cue) {
    cue->next = NULL;
    *end = cue;
    return &cue->next;
}

// Handlers run only once every loop in the list has stopped.
static void retire(bell_engine *engine, cue_record *first) {
    for (cue_record *cue = first; cue; cue = cue->next) {
        if (cue->tree)
            bell_trees_hand_over(engine, cue);
        cue->loop = bell_cue_end_loop(engine, cue, engine->config.smooth_frames);
        bell_cue_release_clips(engine, cue);
    }
    while (first) {
        cue_record *cue = first;
        first = cue->next;
        const cue_report stopped = cue->loop;
        cue->loop.voice.id = 0;
        if (stopped.voice.id)
            bell_cue_announce(engine, cue, BELL_EVENT_CUE_STOPPED, &stopped);
        bell_cue_drop(engine, cue);
    }
}

static void put_on_trial(cue_store *store, cue_record *cue) {
    cue->is_on_trial = true;
    cue->reference_count++;
    cue->next_on_trial = store->first_on_trial;
    store->first_on_trial = cue;
}

static void commit(bell_engine *engine, const cue_change *changes, size_t count) {
    cue_store *store = &engine->cues;
    cue_record *gone = NULL, **gone_end = &gone;
    for (const cue_change *change = changes; change < changes + count; change++) {
        if (change->old) {
            unname(engine, change->old);
            if (store->aside_end && !change->old->is_on_trial)
                store->aside_end = append(store->aside_end, change->old);
            else
                gone_end = append(gone_end, change->old);
        }
        if (change->fresh)
            give_name(engine, change->fresh);
        if (change->fresh && store->aside_end)
            put_on_trial(store, change->fresh);
    }
    retire(engine, gone);
}

bell_result bell_kit_try_cues(bell_engine *engine, bell_kit_attempt *attempt, void *user) {
    BELL_REQUIRE_ENGINE(engine);
    cue_store *store = &engine->cues;
    if (!attempt)
        return BELL_FAIL(&engine->error, BELL_ERROR_ARGUMENT, NULL, "attempt is NULL");
    if (store->aside_end)
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE, "Do it once that call has returned.",
                         "other changes to the cues are being tried");
    cue_record *aside = NULL, *refused = NULL, **refused_end = &refused;
    store->aside_end = &aside;
    const bool stays = attempt(engine, user);
    store->aside_end = NULL;
    for (cue_record *cue; (cue = store->first_on_trial);) {
        store->first_on_trial = cue->next_on_trial;
        cue->is_on_trial = false;
        if (!stays && bell_pool_get(&store->pool, cue->id) == cue) {
            unname(engine, cue);
            refused_end = append(refused_end, cue);
        }
        bell_cue_drop(engine, cue);
    }
    // The pool and the table never shrink, so they have room for all that they held before.
    for (cue_record *cue = aside; cue && !stays; cue = cue->next)
        give_name(engine, cue);
    retire(engine, stays ? aside : refused);
    return BELL_OK;
}

static bell_result declare(bell_engine *engine, cue_batch batch) {
    BELL_REQUIRE_ENGINE(engine);
    if (!batch.count)
        return BELL_OK;
    BELL_TRY(bell_check_given(&engine->error, "declarations", batch.declarations));
    BELL_TRY(bell_check_range(&engine->error, "count", (double)batch.count, 0, BELL_INDEX_LIMIT));
    batch.changes = bell_allocate_zeroed(&engine->allocator, batch.count, sizeof *batch.changes);
    const bell_result result = prepare_all(engine, &batch);
    bell_table_free(&batch.seen, &engine->allocator);
    if (result == BELL_OK)
        commit(engine, batch.changes, batch.count);
    for (size_t i = 0; result != BELL_OK && batch.changes && i < batch.count; i++)
        if (batch.changes[i].fresh)
            bell_cue_drop(engine, batch.changes[i].fresh);
    bell_free(&engine->allocator, batch.changes);
    return result;
}

bell_result bell_cues_declare(bell_engine *engine, const bell_cue_declaration *declarations, size_t count,
                              bool keep_unchanged) {
    return declare(engine, (cue_batch){declarations, count, .keep_unchanged = keep_unchanged});
}

bell_result bell_kit_declare_drafts(bell_engine *engine, const bell_cue_declaration *declarations,
                                    bell_tree_draft **drafts, size_t count, const bell_clip *clips,
                                    size_t clip_count) {
    return declare(engine, (cue_batch){declarations, count, true, drafts, clips, .clip_count = clip_count});
}

bell_result bell_cue_declare(bell_engine *engine, const char *name, const bell_cue_options *options) {
    const bell_cue_options defaults = bell_cue_defaults();
    return bell_cues_declare(engine, &(bell_cue_declaration){name, options ? options : &defaults}, 1, false);
}

bell_result bell_cue_declare_layer(bell_engine *engine, const char *name, const bell_layer *layer) {
    const bell_recipe recipe = bell_recipe_of(layer, 1);
    bell_cue_options options = bell_cue_defaults();
    options.recipe = &recipe;
    return bell_cue_declare(engine, name, &options);
}

bell_result bell_cue_remove(bell_engine *engine, const char *name) {
    cue_change change = {0};
    BELL_TRY(bell_cue_resolve(engine, name, &change.old));
    commit(engine, &change, 1);
    return BELL_OK;
}

bool bell_cue_exists(const bell_engine *engine, const char *name) {
    return engine && name && bell_cue_get(engine, name);
}

bell_result bell_cue_get_info(bell_engine *engine, const char *name, bell_cue_info *out) {
    cue_record *cue;
    BELL_TRY(bell_cue_resolve(engine, name, &cue));
    bell_cue_info info = {
        .size = sizeof info, .voice_count = cue->voice_count, .has_recipe = cue->plan != NULL};
    if (bell_cue_running_loop(engine, cue))
        info.loop = cue->loop.voice;
    for (uint32_t i = 0; i < cue->options.take_count; i++) {
        const clip_record *take = bell_cue_take(engine, cue, i);
        info.ready_take_count += take && bell_clip_outlook(take) == CLIP_READY;
        info.loading_take_count += take && bell_clip_outlook(take) == CLIP_LOADING;
    }
    info.failed_take_count = cue->options.take_count - info.ready_take_count - info.loading_take_count;
    return bell_sized_write(out, &info, "bell_cue_info", &engine->error);
}

size_t bell_list_cues(const bell_engine *engine, const char **names, size_t capacity) {
    size_t count = 0;
    for (uint32_t index = 0; engine && names && count < capacity && index < engine->cues.pool.entries.count;
         index++) {
        const cue_record *cue = engine->cues.pool.entries.items[index].item;
        if (cue)
            names[count++] = cue->name;
    }
    return engine ? engine->cues.pool.live_count : 0;
}

// The names of cues: declaring, replacing, removing and listing them.
#include "control/engine.h"

#include "base/sized.h"

#include <stdio.h>

// One declaration on its way in.
typedef struct cue_change {
    cue_record *old, *fresh; ///< Either may be NULL, and both are if the cue stays as it is.
    cue_report stopped;
} cue_change;

cue_record *bell_cue_get(const bell_engine *engine, const char *name) {
    return bell_pool_get(&engine->cues.pool, bell_table_get(&engine->cues.names, BELL_NAME_KEY(name)));
}

bell_result bell_cue_resolve(bell_engine *engine, const char *name, cue_record **cue) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "the cue's name", name));
    *cue = bell_cue_get(engine, name);
    if (*cue)
        return BELL_OK;
    const char *nearest = bell_table_nearest(&engine->cues.names, name);
    if (!nearest)
        return BELL_FAIL(&engine->error, BELL_ERROR_NOT_FOUND, "Declare it first.",
                         "there is no cue \"%.255s\", nor any other", name);
    return BELL_FAIL(&engine->error, BELL_ERROR_NOT_FOUND, NULL,
                     "there is no cue \"%.255s\"; the nearest is \"%s\"", name, nearest);
}

bell_result bell_cue_blame(bell_engine *engine, const char *name, bell_result result) {
    if (result != BELL_OK) {
        char subject[272];
        snprintf(subject, sizeof subject, "cue \"%.255s\"", name);
        bell_error_add_subject(&engine->error, subject);
    }
    return result;
}

void bell_cue_drop(bell_engine *engine, cue_record *cue) {
    if (--cue->reference_count)
        return;
    bell_cue_release_clips(engine, cue);
    bell_free(&engine->allocator, cue->last.failure);
    bell_free(&engine->allocator, cue);
}

// A sequence depends on the cue's name alone, so declaring or playing other cues does not change it.
static void seed(const bell_engine *engine, cue_record *cue) {
    cue->random.state = engine->cues.seed;
    for (const char *letter = cue->name; *letter; letter++)
        cue->random.state = bell_random_bits(&cue->random) ^ (unsigned char)*letter;
    cue->last_take = UINT32_MAX;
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

static bool is_described_by(const cue_record *cue, const cue_description *description) {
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
                        .last_one_shot_time = -INFINITY};
    cue->options.recipe = NULL;
    cue->options.takes = NULL;
    cue->options.take_count = 0;
    if (options->profile) {
        cue->profile = description->profile;
        cue->options.profile = &cue->profile;
    }
    seed(engine, cue);
    BELL_TRY(bell_cue_set_takes(engine, cue, options->takes, options->take_count));
    return cue->plan ? bell_cue_render(engine, cue, options->loop ? BELL_RECIPE_DRONE : BELL_RECIPE_ONE_SHOT)
                     : BELL_OK;
}

static bell_result prepare(bell_engine *engine, const bell_cue_declaration *declaration, bool keep_unchanged,
                           cue_change *change) {
    change->old = bell_cue_get(engine, declaration->name);
    if (!declaration->options)
        return BELL_OK;
    cue_description description;
    bus_record *bus;
    BELL_TRY(bell_cue_read(&description, declaration->options, engine->config.rate, &engine->error));
    BELL_TRY(bell_bus_resolve(engine, description.options.bus, &bus));
    if (keep_unchanged && change->old && is_described_by(change->old, &description)) {
        change->old = NULL;
        return BELL_OK;
    }
    return make_record(engine, declaration->name, &description, &change->fresh);
}

static bell_result prepare_all(bell_engine *engine, const bell_cue_declaration *declarations, uint32_t count,
                               bool keep_unchanged, id_table *seen, cue_change *changes) {
    if (!changes || !bell_table_reserve(seen, &engine->allocator, count) ||
        !bell_table_reserve(&engine->cues.names, &engine->allocator, count) ||
        !bell_pool_reserve(&engine->cues.pool, &engine->allocator, count))
        return BELL_FAIL_MEMORY(&engine->error, "cues");
    for (uint32_t i = 0; i < count; i++) {
        const char *name = declarations[i].name;
        BELL_TRY(bell_check_name(engine, "the cue's name", name));
        if (bell_table_get(seen, BELL_NAME_KEY(name)))
            return BELL_FAIL(&engine->error, BELL_ERROR_EXISTS, NULL, "cue \"%s\" is in the list twice",
                             name);
        bell_table_put(seen, BELL_NAME_KEY(name), 1);
        BELL_TRY(
            bell_cue_blame(engine, name, prepare(engine, &declarations[i], keep_unchanged, &changes[i])));
    }
    return BELL_OK;
}

static void unname(bell_engine *engine, const cue_record *cue) {
    bell_table_remove(&engine->cues.names, BELL_NAME_KEY(cue->name));
    bell_pool_remove(&engine->cues.pool, cue->id);
}

static void commit(bell_engine *engine, cue_change *change) {
    if (change->old) {
        unname(engine, change->old);
        change->stopped = bell_cue_end_loop(engine, change->old, engine->config.smooth_frames);
        bell_cue_release_clips(engine, change->old);
    }
    if (change->fresh) {
        change->fresh->id = bell_pool_add(&engine->cues.pool, change->fresh);
        bell_table_put(&engine->cues.names, BELL_NAME_KEY(change->fresh->name), change->fresh->id);
    }
}

static void bid_farewell(bell_engine *engine, const cue_change *change) {
    if (!change->old)
        return;
    if (change->stopped.voice.id)
        bell_cue_announce(engine, change->old, BELL_EVENT_CUE_STOPPED, &change->stopped);
    bell_cue_drop(engine, change->old);
}

bell_result bell_cues_declare(bell_engine *engine, const bell_cue_declaration *declarations, size_t count,
                              bool keep_unchanged) {
    BELL_REQUIRE_ENGINE(engine);
    if (!count)
        return BELL_OK;
    BELL_TRY(bell_check_given(&engine->error, "declarations", declarations));
    BELL_TRY(bell_check_range(&engine->error, "count", (double)count, 0, BELL_INDEX_LIMIT));
    id_table seen = {0};
    cue_change *changes = bell_allocate_zeroed(&engine->allocator, count, sizeof *changes);
    const bell_result result =
        prepare_all(engine, declarations, (uint32_t)count, keep_unchanged, &seen, changes);
    bell_table_free(&seen, &engine->allocator);
    for (size_t i = 0; changes && i < count; i++) {
        if (result == BELL_OK)
            commit(engine, &changes[i]);
        else if (changes[i].fresh)
            bell_cue_drop(engine, changes[i].fresh);
    }
    // Handlers run only once every change has been made.
    for (size_t i = 0; result == BELL_OK && i < count; i++)
        bid_farewell(engine, &changes[i]);
    bell_free(&engine->allocator, changes);
    return result;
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
    commit(engine, &change);
    bid_farewell(engine, &change);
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
        info.ready_take_count += take && take->state == CLIP_READY;
        info.loading_take_count += take && take->state == CLIP_LOADING;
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

void bell_cues_destroy(bell_engine *engine) {
    cue_store *store = &engine->cues;
    for (uint32_t index = 0; index < store->pool.entries.count; index++)
        if (store->pool.entries.items[index].item)
            bell_cue_drop(engine, store->pool.entries.items[index].item);
    bell_pool_free(&store->pool, &engine->allocator);
    bell_table_free(&store->names, &engine->allocator);
}

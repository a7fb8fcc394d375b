// Making, finding and removing snapshots.
#include "base/sized.h"
#include "control/engine.h"
#include "options/tables.h"

#include <stdio.h>

void bell_snapshot_options_init(bell_snapshot_options *options, size_t size) {
    bell_options_fill(&bell_snapshot_table, options, size);
}

static bell_result add_claim(bell_engine *engine, snapshot_record *snapshot,
                             const bell_snapshot_value *value) {
    BELL_TRY(bell_setting_check_value(engine, value));
    setting_claim *claim = &snapshot->claims[snapshot->claim_count];
    *claim = (setting_claim){.weight = &snapshot->weight,
                             .layer = snapshot->layer,
                             .priority = snapshot->priority,
                             .value = (float)value->value,
                             .serial = engine->snapshots.last_serial};
    BELL_TRY(bell_claim_attach(engine, claim, value));
    bell_claim_enter(claim);
    snapshot->claim_count++;
    return BELL_OK;
}

void bell_snapshot_free(bell_engine *engine, snapshot_record *snapshot) {
    for (uint32_t i = 0; i < snapshot->claim_count; i++)
        bell_claim_detach(engine, &snapshot->claims[i]);
    bell_free(&engine->allocator, snapshot);
}

static bell_result check_options(bell_engine *engine, const bell_snapshot_options *options, bool replaces) {
    if (options->value_count > BELL_MAX_SNAPSHOT_VALUES)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, NULL,
                         "there are %u values, but a snapshot holds %d", options->value_count,
                         BELL_MAX_SNAPSHOT_VALUES);
    if (options->value_count)
        BELL_TRY(bell_check_given(&engine->error, "values", options->values));
    if (!options->name || replaces)
        return BELL_OK;
    if (bell_table_get(&engine->snapshots.names, BELL_NAME_KEY(options->name)))
        return BELL_FAIL(&engine->error, BELL_ERROR_EXISTS, NULL, "there is already a snapshot \"%s\"",
                         options->name);
    return BELL_OK;
}

static bell_result build(bell_engine *engine, const bell_snapshot_options *options, claim_layer layer,
                         snapshot_record **made) {
    snapshot_store *store = &engine->snapshots;
    const size_t name_bytes = options->name ? strlen(options->name) + 1 : 0;
    snapshot_record *snapshot = bell_allocate_zeroed(
        &engine->allocator, 1, sizeof *snapshot + options->value_count * sizeof(setting_claim) + name_bytes);
    if (!snapshot || !bell_pool_reserve(&store->pool, &engine->allocator, 1) ||
        !bell_table_reserve(&store->names, &engine->allocator, 1)) {
        bell_free(&engine->allocator, snapshot);
        return BELL_FAIL_MEMORY(&engine->error, "a snapshot");
    }
    store->last_serial++;
    snapshot->layer = layer;
    snapshot->priority = options->priority;
    if (options->name)
        snapshot->name = memcpy(snapshot->claims + options->value_count, options->name, name_bytes);
    for (uint32_t i = 0; i < options->value_count; i++) {
        const bell_result result = add_claim(engine, snapshot, &options->values[i]);
        if (result != BELL_OK) {
            char subject[300];
            snprintf(subject, sizeof subject, "snapshot \"%s\", value %u", options->name ? options->name : "",
                     i);
            bell_error_add_subject(&engine->error, subject);
            bell_snapshot_free(engine, snapshot);
            return result;
        }
    }
    *made = snapshot;
    return BELL_OK;
}

// It blends out with no handle and no name.
static void retire(bell_engine *engine, snapshot_record *snapshot, uint32_t frame_count) {
    bell_snapshot_move(engine, snapshot, 0, frame_count);
    if (snapshot->name)
        bell_table_remove(&engine->snapshots.names, BELL_NAME_KEY(snapshot->name));
    snapshot->handle.id = 0;
    if (snapshot->is_unheard)
        snapshot->weight = (ramp){0, 0, engine->config.smooth_frames};
    engine->snapshots.is_busy = true;
}

static bell_result create(bell_engine *engine, const bell_snapshot_options *given, claim_layer layer,
                          bool replaces, bell_snapshot *handle) {
    BELL_REQUIRE_ENGINE(engine);
    bell_snapshot_options options;
    snapshot_record *snapshot;
    BELL_TRY(bell_options_read(&bell_snapshot_table, &options, given, &engine->error));
    BELL_TRY(check_options(engine, &options, replaces));
    BELL_TRY(build(engine, &options, layer, &snapshot));

    snapshot_store *store = &engine->snapshots;
    snapshot->handle = bell_kit_find_snapshot(engine, options.name);
    if (snapshot->handle.id) {
        retire(engine, bell_pool_get(&store->pool, snapshot->handle.id), engine->config.smooth_frames);
        store->pool.entries.items[bell_handle_index(snapshot->handle.id)].item = snapshot;
    } else {
        snapshot->handle.id = bell_pool_add(&store->pool, snapshot);
    }
    if (snapshot->name)
        bell_table_put(&store->names, BELL_NAME_KEY(snapshot->name), snapshot->handle.id);
    snapshot->next = store->first;
    store->first = snapshot;
    const bell_snapshot_value names = {.target = snapshot->name, .setting = BELL_SETTING_WEIGHT};
    const float *override = snapshot->name ? bell_setting_override(bell_setting_find(engine, &names)) : NULL;
    const float weight = override ? *override : options.weight;
    snapshot->game_weight = options.weight;
    snapshot->is_overridden = override != NULL;
    if (weight > 0) {
        // A level fade, whose end is when the settings must have got there if sound is passing.
        snapshot->weight = (ramp){weight, 0, engine->config.smooth_frames};
        snapshot->is_unheard = snapshot->is_unsent = store->is_busy = engine->buses.has_new_targets = true;
    }
    if (handle)
        *handle = snapshot->handle;
    return BELL_OK;
}

bell_result bell_snapshot_create(bell_engine *engine, const bell_snapshot_options *options,
                                 bell_snapshot *snapshot) {
    return create(engine, options, LAYER_SNAPSHOT, false, snapshot);
}

bell_result bell_kit_declare_snapshot(bell_engine *engine, const bell_snapshot_options *options) {
    return create(engine, options, LAYER_SNAPSHOT, true, NULL);
}

bell_result bell_kit_create_underlay(bell_engine *engine, const bell_snapshot_options *options,
                                     bell_snapshot *snapshot) {
    return create(engine, options, LAYER_UNDERLAY, false, snapshot);
}

bell_snapshot bell_kit_find_snapshot(const bell_engine *engine, const char *name) {
    return (bell_snapshot){engine && name ? bell_table_get(&engine->snapshots.names, BELL_NAME_KEY(name))
                                          : 0};
}

bell_result bell_snapshot_find(bell_engine *engine, const char *name, bell_snapshot *snapshot) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "name", name));
    BELL_TRY(bell_check_given(&engine->error, "snapshot", snapshot));
    *snapshot = bell_kit_find_snapshot(engine, name);
    if (snapshot->id)
        return BELL_OK;
    return BELL_FAIL_UNKNOWN(&engine->error, NULL, "snapshot", name,
                             bell_table_nearest(&engine->snapshots.names, &engine->allocator, name));
}

static bell_result resolve(bell_engine *engine, bell_snapshot snapshot, snapshot_record **record) {
    BELL_REQUIRE_ENGINE(engine);
    *record = bell_pool_get(&engine->snapshots.pool, snapshot.id);
    return *record ? BELL_OK : bell_fail_stale(engine, "snapshot", snapshot.id);
}

bell_result bell_snapshot_set_weight(bell_engine *engine, bell_snapshot handle, float weight, float seconds) {
    snapshot_record *snapshot;
    BELL_TRY(resolve(engine, handle, &snapshot));
    BELL_TRY(bell_check_range(&engine->error, "weight", weight, UNIT_RANGE));
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    snapshot->game_weight = weight;
    if (!snapshot->is_overridden)
        bell_snapshot_move(engine, snapshot, weight, bell_frames_of(engine, seconds));
    return BELL_OK;
}

bell_result bell_snapshot_get_info(bell_engine *engine, bell_snapshot handle, bell_snapshot_info *out) {
    snapshot_record *snapshot;
    BELL_TRY(resolve(engine, handle, &snapshot));
    const bell_snapshot_info info = {sizeof info, snapshot->priority, snapshot->claim_count,
                                     snapshot->game_weight, bell_ramp_at(&snapshot->weight, 0)};
    return bell_sized_write(out, &info, "bell_snapshot_info", &engine->error);
}

const char *bell_snapshot_get_name(const bell_engine *engine, bell_snapshot handle) {
    const snapshot_record *snapshot = engine ? bell_pool_get(&engine->snapshots.pool, handle.id) : NULL;
    return snapshot ? snapshot->name : NULL;
}

size_t bell_list_snapshots(const bell_engine *engine, bell_snapshot *snapshots, size_t capacity) {
    size_t count = 0;
    for (uint32_t index = 0; engine && index < engine->snapshots.pool.entries.count; index++) {
        const snapshot_record *snapshot = engine->snapshots.pool.entries.items[index].item;
        if (snapshot && snapshot->layer == LAYER_SNAPSHOT && count++ < capacity && snapshots)
            snapshots[count - 1] = snapshot->handle;
    }
    return count;
}

bell_result bell_snapshot_remove(bell_engine *engine, bell_snapshot handle, float seconds) {
    snapshot_record *snapshot;
    BELL_TRY(resolve(engine, handle, &snapshot));
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    retire(engine, snapshot, bell_frames_of(engine, seconds));
    bell_pool_remove(&engine->snapshots.pool, handle.id);
    return BELL_OK;
}

void bell_snapshots_destroy(bell_engine *engine) {
    bell_overrides_destroy(engine);
    snapshot_store *store = &engine->snapshots;
    for (snapshot_record *snapshot = store->first, *next; snapshot; snapshot = next) {
        next = snapshot->next;
        bell_snapshot_free(engine, snapshot);
    }
    bell_pool_free(&store->pool, &engine->allocator);
    bell_table_free(&store->names, &engine->allocator);
    bell_table_free(&store->settings, &engine->allocator);
}

// Making, finding and removing snapshots.
#include "base/sized.h"
#include "control/effects/effect.h"
#include "control/engine.h"

#include <float.h>
#include <stdio.h>

static const bell_snapshot_options default_options = {.size = sizeof default_options};

void bell_snapshot_options_init(bell_snapshot_options *options, size_t size) {
    bell_sized_init(options, size, &default_options);
}

static bell_result check_effect_value(bell_engine *engine, const bus_record *bus,
                                      const bell_snapshot_value *value) {
    bell_effect handle;
    effect_record *effect;
    BELL_TRY(bell_bus_find_effect(engine, bus->handle, value->target, &handle));
    BELL_TRY(bell_effect_resolve(engine, handle, &effect));
    return bell_effect_check_glide(effect->options, value->parameter, value->value, &engine->error);
}

static bell_result check_value(bell_engine *engine, const bell_snapshot_value *value) {
    bell_bus handle;
    bus_record *bus;
    BELL_TRY(bell_check_range(&engine->error, "setting", value->setting, 0, BELL_SETTING_EFFECT));
    BELL_TRY(bell_check_name(&engine->error, "the bus's name", value->bus));
    BELL_TRY(bell_bus_find(engine, value->bus, &handle));
    BELL_TRY(bell_bus_resolve(engine, handle, &bus));
    if (value->setting == BELL_SETTING_EFFECT)
        return check_effect_value(engine, bus, value);
    if (value->setting == BELL_SETTING_SEND) {
        BELL_TRY(bell_check_name(&engine->error, "the send's target", value->target));
        if (!bell_bus_send_to(bus, bell_bus_named(&engine->buses, value->target)))
            return BELL_FAIL(&engine->error, BELL_ERROR_NOT_FOUND, "Give the bus that send, at a gain of 0.",
                             "bus \"%s\" has no send to \"%s\"", bus->name, value->target);
    }
    return bell_check_range(&engine->error, "the gain", value->value, 0, BELL_MAX_GAIN);
}

// Finds or makes the record of a checked value's setting. Its key is two numbers, and then two strings.
static bell_result need_setting(bell_engine *engine, const bell_snapshot_value *value,
                                setting_record **found) {
    id_table *settings = &engine->snapshots.settings;
    const char *target = value->setting >= BELL_SETTING_SEND ? value->target : "";
    const bell_parameter parameter = value->setting == BELL_SETTING_EFFECT ? value->parameter : 0;
    const size_t bus_bytes = strlen(value->bus) + 1, target_bytes = strlen(target) + 1;
    const size_t key_bytes = 2 + bus_bytes + target_bytes;
    setting_record *setting = bell_allocate(&engine->allocator, sizeof *setting + key_bytes);
    if (!setting || !bell_table_reserve(settings, &engine->allocator, 1)) {
        bell_free(&engine->allocator, setting);
        return BELL_FAIL_MEMORY(&engine->error, "a snapshot");
    }
    *setting = (setting_record){.kind = value->setting, .parameter = parameter, .key_bytes = key_bytes};
    setting->key[0] = (char)setting->kind;
    setting->key[1] = (char)parameter;
    setting->bus = memcpy(setting->key + 2, value->bus, bus_bytes);
    setting->target = memcpy(setting->key + 2 + bus_bytes, target, target_bytes);

    // NOLINTNEXTLINE(performance-no-int-to-ptr): the table's ids are addresses
    *found = (setting_record *)(uintptr_t)bell_table_get(settings, setting->key, key_bytes);
    if (*found)
        bell_free(&engine->allocator, setting);
    else
        bell_table_put(settings, setting->key, key_bytes, (uintptr_t)(*found = setting));
    return BELL_OK;
}

static bell_result add_claim(bell_engine *engine, snapshot_record *snapshot,
                             const bell_snapshot_value *value) {
    setting_record *setting;
    BELL_TRY(check_value(engine, value));
    BELL_TRY(need_setting(engine, value, &setting));
    snapshot_claim **link = &setting->first_claim;
    while (*link && (*link)->snapshot->priority < snapshot->priority)
        link = &(*link)->next;
    if (*link && (*link)->snapshot == snapshot)
        return BELL_FAIL(&engine->error, BELL_ERROR_EXISTS, NULL,
                         "an earlier value is for the same setting of bus \"%s\"", value->bus);
    snapshot_claim *claim = &snapshot->claims[snapshot->claim_count++];
    *claim = (snapshot_claim){snapshot, setting, *link, (float)value->value};
    *link = claim;
    return BELL_OK;
}

void bell_snapshot_free(bell_engine *engine, snapshot_record *snapshot) {
    for (const snapshot_claim *claim = snapshot->claims; claim < snapshot->claims + snapshot->claim_count;
         claim++) {
        setting_record *setting = claim->setting;
        snapshot_claim **link = &setting->first_claim;
        while (*link != claim)
            link = &(*link)->next;
        *link = claim->next;
        if (!setting->first_claim) {
            bell_table_remove(&engine->snapshots.settings, setting->key, setting->key_bytes);
            bell_free(&engine->allocator, setting);
        }
    }
    bell_free(&engine->allocator, snapshot);
}

static bell_result check_options(bell_engine *engine, const bell_snapshot_options *options) {
    BELL_TRY(bell_check_range(&engine->error, "weight", options->weight, 0, 1));
    if (options->value_count > BELL_MAX_SNAPSHOT_VALUES)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, NULL,
                         "there are %u values, but a snapshot holds %d", options->value_count,
                         BELL_MAX_SNAPSHOT_VALUES);
    if (options->value_count)
        BELL_TRY(bell_check_given(&engine->error, "values", options->values));
    if (!options->name)
        return BELL_OK;
    BELL_TRY(bell_check_name(&engine->error, "the snapshot's name", options->name));
    if (bell_table_get(&engine->snapshots.names, BELL_NAME_KEY(options->name)))
        return BELL_FAIL(&engine->error, BELL_ERROR_EXISTS, NULL, "there is already a snapshot \"%s\"",
                         options->name);
    return BELL_OK;
}

static bell_result build(bell_engine *engine, const bell_snapshot_options *options, snapshot_record **made) {
    snapshot_store *store = &engine->snapshots;
    const size_t name_bytes = options->name ? strlen(options->name) + 1 : 0;
    snapshot_record *snapshot = bell_allocate_zeroed(
        &engine->allocator, 1, sizeof *snapshot + options->value_count * sizeof(snapshot_claim) + name_bytes);
    if (!snapshot || !bell_pool_reserve(&store->pool, &engine->allocator, 1) ||
        !bell_table_reserve(&store->names, &engine->allocator, 1)) {
        bell_free(&engine->allocator, snapshot);
        return BELL_FAIL_MEMORY(&engine->error, "a snapshot");
    }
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

bell_result bell_snapshot_create(bell_engine *engine, const bell_snapshot_options *given,
                                 bell_snapshot *handle) {
    BELL_REQUIRE_ENGINE(engine);
    bell_snapshot_options options = default_options;
    snapshot_record *snapshot;
    BELL_TRY(bell_sized_read(&options, given, "bell_snapshot_options", &engine->error));
    BELL_TRY(check_options(engine, &options));
    BELL_TRY(build(engine, &options, &snapshot));

    snapshot_store *store = &engine->snapshots;
    snapshot->handle.id = bell_pool_add(&store->pool, snapshot);
    if (snapshot->name)
        bell_table_put(&store->names, BELL_NAME_KEY(snapshot->name), snapshot->handle.id);
    snapshot->next = store->first;
    store->first = snapshot;
    if (options.weight > 0) {
        // A level fade, whose end is when the settings must have got there if sound is passing.
        snapshot->weight = (ramp){options.weight, 0, engine->config.smooth_frames};
        snapshot->is_unheard = snapshot->is_unsent = store->is_busy = engine->buses.has_new_targets = true;
    }
    if (handle)
        *handle = snapshot->handle;
    return BELL_OK;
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
                             bell_table_nearest(&engine->snapshots.names, name));
}

static bell_result resolve(bell_engine *engine, bell_snapshot snapshot, snapshot_record **record) {
    BELL_REQUIRE_ENGINE(engine);
    *record = bell_pool_get(&engine->snapshots.pool, snapshot.id);
    return *record ? BELL_OK : bell_fail_stale(engine, "snapshot", snapshot.id);
}

bell_result bell_snapshot_set_weight(bell_engine *engine, bell_snapshot handle, float weight, float seconds) {
    snapshot_record *snapshot;
    BELL_TRY(resolve(engine, handle, &snapshot));
    BELL_TRY(bell_check_range(&engine->error, "weight", weight, 0, 1));
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    bell_snapshot_move(engine, snapshot, weight, bell_frames_of(engine, seconds));
    return BELL_OK;
}

bell_result bell_snapshot_get_info(bell_engine *engine, bell_snapshot handle, bell_snapshot_info *out) {
    snapshot_record *snapshot;
    BELL_TRY(resolve(engine, handle, &snapshot));
    const bell_snapshot_info info = {sizeof info, snapshot->priority, snapshot->claim_count,
                                     snapshot->weight.target, bell_ramp_at(&snapshot->weight, 0)};
    return bell_sized_write(out, &info, "bell_snapshot_info", &engine->error);
}

const char *bell_snapshot_get_name(const bell_engine *engine, bell_snapshot handle) {
    const snapshot_record *snapshot = engine ? bell_pool_get(&engine->snapshots.pool, handle.id) : NULL;
    return snapshot ? snapshot->name : NULL;
}

size_t bell_list_snapshots(const bell_engine *engine, bell_snapshot *snapshots, size_t capacity) {
    if (!engine)
        return 0;
    const handle_pool *pool = &engine->snapshots.pool;
    for (size_t index = 0, count = 0; snapshots && index < pool->entries.count && count < capacity; index++) {
        const snapshot_record *snapshot = pool->entries.items[index].item;
        if (snapshot)
            snapshots[count++] = snapshot->handle;
    }
    return pool->live_count;
}

bell_result bell_snapshot_remove(bell_engine *engine, bell_snapshot handle, float seconds) {
    BELL_TRY(bell_snapshot_set_weight(engine, handle, 0, seconds));
    snapshot_store *store = &engine->snapshots;
    snapshot_record *snapshot = bell_pool_get(&store->pool, handle.id);
    if (snapshot->name)
        bell_table_remove(&store->names, BELL_NAME_KEY(snapshot->name));
    bell_pool_remove(&store->pool, handle.id);
    snapshot->handle.id = 0;
    if (snapshot->is_unheard)
        snapshot->weight = (ramp){0, 0, engine->config.smooth_frames};
    store->is_busy = true;
    return BELL_OK;
}

void bell_snapshots_destroy(bell_engine *engine) {
    snapshot_store *store = &engine->snapshots;
    for (snapshot_record *snapshot = store->first, *next; snapshot; snapshot = next) {
        next = snapshot->next;
        bell_snapshot_free(engine, snapshot);
    }
    bell_pool_free(&store->pool, &engine->allocator);
    bell_table_free(&store->names, &engine->allocator);
    bell_table_free(&store->settings, &engine->allocator);
}

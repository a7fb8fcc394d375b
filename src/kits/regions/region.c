// Declaring, changing and asking about regions.
#include "kits/regions/region.h"

#include "kits/common/transform.h"
#include "options/tables.h"

#include <bellcote/engine.h>

#include <string.h>

void bell_region_options_init(bell_region_options *options, size_t size) {
    bell_options_fill(&bell_region_table, options, size);
}

static bell_result open_kit(bell_engine *engine, void *state) {
    region_kit *kit = state;
    kit->routed.item_bytes = sizeof(routed_voice);
    kit->last_time = bell_get_time(engine);
    return bell_kit_follow_updates(engine, bell_regions_follow_listener, bell_regions_follow_voices, kit);
}

static void close_kit(bell_engine *engine, void *state) {
    region_kit *kit = state;
    for (uint32_t i = 0; i < kit->regions.count; i++)
        bell_free(bell_get_allocator(engine), kit->regions.items[i].item);
    bell_name_map_free(engine, &kit->regions);
    bell_id_list_free(engine, &kit->routed);
    bell_free(bell_get_allocator(engine), kit->groups);
    bell_free(bell_get_allocator(engine), kit->hits);
    bell_free(bell_get_allocator(engine), kit->voices.items);
}

static const bell_kit regions_kit = {sizeof regions_kit, sizeof(region_kit), open_kit, close_kit};

static bell_result read_options(const bell_region_options *given, bell_region_options *options,
                                region_volume *volume, bell_error *error) {
    BELL_TRY(bell_options_read(&bell_region_table, options, given, error));
    return bell_volume_make(volume, options, error);
}

bell_result bell_region_check(const bell_region_options *given, bell_error *error) {
    bell_region_options options;
    region_volume volume;
    return read_options(given, &options, &volume, error);
}

static size_t bytes_of(const char *name) {
    return name ? strlen(name) + 1 : 0;
}

static bell_result take_bus(bell_engine *engine, const char *name, char *room, named_bus *bus) {
    if (!name)
        return BELL_OK;
    bus->name = memcpy(room, name, bytes_of(name));
    return bell_bus_find(engine, name, &bus->handle);
}

// `*made` must be discarded after a failure too.
static bell_result make(bell_engine *engine, const bell_region_declaration *declaration, region **made) {
    bell_region_options options;
    region_volume volume;
    BELL_TRY(read_options(declaration->options, &options, &volume, bell_kit_error(engine)));
    const size_t name_bytes = bytes_of(declaration->name), bus_bytes = bytes_of(options.bus);
    region *fresh = *made = bell_allocate_record(
        bell_get_allocator(engine), sizeof *fresh + name_bytes + bus_bytes + bytes_of(options.from));
    if (!fresh)
        return BELL_FAIL_MEMORY(bell_kit_error(engine), "a region");
    fresh->volume = volume;
    fresh->is_enabled = options.enabled;
    fresh->is_nested = options.nested;
    fresh->priority = options.priority;
    memcpy(fresh->name, declaration->name, name_bytes);
    BELL_TRY(take_bus(engine, options.bus, fresh->name + name_bytes, &fresh->bus));
    BELL_TRY(take_bus(engine, options.from, fresh->name + name_bytes + bus_bytes, &fresh->from));
    bell_snapshot_options overlay = bell_snapshot_defaults();
    overlay.values = options.values;
    overlay.value_count = options.value_count;
    return overlay.value_count ? bell_kit_create_underlay(engine, &overlay, &fresh->overlay) : BELL_OK;
}

static void discard(bell_engine *engine, region *old, float seconds) {
    if (old && old->overlay.id)
        bell_snapshot_remove(engine, old->overlay, seconds);
    bell_free(bell_get_allocator(engine), old);
}

// Checks the names against each other, and counts the regions that there will be.
static bell_result check_names(bell_engine *engine, const region_kit *kit,
                               const bell_region_declaration *declarations, size_t count, id_table *seen) {
    size_t total = kit->regions.count;
    if (!bell_table_reserve(seen, bell_get_allocator(engine), (uint32_t)count))
        return BELL_FAIL_MEMORY(bell_kit_error(engine), "regions");
    for (size_t i = 0; i < count; i++) {
        const char *name = declarations[i].name;
        BELL_TRY(bell_check_name(bell_kit_error(engine), "the region's name", name));
        if (bell_table_get(seen, BELL_NAME_KEY(name)))
            return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_EXISTS, NULL,
                             "region \"%s\" is declared twice", name);
        bell_table_put(seen, BELL_NAME_KEY(name), 1);
        total = total + (declarations[i].options != NULL) - (bell_name_map_get(&kit->regions, name) != NULL);
    }
    if (total > BELL_MAX_REGIONS)
        return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_LIMIT, NULL,
                         "there would be %zu regions, but the most is %d", total, BELL_MAX_REGIONS);
    return BELL_OK;
}

static bell_result reserve(bell_engine *engine, region_kit *kit, size_t count) {
    BELL_TRY(bell_name_map_reserve(engine, &kit->regions, count));
    const size_t capacity = kit->regions.capacity / 2;
    if (capacity == kit->region_capacity)
        return BELL_OK;
    region_group *groups =
        bell_allocate_zeroed(bell_get_allocator(engine), capacity / LANES + 1, sizeof *groups);
    region_hit *hits =
        groups ? bell_allocate_zeroed(bell_get_allocator(engine), capacity, sizeof *hits) : NULL;
    if (!hits) {
        bell_free(bell_get_allocator(engine), groups);
        return BELL_FAIL_MEMORY(bell_kit_error(engine), "more regions");
    }
    bell_free(bell_get_allocator(engine), kit->groups);
    bell_free(bell_get_allocator(engine), kit->hits);
    kit->groups = groups;
    kit->hits = hits;
    kit->region_capacity = capacity;
    return BELL_OK;
}

// Leaves the voices of a region that has gone to another of the same bus, so that the next update can reroute
// them. Returns false if there is none.
static bool bequeath_voices(const region_kit *kit, const region *old) {
    for (uint32_t i = 0; i < kit->regions.count; i++) {
        region *heir = kit->regions.items[i].item;
        if (heir->bus.name && heir->bus.handle.id == old->bus.handle.id)
            return heir->has_routed = true;
    }
    return false;
}

// Puts a region, or with NULL none, in the place of a name. Returns whether voices must leave a bus at once.
static bool install(bell_engine *engine, region_kit *kit, const char *name, region *fresh) {
    region *old = bell_name_map_put(&kit->regions, fresh ? fresh->name : name, fresh);
    if (!old)
        return false;
    const bool frees_a_bus = old->has_routed && !bequeath_voices(kit, old);
    if (fresh && fresh->overlay.id) {
        fresh->listener_weight = old->listener_weight;
        bell_snapshot_set_weight(engine, fresh->overlay, fresh->listener_weight, BELL_SMOOTH);
    }
    discard(engine, old, BELL_SMOOTH);
    return frees_a_bus;
}

static bell_result declare_all(bell_engine *engine, region_kit *kit,
                               const bell_region_declaration *declarations, size_t count, region **made) {
    size_t made_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!declarations[i].options)
            continue;
        BELL_TRY(
            bell_kit_blame(engine, "region", declarations[i].name, make(engine, &declarations[i], &made[i])));
        made_count++;
    }
    BELL_TRY(reserve(engine, kit, made_count));
    bool frees_a_bus = false;
    for (size_t i = 0; i < count; i++)
        frees_a_bus |= install(engine, kit, declarations[i].name, made[i]);
    if (frees_a_bus)
        bell_regions_reroute(engine, kit);
    return BELL_OK;
}

bell_result bell_regions_declare(bell_engine *engine, const bell_region_declaration *declarations,
                                 size_t count) {
    void *kit;
    BELL_TRY(bell_kit_attach(engine, &regions_kit, &kit));
    if (count > 2 * (size_t)BELL_MAX_REGIONS)
        return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_LIMIT, NULL,
                         "there are %zu declarations, but the most regions is %d", count, BELL_MAX_REGIONS);
    if (count)
        BELL_TRY(bell_check_given(bell_kit_error(engine), "declarations", declarations));
    id_table seen = {0};
    bell_result result = check_names(engine, kit, declarations, count, &seen);
    bell_table_free(&seen, bell_get_allocator(engine));
    BELL_TRY(result);

    region **made = bell_allocate_zeroed(bell_get_allocator(engine), count, sizeof(region *));
    if (!made)
        return BELL_FAIL_MEMORY(bell_kit_error(engine), "regions");
    result = declare_all(engine, kit, declarations, count, made);
    for (size_t i = 0; result != BELL_OK && i < count; i++)
        discard(engine, made[i], 0);
    bell_free(bell_get_allocator(engine), made);
    return result;
}

bell_result bell_region_declare(bell_engine *engine, const char *name, const bell_region_options *options) {
    const bell_region_options defaults = bell_region_defaults();
    return bell_regions_declare(engine, &(bell_region_declaration){name, options ? options : &defaults}, 1);
}

static bell_result resolve(bell_engine *engine, const char *name, region **found) {
    void *state;
    BELL_TRY(bell_kit_attach(engine, &regions_kit, &state));
    BELL_TRY(bell_check_given(bell_kit_error(engine), "the region's name", name));
    region_kit *kit = state;
    *found = bell_name_map_get(&kit->regions, name);
    if (*found)
        return BELL_OK;
    bell_name_map_fail(engine, &kit->regions, "region", name);
    return BELL_ERROR_NOT_FOUND;
}

bell_result bell_region_remove(bell_engine *engine, const char *name) {
    region *found;
    BELL_TRY(resolve(engine, name, &found));
    region_kit *kit = bell_kit_find(engine, &regions_kit);
    if (install(engine, kit, name, NULL))
        bell_regions_reroute(engine, kit);
    return BELL_OK;
}

bell_result bell_region_set_transform(bell_engine *engine, const char *name, const float transform[16]) {
    region *found;
    BELL_TRY(resolve(engine, name, &found));
    return bell_kit_blame(engine, "region", name,
                          bell_volume_place(&found->volume, transform, bell_kit_error(engine)));
}

bell_result bell_region_set_enabled(bell_engine *engine, const char *name, bool enabled) {
    region *found;
    BELL_TRY(resolve(engine, name, &found));
    found->is_enabled = enabled;
    return BELL_OK;
}

bell_result bell_region_get_weight(bell_engine *engine, const char *name, bell_vec3 position, float *weight) {
    region *found;
    BELL_TRY(resolve(engine, name, &found));
    BELL_TRY(bell_point_check("position", position, bell_kit_error(engine)));
    BELL_TRY(bell_check_given(bell_kit_error(engine), "weight", weight));
    *weight = bell_volume_weigh(&found->volume, position);
    return BELL_OK;
}

bool bell_region_exists(const bell_engine *engine, const char *name) {
    const region_kit *kit = bell_kit_find(engine, &regions_kit);
    return kit && name && bell_name_map_get(&kit->regions, name);
}

bell_result bell_region_get_info(bell_engine *engine, const char *name, bell_region_info *out) {
    region *found;
    BELL_TRY(resolve(engine, name, &found));
    const bell_region_info info = {sizeof info, found->is_enabled, found->listener_weight};
    return bell_kit_write_info(out, &info, "bell_region_info", bell_kit_error(engine));
}

size_t bell_list_regions(const bell_engine *engine, const char **names, size_t capacity) {
    region_kit *kit = bell_kit_find(engine, &regions_kit);
    return kit ? bell_name_map_list(&kit->regions, names, capacity) : 0;
}

// A sorted array, with binary search.
#include "kits/common/name_map.h"

#include <string.h>

bell_result bell_name_map_reserve(bell_engine *engine, name_map *map, size_t count) {
    if (!BELL_RESERVE(bell_get_allocator(engine), *map, map->count + count))
        return BELL_FAIL_MEMORY(bell_kit_error(engine), "a table of names");
    return BELL_OK;
}

// Where a name is, or would go.
static uint32_t place_of(const name_map *map, const char *name, bool *is_there) {
    uint32_t low = 0, high = map->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (strcmp(map->items[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *is_there = low < map->count && strcmp(map->items[low].name, name) == 0;
    return low;
}

void *bell_name_map_put(name_map *map, const char *name, void *item) {
    bool is_there;
    const uint32_t place = place_of(map, name, &is_there);
    if (!is_there && !item)
        return NULL;
    name_map_entry *entry = &map->items[place];
    void *old = is_there ? entry->item : NULL;
    memmove(entry + (item != NULL), entry + is_there, (map->count - place - is_there) * sizeof *entry);
    map->count = map->count - is_there + (item != NULL);
    if (item)
        *entry = (name_map_entry){name, item};
    return old;
}

void *bell_name_map_get(const name_map *map, const char *name) {
    bool is_there;
    const uint32_t place = place_of(map, name, &is_there);
    return is_there ? map->items[place].item : NULL;
}

size_t bell_name_map_list(const name_map *map, const char **names, size_t capacity) {
    for (size_t i = 0; names && i < map->count && i < capacity; i++)
        names[i] = map->items[i].name;
    return map->count;
}

bell_result bell_name_map_fail(bell_engine *engine, const name_map *map, const char *noun, const char *name) {
    const char *nearest = NULL;
    uint32_t least = UINT32_MAX;
    for (uint32_t i = 0; i < map->count; i++) {
        const uint32_t distance = bell_name_distance(name, map->items[i].name);
        if (distance < least) {
            least = distance;
            nearest = map->items[i].name;
        }
    }
    return BELL_FAIL_UNKNOWN(bell_kit_error(engine), nearest ? NULL : "Declare it first.", noun, name,
                             nearest);
}

// A dense array that is sorted on demand, and a table of each name's place in it.
#include "kits/common/name_map.h"

#include <stdlib.h>

// The second half of the array is room to sort in.
bell_result bell_name_map_reserve(bell_engine *engine, name_map *map, size_t count) {
    const bell_allocator *allocator = bell_get_allocator(engine);
    if (!BELL_RESERVE(allocator, *map, 2 * (map->count + count)) ||
        !bell_table_reserve(&map->places, allocator, (uint32_t)count))
        return BELL_FAIL_MEMORY(bell_kit_error(engine), "a table of names");
    return BELL_OK;
}

static void set_entry(name_map *map, uint32_t index, name_map_entry entry) {
    map->items[index] = entry;
    map->has_misplaced |= entry.is_misplaced;
    bell_table_put(&map->places, BELL_NAME_KEY(entry.name), index + 1);
}

void *bell_name_map_put(name_map *map, const char *name, void *item) {
    const uint32_t place = (uint32_t)bell_table_get(&map->places, BELL_NAME_KEY(name));
    if (!place) {
        if (item)
            set_entry(map, map->count++, (name_map_entry){name, item, true});
        return NULL;
    }
    const name_map_entry old = map->items[place - 1];
    if (item) {
        set_entry(map, place - 1, (name_map_entry){name, item, old.is_misplaced});
        return old.item;
    }
    bell_table_remove(&map->places, BELL_NAME_KEY(name));
    const name_map_entry last = map->items[--map->count];
    if (place <= map->count)
        set_entry(map, place - 1, (name_map_entry){last.name, last.item, true});
    return old.item;
}

void *bell_name_map_get(const name_map *map, const char *name) {
    const uint64_t place = bell_table_get(&map->places, BELL_NAME_KEY(name));
    return place ? map->items[place - 1].item : NULL;
}

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const name_map_entry *)a)->name, ((const name_map_entry *)b)->name);
}

// The misplaced entries are set aside, sorted, and merged back in from the end.
void bell_name_map_sort(name_map *map) {
    if (!map->has_misplaced)
        return;
    name_map_entry *items = map->items, *aside = items + map->count;
    uint32_t kept_count = 0, aside_count = 0;
    for (uint32_t i = 0; i < map->count; i++) {
        if (items[i].is_misplaced)
            aside[aside_count++] = (name_map_entry){items[i].name, items[i].item, false};
        else
            items[kept_count++] = items[i];
    }
    qsort(aside, aside_count, sizeof *aside, compare_entries);
    for (uint32_t index = map->count; index-- > 0;) {
        const bool takes_kept = !aside_count || (kept_count && compare_entries(&items[kept_count - 1],
                                                                               &aside[aside_count - 1]) > 0);
        set_entry(map, index, takes_kept ? items[--kept_count] : aside[--aside_count]);
    }
    map->has_misplaced = false;
}

void bell_name_map_free(const bell_engine *engine, name_map *map) {
    bell_free(bell_get_allocator(engine), map->items);
    bell_table_free(&map->places, bell_get_allocator(engine));
}

size_t bell_name_map_list(name_map *map, const char **names, size_t capacity) {
    if (names && capacity)
        bell_name_map_sort(map);
    for (size_t i = 0; names && i < map->count && i < capacity; i++)
        names[i] = map->items[i].name;
    return map->count;
}

bell_result bell_name_map_fail(bell_engine *engine, name_map *map, const char *noun, const char *name) {
    const char *nearest = bell_table_nearest(&map->places, bell_get_allocator(engine), name);
    return BELL_FAIL_UNKNOWN(bell_kit_error(engine), nearest ? NULL : "Declare it first.", noun, name,
                             nearest);
}

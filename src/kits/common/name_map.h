// Things by name, which can be walked in the byte order of their names. A kit that walks them so gives the
// same sound whatever order they were declared in.
#ifndef BELL_KITS_COMMON_NAME_MAP_H
#define BELL_KITS_COMMON_NAME_MAP_H

#include "base/table.h"
#include "kits/common/kit.h"

typedef struct name_map_entry {
    const char *name; ///< Borrowed.
    void *item;
    bool is_misplaced;
} name_map_entry;

/// All zero is an empty one.
typedef struct name_map {
    name_map_entry *items; ///< In order only after bell_name_map_sort, since an edit takes constant time.
    uint32_t count, capacity;
    id_table places; ///< From a name to its entry's index plus 1.
    bool has_misplaced;
} name_map;

/// Makes sure that the next `count` additions cannot fail.
bell_result bell_name_map_reserve(bell_engine *engine, name_map *map, size_t count);

/// Gives a name this item, for which room was reserved, or with NULL removes it. Returns the item that it
/// had.
void *bell_name_map_put(name_map *map, const char *name, void *item);

/// A name's item, or NULL.
void *bell_name_map_get(const name_map *map, const char *name);

/// Puts `items` in order. It sorts only those that edits have added or moved.
void bell_name_map_sort(name_map *map);

/// Frees the map's own memory.
void bell_name_map_free(const bell_engine *engine, name_map *map);

/// Writes up to `capacity` names in order, and returns how many there are.
size_t bell_name_map_list(name_map *map, const char **names, size_t capacity);

/// Fails with BELL_ERROR_NOT_FOUND, saying that no `noun` has that name and which is nearest.
bell_result bell_name_map_fail(bell_engine *engine, name_map *map, const char *noun, const char *name);

#endif

// Items side by side in memory, each found by a 64-bit id in constant time.
#ifndef BELL_KITS_COMMON_ID_LIST_H
#define BELL_KITS_COMMON_ID_LIST_H

#include "base/table.h"
#include "kits/common/kit.h"

/// Every item starts with its id, a uint64_t. With `item_bytes` set and the rest zero, the list is empty.
/// Adding or removing an item may move the others.
typedef struct id_list {
    size_t item_bytes;
    uint32_t count, capacity;
    char *items;
    id_table places; ///< From an id to its item's index plus 1.
} id_list;

/// The item at an index below the count.
static inline void *bell_id_list_at(const id_list *list, uint32_t index) {
    return list->items + index * list->item_bytes;
}

/// An id's item, or NULL.
void *bell_id_list_find(const id_list *list, uint64_t id);

/// An id's item, which is added with all else zero if there is none. NULL if the allocator refuses.
void *bell_id_list_need(const bell_engine *engine, id_list *list, uint64_t id);

/// Removes an item, and moves the last one into its place.
void bell_id_list_remove(id_list *list, void *item);

/// Frees the list's memory.
void bell_id_list_free(const bell_engine *engine, id_list *list);

#endif

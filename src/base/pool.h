// Generational handles for objects that are allocated one by one.
#ifndef BELL_BASE_POOL_H
#define BELL_BASE_POOL_H

#include "base/memory.h"

/// A handle's id is an index in the low 24 bits and a generation, never 0, in the 29 above.
#define BELL_INDEX_LIMIT (1U << 24)

static inline uint64_t bell_handle_id(uint32_t index, uint32_t generation) {
    return (uint64_t)generation << 24 | index;
}

static inline uint32_t bell_handle_index(uint64_t id) {
    return (uint32_t)id & (BELL_INDEX_LIMIT - 1);
}

static inline uint32_t bell_next_generation(uint32_t generation) {
    return generation + 1 < 1U << 29 ? generation + 1 : 1;
}

typedef struct pool_entry {
    void *item; ///< NULL while the entry is free.
    uint32_t generation, next_free;
} pool_entry;

/// All zero is an empty pool. To visit every item, walk `entries` and skip the free ones.
typedef struct handle_pool {
    BELL_ARRAY(pool_entry) entries;
    uint32_t live_count, first_free;
} handle_pool;

/// Makes sure that the next `count` additions cannot fail.
bool bell_pool_reserve(handle_pool *pool, const bell_allocator *allocator, uint32_t count);

/// Adds an item, for which room was reserved, and returns its id.
uint64_t bell_pool_add(handle_pool *pool, void *item);

/// Makes a live id stale.
void bell_pool_remove(handle_pool *pool, uint64_t id);

/// Frees the pool's own memory, not its items.
void bell_pool_free(handle_pool *pool, const bell_allocator *allocator);

/// The item, or NULL if the id is null or stale.
static inline void *bell_pool_get(const handle_pool *pool, uint64_t id) {
    const uint32_t index = bell_handle_index(id);
    if (index >= pool->entries.count || bell_handle_id(index, pool->entries.items[index].generation) != id)
        return NULL;
    return pool->entries.items[index].item;
}

#endif

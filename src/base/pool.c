// Generational handles for objects that are allocated one by one.
#include "base/pool.h"

#include "base/assert.h"

bool bell_pool_reserve(handle_pool *pool, const bell_allocator *allocator, uint32_t count) {
    const size_t total = (size_t)pool->live_count + count;
    return total <= BELL_INDEX_LIMIT && BELL_RESERVE(allocator, pool->entries, total);
}

uint64_t bell_pool_add(handle_pool *pool, void *item) {
    BELL_ASSERT(item && pool->live_count < pool->entries.capacity);
    uint32_t index = pool->first_free;
    if (pool->live_count++ < pool->entries.count) {
        pool->first_free = pool->entries.items[index].next_free;
    } else {
        index = pool->entries.count++;
        pool->entries.items[index].generation = 1;
    }
    pool->entries.items[index].item = item;
    return bell_handle_id(index, pool->entries.items[index].generation);
}

void bell_pool_remove(handle_pool *pool, uint64_t id) {
    BELL_ASSERT(bell_pool_get(pool, id));
    pool_entry *entry = &pool->entries.items[bell_handle_index(id)];
    *entry = (pool_entry){NULL, bell_next_generation(entry->generation), pool->first_free};
    pool->first_free = bell_handle_index(id);
    pool->live_count--;
}

void bell_pool_free(handle_pool *pool, const bell_allocator *allocator) {
    bell_free(allocator, pool->entries.items);
    *pool = (handle_pool){0};
}

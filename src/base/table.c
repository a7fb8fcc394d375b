// A hash table with linear probing, kept at most half full.
#include "base/table.h"

#include "base/assert.h"
#include "base/memory.h"

static uint32_t hash_of(const void *key, size_t key_bytes) {
    uint64_t hash = key_bytes;
    for (size_t at = 0; at < key_bytes; at += sizeof hash) {
        uint64_t word = 0;
        // A copy of a constant size is a plain load.
        if (key_bytes - at >= sizeof word)
            memcpy(&word, (const char *)key + at, sizeof word);
        else
            memcpy(&word, (const char *)key + at, key_bytes - at);
        hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    return (uint32_t)(hash * 0xBF58476D1CE4E5B9U >> 32);
}

// The entry that holds the key, or the free one where it would go.
static table_entry *probe(const id_table *table, const void *key, size_t key_bytes, uint32_t hash) {
    for (uint32_t at = hash;; at++) {
        table_entry *entry = &table->entries[at & (table->capacity - 1)];
        if (!entry->key ||
            (entry->hash == hash && entry->key_bytes == key_bytes && memcmp(entry->key, key, key_bytes) == 0))
            return entry;
    }
}

bool bell_table_reserve(id_table *table, const bell_allocator *allocator, uint32_t count) {
    const size_t needed = 2 * ((size_t)table->count + count);
    if (needed <= table->capacity)
        return true;
    id_table grown = {.count = table->count, .capacity = 16};
    while (grown.capacity < needed)
        grown.capacity *= 2;
    grown.entries = bell_allocate_zeroed(allocator, grown.capacity, sizeof *grown.entries);
    if (!grown.entries)
        return false;
    for (uint32_t i = 0; i < table->capacity; i++) {
        const table_entry *entry = &table->entries[i];
        if (entry->key)
            *probe(&grown, entry->key, entry->key_bytes, entry->hash) = *entry;
    }
    bell_free(allocator, table->entries);
    *table = grown;
    return true;
}

void bell_table_put(id_table *table, const void *key, size_t key_bytes, uint64_t id) {
    BELL_ASSERT(table->capacity);
    const uint32_t hash = hash_of(key, key_bytes);
    table_entry *entry = probe(table, key, key_bytes, hash);
    table->count += !entry->key;
    BELL_ASSERT(table->count <= table->capacity / 2);
    *entry = (table_entry){key, (uint32_t)key_bytes, hash, id};
}

uint64_t bell_table_get(const id_table *table, const void *key, size_t key_bytes) {
    return table->count ? probe(table, key, key_bytes, hash_of(key, key_bytes))->id : 0;
}

void bell_table_remove(id_table *table, const void *key, size_t key_bytes) {
    table_entry *hole = table->count ? probe(table, key, key_bytes, hash_of(key, key_bytes)) : NULL;
    if (!hole || !hole->key)
        return;
    *hole = (table_entry){0};
    table->count--;
    // The entries that follow may have probed past the hole, so they are placed again.
    const uint32_t mask = table->capacity - 1;
    for (uint32_t at = (uint32_t)(hole - table->entries) + 1; table->entries[at & mask].key; at++) {
        const table_entry moved = table->entries[at & mask];
        table->entries[at & mask] = (table_entry){0};
        *probe(table, moved.key, moved.key_bytes, moved.hash) = moved;
    }
}

void bell_table_free(id_table *table, const bell_allocator *allocator) {
    bell_free(allocator, table->entries);
    *table = (id_table){0};
}

const char *bell_table_nearest(const id_table *table, const char *name) {
    const char *nearest = NULL;
    uint32_t least = UINT32_MAX;
    for (uint32_t i = 0; i < table->capacity; i++) {
        const char *candidate = table->entries[i].key;
        const uint32_t distance = candidate ? bell_name_distance(name, candidate) : UINT32_MAX;
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

// A hash table with linear probing, kept at most half full.
#include "base/table.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/spelling.h"

enum {
    FEW_NAMES = 16, // So few are searched quickly enough with no index.
    ENTRIES_PER_ANSWER = 8,
};

// What a search for the nearest name gave.
typedef struct past_answer {
    uint64_t sketch; // With `hash`, it stands for the name that was sought.
    uint64_t edit_count;
    uint32_t hash;
    const char *nearest;
} past_answer;

// A table of names gets one at its first miss, and keeps it until it grows.
typedef struct spelling_index {
    uint64_t edit_count;  // An answer holds until the next edit.
    past_answer *answers; // By hash. They follow the sketches.
    uint64_t sketches[];  // By entry. Those of free entries mean nothing.
} spelling_index;

static uint32_t hash_of(const void *key, size_t key_bytes) {
    uint64_t hash = key_bytes;
    for (size_t at = 0; at < key_bytes; at += sizeof hash) {
        uint64_t word = 0;
        // A copy of a constant size is a plain load.
        if (key_bytes - at >= sizeof word)
            memcpy(&word, (const char *)key + at, sizeof word);
        else
            for (size_t i = key_bytes; i-- > at;)
                word = word << 8 | ((const uint8_t *)key)[i];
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

static void store(const id_table *table, table_entry *place, table_entry entry) {
    spelling_index *index = table->spelling;
    if (index && !place->key)
        index->sketches[place - table->entries] = bell_name_sketch(entry.key);
    if (index)
        index->edit_count += place->key != entry.key;
    *place = entry;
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
    bell_table_free(table, allocator);
    *table = grown;
    return true;
}

void bell_table_put(id_table *table, const void *key, size_t key_bytes, uint64_t id) {
    BELL_ASSERT(table->capacity);
    const uint32_t hash = hash_of(key, key_bytes);
    table_entry *entry = probe(table, key, key_bytes, hash);
    table->count += !entry->key;
    BELL_ASSERT(table->count <= table->capacity / 2);
    store(table, entry, (table_entry){key, (uint32_t)key_bytes, hash, id});
}

uint64_t bell_table_get(const id_table *table, const void *key, size_t key_bytes) {
    return table->count ? probe(table, key, key_bytes, hash_of(key, key_bytes))->id : 0;
}

void bell_table_remove(id_table *table, const void *key, size_t key_bytes) {
    table_entry *hole = table->count ? probe(table, key, key_bytes, hash_of(key, key_bytes)) : NULL;
    if (!hole || !hole->key)
        return;
    store(table, hole, (table_entry){0});
    table->count--;
    // The entries that follow may have probed past the hole, so they are placed again.
    const uint32_t mask = table->capacity - 1;
    for (uint32_t at = (uint32_t)(hole - table->entries) + 1; table->entries[at & mask].key; at++) {
        const table_entry moved = table->entries[at & mask];
        table->entries[at & mask] = (table_entry){0};
        store(table, probe(table, moved.key, moved.key_bytes, moved.hash), moved);
    }
}

void bell_table_free(id_table *table, const bell_allocator *allocator) {
    bell_free(allocator, table->entries);
    bell_free(allocator, table->spelling);
    *table = (id_table){0};
}

static spelling_index *make_index(const id_table *table, const bell_allocator *allocator) {
    const size_t answer_bytes = table->capacity / ENTRIES_PER_ANSWER * sizeof(past_answer);
    spelling_index *index =
        bell_allocate_zeroed(allocator, 1, sizeof *index + table->capacity * sizeof(uint64_t) + answer_bytes);
    if (!index)
        return NULL;
    index->edit_count = 1;
    index->answers = (past_answer *)(index->sketches + table->capacity);
    for (uint32_t i = 0; i < table->capacity; i++)
        if (table->entries[i].key)
            index->sketches[i] = bell_name_sketch(table->entries[i].key);
    return index;
}

const char *bell_table_nearest(id_table *table, const bell_allocator *allocator, const char *name) {
    if (!table->spelling && table->count > FEW_NAMES)
        table->spelling = make_index(table, allocator);
    const spelling_index *index = table->spelling;
    spelling_search search = {.name = name, .sketch = bell_name_sketch(name)};
    if (!index) {
        for (uint32_t i = 0; i < table->capacity; i++)
            if (table->entries[i].key)
                bell_spelling_offer(&search, table->entries[i].key, bell_name_sketch(table->entries[i].key));
        return bell_spelling_nearest(&search);
    }
    const uint32_t hash = hash_of(BELL_NAME_KEY(name));
    past_answer *answer = &index->answers[hash & (table->capacity / ENTRIES_PER_ANSWER - 1)];
    if (answer->edit_count == index->edit_count && answer->hash == hash && answer->sketch == search.sketch)
        return answer->nearest;
    for (uint32_t i = 0; i < table->capacity; i++)
        if (bell_spelling_wants(&search, index->sketches[i]) && table->entries[i].key)
            bell_spelling_offer(&search, table->entries[i].key, index->sketches[i]);
    *answer = (past_answer){search.sketch, index->edit_count, hash, bell_spelling_nearest(&search)};
    return answer->nearest;
}

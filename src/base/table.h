// A hash table from names, or any bytes, to ids.
#ifndef BELL_BASE_TABLE_H
#define BELL_BASE_TABLE_H

#include <bellcote/base.h>

#include <string.h>

typedef struct table_entry {
    const void *key; ///< NULL while the entry is free.
    uint32_t key_bytes, hash;
    uint64_t id;
} table_entry;

/// All zero is an empty table. It borrows its keys, which must last as long as their entries.
typedef struct id_table {
    table_entry *entries;
    uint32_t count, capacity;
    struct spelling_index *spelling; ///< For bell_table_nearest, or NULL.
} id_table;

/// Makes sure that the next `count` additions cannot fail.
bool bell_table_reserve(id_table *table, const bell_allocator *allocator, uint32_t count);

/// Adds a key, for which room was reserved. If an equal key is there, its pointer and its id are replaced.
void bell_table_put(id_table *table, const void *key, size_t key_bytes, uint64_t id);

/// A key's id, or 0.
uint64_t bell_table_get(const id_table *table, const void *key, size_t key_bytes);

/// Removes a key if it is there.
void bell_table_remove(id_table *table, const void *key, size_t key_bytes);

/// Frees the table's own memory.
void bell_table_free(id_table *table, const bell_allocator *allocator);

/// In a table whose keys are strings, the one spelled most like `name`, or NULL if it is empty. The answer is
/// remembered until the keys change. If the allocator refuses, it is only slower.
const char *bell_table_nearest(id_table *table, const bell_allocator *allocator, const char *name);

/// A string as the `key` and `key_bytes` arguments.
#define BELL_NAME_KEY(name) name, strlen(name)

#endif

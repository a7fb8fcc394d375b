// Checks pools and tables, and counts references.
#include "control/validate/validation.h"

static violation check_free_list(const handle_pool *pool) {
    const uint32_t free_count = pool->entries.count - pool->live_count;
    // A list of the right length that repeats no entry has them all. Its last entry tells: were there a
    // loop, the list would have passed that one before.
    uint32_t last = pool->first_free;
    for (uint32_t i = 0, index = last; i < free_count; i++, index = pool->entries.items[last].next_free) {
        REQUIRE(index < pool->entries.count && !pool->entries.items[index].item,
                "a pool's free list has only free entries");
        last = index;
    }
    for (uint32_t i = 1, index = pool->first_free; i < free_count; i++) {
        REQUIRE(index != last, "a pool's free list has each free entry once");
        index = pool->entries.items[index].next_free;
    }
    return NULL;
}

violation bell_validate_pool(validation *run, const handle_pool *pool, object_check *check) {
    uint32_t live_count = 0;
    for (uint32_t index = 0; index < pool->entries.count; index++) {
        REQUIRE(pool->entries.items[index].generation, "no handle has generation 0");
        live_count += pool->entries.items[index].item != NULL;
    }
    REQUIRE(live_count == pool->live_count, "a pool counts its items");
    CHECK(check_free_list(pool));
    for (uint32_t index = 0; index < pool->entries.count; index++) {
        const pool_entry *entry = &pool->entries.items[index];
        if (entry->item)
            CHECK(check(run, entry->item, bell_handle_id(index, entry->generation)));
    }
    return NULL;
}

violation bell_validate_table(const id_table *table) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < table->capacity; i++)
        count += table->entries[i].key != NULL;
    REQUIRE(count == table->count, "a table counts its keys");
    REQUIRE(count <= table->capacity / 2, "a table is at most half full");
    for (uint32_t i = 0; i < table->capacity; i++) {
        const table_entry *entry = &table->entries[i];
        REQUIRE(!entry->key || bell_table_get(table, entry->key, entry->key_bytes) == entry->id,
                "a table finds each of its keys");
    }
    return NULL;
}

static const void *pointer_at(const void *field) {
    const void *object;
    memcpy(&object, field, sizeof object);
    return object;
}

uint64_t bell_references_to(const reference_counts *counts, const void *object) {
    return bell_table_get(counts, &object, sizeof object);
}

violation bell_count_reference(validation *run, reference_counts *counts, const void *field) {
    const void *object = pointer_at(field);
    if (!object)
        return NULL;
    REQUIRE(bell_table_reserve(counts, &run->scratch, 1), "the validator has memory");
    bell_table_put(counts, field, sizeof object, bell_references_to(counts, object) + 1);
    return NULL;
}

violation bell_validate_counted(validation *run, const reference_counts *counts, object_check *check) {
    for (uint32_t i = 0; i < counts->capacity; i++)
        if (counts->entries[i].key)
            CHECK(check(run, pointer_at(counts->entries[i].key), counts->entries[i].id));
    return NULL;
}

// A dense array under a hash index with linear probing.
#include "kits/common/id_list.h"

#include <string.h>

static uint64_t id_at(const id_list *list, uint32_t index) {
    return *(const uint64_t *)bell_id_list_at(list, index);
}

// Games keep indices, generations or addresses in either half of an id, so every bit is mixed in.
static uint32_t home_of(const id_list *list, uint64_t id) {
    const uint64_t golden = 0x9E3779B97F4A7C15U;
    id *= golden;
    return (uint32_t)((id ^ id >> 32) * golden >> 32) & (2 * list->capacity - 1);
}

// The bucket that has an id, or the empty one where it would go.
static uint32_t bucket_of(const id_list *list, uint64_t id) {
    uint32_t bucket = home_of(list, id);
    while (list->buckets[bucket] && id_at(list, list->buckets[bucket] - 1) != id)
        bucket = (bucket + 1) & (2 * list->capacity - 1);
    return bucket;
}

void *bell_id_list_find(const id_list *list, uint64_t id) {
    const uint32_t number = list->count ? list->buckets[bucket_of(list, id)] : 0;
    return number ? bell_id_list_at(list, number - 1) : NULL;
}

static bool grow(const bell_engine *engine, id_list *list) {
    id_list grown = {list->item_bytes, list->count, list->capacity ? 2 * list->capacity : 16, NULL, NULL};
    grown.items = bell_kit_allocate(engine, grown.capacity, grown.item_bytes + 2 * sizeof *grown.buckets);
    if (!grown.items)
        return false;
    grown.buckets = bell_id_list_at(&grown, grown.capacity);
    if (list->items)
        memcpy(grown.items, list->items, list->count * list->item_bytes);
    for (uint32_t i = 0; i < grown.count; i++)
        grown.buckets[bucket_of(&grown, id_at(&grown, i))] = i + 1;
    bell_id_list_free(engine, list);
    *list = grown;
    return true;
}

void *bell_id_list_need(const bell_engine *engine, id_list *list, uint64_t id) {
    void *item = bell_id_list_find(list, id);
    if (item || (list->count == list->capacity && !grow(engine, list)))
        return item;
    item = memset(bell_id_list_at(list, list->count), 0, list->item_bytes);
    list->buckets[bucket_of(list, id)] = ++list->count;
    return memcpy(item, &id, sizeof id);
}

void bell_id_list_remove(id_list *list, void *item) {
    const uint32_t mask = 2 * list->capacity - 1;
    uint32_t hole = bucket_of(list, *(const uint64_t *)item);
    const uint32_t number = list->buckets[hole];
    // Whatever had to step over the hole moves back into it, so that no search stops short.
    for (uint32_t next = (hole + 1) & mask; list->buckets[next]; next = (next + 1) & mask) {
        const uint32_t home = home_of(list, id_at(list, list->buckets[next] - 1));
        if (((next - home) & mask) >= ((next - hole) & mask)) {
            list->buckets[hole] = list->buckets[next];
            hole = next;
        }
    }
    list->buckets[hole] = 0;
    if (number <= --list->count) {
        list->buckets[bucket_of(list, id_at(list, list->count))] = number;
        memcpy(item, bell_id_list_at(list, list->count), list->item_bytes);
    }
}

void bell_id_list_free(const bell_engine *engine, id_list *list) {
    bell_kit_free(engine, list->items);
}

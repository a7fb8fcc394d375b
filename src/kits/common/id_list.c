// A dense array, and a table whose keys are the ids in that array.
#include "kits/common/id_list.h"

void *bell_id_list_find(const id_list *list, uint64_t id) {
    const uint64_t place = bell_table_get(&list->places, &id, sizeof id);
    return place ? bell_id_list_at(list, (uint32_t)place - 1) : NULL;
}

static void note_place(id_list *list, uint32_t index) {
    bell_table_put(&list->places, bell_id_list_at(list, index), sizeof(uint64_t), index + 1);
}

// The keys move with the items, so the table is made anew.
static bool grow(const bell_allocator *allocator, id_list *list) {
    id_table places = {0};
    if (!bell_table_reserve(&places, allocator, list->count + 1) ||
        !bell_array_grow(allocator, &list->items, &list->capacity, list->count + 1, list->item_bytes)) {
        bell_table_free(&places, allocator);
        return false;
    }
    bell_table_free(&list->places, allocator);
    list->places = places;
    for (uint32_t i = 0; i < list->count; i++)
        note_place(list, i);
    return true;
}

void *bell_id_list_need(const bell_engine *engine, id_list *list, uint64_t id) {
    const bell_allocator *allocator = bell_get_allocator(engine);
    void *item = bell_id_list_find(list, id);
    if (item)
        return item;
    if (list->count == list->capacity ? !grow(allocator, list)
                                      : !bell_table_reserve(&list->places, allocator, 1))
        return NULL;
    item = memset(bell_id_list_at(list, list->count), 0, list->item_bytes);
    memcpy(item, &id, sizeof id);
    note_place(list, list->count++);
    return item;
}

void bell_id_list_remove(id_list *list, void *item) {
    const uint32_t index = (uint32_t)((size_t)((char *)item - list->items) / list->item_bytes);
    bell_table_remove(&list->places, item, sizeof(uint64_t));
    if (index < --list->count) {
        memcpy(item, bell_id_list_at(list, list->count), list->item_bytes);
        note_place(list, index);
    }
}

void bell_id_list_free(const bell_engine *engine, id_list *list) {
    bell_free(bell_get_allocator(engine), list->items);
    bell_table_free(&list->places, bell_get_allocator(engine));
}

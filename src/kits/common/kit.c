// Checks, memory and a table of things by name, for every kit.
#include "kits/common/kit.h"

#include <bellcote/engine.h>

#include <math.h>
#include <string.h>

bell_result bell_kit_check_range(bell_engine *engine, const char *what, double value, double low,
                                 double high) {
    if (value >= low && value <= high)
        return BELL_OK;
    // Counts of up to ten digits are shown whole. A float's last digits are only rounding.
    const int digits = high >= 1e7 && high < 1e10 ? 10 : 7;
    return KIT_FAIL(engine, BELL_ERROR_ARGUMENT, NULL, "%s is %.10g, but must be from %.*g to %.*g", what,
                    value, digits, low, digits, high);
}

bell_result bell_kit_check_short_name(bell_engine *engine, const char *what, const char *name,
                                      size_t most_bytes) {
    KIT_TRY(bell_kit_check_given(engine, what, name));
    if (*name && strlen(name) <= most_bytes)
        return BELL_OK;
    return KIT_FAIL(engine, BELL_ERROR_ARGUMENT, NULL, "%s has %zu bytes, but must have from 1 to %zu", what,
                    strlen(name), most_bytes);
}

bell_result bell_kit_check_name(bell_engine *engine, const char *what, const char *name) {
    return bell_kit_check_short_name(engine, what, name, KIT_NAME_BYTES - 1);
}

bell_result bell_kit_follow_updates(bell_engine *engine, bell_event_handler *on_update,
                                    bell_event_handler *on_ranked, void *state) {
    KIT_TRY(bell_subscribe(engine, BELL_EVENT_UPDATE, on_update, state));
    const bell_result result = bell_subscribe(engine, BELL_EVENT_RANKED, on_ranked, state);
    if (result != BELL_OK)
        bell_unsubscribe(engine, BELL_EVENT_UPDATE, on_update, state);
    return result;
}

bell_result bell_kit_blame(bell_engine *engine, const char *noun, const char *name, bell_result result) {
    const bell_error *error = bell_last_error(engine);
    if (result != BELL_OK)
        bell_kit_fail(bell_kit_error(engine), result, error->hint, "%s \"%s\": %s", noun, name,
                      error->message);
    return result;
}

bell_result bell_kit_keep_error(bell_engine *engine, const bell_error *before, bell_result result) {
    if (result == BELL_OK)
        *bell_kit_error(engine) = *before;
    return result;
}

void *bell_kit_allocate(const bell_engine *engine, size_t count, size_t item_bytes) {
    if (item_bytes && count > SIZE_MAX / 2 / item_bytes)
        return NULL;
    const bell_allocator *allocator = bell_get_allocator(engine);
    const size_t byte_count = count && item_bytes ? count * item_bytes : 1;
    void *memory = allocator->allocate(allocator->user, byte_count, _Alignof(max_align_t));
    return memory ? memset(memory, 0, byte_count) : NULL;
}

void bell_kit_free(const bell_engine *engine, void *memory) {
    const bell_allocator *allocator = bell_get_allocator(engine);
    if (memory)
        allocator->release(allocator->user, memory);
}

double bell_kit_fractional_power(double base, double exponent) {
    double power = 1;
    for (int bit = 0; bit < 40 && exponent > 0; bit++) {
        base = sqrt(base);
        exponent *= 2;
        if (exponent >= 1) {
            power *= base;
            exponent -= 1;
        }
    }
    return power;
}

const char *bell_kit_pack_text(char **room, const char *text) {
    const size_t byte_count = strlen(text) + 1;
    const char *copy = memcpy(*room, text, byte_count);
    *room += byte_count;
    return copy;
}

bell_result bell_name_map_reserve(bell_engine *engine, name_map *list, size_t count) {
    if (count <= list->capacity - list->count)
        return BELL_OK;
    const size_t capacity = 2 * (size_t)list->count + count;
    name_map_entry *entries = count < INT32_MAX ? bell_kit_allocate(engine, capacity, sizeof *entries) : NULL;
    if (!entries)
        return KIT_FAIL_MEMORY(engine, "a table of names");
    if (list->count)
        memcpy(entries, list->entries, list->count * sizeof *entries);
    bell_kit_free(engine, list->entries);
    list->entries = entries;
    list->capacity = (uint32_t)capacity;
    return BELL_OK;
}

// Where a name is, or would go.
static uint32_t place_of(const name_map *list, const char *name, bool *is_there) {
    uint32_t low = 0, high = list->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (strcmp(list->entries[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *is_there = low < list->count && strcmp(list->entries[low].name, name) == 0;
    return low;
}

void *bell_name_map_put(name_map *list, const char *name, void *item) {
    bool is_there;
    const uint32_t place = place_of(list, name, &is_there);
    if (!is_there && !item)
        return NULL;
    name_map_entry *entry = &list->entries[place];
    void *old = is_there ? entry->item : NULL;
    memmove(entry + (item != NULL), entry + is_there, (list->count - place - is_there) * sizeof *entry);
    list->count = list->count - is_there + (item != NULL);
    if (item)
        *entry = (name_map_entry){name, item};
    return old;
}

void *bell_name_map_get(const name_map *list, const char *name) {
    bool is_there;
    const uint32_t place = place_of(list, name, &is_there);
    return is_there ? list->entries[place].item : NULL;
}

size_t bell_name_map_list(const name_map *list, const char **names, size_t capacity) {
    for (size_t i = 0; names && i < list->count && i < capacity; i++)
        names[i] = list->entries[i].name;
    return list->count;
}

bell_result bell_name_map_fail(bell_engine *engine, const name_map *list, const char *noun,
                               const char *name) {
    const char *nearest = NULL;
    uint32_t least = UINT32_MAX;
    for (uint32_t i = 0; i < list->count; i++) {
        const uint32_t distance = bell_name_distance(name, list->entries[i].name);
        if (distance < least) {
            least = distance;
            nearest = list->entries[i].name;
        }
    }
    if (!nearest)
        return KIT_FAIL(engine, BELL_ERROR_NOT_FOUND, "Declare it first.", "there is no %s \"%s\"", noun,
                        name);
    return KIT_FAIL(engine, BELL_ERROR_NOT_FOUND, NULL, "there is no %s \"%s\"; the nearest is \"%s\"", noun,
                    name, nearest);
}

// Checks, compares, copies and merges lists of a voice's sends.
#include "options/send_list.h"

#include "base/memory.h"
#include "base/names.h"
#include "options/ranges.h"

#include <string.h>

static bool leads_to(send_list list, const char *bus) {
    for (size_t i = 0; i < list.count; i++)
        if (strcmp(list.items[i].to, bus) == 0)
            return true;
    return false;
}

bell_result bell_send_list_check(send_list list, bell_error *error) {
    BELL_TRY(bell_check_range(error, "the number of sends", (double)list.count, 0, BELL_MAX_VOICE_SENDS));
    if (list.count)
        BELL_TRY(bell_check_given(error, "sends", list.items));
    for (size_t i = 0; i < list.count; i++) {
        const bell_send *send = &list.items[i];
        BELL_TRY(bell_check_name(error, "a send's bus", send->to));
        BELL_TRY(bell_check_range(error, "a send's gain", send->gain, GAIN_RANGE));
        if (leads_to((send_list){list.items, i}, send->to))
            return BELL_FAIL(error, BELL_ERROR_EXISTS, NULL, "two sends go to bus \"%s\"", send->to);
    }
    return BELL_OK;
}

bool bell_send_list_equals(send_list list, send_list checked) {
    if (list.count != checked.count || (list.count && !list.items))
        return false;
    for (size_t i = 0; i < list.count; i++) {
        const bell_send *a = &list.items[i], *b = &checked.items[i];
        if (!a->to || strcmp(a->to, b->to) != 0 || a->gain != b->gain || !a->pre_fader != !b->pre_fader)
            return false;
    }
    return true;
}

bell_send *bell_send_list_copy(const bell_allocator *allocator, send_list list) {
    size_t byte_count = list.count * sizeof(bell_send);
    for (size_t i = 0; i < list.count; i++)
        byte_count += strlen(list.items[i].to) + 1;
    bell_send *copy = bell_allocate_record(allocator, byte_count);
    if (!copy)
        return NULL;
    char *name = (char *)(copy + list.count);
    for (size_t i = 0; i < list.count; i++, name += strlen(name) + 1) {
        copy[i] = list.items[i];
        copy[i].to = memcpy(name, list.items[i].to, strlen(list.items[i].to) + 1);
    }
    return copy;
}

bell_result bell_send_list_merge(send_list *list, send_list base, bell_send room[BELL_MAX_VOICE_SENDS],
                                 bell_error *error) {
    if (!list->count) {
        *list = base;
        return BELL_OK;
    }
    size_t count = list->count;
    memcpy(room, list->items, count * sizeof *room);
    for (size_t i = 0; i < base.count; i++) {
        if (leads_to(*list, base.items[i].to))
            continue;
        if (count == BELL_MAX_VOICE_SENDS)
            return BELL_FAIL(error, BELL_ERROR_LIMIT, NULL,
                             "with those of its cue, the voice would have over %d sends",
                             BELL_MAX_VOICE_SENDS);
        room[count++] = base.items[i];
    }
    *list = (send_list){room, count};
    return BELL_OK;
}

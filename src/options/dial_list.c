// Compares and copies lists of a voice's values of dials.
#include "options/dial_list.h"

#include "base/memory.h"

#include <string.h>

static bool is_same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool bell_dial_list_equals(const bell_play_options *play, const bell_play_options *checked) {
    if (play->dial_count != checked->dial_count || (play->dial_count && !play->dials))
        return false;
    for (uint32_t i = 0; i < play->dial_count; i++) {
        const bell_dial_value *a = &play->dials[i], *b = &checked->dials[i];
        if (!is_same_text(a->dial, b->dial) || !is_same_text(a->state, b->state) || a->value != b->value)
            return false;
    }
    return true;
}

static size_t text_bytes(const char *text) {
    return text ? strlen(text) + 1 : 0;
}

static const char *pack(char **room, const char *text) {
    *room += text_bytes(text);
    return text ? memcpy(*room - text_bytes(text), text, text_bytes(text)) : NULL;
}

bell_dial_value *bell_dial_list_copy(const bell_allocator *allocator, const bell_play_options *play) {
    const bell_dial_value *values = play->dials;
    size_t byte_count = play->dial_count * sizeof *values;
    for (uint32_t i = 0; i < play->dial_count; i++)
        byte_count += text_bytes(values[i].dial) + text_bytes(values[i].state);
    bell_dial_value *copy = bell_allocate_record(allocator, byte_count);
    char *room = copy ? (char *)(copy + play->dial_count) : NULL;
    for (uint32_t i = 0; copy && i < play->dial_count; i++) {
        copy[i] = (bell_dial_value){pack(&room, values[i].dial), NULL, values[i].value};
        copy[i].state = pack(&room, values[i].state);
    }
    return copy;
}

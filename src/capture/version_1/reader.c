// Follows a layout of version 1.
#include "capture/version_1/reader.h"

#include "base/assert.h"

#include <stdlib.h>
#include <string.h>

const void *bell_old_take(old_reader *in, uint64_t byte_count) {
    in->has_failed |= byte_count > in->byte_count;
    if (in->has_failed)
        return NULL;
    in->bytes += byte_count;
    in->byte_count -= (size_t)byte_count;
    return in->bytes - byte_count;
}

uint32_t bell_old_peek(const old_reader *in, size_t offset) {
    uint32_t value = 0;
    if (!in->has_failed && offset + sizeof value <= in->byte_count)
        memcpy(&value, in->bytes + offset, sizeof value);
    return value;
}

void bell_old_copy(old_reader *in, const char *name, uint64_t byte_count) {
    const void *bytes = bell_old_take(in, byte_count);
    if (bytes)
        bell_archive_array(&in->out, name, bytes, &(size_t){(size_t)byte_count}, 1);
}

old_resource *bell_old_resource(old_reader *in, uint32_t id) {
    in->has_failed |= id >= in->context->resource_capacity;
    return in->has_failed ? NULL : &in->context->resources[id];
}

static void save_choice(old_reader *in, const char *name, char *choices, uint64_t index) {
    for (; choices && index; index--)
        choices = strchr(choices, ',') ? strchr(choices, ',') + 1 : NULL;
    in->has_failed |= !choices || *choices == ',';
    if (in->has_failed)
        return;
    choices[strcspn(choices, ",")] = 0;
    bell_archive_text(&in->out, name, choices);
}

static uint64_t read_value(old_reader *in, char *word) {
    char *width = strchr(word, ':'), *choices = strchr(word, '=');
    const size_t byte_count = width ? strtoul(width + 1, NULL, 10) : sizeof(uint32_t);
    word[strcspn(word, ":=")] = 0;
    const void *bytes = bell_old_take(in, byte_count);
    uint64_t value = 0;
    if (!bytes || *word == '-')
        return 0;
    memcpy(&value, bytes, byte_count < sizeof value ? byte_count : sizeof value);
    if (choices)
        save_choice(in, word, choices + 1, value);
    else
        bell_archive_bytes(&in->out, word, (void *)bytes, byte_count);
    return value;
}

uint64_t bell_old_read(old_reader *in, const char *layout) {
    uint64_t last = 0;
    while (*layout) {
        char word[128];
        const size_t length = strcspn(layout, " ");
        BELL_ASSERT(length && length < sizeof word);
        memcpy(word, layout, length);
        word[length] = 0;
        layout += length + (layout[length] == ' ');
        if (*word == '}') {
            bell_archive_leave(&in->out);
        } else if (word[length - 1] == '{') {
            word[length - 1] = 0;
            bell_archive_enter(&in->out, word);
        } else {
            last = read_value(in, word);
        }
    }
    return last;
}

// Saves and loads a struct by its rows.
#include "capture/layout.h"

#include "base/assert.h"

#include <string.h>

typedef union field_value {
    uint64_t whole;
    float number;
    ramp line;
} field_value;

static field_value default_of(const capture_field *field) {
    if (field->type == CAPTURE_NUMBER || field->type == CAPTURE_RAMP)
        return (field_value){.line = bell_ramp_still((float)field->default_value)};
    return (field_value){.whole = (uint64_t)(int64_t)field->default_value};
}

static void archive_member(archive *store, const capture_field *field, void *member) {
    field_value value = default_of(field);
    if (!store->is_loading) {
        if (memcmp(member, &value, field->byte_count) == 0)
            return;
        memcpy(&value, member, field->byte_count);
    }
    if (field->type == CAPTURE_NUMBER)
        bell_archive_number(store, field->name, &value.number, -BELL_MODEST, BELL_MODEST);
    else if (field->type == CAPTURE_RAMP)
        bell_archive_ramp(store, field->name, &value.line, -BELL_MODEST, BELL_MODEST);
    else if (field->type == CAPTURE_CHOICE)
        value.whole = bell_archive_choice(store, field->name, (uint32_t)value.whole, field->name_of);
    else
        value.whole = bell_archive_count(store, field->name, value.whole, field->most);
    if (store->is_loading)
        memcpy(member, &value, field->byte_count);
}

// Each item is a group of the list's name. Returns where the items end.
static size_t archive_list(archive *store, const capture_field *field, char *object) {
    const capture_layout *item = field->item();
    uint32_t *count = (uint32_t *)(object + field->count_offset), index = 0;
    for (; index < field->most && (store->is_loading ? bell_archive_has(store, field->name) : index < *count);
         index++) {
        bell_archive_enter(store, field->name);
        bell_archive_struct(store, item, object + field->offset + index * item->byte_count);
        bell_archive_leave(store);
    }
    if (store->is_loading && bell_archive_require(store, !bell_archive_has(store, field->name)))
        *count = index;
    return field->offset + index * item->byte_count;
}

size_t bell_archive_struct(archive *store, const capture_layout *layout, void *object) {
    size_t byte_count = layout->byte_count;
    for (const capture_field *field = layout->fields; field->type; field++) {
        if (field->type == CAPTURE_LIST) {
            const size_t end = archive_list(store, field, object);
            byte_count = end > byte_count ? end : byte_count;
        } else if (field->type != CAPTURE_UNUSED) {
            archive_member(store, field, (char *)object + field->offset);
        }
    }
    return byte_count;
}

void bell_command_save(archive *store, const wire_command *command) {
    const capture_layout *layout = bell_command_layout(command->family, command->operation);
    BELL_ASSERT(layout);
    bell_archive_enter(store, layout->name);
    bell_archive_count(store, "id", command->target, UINT32_MAX);
    const size_t byte_count = bell_archive_struct(store, layout, (void *)command);
    BELL_ASSERT(bell_command_bytes(byte_count) == (size_t)command->word_count * 8);
    (void)byte_count;
    bell_archive_leave(store);
}

static const capture_layout *find_command(const char *name, wire_command *command) {
    const capture_layout *layout;
    for (command->family = 0; bell_command_layout(command->family, 0); command->family++)
        for (command->operation = 0; (layout = bell_command_layout(command->family, command->operation));
             command->operation++)
            if (strcmp(layout->name, name) == 0)
                return layout;
    return NULL;
}

// A name that is no command's stays unread, and so fails the archive when its group closes.
bool bell_command_load(archive *store, wire_command *command) {
    const char *name = bell_archive_next(store);
    const capture_layout *layout = name ? find_command(name, command) : NULL;
    if (!layout)
        return false;
    memset(command + 1, 0, layout->byte_count - sizeof *command);
    bell_archive_enter(store, layout->name);
    command->target = (uint32_t)bell_archive_count(store, "id", 0, UINT32_MAX);
    command->word_count = (uint16_t)(bell_command_bytes(bell_archive_struct(store, layout, command)) / 8);
    bell_archive_leave(store);
    return !store->fault;
}

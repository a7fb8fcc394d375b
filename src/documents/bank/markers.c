// Reads markers, and gives them to a bank's clips.
#include "documents/bank/markers.h"

#define AT(member) STORED_IN(bell_timed_marker, member)

const field_shape bell_marker_shape = {
    "marker",
    RULES({"at", RULE_DOUBLE, .is_required = true, AT(seconds), WITHIN(CLIP_TIME_RANGE)},
          {"label", RULE_TEXT, .is_required = true, AT(label)}, ),
};

bool bell_read_markers(const field *object, arena *memory, const bell_timed_marker **markers,
                       uint32_t *count) {
    const field list = bell_field(object, "markers");
    *count = bell_value_get_count(list.value);
    bell_timed_marker *items = *count ? bell_arena_take(memory, *count, sizeof *items) : NULL;
    *markers = items;
    if (!items) {
        if (*count)
            bell_complain(&list, BELL_ERROR_MEMORY, NULL, "no memory to read it");
        return !*count;
    }
    EACH_ITEM (item, &list)
        bell_shape_read(item.value, &bell_marker_shape, &items[item.index]);
    return true;
}

static void set_markers(const field *entry) {
    bell_engine *engine = bell_engine_of(entry);
    arena memory = {.allocator = bell_get_allocator(engine)};
    const bell_timed_marker *markers;
    uint32_t count;
    bell_clip clip;
    if (bell_read_markers(entry, &memory, &markers, &count) &&
        bell_succeeds(entry, bell_clip_find(engine, entry->name, &clip)))
        bell_succeeds(entry, bell_clip_set_markers(engine, clip, markers, count));
    bell_arena_free(&memory);
}

void bell_commit_clip_markers(const field *section, const field *old) {
    EACH_FIELD (entry, section) {
        const bell_value *wanted = bell_value_get_field(entry.value, "markers"),
                         *present =
                             bell_value_get_field(bell_value_get_field(old->value, entry.name), "markers");
        if ((wanted || present) && !bell_value_equals(wanted, present))
            set_markers(&entry);
    }
}

// Reads markers, and gives them to a bank's clips.
#include "documents/bank/markers.h"

#define AT(member) STORED_IN(bell_timed_marker, member)

static void check_marker(const field *at) {
    const bool has_bar = bell_has(at, "bar");
    if (bell_has(at, "at") == has_bar || (bell_has(at, "beat") && !has_bar))
        bell_complain(at, BELL_ERROR_FORMAT, NULL,
                      "it needs either \"at\", or a \"bar\" and perhaps a \"beat\"");
    else if (has_bar && !bell_has(at->parent->parent, "bpm"))
        bell_complain(at, BELL_ERROR_FORMAT, "Only a track with a \"bpm\" has bars.",
                      "it is at a bar, but there is no tempo");
}

const field_shape bell_marker_shape = {
    "marker",
    RULES({"at", RULE_DOUBLE, AT(seconds), WITHIN(CLIP_TIME_RANGE)},
          {"bar", RULE_WHOLE, AT(bar), FROM(1, UINT32_MAX)},
          {"beat", RULE_FLOAT, AT(beat), FROM(1, 1025), DEFAULT(1)},
          {"label", RULE_TEXT, .is_required = true, AT(label)}, ),
    .check = check_marker,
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

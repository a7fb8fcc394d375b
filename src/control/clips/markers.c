// Adds the game's markers to those of a clip's file.
#include "control/clips/markers.h"

#include "base/maths.h"
#include "control/engine.h"
#include "options/tables.h"

#include <stdlib.h>

void bell_added_markers_drop(bell_engine *engine, added_markers *markers) {
    if (markers && !--markers->reference_count)
        bell_free(&engine->allocator, markers);
}

// Labels are stored in the order in which they were given, which settles ties.
static int compare_times(const void *first, const void *second) {
    const bell_timed_marker *a = first, *b = second;
    if (a->seconds != b->seconds)
        return a->seconds < b->seconds ? -1 : 1;
    return (a->label > b->label) - (a->label < b->label);
}

static added_markers *copy_markers(bell_engine *engine, const bell_timed_marker *markers, size_t count) {
    added_markers *copy =
        bell_allocate_record(&engine->allocator, sizeof *copy + bell_timed_markers_bytes(markers, count));
    if (!copy)
        return NULL;
    *copy = (added_markers){.reference_count = 1, .count = (uint32_t)count};
    bell_timed_markers_copy(copy->items, markers, count);
    qsort(copy->items, count, sizeof *markers, compare_times);
    return copy;
}

static void give_markers(bell_engine *engine, clip_record *clip, added_markers *markers) {
    bell_added_markers_drop(engine, clip->added_markers);
    bell_free(&engine->allocator, clip->merged_markers);
    clip->added_markers = bell_added_markers_share(markers);
    clip->merged_markers = NULL;
    engine->clips.has_new_markers |= clip->reference_count > 1;
}

bell_result bell_clip_set_markers(bell_engine *engine, bell_clip clip, const bell_timed_marker *markers,
                                  size_t count) {
    clip_entry *entry;
    BELL_TRY(bell_clip_resolve_entry(engine, clip, &entry));
    BELL_TRY(bell_timed_markers_check(markers, count, 0, &engine->error));
    if (entry->record->source_kind == WIRE_SOURCE_PUSHED)
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE, NULL, "a pushed clip cannot have markers");
    added_markers *copy = count ? copy_markers(engine, markers, count) : NULL;
    if (count && !copy)
        return BELL_FAIL_MEMORY(&engine->error, "markers");
    give_markers(engine, entry->record, copy);
    if (entry->fallback)
        give_markers(engine, entry->fallback, copy);
    bell_added_markers_drop(engine, copy);
    return BELL_OK;
}

static bell_marker place(const clip_record *clip, const bell_timed_marker *timed) {
    bell_marker marker = {.frame =
                              bell_min64((uint64_t)(timed->seconds * clip->rate + 0.5), clip->frame_count)};
    size_t length = bell_min64(strlen(timed->label), sizeof marker.label - 1);
    while (length && ((unsigned char)timed->label[length] & 0xC0) == 0x80)
        length--;
    memcpy(marker.label, timed->label, length);
    return marker;
}

// The labels' addresses follow the markers.
static bell_marker *merge(bell_engine *engine, const clip_record *clip, uint32_t count) {
    bell_marker *merged = bell_allocate(&engine->allocator, count * (sizeof *merged + sizeof(const char *)));
    if (!merged)
        return NULL;
    const char **labels = (const char **)(merged + count);
    const clip_data *file = &clip->content->data;
    const added_markers *added = clip->added_markers;
    for (uint32_t i = 0, from_file = 0; i < count; i++) {
        const bell_timed_marker *timed = &added->items[i - from_file];
        merged[i] = i - from_file < added->count ? place(clip, timed) : (bell_marker){.frame = UINT64_MAX};
        if (from_file < file->marker_count && file->markers[from_file].frame <= merged[i].frame) {
            merged[i] = file->markers[from_file];
            labels[i] = file->markers[from_file++].label;
        } else {
            labels[i] = timed->label;
        }
    }
    return merged;
}

bool bell_clip_list_markers(bell_engine *engine, clip_record *clip, marker_list *list) {
    *list = (marker_list){.items = clip->content->data.markers, .count = clip->content->data.marker_count};
    if (!clip->added_markers)
        return true;
    const uint32_t count = list->count + clip->added_markers->count;
    if (!clip->merged_markers)
        clip->merged_markers = merge(engine, clip, count);
    if (clip->merged_markers)
        *list =
            (marker_list){clip->merged_markers, (const char *const *)(clip->merged_markers + count), count};
    return clip->merged_markers;
}

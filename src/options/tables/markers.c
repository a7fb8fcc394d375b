// The markers that a game gives to a clip or a line.
#include "options/tables.h"

bell_result bell_timed_markers_check(const bell_timed_marker *markers, size_t count, bell_error *error) {
    if (count > BELL_MAX_MARKERS)
        return BELL_FAIL(error, BELL_ERROR_LIMIT, NULL, "there are %zu markers, but the most is %d", count,
                         BELL_MAX_MARKERS);
    if (count)
        BELL_TRY(bell_check_given(error, "markers", markers));
    for (size_t i = 0; i < count; i++) {
        BELL_TRY(bell_check_range(error, "a marker's seconds", markers[i].seconds, CLIP_TIME_RANGE));
        BELL_TRY(bell_check_given(error, "a marker's label", markers[i].label));
    }
    return BELL_OK;
}

size_t bell_timed_markers_bytes(const bell_timed_marker *markers, size_t count) {
    size_t byte_count = count * sizeof *markers;
    for (size_t i = 0; i < count; i++)
        byte_count += strlen(markers[i].label) + 1;
    return byte_count;
}

char *bell_timed_markers_copy(bell_timed_marker *copy, const bell_timed_marker *markers, size_t count) {
    char *room = (char *)(copy + count);
    for (size_t i = 0; i < count; i++) {
        const size_t byte_count = strlen(markers[i].label) + 1;
        copy[i] = (bell_timed_marker){markers[i].seconds, memcpy(room, markers[i].label, byte_count), NULL};
        room += byte_count;
    }
    return room;
}

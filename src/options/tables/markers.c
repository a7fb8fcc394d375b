// The markers that a game gives to a clip, a line or a track.
#include "options/tables.h"

static bell_result check_beat(const bell_timed_marker *marker, uint32_t beats_per_bar, bell_error *error) {
    if (marker->bar ? marker->seconds != 0 : marker->beat != 0)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL,
                         "the marker \"%s\" needs either seconds, or a bar and perhaps a beat",
                         marker->label);
    if (marker->bar && !beats_per_bar)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, "Only a track of music with a tempo has bars.",
                         "the marker \"%s\" is at a bar, but there is no tempo", marker->label);
    if (marker->beat != 0 && !(marker->beat >= 1 && marker->beat < (float)beats_per_bar + 1))
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL,
                         "the marker \"%s\" is at beat %g, but a bar has the beats 1 to %u", marker->label,
                         marker->beat, beats_per_bar);
    return BELL_OK;
}

bell_result bell_timed_markers_check(const bell_timed_marker *markers, size_t count, uint32_t beats_per_bar,
                                     bell_error *error) {
    if (count > BELL_MAX_MARKERS)
        return BELL_FAIL(error, BELL_ERROR_LIMIT, NULL, "there are %zu markers, but the most is %d", count,
                         BELL_MAX_MARKERS);
    if (count)
        BELL_TRY(bell_check_given(error, "markers", markers));
    for (size_t i = 0; i < count; i++) {
        BELL_TRY(bell_check_range(error, "a marker's seconds", markers[i].seconds, CLIP_TIME_RANGE));
        BELL_TRY(bell_check_given(error, "a marker's label", markers[i].label));
        BELL_TRY(check_beat(&markers[i], beats_per_bar, error));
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
        copy[i] = markers[i];
        copy[i].label = memcpy(room, markers[i].label, byte_count);
        room += byte_count;
    }
    return room;
}

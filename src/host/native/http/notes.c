// What servers have said of URLs, beyond one reply.
#include "host/native/http/notes.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

static url_note *find(url_notes *notes, const char *url, size_t url_bytes) {
    for (url_note *note = notes->items; note < notes->items + notes->count; note++) {
        if (note->url_bytes == url_bytes && memcmp(note->url, url, url_bytes) == 0) {
            note->last_use = ++notes->use_count;
            return note;
        }
    }
    return NULL;
}

static void clear(const url_notes *notes, const url_note *note) {
    bell_free(notes->allocator, note->url);
    bell_free(notes->allocator, note->target);
}

static url_note *make_room(url_notes *notes) {
    if (notes->count < HTTP_MAX_NOTES)
        return &notes->items[notes->count++];
    url_note *oldest = notes->items;
    for (url_note *note = notes->items; note < notes->items + notes->count; note++)
        oldest = note->last_use < oldest->last_use ? note : oldest;
    clear(notes, oldest);
    return oldest;
}

static url_note *find_or_add(url_notes *notes, const char *url, size_t url_bytes) {
    url_note *note = find(notes, url, url_bytes);
    char *copy = note ? NULL : bell_allocate_record(notes->allocator, url_bytes);
    if (!copy)
        return note;
    note = make_room(notes);
    *note = (url_note){memcpy(copy, url, url_bytes), url_bytes, .last_use = ++notes->use_count};
    return note;
}

bool bell_notes_open(url_notes *notes, const bell_allocator *allocator) {
    notes->allocator = allocator;
    return bell_monitor_init(&notes->monitor);
}

void bell_notes_close(url_notes *notes) {
    for (uint32_t i = 0; i < notes->count; i++)
        clear(notes, &notes->items[i]);
    bell_monitor_destroy(&notes->monitor);
}

char *bell_notes_copy_target(url_notes *notes, const char *url) {
    bell_monitor_enter(&notes->monitor);
    const url_note *note = find(notes, url, strlen(url));
    char *target = note && note->target ? bell_copy_string(notes->allocator, note->target) : NULL;
    bell_monitor_leave(&notes->monitor);
    return target;
}

void bell_notes_set_target(url_notes *notes, const char *url, char *target) {
    bell_monitor_enter(&notes->monitor);
    url_note *note = find_or_add(notes, url, strlen(url));
    bell_free(notes->allocator, note ? note->target : target);
    if (note)
        note->target = target;
    bell_monitor_leave(&notes->monitor);
}

double bell_notes_get_rest(url_notes *notes, const char *url, size_t url_bytes) {
    bell_monitor_enter(&notes->monitor);
    const url_note *note = find(notes, url, url_bytes);
    const double seconds = note ? fmax(note->end_time - bell_monotonic_seconds(), 0) : 0;
    bell_monitor_leave(&notes->monitor);
    return seconds;
}

void bell_notes_set_rest(url_notes *notes, const char *url, size_t url_bytes, double seconds) {
    bell_monitor_enter(&notes->monitor);
    url_note *note = find_or_add(notes, url, url_bytes);
    if (note)
        note->end_time = bell_monotonic_seconds() + seconds;
    bell_monitor_leave(&notes->monitor);
}

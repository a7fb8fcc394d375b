// What servers have said of URLs, beyond one reply: that one has moved for good, or must be left alone for a
// while. Any thread may call these. Without the memory for a note, it is not taken.
#ifndef BELL_HOST_NATIVE_HTTP_NOTES_H
#define BELL_HOST_NATIVE_HTTP_NOTES_H

#include "host/os/thread.h"

#include <bellcote/base.h>

/// With more URLs than this, the note that was used longest ago is forgotten.
enum {
    HTTP_MAX_NOTES = 1024
};

typedef struct url_note {
    char *url;
    size_t url_bytes;
    char *target;    ///< Where it has moved to, or NULL.
    double end_time; ///< Of its rest, on the monotonic clock.
    uint64_t last_use;
} url_note;

typedef struct url_notes {
    thread_monitor monitor;
    const bell_allocator *allocator;
    url_note items[HTTP_MAX_NOTES];
    uint32_t count;
    uint64_t use_count;
} url_notes;

/// Sets up zeroed notes. Returns false if the system refuses.
bool bell_notes_open(url_notes *notes, const bell_allocator *allocator);
void bell_notes_close(url_notes *notes);

/// A copy, to free, of where a URL has moved to. NULL if it has not.
char *bell_notes_copy_target(url_notes *notes, const char *url);

/// Notes where a URL has moved to, and takes `target` over. NULL forgets it.
void bell_notes_set_target(url_notes *notes, const char *url, char *target);

/// How much longer the first `url_bytes` of a URL, which may name just its server, are to rest. 0 if not.
double bell_notes_get_rest(url_notes *notes, const char *url, size_t url_bytes);

/// Sets that time.
void bell_notes_set_rest(url_notes *notes, const char *url, size_t url_bytes, double seconds);

#endif

// A thread that may never come back from a call, so that its owner must be able to leave it behind.
#ifndef BELL_HOST_OS_DETACHABLE_THREAD_H
#define BELL_HOST_OS_DETACHABLE_THREAD_H

#include "host/os/thread.h"

#include <stddef.h>

/// The monitor's conditions, by who waits for them.
enum {
    DETACHABLE_RUNNER,
    DETACHABLE_OWNER
};

/// The first field of all that the thread uses.
typedef struct detachable_thread {
    thread_monitor monitor;
    thread_handle thread;
    void (*run)(void *state);
    bool is_done, is_abandoned;
} detachable_thread;

/// Copies `state`, which starts with a detachable thread, with `spare_bytes` after it, and runs a thread on
/// the copy. Returns that, or NULL. The memory is the C library's, since it may outlive the game's allocator.
void *bell_detachable_start(const void *state, size_t byte_count, size_t spare_bytes,
                            void (*run)(void *state));

/// Waits for at most `seconds`, and returns whether `run` has returned.
bool bell_detachable_wait(detachable_thread *task, double seconds);

/// Frees the state: now if `run` has returned, or else when it does.
void bell_detachable_release(detachable_thread *task);

#endif

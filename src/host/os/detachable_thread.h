// A thread that may hang for ever in a system call. Its state is in one allocation, which the thread frees
// itself if its owner gives up waiting and detaches it.
#ifndef BELL_HOST_OS_DETACHABLE_THREAD_H
#define BELL_HOST_OS_DETACHABLE_THREAD_H

#include "host/os/thread.h"

#include <stddef.h>

/// The monitor's conditions, by who waits for them.
enum {
    DETACHABLE_RUNNER,
    DETACHABLE_OWNER
};

/// It must be the first field of the thread's state.
typedef struct detachable_thread {
    thread_monitor monitor;
    thread_handle thread;
    void (*run)(void *state);
    bool is_done, is_abandoned;
} detachable_thread;

/// Copies `state`, whose first field is a detachable_thread, adds `spare_bytes` after it, and runs a thread
/// on the copy. Returns the copy, or NULL. The memory is the C library's, since it may outlive the game's
/// allocator.
void *bell_detachable_start(const void *state, size_t byte_count, size_t spare_bytes,
                            void (*run)(void *state));

/// Waits for at most `seconds`, and returns whether `run` has returned.
bool bell_detachable_wait(detachable_thread *task, double seconds);

/// Frees the state: now if `run` has returned, or else when it does.
void bell_detachable_release(detachable_thread *task);

#endif

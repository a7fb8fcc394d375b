// The operating system's threads, locks and clock, as far as the host needs them. posix/ and windows/ each
// define all of it.
#ifndef BELL_HOST_OS_THREAD_H
#define BELL_HOST_OS_THREAD_H

#include <stdbool.h>
#include <stdint.h>

#ifdef _WIN32
// Each of Windows' types is one pointer. Its header would bring macros such as `near` and `min` into the
// host.
typedef void *thread_handle, *thread_lock, *thread_condition;
#else
#include <pthread.h>
typedef pthread_t thread_handle;
typedef pthread_mutex_t thread_lock;
typedef pthread_cond_t thread_condition;
#endif

/// The least that a thread gets, since decoders keep their buffers there. The system's own is 512 KB on
/// macOS, 128 KB with musl, and on Windows whatever the game chose.
#define THREAD_STACK_BYTES ((size_t)2 << 20)

/// A mutex and two condition variables.
typedef struct thread_monitor {
    thread_lock lock;
    thread_condition conditions[2];
} thread_monitor;

/// Starts a thread that takes none of the game's signals. Returns false if the system refuses.
bool bell_thread_start(thread_handle *thread, void *(*run)(void *user), void *user);

/// Waits for a thread to end.
void bell_thread_join(thread_handle thread);

/// Lets a thread end by itself, with nobody to wait for it.
void bell_thread_detach(thread_handle thread);

/// Whether the caller is this thread, which must not have been joined or detached.
bool bell_thread_is_current(thread_handle thread);

/// Asks that this thread, when it wakes, should not push aside the one that woke it. Its share of the time
/// stays.
void bell_thread_wake_gently(void);

/// Never 0, and different in a forked child.
uint64_t bell_process_id(void);

/// Whether the system has ended the process's other threads, as Windows does before it runs the destructors
/// of a DLL's globals.
bool bell_process_is_exiting(void);

/// Sleeps for less than a second.
void bell_thread_sleep(double seconds);

/// Seconds on a clock that never goes back. It may run on while the process is frozen: see stopwatch.h.
double bell_monotonic_seconds(void);

/// Returns false if the system refuses.
bool bell_monitor_init(thread_monitor *monitor);
void bell_monitor_destroy(thread_monitor *monitor);

void bell_monitor_enter(thread_monitor *monitor);
void bell_monitor_leave(thread_monitor *monitor);

/// Unlocks, waits for the condition, and locks again. With `seconds` above 0 it waits at most that long. It
/// may return early.
void bell_monitor_wait(thread_monitor *monitor, int condition, double seconds);

/// Wakes one of the threads that wait for a condition, or all of them.
void bell_monitor_signal(thread_monitor *monitor, int condition, bool wakes_all);

#endif

// The operating system's threads, locks and clock, as far as the host needs them.
#ifndef BELL_HOST_THREAD_H
#define BELL_HOST_THREAD_H

#include <pthread.h>
#include <stdbool.h>

typedef pthread_t thread_handle;

/// A lock, and two conditions to wait for under it.
typedef struct thread_monitor {
    pthread_mutex_t lock;
    pthread_cond_t conditions[2];
} thread_monitor;

/// Starts a thread that takes none of the game's signals. Returns false if the system refuses.
bool bell_thread_start(thread_handle *thread, void *(*run)(void *user), void *user);

/// Waits for a thread to end.
void bell_thread_join(thread_handle thread);

/// Lets a thread end by itself, with nobody to wait for it.
void bell_thread_detach(thread_handle thread);

/// Sleeps for less than a second.
void bell_thread_sleep(double seconds);

/// Seconds on a clock that never goes back.
double bell_monotonic_seconds(void);

/// Returns false if the system refuses.
bool bell_monitor_init(thread_monitor *monitor);
void bell_monitor_destroy(thread_monitor *monitor);

void bell_monitor_enter(thread_monitor *monitor);
void bell_monitor_leave(thread_monitor *monitor);

/// Leaves until the condition is signalled, or with `seconds` above 0 at most that long. It may return early.
void bell_monitor_wait(thread_monitor *monitor, int condition, double seconds);

/// The same, up to a time of bell_monotonic_seconds. Returns false, at once, if that has passed.
bool bell_monitor_wait_until(thread_monitor *monitor, int condition, double deadline);

/// Wakes one of the threads that wait for a condition, or all of them.
void bell_monitor_signal(thread_monitor *monitor, int condition, bool wakes_all);

#endif

// POSIX threads.
#include "host/thread.h"

#include <signal.h>
#include <time.h>

bool bell_thread_start(thread_handle *thread, void *(*run)(void *user), void *user) {
    sigset_t all, before;
    sigfillset(&all);
    // A fault must still reach the game's crash handler.
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&all, faults[i]);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool has_started = pthread_create(thread, NULL, run, user) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return has_started;
}

void bell_thread_join(thread_handle thread) {
    pthread_join(thread, NULL);
}

void bell_thread_detach(thread_handle thread) {
    pthread_detach(thread);
}

void bell_thread_sleep(double seconds) {
    nanosleep(&(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL);
}

double bell_monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool bell_monitor_init(thread_monitor *monitor) {
    *monitor = (thread_monitor){.lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_condattr_t attributes;
    if (pthread_condattr_init(&attributes) != 0)
        return false;
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    const bool has_first = pthread_cond_init(&monitor->conditions[0], &attributes) == 0;
    const bool has_both = has_first && pthread_cond_init(&monitor->conditions[1], &attributes) == 0;
    if (has_first && !has_both)
        pthread_cond_destroy(&monitor->conditions[0]);
    pthread_condattr_destroy(&attributes);
    return has_both;
}

void bell_monitor_destroy(thread_monitor *monitor) {
    pthread_cond_destroy(&monitor->conditions[0]);
    pthread_cond_destroy(&monitor->conditions[1]);
    pthread_mutex_destroy(&monitor->lock);
}

void bell_monitor_enter(thread_monitor *monitor) {
    pthread_mutex_lock(&monitor->lock);
}

void bell_monitor_leave(thread_monitor *monitor) {
    pthread_mutex_unlock(&monitor->lock);
}

void bell_monitor_wait(thread_monitor *monitor, int condition, double seconds) {
    if (seconds <= 0) {
        pthread_cond_wait(&monitor->conditions[condition], &monitor->lock);
        return;
    }
    const double end = bell_monotonic_seconds() + seconds;
    const struct timespec until = {(time_t)end, (long)((end - (double)(time_t)end) * 1e9)};
    pthread_cond_timedwait(&monitor->conditions[condition], &monitor->lock, &until);
}

void bell_monitor_signal(thread_monitor *monitor, int condition, bool wakes_all) {
    if (wakes_all)
        pthread_cond_broadcast(&monitor->conditions[condition]);
    else
        pthread_cond_signal(&monitor->conditions[condition]);
}

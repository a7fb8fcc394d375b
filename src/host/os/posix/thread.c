// POSIX threads.
#include "host/os/thread.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/sched.h>
#endif

#define SPIN_SECONDS 0.0002

static struct timespec timespec_of(double seconds) {
    return (struct timespec){(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)};
}

// A wait must not follow the calendar, which can be set back. Apple's conditions have no choice of clock.
#ifdef __APPLE__
static void choose_clock(pthread_condattr_t *attributes) {
    (void)attributes;
}

static void wait_at_most(pthread_cond_t *condition, pthread_mutex_t *lock, double seconds) {
    const struct timespec span = timespec_of(seconds);
    pthread_cond_timedwait_relative_np(condition, lock, &span);
}
#else
static void choose_clock(pthread_condattr_t *attributes) {
    pthread_condattr_setclock(attributes, CLOCK_MONOTONIC);
}

static void wait_at_most(pthread_cond_t *condition, pthread_mutex_t *lock, double seconds) {
    const struct timespec until = timespec_of(bell_monotonic_seconds() + seconds);
    pthread_cond_timedwait(condition, lock, &until);
}
#endif

static bool create(thread_handle *thread, void *(*run)(void *user), void *user) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    size_t stack_bytes = 0;
    pthread_attr_getstacksize(&attributes, &stack_bytes);
    if (stack_bytes < THREAD_STACK_BYTES)
        pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    const bool has_started = pthread_create(thread, &attributes, run, user) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

bool bell_thread_start(thread_handle *thread, void *(*run)(void *user), void *user) {
    sigset_t all, before;
    sigfillset(&all);
    // A fault must still reach the game's crash handler.
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&all, faults[i]);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool has_started = create(thread, run, user);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return has_started;
}

void bell_thread_join(thread_handle thread) {
    pthread_join(thread, NULL);
}

void bell_thread_detach(thread_handle thread) {
    pthread_detach(thread);
}

bool bell_thread_is_current(thread_handle thread) {
    return pthread_equal(thread, pthread_self());
}

void bell_thread_wake_gently(void) {
#ifdef __linux__
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
#endif
}

uint64_t bell_process_id(void) {
    return (uint64_t)getpid();
}

bool bell_process_is_exiting(void) {
    return false;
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
    choose_clock(&attributes);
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
    if (pthread_mutex_trylock(&monitor->lock) == 0)
        return;
    // A game's thread that slept here would lose its core to a decoder, for several milliseconds.
    for (const double end = bell_monotonic_seconds() + SPIN_SECONDS; bell_monotonic_seconds() < end;)
        if (pthread_mutex_trylock(&monitor->lock) == 0)
            return;
    pthread_mutex_lock(&monitor->lock);
}

void bell_monitor_leave(thread_monitor *monitor) {
    pthread_mutex_unlock(&monitor->lock);
}

void bell_monitor_wait(thread_monitor *monitor, int condition, double seconds) {
    if (seconds > 0)
        wait_at_most(&monitor->conditions[condition], &monitor->lock, seconds);
    else
        pthread_cond_wait(&monitor->conditions[condition], &monitor->lock);
}

void bell_monitor_signal(thread_monitor *monitor, int condition, bool wakes_all) {
    if (wakes_all)
        pthread_cond_broadcast(&monitor->conditions[condition]);
    else
        pthread_cond_signal(&monitor->conditions[condition]);
}

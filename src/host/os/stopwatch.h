// A stopwatch times a wait, and leaves out the time for which the whole process was frozen: by a laptop's
// lid, in a phone's background or in a debugger. Every time-out uses one, since no system's clock does that.
//
// It tells a freeze by the gap between two readings, so its owner must read it at least once a lap.
#ifndef BELL_HOST_OS_STOPWATCH_H
#define BELL_HOST_OS_STOPWATCH_H

#include "host/os/thread.h"

/// A longer gap between two readings counts as this long.
#define BELL_LAP_SECONDS 0.25

typedef struct stopwatch {
    double reading_time; ///< Of the last reading, by bell_monotonic_seconds.
    double seconds;
} stopwatch;

static inline stopwatch bell_stopwatch_start(void) {
    return (stopwatch){bell_monotonic_seconds(), 0};
}

/// The seconds that the process has been awake since the start.
static inline double bell_stopwatch_read(stopwatch *watch) {
    const double now = bell_monotonic_seconds(), lap = now - watch->reading_time;
    watch->reading_time = now;
    return watch->seconds += lap < BELL_LAP_SECONDS ? lap : BELL_LAP_SECONDS;
}

/// Waits as bell_monitor_wait does, until the stopwatch shows `seconds` at the latest. Returns false, at
/// once, if it does already.
static inline bool bell_monitor_wait_until(thread_monitor *monitor, int condition, stopwatch *watch,
                                           double seconds) {
    const double left = seconds - bell_stopwatch_read(watch);
    if (left > 0)
        bell_monitor_wait(monitor, condition, left < BELL_LAP_SECONDS / 2 ? left : BELL_LAP_SECONDS / 2);
    return left > 0;
}

#endif

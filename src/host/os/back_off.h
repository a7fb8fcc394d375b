// Exponential back-off between the tries of a read.
#ifndef BELL_HOST_OS_BACK_OFF_H
#define BELL_HOST_OS_BACK_OFF_H

#include "asset/io/origin.h"

/// A try that failed for a reason that may pass.
typedef struct failed_try {
    bool is_remote;
    bool is_missing;      ///< The file is not there, which seldom passes.
    double seconds;       ///< How long the try took.
    double asked_seconds; ///< How long a server has asked to be left alone.
} failed_try;

/// Counts a failure, and returns true once it is time for the next try. Otherwise the read must fail: it is
/// given up, or else it is cancelled or hurried, and then the watch has a `due_time`.
bool bell_back_off(source_watch *watch, failed_try failure);

/// Sleeps until the watch's `due_time`, if it has one. Returns false if it is cancelled first.
bool bell_sleep_until_due(source_watch *watch);

static inline bool bell_is_hurried(const source_watch *watch) {
    return watch->limits && watch->limits->is_hurried;
}

#endif

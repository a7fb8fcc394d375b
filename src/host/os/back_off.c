// Exponential back-off between the tries of a read.
#include "host/os/back_off.h"

#include "base/maths.h"
#include "host/os/thread.h"

#include <math.h>

#define FIRST_FILE_PAUSE_SECONDS 0.01
#define FIRST_SERVER_PAUSE_SECONDS 0.1
#define LONGEST_PAUSE_SECONDS 2.0
#define MISSING_FILE_SECONDS 0.25
// A server that says when to come back is given at least this long, even by a call that blocks.
#define ASKED_SECONDS 5.0
#define CANCEL_POLL_SECONDS 0.01

static const retry_limits blocking_call = {
    .file_seconds = 0.05, .server_seconds = 0.5, .longest_wait_seconds = 10};

static double patience_for(const retry_limits *limits, failed_try failure) {
    if (failure.is_remote)
        return failure.asked_seconds > 0 ? fmax(limits->server_seconds, ASKED_SECONDS)
                                         : limits->server_seconds;
    return failure.is_missing ? fmin(limits->file_seconds, MISSING_FILE_SECONDS) : limits->file_seconds;
}

static double pause_after(uint32_t earlier_count, failed_try failure) {
    const double first = failure.is_remote ? FIRST_SERVER_PAUSE_SECONDS : FIRST_FILE_PAUSE_SECONDS;
    const double doubled = first * (1U << bell_min32(earlier_count, 16));
    return fmax(fmin(doubled, LONGEST_PAUSE_SECONDS), failure.asked_seconds);
}

bool bell_sleep_until_due(source_watch *watch) {
    for (double left; (left = watch->retry.due_time - bell_monotonic_seconds()) > 0;) {
        if (watch->is_cancelled)
            return false;
        bell_thread_sleep(fmin(left, CANCEL_POLL_SECONDS));
    }
    watch->retry.due_time = 0;
    return true;
}

// The pause is inside the read, so a decoder that is searching or opening keeps its place.
static bool take_pause(source_watch *watch, const retry_limits *limits) {
    if (limits->set_paused)
        limits->set_paused(limits->user, watch, true);
    const bool is_due = bell_sleep_until_due(watch);
    if (limits->set_paused)
        limits->set_paused(limits->user, watch, false);
    return is_due;
}

bool bell_back_off(source_watch *watch, failed_try failure) {
    const retry_limits *limits = watch->limits ? watch->limits : &blocking_call;
    retry_state *retry = &watch->retry;
    const bool is_first = retry->failure_count == 0;
    if (is_first)
        retry->seconds_left = patience_for(limits, failure);
    // Quick tries count as instant, so that their number does not depend on how busy the machine is. So does
    // a loading thread's first at a file: no stopwatch can run inside it, and it may have spanned a freeze.
    if (!is_first || failure.is_remote || !watch->limits)
        retry->seconds_left -= floor(4 * failure.seconds) / 4;
    // Even a stall that has used up the time gets a second try, unless a call is blocked by it.
    const bool has_time = retry->seconds_left > 0 || (is_first && watch->limits);
    if (!has_time || failure.asked_seconds > limits->longest_wait_seconds) {
        *retry = (retry_state){0};
        return false;
    }
    const double pause = pause_after(retry->failure_count++, failure);
    retry->seconds_left -= pause;
    retry->due_time = bell_monotonic_seconds() + pause;
    return !limits->is_hurried && take_pause(watch, limits);
}

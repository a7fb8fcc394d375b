// A line of progress on standard error.
#include "io/progress.h"

#include <math.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define FIRST_DELAY_SECONDS 0.3
#define INTERVAL_SECONDS 0.1

static double now_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

progress progress_start(const char *activity) {
    return (progress){activity, isatty(STDERR_FILENO) ? now_seconds() + FIRST_DELAY_SECONDS : INFINITY,
                      false};
}

void progress_update(progress *line, uint64_t done, uint64_t total) {
    const double now = now_seconds();
    if (now < line->due_seconds || total == 0)
        return;
    fprintf(stderr, "\r%s: %3.0f%%", line->activity, 100 * (double)done / (double)total);
    line->due_seconds = now + INTERVAL_SECONDS;
    line->is_shown = true;
}

void progress_end(progress *line) {
    if (line->is_shown)
        fputs("\r\033[K", stderr);
    line->is_shown = false;
}

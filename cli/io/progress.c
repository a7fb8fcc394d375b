// A line of progress on standard error.
#include "io/progress.h"

#include "host/os/thread.h"
#include "os/os.h"

#include <math.h>
#include <string.h>

#define FIRST_DELAY_SECONDS 0.3
#define INTERVAL_SECONDS 0.1

progress progress_start(const char *activity) {
    return (progress){activity, os_has_terminal() ? bell_monotonic_seconds() + FIRST_DELAY_SECONDS : INFINITY,
                      false};
}

void progress_update(progress *line, uint64_t done, uint64_t total) {
    const double now = bell_monotonic_seconds();
    if (now < line->due_seconds || total == 0)
        return;
    fprintf(stderr, "\r%s: %3.0f%%", line->activity, 100 * (double)done / (double)total);
    line->due_seconds = now + INTERVAL_SECONDS;
    line->is_shown = true;
}

// With spaces, since not every console on Windows knows the escape that clears a line.
void progress_end(progress *line) {
    if (line->is_shown)
        fprintf(stderr, "\r%*s\r", (int)(strlen(line->activity) + strlen(": 100%")), "");
    line->is_shown = false;
}

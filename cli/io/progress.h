// A line of progress on standard error, if that is a terminal and the work turns out to be long.
#ifndef BELL_CLI_IO_PROGRESS_H
#define BELL_CLI_IO_PROGRESS_H

#include <bellcote/base.h>

typedef struct progress {
    const char *activity;
    double due_seconds; ///< When the line may next be drawn.
    bool is_shown;
} progress;

progress progress_start(const char *activity);

/// Cheap enough to call for every batch of work.
void progress_update(progress *line, uint64_t done, uint64_t total);

/// Clears the line. Call it before printing anything else.
void progress_end(progress *line);

#endif

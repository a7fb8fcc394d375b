// Recording a stage to a disk in memory, and a sound that keeps the disk busy.
#ifndef TEST_CAPTURE_DISK_H
#define TEST_CAPTURE_DISK_H

#include "rig.h"

/// A disk in memory, which can stall or fill up.
typedef struct disk {
    file_content file;
    size_t limit_bytes; ///< 0 for none.
    atomic_bool is_stalled;
    uint32_t failure_count;
    bell_error failure;
} disk;

/// Starts a capture, whose failures the disk counts.
void record(stage *scene, disk *to, bell_capture_options options);

/// Stops a capture that is whole, checks it against what the stage rendered, and starts another.
void record_anew(stage *scene, disk *to);

/// Options for a stage whose mixer has a deadline, and so never waits for the writer.
bell_engine_options live_options(void);

/// Plays a new pushed clip.
bell_clip open_ring(stage *scene);

/// Pushes a constant into it, and renders that.
void push_and_run(stage *scene, bell_clip clip, float value, uint32_t tick_count);

#endif

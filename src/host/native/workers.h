// The threads that run background loads and feed streams.
//
// They start as they are needed and sleep when there is nothing to do. The audio thread cannot wake one, so
// while there are streams one thread looks at their requests every few milliseconds.
#ifndef BELL_HOST_NATIVE_WORKERS_H
#define BELL_HOST_NATIVE_WORKERS_H

#include "base/memory.h"
#include "control/clips/load_job.h"
#include "host/os/thread.h"

enum {
    WORKERS_MAX_READS = 8, ///< Of loads and streams together.
    WORKERS_MAX_LOADS = 4, ///< So that loads never keep a stream waiting.
    /// One more than can be reading, so that one is always free to cancel the others' reads.
    WORKERS_MAX_THREADS = WORKERS_MAX_READS + 1,
};

/// One step of a stream (opening, filling a window or closing) that a thread is running outside the lock.
typedef struct reader_step {
    window_reader *reader;  ///< NULL while the place is free.
    window_request request; ///< Its ticket is 0 unless a window is being filled.
    uint64_t read_count;    ///< Of the reader's watch, when it was last seen to change,
    double progress_time;   ///< and when that was.
} reader_step;

/// All but the first three fields are guarded by the monitor.
typedef struct worker_pool {
    thread_monitor monitor;
    bool is_open;
    bool feeds_inline; ///< For an offline engine: no thread feeds the streams, and bell_workers_feed does.
    bool has_poller, is_stopping;
    double timeout_seconds; ///< For one read of a stream.
    double closing_seconds; ///< For the reads that are under way at the close.
    thread_handle threads[WORKERS_MAX_THREADS];
    uint32_t thread_count, idle_count;
    uint32_t busy_count, load_count; ///< Tasks under way, and the loads among them.
    load_job *first_job, *last_job;
    BELL_ARRAY(window_reader *) readers;
    uint32_t next_reader;
    reader_step steps[WORKERS_MAX_READS];
} worker_pool;

/// Makes an engine's pool its clip_host. It starts no thread.
bool bell_workers_open(bell_engine *engine, bool feeds_inline);

/// For a pool that `feeds_inline`: fills, on this thread, every window that its streams want now.
void bell_workers_feed(worker_pool *pool);

/// Cancels everything, waits for the reads under way and closes every reader. Every job is then done. If
/// `may_leave` is true and a read hangs, it returns false after 3 s, and the engine must never be freed. It
/// always waits for a clip's editor.
bool bell_workers_close(bell_engine *engine, bool may_leave);

#endif

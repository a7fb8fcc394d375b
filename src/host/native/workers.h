// The threads that run background loads and feed streams.
//
// They start as they are needed and sleep when there is nothing to do. The audio thread cannot wake one, so
// while there are streams one thread looks at their requests every few milliseconds.
#ifndef BELL_HOST_NATIVE_WORKERS_H
#define BELL_HOST_NATIVE_WORKERS_H

#include "control/core/trash.h"
#include "host/native/file_relay.h"
#include "host/native/read_turns.h"
#include "host/os/stopwatch.h"

#include <bellcote/engine.h>

/// One more than can be reading or paused, so that one is always free to cancel the others' reads.
enum {
    WORKERS_MAX_THREADS = TURNS_COUNT + 1
};

/// The conditions of a pool's monitor.
enum {
    WORK_HAS_COME,
    TASK_HAS_ENDED ///< Or a request to the relay has been made or served.
};

/// The fields from `has_poller` on are guarded by the monitor.
typedef struct worker_pool {
    thread_monitor monitor;
    const bell_allocator *allocator;
    bool is_open;
    bool has_games_allocator; ///< It may not be thread-safe, so no thread is started just to free.
    bool owes_wake;           ///< This update has queued work.
    bool feeds_inline; ///< For an offline engine: no thread feeds the streams, and bell_workers_feed does.
    retry_limits stream_limits, load_limits; ///< The second is for loads in the background.
    bool has_poller, is_stopping;
    stopwatch clock;        ///< For the times in its turns.
    double timeout_seconds; ///< For a stream's read of a file that brings nothing.
    double closing_seconds; ///< For the reads that are under way at the close.
    thread_handle threads[WORKERS_MAX_THREADS];
    uint32_t thread_count, idle_count;
    read_turns turns;
    BELL_ARRAY(window_reader *) readers;
    uint32_t next_reader;
    table_shelf shelf; ///< For their decoders.
    trash_block *trash;
    file_relay relay;
} worker_pool;

/// Makes an engine's pool its clip_host, and gives its host the file system that any thread may call. It
/// starts no thread.
bool bell_workers_open(bell_engine *engine, const bell_engine_options *options);

/// Makes an update's share of the calls to a single-threaded file system, and sets threads to its new work.
void bell_workers_end_update(worker_pool *pool);

/// For a pool that `feeds_inline`: fills, on this thread, every window that its streams want now.
void bell_workers_feed(worker_pool *pool);

/// Cancels everything, waits for the reads under way and closes every reader. Every job is then done. If
/// `may_leave` is true and a read hangs, it returns false after 3 s, and the engine must never be freed. It
/// always waits for a clip's editor.
bool bell_workers_close(bell_engine *engine, bool may_leave);

#endif

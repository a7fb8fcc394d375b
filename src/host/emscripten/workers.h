// Stands in for host/native/workers.h where there are no threads. Background loads make their progress in
// bell_update, a slice at a time. Streams are fed there too, and whenever the worklet asks, so that they go
// on in a hidden tab, which makes no updates.
#ifndef BELL_HOST_EMSCRIPTEN_WORKERS_H
#define BELL_HOST_EMSCRIPTEN_WORKERS_H

#include "host/emscripten/courier.h"
#include "host/emscripten/sliced_load.h"

#include <bellcote/engine.h>

typedef struct worker_pool {
    courier courier;
    BELL_ARRAY(window_reader *) readers;
    table_shelf shelf; ///< For their decoders.
    load_job *first_job, *last_job;
    sliced_load load; ///< The one under way, which has left the queue.
    bool is_busy;     ///< With Asyncify, the game's file system may let the browser's events in.
} worker_pool;

/// Makes an engine's pool its clip_host, and gives its host a file system. It cannot fail.
bool bell_workers_open(bell_engine *engine, const bell_engine_options *options);

/// Sends the update's packet, and does a slice of the work.
void bell_workers_end_update(worker_pool *pool);

/// The same, for the streams alone.
void bell_workers_serve_between_updates(worker_pool *pool);

/// Fills every window that the streams want now.
void bell_workers_feed(worker_pool *pool);

/// Cancels every job, which is then done, and closes every reader. Nothing can hang, so it returns true.
bool bell_workers_close(bell_engine *engine, bool may_leave);

#endif

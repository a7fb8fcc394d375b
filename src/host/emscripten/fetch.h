// URLs, which the browser downloads whole, and holds outside the module's memory while they are read.
//
// Only a call that blocks waits for one. For any other reader the open fails, and is to be made again later.
#ifndef BELL_HOST_EMSCRIPTEN_FETCH_H
#define BELL_HOST_EMSCRIPTEN_FETCH_H

#include "asset/io/origin.h"

/// Whether an open has failed only because its file is on its way. Clear the watch's `retry` before each try.
static inline bool bell_fetch_is_awaited(const source_watch *watch) {
    return watch->retry.due_time > 0 && !watch->is_cancelled;
}

#endif

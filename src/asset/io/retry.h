// What a source keeps so that it can try a failed read again. host/os/back_off.h acts on it.
#ifndef BELL_ASSET_IO_RETRY_H
#define BELL_ASSET_IO_RETRY_H

#include <stdbool.h>
#include <stdint.h>

struct source_watch;

/// How long a read is tried again, which depends on who is waiting for it.
typedef struct retry_limits {
    double file_seconds, server_seconds; ///< It is given up once it has failed for this long.
    double longest_wait_seconds;         ///< It is given up at once if a server asks for a longer wait.
    /// The game's thread is reading, so the source takes no pause and waits little for a silent server. Its
    /// read fails with a `due_time`, for its owner to try again on another thread.
    bool is_hurried;
    /// Called as a pause begins and as it ends, which it may delay. May be NULL.
    void (*set_paused)(void *user, const struct source_watch *watch, bool is_paused);
    void *user;
} retry_limits;

/// One run of failures, for the reading thread alone. All zero is none.
typedef struct retry_state {
    uint32_t failure_count;
    double seconds_left; ///< Until it is given up.
    double due_time;     ///< When the next try may be made, on the monotonic clock. 0 unless one is to come.
} retry_state;

#endif

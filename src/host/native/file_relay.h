// Lets loading threads read through a file system that only the game's thread may call.
//
// The relay is a file system itself. On a loading thread, a call that needs the game's queues a request and
// sleeps, and the game's thread serves the requests one short call at a time. A request may wait a whole
// frame, so each reads ahead: most sounds are opened, read and closed by one.
#ifndef BELL_HOST_NATIVE_FILE_RELAY_H
#define BELL_HOST_NATIVE_FILE_RELAY_H

#include <bellcote/base.h>

/// All but the first two fields are guarded by its pool's monitor. All zero is one that is not in use.
typedef struct file_relay {
    bell_file_system files; ///< The game's.
    double update_seconds;  ///< How long an update may serve it.
    size_t read_bytes;      ///< The most that one call reads, which follows the speed of the game's files.
    struct relayed_file *first, *last; ///< Those that have a request, in the order of their turns.
} file_relay;

struct worker_pool;

/// Puts a pool's relay in use, and returns the file system that any thread may call in place of `files`.
bell_file_system bell_relay_open(struct worker_pool *pool, const bell_file_system *files,
                                 double update_seconds);

/// On the game's thread, inside the monitor: serves requests for up to `seconds`, and with at least one call.
/// Returns false if there were none.
bool bell_relay_serve(struct worker_pool *pool, double seconds);

#endif

// An origin is where a clip's bytes come from: a path, a URL, a pack's artifact or memory.
//
// It is not an open file. Each load, and each streaming voice, opens a byte source of its own from it, on any
// thread.
//
// Other work for a loading thread, such as rendering a recipe or parsing JSON, is an origin too. It has
// `make` in place of `open`, and so is queued, waited for and cancelled as a file is.
#ifndef BELL_ASSET_IO_ORIGIN_H
#define BELL_ASSET_IO_ORIGIN_H

#include "asset/io/byte_source.h"
#include "asset/io/retry.h"

#include <stdatomic.h>

/// Lets another thread cancel a source's reads and see their counts. All zero is a fresh one.
typedef struct source_watch {
    /// While it is set, a read that needs the file or the network fails with BELL_ERROR_CANCELLED, as soon as
    /// it can. The source stays good: clear it and read on.
    atomic_bool is_cancelled;
    _Atomic uint64_t byte_count; ///< Read from the file or the network.
    _Atomic uint64_t read_count; ///< Reads or requests made.
    // The rest is for the reading thread alone.
    const retry_limits *limits; ///< NULL for those of a call that blocks.
    bool is_for_voice;          ///< It feeds a stream, so its file was there when the clip was loaded.
    retry_state retry;
    double stalled_seconds; ///< For which cancelled requests have waited since a server last sent anything.
} source_watch;

typedef enum source_use {
    SOURCE_FOR_LOADING,   ///< It will be read to its end and closed.
    SOURCE_FOR_STREAMING, ///< It stays open while it plays, or only its headers are read.
} source_use;

typedef struct clip_origin clip_origin;
struct load_job;

/// The first member of each kind of origin.
struct clip_origin {
    /// Opens a source that is cancelled and counted through `watch`, which must outlive it. Several threads
    /// may call it at once.
    bell_result (*open)(const clip_origin *origin, source_use use, source_watch *watch, byte_source **source,
                        bell_error *error);
    /// NULL for a file. Does a job's work on any thread, and leaves samples in the job or any other result in
    /// the origin. In a browser it is called again after a failure.
    bell_result (*make)(clip_origin *origin, struct load_job *job);
    struct clip_content *input; ///< Samples that `make` reads, which its job keeps alive. May be NULL.
    /// Frees the origin, on the game's thread, once every source is closed.
    void (*close)(clip_origin *origin);
    const char *label; ///< The subject of its errors, and a clip's name if it is given none. May be NULL.
    /// Origins with equal identities give equal bytes, and are decoded once. A file's is its path; other
    /// kinds start theirs with a zero byte and a letter of their own.
    const void *identity;
    uint32_t identity_bytes;
    uint32_t stream_bytes; ///< The buffers of a source that is open for streaming, for the budget.
    /// Tells its server from others, or is 0 if it has none. A server's reads time out by themselves.
    uint64_t server;
    /// The size of the file, if it is held in memory, for the budget. Such an origin is closed once decoded.
    uint64_t held_bytes;
    const char *path; ///< Its file's path or URL, for a host that opens it elsewhere. NULL if it has none.
    /// The hashes that its sources are checked against. May be NULL.
    const struct artifact_layout *layout;
    void (*before_close)(const clip_origin *origin); ///< A hook for the host. May be NULL.
    uint32_t reference_count;                        ///< The engine manages this field and the next.
    bool is_paid_for;
};

/// Wraps `*source` so that it is cancelled and counted through `watch`. On failure the source is closed.
bell_result bell_source_add_watch(byte_source **source, source_watch *watch, const bell_allocator *allocator,
                                  bell_error *error);

#endif

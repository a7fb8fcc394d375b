// What passes between an Emscripten game's module and the mixer in its AudioWorklet, which share no memory.
//
// The game's side sends parcels, which arrive in order. Each has a kind, a target, a value and some bytes.
// The worklet answers with bulletins, and only the newest matters. JavaScript carries both, and reads
// neither.
#ifndef BELL_HOST_EMSCRIPTEN_PARCEL_H
#define BELL_HOST_EMSCRIPTEN_PARCEL_H

#include "wire/feed.h"
#include "wire/report.h"

/// A parcel's target is the id of a resource.
typedef enum parcel_kind {
    PARCEL_RESOURCE, ///< A resource that the next packet binds.
    PARCEL_RING,     ///< The same, for a pushed clip's.
    PARCEL_STREAM,   ///< The same for a stream's cache, as a stream_opening.
    PARCEL_PACKET,   ///< It has no target. Its value is the room that reports need.
    PARCEL_WINDOW,   ///< A window of a stream. Its value is the ticket.
    PARCEL_FAILURE,  ///< A stream has failed. It has no bytes.
    PARCEL_PATCH,    ///< New bytes for a part of a ring. Its value is their offset.
} parcel_kind;

enum {
    /// The worklet's WIRE_WINDOW_COUNT. The game's copy of a cache has the usual number.
    WORKLET_WINDOW_COUNT = 32,
    OPENING_WINDOW_COUNT = 2 ///< Those that bell_reader_ask_for_start asks for.
};

/// How a stream's cache starts.
typedef struct stream_opening {
    wire_stream stream;
    uint32_t has_failed;
    uint64_t last_serial, tickets[OPENING_WINDOW_COUNT];
} stream_opening;

/// What render has written to its copy of a stream's cache or of a ring.
typedef struct feed_news {
    uint32_t resource, played;
    uint32_t has_failed, failure_count;     ///< The second counts the parcels that told of one.
    uint64_t tickets[WORKLET_WINDOW_COUNT]; ///< Of the windows that it waits for, or 0.
} feed_news;

/// The mixer's report follows the feeds.
typedef struct bulletin {
    uint32_t feed_count, report_bytes;
    feed_news feeds[];
} bulletin;

static inline const wire_report *bell_bulletin_report(const bulletin *news) {
    return (const wire_report *)(news->feeds + news->feed_count);
}

#endif

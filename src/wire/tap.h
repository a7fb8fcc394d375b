// Taps: their resources, their commands and their section of a report.
//
// Render keeps each tap's newest window. Control says how far it has read, and a report holds what came after
// that, so reports are short while the game keeps up, and any one of them completes the window.
#ifndef BELL_WIRE_TAP_H
#define BELL_WIRE_TAP_H

#include "wire/packet.h"

#include "base/assert.h"

#include <bellcote/tap.h>

/// The frames in a chunk, which is also the shortest window.
enum {
    WIRE_CHUNK_FRAMES = 32
};

/// A ring of chunks holds frame f in chunk f / WIRE_CHUNK_FRAMES, wrapping round.
typedef struct wire_chunk {
    float mono[WIRE_CHUNK_FRAMES];
    float mean_square, peak; ///< Over the channels, which could cancel in `mono`.
} wire_chunk;

/// The taps on one voice or bus: a zeroed resource.
typedef struct tap_set {
    uint32_t first_resource;
} tap_set;

/// A tap's resource starts with this. Then come a ring of chunks and any loudness_meter.
typedef struct wire_tap {
    uint32_t set_resource;
    bell_tap_point point;
    int32_t channel;
    uint32_t chunk_count;  ///< A power of two, and at least a block's worth.
    uint32_t meter_offset; ///< In bytes from the start of the resource, or 0 for no meter.
    // The rest is render's own, and starts at zero.
    uint32_t next_resource; ///< In its set.
    float max_peak;
    uint32_t has_heard; ///< In this block.
    wire_chunk chunks[];
} wire_tap;

typedef enum wire_tap_operation {
    WIRE_TAP_PLACE, ///< wire_tap_place. The target is a number below BELL_MAX_TAPS.
    WIRE_TAP_SEEN,  ///< wire_tap_seen
} wire_tap_operation;

/// Gives a number to a tap, and ends whichever had it.
typedef struct wire_tap_place {
    wire_command command;
    uint32_t resource; ///< 0 for none.
    uint32_t unused;
} wire_tap_place;

typedef struct wire_tap_seen {
    wire_command command;
    uint64_t frame; ///< Control has every chunk before it.
} wire_tap_seen;

/// A report has one of these for each tap.
typedef struct wire_tap_report {
    uint32_t number;
    uint32_t chunk_count; ///< They end at the report's frame.
    float max_peak, momentary_lufs, short_term_lufs, integrated_lufs, range_lu;
    uint32_t unused;
    wire_chunk chunks[];
} wire_tap_report;

static inline size_t bell_tap_report_bytes(uint32_t chunk_count) {
    return sizeof(wire_tap_report) + chunk_count * sizeof(wire_chunk);
}

/// Where in a ring of `chunk_count` the chunk lies that starts `age` chunks before `frame`.
static inline uint32_t bell_chunk_index(uint64_t frame, uint32_t age, uint32_t chunk_count) {
    BELL_ASSERT(chunk_count && !(chunk_count & (chunk_count - 1)));
    return ((uint32_t)(frame / WIRE_CHUNK_FRAMES) - age) & (chunk_count - 1);
}

#endif

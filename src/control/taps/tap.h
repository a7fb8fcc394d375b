// Taps: meters and analysers on voices and buses.
//
// Render writes what passes a tap into a ring of short chunks, and each report carries the chunks that
// control has not seen. Control keeps a copy of the ring, and computes spectra and levels from it on the
// game's thread when the game asks.
#ifndef BELL_CONTROL_TAPS_TAP_H
#define BELL_CONTROL_TAPS_TAP_H

#include "base/pool.h"
#include "control/core/inserts.h"
#include "dsp/analysis/spectrum.h"
#include "wire/report.h"
#include "wire/tap.h"

/// The taps on one bus or voice. It exists only while there are some.
typedef struct tap_group {
    inserts *holder;
    uint32_t channel_count; ///< The most channels that the tapped signal can have.
    struct tap_record *first;
    uint32_t resource; ///< A tap_set.
} tap_group;

/// All that a tap has heard since it started, in one allocation.
typedef struct tap_history {
    uint32_t resource;       ///< Render's wire_tap.
    uint64_t start_sequence; ///< Reports from before this packet are about another tap.
    uint64_t band_frame;     ///< When the bands were last updated.
    bell_levels levels;      ///< From the newest report, but for `rms` and `peak`.
    spectrum *analyser;
    float *window; ///< Scratch, for the samples in order.
    float bands[BELL_MAX_BANDS];
    uint32_t chunk_count;
    wire_chunk chunks[]; ///< A copy of render's ring, up to the engine's frame.
} tap_history;

typedef struct tap_record {
    bell_tap handle; ///< Its index is the tap's number.
    bell_tap_options options;
    tap_group *group;
    struct tap_record *next; ///< In its group.
    tap_history *history;
} tap_record;

/// All zero is an empty store.
typedef struct tap_store {
    handle_pool pool;
    uint64_t changed_bits[BELL_MAX_TAPS / 64]; ///< By number.
    size_t report_bytes;
} tap_store;

/// The record of a handle. A NULL engine is refused.
bell_result bell_tap_resolve(bell_engine *engine, bell_tap tap, tap_record **record);

/// Adds a tap to a bus or a voice, whose sound has at most `channel_count` channels.
bell_result bell_tap_add(bell_engine *engine, inserts *holder, uint32_t channel_count,
                         const bell_tap_options *options, bell_tap *tap);

/// The resource of a group, or 0 for NULL.
static inline uint32_t bell_taps_resource(const tap_group *group) {
    return group ? group->resource : 0;
}

/// Whether a group, which may be NULL, has a tap at `point`.
bool bell_taps_are_at(const tap_group *group, bell_tap_point point);

/// Ends a group's taps and takes it from its owner. NULL is allowed.
void bell_tap_group_free(bell_engine *engine, tap_group *group);

/// Takes the taps' section of a report.
void bell_taps_receive(bell_engine *engine, const wire_report *report);

/// An upper bound on the bytes that bell_taps_write appends.
size_t bell_taps_packet_bytes(const bell_engine *engine);

/// Appends what changed.
void bell_taps_write(bell_engine *engine, wire_packet *packet);

/// The most that the taps' section of a report can take, once render has the packet just written.
size_t bell_taps_report_bytes(const bell_engine *engine);

/// Frees the store, after the voices and buses have freed their groups.
void bell_taps_destroy(bell_engine *engine);

#endif

// A report: what render tells control, as plain bytes. It is a header, the slots, the buses' clocks, and
// then the taps' section.
//
// A report states how things are, not what happened, so only the newest matters and none can be missed.
#ifndef BELL_WIRE_REPORT_H
#define BELL_WIRE_REPORT_H

#include <stdint.h>

typedef struct wire_report {
    uint64_t sequence; ///< Of the last packet applied.
    uint64_t frame;    ///< The first frame that is not yet mixed.
    uint64_t clipped_block_count, fault_count;
    uint32_t slot_count, tap_bytes;
    uint32_t clock_count, unused; ///< There are none until a bus has been paused or given a rate.
} wire_report;

enum {
    WIRE_SLOT_ENDED = 1,      ///< It has nothing more to play.
    WIRE_SLOT_SILENCED = 2,   ///< The fade to virtual or to a pause is over.
    WIRE_SLOT_BUFFERING = 4,  ///< It waits for its feed.
    WIRE_SLOT_STOPS = 8,      ///< It has a stop, and reports its frame.
    WIRE_SLOT_REROUTING = 16, ///< It is paused in a crossfade between buses.
};

/// Means something only once the packet that started the slot has been applied.
typedef struct wire_slot_report {
    uint64_t position;
    uint32_t flags, underrun_count;
    uint64_t stop_frame; ///< Only render knows just how long that has been put off.
} wire_slot_report;

typedef struct wire_clock_report {
    uint64_t lag; ///< Behind `frame`. It wraps, for a clock that leads.
    uint32_t bus_resource;
    uint16_t bus_index;
    uint8_t is_stopped;
    uint8_t overrun_blocks; ///< For which it ran on after its pause.
} wire_clock_report;

static inline const wire_slot_report *bell_report_slots(const wire_report *report) {
    return (const wire_slot_report *)(report + 1);
}

static inline const wire_clock_report *bell_report_clocks(const wire_report *report) {
    return (const wire_clock_report *)(bell_report_slots(report) + report->slot_count);
}

static inline const void *bell_report_taps(const wire_report *report) {
    return bell_report_clocks(report) + report->clock_count;
}

#endif

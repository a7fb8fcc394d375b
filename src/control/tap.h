// Taps on voices and buses.
#ifndef BELL_CONTROL_TAP_H
#define BELL_CONTROL_TAP_H

#include "wire/packet.h"
#include "wire/report.h"

/// The taps on one bus or voice.
typedef struct tap_group tap_group;

/// All zero is an empty store.
typedef struct tap_store {
    uint32_t count;
} tap_store;

/// Ends a group along with its owner: the next packet must end render's use of it. NULL is allowed.
void bell_tap_group_free(bell_engine *engine, tap_group *group);

/// Takes the taps' section of a report.
void bell_taps_receive(bell_engine *engine, const wire_report *report);

/// At least the room that bell_taps_write needs.
size_t bell_taps_packet_bytes(const bell_engine *engine);

/// Appends what changed.
void bell_taps_write(bell_engine *engine, wire_packet *packet);

/// The most that the taps' section of a report can take, once render has the packet just written.
size_t bell_taps_report_bytes(const bell_engine *engine);

/// Frees the store, after the voices and buses have freed their groups.
void bell_taps_destroy(bell_engine *engine);

#endif

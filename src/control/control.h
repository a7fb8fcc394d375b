// What a host needs of the control half. The rest of it is the public API.
//
// Control runs on the game's thread and knows every voice. It sends render packets of changes, and gets back
// reports of the mixer's state. A host runs each update in five steps: begin, receive the newest report if
// there is one, advance, compose a packet if there is room to send one, and end.
#ifndef BELL_CONTROL_CONTROL_H
#define BELL_CONTROL_CONTROL_H

#include "base/memory.h"
#include "wire/config.h"
#include "wire/packet.h"
#include "wire/report.h"

#include <bellcote/engine.h>

/// A packet on its way, in memory that is reused. All zero is an empty one.
typedef struct outgoing_packet {
    BELL_ARRAY(uint64_t) words;  ///< The wire_packet.
    BELL_ARRAY(void *) memories; ///< The memory of each WIRE_BIND in it.
    size_t report_bytes;         ///< The room that reports need once it has been applied.
    void **table;                ///< Unless NULL, for bell_mixer_move_table before it is applied.
    uint32_t table_room;
} outgoing_packet;

/// A hook that sees each packet for render, on the game's thread. A capture records through it.
typedef struct control_observer control_observer;
struct control_observer {
    /// A packet has been composed. Render has yet to touch the resources that it binds.
    void (*packet)(control_observer *self, const wire_packet *packet);
};

/// Checks the options and makes the control half.
bell_result bell_control_create(const bell_engine_options *given, bell_engine **made, bell_error *error);

/// Stops the cues' loops, and fires BELL_EVENT_CLOSING.
void bell_control_announce_closing(bell_engine *engine);

/// Frees it and every resource. Render must have stopped.
void bell_control_destroy(bell_engine *engine);

/// Starts an update and moves game time on.
bell_result bell_control_begin(bell_engine *engine, double elapsed_seconds);

/// Takes in a report. One that is no newer than the last changes nothing.
void bell_control_receive(bell_engine *engine, const wire_report *report);

/// Advances loads, streams, voices, effects and buses to the present, and fires their events.
void bell_control_advance(bell_engine *engine);

/// The end of bell_control_advance: works out what follows from the game's changes, for bell_control_compose.
void bell_control_settle(bell_engine *engine);

/// Ranks the voices and writes all that changed. The packet must then be sent. On failure the changes stay
/// marked.
bell_result bell_control_compose(bell_engine *engine, outgoing_packet *outgoing);

/// Ends an update.
void bell_control_end(bell_engine *engine);

/// Frees a packet's memory.
void bell_outgoing_free(outgoing_packet *outgoing, const bell_allocator *allocator);

#endif

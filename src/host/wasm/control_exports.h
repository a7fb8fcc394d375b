// The control half, which runs beside the game. JavaScript carries bytes between it and the instance that
// renders, and needs to know nothing of what they mean.
//
// After bell_open, send the configuration. Before each bell_update, hand in the newest report, if one has
// come. After it, take the outgoing message and send it.
#ifndef BELL_HOST_WASM_CONTROL_EXPORTS_H
#define BELL_HOST_WASM_CONTROL_EXPORTS_H

#include "host/wasm/export.h"

#include <bellcote/engine.h>

/// What the worklet must be sent after an update: a packet, and the resources that it binds. It is valid
/// until the next bell_update.
typedef struct packet_message {
    byte_span packet;
    size_t report_bytes; ///< For bell_worklet_apply.
    size_t resource_count;
    /// Their bytes last until a report shows that the packet was applied, so they can be copied in pieces.
    byte_span *resources;
    uint32_t *resource_ids;
} packet_message;

/// The bytes for bell_worklet_open.
BELL_EXPORT(bell_page_config) const byte_span *bell_page_config(bell_engine *engine);

/// Where to copy a report of `byte_count` bytes for the next bell_update to read, or NULL if memory is short.
BELL_EXPORT(bell_page_report_room) void *bell_page_report_room(bell_engine *engine, size_t byte_count);

/// What bell_update left to be sent, or NULL. Until it is taken, changes stay marked and go with a later one.
BELL_EXPORT(bell_page_take_message) const packet_message *bell_page_take_message(bell_engine *engine);

/// The memory of a resource, or NULL once it has been freed.
BELL_EXPORT(bell_page_resource) const void *bell_page_resource(bell_engine *engine, uint32_t id);

/// Tells the engine that its context renders offline, so that a mixer which stands still has not stalled.
BELL_EXPORT(bell_page_set_offline) void bell_page_set_offline(bell_engine *engine);

/// Sets what the worklet has measured, for bell_status.
BELL_EXPORT(bell_page_set_load)
void bell_page_set_load(bell_engine *engine, float load, float worst_block_seconds);

/// Keeps an offline engine's loads on demand from blocking, since its calls are not made again.
BELL_EXPORT(bell_page_open_in_background) void bell_page_open_in_background(bell_engine *engine);

/// Composes a packet between updates. No report is read and no time passes, so the game sees nothing of it
/// but that its voices have been ranked. It gives false, and leaves all to the next update, if the packet
/// would bind more than `most_bytes`.
BELL_EXPORT(bell_page_compose_early) bool bell_page_compose_early(bell_engine *engine, size_t most_bytes);

/// Makes a voice as it was straight after its play. The mixer must not have played any of it. If it
/// `replans`, a tree also takes its decisions again.
BELL_EXPORT(bell_page_take_back)
void bell_page_take_back(bell_engine *engine, bell_voice voice, bool replans);

/// Pauses all sound, apart from the game's own pauses, or lets it go on.
BELL_EXPORT(bell_page_hold) void bell_page_hold(bell_engine *engine, bool is_held);

/// Keeps bell_bus_stop_voices from a clip's voices.
BELL_EXPORT(bell_page_spare_clip) void bell_page_spare_clip(bell_engine *engine, bell_clip clip);

/// Sets the device's state, and may fire its event. `error` may be NULL.
BELL_EXPORT(bell_page_set_device)
void bell_page_set_device(bell_engine *engine, bell_device_state state, const bell_error *error,
                          bool announces);

#endif

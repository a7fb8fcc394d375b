// The render half, which runs in an AudioWorklet. Its message handler copies bytes into memory from
// bell_worklet_allocate and applies them. Its `process` calls only bell_worklet_fill, which never allocates.
//
// An allocation may grow the module's memory, which detaches JavaScript's views of it.
#ifndef BELL_HOST_WASM_RENDER_EXPORTS_H
#define BELL_HOST_WASM_RENDER_EXPORTS_H

#include "host/wasm/export.h"
#include "wire/config.h"
#include "wire/packet.h"

typedef struct worklet worklet;

/// Memory that is aligned for any use, or NULL.
BELL_EXPORT(bell_worklet_allocate) void *bell_worklet_allocate(size_t byte_count);

/// Frees what bell_worklet_allocate gave.
BELL_EXPORT(bell_worklet_free) void bell_worklet_free(void *memory);

/// Makes a mixer from a copy of bell_page_config's bytes, or returns NULL if memory is short. It lasts as
/// long as the module. `speaker_count` is the channels that it is to give, which may differ from the
/// engine's.
BELL_EXPORT(bell_worklet_open) worklet *bell_worklet_open(const wire_config *config, uint32_t speaker_count);

/// Changes how many channels it fills, up to the count that it was opened with.
BELL_EXPORT(bell_worklet_set_speakers) void bell_worklet_set_speakers(worklet *self, uint32_t speaker_count);

/// Applies a copy of a packet_message. It takes over the resources and frees each when a packet unbinds it;
/// the packet and the list stay the caller's. If memory is short it returns false, and has done nothing.
BELL_EXPORT(bell_worklet_apply)
bool bell_worklet_apply(worklet *self, const wire_packet *packet, void *const *resources,
                        size_t report_bytes);

/// Mixes a block, and gives it as planar channels, one for each speaker.
BELL_EXPORT(bell_worklet_render) const float *bell_worklet_render(worklet *self);

/// Writes any number of frames, one channel after another. What is left of a block starts the next call.
BELL_EXPORT(bell_worklet_fill) void bell_worklet_fill(worklet *self, float *samples, uint32_t frame_count);

/// Within that call: how many of its frames come before the block that is being mixed.
BELL_EXPORT(bell_worklet_block_offset) uint32_t bell_worklet_block_offset(const worklet *self);

/// Makes each stream ask for its windows, as the next block would.
BELL_EXPORT(bell_worklet_plan_windows) void bell_worklet_plan_windows(worklet *self);

/// The bytes for bell_page_report_room, valid until the next call here. NULL before the first packet.
BELL_EXPORT(bell_worklet_report) const byte_span *bell_worklet_report(worklet *self);

/// The memory of a resource, or NULL once it has been unbound.
BELL_EXPORT(bell_worklet_resource) void *bell_worklet_resource(worklet *self, uint32_t id);

#endif

// All the slots of a mixer.
#ifndef BELL_RENDER_SLOTS_H
#define BELL_RENDER_SLOTS_H

#include "render/state.h"

/// Applies a WIRE_SLOTS command.
void bell_slots_apply(mixer *mix, const wire_command *command);

/// Shows an observer every slot that plays a stream or a ring.
void bell_slots_show_feeds(const mixer *mix, mixer_observer *observer);

/// Has the slots heed what has changed in their clocks and buses since the last block.
void bell_slots_begin_block(mixer *mix);

/// Adds one block of every slot in use to its buses.
void bell_slots_mix(mixer *mix);

/// Drops every route to a bus that is going away. Only routes that are fading out can still lead there.
void bell_slots_forget_bus(mixer *mix, const mix_bus *bus);

/// Writes the report of each slot in use, at its number.
void bell_slots_report(const mixer *mix, wire_slot_report *reports);

#endif

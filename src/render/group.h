// Slots that are groups. Each is a clock and a gain for its parts, and a submix if it has an input.
//
// A block has three steps. The groups set their clocks, outermost first. The other slots are mixed. Then the
// groups are, innermost first, each with what its parts have added to its input.
#ifndef BELL_RENDER_GROUP_H
#define BELL_RENDER_GROUP_H

#include "render/slot.h"

/// Readies the group's own state, in a slot that has been started. Its clock shows `tick`.
void bell_group_start(const mixer *mix, slot *voice, uint64_t tick);

/// Before the first step: keeps the root of a streamed slot from starting until that is primed.
void bell_group_await_stream(const mixer *mix, const slot *voice);

/// The first step, for this group and any above it that have not had it.
void bell_group_begin_block(mixer *mix, slot *voice);

/// The last step, for every group that had the first.
void bell_groups_end_block(mixer *mix);

#endif

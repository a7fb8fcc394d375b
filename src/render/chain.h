// Runs an ordered chain of effects over a bus or a voice.
#ifndef BELL_RENDER_CHAIN_H
#define BELL_RENDER_CHAIN_H

#include "render/mixer.h"

/// A block, which control builds.
typedef struct effect_chain effect_chain;

/// Applies a WIRE_EFFECTS command.
void bell_chains_apply(mixer *mix, const wire_command *command);

/// Processes a block of planar channels in place. `is_silent` promises that they are all zero. Returns false
/// if the result is all zero and no tail is still to come.
bool bell_chain_process(mixer *mix, effect_chain *chain, float *samples, bool is_silent);

/// Forgets every tail, for a voice that comes back from being virtual.
void bell_chain_reset(mixer *mix, effect_chain *chain);

#endif

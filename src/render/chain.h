// Runs an ordered chain of effects over a bus or a voice.
#ifndef BELL_RENDER_CHAIN_H
#define BELL_RENDER_CHAIN_H

#include "dsp/archive.h"
#include "render/mixer.h"

/// A resource, which control builds.
typedef struct effect_chain effect_chain;

/// Applies a WIRE_EFFECTS command.
void bell_chains_apply(mixer *mix, const wire_command *command);

/// Processes a block of planar channels in place. `is_silent` promises that they are all zero. Returns false
/// if the result is all zero and no tail is still to come.
bool bell_chain_process(mixer *mix, effect_chain *chain, float *samples, bool is_silent);

/// In place of a block, for a chain whose clock is stopped: its tails and its ramps stay as they are.
void bell_chain_stand_still(mixer *mix, effect_chain *chain);

/// Takes a bus's output, after its fader, for the side chains that listen to it. Skip it for silence.
void bell_chain_publish(mixer *mix, const effect_chain *chain, const float *samples);

/// Whether any side chain listens to its bus.
bool bell_chain_has_listeners(const effect_chain *chain);

/// The gain that its ducks will have at the end of this block, for sound that goes round the chain. Call it
/// before the chain is processed.
float bell_chain_ducking(mixer *mix, effect_chain *chain);

/// Lets a bus's ducks follow their side chains. Call it on every block, before the chain is processed or not.
void bell_chain_listen(mixer *mix, effect_chain *chain);

/// Forgets every tail, and lets the next edits apply without fades. For a chain whose owner was silent.
void bell_chain_reset(mixer *mix, effect_chain *chain);

/// Appends the arrangement that gives an empty chain, of resource `id`, these members in their present order.
void bell_chain_describe(const effect_chain *chain, wire_packet *packet, uint32_t id, uint32_t bus_resource);

/// Saves what that arrangement leaves out, or loads it into a chain that has had the arrangement.
void bell_chain_archive(archive *store, effect_chain *chain);

#endif

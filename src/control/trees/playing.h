// The voices that play trees: their life from a cue's play to their end.
#ifndef BELL_CONTROL_TREES_PLAYING_H
#define BELL_CONTROL_TREES_PLAYING_H

#include "control/cues/cue.h"
#include "control/dials/dial.h"

struct playing_tree;

/// Gets all that a play of a cue's tree needs, and the clip to play. The cue must have been surveyed.
bell_result bell_tree_prepare(bell_engine *engine, cue_record *cue, bool is_made_to_loop, uint64_t seed,
                              struct playing_tree **made, clip_record **clip);

/// Gives that to the voice that has been made.
void bell_tree_begin(bell_engine *engine, struct playing_tree *tree, voice_record *voice);

/// Forgets the plan of a voice that has not been heard, so that its dials count as if it had been played with
/// them. Any other voice than a tree's is left alone.
void bell_tree_unplan(bell_engine *engine, voice_record *voice);

/// Frees it, for a play that was dropped or a voice that is gone. NULL is allowed.
void bell_tree_end(bell_engine *engine, struct playing_tree *tree);

/// Whether the play of such a voice had it loop.
bool bell_tree_is_made_to_loop(const voice_record *voice);

/// Whether a tree's voice is between sounds. If a switch has no child to play, `*dial` is its dial, or else
/// NULL.
bool bell_tree_is_resting(const bell_engine *engine, const voice_record *voice, const dial_record **dial);

/// Gives the voices that loop a cue's tree to the cue that has taken its name, if that is a tree too.
void bell_trees_hand_over(bell_engine *engine, cue_record *old);

#endif

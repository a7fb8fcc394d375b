// The "sound" of a bank's cue, and the values of dials that a voice may have.
#ifndef BELL_DOCUMENTS_BANK_TREES_H
#define BELL_DOCUMENTS_BANK_TREES_H

#include "documents/bank/revision.h"

extern const field_shape bell_node_shape;

/// For a "sound" whose nodes have the right form: records what the engine would refuse in it.
void bell_check_tree(const field *sound);

/// Loads the files of a tree, as a section's `prepare` must.
void bell_prepare_tree(const field *sound);

/// Reads a checked tree into `memory`. A failure is recorded and gives NULL.
const bell_node_options *bell_read_tree(const field *sound, arena *memory);

/// Records a problem if a bank defines the dial, and the string at `state` is none of its states.
void bell_check_state(const field *state, const char *dial);

/// The rule for the "dials" of a voice.
#define VOICE_DIALS_RULE                                                                                     \
    {                                                                                                        \
        "dials", RULE_MAP,                                                                                   \
            OF(.kind = RULE_FLOAT, WITHIN(FLOAT_RANGE), .may_be_name = true,                                 \
               .check = bell_check_dial_value),                                                              \
            .check = bell_check_dial_count                                                                   \
    }

void bell_check_dial_value(const field *at);
void bell_check_dial_count(const field *map);

/// Reads those, and returns how many there are.
uint32_t bell_read_dial_values(const field *voice, bell_dial_value values[BELL_MAX_PLAY_DIALS]);

#endif

// The "sound" of a bank's cue, and the values of dials that a voice may have.
#ifndef BELL_DOCUMENTS_BANK_TREES_H
#define BELL_DOCUMENTS_BANK_TREES_H

#include "documents/bank/revision.h"

extern const field_shape bell_node_shape;

/// For a "sound" whose nodes have the right form: adds its draft to the groundwork, or records what the
/// engine refuses in it.
void bell_draft_tree(const field *sound);

/// Checks for a node's "file" and "recipe", which add it to the groundwork's sources.
void bell_note_tree_file(const field *file);
void bell_note_tree_recipe(const field *recipe);

/// What a draft has for the clip of a "file", or of a string that names one. A failure is recorded and gives
/// null.
bell_clip bell_number_tree_file(const field *file);
bell_clip bell_number_tree_clip(const field *name);

/// Loads the files of all the trees, as a section's `prepare` must.
void bell_prepare_trees(const field *cues);

/// Declares the cues of a section, which come first in `list` and in their order, with their drafts.
void bell_declare_with_trees(const field *cues, const bell_cue_declaration *list, size_t count);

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

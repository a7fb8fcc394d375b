// Groundwork: what the check of a document leaves for the steps after it.
//
// Its trees become drafts, and their clips are listed, each once. A load in the background also checks its
// long sections ahead, a slice in each update. The check in its last update then passes over the members that
// were faultless, as long as the rest of the engine still has and lacks the same names.
#ifndef BELL_DOCUMENTS_BANK_GROUNDWORK_H
#define BELL_DOCUMENTS_BANK_GROUNDWORK_H

#include "documents/bank/revision.h"

/// Whether another bank or the game had a name, when a check asked.
typedef struct name_answer {
    const char *section, *name;
    game_has *has;
    bool is_taken;
} name_answer;

/// What a string or a recipe in a tree stands for.
typedef enum source_kind {
    SOURCE_FILE, ///< This and the next have a kind after them for each storage but BELL_STORAGE_AUTO.
    SOURCE_STREAM = SOURCE_FILE + BELL_STORAGE_ENCODED + 1,
    SOURCE_NAME = SOURCE_STREAM + BELL_STORAGE_ENCODED + 1,
    SOURCE_RECIPE,
} source_kind;

typedef struct tree_source {
    source_kind kind;
    const field *place; ///< Where it first stands. It has no `file`.
} tree_source;

typedef struct groundwork {
    arena memory;
    bell_tree_draft **drafts; ///< By a cue's index, with room for the cues that are removed. May be NULL.
    uint32_t draft_count;
    BELL_ARRAY(tree_source) sources;        ///< In the order of the drafts' clips.
    id_table source_numbers[SOURCE_RECIPE]; ///< By kind: from a string to its place there, counted from 1.

    uint32_t section_index, member_index; ///< Of the next to check ahead.
    const char *last_member;
    BELL_ARRAY(name_answer) answers;
    id_table doubtful; ///< The names of the members that had a problem or a warning.
    bool lacks_memory; ///< Then one of those two has a gap.
} groundwork;

/// A revision's groundwork, which is made if it has none. A failure is recorded and gives NULL.
groundwork *bell_groundwork_of(const field *at);

/// NULL is allowed.
void bell_groundwork_close(bell_engine *engine, groundwork *work);

/// Checks the next slice of a section, and returns whether that was its last.
bool bell_check_slice(const field *section, const field_rule *rule);

/// Notes an answer that a check ahead has had.
void bell_groundwork_note(const revision *from, name_answer answer);

/// If all those answers still hold, has the revision's check pass over what was faultless, and returns true.
bool bell_groundwork_trust(revision *next);

/// Asks whether another bank or the game has a name.
bool bell_revision_finds_outside(const revision *from, const char *section, const char *name, game_has *has);

enum {
    /// A slice ends after about so many values, which take under half a millisecond.
    SLICE_VALUES = 256,
    /// A section so long that it would need more slices than this has longer ones. The update that commits it
    /// is longer still, and the load is over sooner.
    MOST_SLICES = 16,
};

#endif

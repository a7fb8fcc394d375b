// A cue's tree as it is stored: a checked copy of the game's nodes. run.h plays one.
#ifndef BELL_CONTROL_TREES_NODE_H
#define BELL_CONTROL_TREES_NODE_H

#include "asset/synth/recipe.h"
#include "base/arena.h"
#include "base/curve.h"
#include "base/random.h"
#include "base/sha256.h"
#include "control/clips/clip.h"
#include "control/dials/dial.h"

struct cue_record;

enum {
    /// The numbers that are members of bell_node_options.
    NODE_NUMBER_COUNT = BELL_NODE_NUMBER_HEIGHT + 1
};

/// A filter has become a variation of the effect that stands for it.
typedef struct tree_variation {
    bell_node_number number;
    uint32_t index;
    bell_parameter parameter;
    dial_record *dial; ///< NULL for a random range.
    curve_view line;
    double low, high;
} tree_variation;

/// What a node and all beneath it could do, also through other cues.
typedef struct node_summary {
    bool is_endless;       ///< It plays until it is released.
    bool has_endless_body; ///< It would, apart from its own `loop`, `count` and `duration`.
    bool has_placed;       ///< A scatter gives its sounds places of their own.
    bool has_streams;
    bool has_sound;  ///< Some clip has not failed.
    bool is_loading; ///< A play would have to wait.
    uint32_t channel_count, depth;
    double sound_count;  ///< At once.
    double scatter_rate; ///< Starts in a second.
    double seconds; ///< The longest that it could last at its highest rate. Infinity if that is not known.
} node_summary;

typedef struct tree_node {
    /// It points to the tree's own copies, apart from `nodes`, `variations` and `recipe`. Its `effects` begin
    /// with the filters.
    bell_node_options options;
    struct tree_node *children;
    tree_variation *variations;
    uint32_t varied_bits;       ///< By bell_node_number.
    bool needs_group;           ///< What it does to its children takes a clock or a gain of their own.
    bool has_ranges;            ///< Of a switch: some child has a `from`.
    bool has_weights;           ///< Of a random: some child has a `weight`.
    dial_record *dial;          ///< Of a switch.
    id_table states;            ///< Of a switch: from a child's `when` to its index plus 1.
    struct tree_node *fallback; ///< Of a switch: the child that plays if no other suits, or NULL.
    recipe_plan *plan;
    bell_clip forms[2]; ///< As in a cue_record.
    uint64_t shape;     ///< A digest of all that a voice cannot glide to. Only the root's has the clips.
    node_summary summary;

    // What a random or a stepping sequence has picked, over all the plays.
    uint64_t pick_count;
    uint64_t last_pick; ///< Its parent's `pick_count` once that last picked it, or 0.
    double dealt_count; ///< Its plays in this round of a shuffle, less the fraction owed from the last round.
} tree_node;

typedef struct sound_tree {
    arena memory;
    tree_node *nodes; ///< The first is the root. Trees of one shape have them in the same order.
    uint32_t node_count;
    sha256_digest digest;          ///< Of all that it was made from, but for its clips.
    BELL_ARRAY(bell_clip *) clips; ///< Where each clip and response lies in its nodes.
    uint32_t held_count;           ///< It has a hold on so many of the first of those.

    // The last survey.
    uint64_t surveyed_at; ///< It holds while the engine's bell_tree_generation is this.
    bool is_complete;     ///< It met no unknown name.
    bool is_in_survey;
    BELL_ARRAY(dial_record *) switch_dials; ///< Each once, with those in the cues that it plays.
} sound_tree;

/// A number that is not varied. BELL_INHERIT stands for none.
static inline double bell_node_constant(const tree_node *node, bell_node_number number) {
    double value;
    memcpy(&value, (const char *)&node->options + offsetof(bell_node_options, gain) + number * sizeof value,
           sizeof value);
    return value;
}

_Static_assert(offsetof(bell_node_options, height) - offsetof(bell_node_options, gain) ==
                   BELL_NODE_NUMBER_HEIGHT * sizeof(double),
               "a node's numbers must lie in the order of bell_node_number");

/// The variation of one of those numbers, or NULL.
static inline const tree_variation *bell_node_variation(const tree_node *node, bell_node_number number) {
    const tree_variation *variation = node->varied_bits >> number & 1 ? node->variations : NULL;
    while (variation && variation->number != number)
        variation++;
    return variation;
}

/// Whether such a number is varied, or is not its default.
bool bell_node_has(const tree_node *node, bell_node_number number);

/// The least and the most that such a number can be.
void bell_node_extremes(const tree_node *node, bell_node_number number, double *least, double *most);

static inline bool bell_node_is_leaf(const tree_node *node) {
    return node->options.kind <= BELL_NODE_RECIPE;
}

// check.c

/// Checks a tree in all that needs no engine, and counts its nodes.
bell_result bell_tree_check(const bell_node_options *root, uint32_t *node_count, bell_error *error);

/// The node at `index` of the game's array, completed with the defaults. It must have been checked.
bell_node_options bell_node_at(const bell_node_options *nodes, uint32_t index);

/// Prefixes an error with a node's place, such as "sound.layers[1]", unless `result` is BELL_OK. Returns
/// `result`.
bell_result bell_node_blame(const sound_tree *tree, const tree_node *node, bell_result result,
                            bell_error *error);

/// Fails if a clip's node could start, or start its loop, past the end of a clip that is ready.
bell_result bell_node_check_range(const tree_node *node, const clip_record *clip, bell_error *error);

// copy.c

/// Copies a tree, with no look at its clips or buses. On failure a tree that was made is the caller's to
/// free.
bell_result bell_tree_copy(bell_engine *engine, const bell_node_options *root, sound_tree **made);

// bind.c

/// Checks a copy's clips and buses, and takes a hold on each clip. Its recipes have yet to be rendered.
bell_result bell_tree_bind(bell_engine *engine, sound_tree *tree);

/// Gives a draft the clips that its numbers stand for.
bell_result bell_tree_find_clips(bell_engine *engine, sound_tree *draft, const bell_clip *clips,
                                 size_t clip_count);

/// Whether two trees, which may be NULL, were made from the same.
bool bell_trees_are_equal(const sound_tree *a, const sound_tree *b);

/// Renders each recipe in the form in which it usually plays.
bell_result bell_tree_render(bell_engine *engine, sound_tree *tree);

// free.c

/// NULL is allowed.
void bell_tree_free(bell_engine *engine, sound_tree *tree);

// survey.c

/// Finds the cue that a name will have, or NULL.
typedef struct cue_record *cue_finder(bell_engine *engine, const char *name, void *user);

/// Brings the summaries in a cue's tree up to date, and fails past a limit. An unknown cue, dial or state is
/// an error only if it `is_strict`.
bell_result bell_tree_survey(bell_engine *engine, struct cue_record *cue, bool is_strict);

/// Checks the limits for a cue that is about to be declared, among the cues that `find` gives.
bell_result bell_tree_survey_ahead(bell_engine *engine, struct cue_record *cue, cue_finder *find, void *user);

// pick.c

/// Reads a child's weight.
typedef double weight_reader(const tree_node *child, void *user);

/// The child that a random plays next, or NULL.
tree_node *bell_node_pick(tree_node *node, random_source *random, weight_reader *weigh, void *user);

/// The child that a stepping sequence plays next.
tree_node *bell_node_step(tree_node *node);

/// Takes back a pick or a step, whose child was never heard.
void bell_node_undo_pick(tree_node *node, tree_node *child);

/// A switch's child for a dial's value and its state, which may be NULL. NULL if there is none.
tree_node *bell_node_switch(const tree_node *node, double value, const char *state);

/// Forgets what has been picked.
void bell_tree_rewind(sound_tree *tree);

#endif

// Trees made by chance, for property tests.
#ifndef TEST_SUPPORT_RANDOM_TREE_H
#define TEST_SUPPORT_RANDOM_TREE_H

#include "base/random.h"

#include <bellcote/cue.h>

enum {
    RANDOM_TREE_NODES = 24
};

/// What a tree may be made of, and room for it. Set the fields down to `is_wild`, and zero the rest.
typedef struct random_tree {
    random_source *random;
    const bell_clip *clips;
    uint32_t clip_count;
    const char *dial;
    const char *cue; ///< For a node to play, or NULL.
    const char *bus; ///< For a node to send to, or NULL.
    bool has_effects;
    /// Its numbers may be extreme, and what it picks may depend on the order in which it is planned.
    bool is_wild;

    bell_node_options nodes[RANDOM_TREE_NODES];
    bell_variation variations[RANDOM_TREE_NODES][4];
    bell_shaped_point points[RANDOM_TREE_NODES][4][2];
    bell_send sends[RANDOM_TREE_NODES];
    bell_effect_options effects[RANDOM_TREE_NODES];
    uint32_t node_count;
} random_tree;

/// Makes one, and returns its root.
const bell_node_options *random_tree_grow(random_tree *tree);

#endif

// Which child a random, a stepping sequence or a switch plays.
#include "control/trees/node.h"

#include "base/maths.h"

#include <float.h>

// How strongly a child is to be avoided. Only those with the least are in the draw.
typedef enum objection {
    OBJECTION_NONE,
    OBJECTION_RECENT = 1,
    OBJECTION_DEALT = 2, ///< It has played in this round of a shuffle.
    OBJECTION_LOADING = 4,
    OBJECTION_FAILED = 8,
    OBJECTION_WEIGHTLESS = 16,
} objection;

static uint32_t objection_to(const tree_node *node, const tree_node *child, double weight) {
    const int32_t given = node->options.avoid_repeats;
    const uint32_t span = bell_min32(given == BELL_INHERIT ? !node->has_weights : (uint32_t)given,
                                     node->options.node_count - 1);
    return (child->last_pick && node->pick_count - child->last_pick < span ? OBJECTION_RECENT : 0) |
           (node->options.shuffle && child->last_pick > node->round_start ? OBJECTION_DEALT : 0) |
           (child->summary.is_loading ? OBJECTION_LOADING : 0) |
           (child->summary.has_sound ? 0 : OBJECTION_FAILED) | (weight > 0 ? 0 : OBJECTION_WEIGHTLESS);
}

tree_node *bell_node_pick(tree_node *node, random_source *random, weight_reader *weigh, void *user) {
    tree_node *picked = NULL;
    uint32_t least = OBJECTION_WEIGHTLESS - 1;
    double total = 0;
    // Each child in the draw takes the place of the one so far by its share of the weights so far.
    for (tree_node *child = node->children; child < node->children + node->options.node_count; child++) {
        const double weight = bell_node_has(child, BELL_NODE_NUMBER_WEIGHT) ? weigh(child, user) : 1;
        const uint32_t objections = objection_to(node, child, weight);
        if (objections > least)
            continue;
        total = objections < least ? weight : total + weight;
        least = objections;
        if (bell_random_between(random, 0, 1) * total < weight)
            picked = child;
    }
    if (!picked)
        return NULL;
    if (least & OBJECTION_DEALT)
        node->round_start = node->pick_count;
    picked->last_pick = ++node->pick_count;
    return picked;
}

tree_node *bell_node_step(tree_node *node) {
    return &node->children[node->pick_count++ % node->options.node_count];
}

tree_node *bell_node_switch(const tree_node *node, double value, const char *state) {
    const uint64_t number = state ? bell_table_get(&node->states, BELL_NAME_KEY(state)) : 0;
    if (number)
        return &node->children[number - 1];
    tree_node *best = node->fallback;
    for (uint32_t i = 0; node->has_ranges && i < node->options.node_count; i++) {
        tree_node *child = &node->children[i];
        // A dial's value is a float.
        if (child->options.from != -DBL_MAX && (float)child->options.from <= value &&
            (!best || child->options.from > best->options.from))
            best = child;
    }
    return best;
}

void bell_tree_rewind(sound_tree *tree) {
    for (tree_node *node = tree->nodes; node < tree->nodes + tree->node_count; node++)
        node->pick_count = node->round_start = node->last_pick = 0;
}

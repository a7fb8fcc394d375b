// Which child a random, a stepping sequence or a switch plays.
#include "control/trees/node.h"

#include "base/maths.h"

#include <float.h>
#include <math.h>

// Weights of 0.3 and 0.1 must give three plays and one, although their ratio rounds to less.
#define ROUNDING_SLACK 1e-6

// How strongly a child is to be avoided. Only those with the least are in the draw.
typedef enum objection {
    OBJECTION_NONE,
    OBJECTION_RECENT = 1,
    OBJECTION_DEALT = 2, ///< It has had its plays in this round of a shuffle.
    OBJECTION_LOADING = 4,
    OBJECTION_FAILED = 8,
    OBJECTION_WEIGHTLESS = 16,
} objection;

static uint32_t objection_to(const tree_node *node, const tree_node *child, double weight) {
    const int32_t given = node->options.avoid_repeats;
    const uint32_t span = bell_min32(given == BELL_INHERIT ? !node->has_weights : (uint32_t)given,
                                     node->options.node_count - 1);
    return (child->last_pick && node->pick_count - child->last_pick < span ? OBJECTION_RECENT : 0) |
           (child->summary.is_loading ? OBJECTION_LOADING : 0) |
           (child->summary.has_sound ? 0 : OBJECTION_FAILED) | (weight > 0 ? 0 : OBJECTION_WEIGHTLESS);
}

// NOLINTBEGIN(bugprone-macro-parentheses): `child` is declared
#define EACH_CHILD(child, node)                                                                              \
    for (tree_node *child = (node)->children; child < (node)->children + (node)->options.node_count; child++)
// NOLINTEND(bugprone-macro-parentheses)

static double weight_of(const tree_node *child, weight_reader *weigh, void *user) {
    return bell_node_has(child, BELL_NODE_NUMBER_WEIGHT) ? weigh(child, user) : 1;
}

// A round of a shuffle is a deck, in which the lightest child has one card and the others have them in
// proportion. A fraction of a card is kept for the next round. The counts follow from the weights as they are
// now, so a dial acts at once.
static double cards_left(const tree_node *child, double share) {
    return share - child->dealt_count + ROUNDING_SLACK;
}

static double lightest_weight(const tree_node *node, weight_reader *weigh, void *user) {
    double lightest = INFINITY;
    EACH_CHILD (child, node) {
        const double weight = weight_of(child, weigh, user);
        lightest = weight > 0 ? fmin(lightest, weight) : lightest;
    }
    return lightest;
}

static void start_round(tree_node *node, double lightest, weight_reader *weigh, void *user) {
    EACH_CHILD (child, node) {
        const double left = cards_left(child, weight_of(child, weigh, user) / lightest);
        child->dealt_count = left < 1 ? fmin(ROUNDING_SLACK - left, 0) : 0;
    }
}

tree_node *bell_node_pick(tree_node *node, random_source *random, weight_reader *weigh, void *user) {
    const double lightest = node->options.shuffle ? lightest_weight(node, weigh, user) : 1;
    tree_node *picked = NULL;
    uint32_t least = OBJECTION_WEIGHTLESS - 1;
    double total = 0;
    // Each child in the draw takes the place of the one so far by its share of the weights so far.
    EACH_CHILD (child, node) {
        double weight = weight_of(child, weigh, user);
        uint32_t objections = objection_to(node, child, weight);
        if (node->options.shuffle) {
            const double left = cards_left(child, weight / lightest);
            objections |= left < 1 ? OBJECTION_DEALT : 0;
            weight = floor(left < 1 ? weight / lightest + fmax(left, 0) : left);
        }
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
        start_round(node, lightest, weigh, user);
    picked->dealt_count += node->options.shuffle != 0;
    picked->last_pick = ++node->pick_count;
    return picked;
}

tree_node *bell_node_step(tree_node *node) {
    return &node->children[node->pick_count++ % node->options.node_count];
}

// When the child was picked before is lost, but that was too long ago to keep it out of the draw.
void bell_node_undo_pick(tree_node *node, tree_node *child) {
    node->pick_count--;
    child->last_pick = 0;
    child->dealt_count -= node->options.shuffle != 0;
}

tree_node *bell_node_switch(const tree_node *node, double value, const char *state) {
    const uint64_t number = state ? bell_table_get(&node->states, BELL_NAME_KEY(state)) : 0;
    if (number)
        return &node->children[number - 1];
    tree_node *best = node->fallback;
    for (uint32_t i = 0; node->has_ranges && i < node->options.node_count; i++) {
        tree_node *child = &node->children[i];
        if (child->options.from != -DBL_MAX && child->options.from <= value &&
            (!best || child->options.from > best->options.from))
            best = child;
    }
    return best;
}

void bell_tree_rewind(sound_tree *tree) {
    for (tree_node *node = tree->nodes; node < tree->nodes + tree->node_count; node++) {
        node->pick_count = node->last_pick = 0;
        node->dealt_count = 0;
    }
}

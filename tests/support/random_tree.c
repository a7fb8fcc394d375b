#include "support/random_tree.h"

static bool one_in(random_tree *tree, uint32_t odds) {
    return bell_random_below(tree->random, odds) == 0;
}

// Sets a number one time in `odds`: to a constant, a random range or a curve.
static void vary(random_tree *tree, bell_node_options *node, uint32_t odds, bell_node_number number,
                 double *member, float low, float high) {
    if (!one_in(tree, odds))
        return;
    const size_t index = (size_t)(node - tree->nodes);
    const float first = bell_random_between(tree->random, low, high),
                second = bell_random_between(tree->random, first, high);
    if (node->variation_count == 4 || one_in(tree, 2)) {
        *member = first;
        return;
    }
    bell_shaped_point *points = tree->points[index][node->variation_count];
    points[0] = (bell_shaped_point){0, second, BELL_SHAPE_EQUAL_POWER};
    points[1] = (bell_shaped_point){1, first, BELL_SHAPE_LINEAR};
    node->variations = tree->variations[index];
    tree->variations[index][node->variation_count++] =
        (bell_variation){.dial = one_in(tree, 2) ? tree->dial : NULL,
                         .points = points,
                         .point_count = 2,
                         .number = number,
                         .low = first,
                         .high = second};
}

#define VARY(odds, number, member, low, high)                                                                \
    vary(tree, node, odds, BELL_NODE_NUMBER_##number, &node->member, low, high)

static void add_settings(random_tree *tree, bell_node_options *node) {
    const size_t index = (size_t)(node - tree->nodes);
    const bool is_extreme = tree->is_wild && one_in(tree, 6);
    VARY(3, GAIN, gain, is_extreme ? 0 : 0.3f, is_extreme ? 0 : 1);
    VARY(4, RATE, rate, is_extreme ? 0.001f : 0.5f, is_extreme ? 64 : 2);
    VARY(4, DELAY_SECONDS, delay_seconds, 0, is_extreme ? 3 : 0.1f);
    VARY(8, DURATION_SECONDS, duration_seconds, is_extreme ? 0 : 0.05f, is_extreme ? 0.001f : 2);
    VARY(8, FADE_IN_SECONDS, fade_in_seconds, 0, 0.2f);
    VARY(8, FADE_OUT_SECONDS, fade_out_seconds, 0, 0.2f);
    VARY(10, COUNT, count, 1, 5);
    VARY(10, CHANCE, chance, 0.3f, 1);
    node->loop = one_in(tree, 4);
    if (tree->bus && one_in(tree, 5)) {
        tree->sends[index] = (bell_send){tree->bus, 0.5f, one_in(tree, 2)};
        node->sends = &tree->sends[index];
        node->send_count = 1;
    }
    if (!tree->has_effects)
        return;
    VARY(10, LOWPASS_HZ, lowpass_hz, 200, 3000);
    if (one_in(tree, 10)) {
        bell_effect_options *effect = &tree->effects[index];
        *effect = bell_effect_defaults(one_in(tree, 2) ? BELL_EFFECT_DELAY : BELL_EFFECT_PAN);
        effect->time_seconds = effect->max_time_seconds = 0.02f;
        node->effects = effect;
        node->effect_count = 1;
    }
}

static void make_leaf(random_tree *tree, bell_node_options *node) {
    if (tree->cue && one_in(tree, 6)) {
        node->kind = BELL_NODE_CUE;
        node->cue = tree->cue;
        return;
    }
    node->clip = tree->clips[bell_random_below(tree->random, tree->clip_count)];
    VARY(5, START_SECONDS, start_seconds, 0, 0.01f);
    VARY(5, END_SECONDS, end_seconds, 0.05f, 0.2f);
    VARY(5, LOOP_START_SECONDS, loop_start_seconds, 0, 0.01f);
    if (tree->is_wild && one_in(tree, 5))
        node->loop_mode = one_in(tree, 2) ? BELL_LOOP_PINGPONG : BELL_LOOP_BACKWARD;
}

static void grow(random_tree *tree, bell_node_options *node, uint32_t depth, bool is_scattered) {
    *node = bell_node_defaults(BELL_NODE_CLIP);
    add_settings(tree, node);
    const uint32_t count = 1 + bell_random_below(tree->random, 3);
    if (tree->node_count + count > RANDOM_TREE_NODES || bell_random_below(tree->random, 4) < depth) {
        make_leaf(tree, node);
        return;
    }
    node->kind = BELL_NODE_LAYERS + bell_random_below(tree->random, is_scattered ? 4 : 5);
    node->node_count = node->kind == BELL_NODE_SCATTER ? 1 : count;
    bell_node_options *children = &tree->nodes[tree->node_count];
    node->nodes = children;
    tree->node_count += node->node_count;
    for (uint32_t i = 0; i < node->node_count; i++) {
        grow(tree, &children[i], depth + 1, is_scattered || node->kind == BELL_NODE_SCATTER);
        if (node->kind == BELL_NODE_SWITCH)
            children[i].from = 0.3 * i;
    }
    if (node->kind == BELL_NODE_SWITCH) {
        node->dial = tree->dial;
    } else if (node->kind == BELL_NODE_RANDOM) {
        node->avoid_repeats = tree->is_wild && one_in(tree, 2);
        node->shuffle = tree->is_wild && one_in(tree, 3);
    } else if (node->kind == BELL_NODE_SEQUENCE) {
        node->step = tree->is_wild && one_in(tree, 4);
    } else if (node->kind == BELL_NODE_SCATTER) {
        VARY(1, INTERVAL_SECONDS, interval_seconds, tree->is_wild ? 0.01f : 0.2f, 0.5f);
        VARY(2, DISTANCE, distance, 0, 5);
        node->max_sounds = tree->is_wild ? 3 : 32;
        node->around_listener = one_in(tree, 4);
    }
}

const bell_node_options *random_tree_grow(random_tree *tree) {
    tree->node_count = 1;
    grow(tree, tree->nodes, 0, false);
    return tree->nodes;
}

// Checks the game's nodes, and names a node's place in an error.
#include "base/names.h"
#include "base/sized.h"
#include "control/trees/node.h"
#include "effects/options.h"
#include "options/send_list.h"
#include "options/tables.h"

#include <math.h>
#include <stdio.h>

#define KIND(name) (1U << BELL_NODE_##name)
#define AT(member) offsetof(bell_node_options, member)

// The members that only some kinds have, or only the children of some kinds.
static const struct {
    uint16_t offset;
    uint8_t kinds;
    bool is_parents;
} owners[] = {
    {AT(clip), KIND(CLIP), false},
    {AT(start_seconds), KIND(CLIP), false},
    {AT(end_seconds), KIND(CLIP), false},
    {AT(loop_start_seconds), KIND(CLIP), false},
    {AT(loop_end_seconds), KIND(CLIP), false},
    {AT(loop_mode), KIND(CLIP), false},
    {AT(recipe), KIND(RECIPE), false},
    {AT(cue), KIND(CUE), false},
    {AT(shuffle), KIND(RANDOM), false},
    {AT(avoid_repeats), KIND(RANDOM), false},
    {AT(step), KIND(SEQUENCE), false},
    {AT(dial), KIND(SWITCH), false},
    {AT(crossfade_seconds), KIND(SWITCH), false},
    {AT(interval_seconds), KIND(SCATTER), false},
    {AT(distance), KIND(SCATTER), false},
    {AT(height), KIND(SCATTER), false},
    {AT(max_sounds), KIND(SCATTER), false},
    {AT(around_listener), KIND(SCATTER), false},
    {AT(weight), KIND(RANDOM), true},
    {AT(when), KIND(SWITCH), true},
    {AT(from), KIND(SWITCH), true},
};

static const option *row_at(size_t offset) {
    const option *row = bell_node_table.rows;
    while (row->offset != offset)
        row++;
    return row;
}

static const char *kind_name(uint32_t kind) {
    return row_at(AT(kind))->choices[kind];
}

bool bell_node_has(const tree_node *node, bell_node_number number) {
    return node->varied_bits >> number & 1 ||
           bell_node_constant(node, number) != bell_node_table.rows[number].initial;
}

void bell_node_extremes(const tree_node *node, bell_node_number number, double *least, double *most) {
    const tree_variation *variation = bell_node_variation(node, number);
    *least = *most = bell_node_constant(node, number);
    if (!variation)
        return;
    *least = variation->dial ? INFINITY : variation->low;
    *most = variation->dial ? -INFINITY : variation->high;
    for (uint32_t i = 0; i < variation->line.count; i++) {
        *least = fmin(*least, variation->line.shaped_points[i].output);
        *most = fmax(*most, variation->line.shaped_points[i].output);
    }
}

bell_node_options bell_node_at(const bell_node_options *nodes, uint32_t index) {
    bell_node_options node;
    (void)bell_options_complete(&bell_node_table, &node, bell_sized_item(nodes, index), NULL);
    return node;
}

static bool is_set(const bell_node_options *node, const bell_node_options *defaults, const option *row) {
    for (uint32_t i = 0; i < node->variation_count; i++)
        if ((ptrdiff_t)node->variations[i].number == row - bell_node_table.rows &&
            node->variations[i].number < (int)NODE_NUMBER_COUNT)
            return true;
    return !bell_option_is_same(row, node, defaults);
}

static bell_result check_owners(const bell_node_options *node, uint32_t parent_kinds, bell_error *error) {
    const bell_node_options defaults = bell_node_defaults(node->kind);
    for (size_t i = 0; i < BELL_COUNT_OF(owners); i++) {
        if (owners[i].kinds & (owners[i].is_parents ? parent_kinds : 1U << node->kind))
            continue;
        const option *row = row_at(owners[i].offset);
        if (is_set(node, &defaults, row))
            return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "%s is for %sa %s", row->name,
                             owners[i].is_parents ? "a child of " : "",
                             kind_name((uint32_t)__builtin_ctz(owners[i].kinds)));
    }
    if (node->when && node->from != defaults.from)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL,
                         "a child of a switch cannot have both when and from");
    return BELL_OK;
}

static bell_result check_effects(const bell_node_options *node, bell_error *error) {
    BELL_TRY(bell_check_range(error, "effect_count", node->effect_count, 0, BELL_MAX_EFFECTS - 2));
    if (node->effect_count)
        BELL_TRY(bell_check_given(error, "effects", node->effects));
    for (uint32_t i = 0; i < node->effect_count; i++) {
        bell_effect_options effect;
        BELL_TRY(bell_effect_options_read(&effect, bell_sized_item(node->effects, i), error));
        if (effect.release)
            return BELL_FAIL(error, BELL_ERROR_ARGUMENT, "Keep its `user` for as long as the engine.",
                             "each voice makes the effect anew, so it cannot have a release");
    }
    return BELL_OK;
}

static bell_result check_output(const bell_node_options *node, const bell_variation *variation, double value,
                                bell_error *error) {
    if (variation->number == BELL_NODE_NUMBER_SEND)
        return bell_check_range(error, "a send's gain", value, GAIN_RANGE);
    if (variation->number != BELL_NODE_NUMBER_EFFECT) {
        const option *row = &bell_node_table.rows[variation->number];
        // A curve's points are floats.
        return (float)value == (float)row->low
                   ? BELL_OK
                   : bell_check_range(error, row->name, value, row->low, row->high);
    }
    bell_effect_options effect;
    BELL_TRY(bell_effect_options_read(&effect, bell_sized_item(node->effects, variation->index), error));
    return variation->dial ? bell_effect_check_glide(&effect, variation->parameter, value, error)
                           : bell_effect_check_number(effect.type, variation->parameter, (float)value, error);
}

static bool vary_the_same(const bell_variation *a, const bell_variation *b) {
    return a->number == b->number && (a->number < BELL_NODE_NUMBER_SEND || a->index == b->index) &&
           (a->number != BELL_NODE_NUMBER_EFFECT || a->parameter == b->parameter);
}

static bell_result check_values(const bell_node_options *node, const bell_variation *variation,
                                bell_error *error) {
    for (const bell_variation *other = node->variations; other < variation; other++)
        if (vary_the_same(other, variation))
            return BELL_FAIL(error, BELL_ERROR_EXISTS, NULL, "one number has two variations");
    if (!variation->dial) {
        BELL_TRY(check_output(node, variation, variation->low, error));
        BELL_TRY(check_output(node, variation, variation->high, error));
        return variation->low <= variation->high
                   ? BELL_OK
                   : BELL_FAIL(error, BELL_ERROR_ARGUMENT, "Give the lower end first.",
                               "a random range runs from %g down to %g", variation->low, variation->high);
    }
    BELL_TRY(bell_check_name(error, "a curve's dial", variation->dial));
    BELL_TRY(
        bell_curve_check(&(curve_view){.shaped_points = variation->points, .count = variation->point_count},
                         FLOAT_RANGE, error));
    for (uint32_t i = 0; i < variation->point_count; i++)
        BELL_TRY(check_output(node, variation, variation->points[i].output, error));
    return BELL_OK;
}

static bell_result check_variation(const bell_node_options *node, const bell_variation *variation,
                                   bell_error *error) {
    const bool is_send = variation->number == BELL_NODE_NUMBER_SEND;
    BELL_TRY(bell_check_range(error, "a variation's number", variation->number, 0, BELL_NODE_NUMBER_EFFECT));
    if (variation->number >= BELL_NODE_NUMBER_SEND)
        BELL_TRY(bell_check_range(error, "a variation's index", variation->index, 0,
                                  (is_send ? node->send_count : node->effect_count) - 1.0));
    const bell_result result = check_values(node, variation, error);
    if (result == BELL_OK)
        return BELL_OK;
    const bell_parameter_info *parameter = bell_parameter_describe(variation->parameter);
    char place[64];
    snprintf(place, sizeof place, "%s[%u].%s", is_send ? "sends" : "effects", variation->index,
             is_send || !parameter ? "gain" : parameter->name);
    bell_error_add_subject(error, variation->number < BELL_NODE_NUMBER_SEND
                                      ? bell_node_table.rows[variation->number].name
                                      : place);
    return result;
}

static bell_result check_order(const char *first_name, double first, const char *last_name, double last,
                               bell_error *error) {
    if (last != BELL_INHERIT && first >= last)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "%s is %g, which is not before the %s of %g",
                         first_name, first, last_name, last);
    return BELL_OK;
}

static bell_result check_kind(const bell_node_options *node, bell_error *error) {
    const bool has_children = node->kind >= BELL_NODE_LAYERS;
    const uint32_t most = node->kind == BELL_NODE_SWITCH    ? BELL_MAX_TREE_NODES
                          : node->kind == BELL_NODE_SCATTER ? 1
                                                            : BELL_MAX_CHILDREN;
    BELL_TRY(bell_check_range(error, "the number of its children", node->node_count, has_children,
                              has_children ? most : 0));
    if (has_children)
        BELL_TRY(bell_check_given(error, "nodes", node->nodes));
    switch (node->kind) {
    case BELL_NODE_CLIP:
        BELL_TRY(check_order("start", node->start_seconds, "end", node->end_seconds, error));
        BELL_TRY(check_order("loop_start", node->loop_start_seconds, "end", node->end_seconds, error));
        return check_order("loop_start", node->loop_start_seconds, "loop_end", node->loop_end_seconds, error);
    case BELL_NODE_RECIPE:
        BELL_TRY(bell_check_given(error, "recipe", node->recipe));
        return bell_recipe_read(&(recipe_room){0}, node->recipe, DEFAULT_SAMPLE_RATE, error);
    case BELL_NODE_CUE:
        return bell_check_name(error, "cue", node->cue);
    case BELL_NODE_SWITCH:
        return bell_check_name(error, "dial", node->dial);
    default:
        return BELL_OK;
    }
}

static bell_result check_node(const bell_node_options *given, uint32_t parent_kinds, bell_node_options *node,
                              bell_error *error) {
    BELL_TRY(bell_options_read(&bell_node_table, node, given, error));
    BELL_TRY(check_kind(node, error));
    BELL_TRY(bell_send_list_check(BELL_SENDS_OF(node), error));
    BELL_TRY(check_effects(node, error));
    BELL_TRY(bell_check_range(error, "variation_count", node->variation_count, 0, 1024));
    if (node->variation_count)
        BELL_TRY(bell_check_given(error, "variations", node->variations));
    for (uint32_t i = 0; i < node->variation_count; i++)
        BELL_TRY(check_variation(node, &node->variations[i], error));
    return check_owners(node, parent_kinds, error);
}

/// The way from a tree's root to a node.
typedef struct node_path {
    uint32_t count;
    struct {
        bell_node_kind kind; ///< Of the parent.
        uint32_t index;
    } steps[BELL_MAX_TREE_DEPTH];
} node_path;

// As much as fits.
static void add_place(bell_error *error, const node_path *path) {
    char text[96] = "sound";
    for (uint32_t i = 0; i < path->count; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text),
                 path->steps[i].kind == BELL_NODE_SCATTER ? ".%s" : ".%s[%u]", kind_name(path->steps[i].kind),
                 path->steps[i].index);
    bell_error_add_subject(error, text);
}

// Nodes are laid out as they are met, so those beneath a child come before those beneath the next.
bell_result bell_node_blame(const sound_tree *tree, const tree_node *node, bell_result result,
                            bell_error *error) {
    if (result == BELL_OK)
        return BELL_OK;
    node_path path;
    path.count = 0;
    for (const tree_node *above = tree->nodes; above != node; path.count++) {
        const tree_node *child = above->children, *last = child + above->options.node_count - 1;
        while (child != node && child != last &&
               (node <= last || (child[1].children && child[1].children <= node)))
            child++;
        path.steps[path.count].kind = above->options.kind;
        path.steps[path.count].index = (uint32_t)(child - above->children);
        above = child;
    }
    add_place(error, &path);
    return result;
}

// A range that ends just at the clip's end is the way to say "anywhere".
bell_result bell_node_check_range(const tree_node *node, const clip_record *clip, bell_error *error) {
    static const bell_node_number starts[] = {BELL_NODE_NUMBER_START_SECONDS,
                                              BELL_NODE_NUMBER_LOOP_START_SECONDS};
    for (size_t i = 0; i < BELL_COUNT_OF(starts) && clip->state == CLIP_READY; i++) {
        double least, most;
        bell_node_extremes(node, starts[i], &least, &most);
        if (most > 0 &&
            (least * clip->rate + 0.5 >= clip->frame_count || most * clip->rate - 1 > clip->frame_count))
            return BELL_FAIL(error, BELL_ERROR_ARGUMENT, "Give a time within the clip, in seconds.",
                             "%s %s %g s, but the clip lasts %g s", bell_node_table.rows[starts[i]].name,
                             least == most ? "is" : "can be", most, (double)clip->frame_count / clip->rate);
    }
    return BELL_OK;
}

typedef struct tree_walk {
    uint32_t node_count;
    node_path path; ///< To the node that is being checked.
    bell_error *error;
} tree_walk;

static bell_result walk(tree_walk *self, const bell_node_options *given, uint32_t parent_kinds) {
    const uint32_t depth = self->path.count;
    if (depth == BELL_MAX_TREE_DEPTH)
        return BELL_FAIL(self->error, BELL_ERROR_LIMIT, NULL,
                         "the tree is too deep: the limit is %d nodes from its root to a leaf",
                         BELL_MAX_TREE_DEPTH);
    if (++self->node_count > BELL_MAX_TREE_NODES)
        return BELL_FAIL(self->error, BELL_ERROR_LIMIT, NULL, "the tree is too large: the limit is %d nodes",
                         BELL_MAX_TREE_NODES);
    bell_node_options node;
    BELL_TRY(check_node(given, parent_kinds, &node, self->error));
    self->path.steps[self->path.count++].kind = node.kind;
    for (uint32_t i = 0; i < node.node_count; i++) {
        self->path.steps[depth].index = i;
        BELL_TRY(walk(self, bell_sized_item(node.nodes, i), 1U << node.kind));
    }
    self->path.count = depth;
    return BELL_OK;
}

bell_result bell_tree_check(const bell_node_options *root, uint32_t *node_count, bell_error *error) {
    tree_walk self = {.error = error};
    const bell_result result = walk(&self, root, 0);
    if (result != BELL_OK && result != BELL_ERROR_LIMIT)
        add_place(error, &self.path);
    *node_count = self.node_count;
    return result;
}

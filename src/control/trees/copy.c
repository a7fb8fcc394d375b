// Makes the engine's own copy of a tree.
#include "base/sized.h"
#include "control/engine.h"
#include "control/trees/node.h"
#include "effects/descriptor.h"
#include "effects/options.h"
#include "options/tables.h"

#include <float.h>

// The Q of a filter with no bump.
#define FLAT_Q 0.70710678f

#define BIT(name) (1U << BELL_NODE_NUMBER_##name)

// The numbers that are fixed in a part as it is made.
#define SHAPE_BITS                                                                                           \
    (BIT(COUNT) | BIT(CHANCE) | BIT(START_SECONDS) | BIT(END_SECONDS) | BIT(LOOP_START_SECONDS) |            \
     BIT(LOOP_END_SECONDS) | BIT(DURATION_SECONDS))

typedef struct copier {
    bell_engine *engine;
    sound_tree *tree;
    bell_node_options defaults;
    sha256_context digest;
    uint64_t shape; ///< Of the node that is being copied.
} copier;

static void note(copier *self, const void *bytes, size_t byte_count) {
    bell_sha256_add(&self->digest, &(uint32_t){(uint32_t)byte_count}, sizeof(uint32_t));
    if (byte_count)
        bell_sha256_add(&self->digest, bytes, byte_count);
}

static void note_shape(copier *self, const void *bytes, size_t byte_count) {
    note(self, bytes, byte_count);
    for (size_t at = 0; at < byte_count; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at,
               byte_count - at < sizeof word ? byte_count - at : sizeof word);
        self->shape = bell_random_bits(&(random_source){self->shape}) ^ word;
    }
}

static size_t text_bytes(const char *text) {
    return text ? strlen(text) + 1 : 0;
}

static void note_member(copier *self, const option *row, const void *options, bool is_shape) {
    const void *bytes = (const char *)options + row->offset;
    size_t byte_count = row->byte_count;
    if (row->type == OPTION_CLIP) {
        byte_count = 0;
    } else if (row->type == OPTION_TEXT) {
        memcpy((void *)&bytes, bytes, sizeof bytes);
        byte_count = text_bytes(bytes);
    } else if (bell_option_is_array(row)) {
        const option_array array = bell_option_get_array(row, options);
        bytes = array.items;
        byte_count = array.count * array.item_bytes;
    }
    void (*const record)(copier *, const void *, size_t) = is_shape ? note_shape : note;
    record(self, &row->offset, sizeof row->offset);
    record(self, bytes, byte_count);
}

// Points the pointer at `field` to room for `byte_count` bytes, which hold `bytes` unless that is NULL.
static bell_result take(copier *self, void *field, const void *bytes, size_t byte_count) {
    void *room = byte_count ? bell_arena_take(&self->tree->memory, 1, byte_count) : NULL;
    memcpy(field, (const void *)&room, sizeof room);
    if (byte_count && !room)
        return BELL_FAIL_MEMORY(&self->engine->error, "a tree");
    if (room && bytes)
        memcpy(room, bytes, byte_count);
    return BELL_OK;
}

static bell_result copy_text(copier *self, const char **text) {
    return take(self, (void *)text, *text, text_bytes(*text));
}

static bell_result list_clip(copier *self, bell_clip *clip) {
    sound_tree *tree = self->tree;
    if (!BELL_RESERVE(&self->engine->allocator, tree->clips, tree->clips.count + 1))
        return BELL_FAIL_MEMORY(&self->engine->error, "a tree");
    tree->clips.items[tree->clips.count++] = clip;
    return BELL_OK;
}

static bell_result copy_sends(copier *self, bell_node_options *options) {
    bell_send *sends;
    BELL_TRY(take(self, (void *)&sends, options->sends, options->send_count * sizeof *sends));
    options->sends = sends;
    for (uint32_t i = 0; i < options->send_count; i++) {
        BELL_TRY(copy_text(self, &sends[i].to));
        note(self, sends[i].to, text_bytes(sends[i].to));
        note(self, (float[]){sends[i].gain, (float)!sends[i].pre_fader}, 2 * sizeof(float));
    }
    return BELL_OK;
}

static bell_result copy_effect(copier *self, bell_effect_options *copy, const bell_effect_options *given) {
    bell_engine *engine = self->engine;
    void *room;
    BELL_TRY(bell_effect_options_read(copy, given, &engine->error));
    BELL_TRY(take(self, (void *)&room, NULL, bell_effect_options_bytes(copy)));
    *copy = *bell_effect_options_copy(room, copy);
    note(self, &copy->type, sizeof copy->type);
    note(self, copy->name, text_bytes(copy->name));
    EACH_PARAMETER (row, bell_effect_descriptor(copy->type))
        note_member(self, &row->field, copy, false);
    return copy->response.id ? list_clip(self, &copy->response) : BELL_OK;
}

// Returns how many effects the node has with it.
static uint32_t add_filter(tree_node *node, bell_node_number number, bell_effect_options *effects,
                           uint32_t count) {
    if (!bell_node_has(node, number))
        return count;
    effects[count] = bell_effect_defaults(number == BELL_NODE_NUMBER_LOWPASS_HZ ? BELL_EFFECT_LOWPASS
                                                                                : BELL_EFFECT_HIGHPASS);
    effects[count].q = FLAT_Q;
    tree_variation *variation = (tree_variation *)bell_node_variation(node, number);
    if (!variation) {
        effects[count].frequency_hz = (float)bell_node_constant(node, number);
        return count + 1;
    }
    variation->number = BELL_NODE_NUMBER_EFFECT;
    variation->index = count;
    variation->parameter = BELL_PARAMETER_FREQUENCY;
    node->varied_bits ^= 1U << number;
    node->varied_bits |= BIT(EFFECT);
    return count + 1;
}

static bell_result copy_effects(copier *self, tree_node *node) {
    bell_node_options *options = &node->options;
    const uint32_t filter_count =
        bell_node_has(node, BELL_NODE_NUMBER_LOWPASS_HZ) + bell_node_has(node, BELL_NODE_NUMBER_HIGHPASS_HZ);
    bell_effect_options *effects;
    BELL_TRY(take(self, (void *)&effects, NULL, (filter_count + options->effect_count) * sizeof *effects));
    for (uint32_t i = 0; i < options->variation_count; i++)
        node->variations[i].index += node->variations[i].number == BELL_NODE_NUMBER_EFFECT ? filter_count : 0;
    add_filter(node, BELL_NODE_NUMBER_HIGHPASS_HZ, effects,
               add_filter(node, BELL_NODE_NUMBER_LOWPASS_HZ, effects, 0));
    for (uint32_t i = 0; i < options->effect_count; i++)
        BELL_TRY(copy_effect(self, &effects[filter_count + i], bell_sized_item(options->effects, i)));
    options->effects = effects;
    options->effect_count += filter_count;
    return BELL_OK;
}

static bell_result copy_variation(copier *self, tree_node *node, tree_variation *copy,
                                  const bell_variation *given) {
    void (*const record)(copier *, const void *, size_t) =
        SHAPE_BITS >> given->number & 1 ? note_shape : note;
    *copy = (tree_variation){.number = given->number,
                             .index = given->index,
                             .parameter = given->parameter,
                             .low = given->low,
                             .high = given->high};
    node->varied_bits |= 1U << given->number;
    record(self, (double[]){given->number, given->index, given->parameter, given->low, given->high},
           5 * sizeof(double));
    record(self, given->dial, text_bytes(given->dial));
    if (!given->dial)
        return BELL_OK;
    const size_t point_bytes = given->point_count * sizeof *given->points;
    record(self, given->points, point_bytes);
    copy->line.count = given->point_count;
    BELL_TRY(take(self, (void *)&copy->line.shaped_points, given->points, point_bytes));
    return bell_dial_refer(self->engine, given->dial, &copy->dial);
}

static bell_result copy_source(copier *self, tree_node *node, const bell_recipe *recipe) {
    bell_engine *engine = self->engine;
    if (node->options.kind == BELL_NODE_CLIP)
        return list_clip(self, &node->options.clip);
    if (node->options.kind != BELL_NODE_RECIPE)
        return node->options.dial ? bell_dial_refer(engine, node->options.dial, &node->dial) : BELL_OK;
    recipe_room room;
    BELL_TRY(bell_recipe_read(&room, recipe, engine->config.rate, &engine->error));
    note_shape(self, &room, bell_recipe_plan_bytes(&room.plan));
    return take(self, (void *)&node->plan, &room, bell_recipe_plan_bytes(&room.plan));
}

static bool follows_dial(const tree_node *node, bell_node_number number) {
    const tree_variation *variation = bell_node_variation(node, number);
    return variation && variation->dial;
}

// A gain or a rate that stays as it is can be left to the leaves.
static bool needs_group(const tree_node *node) {
    return node->options.effect_count || follows_dial(node, BELL_NODE_NUMBER_GAIN) ||
           follows_dial(node, BELL_NODE_NUMBER_RATE) || follows_dial(node, BELL_NODE_NUMBER_DETUNE_CENTS) ||
           bell_node_has(node, BELL_NODE_NUMBER_DURATION_SECONDS) ||
           bell_node_has(node, BELL_NODE_NUMBER_FADE_IN_SECONDS) ||
           bell_node_has(node, BELL_NODE_NUMBER_FADE_OUT_SECONDS);
}

static bell_result copy_own(copier *self, tree_node *node, const bell_node_options *given) {
    bell_node_options *options = &node->options;
    *options = *given;
    options->recipe = NULL;
    options->nodes = NULL;
    options->variations = NULL;
    options->variation_count = 0;
    for (uint32_t i = 0; i < bell_node_table.row_count; i++) {
        const option *row = &bell_node_table.rows[i];
        const bool is_shape = i < NODE_NUMBER_COUNT ? SHAPE_BITS >> i & 1 : row->form != OPTION_COUNT;
        if (row->type != OPTION_OPAQUE && !bell_option_is_same(row, options, &self->defaults))
            note_member(self, row, options, is_shape);
    }
    BELL_TRY(copy_text(self, &options->cue));
    BELL_TRY(copy_text(self, &options->dial));
    BELL_TRY(copy_text(self, &options->when));
    BELL_TRY(take(self, (void *)&node->variations, NULL, given->variation_count * sizeof *node->variations));
    while (options->variation_count < given->variation_count) {
        const uint32_t i = options->variation_count++;
        BELL_TRY(copy_variation(self, node, &node->variations[i], &given->variations[i]));
    }
    BELL_TRY(copy_sends(self, options));
    BELL_TRY(copy_effects(self, node));
    node->needs_group = needs_group(node);
    const bool has_own_part = bell_node_is_leaf(node) && !bell_node_has(node, BELL_NODE_NUMBER_COUNT);
    note_shape(self, (uint32_t[]){node->needs_group && !has_own_part, options->node_count},
               2 * sizeof(uint32_t));
    return copy_source(self, node, given->recipe);
}

// `starts` has each `from` so far.
static bell_result index_child(copier *self, tree_node *node, uint32_t index, id_table *starts) {
    bell_error *error = &self->engine->error;
    tree_node *child = &node->children[index];
    const char *state = child->options.when;
    if (!state && child->options.from == -DBL_MAX) {
        if (node->fallback)
            return BELL_FAIL(error, BELL_ERROR_EXISTS, "Give each but one a `when` or a `from`.",
                             "two children of the switch on \"%s\" are for any value", node->options.dial);
        node->fallback = child;
        return BELL_OK;
    }
    // A dial's value is a float, and has one zero.
    if (!state)
        child->options.from = (float)child->options.from + 0.0;
    node->has_ranges |= !state;
    id_table *table = state ? &node->states : starts;
    const void *key = state ? (const void *)state : &child->options.from;
    const size_t key_bytes = state ? strlen(state) : sizeof child->options.from;
    const char *hint = "Put them under one child, as a random or as layers.";
    if (bell_table_get(table, key, key_bytes))
        return state ? BELL_FAIL(error, BELL_ERROR_EXISTS, hint,
                                 "two children of the switch on \"%s\" are for \"%s\"", node->options.dial,
                                 state)
                     : BELL_FAIL(error, BELL_ERROR_EXISTS, hint,
                                 "two children of the switch on \"%s\" are from %g", node->options.dial,
                                 child->options.from);
    if (!bell_table_reserve(table, &self->engine->allocator, 1))
        return BELL_FAIL_MEMORY(error, "a tree");
    bell_table_put(table, key, key_bytes, index + 1);
    return BELL_OK;
}

static bell_result index_switch(copier *self, tree_node *node) {
    id_table starts = {0};
    bell_result result = BELL_OK;
    for (uint32_t i = 0; result == BELL_OK && i < node->options.node_count; i++)
        result = bell_node_blame(self->tree, &node->children[i], index_child(self, node, i, &starts),
                                 &self->engine->error);
    bell_table_free(&starts, &self->engine->allocator);
    return result;
}

static bell_result weigh_random(tree_node *node, bell_error *error) {
    bool can_pick = false;
    for (const tree_node *child = node->children; child < node->children + node->options.node_count;
         child++) {
        double least, most;
        bell_node_extremes(child, BELL_NODE_NUMBER_WEIGHT, &least, &most);
        can_pick |= most != 0;
        node->has_weights |= bell_node_has(child, BELL_NODE_NUMBER_WEIGHT);
    }
    return can_pick ? BELL_OK
                    : BELL_FAIL(error, BELL_ERROR_ARGUMENT, "To silence it, give it a `chance` of 0.",
                                "every child of the random has a weight of 0, so it could never play");
}

static bell_result copy_node(copier *self, tree_node *node, const bell_node_options *given) {
    bell_error *error = &self->engine->error;
    self->shape = 0;
    BELL_TRY(copy_own(self, node, given));
    node->shape = self->shape;
    node->children = self->tree->nodes + self->tree->node_count;
    self->tree->node_count += given->node_count;
    for (uint32_t i = 0; i < given->node_count; i++) {
        const bell_node_options child = bell_node_at(given->nodes, i);
        BELL_TRY(copy_node(self, &node->children[i], &child));
        node->shape = bell_random_bits(&(random_source){node->shape}) ^ node->children[i].shape;
    }
    if (given->kind == BELL_NODE_RANDOM)
        return bell_node_blame(self->tree, node, weigh_random(node, error), error);
    return node->dial ? index_switch(self, node) : BELL_OK;
}

bell_result bell_tree_copy(bell_engine *engine, const bell_node_options *root, sound_tree **made) {
    uint32_t node_count;
    BELL_TRY(bell_tree_check(root, &node_count, &engine->error));
    sound_tree *tree = *made = bell_allocate_record(&engine->allocator, sizeof *tree);
    if (!tree)
        return BELL_FAIL_MEMORY(&engine->error, "a tree");
    tree->memory.allocator = &engine->allocator;
    copier self = {engine, tree, bell_node_defaults(BELL_NODE_CLIP), bell_sha256_start(), 0};
    BELL_TRY(take(&self, (void *)&tree->nodes, NULL, node_count * sizeof *tree->nodes));
    tree->node_count = 1;
    const bell_node_options options = bell_node_at(root, 0);
    BELL_TRY(copy_node(&self, tree->nodes, &options));
    tree->digest = bell_sha256_finish(self.digest);
    return BELL_OK;
}

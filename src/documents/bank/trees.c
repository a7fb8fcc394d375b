// The "sound" of a bank's cue: a tree of nodes.
#include "documents/bank/trees.h"

#include "documents/bank/groundwork.h"

// The file, its cues and one cue are the objects above a tree.
#define OBJECTS_ABOVE 3

static const char *const shapes[] = {"linear", "equal_power", "smooth", "geometric", "step", NULL};

// In the order of bell_node_kind. A file is a clip too.
static const char *const kinds[] = {"clip",     "recipe", "cue",     "layers", "random",
                                    "sequence", "switch", "scatter", "file"};

static const field_rule shape_rule = {"shape", RULE_CHOICE, .choices = shapes};

static void check_point(const field *point) {
    EACH_ITEM (item, point)
        if (item.index == 2)
            bell_field_check(&item, &shape_rule);
        else if (bell_value_get_string(item.value))
            bell_complain(&item, BELL_ERROR_FORMAT, NULL, "is a string, but must be a number");
}

static void check_variation(const field *at) {
    const bool is_curve = bell_has(at, "dial") || bell_has(at, "curve") || bell_has(at, "shape");
    if (is_curve ? !bell_has(at, "dial") || !bell_has(at, "curve") || bell_has(at, "random")
                 : !bell_has(at, "random"))
        bell_complain(at, BELL_ERROR_FORMAT, NULL,
                      "it needs either a \"random\" range, or a \"dial\" and a \"curve\"");
}

static const field_shape variation_shape = {
    "variation",
    RULES({"random", RULE_LIST, FROM(2, 2), OF(.kind = RULE_DOUBLE, WITHIN(FLOAT_RANGE))},
          {"dial", RULE_NAME, .check = bell_check_dial_name},
          {"curve", RULE_LIST, FROM(1, BELL_MAX_CURVE_POINTS),
           OF(.kind = RULE_LIST, FROM(2, 3), OF(.kind = RULE_FLOAT, WITHIN(FLOAT_RANGE), .may_be_name = true),
              .check = check_point)},
          {"shape", RULE_CHOICE, .choices = shapes, DEFAULT(0)}, ),
    .check = check_variation,
};

// Checking is recursive, so it must not follow a tree down without end.
static int32_t limit_depth(const field *node) {
    uint32_t depth = 0;
    const field *cue = node;
    for (const field *above = node; above; above = above->parent) {
        depth += bell_value_get_type(above->value) == BELL_VALUE_OBJECT;
        cue = above->parent && above->parent->parent ? above : cue;
    }
    if (depth <= BELL_MAX_TREE_DEPTH + OBJECTS_ABOVE)
        return 0;
    bell_complain(cue, BELL_ERROR_LIMIT, "Make it flatter.",
                  "the tree is too deep: the limit is %d nodes from its root to a leaf", BELL_MAX_TREE_DEPTH);
    return -1;
}

static void check_node(const field *at) {
    size_t count = 0;
    for (size_t i = 0; i < BELL_COUNT_OF(kinds); i++)
        count += bell_has(at, kinds[i]);
    const field children = bell_field(at, "switch");
    if (count != 1)
        bell_complain(at, BELL_ERROR_FORMAT,
                      "Give clip, file, recipe, cue, layers, random, sequence, switch or scatter.",
                      count ? "it names more than one thing to play" : "it does not say what to play");
    else if (bell_has(at, "stream") && !bell_has(at, "file"))
        bell_complain(at, BELL_ERROR_FORMAT, NULL, "\"stream\" is for a \"file\"");
    else if (children.value && !bell_has(at, "dial"))
        bell_complain(at, BELL_ERROR_FORMAT, NULL, "a \"switch\" needs the \"dial\" that it goes by");
    EACH_ITEM (child, &children) {
        const field when = bell_field(&child, "when");
        bell_check_state(&when, bell_string_in(at->value, "dial"));
    }
}

#define NODE .kind = RULE_OBJECT, .shape = &bell_node_shape

const field_shape bell_node_shape = {
    "node",
    RULES({"clip", RULE_NAME, .check = bell_check_clip_name},
          {"file", RULE_TEXT, .check = bell_note_tree_file}, {"stream", .kind = RULE_FLAG}, STORAGE_RULE,
          {"recipe", RULE_OBJECT, .shape = &bell_recipe_shape, .check = bell_note_tree_recipe},
          {"layers", RULE_LIST, FROM(1, BELL_MAX_CHILDREN), OF(NODE)},
          {"random", RULE_LIST, FROM(1, BELL_MAX_CHILDREN), OF(NODE)},
          {"sequence", RULE_LIST, FROM(1, BELL_MAX_CHILDREN), OF(NODE)},
          {"switch", RULE_LIST, FROM(1, BELL_MAX_TREE_NODES), OF(NODE)}, {"scatter", NODE},
          {OPTIONS(bell_node_table), ONLY("from")},
          {OPTIONS(bell_node_table), WITHOUT("from"), .variation = &variation_shape},
          {"cue", RULE_AMEND, .check = bell_check_cue_name},
          {"dial", RULE_AMEND, .check = bell_check_dial_name},
          {"effects", RULE_LIST, FROM(0, BELL_MAX_EFFECTS - 2),
           OF(.kind = RULE_OBJECT, .shape = &bell_effect_shape, .variation = &variation_shape),
           .check = bell_check_chain},
          {"sends", RULE_LIST, FROM(0, BELL_MAX_VOICE_SENDS),
           OF(.kind = RULE_OBJECT, .shape = &bell_send_shape, .variation = &variation_shape),
           .check = bell_check_sends}, ),
    .choose = limit_depth,
    .check = check_node,
};

static void *take(arena *memory, const field *at, size_t count, size_t item_bytes) {
    void *room = bell_arena_take(memory, count, item_bytes);
    if (!room)
        bell_complain(at, BELL_ERROR_MEMORY, NULL, "no memory to read it");
    return room;
}

static bell_curve_shape shape_of(const bell_value *name, bell_curve_shape otherwise) {
    for (bell_curve_shape shape = 0; bell_value_get_string(name) && shapes[shape]; shape++)
        if (strcmp(shapes[shape], bell_value_get_string(name)) == 0)
            return shape;
    return otherwise;
}

static double number_at(const bell_value *list, uint32_t index) {
    return bell_value_get_number(bell_value_get_item(list, index));
}

// Adds the variation at `at`, if it is one, for the number that `target` names.
static bool add_variation(arena *memory, const field *at, bell_variation target, bell_variation *list,
                          uint32_t *count) {
    if (bell_value_get_type(at->value) != BELL_VALUE_OBJECT)
        return true;
    if (!list) {
        ++*count;
        return true;
    }
    const field curve = bell_field(at, "curve");
    bell_shaped_point *points = take(memory, at, bell_value_get_count(curve.value), sizeof *points);
    if (!points)
        return false;
    const bell_curve_shape usual = shape_of(bell_field(at, "shape").value, BELL_SHAPE_LINEAR);
    EACH_ITEM (point, &curve)
        points[target.point_count++] =
            (bell_shaped_point){(float)number_at(point.value, 0), (float)number_at(point.value, 1),
                                shape_of(bell_value_get_item(point.value, 2), usual)};
    target.points = points;
    target.dial = bell_string_in(at->value, "dial");
    target.low = number_at(bell_field(at, "random").value, 0);
    target.high = number_at(bell_field(at, "random").value, 1);
    list[(*count)++] = target;
    return true;
}

// With no `list` it only counts.
static bool list_variations(arena *memory, const field *node, bell_variation *list, uint32_t *count) {
    const field sends = bell_field(node, "sends"), effects = bell_field(node, "effects");
    bool is_read = true;
    *count = 0;
    uint32_t varied_bits = 0;
    EACH_FIELD (value, node)
        for (uint32_t number = 0;
             bell_value_get_type(value.value) == BELL_VALUE_OBJECT && number <= BELL_NODE_NUMBER_HEIGHT;
             number++)
            varied_bits |= (uint32_t)(strcmp(value.name, bell_node_table.rows[number].name) == 0) << number;
    for (; varied_bits; varied_bits &= varied_bits - 1) {
        const bell_node_number number = (bell_node_number)__builtin_ctz(varied_bits);
        const field value = bell_field(node, bell_node_table.rows[number].name);
        is_read &= add_variation(memory, &value, (bell_variation){.number = number}, list, count);
    }
    EACH_ITEM (send, &sends) {
        const field gain = bell_field(&send, "gain");
        is_read &= add_variation(memory, &gain,
                                 (bell_variation){.number = BELL_NODE_NUMBER_SEND, .index = send.index}, list,
                                 count);
    }
    EACH_ITEM (effect, &effects) {
        EACH_FIELD (value, &effect) {
            const int32_t parameter = bell_parameter_named(value.name);
            const bell_variation target = {.number = BELL_NODE_NUMBER_EFFECT,
                                           .index = effect.index,
                                           .parameter = (bell_parameter)parameter};
            is_read &= parameter < 0 || add_variation(memory, &value, target, list, count);
        }
    }
    return is_read;
}

static bool read_settings(arena *memory, const field *at, bell_node_options *node) {
    const field effects = bell_field(at, "effects");
    bell_effect_options *chain = effects.value ? bell_read_chain_settings(&effects, memory) : NULL;
    if (effects.value && !chain)
        return false;
    node->effects = chain;
    EACH_ITEM (effect, &effects) {
        const field response = bell_field(&effect, "response");
        if (chain && response.value && !(chain[effect.index].response = bell_number_tree_clip(&response)).id)
            return false;
        node->effect_count++;
    }
    if (bell_has(at, "sends")) {
        bell_send *sends = take(memory, at, BELL_MAX_VOICE_SENDS, sizeof *sends);
        if (!(node->sends = sends))
            return false;
        node->send_count = bell_read_sends(at->value, sends);
    }
    list_variations(memory, at, NULL, &node->variation_count);
    bell_variation *variations =
        node->variation_count ? take(memory, at, node->variation_count, sizeof *variations) : NULL;
    node->variations = variations;
    return !node->variation_count ||
           (variations && list_variations(memory, at, variations, &node->variation_count));
}

static bool read_source(arena *memory, const field *at, bell_node_options *node) {
    const field clip = bell_field(at, "clip"), recipe = bell_field(at, "recipe");
    if (recipe.value) {
        bell_recipe *room = take(memory, at, 1, sizeof *room);
        return room && (node->recipe = bell_read_recipe(&recipe, room));
    }
    if (node->kind != BELL_NODE_CLIP)
        return true;
    const field file = bell_field(at, "file");
    return (node->clip = clip.value ? bell_number_tree_clip(&clip) : bell_number_tree_file(&file)).id;
}

static bool read_node(arena *memory, const field *at, bell_node_options *node) {
    *node = bell_node_defaults(BELL_NODE_CLIP);
    for (bell_node_kind kind = 0; kind <= BELL_NODE_SCATTER; kind++)
        node->kind = bell_has(at, kinds[kind]) ? kind : node->kind;
    bell_shape_read(at->value, &bell_node_shape, node);
    if (!read_settings(memory, at, node) || !read_source(memory, at, node))
        return false;
    if (node->kind < BELL_NODE_LAYERS)
        return true;
    const field children = bell_field(at, kinds[node->kind]);
    node->node_count = node->kind == BELL_NODE_SCATTER ? 1 : bell_value_get_count(children.value);
    bell_node_options *nodes = take(memory, at, node->node_count, sizeof *nodes);
    node->nodes = nodes;
    for (uint32_t i = 0; nodes && i < node->node_count; i++) {
        const field child = node->kind == BELL_NODE_SCATTER ? children : bell_item(&children, i);
        if (!read_node(memory, &child, &nodes[i]))
            return false;
    }
    return nodes;
}

// Where the draft of a cue belongs, or NULL after a failure is recorded.
static bell_tree_draft **room_for(const field *cue) {
    groundwork *work = bell_groundwork_of(cue);
    if (work && !work->drafts) {
        const bell_value *old = bell_value_get_field(bell_revision_of(cue)->replaces->root.value, "cues");
        const uint32_t count = bell_value_get_count(cue->parent->value) + bell_value_get_count(old);
        work->drafts = (bell_tree_draft **)take(&work->memory, cue, count, sizeof(void *));
        work->draft_count = work->drafts ? count : 0;
    }
    return work && work->drafts ? &work->drafts[cue->index] : NULL;
}

void bell_draft_tree(const field *sound) {
    bell_engine *engine = bell_engine_of(sound);
    arena memory = {.allocator = sound->file->memory.allocator};
    bell_tree_draft **draft = room_for(sound->parent);
    bell_node_options root;
    if (draft && !*draft && read_node(&memory, sound, &root))
        bell_succeeds(sound->parent, bell_kit_draft_tree(engine, &root, draft));
    bell_arena_free(&memory);
}

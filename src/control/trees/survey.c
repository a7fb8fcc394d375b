// Works out what a tree could do, also through the cues that it plays, and holds it to the limits.
#include "base/maths.h"
#include "control/engine.h"
#include "control/trees/node.h"

#include <math.h>

typedef struct survey {
    bell_engine *engine;
    cue_finder *find;
    void *user;
    bool is_strict;
    cue_record *cue;   ///< Whose tree it is in.
    cue_record *first; ///< Where it began. The caller names that one in an error.
} survey;

static bell_result survey_cue(survey self, cue_record *cue, uint32_t depth);

// It changes with all that a summary depends on.
static uint64_t generation_of(const bell_engine *engine) {
    return 1 + engine->cues.generation + engine->cues.trial_generation + engine->dials.generation +
           engine->clips.generation;
}

static bell_result fail_depth(bell_engine *engine) {
    return BELL_FAIL(
        &engine->error, BELL_ERROR_LIMIT, NULL,
        "the tree is too deep: with the cues that it plays, the limit is %d nodes from its root to a leaf",
        BELL_MAX_TREE_DEPTH);
}

// Adds a node's place to the engine's error.
static bell_result blame(const survey *self, const tree_node *node, bell_result result) {
    bell_node_blame(self->cue->tree, node, result, &self->engine->error);
    return self->cue == self->first ? result : bell_cue_blame(self->engine, self->cue->name, result);
}

static bell_result note_switch_dial(const survey *self, dial_record *dial) {
    sound_tree *tree = self->cue->tree;
    for (uint32_t i = 0; i < tree->switch_dials.count; i++)
        if (tree->switch_dials.items[i] == dial)
            return BELL_OK;
    if (!BELL_RESERVE(&self->engine->allocator, tree->switch_dials, tree->switch_dials.count + 1))
        return BELL_FAIL_MEMORY(&self->engine->error, "a tree");
    tree->switch_dials.items[tree->switch_dials.count++] = dial;
    return BELL_OK;
}

// `state` may be NULL.
static bell_result check_dial(const survey *self, dial_record *dial, const char *state) {
    if (bell_dial_exists_now(dial) && (!state || bell_table_get(&dial->states, BELL_NAME_KEY(state))))
        return BELL_OK;
    self->cue->tree->is_complete = false;
    if (!self->is_strict)
        return BELL_OK;
    return bell_dial_exists_now(dial) ? bell_dial_find_state(self->engine, dial, state, &(float){0})
                                      : bell_dial_fail_unknown(self->engine, dial->name);
}

static bell_result check_dials(const survey *self, const tree_node *node) {
    for (uint32_t i = 0; i < node->options.variation_count; i++)
        if (node->variations[i].dial)
            BELL_TRY(check_dial(self, node->variations[i].dial, NULL));
    for (uint32_t i = 0; node->dial && i < node->options.node_count; i++)
        BELL_TRY(check_dial(self, node->dial, node->children[i].options.when));
    return node->dial ? note_switch_dial(self, node->dial) : BELL_OK;
}

// A clip that loads on demand may well be stereo.
static node_summary summary_of_clip(const clip_record *clip) {
    const clip_state state = clip ? bell_clip_outlook(clip) : CLIP_VOID;
    return (node_summary){
        .has_streams = clip && bell_clip_is_worth_a_wait(clip),
        .has_sound = state != CLIP_VOID,
        .is_loading = state == CLIP_LOADING,
        .channel_count = state == CLIP_VOID    ? 1
                         : clip->channel_count ? clip->channel_count
                                               : 2,
        .sound_count = 1,
        .seconds = clip && clip->state == CLIP_READY ? (double)clip->frame_count / clip->rate : INFINITY};
}

// Adds a child. Those that play `together` add up. Of those that are `choices`, any one will do.
static void add(node_summary *sum, const node_summary *child, bool together, bool are_choices) {
    const bool was_ready = sum->has_sound && !sum->is_loading,
               is_ready = child->has_sound && !child->is_loading;
    sum->is_loading = (sum->is_loading || child->is_loading) && !(are_choices && (was_ready || is_ready));
    sum->is_endless |= child->is_endless;
    sum->has_placed |= child->has_placed;
    sum->has_streams |= child->has_streams;
    sum->has_sound |= child->has_sound;
    sum->channel_count = bell_max32(sum->channel_count, child->channel_count);
    sum->depth = bell_max32(sum->depth, child->depth);
    sum->sound_count =
        together ? sum->sound_count + child->sound_count : fmax(sum->sound_count, child->sound_count);
    sum->scatter_rate =
        together ? sum->scatter_rate + child->scatter_rate : fmax(sum->scatter_rate, child->scatter_rate);
    sum->seconds = fmax(sum->seconds, child->seconds);
}

static const node_summary recipe_summary = {
    .has_sound = true, .channel_count = 1, .sound_count = 1, .seconds = INFINITY};

static bell_result survey_reference(const survey *self, const char *name, uint32_t depth, node_summary *sum) {
    bell_engine *engine = self->engine;
    cue_record *cue = self->find ? self->find(engine, name, self->user) : bell_cue_get(engine, name);
    if (!cue) {
        self->cue->tree->is_complete = false;
        sum->seconds = INFINITY;
        return self->is_strict ? bell_cue_resolve(engine, name, &cue) : BELL_OK;
    }
    if (cue->tree && cue->tree->is_in_survey)
        return BELL_FAIL(
            &engine->error, BELL_ERROR_ARGUMENT, "To repeat a sound, give its node `loop` or a `count`.",
            "the cues form a cycle: \"%s\" plays \"%s\", which leads back to it", self->cue->name, name);
    if (cue->tree) {
        BELL_TRY(survey_cue(*self, cue, depth));
        *sum = cue->tree->nodes->summary;
        self->cue->tree->is_complete &= cue->tree->is_complete;
        for (uint32_t i = 0; i < cue->tree->switch_dials.count; i++)
            BELL_TRY(note_switch_dial(self, cue->tree->switch_dials.items[i]));
    }
    if (cue->plan)
        add(sum, &recipe_summary, false, true);
    for (uint32_t i = 0; i < cue->options.take_count; i++) {
        const node_summary take = summary_of_clip(bell_cue_take(engine, cue, i));
        add(sum, &take, false, true);
    }
    sum->is_endless |= cue->options.loop;
    sum->seconds = cue->tree ? sum->seconds : sum->seconds > 0 ? sum->seconds / cue->options.rate : INFINITY;
    return BELL_OK;
}

static double most_of(const tree_node *node, bell_node_number number) {
    double least, most;
    bell_node_extremes(node, number, &least, &most);
    return most;
}

// `rate` is the highest at which it can play.
static void add_scatter(const tree_node *node, double rate, node_summary *sum) {
    const tree_variation *varied = bell_node_variation(node, BELL_NODE_NUMBER_INTERVAL_SECONDS);
    double interval, longest;
    bell_node_extremes(node, BELL_NODE_NUMBER_INTERVAL_SECONDS, &interval, &longest);
    interval = varied && !varied->dial ? (interval + longest) / 2 : interval;
    const double most =
        bell_node_has(node, BELL_NODE_NUMBER_COUNT) ? most_of(node, BELL_NODE_NUMBER_COUNT) : INFINITY;
    const double copies = fmin(node->options.max_sounds, most);
    sum->sound_count *= copies;
    sum->scatter_rate = sum->scatter_rate * copies + fmin(interval > 0 ? rate / interval : INFINITY, most);
    sum->has_placed |= node->options.around_listener || bell_node_has(node, BELL_NODE_NUMBER_DISTANCE) ||
                       bell_node_has(node, BELL_NODE_NUMBER_HEIGHT);
    sum->seconds = INFINITY;
}

static bell_result survey_clip(const survey *self, const tree_node *node, double rate, node_summary *sum) {
    const clip_entry *entry = bell_pool_get(&self->engine->clips.pool, node->options.clip.id);
    *sum = summary_of_clip(entry ? entry->record : NULL);
    double start, latest_start;
    bell_node_extremes(node, BELL_NODE_NUMBER_START_SECONDS, &start, &latest_start);
    const double end = most_of(node, BELL_NODE_NUMBER_END_SECONDS);
    sum->seconds = ((end == BELL_INHERIT ? sum->seconds : fmin(end, sum->seconds)) - start) / rate;
    return entry ? bell_node_check_range(node, entry->record, &self->engine->error) : BELL_OK;
}

// Each pass takes a part, and a second of them must be planned at once. `sum->seconds` is that of one pass,
// and becomes that of the whole node.
static bell_result add_passes(const survey *self, const tree_node *node, double rate_above,
                              node_summary *sum) {
    const bell_node_options *options = &node->options;
    const bool is_looped_row = node == self->cue->tree->nodes && self->cue->options.loop &&
                               options->kind == BELL_NODE_SEQUENCE && !options->step;
    const double count = bell_node_has(node, BELL_NODE_NUMBER_COUNT) ? most_of(node, BELL_NODE_NUMBER_COUNT)
                         : (options->loop || is_looped_row) && !bell_node_is_leaf(node) ? INFINITY
                                                                                        : 1;
    // An empty pass costs nothing, and is not heard.
    if (count > BELL_MAX_PASS_RATE && sum->seconds > 0 && sum->seconds * BELL_MAX_PASS_RATE < 1 - 1e-6)
        return BELL_FAIL(&self->engine->error, BELL_ERROR_LIMIT,
                         "Give `loop` to the clip itself, which has no such limit.",
                         "it repeats too fast: it could make %g passes a second, and the limit is %d",
                         1 / sum->seconds, BELL_MAX_PASS_RATE);
    const double duration = most_of(node, BELL_NODE_NUMBER_DURATION_SECONDS);
    const double body = sum->is_endless ? INFINITY : sum->seconds * fmax(count, 1);
    sum->seconds = most_of(node, BELL_NODE_NUMBER_DELAY_SECONDS) / rate_above +
                   (duration == BELL_INHERIT ? body : fmin(body, duration / rate_above));
    return BELL_OK;
}

static bell_result check_limits(bell_engine *engine, const node_summary *sum) {
    // An interval that was a float may round to a little under the limit's.
    if (sum->scatter_rate > BELL_MAX_SCATTER_RATE * (1 + 1e-6))
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, "Give it a longer interval, or a lower rate.",
                         "a scatter is too dense: it could start %g sounds a second, and the limit is %d",
                         sum->scatter_rate, BELL_MAX_SCATTER_RATE);
    if (sum->sound_count > BELL_MAX_TREE_SOUNDS)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT,
                         "Use fewer layers, or lower a scatter's max_sounds.",
                         "the tree could play %g sounds at once, and the limit is %d", sum->sound_count,
                         BELL_MAX_TREE_SOUNDS);
    return BELL_OK;
}

static double highest_rate(const tree_node *node, double rate_above) {
    const double cents = most_of(node, BELL_NODE_NUMBER_DETUNE_CENTS);
    return fmin(rate_above * most_of(node, BELL_NODE_NUMBER_RATE) *
                    (cents != 0 ? bell_exp2(cents / 1200) : 1),
                MAX_RATE);
}

// `rate_above` is the highest of the nodes above it and of its cue, together.
static bell_result survey_node(const survey *self, tree_node *node, uint32_t depth, double rate_above) {
    const bell_node_options *options = &node->options;
    if (depth > BELL_MAX_TREE_DEPTH)
        return fail_depth(self->engine);
    BELL_TRY(check_dials(self, node));
    const double rate = highest_rate(node, rate_above);
    node_summary sum = {.channel_count = 1};
    if (options->kind == BELL_NODE_CLIP) {
        BELL_TRY(blame(self, node, survey_clip(self, node, rate, &sum)));
    } else if (options->kind == BELL_NODE_RECIPE) {
        sum = recipe_summary;
        sum.seconds = bell_recipe_frames(node->plan, BELL_RECIPE_ONE_SHOT) / (node->plan->rate * rate);
    } else if (options->kind == BELL_NODE_CUE) {
        BELL_TRY(survey_reference(self, options->cue, depth + 1, &sum));
        sum.scatter_rate *= fmax(rate, 1);
        sum.seconds /= rate;
    }
    double row_seconds = 0;
    for (tree_node *child = node->children; child < node->children + options->node_count; child++) {
        BELL_TRY(survey_node(self, child, depth + 1, rate));
        add(&sum, &child->summary, options->kind == BELL_NODE_LAYERS, options->kind == BELL_NODE_RANDOM);
        row_seconds += child->summary.seconds;
    }
    if (options->kind == BELL_NODE_SEQUENCE && !options->step)
        sum.seconds = row_seconds;
    if (options->kind == BELL_NODE_SCATTER)
        add_scatter(node, rate, &sum);
    const bool repeats =
        (options->loop || options->kind == BELL_NODE_SCATTER) && !bell_node_has(node, BELL_NODE_NUMBER_COUNT);
    sum.has_endless_body = sum.is_endless;
    sum.is_endless |= repeats;
    BELL_TRY(blame(self, node, add_passes(self, node, rate_above, &sum)));
    sum.is_endless &= !bell_node_has(node, BELL_NODE_NUMBER_DURATION_SECONDS);
    sum.depth++;
    node->summary = sum;
    return blame(self, node, check_limits(self->engine, &sum));
}

static bell_result survey_cue(survey self, cue_record *cue, uint32_t depth) {
    sound_tree *tree = cue->tree;
    if (tree->surveyed_at != generation_of(self.engine) || (self.is_strict && !tree->is_complete)) {
        self.cue = cue;
        tree->surveyed_at = tree->switch_dials.count = 0;
        tree->is_complete = tree->is_in_survey = true;
        const bell_result result = survey_node(&self, tree->nodes, depth,
                                               cue->options.rate * (1 + fmax(cue->options.pitch_jitter, 0)));
        tree->is_in_survey = false;
        BELL_TRY(result);
        tree->surveyed_at = generation_of(self.engine);
    }
    return depth + tree->nodes->summary.depth - 1 > BELL_MAX_TREE_DEPTH ? fail_depth(self.engine) : BELL_OK;
}

bell_result bell_tree_survey(bell_engine *engine, cue_record *cue, bool is_strict) {
    return survey_cue((survey){.engine = engine, .is_strict = is_strict, .first = cue}, cue, 1);
}

bell_result bell_tree_survey_ahead(bell_engine *engine, cue_record *cue, cue_finder *find, void *user) {
    return survey_cue((survey){.engine = engine, .find = find, .user = user, .first = cue}, cue, 1);
}

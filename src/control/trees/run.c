// Makes and frees runs, and takes the decisions that each takes once.
#include "control/trees/run.h"

#include "options/tables.h"

#include <math.h>

enum {
    /// With this many parts, a tree plans no further ahead than it must.
    MOST_PARTS = 2 * BELL_MAX_TREE_SOUNDS
};

bool bell_stage_may_add(const stage *on, double start) {
    tree_plan *plan = on->plan;
    const bool is_urgent = start <= on->commit + 2 * plan->glide_seconds * on->speed;
    const bool has_room = plan->budget && (is_urgent || plan->tree->whole.part_count < MOST_PARTS);
    plan->is_behind |= start <= on->horizon && !has_room;
    return start <= on->horizon && has_room;
}

bell_result bell_run_add(tree_plan *plan, tree_node *node, uint64_t seed, tree_run **link) {
    tree_run *run = bell_allocate_record(&plan->engine->allocator, sizeof *run);
    if (!run)
        return BELL_FAIL_MEMORY(&plan->engine->error, "a voice");
    run->node = node;
    run->seed = seed;
    run->begin = run->joint = run->end = run->release = run->cut = run->stop = INFINITY;
    run->cursor = -INFINITY;
    run->cue_gain = run->cue_rate = 1;
    run->next = *link;
    *link = run;
    plan->budget -= plan->budget > 0;
    return BELL_OK;
}

bell_result bell_run_add_child(tree_plan *plan, tree_run *parent, tree_node *node, tree_run **link) {
    BELL_TRY(bell_run_add(plan, node, bell_run_seed_of(parent, parent->next_index), link));
    (*link)->index = parent->next_index++;
    (*link)->is_made_to_loop =
        parent->is_made_to_loop && (parent->kind == RUN_TOGETHER || parent->kind == RUN_FOLLOW);
    return BELL_OK;
}

void bell_run_remove(bell_engine *engine, tree_run **link) {
    tree_run *run = *link;
    *link = run->next;
    bell_run_close(engine, run);
    if (run->source)
        bell_cue_drop(engine, run->source);
    bell_free(&engine->allocator, run);
}

void bell_runs_remove(bell_engine *engine, tree_run **link) {
    while (*link)
        bell_run_remove(engine, link);
}

// Each use of chance in a run has a `purpose`, so that it draws the same whenever it is asked.
static random_source random_for(uint64_t seed, uint64_t purpose) {
    return (random_source){bell_random_bits(&(random_source){seed}) + purpose * 0xD1B54A32D192ED03U};
}

double bell_variation_read(tree_plan *plan, const tree_variation *variation, uint64_t seed) {
    if (variation->dial) {
        const bell_dial_options *dial = &variation->dial->options;
        plan->tree->reads_dials = true;
        if (dial->source == BELL_DIAL_ENVELOPE && dial->attack_seconds > plan->subject.age_seconds)
            plan->tree->peak_seconds = fmin(plan->tree->peak_seconds, dial->attack_seconds);
        return bell_curve_at(&variation->line, bell_dial_read(plan->engine, variation->dial, &plan->subject));
    }
    random_source random = random_for(seed, 1 + variation->number + ((uint64_t)variation->index << 8) +
                                                ((uint64_t)variation->parameter << 24));
    // Each whole count is as likely as any other.
    const bool is_whole = variation->number == BELL_NODE_NUMBER_COUNT;
    const double value =
        variation->low + (variation->high + is_whole - variation->low) * bell_random_between(&random, 0, 1);
    return is_whole ? floor(value) : value;
}

static double read_switch_dial(tree_plan *plan, const dial_record *dial) {
    const playing_tree *tree = plan->tree;
    bool is_own = false;
    for (uint32_t i = 0; i < plan->subject.own_count; i++)
        is_own |= plan->subject.own[i].dial == dial;
    for (uint32_t i = 0; !is_own && i < tree->reading_count; i++)
        if (tree->readings[i].dial == dial)
            return tree->readings[i].value;
    plan->tree->reads_dials = true;
    return bell_dial_read(plan->engine, dial, &plan->subject);
}

tree_node *bell_run_choose(tree_plan *plan, const tree_run *run) {
    const double value = read_switch_dial(plan, run->node->dial);
    return bell_node_switch(run->node, value, bell_dial_state_at(run->node->dial, value));
}

typedef struct weighing {
    tree_plan *plan;
    const tree_run *run;
} weighing;

static double weigh(const tree_node *child, void *user) {
    const weighing *scales = user;
    const uint64_t seed = bell_run_seed_of(scales->run, (uint32_t)(child - scales->run->node->children) + 1);
    return bell_node_read(scales->plan, child, BELL_NODE_NUMBER_WEIGHT, seed);
}

// A cue of takes or a recipe has no node for them, so the cue's own node stands in as a leaf.
static bell_result open_cue(tree_plan *plan, tree_run *run, random_source *random) {
    bell_engine *engine = plan->engine;
    cue_record *cue = bell_cue_get(engine, run->node->options.cue);
    if (!cue)
        return BELL_OK;
    if (cue->tree)
        BELL_TRY(bell_tree_survey(engine, cue, false));
    BELL_TRY(bell_run_add_child(plan, run, cue->tree ? cue->tree->nodes : run->node, &run->first));
    const bell_cue_options rules = bell_cue_inherit(&cue->options, &engine->cues.default_rules);
    run->cue_gain = 1 + rules.gain_jitter * bell_random_between(random, -1, 1);
    run->cue_rate = 1 + rules.pitch_jitter * bell_random_between(random, -1, 1);
    run->first->is_made_to_loop |= cue->options.loop && !(cue->tree && cue->tree->nodes->summary.is_endless);
    (run->cue = cue)->reference_count++;
    if (!cue->tree) {
        run->first->is_bare = true;
        (run->first->cue = cue)->reference_count++;
    }
    return BELL_OK;
}

static bell_result open_together(tree_plan *plan, tree_run *run, random_source *random) {
    tree_node *node = run->node;
    const bell_node_kind kind = node->options.kind;
    if (!run->is_chosen && kind == BELL_NODE_CUE)
        return open_cue(plan, run, random);
    if (!run->is_chosen && kind == BELL_NODE_LAYERS) {
        for (tree_run **link = &run->first; run->next_index < node->options.node_count; link = &(*link)->next)
            BELL_TRY(bell_run_add_child(plan, run, &node->children[run->next_index], link));
        return BELL_OK;
    }
    if (!run->is_chosen)
        run->choice = kind == BELL_NODE_RANDOM   ? bell_node_pick(node, random, weigh, &(weighing){plan, run})
                      : kind == BELL_NODE_SWITCH ? bell_run_choose(plan, run)
                                                 : bell_node_step(node);
    return run->choice ? bell_run_add_child(plan, run, run->choice, &run->first) : BELL_OK;
}

static run_kind kind_of(const tree_run *run) {
    const tree_node *node = run->node;
    const bell_node_kind kind = node->options.kind;
    const bool is_series = kind == BELL_NODE_SEQUENCE && !node->options.step;
    if (run->is_chosen)
        return RUN_TOGETHER;
    if (kind == BELL_NODE_SCATTER)
        return RUN_SCATTER;
    const bool is_counted = bell_node_has(node, BELL_NODE_NUMBER_COUNT);
    const bool repeats =
        is_counted || (node->options.loop && !bell_node_is_leaf(node)) || (is_series && run->is_made_to_loop);
    if (repeats && !run->is_bare)
        return RUN_REPEAT;
    if (bell_node_is_leaf(node) || run->cue)
        return RUN_LEAF;
    if (kind == BELL_NODE_SWITCH && (node->summary.has_endless_body || run->is_made_to_loop))
        return RUN_FOLLOW;
    return is_series ? RUN_SEQUENCE : RUN_TOGETHER;
}

bool bell_run_is_left_out(tree_plan *plan, const tree_run *run) {
    random_source random = random_for(run->seed, 0);
    return !run->is_bare &&
           bell_random_between(&random, 0, 1) >= bell_run_read(plan, run, BELL_NODE_NUMBER_CHANCE);
}

bell_result bell_run_open(tree_plan *plan, tree_run *run) {
    random_source random = random_for(~run->seed, 0);
    run->kind = kind_of(run);
    return run->kind == RUN_TOGETHER ? open_together(plan, run, &random) : BELL_OK;
}

void bell_run_close(bell_engine *engine, tree_run *run) {
    bell_runs_remove(engine, &run->first);
    if (run->part)
        bell_voice_end(engine, run->part);
    if (run->cue)
        bell_cue_drop(engine, run->cue);
    run->cue = NULL;
    run->choice = NULL;
    run->kind = RUN_UNOPENED;
    run->next_index = 0;
    run->has_had_part = false;
    run->joint = run->end = run->release = run->stop = INFINITY;
    run->cursor = -INFINITY;
    run->last_end = run->fixed_offset = run->fixed_index = 0;
}

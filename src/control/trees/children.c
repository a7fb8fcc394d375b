// When a run's children start: together, in a row, by a dial or scattered.
#include "control/trees/run.h"

#include <math.h>

enum {
    /// With this many parts, a tree plans no further ahead than it must.
    MOST_PARTS = 2 * BELL_MAX_TREE_SOUNDS
};

// What a pass with no sound in it takes, so that a repeat of nothing gets somewhere.
#define EMPTY_PASS_SECONDS (1.0 / BELL_MAX_SCATTER_RATE)

// Whether a child that starts then can be made yet.
static bool may_add(const stage *on, double start) {
    tree_plan *plan = on->plan;
    const bool is_urgent = start <= on->commit + 2 * plan->glide_seconds * on->speed;
    const bool has_room = plan->budget && (is_urgent || plan->tree->whole.part_count < MOST_PARTS);
    plan->is_behind |= start <= on->horizon && !has_room;
    return start <= on->horizon && has_room;
}

static void extend_to(tree_run *run, const tree_run *child) {
    run->joint = fmax(run->joint, child->joint);
    run->end = fmax(run->end, child->end);
}

// A switch that has yet to be heard can still go another way.
static bell_result choose_again(tree_run *run, const stage *on, double begin) {
    tree_node *choice = run->node->dial && !run->is_chosen && begin > on->commit ? bell_run_choose(on->plan, run) : run->choice;
    if (choice == run->choice)
        return BELL_OK;
    bell_runs_remove(on->plan->engine, &run->first);
    run->choice = choice;
    return choice ? bell_run_add_child(on->plan, run, choice, &run->first) : BELL_OK;
}

static bell_result plan_together(tree_run *run, const stage *inside, double begin, bool *is_done) {
    stage on = *inside;
    if (run->cue) {
        on.gain *= run->cue->options.gain * run->cue_gain;
        on.rate = fmin(fmax(on.rate * run->cue->options.rate * run->cue_rate, MIN_RATE), MAX_RATE);
    }
    BELL_TRY(choose_again(run, &on, begin));
    *is_done = begin <= on.commit;
    for (tree_run *child = run->first; child; child = child->next) {
        BELL_TRY(bell_run_plan(child, &on, begin));
        extend_to(run, child);
        *is_done &= child->is_done;
    }
    return BELL_OK;
}

// How many children or passes a row has. Infinity until a repeat is released.
static double length_of(const tree_run *run) {
    if (run->kind == RUN_SEQUENCE)
        return run->node->options.node_count;
    return bell_node_has(run->node, BELL_NODE_NUMBER_COUNT) ? run->count : INFINITY;
}

static bool is_in_row(const tree_run *run, const stage *on, uint32_t index, double start) {
    return index < length_of(run) && (run->kind == RUN_SEQUENCE || !index || start < on->release);
}

static bell_result add_to_row(tree_run *run, tree_plan *plan, tree_run **link) {
    BELL_TRY(bell_run_add_child(plan, run, run->kind == RUN_REPEAT ? run->node : &run->node->children[run->next_index], link));
    (*link)->is_bare = run->kind == RUN_REPEAT;
    return BELL_OK;
}

static bell_result plan_row(tree_run *run, const stage *inside, double begin, bool *is_done) {
    bell_engine *engine = inside->plan->engine;
    stage on = *inside;
    double at = fmax(begin, run->cursor);
    bool is_whole = false;
    for (tree_run **link = &run->first;;) {
        const uint32_t index = *link ? (*link)->index : run->next_index;
        const bool is_committed = *link && bell_run_is_committed(*link, inside);
        is_whole = at != INFINITY && !is_committed && !is_in_row(run, inside, index, at);
        if (is_whole || (at == INFINITY && !is_committed)) {
            bell_runs_remove(engine, link);
            run->next_index = index;
            break;
        }
        if (!*link && !may_add(inside, at))
            break;
        if (!*link)
            BELL_TRY(add_to_row(run, inside->plan, link));
        tree_run *child = *link;
        on.follows = index || inside->follows;
        on.is_followed = index + 1.0 < length_of(run) || inside->is_followed;
        BELL_TRY(bell_run_plan(child, &on, at));
        const bool is_empty = run->kind == RUN_REPEAT && child->joint < child->begin + 1;
        at = is_empty ? child->begin + ceil(EMPTY_PASS_SECONDS * inside->speed) : child->joint;
        run->end = fmax(run->end, child->end);
        if (child->is_done && link == &run->first) {
            run->cursor = at;
            bell_run_remove(engine, link);
        } else {
            link = &child->next;
        }
    }
    run->joint = is_whole ? at : INFINITY;
    run->end = fmax(run->end, run->joint);
    *is_done = is_whole && !run->first && at <= inside->commit;
    return BELL_OK;
}

// Fades the current pass out and one for `choice` in. A pass that has yet to be heard is only replaced.
static bell_result cross_to(tree_run *run, const stage *on, double begin, tree_node *choice, tree_run **last) {
    double offset = 0, fade = 0;
    if (*last && bell_run_is_committed(*last, on)) {
        fade = fmax(bell_stage_ticks(on, bell_run_read(on->plan, run, BELL_NODE_NUMBER_CROSSFADE_SECONDS)), 0);
        (*last)->cut = ceil(on->commit);
        (*last)->cut_fade = fade;
        offset = (*last)->cut - begin;
        last = &(*last)->next;
    } else if (*last) {
        offset = (*last)->offset;
        fade = (*last)->fade_in;
        bell_run_remove(on->plan->engine, last);
    }
    BELL_TRY(bell_run_add_child(on->plan, run, run->node, last));
    tree_run *pass = *last;
    pass->is_bare = pass->is_chosen = true;
    pass->choice = run->choice = choice;
    pass->offset = offset;
    pass->fade_in = fade;
    return BELL_OK;
}

// The current pass stays in the list when it is done, to say that nothing has changed.
static bell_result plan_follow(tree_run *run, const stage *on, double begin, bool *is_done) {
    tree_run **last = &run->first;
    while (*last && (*last)->next)
        last = &(*last)->next;
    const bool is_released = on->release <= on->commit;
    tree_node *choice = *last && is_released ? run->choice : bell_run_choose(on->plan, run);
    if (!*last || (choice != run->choice && may_add(on, on->horizon)))
        BELL_TRY(cross_to(run, on, begin, choice, last));
    run->joint = run->end = fmax(begin, on->release);
    *is_done = is_released;
    for (tree_run **link = &run->first, *pass; (pass = *link);) {
        BELL_TRY(bell_run_plan(pass, on, begin + pass->offset));
        extend_to(run, pass);
        *is_done &= pass->is_done;
        if (pass->is_done && pass->next)
            bell_run_remove(on->plan->engine, link);
        else
            link = &pass->next;
    }
    return BELL_OK;
}

// Level is as the listener's `up` has it.
static bell_vec3 draw_place(tree_plan *plan, const tree_run *run, uint64_t seed) {
    const listener_frame *listener = &plan->engine->world.listener;
    const bell_vec3 given = listener->given.up, right = listener->right;
    const double length = sqrt((double)given.x * given.x + (double)given.y * given.y + (double)given.z * given.z);
    const double up[] = {given.x / length, given.y / length, given.z / length};
    const double angle = 2 * BELL_PI * bell_random_between(&(random_source){seed}, 0, 1);
    const double distance = bell_node_read(plan, run->node, BELL_NODE_NUMBER_DISTANCE, seed);
    const double across = distance * bell_sin(angle), ahead = distance * bell_sin(angle + BELL_PI / 2);
    const double height = bell_node_read(plan, run->node, BELL_NODE_NUMBER_HEIGHT, seed);
    return (bell_vec3){(float)(right.x * across + (up[1] * right.z - up[2] * right.y) * ahead + up[0] * height),
                       (float)(right.y * across + (up[2] * right.x - up[0] * right.z) * ahead + up[1] * height),
                       (float)(right.z * across + (up[0] * right.y - up[1] * right.x) * ahead + up[2] * height)};
}

static bell_result plan_scattered(const tree_run *run, const stage *inside, double begin, tree_run *child) {
    const tree_node *node = run->node;
    stage on = *inside;
    on.follows = on.is_followed = false;
    if (node->options.around_listener)
        on.place = (part_place){.anchor = ANCHOR_LISTENER};
    else if (!on.place.anchor && (bell_node_has(node, BELL_NODE_NUMBER_DISTANCE) || bell_node_has(node, BELL_NODE_NUMBER_HEIGHT)))
        on.place.anchor = ANCHOR_ROOT;
    on.place.offset.x += child->place.x;
    on.place.offset.y += child->place.y;
    on.place.offset.z += child->place.z;
    return bell_run_plan(child, &on, begin + child->offset);
}

// The seed of what the scatter draws for its next sound, which has another for its own draws.
static uint64_t next_seed(const tree_run *run) {
    return ~bell_run_seed_of(run, run->next_index);
}

// An interval that a dial has shortened cannot reach into the past.
static double next_offset(const tree_run *run, const stage *on, double begin, bool is_catching_up) {
    if (!run->next_index)
        return 0;
    const double seconds = bell_node_read(on->plan, run->node, BELL_NODE_NUMBER_INTERVAL_SECONDS, next_seed(run));
    const tree_variation *interval = bell_node_variation(run->node, BELL_NODE_NUMBER_INTERVAL_SECONDS);
    const double offset = run->cursor + bell_stage_ticks(on, seconds);
    return interval && interval->dial && !is_catching_up ? fmax(offset, on->commit - begin) : offset;
}

static uint32_t count_sounding(const tree_run *run, double time) {
    uint32_t count = 0;
    for (const tree_run *child = run->first; child; child = child->next)
        count += child->end > time;
    return count;
}

static bell_result plan_scatter(tree_run *run, const stage *on, double begin, bool *is_done) {
    bell_engine *engine = on->plan->engine;
    const bool is_catching_up = !run->next_index;
    tree_run **link = &run->first;
    for (tree_run *child; (child = *link);) {
        BELL_TRY(plan_scattered(run, on, begin, child));
        const bool is_too_late = child->index && begin + child->offset >= on->release && !bell_run_is_committed(child, on);
        if (child->is_done || is_too_late) {
            run->last_end = fmax(run->last_end, is_too_late ? 0 : child->joint - begin);
            bell_run_remove(engine, link);
        } else {
            link = &child->next;
        }
    }
    bool is_whole;
    while (!(is_whole = run->next_index >= length_of(run))) {
        const double offset = next_offset(run, on, begin, is_catching_up);
        if ((is_whole = run->next_index && begin + offset >= on->release) || !may_add(on, begin + offset))
            break;
        run->cursor = offset;
        if (count_sounding(run, begin + offset) >= run->node->options.max_sounds) {
            run->next_index++;
            on->plan->budget--;
            continue;
        }
        const bell_vec3 place = draw_place(on->plan, run, next_seed(run));
        BELL_TRY(bell_run_add_child(on->plan, run, run->node->children, link));
        (*link)->offset = offset;
        (*link)->place = place;
        BELL_TRY(plan_scattered(run, on, begin, *link));
        link = &(*link)->next;
    }
    run->joint = run->end = is_whole ? fmax(begin + run->last_end, run->next_index < length_of(run) ? on->release : begin) : INFINITY;
    for (const tree_run *child = run->first; child; child = child->next)
        extend_to(run, child);
    *is_done = !run->first && run->joint <= on->commit;
    return BELL_OK;
}

bell_result bell_run_plan_children(tree_run *run, const stage *inside, double begin, bool *is_done) {
    run->joint = run->end = begin;
    switch (run->kind) {
    case RUN_TOGETHER:
        return plan_together(run, inside, begin, is_done);
    case RUN_FOLLOW:
        return plan_follow(run, inside, begin, is_done);
    case RUN_SCATTER:
        return plan_scatter(run, inside, begin, is_done);
    default:
        return plan_row(run, inside, begin, is_done);
    }
}

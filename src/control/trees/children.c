// When a run's children start: together, in a row or by a dial.
#include "control/trees/run.h"

#include <math.h>

// What a pass with no sound in it takes, so that a repeat of nothing gets somewhere.
#define EMPTY_PASS_SECONDS (1.0 / BELL_MAX_SCATTER_RATE)

// A switch that has yet to be heard can still go another way.
static bell_result choose_again(tree_run *run, const stage *on, double begin) {
    tree_node *choice = run->node->dial && !run->is_chosen && begin > on->commit
                            ? bell_run_choose(on->plan, run)
                            : run->choice;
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
        bell_run_extend(run, child);
        *is_done &= child->is_done;
    }
    return BELL_OK;
}

static bool is_in_row(const tree_run *run, const stage *on, uint32_t index, double start) {
    return index < bell_run_length(run) && (run->kind == RUN_SEQUENCE || !index || start < on->release);
}

static bell_result add_to_row(tree_run *run, tree_plan *plan, tree_run **link) {
    BELL_TRY(bell_run_add_child(
        plan, run, run->kind == RUN_REPEAT ? run->node : &run->node->children[run->next_index], link));
    (*link)->is_bare = run->kind == RUN_REPEAT;
    return BELL_OK;
}

// Leaves out passes that are long past, as if each took `length`. Returns the ticks that they would have
// taken.
static double leap(tree_run *run, const stage *on, double at, double length) {
    const double count =
        floor(fmin((fmin(on->now, on->release) - at) / length, bell_run_length(run) - run->next_index)) - 2;
    if (run->kind != RUN_REPEAT || run->first || !(count > LEAP_COUNT))
        return 0;
    run->next_index += (uint32_t)count;
    return count * length;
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
        if (!*link && !bell_stage_may_add(inside, at))
            break;
        if (!*link)
            BELL_TRY(add_to_row(run, inside->plan, link));
        tree_run *child = *link;
        on.follows = index || inside->follows;
        on.is_followed = index + 1.0 < bell_run_length(run) || inside->is_followed;
        BELL_TRY(bell_run_plan(child, &on, at));
        const bool is_empty = run->kind == RUN_REPEAT && child->joint < child->begin + 1;
        const double start = at;
        at = is_empty ? child->begin + ceil(EMPTY_PASS_SECONDS * inside->speed) : child->joint;
        run->end = fmax(run->end, child->end);
        if (child->is_done && link == &run->first) {
            bell_run_remove(engine, link);
            run->cursor = at += leap(run, inside, at, at - start);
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
static bell_result cross_to(tree_run *run, const stage *on, double begin, tree_node *choice,
                            tree_run **last) {
    double offset = 0, fade = 0;
    if (*last && bell_run_is_committed(*last, on)) {
        fade =
            fmax(bell_stage_ticks(on, bell_run_read(on->plan, run, BELL_NODE_NUMBER_CROSSFADE_SECONDS)), 0);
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
    if (!*last || (choice != run->choice && bell_stage_may_add(on, on->horizon)))
        BELL_TRY(cross_to(run, on, begin, choice, last));
    run->joint = run->end = fmax(begin, on->release);
    *is_done = is_released;
    for (tree_run **link = &run->first, *pass; (pass = *link);) {
        BELL_TRY(bell_run_plan(pass, on, begin + pass->offset));
        bell_run_extend(run, pass);
        *is_done &= pass->is_done;
        if (pass->is_done && pass->next)
            bell_run_remove(on->plan->engine, link);
        else
            link = &pass->next;
    }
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
        return bell_scatter_plan(run, inside, begin, is_done);
    default:
        return plan_row(run, inside, begin, is_done);
    }
}

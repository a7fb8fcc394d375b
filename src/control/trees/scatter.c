// When and where a scatter starts its child.
#include "control/trees/run.h"

#include <math.h>

// Level is as the listener's `up` has it.
static bell_vec3 draw_place(tree_plan *plan, const tree_run *run, uint64_t seed) {
    const listener_frame *listener = &plan->engine->world.listener;
    const bell_vec3 given = listener->given.up, right = listener->right;
    const double length =
        sqrt((double)given.x * given.x + (double)given.y * given.y + (double)given.z * given.z);
    const double up[] = {given.x / length, given.y / length, given.z / length};
    const double angle = 2 * BELL_PI * bell_random_between(&(random_source){seed}, 0, 1);
    const double distance = bell_node_read(plan, run->node, BELL_NODE_NUMBER_DISTANCE, seed);
    const double across = distance * bell_sin(angle), ahead = distance * bell_sin(angle + BELL_PI / 2);
    const double height = bell_node_read(plan, run->node, BELL_NODE_NUMBER_HEIGHT, seed);
    return (bell_vec3){
        (float)(right.x * across + (up[1] * right.z - up[2] * right.y) * ahead + up[0] * height),
        (float)(right.y * across + (up[2] * right.x - up[0] * right.z) * ahead + up[1] * height),
        (float)(right.z * across + (up[0] * right.y - up[1] * right.x) * ahead + up[2] * height)};
}

// A sound that has a place of its own has its own distance and direction.
static void move_subject(tree_plan *plan, part_place place) {
    const voice_record *voice = plan->tree->voice;
    const bool is_at_voice = place.anchor == ANCHOR_ROOT && voice->placement == BELL_PLACEMENT_WORLD;
    const bell_vec3 at = is_at_voice ? bell_voice_source(&plan->engine->voices, voice, 0).position
                                     : plan->engine->world.listener.given.position;
    plan->subject.position = (bell_vec3){at.x + place.offset.x, at.y + place.offset.y, at.z + place.offset.z};
    plan->subject.is_placed = true;
}

static bell_result plan_scattered(const tree_run *run, const stage *inside, double begin, tree_run *child) {
    const tree_node *node = run->node;
    stage on = *inside;
    on.follows = on.is_followed = false;
    if (node->options.around_listener)
        on.place = (part_place){.anchor = ANCHOR_LISTENER};
    else if (!on.place.anchor &&
             (bell_node_has(node, BELL_NODE_NUMBER_DISTANCE) || bell_node_has(node, BELL_NODE_NUMBER_HEIGHT)))
        on.place.anchor = ANCHOR_ROOT;
    on.place.offset.x += child->place.x;
    on.place.offset.y += child->place.y;
    on.place.offset.z += child->place.z;
    const dial_subject outer = on.plan->subject;
    if (on.place.anchor)
        move_subject(on.plan, on.place);
    const bell_result result = bell_run_plan(child, &on, begin + child->offset);
    on.plan->subject = outer;
    return result;
}

// The seed of what the scatter draws for its next sound, which has another for its own draws.
static uint64_t next_seed(const tree_run *run) {
    return ~bell_run_seed_of(run, run->next_index);
}

// An interval that a dial has shortened cannot reach into the past.
static double next_offset(const tree_run *run, const stage *on, double begin, bool is_catching_up) {
    if (!run->next_index)
        return 0;
    const double seconds =
        bell_node_read(on->plan, run->node, BELL_NODE_NUMBER_INTERVAL_SECONDS, next_seed(run));
    const tree_variation *interval = bell_node_variation(run->node, BELL_NODE_NUMBER_INTERVAL_SECONDS);
    const double offset = run->cursor + bell_stage_ticks(on, seconds);
    return interval && interval->dial && !is_catching_up ? fmax(offset, on->commit - begin) : offset;
}

// Moves the starts that are planned, and the last one, to the interval that a dial now gives.
static void follow_interval(tree_run *run, const stage *on, double begin) {
    const tree_variation *interval = bell_node_variation(run->node, BELL_NODE_NUMBER_INTERVAL_SECONDS);
    if (!interval || !interval->dial || !run->next_index)
        return;
    const double ticks = bell_stage_ticks(on, bell_variation_read(on->plan, interval, 0));
    double offset = run->fixed_offset;
    uint32_t index = run->fixed_index;
    for (tree_run *child = run->first; child; child = child->next) {
        if (child->index <= index)
            continue;
        if (begin + child->offset <= on->commit) {
            run->fixed_offset = child->offset;
            run->fixed_index = child->index;
        } else {
            child->offset = fmax(offset + (child->index - index) * ticks, on->commit - begin);
        }
        offset = child->offset;
        index = child->index;
    }
    if (index + 1 == run->next_index)
        run->cursor = offset;
}

static uint32_t count_sounding(const tree_run *run, double time) {
    uint32_t count = 0;
    for (const tree_run *child = run->first; child; child = child->next)
        count += child->end > time;
    return count;
}

// Leaves out starts that are long past, as if each came `interval` after the last, but for enough to fill its
// `max_sounds`. Returns the ticks that they would have taken.
static double leap(tree_run *run, const stage *on, double start, double interval) {
    const double count =
        floor(fmin((fmin(on->now, on->release) - start) / interval, bell_run_length(run) - run->next_index)) -
        2 * run->node->options.max_sounds;
    if (!(interval > 0 && count > LEAP_COUNT))
        return 0;
    run->next_index += (uint32_t)count;
    return count * interval;
}

bell_result bell_scatter_plan(tree_run *run, const stage *on, double begin, bool *is_done) {
    bell_engine *engine = on->plan->engine;
    const bool is_catching_up = !run->next_index;
    follow_interval(run, on, begin);
    tree_run **link = &run->first;
    for (tree_run *child; (child = *link);) {
        BELL_TRY(plan_scattered(run, on, begin, child));
        const bool is_too_late =
            child->index && begin + child->offset >= on->release && !bell_run_is_committed(child, on);
        if (child->is_done || is_too_late) {
            run->last_end = fmax(run->last_end, is_too_late ? 0 : child->joint - begin);
            bell_run_remove(engine, link);
        } else {
            link = &child->next;
        }
    }
    bool is_whole;
    while (!(is_whole = run->next_index >= bell_run_length(run))) {
        double offset = next_offset(run, on, begin, is_catching_up);
        offset += leap(run, on, begin + offset, offset - run->cursor);
        if ((is_whole = run->next_index && begin + offset >= on->release) ||
            !bell_stage_may_add(on, begin + offset))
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
    run->joint = run->end =
        is_whole ? fmax(begin + run->last_end, run->next_index < bell_run_length(run) ? on->release : begin)
                 : INFINITY;
    for (const tree_run *child = run->first; child; child = child->next)
        bell_run_extend(run, child);
    *is_done = !run->first && run->joint <= on->commit;
    return BELL_OK;
}

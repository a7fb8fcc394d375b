// A leaf's clip, its range and its loop.
#include "control/trees/run.h"

#include "control/voices/steer.h"

#include <math.h>

// `*clip` stays NULL if there is none.
static bell_result find_clip(bell_engine *engine, tree_run *run, bool loops, clip_record **clip) {
    tree_node *node = run->node;
    if (run->cue) {
        uint32_t take;
        BELL_TRY(bell_cue_choose(engine, run->cue, loops, &(random_source){run->seed}, clip, &take));
        if (take != UINT32_MAX && bell_clip_outlook(*clip) == CLIP_READY) {
            run->has_taken = true;
            run->earlier_take = run->cue->last_take;
            run->cue->last_take = take;
        }
        run->cue_gain = take == UINT32_MAX ? 1 : run->cue->options.take_gain;
        run->is_drone = loops && take == UINT32_MAX;
        return BELL_OK;
    }
    run->is_drone = loops && node->plan;
    const bell_recipe_form form = loops ? BELL_RECIPE_DRONE : BELL_RECIPE_ONE_SHOT;
    if (node->plan)
        BELL_TRY(bell_cue_render(engine, node->plan, node->forms, form));
    const clip_entry *entry =
        bell_pool_get(&engine->clips.pool, (node->plan ? node->forms[form] : node->options.clip).id);
    *clip = entry ? entry->record : NULL;
    return BELL_OK;
}

// The frame nearest one of the node's times, or `otherwise` if it has none.
static double frame_of(const stage *on, const tree_run *run, bell_node_number number, const clip_record *clip,
                       double otherwise) {
    const double seconds = bell_run_read(on->plan, run, number);
    return seconds == BELL_INHERIT ? otherwise : fmin(floor(seconds * clip->rate + 0.5), clip->frame_count);
}

// The file's own loop counts only if the range holds it.
static loop_span loop_of(const stage *on, const tree_run *run, const clip_record *clip) {
    const bool has_own = clip->loop.end > run->first_position && clip->loop.end <= run->last_position;
    const double start = frame_of(on, run, BELL_NODE_NUMBER_LOOP_START_SECONDS, clip,
                                  has_own ? clip->loop.start : run->first_position);
    const double end = fmin(frame_of(on, run, BELL_NODE_NUMBER_LOOP_END_SECONDS, clip,
                                     has_own ? clip->loop.end : run->last_position),
                            run->last_position);
    const bell_loop_mode mode = run->node->options.loop_mode;
    const bool is_own = start == clip->loop.start && end == clip->loop.end;
    return start < end ? (loop_span){(uint32_t)start, (uint32_t)end,
                                     mode != BELL_LOOP_AUTO ? mode
                                     : is_own               ? clip->loop.mode
                                                            : BELL_LOOP_FORWARD}
                       : (loop_span){0};
}

// A loop with a varied start, as for a wind that must not sound the same twice, is still of the whole clip.
static void set_range(const stage *on, tree_run *run, const clip_record *clip, bool loops, loop_span *loop) {
    const double start = frame_of(on, run, BELL_NODE_NUMBER_START_SECONDS, clip, 0);
    run->first_position = bell_node_variation(run->node, BELL_NODE_NUMBER_START_SECONDS) ? 0 : start;
    run->last_position = frame_of(on, run, BELL_NODE_NUMBER_END_SECONDS, clip, clip->frame_count);
    *loop = loops ? loop_of(on, run, clip) : (loop_span){0};
    run->first_position = loop->end && start >= loop->end ? loop->start : start;
}

bell_result bell_leaf_start(tree_run *run, const stage *on, double gain, double rate) {
    bell_engine *engine = on->plan->engine;
    const bool loops = run->is_made_to_loop || (run->node->options.loop && !run->is_bare);
    clip_record *clip = NULL;
    BELL_TRY(find_clip(engine, run, loops, &clip));
    if (clip && clip->is_unopened) {
        const bell_clip handle = clip->handle;
        BELL_TRY(bell_clip_open(engine, handle));
        BELL_TRY(bell_clip_resolve(engine, handle, &clip));
        BELL_TRY(bell_node_check_range(run->node, clip, &engine->error));
    }
    if (clip && clip->state == CLIP_LOADING) {
        on->plan->is_behind = true;
        return BELL_OK;
    }
    loop_span loop = {0};
    if (clip && clip->state == CLIP_READY)
        set_range(on, run, clip, loops, &loop);
    if (!clip || run->first_position >= run->last_position) {
        run->kind = RUN_NOTHING;
        return BELL_OK;
    }
    run->loop = loop;
    run->is_looping = loop.end != 0;
    return bell_run_start_part(run, on, clip, loop, gain * run->cue_gain, rate);
}

// A loop that turns has no pass to finish, so it faces forward at its release.
static double end_turning_loop(tree_run *run, const stage *on, double release) {
    const loop_span loop = run->loop;
    course *way = &run->course;
    const uint64_t from = (uint64_t)(int64_t)(way->position * 0x1p32);
    const loop_lap lap = bell_loop_lap(loop);
    const double distance = fmax(release - way->time, 0) * way->speed, length = (double)(lap.end - lap.start);
    const double shortened =
        distance > (double)lap.end ? (double)lap.end + fmod(distance - (double)lap.end, length) : distance;
    const uint64_t there = bell_loop_advance(loop, from, (uint64_t)(shortened * 0x1p32));
    *way = (course){release, (double)bell_loop_face_forward(loop, there) * 0x1p-32, way->speed};
    run->is_looping = run->is_steered = false;
    bell_steer_loop_end(on->plan->engine, run->part, WIRE_GROUP_FIRST_TICK + (uint64_t)(int64_t)release);
    return bell_course_time(way, run->last_position);
}

// How often a leaf's course has gone round by `time`.
static double laps_by(const course *way, loop_span loop, double time) {
    const double position = way->position + (time - way->time) * way->speed;
    return position < loop.end ? 0 : floor((position - loop.start) / (loop.end - loop.start));
}

// The middle of that lap leaves the most room for a packet that is early or late.
static void plan_last_lap(tree_run *run, const stage *on, double release) {
    const double lap = run->loop.end - run->loop.start, laps = laps_by(&run->course, run->loop, release);
    const double middle = bell_course_time(&run->course, run->loop.start + (laps + 0.5) * lap);
    const bool is_in_it = laps_by(&run->course, run->loop, on->now) == laps;
    run->last_end = bell_course_time(&run->course, run->last_position + laps * lap);
    bell_steer_loop_end(on->plan->engine, run->part,
                        WIRE_GROUP_FIRST_TICK + (uint64_t)(int64_t)floor(is_in_it && run->is_steered
                                                                             ? on->now
                                                                             : fmax(middle, on->now)));
}

double bell_leaf_end(tree_run *run, const stage *on, double release) {
    if (!run->is_looping)
        return bell_course_time(&run->course, run->last_position);
    if (release == INFINITY)
        return INFINITY;
    release = fmax(release, run->begin);
    if (bell_loop_turns(run->loop))
        return end_turning_loop(run, on, release);
    const uint64_t off_tick = run->part->extras->loop_end_tick;
    if (!off_tick || off_tick > bell_voice_now(on->plan->engine, run->part) ||
        !bell_run_is_committed(run, on))
        plan_last_lap(run, on, fmax(release, on->now));
    if (run->part->extras->loop_end_tick <= bell_voice_now(on->plan->engine, run->part) &&
        bell_run_is_committed(run, on)) {
        run->course = (course){run->last_end, run->last_position, run->course.speed};
        run->is_looping = false;
    }
    return run->last_end;
}

// Plans one run: its start, what its node's settings do to it and to those beneath it, and its end.
#include "control/trees/run.h"

#include "control/voices/placement.h"

#include <math.h>

// A run's node's settings, with what it inherits.
typedef struct settings {
    double gain, rate;
    double fade_out; ///< In ticks.
    send_list sends;
    bell_send room[BELL_MAX_VOICE_SENDS];
} settings;

// How a run is brought to an end, other than by running out.
typedef struct ending {
    double release;    ///< For what is beneath it.
    double joint, end; ///< The latest that it may have.
    double fade;       ///< Up to that end.
    bell_fade_curve curve;
} ending;

static bool is_a_loop(const tree_run *run) {
    const bell_node_options *options = &run->node->options;
    const bool is_series = options->kind == BELL_NODE_SEQUENCE && !options->step;
    return run->is_made_to_loop || (run->node->summary.is_endless && (!is_series || options->loop));
}

// A rest ends any join, so what comes after it can start on a whole tick.
static void set_begin(tree_run *run, const stage *on, double start) {
    if (!run->is_bare) {
        run->delay_seconds = bell_run_read(on->plan, run, BELL_NODE_NUMBER_DELAY_SECONDS);
        run->duration_seconds = bell_run_read(on->plan, run, BELL_NODE_NUMBER_DURATION_SECONDS);
        run->count = floor(bell_run_read(on->plan, run, BELL_NODE_NUMBER_COUNT) + 0.5);
    }
    const double begin = start + bell_stage_ticks(on, run->delay_seconds), whole = floor(begin + 0.5);
    run->begin = on->follows && run->delay_seconds == 0 && fabs(begin - whole) > WHOLE_SLACK ? begin : whole;
}

static bell_result read_settings(const tree_run *run, const stage *on, settings *own) {
    tree_plan *plan = on->plan;
    own->gain = on->gain;
    own->rate = on->rate;
    own->fade_out = 0;
    own->sends = on->sends;
    if (run->is_bare)
        return BELL_OK;
    const double cents = bell_run_read(plan, run, BELL_NODE_NUMBER_DETUNE_CENTS);
    own->gain *= bell_run_read(plan, run, BELL_NODE_NUMBER_GAIN);
    own->rate *= bell_run_read(plan, run, BELL_NODE_NUMBER_RATE) * (cents != 0 ? bell_exp2(cents / 1200) : 1);
    own->rate = fmin(fmax(own->rate, MIN_RATE), MAX_RATE);
    own->fade_out = bell_stage_ticks(on, bell_run_read(plan, run, BELL_NODE_NUMBER_FADE_OUT_SECONDS));
    return run->node->options.send_count ? bell_run_add_sends(plan, run, &own->sends, own->room) : BELL_OK;
}

static void end_by(ending *close, double joint, double end, double fade, bell_fade_curve curve) {
    close->joint = fmin(close->joint, joint);
    if (end < close->end)
        *close = (ending){close->release, close->joint, end, fade, curve};
}

static ending own_ending(const tree_run *run, const stage *on, const settings *own) {
    ending close = {on->release, INFINITY, INFINITY, 0, BELL_FADE_LINEAR};
    const double smooth = BELL_SMOOTH * on->speed;
    end_by(&close, run->cut, run->cut + run->cut_fade, run->cut_fade, BELL_FADE_EQUAL_POWER);
    if (run->is_bare)
        return close;
    const bell_fade_curve curve = run->node->options.fade_curve;
    if (run->duration_seconds != BELL_INHERIT) {
        const double end = run->begin + floor(bell_stage_ticks(on, run->duration_seconds) + 0.5);
        end_by(&close, end, end, fmax(own->fade_out, fmin(smooth, (end - run->begin) / 2)), curve);
    }
    if (on->release == INFINITY || !is_a_loop(run))
        return close;
    const double release = fmax(on->release, run->begin);
    const tree_variation *gain = bell_node_variation(run->node, BELL_NODE_NUMBER_GAIN);
    if (own->fade_out > 0) {
        close.release = INFINITY;
        end_by(&close, release, release + own->fade_out, own->fade_out, curve);
    } else if (gain && gain->dial && gain->dial->options.source == BELL_DIAL_ENVELOPE) {
        close.release = on->release + gain->dial->options.release_seconds * on->speed / on->plan->bus_rate;
        if (bell_curve_at(&gain->line, 0) == 0)
            end_by(&close, release, close.release + 2 * smooth, smooth, BELL_FADE_LINEAR);
    }
    return close;
}

static ending ending_of(const tree_run *run, const stage *on, const settings *own) {
    ending close = own_ending(run, on, own);
    if (run->is_drone && close.release != INFINITY) {
        const double release = fmax(close.release, run->begin), fade = DRONE_FADE_SECONDS * on->speed;
        close.release = INFINITY;
        end_by(&close, release, release + fade, fade, BELL_FADE_LINEAR);
    }
    return close;
}

// Lets the ranking know of a part that sounds.
static void note_sound(const stage *on, const settings *own, double gain) {
    tree_plan *plan = on->plan;
    const bell_vec3 at = on->place.offset;
    plan->sound_count++;
    plan->loudness = bell_maxf(plan->loudness, (float)fmin(gain, 1e9));
    if (on->place.anchor == ANCHOR_ROOT)
        plan->reach = bell_maxf(plan->reach, sqrtf(at.x * at.x + at.y * at.y + at.z * at.z));
    if (on->place.anchor == ANCHOR_LISTENER)
        plan->least_world_gain = 1;
    for (size_t i = 0; i < own->sends.count; i++)
        if (own->sends.items[i].pre_fader)
            plan->least_world_gain =
                bell_maxf(plan->least_world_gain, bell_minf(own->sends.items[i].gain, 1));
}

// A silent leaf gives up its slot, unless it has a stream to keep filled or effects that may be ringing.
static void note_leaf(const tree_run *run, const stage *on, const settings *own) {
    voice_record *part = run->part;
    const double gain = on->loudness * bell_voice_own_gain(on->plan->engine, part);
    const bool is_audible = gain > SILENT || bell_clip_is_fed(part->clip) || bell_voice_chain(part);
    on->plan->tree->whole.has_new_parts |= is_audible != part->extras->part->is_audible;
    part->extras->part->is_audible = is_audible;
    note_sound(on, own, gain);
}

// A clip that is still loading puts its run off.
static bell_result plan_leaf(tree_run *run, const stage *on, const settings *own, ending *close) {
    if (!run->has_had_part) {
        if (run->is_waiting)
            run->begin = fmax(run->begin, ceil(on->commit));
        BELL_TRY(bell_leaf_start(run, on, own->gain, own->rate));
        run->is_waiting = !run->has_had_part;
        *close = ending_of(run, on, own);
    }
    if (run->kind == RUN_NOTHING)
        run->joint = run->end = run->begin;
    if (!run->part)
        return BELL_OK;
    BELL_TRY(bell_run_steer_part(run, on, own->gain * run->cue_gain, own->rate));
    BELL_TRY(bell_run_send_part(run, on->plan, own->sends));
    run->joint = run->end = bell_leaf_end(run, on, close->release);
    note_leaf(run, on, own);
    return BELL_OK;
}

static stage stage_within(const tree_run *run, const stage *on, const settings *own, const ending *close) {
    stage inside = *on;
    inside.release = close->release;
    inside.horizon = fmin(on->horizon + own->fade_out, close->end);
    inside.gain = own->gain;
    inside.rate = own->rate;
    inside.sends = own->sends;
    inside.follows &= run->delay_seconds == 0;
    return inside;
}

static bell_result plan_group(tree_run *run, const stage *on, const settings *own, const ending *close,
                              bool *is_done) {
    bell_engine *engine = on->plan->engine;
    if (!run->has_had_part) {
        const node_summary *summary = &(run->is_chosen && run->choice ? run->choice : run->node)->summary;
        clip_record *clip;
        BELL_TRY(bell_group_clip(
            engine, summary->has_placed ? engine->config.channel_count : summary->channel_count, &clip));
        BELL_TRY(bell_run_start_part(run, on, clip, (loop_span){0}, own->gain, own->rate));
    }
    voice_record *part = run->part;
    bell_group_catch_up(engine, part);
    BELL_TRY(bell_run_steer_part(run, on, own->gain, own->rate));
    const bool is_submix = bell_voice_group(part)->input_resource;
    if (is_submix)
        BELL_TRY(bell_run_send_part(run, on->plan, own->sends));

    stage inside = stage_within(run, on, own, close);
    const double speed = run->course.speed;
    const double now = run->is_steered && run->begin <= on->now
                           ? bell_group_time(part)
                           : run->course.position + (on->now - run->course.time) * speed;
    if (inside.release != INFINITY && run->release > now + (on->commit - on->now) * speed)
        run->release = now + (inside.release - on->now) * speed;
    inside.group = part;
    inside.now = now;
    inside.commit = now + (on->commit - on->now) * speed;
    inside.horizon = now + (inside.horizon - on->now) * speed;
    inside.release = run->release;
    inside.speed *= speed;
    inside.gain = inside.rate = 1;
    inside.loudness *= bell_voice_own_gain(engine, part);
    inside.sends.count = is_submix ? 0 : inside.sends.count;
    const uint32_t sound_count = on->plan->sound_count;
    BELL_TRY(bell_run_plan_children(run, &inside, 0, is_done));
    run->joint = bell_course_time(&run->course, run->joint);
    run->end = bell_course_time(&run->course, run->end);
    // With nothing left to feed them, its effects may still be ringing.
    if (is_submix)
        note_sound(&inside, own, on->plan->sound_count == sound_count ? on->plan->tree->whole.loudness : 0);
    return BELL_OK;
}

// A part that has a slot is ended by the mixer.
static void close_part(tree_run *run, const stage *on, const settings *own, const ending *close,
                       bool is_done) {
    bell_engine *engine = on->plan->engine;
    const bool is_cut = run->kind == RUN_LEAF && run->last_position < run->part->clip->frame_count;
    if (close->end < run->end)
        bell_run_stop_part(run, on, close->end, close->fade, close->curve);
    else if (run->end != INFINITY && (is_cut || own->fade_out > 0))
        bell_run_stop_part(run, on, run->end, own->fade_out, run->node->options.fade_curve);
    run->joint = fmin(run->joint, close->joint);
    run->end = fmin(run->end, close->end);
    if (is_done)
        bell_group_finish(engine, run->part);
    else if (run->part->slot == VOICE_NO_SLOT && run->end <= on->now)
        bell_voice_end(engine, run->part);
}

static bell_result plan_body(tree_run *run, const stage *on) {
    settings own;
    BELL_TRY(read_settings(run, on, &own));
    ending close = ending_of(run, on, &own);
    bool is_done = false;
    if (run->kind == RUN_LEAF) {
        stage joined = *on;
        joined.follows &= run->delay_seconds == 0;
        BELL_TRY(plan_leaf(run, &joined, &own, &close));
    } else if (run->is_chosen || (run->node->needs_group && !run->is_bare)) {
        BELL_TRY(plan_group(run, on, &own, &close, &is_done));
    } else {
        const stage inside = stage_within(run, on, &own, &close);
        return bell_run_plan_children(run, &inside, run->begin, &run->is_done);
    }
    if (run->part)
        close_part(run, on, &own, &close, is_done);
    return BELL_OK;
}

// A dial may change the outcome until the run is committed.
static bell_result take_chance(tree_run *run, tree_plan *plan) {
    const bool is_left_out = bell_run_is_left_out(plan, run);
    if (is_left_out != run->is_left_out)
        bell_run_close(plan->engine, run);
    if ((run->is_left_out = is_left_out))
        run->kind = RUN_NOTHING;
    return run->kind == RUN_UNOPENED ? bell_run_open(plan, run) : BELL_OK;
}

bell_result bell_run_plan(tree_run *run, const stage *on, double start) {
    if (run->is_done)
        return BELL_OK;
    if (!bell_run_is_committed(run, on)) {
        set_begin(run, on, start);
        if (run->kind == RUN_UNOPENED && run->begin > on->horizon)
            return BELL_OK;
        BELL_TRY(take_chance(run, on->plan));
    }
    if (run->kind == RUN_NOTHING) {
        run->joint = run->end = start;
        run->is_done = start <= on->commit;
        return BELL_OK;
    }
    if (run->part || !run->has_had_part)
        BELL_TRY(plan_body(run, on));
    // A part that has failed, or was stopped, takes all beneath it.
    if (run->has_had_part && !run->part) {
        bell_runs_remove(on->plan->engine, &run->first);
        run->joint = run->joint == INFINITY ? on->commit : run->joint;
        run->end = fmin(run->end, on->commit);
        run->is_done = run->joint <= on->commit;
    }
    return BELL_OK;
}

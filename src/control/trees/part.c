// Gives a run's part what the plan has for it: its start, gain, rate, effects, sends and stop.
#include "control/trees/run.h"

#include "control/effects/effect.h"
#include "control/voices/steer.h"
#include "effects/options.h"

#include <math.h>

static uint64_t tick_of(double whole_time) {
    return WIRE_GROUP_FIRST_TICK + (uint64_t)(int64_t)whole_time;
}

static double time_of(uint64_t tick) {
    return (double)(int64_t)(tick - WIRE_GROUP_FIRST_TICK);
}

static uint32_t frames_of(double ticks) {
    return (uint32_t)fmin(ticks + 0.5, INT32_MAX);
}

static float gain_of(double gain) {
    return (float)fmin(gain, BELL_MAX_GAIN);
}

static float rate_of(double rate) {
    return (float)fmin(fmax(rate, MIN_RATE), MAX_RATE);
}

// At the end of any ramp, and rounded as render rounds it.
static double speed_of(const bell_engine *engine, const clip_record *clip, const voice_motion *motion) {
    return (double)bell_motion_step(motion, (double)clip->rate / engine->config.rate, UINT32_MAX) * 0x1p-32;
}

// A part starts on a whole tick, and its position takes up the rest. A group starts early, so that its own
// parts have yet to.
static void set_out(tree_run *run, const bell_engine *engine, const clip_record *clip, voice_motion *motion) {
    run->course = (course){run->begin, run->first_position, speed_of(engine, clip, motion)};
    const double start = clip->source_kind == WIRE_SOURCE_GROUP ? floor(run->begin) : ceil(run->begin);
    motion->start_frame = tick_of(start);
    motion->position =
        bell_loop_advance(motion->loop, (uint64_t)run->first_position << 32,
                          (uint64_t)(int64_t)((start - run->begin) * run->course.speed * 0x1p32));
}

static bell_result put_effects(tree_run *run, tree_plan *plan, float seconds) {
    bell_engine *engine = plan->engine;
    const tree_node *node = run->node;
    const uint32_t count = node->options.effect_count;
    bell_effect_options *effects = bell_allocate_record(&engine->allocator, (count + 1) * sizeof *effects);
    if (!effects)
        return BELL_FAIL_MEMORY(&engine->error, "a voice's effects");
    for (uint32_t i = 0; i < count; i++)
        effects[i] = node->options.effects[i];
    for (uint32_t i = 0; i < node->options.variation_count; i++) {
        const tree_variation *variation = &node->variations[i];
        if (variation->number == BELL_NODE_NUMBER_EFFECT)
            bell_effect_store_number(&effects[variation->index], variation->parameter,
                                     (float)bell_variation_read(plan, variation, run->seed));
    }
    const bell_result result = bell_voice_put_effects(engine, run->part, effects, count, seconds);
    bell_free(&engine->allocator, effects);
    return result == BELL_OK && bell_voice_group(run->part) ? bell_group_follow_inserts(engine, run->part)
                                                            : result;
}

static void follow_effects(const tree_run *run, tree_plan *plan) {
    const tree_node *node = run->node;
    effect_record *effects[BELL_MAX_EFFECTS];
    const uint32_t count = bell_chain_list(bell_voice_chain(run->part), effects);
    for (uint32_t i = 0; i < node->options.variation_count; i++) {
        const tree_variation *variation = &node->variations[i];
        if (variation->number != BELL_NODE_NUMBER_EFFECT || !variation->dial || variation->index >= count)
            continue;
        const float value = (float)bell_variation_read(plan, variation, run->seed);
        if (value != bell_effect_number(effects[variation->index]->options, variation->parameter))
            bell_effect_change(plan->engine, effects[variation->index], variation->parameter, value,
                               bell_frames_of(plan->engine, (float)plan->glide_seconds));
    }
}

bell_result bell_run_start_part(tree_run *run, const stage *on, clip_record *clip, loop_span loop,
                                double gain, double rate) {
    tree_plan *plan = on->plan;
    bell_engine *engine = plan->engine;
    const bool is_group = clip->source_kind == WIRE_SOURCE_GROUP;
    part_request request = {
        .group = on->group,
        .clip = clip,
        .motion = {.stop_frame = BELL_NEVER, .clock_frames = CLOCK_RUNS, .loop = loop, .keeps_time = true},
        .place = on->place,
        .ends_cold = !on->is_followed,
        .starts_cold = !on->follows};
    voice_motion *motion = &request.motion;
    motion->values[MOTION_GAIN] = bell_ramp_still(gain_of(gain));
    motion->values[MOTION_RATE] = bell_ramp_still(rate_of(rate));
    const double fade =
        run->is_bare ? run->fade_in
                     : bell_stage_ticks(on, bell_run_read(plan, run, BELL_NODE_NUMBER_FADE_IN_SECONDS));
    bell_ramp_to(&motion->fade_in, 1, frames_of(fade));
    motion->fade_in_curve = (uint8_t)(run->is_bare ? BELL_FADE_EQUAL_POWER : run->node->options.fade_curve);
    set_out(run, engine, clip, motion);
    BELL_TRY(bell_part_add(engine, &request, &run->part));
    run->has_had_part = true;
    if (is_group)
        bell_voice_group(run->part)->takes_placed =
            (run->is_chosen && run->choice ? run->choice : run->node)->summary.has_placed;
    return !run->is_bare && run->node->options.effect_count ? put_effects(run, plan, 0) : BELL_OK;
}

// Until the mixer has reported on a slot's last move, the position is from before that.
static void follow_part(tree_run *run, const stage *on) {
    bell_engine *engine = on->plan->engine;
    voice_record *part = run->part;
    const slot_record *slot = bell_voice_slot(engine, part);
    if ((slot && (engine->acknowledged < bell_max64(slot->start_sequence, slot->move_sequence))) ||
        run->begin > on->now)
        return;
    bell_voice_catch_up(engine, part);
    const ramp *rate = &part->motion.values[MOTION_RATE];
    const double speed = speed_of(engine, part->clip, &part->motion);
    const double position =
        bell_voice_group(part) ? bell_group_time(part) : (double)(int64_t)part->motion.position * 0x1p-32;
    if (position >= part->clip->frame_count && !bell_voice_group(part))
        return;
    const double lag = (1 - (double)bell_ramp_at(rate, 0) / rate->target) * rate->frames_left / 2;
    run->course = (course){(slot ? on->now : time_of(part->motion_frame)) + lag, position, speed};
}

static void steer_rate(tree_run *run, const stage *on, float rate, uint32_t glide) {
    bell_engine *engine = on->plan->engine;
    voice_record *part = run->part;
    const bool has_new_rate = rate != part->motion.values[MOTION_RATE].target;
    if (!bell_run_is_committed(run, on) && (has_new_rate || run->course.time != run->begin)) {
        bell_steer_restart(engine, part, tick_of(ceil(run->begin)));
        part->motion.values[MOTION_RATE] = bell_ramp_still(rate);
        set_out(run, engine, part->clip, &part->motion);
        return;
    }
    if (has_new_rate && !(on->is_followed && run->joint - on->now < on->plan->freeze_seconds * on->speed)) {
        bell_steer_value(engine, part, MOTION_RATE, rate, glide);
        run->is_steered = true;
    }
    if (run->is_steered && run->end > on->commit && !(run->is_looping && on->release == INFINITY))
        follow_part(run, on);
}

bell_result bell_run_steer_part(tree_run *run, const stage *on, double gain, double rate) {
    tree_plan *plan = on->plan;
    const uint32_t glide = bell_run_is_committed(run, on) ? frames_of(plan->glide_seconds * on->speed) : 0;
    // Render holds a gain's ramp until the part's group starts.
    if (gain_of(gain) != run->part->motion.values[MOTION_GAIN].target)
        bell_steer_value(plan->engine, run->part, MOTION_GAIN, gain_of(gain),
                         plan->rise_seconds > 0 && run->begin <= on->now
                             ? frames_of(plan->rise_seconds * on->speed)
                             : glide);
    steer_rate(run, on, rate_of(rate), glide);
    if (run->is_bare)
        return BELL_OK;
    if (run->has_new_effects) {
        run->has_new_effects = false;
        return put_effects(run, plan, BELL_SMOOTH);
    }
    if (run->node->varied_bits >> BELL_NODE_NUMBER_EFFECT & 1)
        follow_effects(run, plan);
    return BELL_OK;
}

void bell_run_stop_part(tree_run *run, const stage *on, double end, double fade, bell_fade_curve curve) {
    bell_engine *engine = on->plan->engine;
    voice_record *part = run->part;
    const double stop = fmax(end - fade, run->begin);
    if (stop == run->stop && end - stop == run->stop_fade)
        return;
    const uint64_t tick = tick_of(ceil(stop - WHOLE_SLACK));
    const uint32_t fade_frames = frames_of(end - stop);
    voice_motion *motion = &part->motion;
    bell_voice_catch_up(engine, part);
    // The first stop of a part that nobody has heard may lie in the past.
    const bool is_unheard = run->stop == INFINITY && part->slot == VOICE_NO_SLOT;
    bell_motion_stop(motion, is_unheard ? 0 : bell_voice_now(engine, part), tick, fade_frames, curve);
    bell_voice_touch(engine, part, CHANGED_STOP);
    run->stop = stop;
    run->stop_fade = end - stop;
}

bool bell_run_fade_away(tree_run *run, const stage *on, double start, double fade) {
    if (run->part &&
        (run->begin >= start + fade || (run->part->slot == VOICE_NO_SLOT && start + fade <= on->now)))
        bell_voice_end(on->plan->engine, run->part);
    if (run->part && start + fade < run->stop + run->stop_fade)
        bell_run_stop_part(run, on, start + fade, fade, BELL_FADE_EQUAL_POWER);
    bool is_left = run->part;
    for (tree_run *child = run->has_had_part ? NULL : run->first; child; child = child->next)
        is_left |= bell_run_fade_away(child, on, start, fade);
    return is_left;
}

static double send_gain(tree_plan *plan, const tree_run *run, uint32_t index) {
    const tree_node *node = run->node;
    for (uint32_t i = 0; i < node->options.variation_count; i++)
        if (node->variations[i].number == BELL_NODE_NUMBER_SEND && node->variations[i].index == index)
            return bell_variation_read(plan, &node->variations[i], run->seed);
    return node->options.sends[index].gain;
}

bell_result bell_run_add_sends(tree_plan *plan, const tree_run *run, send_list *sends,
                               bell_send room[BELL_MAX_VOICE_SENDS]) {
    const bell_node_options *options = &run->node->options;
    size_t count = sends->count;
    for (size_t i = 0; i < count; i++)
        room[i] = sends->items[i];
    for (uint32_t index = 0; index < options->send_count; index++) {
        const bell_send *send = &options->sends[index];
        size_t i = 0;
        while (i < count && (strcmp(room[i].to, send->to) != 0 || !room[i].pre_fader != !send->pre_fader))
            i++;
        if (i == BELL_MAX_VOICE_SENDS)
            return BELL_FAIL(&plan->engine->error, BELL_ERROR_LIMIT, NULL,
                             "with those of the nodes above it, a sound would have over %d sends",
                             BELL_MAX_VOICE_SENDS);
        if (i == count)
            room[count++] = (bell_send){send->to, 0, send->pre_fader};
        room[i].gain = gain_of(room[i].gain + send_gain(plan, run, index));
    }
    *sends = (send_list){room, count};
    return bell_sends_check(plan->engine, BELL_SENDS_OF(options));
}

bell_result bell_run_send_part(const tree_run *run, tree_plan *plan, send_list sends) {
    const bool is_first = !bell_voice_sends(run->part);
    if (is_first && !sends.count)
        return BELL_OK;
    BELL_TRY(bell_sends_reserve(plan->engine, run->part->extras));
    const bool jumps = is_first && run->part->slot == VOICE_NO_SLOT;
    bell_steer_sends(plan->engine, run->part, sends,
                     jumps ? 0 : bell_frames_of(plan->engine, plan->send_seconds));
    return BELL_OK;
}

// Starts the voices of trees, has them planned when they need it, and ends them.
#include "control/trees/playing.h"

#include "control/trees/run.h"
#include "control/voices/dials.h"
#include "control/voices/sends.h"

#include <math.h>

// A tree is planned this far ahead, and again at least this often, so it outlasts a stall of the difference.
#define HORIZON_SECONDS 1.4
#define PERIOD_SECONDS 0.2

// From a tree to one that has another shape.
#define RELOAD_SECONDS 0.1

enum {
    /// The most runs that one plan makes, so that a seek far into a scatter takes no long update.
    RUN_BUDGET = 4096
};

static playing_tree *tree_of(const voice_record *voice) {
    return (playing_tree *)bell_voice_as_root(voice);
}

static cue_record *cue_of(const playing_tree *tree) {
    return bell_cue_link_of(tree->voice)->record;
}

static bell_result find_clip(bell_engine *engine, const cue_record *cue, clip_record **clip) {
    const node_summary *summary = &cue->tree->nodes->summary;
    const uint32_t channel_count =
        summary->has_placed ? engine->config.channel_count : summary->channel_count;
    return bell_group_clip(engine, summary->is_loading ? 0 : channel_count, clip);
}

// Its ticks in a second of the audio clock. Doppler is left out, and the margins allow for it.
static double speed_of(const bell_engine *engine, const voice_record *voice) {
    const uint64_t step = bell_motion_step(&voice->motion, bell_voice_base_speed(engine, voice), UINT32_MAX);
    return (double)step * 0x1p-32 * bell_voice_clock(engine, voice)->rate * engine->config.rate;
}

static stage root_stage(tree_plan *plan, bell_send room[BELL_MAX_VOICE_SENDS]) {
    bell_engine *engine = plan->engine;
    voice_record *voice = plan->tree->voice;
    const double now = bell_group_time(voice), speed = speed_of(engine, voice);
    const double lead =
        voice->slot == VOICE_NO_SLOT ? 0 : (double)engine->pace.lead_frames / engine->config.rate;
    const double wait = fmax(-bell_voice_age(engine, voice), 0) / plan->bus_rate;
    stage on = {.plan = plan,
                .group = voice,
                .now = now,
                .commit = wait > lead ? now - 0.5 : now + (lead - wait) * speed,
                .horizon = now + HORIZON_SECONDS * fmax(speed, engine->config.rate),
                .speed = speed,
                .gain = 1,
                .rate = 1,
                .loudness = 1,
                .sends = {room, 0}};
    if (!plan->tree->whole.group.input_resource)
        (void)bell_voice_list_sends(engine, bell_voice_handle(voice), room, BELL_MAX_VOICE_SENDS,
                                    &on.sends.count);
    return on;
}

// The game's release is on the clock of the voice's bus, so it is worked out afresh until it is near.
static void follow_release(playing_tree *tree, const stage *on) {
    const dial_subject *subject = &on->plan->subject;
    if (!subject->is_released || tree->release <= on->commit)
        return;
    const double ahead = (subject->release_seconds - subject->age_seconds) * on->speed / on->plan->bus_rate;
    tree->release = fmax(floor(on->now + ahead + 0.5), floor(on->commit));
}

// Crossfades to a fresh top, which began `elapsed` ticks ago.
static bell_result start_top(playing_tree *tree, const stage *on, double elapsed, double fade_seconds) {
    const double at = floor(fmax(on->commit, on->now)), fade = fade_seconds * on->speed;
    const bool fades_in = tree->top && fade > 0;
    if (tree->top) {
        tree->top->cut = at;
        tree->top->cut_fade = fade;
        tree->top->next = tree->leaving;
        tree->leaving = tree->top;
        tree->top = NULL;
    }
    tree->whole.origin_time = at - elapsed;
    cue_record *cue = cue_of(tree);
    BELL_TRY(bell_run_add(on->plan, cue->tree->nodes, tree->seed, &tree->top));
    tree_run *top = tree->top;
    top->is_made_to_loop = tree->is_made_to_loop && !cue->tree->nodes->summary.is_endless;
    (top->source = cue)->reference_count++;
    top->is_bare = top->is_chosen = fades_in;
    top->choice = fades_in ? top->node : NULL;
    top->fade_in = fades_in ? fade : 0;
    top->first_position = fades_in ? elapsed : 0;
    return BELL_OK;
}

static bell_result renew_top(playing_tree *tree, const stage *on) {
    bell_engine *engine = on->plan->engine;
    group_root *whole = &tree->whole;
    cue_record *cue = cue_of(tree);
    const bool has_new_cues = tree->generation != engine->cues.generation && bell_voice_loops(tree->voice);
    tree->generation = engine->cues.generation;
    if (whole->has_new_seek) {
        const voice_seek *seek = &tree->voice->extras->seek;
        whole->has_new_seek = false;
        return start_top(tree, on, floor(fmin(seek->position_seconds * engine->config.rate, INT32_MAX) + 0.5),
                         seek->seconds);
    }
    if (!tree->top)
        return start_top(tree, on, floor(fmax(on->commit, on->now)), 0);
    if (!has_new_cues)
        return BELL_OK;
    if (!bell_runs_rebind(engine, tree->top, tree->top->source, cue))
        return start_top(tree, on, 0, RELOAD_SECONDS);
    cue->reference_count++;
    bell_cue_drop(engine, tree->top->source);
    tree->top->source = cue;
    return BELL_OK;
}

static void note_loudness(playing_tree *tree, const tree_plan *plan) {
    group_root *whole = &tree->whole;
    // Between its sounds a tree keeps its rank, and so its slot.
    if (!plan->sound_count || (plan->loudness == whole->loudness && plan->reach == whole->reach &&
                               plan->least_world_gain == whole->least_world_gain))
        return;
    whole->loudness = plan->loudness;
    whole->reach = plan->reach;
    whole->least_world_gain = plan->least_world_gain;
    if (tree->voice->slot == VOICE_NO_SLOT)
        bell_voice_touch(plan->engine, tree->voice, 0);
}

static bell_result plan_runs(playing_tree *tree, stage *on) {
    follow_release(tree, on);
    on->release = tree->release;
    BELL_TRY(renew_top(tree, on));
    for (tree_run **link = &tree->leaving; *link;) {
        if (bell_run_fade_away(*link, on, (*link)->cut, (*link)->cut_fade))
            link = &(*link)->next;
        else
            bell_run_remove(on->plan->engine, link);
    }
    return bell_run_plan(tree->top, on, tree->whole.origin_time + tree->top->first_position);
}

static void finish(bell_engine *engine, playing_tree *tree) {
    if (tree->whole.failure) {
        engine->voices.failure = *tree->whole.failure;
        tree->voice->end_reason = BELL_END_FAILED;
    }
    bell_group_finish(engine, tree->voice);
}

// The parts' sends go along with any change to the voice's own.
static float send_glide_of(const bell_engine *engine, const voice_record *voice) {
    const voice_sends *sends = voice->changes & CHANGED_SENDS ? bell_voice_sends(voice) : NULL;
    return sends ? (float)sends->frames_left / (float)engine->config.rate : bell_glide_seconds(engine);
}

// It lasts until the next update, or to the peak of an envelope if that is near.
static double glide_of(const bell_engine *engine, const playing_tree *tree, double bus_rate) {
    const double usual = bell_glide_seconds(engine);
    const double to_peak = tree->peak_seconds == INFINITY
                               ? 0
                               : (tree->peak_seconds - bell_voice_age(engine, tree->voice)) / bus_rate;
    return to_peak > 0 && to_peak < 2 * usual ? to_peak : usual;
}

// If it `looks_ahead`, what time moves is read a glide on, so that the glide arrives when the value does.
static bell_result plan_once(bell_engine *engine, playing_tree *tree, bool looks_ahead) {
    voice_record *voice = tree->voice;
    group_root *whole = &tree->whole;
    const double bus_rate = bell_maxf(bell_voice_clock(engine, voice)->rate, MIN_RATE),
                 glide = glide_of(engine, tree, bus_rate),
                 lead = (double)engine->pace.lead_frames / engine->config.rate;
    const bool was_submix = whole->group.input_resource;
    BELL_TRY(bell_tree_survey(engine, cue_of(tree), false));
    BELL_TRY(bell_group_follow_inserts(engine, voice));
    tree_plan plan = {.engine = engine,
                      .tree = tree,
                      .subject = bell_voice_subject(engine, voice, looks_ahead ? glide : 0),
                      .bus_rate = bus_rate,
                      .glide_seconds = glide,
                      .freeze_seconds = 2 * lead + 3 * bell_glide_seconds(engine),
                      .send_seconds =
                          was_submix || !whole->group.input_resource ? send_glide_of(engine, voice) : 0,
                      .budget = RUN_BUDGET};
    bell_send room[BELL_MAX_VOICE_SENDS];
    stage on = root_stage(&plan, room);
    plan.rise_seconds = plan.subject.age_seconds == 0 ? plan.subject.ahead_seconds / bus_rate : 0;
    tree->reads_dials = false;
    tree->peak_seconds = INFINITY;
    BELL_TRY(plan_runs(tree, &on));
    note_loudness(tree, &plan);
    whole->end_time = tree->top->end;
    whole->has_new_parts |= engine->frame >= tree->wake_frame; // One may have found no slot.
    whole->needs_plan = plan.is_behind;
    whole->has_lost_part = false;
    tree->wake_frame =
        engine->frame + (uint64_t)(engine->config.rate *
                                   fmax(fmin(PERIOD_SECONDS, (whole->end_time - on.now) / on.speed), 0));
    if (tree->top->is_done && !tree->leaving && on.now >= tree->top->joint - 1)
        finish(engine, tree);
    return BELL_OK;
}

// A new voice's parts start from what time has yet to move, and then glide.
static void plan(bell_engine *engine, playing_tree *tree) {
    const bool is_new = !tree->top;
    bell_group_catch_up(engine, tree->voice);
    bell_result result = plan_once(engine, tree, !is_new);
    if (result == BELL_OK && is_new && engine->dials.has_moving && tree->reads_dials &&
        tree->voice->life > VOICE_OVER)
        result = plan_once(engine, tree, true);
    if (bell_cue_blame(engine, cue_of(tree)->name, result) != BELL_OK)
        bell_voice_fail(engine, tree->voice);
}

// The voice then starts as any that has waited for its clip.
static void follow_loads(bell_engine *engine, playing_tree *tree) {
    voice_record *voice = tree->voice;
    cue_record *cue = cue_of(tree);
    clip_record *clip;
    if (bell_cue_blame(engine, cue->name, bell_tree_survey(engine, cue, false)) != BELL_OK ||
        find_clip(engine, cue, &clip) != BELL_OK) {
        bell_voice_fail(engine, voice);
    } else if (!cue->tree->nodes->summary.has_sound) {
        voice->end_reason = BELL_END_UNLOADED;
        bell_voice_end(engine, voice);
    } else {
        voice->clip->reference_count--;
        (voice->clip = clip)->reference_count++;
    }
}

// The rest of the tree plays on, and may never end.
static void tell_failure(bell_engine *engine, playing_tree *tree) {
    const voice_record *voice = tree->voice;
    const bell_error error = *tree->whole.failure;
    tree->whole.has_untold_failure = false;
    bell_events_fire(engine, &(bell_event){.kind = BELL_EVENT_STREAM_FAILED,
                                           .voice = bell_voice_handle(voice),
                                           .user_data = voice->user_data,
                                           .name = voice->extras->key,
                                           .error = &error});
}

// Before the events, so that a tree's end is told in the same update as a clip's would be.
static void advance_trees(bell_engine *engine) {
    const bool has_markers = engine->markers.followers.count;
    for (playing_tree *tree = engine->cues.first_tree; tree; tree = tree->next) {
        voice_record *voice = tree->voice;
        if (tree->whole.has_untold_failure)
            tell_failure(engine, tree);
        if (voice->life == VOICE_WAITING)
            follow_loads(engine, tree);
        if (voice->life != VOICE_RUNNING)
            continue;
        if (has_markers)
            bell_group_catch_up(engine, voice);
        for (voice_record *part = has_markers && tree->whole.group_count ? tree->whole.first_part : NULL;
             part; part = part->extras->part->next)
            if (bell_voice_group(part))
                bell_group_catch_up(engine, part);
        if (tree->whole.has_lost_part ||
            (engine->frame >= tree->wake_frame && tree->whole.end_time != INFINITY))
            plan(engine, tree);
    }
}

// After the events, whose handlers may play and steer.
static void plan_trees(bell_engine *engine) {
    const uint32_t changes =
        CHANGED_VALUE << MOTION_RATE | CHANGED_VALUE << MOTION_DETUNE | CHANGED_SENDS | CHANGED_INSERTS;
    for (playing_tree *tree = engine->cues.first_tree; tree; tree = tree->next) {
        const voice_record *voice = tree->voice;
        if (voice->life >= VOICE_FRESH &&
            (tree->reads_dials || tree->whole.needs_plan || engine->frame >= tree->wake_frame ||
             voice->changes & changes || tree->generation != engine->cues.generation))
            plan(engine, tree);
    }
}

bell_result bell_tree_prepare(bell_engine *engine, cue_record *cue, bool is_made_to_loop, uint64_t seed,
                              playing_tree **made, clip_record **clip) {
    const node_summary *summary = &cue->tree->nodes->summary;
    const bool is_endless = summary->is_endless || is_made_to_loop;
    const uint32_t dial_count = is_endless ? 0 : cue->tree->switch_dials.count;
    BELL_TRY(find_clip(engine, cue, clip));
    playing_tree *tree = *made =
        bell_allocate_record(&engine->allocator, sizeof *tree + dial_count * sizeof *tree->readings);
    if (!tree)
        return BELL_FAIL_MEMORY(&engine->error, "a voice");
    tree->whole = (group_root){.group.takes_placed = summary->has_placed,
                               .loudness = 1,
                               .end_time = INFINITY,
                               .is_endless = is_endless,
                               .needs_plan = true};
    tree->seed = seed;
    tree->release = tree->peak_seconds = INFINITY;
    tree->is_made_to_loop = is_made_to_loop;
    for (uint32_t i = 0; i < dial_count; i++) {
        dial_record *dial = cue->tree->switch_dials.items[i];
        if (dial->options.source != BELL_DIAL_GAME)
            continue;
        tree->readings[tree->reading_count++] =
            (dial_reading){dial, (float)bell_dial_read(engine, dial, &(dial_subject){.is_voice = true})};
        dial->reference_count++;
    }
    return BELL_OK;
}

void bell_tree_begin(bell_engine *engine, playing_tree *tree, voice_record *voice) {
    cue_store *store = &engine->cues;
    tree->voice = voice;
    voice->extras->group = &tree->whole.group;
    tree->whole.group.base_tick = voice->motion.position >> 32;
    tree->previous = store->last_tree;
    *(store->last_tree ? &store->last_tree->next : &store->first_tree) = tree;
    store->last_tree = tree;
    store->advance_trees = advance_trees;
    store->plan_trees = plan_trees;
}

// Or the picks that are heard would be every other one.
static void undo_picks(const tree_run *run) {
    for (; run; run = run->next) {
        undo_picks(run->first);
        if (run->choice && !run->is_chosen && run->node->options.kind != BELL_NODE_SWITCH)
            bell_node_undo_pick(run->node, run->choice);
        if (run->has_taken)
            run->cue->last_take = run->earlier_take;
    }
}

void bell_tree_unplan(bell_engine *engine, voice_record *voice) {
    playing_tree *tree = tree_of(voice);
    if (!tree || !tree->top)
        return;
    undo_picks(tree->top);
    bell_runs_remove(engine, &tree->top);
    bell_runs_remove(engine, &tree->leaving);
    tree->release = tree->whole.end_time = INFINITY;
    tree->whole.has_new_seek |= tree->whole.origin_time != 0;
    tree->whole.needs_plan = true;
}

void bell_tree_end(bell_engine *engine, playing_tree *tree) {
    if (!tree)
        return;
    if (tree->voice) {
        *(tree->previous ? &tree->previous->next : &engine->cues.first_tree) = tree->next;
        *(tree->next ? &tree->next->previous : &engine->cues.last_tree) = tree->previous;
    }
    bell_runs_remove(engine, &tree->top);
    bell_runs_remove(engine, &tree->leaving);
    for (uint32_t i = 0; i < tree->reading_count; i++)
        bell_dial_drop(engine, tree->readings[i].dial);
    bell_free(&engine->allocator, tree->whole.failure);
    bell_free(&engine->allocator, tree);
}

bool bell_tree_is_made_to_loop(const voice_record *voice) {
    return tree_of(voice)->is_made_to_loop;
}

void bell_trees_hand_over(bell_engine *engine, cue_record *old) {
    cue_record *fresh = bell_cue_get(engine, old->name);
    if (!fresh || !fresh->tree || old->reference_count == 1)
        return;
    for (playing_tree *tree = engine->cues.first_tree; tree; tree = tree->next)
        if (cue_of(tree) == old && tree->voice->life > VOICE_OVER && bell_voice_loops(tree->voice))
            bell_cue_transfer(engine, tree->voice, fresh);
}

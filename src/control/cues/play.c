// Plays a cue: merges the play's options with the cue's, applies its rules, and passes it to
// bell_play_submit.
#include "control/voices/steer.h"

#include "base/maths.h"
#include "control/trees/node.h"
#include "control/trees/playing.h"
#include "control/voices/play.h"
#include "options/tables.h"

// Game time is a sum of floats, so a play that comes exactly one cooldown later may seem this much early.
#define COOLDOWN_SLACK_SECONDS 1e-6

typedef struct cue_play {
    cue_record *cue;
    bool is_own_loop;
    bool is_made_to_loop;                  ///< The cue is a tree that would otherwise end.
    struct playing_tree *tree;             ///< Until a voice has it.
    bell_cue_options rules;                ///< The cue's options, with nothing left to inherit.
    bell_play_options options;             ///< The game's, and then the two merged.
    bell_profile profile;                  ///< For `options` to point to.
    bell_send sends[BELL_MAX_VOICE_SENDS]; ///< Likewise.
    play_request request;
    voice_record *holder;       ///< The voice that holds the play's key, unless it has begun to stop.
    voice_record *ending_voice; ///< The cue's oldest voice, if that will have ended when this one starts.
    bool skips_paused;      ///< Its bus runs while another is paused, whose voices do not count against it.
    uint32_t paused_count;  ///< Of those, the cue's instances, if it is at its limit.
    random_source sequence; ///< The cue's random state after this play.
    uint32_t take;
    cue_link link;
    cue_history history;
    cue_report report;
} cue_play;

// The smaller of two limits, where 0 is none.
static float tighter(float a, float b) {
    return a == 0 || (b != 0 && b < a) ? b : a;
}

static int32_t add_priorities(int32_t a, int32_t b) {
    const int64_t sum = (int64_t)a + b;
    return sum > INT32_MAX ? INT32_MAX : sum < INT32_MIN ? INT32_MIN : (int32_t)sum;
}

// A range shortens a curve that has one, and leaves the profile's muffling and panning as they are.
static bell_result merge_profile(bell_engine *engine, cue_play *play) {
    bell_play_options *options = &play->options;
    if (options->profile) {
        BELL_TRY(bell_profile_read(&play->profile, options->profile, &engine->error));
    } else {
        options->profile = play->rules.profile;
        play->profile = options->profile ? *options->profile : engine->world.default_profile.value;
    }
    if (play->profile.curve == BELL_CURVE_POWER) {
        options->range = tighter(options->range, play->profile.max_distance);
        if (options->range < play->profile.max_distance) {
            play->profile.max_distance = bell_maxf(options->range, 1e-6f);
            options->profile = &play->profile;
        }
    }
    return BELL_OK;
}

static bell_result merge_sends(bell_engine *engine, cue_play *play) {
    send_list merged = BELL_SENDS_OF(&play->options);
    BELL_TRY(bell_send_list_merge(&merged, BELL_SENDS_OF(&play->rules), play->sends, &engine->error));
    play->options.sends = merged.items;
    play->options.send_count = (uint32_t)merged.count;
    return bell_sends_check(engine, merged);
}

// A stream is worth waiting for, in a tree as elsewhere.
static bell_result merge_tree(bell_engine *engine, cue_play *play) {
    BELL_TRY(bell_tree_survey(engine, play->cue, true));
    const node_summary *summary = &play->cue->tree->nodes->summary;
    play->is_made_to_loop = play->options.loop && !summary->is_endless;
    play->options.loop |= summary->is_endless;
    if (summary->has_streams)
        play->options.wait_seconds = BELL_MAX_SECONDS;
    return BELL_OK;
}

// Merges all but the gain and the rate, which depend on the take and the jitter.
static bell_result merge_options(bell_engine *engine, cue_play *play) {
    const bell_cue_options *rules = &play->rules;
    bell_play_options *options = &play->options;
    options->loop = options->loop || rules->loop || play->is_own_loop;
    if (play->cue->tree)
        BELL_TRY(merge_tree(engine, play));
    options->minor = options->minor || rules->minor;
    options->priority = add_priorities(options->priority, rules->priority);
    // The default range is a rule for one-shots, and does not overrule a profile that was chosen for a loop.
    const bell_cue_options *own = &play->cue->options;
    const bool skips_range =
        options->loop && (options->profile || own->profile) && own->range == BELL_INHERIT;
    options->range = tighter(options->range, skips_range ? 0 : rules->range);
    options->max_seconds = tighter(options->max_seconds, rules->max_seconds);
    if (!options->bus.id)
        options->bus = rules->bus;
    play->report = (cue_report){.bus = options->bus,
                                .user_data = options->user_data,
                                .has_position = options->placement == BELL_PLACEMENT_WORLD,
                                .position = options->source.position};
    if (options->local && options->placement == BELL_PLACEMENT_WORLD) {
        options->placement = BELL_PLACEMENT_DIRECT;
        options->source = (bell_source){0};
    }
    BELL_TRY(bell_bus_resolve(engine, options->bus, &play->request.bus));
    if (rules->send_count)
        BELL_TRY(merge_sends(engine, play));
    return merge_profile(engine, play);
}

// Merges the gain, the rate and the loop points, once the clip and the jitter are known.
static void merge_gain_and_rate(cue_play *play) {
    const bell_cue_options *rules = &play->rules;
    bell_play_options *options = &play->options;
    const float weight = options->local ? 1 : rules->remote_gain;
    const float capped =
        bell_minf(options->gain * rules->gain * weight * play->link.gain_factor, rules->max_gain);
    play->report.gain = options->gain =
        bell_minf(capped * (play->link.is_take ? rules->take_gain : 1), BELL_MAX_GAIN);
    options->rate = bell_clampf(options->rate * rules->rate * play->link.rate_factor, RATE_RANGE);
    // Loop points are meant for takes. A drone is seamless only as a whole.
    if (!play->link.is_take) {
        options->loop_start_seconds = options->loop_end_seconds = BELL_CLIP_LOOP_POINT;
        options->loop_mode = BELL_LOOP_AUTO;
    }
}

static const cue_link *holder_link(const cue_play *play) {
    return play->holder ? bell_cue_link_of(play->holder) : NULL;
}

// Whether the key's voice already plays this sound. A recipe's one-shot and its drone are different sounds,
// but a take is the same sound whether or not it loops.
static bool is_held_by_key(const cue_play *play) {
    const cue_link *held = holder_link(play);
    if (!play->holder || !held || held->record != play->cue)
        return false;
    if (play->cue->tree)
        return bell_tree_is_made_to_loop(play->holder) == play->is_made_to_loop;
    return play->holder->clip->state != CLIP_VOID && (held->is_take || held->is_drone == play->options.loop);
}

static bell_drop refuse(cue_play *play, bell_drop drop, double measure, double limit) {
    play->history.measure = measure;
    play->history.limit = limit;
    return drop;
}

// Whether the play takes its key from a counted voice of the same cue, which then makes room for it.
static bool frees_an_instance(const cue_play *play) {
    const cue_link *held = holder_link(play);
    return held && held->is_counted && held->record == play->cue;
}

// The holder of the key is left out, since it makes room in any case.
static bool is_skipped(const bell_engine *engine, const cue_play *play, const voice_record *voice) {
    return play->skips_paused && voice != play->holder && bell_voice_clock(engine, voice)->is_paused;
}

static void count_paused_instances(const bell_engine *engine, cue_play *play) {
    play->skips_paused =
        engine->buses.has_paused && !engine->buses.clocks[bell_handle_index(play->options.bus.id)].is_paused;
    play->paused_count = 0;
    if (!play->skips_paused || !play->rules.max_instances ||
        play->cue->voice_count < (uint32_t)play->rules.max_instances)
        return;
    for (const voice_record *voice = play->cue->oldest; voice; voice = bell_cue_link_of(voice)->newer)
        play->paused_count += is_skipped(engine, play, voice);
}

static uint32_t instance_count(const cue_play *play) {
    return play->cue->voice_count - play->paused_count;
}

static bool is_cue_full(const cue_play *play) {
    return play->rules.max_instances && !play->is_own_loop &&
           instance_count(play) - frees_an_instance(play) - (play->ending_voice != NULL) >=
               (uint32_t)play->rules.max_instances;
}

// The voice that is to make room when the cue is full, or NULL if none may. The player's own take the place
// of others', and never give way to them.
static voice_record *choose_victim(const bell_engine *engine, const cue_play *play) {
    const bool steals = play->rules.overflow == BELL_OVERFLOW_STEAL;
    if (!steals && !play->options.local)
        return NULL;
    voice_record *victim = bell_cue_least_audible(engine, play->cue, false, play->skips_paused);
    return !victim && steals && play->options.local
               ? bell_cue_least_audible(engine, play->cue, true, play->skips_paused)
               : victim;
}

static bool loses_to(const bell_engine *engine, const cue_play *play, const voice_record *victim) {
    return !victim || (play->link.is_local == bell_cue_link_of(victim)->is_local &&
                       bell_cue_play_loses_to(engine, &play->options, &play->profile, &play->link, victim));
}

// A minor play is meant to give way, even the player's own.
static bool ignores_others(const cue_play *play) {
    return play->options.local && !play->options.minor;
}

// Whether a voice, which may be NULL, counts against this play's mix limits.
static bool crowds(const cue_play *play, const voice_record *voice) {
    const cue_link *link = voice ? bell_cue_link_of(voice) : NULL;
    return link && link->is_counted && link->is_one_shot && (link->is_local || !ignores_others(play));
}

static uint32_t count_paused_crowd(const bell_engine *engine, const cue_play *play) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < engine->voices.used_count; index++) {
        const voice_record *voice = bell_voice_at(&engine->voices, index);
        count += voice->life > VOICE_OVER && is_skipped(engine, play, voice) && crowds(play, voice);
    }
    return count;
}

// `leaving` is the voice that makes room for the play, if any.
static bell_drop mix_drop_reason(const bell_engine *engine, cue_play *play, const voice_record *leaving) {
    uint32_t count =
        (ignores_others(play) ? engine->cues.local_one_shot_count : engine->cues.one_shot_count) -
        crowds(play, play->holder) - (leaving != play->holder && crowds(play, leaving));
    const float limit =
        tighter((float)play->rules.mix_limit, play->options.minor ? (float)play->rules.minor_mix_limit : 0);
    if (play->skips_paused && limit != 0 && (float)count >= limit)
        count -= count_paused_crowd(engine, play);
    return limit != 0 && (float)count >= limit ? refuse(play, BELL_DROP_BUSY_MIX, count, limit)
                                               : BELL_DROP_NONE;
}

// The game time at which the play will begin.
static double start_time(const bell_engine *engine, const cue_play *play) {
    const uint64_t frames_ahead = bell_max64(play->options.start_frame, engine->frame) - engine->frame;
    return engine->time + (double)frames_ahead / engine->config.rate;
}

// How far a bus's clock will lag when the play begins.
static uint64_t start_lag(const bell_engine *engine, const cue_play *play, bell_bus bus) {
    if (!engine->buses.has_clocks)
        return 0;
    const uint64_t frame = bell_max64(play->options.start_frame, engine->frame);
    return frame - bell_bus_tick_at(engine, bell_handle_index(bus.id), frame);
}

// The game time from an earlier play to this one, less what the earlier one's bus has lost of it. A bus that
// is paused does not hold up a play on one that runs.
static double seconds_since(const bell_engine *engine, const cue_play *play, const cooldown_start *last) {
    const double seconds = start_time(engine, play) - last->time;
    if (!engine->buses.has_clocks || !bell_pool_get(&engine->buses.pool, last->bus.id) ||
        (play->skips_paused && engine->buses.clocks[bell_handle_index(last->bus.id)].is_paused))
        return seconds;
    return seconds - (double)(int64_t)(start_lag(engine, play, last->bus) - last->lag) / engine->config.rate;
}

// Why the cue's rules drop this play, if they do. Only the instance limit applies to loops, since a loop may
// come into range later, and loops often start together.
static bell_drop drop_reason(const bell_engine *engine, cue_play *play) {
    const bell_play_options *options = &play->options;
    const bell_cue_options *rules = &play->rules;
    if (!options->loop && options->range != 0 && options->placement == BELL_PLACEMENT_WORLD &&
        engine->world.has_listener) {
        const float distance = bell_spatial_distance(&engine->world.listener, options->source.position);
        if (distance >= options->range)
            return refuse(play, BELL_DROP_OUT_OF_RANGE, distance, options->range);
    }
    // The last one-shot may be scheduled after this one, hence the absolute value. Each of the two start
    // frames may be off by half a frame.
    const double elapsed = fabs(
        seconds_since(engine, play, options->local ? &play->cue->last_local : &play->cue->last_one_shot));
    const double slack = COOLDOWN_SLACK_SECONDS + (options->start_frame ? 1.0 / engine->config.rate : 0);
    if (!options->loop && elapsed + slack < rules->cooldown_seconds)
        return refuse(play, BELL_DROP_COOLDOWN, elapsed, rules->cooldown_seconds);
    const voice_record *leaving = is_cue_full(play) ? choose_victim(engine, play) : play->ending_voice;
    if (is_cue_full(play) && loses_to(engine, play, leaving))
        return refuse(play, BELL_DROP_INSTANCE_LIMIT, instance_count(play), rules->max_instances);
    return options->loop ? BELL_DROP_NONE : mix_drop_reason(engine, play, leaving);
}

// Picks the take and the jitter. Every play advances the cue's random sequence by one step, so its jitter
// does not depend on what was dropped or loaded before it.
static bell_result pick_variation(bell_engine *engine, cue_play *play) {
    play->sequence = play->cue->random;
    random_source random = {bell_random_bits(&play->sequence)};
    play->link = (cue_link){.record = play->cue,
                            .is_counted = !play->is_own_loop,
                            .is_one_shot = !play->options.loop,
                            .is_local = play->options.local};
    play->link.gain_factor = 1 + play->rules.gain_jitter * bell_random_between(&random, -1, 1);
    play->link.rate_factor = 1 + play->rules.pitch_jitter * bell_random_between(&random, -1, 1);
    if (play->cue->tree)
        return play->cue->tree->nodes->summary.has_sound
                   ? bell_tree_prepare(engine, play->cue, play->is_made_to_loop, bell_random_bits(&random),
                                       &play->tree, &play->request.clip)
                   : BELL_OK;
    BELL_TRY(
        bell_cue_choose(engine, play->cue, play->options.loop, &random, &play->request.clip, &play->take));
    play->link.is_take = play->take != UINT32_MAX;
    play->link.is_drone = !play->link.is_take && play->options.loop;
    return BELL_OK;
}

static void limit_time(bell_engine *engine, voice_record *voice, uint64_t start_frame, float seconds,
                       float fade_seconds) {
    const uint32_t length = bell_max32(bell_frames_of(engine, seconds), 1);
    const uint32_t fade = bell_min32(bell_frames_of(engine, fade_seconds), length / 2);
    bell_steer_limit(engine, voice, bell_voice_tick_at(engine, voice, start_frame), length, fade);
}

static void register_voice(bell_engine *engine, const cue_play *play, voice_record *voice) {
    cue_record *cue = play->cue;
    if (holder_link(play))
        bell_cue_uncount(engine, play->holder);
    if (play->ending_voice)
        bell_cue_uncount(engine, play->ending_voice);
    const uint32_t limit = play->is_own_loop ? 0 : (uint32_t)play->rules.max_instances;
    for (voice_record *stolen;
         limit && instance_count(play) >= limit && (stolen = choose_victim(engine, play));) {
        bell_cue_uncount(engine, stolen);
        // If it ends before the new voice starts, leave it: a later stop would replace the one that it has.
        const uint64_t tick = bell_voice_tick_at(engine, stolen, play->options.start_frame);
        if (!stolen->motion.paused && bell_motion_stop_end(&stolen->motion) <= tick)
            continue;
        bell_steer_stop(engine, stolen, tick, engine->config.smooth_frames, BELL_FADE_LINEAR,
                        BELL_END_STOLEN);
    }
    bell_cue_adopt(engine, voice, &play->link);
    if (play->link.is_take)
        cue->last_take = play->take;
    const cooldown_start start = {start_time(engine, play), engine->pace.update_count + !engine->is_updating,
                                  play->options.bus, start_lag(engine, play, play->options.bus)};
    if (!play->options.loop)
        cue->last_one_shot = start;
    if (!play->options.loop && play->options.local)
        cue->last_local = start;
    if (play->options.max_seconds != 0)
        limit_time(engine, voice, bell_max64(play->options.start_frame, engine->frame),
                   play->options.max_seconds, play->rules.max_fade_seconds);
}

static bell_result keep(bell_engine *engine, cue_play *play) {
    voice_record *voice = NULL;
    play->link = *holder_link(play);
    play->request.clip = play->holder->clip;
    merge_gain_and_rate(play);
    BELL_TRY(bell_play_submit(engine, &play->request, &voice));
    // A cue's loop is no instance, also when it began as one.
    if (play->is_own_loop)
        bell_cue_uncount(engine, play->holder);
    play->report.voice = bell_voice_handle(play->holder);
    return BELL_OK;
}

// For a scheduled play of a cue that is at its limit: the oldest voice, if that will have ended by the start.
// The new voice takes its place in the count.
static voice_record *find_ending_voice(const bell_engine *engine, cue_play *play) {
    voice_record *oldest = play->cue->oldest;
    if (play->options.start_frame <= engine->frame || !is_cue_full(play) || is_skipped(engine, play, oldest))
        return NULL;
    return bell_voice_ends_by(engine, oldest, bell_voice_tick_at(engine, oldest, play->options.start_frame))
               ? oldest
               : NULL;
}

static bell_result start(bell_engine *engine, cue_play *play) {
    voice_record *voice = NULL;
    count_paused_instances(engine, play);
    play->ending_voice = find_ending_voice(engine, play);
    BELL_TRY(pick_variation(engine, play));
    merge_gain_and_rate(play);
    play->options.restart = true;
    play->request.is_retrigger = is_held_by_key(play);
    if (play->request.clip) {
        play->request.verdict = drop_reason(engine, play);
        BELL_TRY(bell_play_submit(engine, &play->request, &voice));
    } else {
        engine->voices.last_drop = BELL_DROP_NO_SOUND;
    }
    if (voice && play->tree) {
        bell_tree_begin(engine, play->tree, voice);
        play->tree = NULL;
    }
    if (voice) {
        register_voice(engine, play, voice);
        play->report.voice = bell_voice_handle(voice);
    }
    cue_record *cue = play->cue;
    cue->random = play->sequence;
    bell_free(&engine->allocator, cue->last.failure);
    cue->last = play->history;
    cue->last.has_played = true;
    cue->last.voice = play->report.voice;
    cue->last.drop = play->report.drop = engine->voices.last_drop;
    return BELL_OK;
}

// A recipe's other form is rendered by the first play that needs it, and must go again if that play fails.
static bell_result start_or_undo(bell_engine *engine, cue_play *play) {
    bell_clip *form = &play->cue->forms[play->options.loop ? BELL_RECIPE_DRONE : BELL_RECIPE_ONE_SHOT];
    const bool was_rendered = form->id;
    play->tree = NULL;
    const bell_result result = start(engine, play);
    if (play->tree)
        bell_tree_end(engine, play->tree);
    if (result != BELL_OK && form->id && !was_rendered) {
        (void)bell_clip_release(engine, *form);
        form->id = 0;
    }
    return result;
}

static void announce(bell_engine *engine, const cue_play *play) {
    cue_record *cue = play->cue;
    cue->reference_count++;
    if (!play->is_own_loop) {
        bell_cue_announce(engine, cue, BELL_EVENT_CUE_PLAYED, &play->report);
    } else if (play->report.voice.id) {
        // The previous loop was stopped through its voice handle, and its stopped event has yet to fire.
        const cue_report stopped = cue->loop;
        cue->loop = play->report;
        if (stopped.voice.id)
            bell_cue_announce(engine, cue, BELL_EVENT_CUE_STOPPED, &stopped);
        bell_cue_announce(engine, cue, BELL_EVENT_CUE_LOOPED, &play->report);
    }
    bell_cue_drop(engine, cue);
    // A handler may have played something else.
    engine->voices.last_drop = play->report.drop;
}

static bell_result play_cue(bell_engine *engine, cue_play *play, const bell_play_options *given) {
    BELL_TRY(bell_play_options_read(engine, &given, &play->options));
    if (given != &play->options)
        play->options = *given;
    play->rules = bell_cue_inherit(&play->cue->options, &engine->cues.default_rules);
    play->request = (play_request){.options = &play->options, .owner = &bell_cue_owner};
    play->history = (cue_history){0};
    play->ending_voice = NULL;
    BELL_TRY(merge_options(engine, play));
    const voice_record *loop = play->is_own_loop ? bell_cue_running_loop(engine, play->cue) : NULL;
    if (loop && !loop->extras->is_released) {
        play->report.voice = play->cue->loop.voice;
        return BELL_OK;
    }
    play->holder = bell_key_holder(engine, play->options.key);
    if (play->holder && bell_voice_is_stopping_by(engine, play->holder, play->options.start_frame))
        play->holder = NULL;
    const bool is_kept = is_held_by_key(play) && !play->options.restart && !play->holder->extras->is_released;
    BELL_TRY(is_kept ? keep(engine, play) : start_or_undo(engine, play));
    if (!is_kept || play->is_own_loop)
        announce(engine, play);
    return BELL_OK;
}

static bell_result play_by_name(bell_engine *engine, const char *name, bool is_own_loop,
                                const bell_play_options *options, bell_voice *voice) {
    if (voice)
        voice->id = 0;
    BELL_REQUIRE_ENGINE(engine);
    engine->voices.last_drop = BELL_DROP_NONE;
    cue_play play;
    play.is_own_loop = is_own_loop;
    BELL_TRY(bell_cue_resolve(engine, name, &play.cue));
    BELL_TRY(bell_cue_blame(engine, name, play_cue(engine, &play, options)));
    if (voice)
        *voice = play.report.voice;
    return BELL_OK;
}

bell_result bell_cue_play(bell_engine *engine, const char *name, const bell_play_options *options,
                          bell_voice *voice) {
    return play_by_name(engine, name, false, options, voice);
}

bell_result bell_cue_combine(bell_engine *engine, bell_voice handle, bool local, float *gain, float *rate) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_given(&engine->error, "gain", gain));
    BELL_TRY(bell_check_given(&engine->error, "rate", rate));
    BELL_TRY(bell_check_value(&engine->error, MOTION_GAIN, *gain));
    BELL_TRY(bell_check_value(&engine->error, MOTION_RATE, *rate));
    const cue_link *link = bell_cue_link_of(voice);
    if (!link)
        return BELL_OK;
    cue_play play = {.rules = bell_cue_inherit(&link->record->options, &engine->cues.default_rules),
                     .options = {.gain = *gain, .rate = *rate, .local = local},
                     .link = *link};
    merge_gain_and_rate(&play);
    *gain = play.options.gain;
    *rate = play.options.rate;
    return BELL_OK;
}

bell_result bell_kit_limit_voice(bell_engine *engine, bell_voice handle, uint64_t start_frame,
                                 float max_seconds) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_frame(&engine->error, "start_frame", start_frame));
    BELL_TRY(bell_check_seconds(engine, "max_seconds", max_seconds));
    const cue_link *link = bell_cue_link_of(voice);
    const bell_cue_options rules = link
                                       ? bell_cue_inherit(&link->record->options, &engine->cues.default_rules)
                                       : (bell_cue_options){.max_fade_seconds = DEFAULT_MAX_FADE_SECONDS};
    if (max_seconds == 0 || tighter(max_seconds, rules.max_seconds) != max_seconds)
        return BELL_OK;
    BELL_TRY(bell_voice_need_extras(engine, voice));
    limit_time(engine, voice, start_frame, max_seconds, rules.max_fade_seconds);
    return BELL_OK;
}

bell_result bell_cue_play_at(bell_engine *engine, const char *name, bell_vec3 position, bell_voice *voice) {
    bell_play_options options;
    bell_play_options_init(&options, sizeof options);
    options.placement = BELL_PLACEMENT_WORLD;
    options.source.position = position;
    return play_by_name(engine, name, false, &options, voice);
}

bell_result bell_cue_loop(bell_engine *engine, const char *name, const bell_play_options *options,
                          bell_voice *voice) {
    return play_by_name(engine, name, true, options, voice);
}

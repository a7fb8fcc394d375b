// Starts a voice: checks the options, resolves them, decides whether to drop the play, and hands over its
// key.
#include "control/voices/play.h"

#include "base/inline.h"
#include "base/maths.h"
#include "base/sized.h"
#include "control/voices/dials.h"
#include "control/voices/steer.h"
#include "control/voices/waiting.h"
#include "options/tables.h"
#include "options/unrolled.h"

static bell_result check_options(bell_engine *engine, const bell_play_options *options) {
    bell_error *error = &engine->error;
    BELL_TRY(bell_play_options_check_ranges(options, error));
    if (options->pan != 0 && options->placement != BELL_PLACEMENT_PANNED)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, "Set placement to BELL_PLACEMENT_PANNED.",
                         "pan is set, but the voice is not panned");
    if (options->placement != BELL_PLACEMENT_WORLD && !bell_vector_is_zero(options->source.position))
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, "Set placement to BELL_PLACEMENT_WORLD.",
                         "position is set, but the voice is not in the world");
    if (options->dial_count)
        BELL_TRY(bell_dial_values_check(engine, options));
    return options->send_count ? bell_sends_check(engine, BELL_SENDS_OF(options)) : BELL_OK;
}

bell_result bell_play_options_read(bell_engine *engine, const bell_play_options **options,
                                   bell_play_options *room) {
    if (*options && (*options)->size == sizeof *room)
        return check_options(engine, *options);
    const bell_play_options *given = *options;
    bell_play_options_init(room, sizeof *room);
    *options = room;
    BELL_TRY(bell_sized_read(room, given, "bell_play_options", &engine->error));
    return given ? check_options(engine, room) : BELL_OK;
}

static loop_request loop_of(const bell_play_options *options) {
    return (loop_request){options->loop, options->loop_start_seconds, options->loop_end_seconds,
                          options->loop_mode};
}

static bell_result resolve(bell_engine *engine, play_request *play) {
    play->loop = (loop_span){0};
    play->profile = &engine->world.default_profile;
    if (play->clip->is_unopened)
        BELL_TRY(bell_clip_open(engine, play->clip->handle));
    if (play->clip->state == CLIP_VOID && play->clip->error) {
        engine->error = *play->clip->error;
        return engine->error.code;
    }
    if (play->options->loop) {
        const loop_request loop = loop_of(play->options);
        BELL_TRY(bell_loop_resolve(engine, play->clip, &loop, &play->loop));
    }
    return play->options->profile ? bell_profile_acquire(engine, play->options->profile, &play->profile)
                                  : BELL_OK;
}

voice_record *bell_key_holder(const bell_engine *engine, const char *key) {
    const voice_store *store = &engine->voices;
    return key ? bell_voice_get(store, (bell_voice){bell_table_get(&store->keys, BELL_NAME_KEY(key))}) : NULL;
}

bool bell_voice_is_stopping_by(const bell_engine *engine, const voice_record *voice, uint64_t frame) {
    const uint64_t now = bell_voice_now(engine, voice);
    const uint64_t tick = bell_max64(bell_voice_tick_at(engine, voice, frame), now);
    if (voice->motion.stop_frame > tick)
        return false;
    // The stop may have been put off since, and a pause puts it off further.
    voice_record present = *voice;
    bell_voice_catch_up(engine, &present);
    const bool is_held = voice->motion.paused && voice->motion.stop_timing != STOP_FIXED;
    return present.motion.stop_frame <= (is_held ? now : tick);
}

// Applies a play's options to the voice that holds its key. A game may repeat the same play on every frame,
// so only what differs is changed.
static void keep(bell_engine *engine, voice_record *voice, const play_request *play) {
    const bell_play_options *options = play->options;
    const uint32_t smooth = engine->config.smooth_frames;
    const float targets[MOTION_VALUE_COUNT] = {options->gain, options->rate, options->detune_cents,
                                               options->pan};
    for (int i = 0; i < MOTION_VALUE_COUNT; i++)
        if (voice->motion.values[i].target != targets[i])
            bell_steer_value(engine, voice, i, targets[i], voice->life == VOICE_FRESH ? 0 : smooth);
    if (options->placement == BELL_PLACEMENT_WORLD)
        bell_steer_pose(engine, voice, &options->source);
    bell_steer_placement(engine, voice, options->placement);
    bell_steer_occlusion(engine, voice, options->source.occlusion, smooth);
    bell_steer_profile(engine, voice, play->profile, options->panning);
    bell_steer_loop(engine, voice, loop_of(options), play->loop);
    bell_steer_pause(engine, voice, options->paused, smooth);
    bell_steer_bus(engine, voice, play->bus, smooth);
    if (bell_voice_sends(voice))
        bell_steer_sends(engine, voice, BELL_SENDS_OF(options), smooth);
    bell_steer_priority(engine, voice, options->priority);
    if (options->dial_count)
        bell_steer_dials(engine, voice, options);
}

static bool is_out_of_range(const bell_engine *engine, const play_request *play) {
    const bell_profile *profile = &play->profile->value;
    return profile->curve == BELL_CURVE_POWER && !play->options->loop && engine->world.has_listener &&
           play->options->placement == BELL_PLACEMENT_WORLD &&
           bell_spatial_distance(&engine->world.listener, play->options->source.position) >=
               profile->max_distance;
}

// Why the play is dropped, if it is. While the engine is locked a one-shot is dropped, since playing it late
// is worse than not at all.
static bell_drop judge(const bell_engine *engine, const play_request *play) {
    if (engine->is_locked && !play->options->loop && !play->options->paused &&
        !bell_clip_is_worth_a_wait(play->clip))
        return BELL_DROP_LOCKED;
    return is_out_of_range(engine, play) ? BELL_DROP_OUT_OF_RANGE : play->verdict;
}

static bool can_start(const bell_engine *engine, const play_request *play) {
    return play->clip->state == CLIP_READY && !engine->is_locked;
}

static bell_result reserve_lists(bell_engine *engine, voice_extras *extras,
                                 const bell_play_options *options) {
    if (options->dial_count)
        BELL_TRY(bell_voice_dials_reserve(engine, extras, options->dial_count));
    return options->send_count ? bell_sends_reserve(engine, extras) : BELL_OK;
}

static bell_result make_extras(bell_engine *engine, const play_request *play, voice_extras **extras) {
    const char *given_key = play->options->key;
    if (!given_key && !play->owner && !(play->options->send_count | play->options->dial_count))
        return BELL_OK;
    *extras =
        bell_allocate_record(&engine->allocator, play->owner ? play->owner->extras_bytes : sizeof **extras);
    if (!*extras)
        return BELL_FAIL_MEMORY(&engine->error, "a voice");
    char *key = given_key ? bell_copy_string(&engine->allocator, given_key) : NULL;
    (*extras)->owner = play->owner;
    (*extras)->key = key;
    (*extras)->holds_key = key != NULL;
    if (given_key && (!key || !bell_table_reserve(&engine->voices.keys, &engine->allocator, 1)))
        return BELL_FAIL_MEMORY(&engine->error, "a voice");
    return reserve_lists(engine, *extras, play->options);
}

// Gets everything that a new voice needs, so that nothing can fail once it exists.
static bell_result reserve(bell_engine *engine, const play_request *play, voice_extras **extras) {
    const bool waits = !can_start(engine, play);
    if (waits)
        BELL_TRY(bell_waiting_reserve(engine));
    if (!bell_voices_have_room(&engine->voices))
        BELL_TRY(bell_voices_reserve(engine));
    bell_result result = make_extras(engine, play, extras);
    // A stream that must wait needs no buffer yet. A pushed clip allows only one voice, so it is checked
    // either way. This comes last, because it sets a part of the budget aside.
    if (result == BELL_OK && bell_clip_is_fed(play->clip) &&
        (!waits || play->clip->source_kind == WIRE_SOURCE_PUSHED))
        result = bell_stream_admit(engine, play->clip);
    if (result != BELL_OK && *extras) {
        bell_free(&engine->allocator, (*extras)->key);
        bell_sends_free(engine, (*extras)->sends);
        bell_voice_dials_free(engine, *extras);
        bell_free(&engine->allocator, *extras);
    }
    return result;
}

static void fade_in(const bell_engine *engine, voice_record *voice, float seconds, bell_fade_curve curve) {
    voice->motion.fade_in = bell_ramp_still(0);
    voice->motion.fade_in_curve = (uint8_t)curve;
    bell_ramp_to(&voice->motion.fade_in, 1, seconds > 0 ? bell_frames_of(engine, seconds) : 0);
}

static voice_record *add_voice(bell_engine *engine, const play_request *play, voice_extras *extras) {
    const bell_play_options *options = play->options;
    const bool is_ready = can_start(engine, play);
    voice_record *voice = bell_voice_add(&engine->voices);
    voice->bus_index = (uint16_t)bell_handle_index(play->bus->handle.id);
    voice_motion *motion = &voice->motion;
    motion->position = is_ready && options->offset_seconds > 0
                           ? bell_clip_position(play->clip, play->loop, options->offset_seconds)
                           : 0;
    motion->start_frame = bell_voice_tick_at(engine, voice, options->start_frame);
    motion->stop_frame = BELL_NEVER;
    motion->loop = play->loop;
    motion->values[MOTION_GAIN] = bell_ramp_still(options->gain);
    motion->values[MOTION_RATE] = bell_ramp_still(options->rate);
    motion->values[MOTION_DETUNE] = bell_ramp_still(options->detune_cents);
    motion->values[MOTION_PAN] = bell_ramp_still(options->pan);
    motion->stop_timing = STOP_FIXED;
    motion->paused = motion->start_is_fixed = options->paused;
    motion->clock_frames = options->paused ? 0 : CLOCK_RUNS;
    motion->continues = false;
    motion->keeps_time = options->keep_time && play->clip->source_kind != WIRE_SOURCE_PUSHED;
    fade_in(engine, voice, options->fade_in_seconds, options->fade_curve);
    voice->motion_frame = bell_voice_now(engine, voice);
    voice->user_data = options->user_data;
    voice->clip = play->clip;
    voice->profile = play->profile;
    voice->extras = extras;
    voice->direction = options->source.direction;
    voice->velocity = options->source.velocity;
    voice->occlusion = bell_ramp_still(options->source.occlusion);
    voice->slot = VOICE_NO_SLOT;
    voice->changes = 0;
    voice->pace_block = engine->pace.game_block;
    voice->loop_mode = (uint8_t)options->loop_mode;
    voice->life = is_ready ? VOICE_FRESH : VOICE_WAITING;
    voice->placement = (uint8_t)options->placement;
    voice->panning = (uint8_t)options->panning;
    voice->resampler = (uint8_t)options->resampler;
    voice->is_seamless = false;
    voice->fade_curve = options->fade_curve;
    voice->end_reason = BELL_END_FINISHED;

    voice_page *page = bell_voice_page(&engine->voices, voice->index);
    const uint32_t i = voice->index % VOICE_PAGE_SIZE;
    page->x[i] = options->source.position.x;
    page->y[i] = options->source.position.y;
    page->z[i] = options->source.position.z;
    page->priority[i] = options->priority;
    play->clip->reference_count++;
    play->clip->newest_voice = bell_voice_handle(voice);
    play->bus->user_count++;
    if (!is_ready)
        bell_waiting_add(engine, voice, options);
    bell_page_touch(page, i);
    bell_voice_recount(engine, voice);
    return voice;
}

// Moves the key to a new voice. If the sound is the same it is retriggered, with no fade in to soften its
// attack. A different sound is crossfaded.
static void hand_over_key(bell_engine *engine, voice_record *old, voice_record *voice,
                          const play_request *play) {
    const bell_play_options *options = play->options;
    bell_table_put(&engine->voices.keys, BELL_NAME_KEY(voice->extras->key), bell_voice_handle(voice).id);
    if (!old)
        return;
    old->extras->holds_key = false;
    if (old->extras->is_released || bell_voice_is_stopping_by(engine, old, options->start_frame))
        return;
    const bool crossfades =
        !play->is_retrigger && (old->clip->handle.id != voice->clip->handle.id || bell_voice_group(old));
    if (crossfades && old->life != VOICE_WAITING && options->crossfade_seconds > options->fade_in_seconds)
        fade_in(engine, voice, options->crossfade_seconds, options->crossfade_curve);
    bell_steer_stop(engine, old, bell_voice_tick_at(engine, old, options->start_frame),
                    bell_frames_of(engine, crossfades ? options->crossfade_seconds : BELL_SMOOTH),
                    crossfades ? options->crossfade_curve : BELL_FADE_LINEAR, BELL_END_REPLACED);
}

static bell_result admit(bell_engine *engine, const play_request *play, voice_record **voice) {
    voice_record *old = bell_key_holder(engine, play->options->key);
    if (old && old->clip == play->clip && !play->options->restart && !bell_stream_failure(old) &&
        !old->extras->is_released && !bell_voice_is_stopping_by(engine, old, play->options->start_frame)) {
        BELL_TRY(reserve_lists(engine, old->extras, play->options));
        keep(engine, *voice = old, play);
        return BELL_OK;
    }
    engine->voices.last_drop = judge(engine, play);
    if (engine->voices.last_drop != BELL_DROP_NONE)
        return BELL_OK;
    voice_extras *extras = NULL;
    BELL_TRY(reserve(engine, play, &extras));
    *voice = add_voice(engine, play, extras);
    if (play->options->send_count)
        bell_steer_sends(engine, *voice, BELL_SENDS_OF(play->options), 0);
    if (play->options->dial_count)
        bell_steer_dials(engine, *voice, play->options);
    if (play->options->key)
        hand_over_key(engine, old, *voice, play);
    engine->has_played = true;
    return BELL_OK;
}

bell_result bell_play_submit(bell_engine *engine, play_request *play, voice_record **voice) {
    BELL_TRY(resolve(engine, play));
    const bell_result result = admit(engine, play, voice);
    if (!*voice)
        bell_profile_drop(engine, play->profile);
    return result;
}

static bell_result refuse_cue_options(bell_engine *engine, const bell_play_options *options) {
    if (options->local | options->minor | (options->range != 0) | (options->max_seconds != 0))
        return BELL_FAIL(&engine->error, BELL_ERROR_ARGUMENT, "Declare a cue with the clip as its take.",
                         "local, minor, range and max_seconds are for cues");
    return BELL_OK;
}

static bell_bus bus_of(const bell_play_options *options) {
    return options->bus.id ? options->bus : bell_sfx_bus;
}

bell_result bell_play_check(bell_engine *engine, const bell_play_options *options, bool for_cue) {
    BELL_REQUIRE_ENGINE(engine);
    bell_play_options completed;
    bell_profile profile;
    bus_record *bus;
    BELL_TRY(bell_play_options_read(engine, &options, &completed));
    if (!for_cue)
        BELL_TRY(refuse_cue_options(engine, options));
    BELL_TRY(bell_bus_resolve(engine, bus_of(options), &bus));
    return bell_profile_read(&profile, options->profile, &engine->error);
}

// Everything is inlined, so that sharing these steps with cues adds no function calls to a plain clip's play.
FLATTENED bell_result bell_play(bell_engine *engine, bell_clip clip, const bell_play_options *options,
                                bell_voice *handle) {
    if (handle)
        handle->id = 0;
    BELL_REQUIRE_ENGINE(engine);
    engine->voices.last_drop = BELL_DROP_NONE;
    bell_play_options completed;
    BELL_TRY(bell_play_options_read(engine, &options, &completed));
    BELL_TRY(refuse_cue_options(engine, options));
    const clip_entry *entry = bell_pool_get(&engine->clips.pool, clip.id);
    bus_record *bus = bell_pool_get(&engine->buses.pool, bus_of(options).id);
    if (!entry || !bus)
        return entry ? bell_fail_stale(engine, "bus", bus_of(options).id)
                     : bell_fail_stale(engine, "clip", clip.id);
    play_request play = {.options = options, .clip = entry->record, .bus = bus};
    voice_record *voice = NULL;
    BELL_TRY(bell_play_submit(engine, &play, &voice));
    if (voice && handle)
        *handle = bell_voice_handle(voice);
    return BELL_OK;
}

bell_drop bell_last_drop(const bell_engine *engine) {
    return engine ? engine->voices.last_drop : BELL_DROP_NONE;
}

bell_voice bell_kit_find_voice(const bell_engine *engine, const char *key) {
    const voice_record *voice = engine && key ? bell_key_holder(engine, key) : NULL;
    return voice && !bell_voice_is_stopping_by(engine, voice, 0) ? bell_voice_handle(voice) : (bell_voice){0};
}

bell_result bell_voice_find(bell_engine *engine, const char *key, bell_voice *handle) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "voice", handle));
    handle->id = 0;
    BELL_TRY(bell_check_name(&engine->error, "key", key));
    *handle = bell_kit_find_voice(engine, key);
    if (!handle->id)
        return BELL_FAIL(&engine->error, BELL_ERROR_NOT_FOUND, "It may have ended.",
                         "the key \"%s\" has no voice", key);
    return BELL_OK;
}

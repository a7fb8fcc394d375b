// An entity's one voice. It is held by a key, so the engine's own rules keep it, update it or replace it.
#include "kits/entities/entity.h"

#include "options/dial_list.h"
#include "options/send_list.h"

#include <bellcote/cue.h>
#include <bellcote/engine.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct entity_key {
    char text[32];
} entity_key;

static entity_key key_of(const entity_record *entity) {
    entity_key key;
    snprintf(key.text, sizeof key.text, "entity:%" PRIu64, entity->id);
    return key;
}

static bool have_same_settings(const source_settings *a, const source_settings *b) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference costs only a check
    return memcmp(a, b, sizeof *a) == 0;
}

static bell_play_options options_of(const source_settings *settings) {
    bell_play_options play = settings->play;
    play.profile = settings->profile.size ? &settings->profile : NULL;
    return play;
}

bell_result bell_entity_read_source(bell_engine *engine, const bell_entity_options *options,
                                    const entity_record *old, source_settings *settings) {
    *settings = (source_settings){.play = bell_play_defaults(), .stop_seconds = options->stop_seconds};
    bell_play_options *play = &settings->play;
    BELL_TRY(bell_kit_read_options(play, options->play, "bell_play_options", bell_kit_error(engine)));
    if (play->profile) {
        settings->profile = bell_profile_defaults();
        BELL_TRY(
            bell_kit_read_options(&settings->profile, play->profile, "bell_profile", bell_kit_error(engine)));
    }
    play->key = NULL;
    play->profile = NULL;
    play->restart = false;
    play->source = (bell_source){.occlusion = play->source.occlusion};
    play->crossfade_seconds = options->stop_seconds;
    play->wait_seconds = BELL_MAX_SECONDS;
    if (options->spatial && !play->local)
        play->placement = BELL_PLACEMENT_WORLD;
    else if (play->placement == BELL_PLACEMENT_WORLD)
        play->placement = BELL_PLACEMENT_DIRECT;
    const bell_play_options *before = &old->settings.play;
    const bool has_new_sends =
        play->send_count && !bell_send_list_equals(BELL_SENDS_OF(play), BELL_SENDS_OF(before));
    if (!has_new_sends)
        play->sends = play->send_count ? before->sends : NULL;
    const bool has_new_dials = play->dial_count && !bell_dial_list_equals(play, before);
    if (!has_new_dials)
        play->dials = play->dial_count ? before->dials : NULL;
    if (!has_new_sends && !has_new_dials && have_same_settings(settings, &old->settings) &&
        options->clip.id == old->clip.id)
        return BELL_OK;
    const bell_play_options whole = options_of(settings);
    BELL_TRY(bell_play_check(engine, &whole, !options->clip.id));
    if (has_new_sends &&
        !(play->sends = bell_send_list_copy(bell_get_allocator(engine), BELL_SENDS_OF(play))))
        return BELL_FAIL_MEMORY(bell_kit_error(engine), "an entity's sends");
    if (!has_new_dials || (play->dials = bell_dial_list_copy(bell_get_allocator(engine), play)))
        return BELL_OK;
    bell_free(bell_get_allocator(engine), has_new_sends ? (void *)play->sends : NULL);
    return BELL_FAIL_MEMORY(bell_kit_error(engine), "an entity's dials");
}

// A cue's events fire inside it, so `entity` may have moved or gone by the time it succeeds.
static bell_result submit(bell_engine *engine, const entity_record *entity, bool restart, float occlusion,
                          bell_voice *voice) {
    const entity_key key = key_of(entity);
    const source_settings settings = entity->settings;
    bell_play_options play = options_of(&settings);
    play.key = key.text;
    play.restart = restart;
    if (play.placement == BELL_PLACEMENT_WORLD)
        play.source =
            (bell_source){entity->pose.position, entity->pose.forward, entity->pose.velocity, occlusion};
    return entity->cue ? bell_cue_play(engine, entity->cue, &play, voice)
                       : bell_play(engine, entity->clip, &play, voice);
}

void bell_entity_stop_voice(bell_engine *engine, entity_kit *kit, entity_record *entity) {
    if (bell_voice_is_alive(engine, entity->voice))
        bell_voice_stop(engine, entity->voice, entity->settings.stop_seconds);
    entity->is_waiting = false;
    entity->commanded_at = ++kit->counter;
}

// A null or stale clip counts as loading.
static bell_clip_info clip_info_of(bell_engine *engine, bell_clip clip) {
    bell_clip_info info = {.size = sizeof info, .state = BELL_CLIP_LOADING};
    if (clip.id)
        (void)bell_clip_get_info(engine, clip, &info);
    return info;
}

// Plays in place of the entity's voice, or with `restart` false updates that voice.
static bell_result play(bell_engine *engine, entity_kit *kit, entity_record *entity, bool restart,
                        float occlusion, bell_voice *voice) {
    const uint64_t id = entity->id, now = entity->commanded_at = ++kit->counter;
    BELL_TRY(submit(engine, entity, restart, occlusion, voice));
    entity = bell_id_list_find(&kit->entities, id);
    if (!entity || entity->commanded_at != now) {
        // An event handler has since stopped, restarted or detached the entity, and the later command wins.
        if (bell_voice_is_alive(engine, *voice) && (!entity || entity->voice.id != voice->id))
            bell_voice_stop(engine, *voice, 0);
    } else if (voice->id) {
        entity->voice = *voice;
        entity->is_waiting = false;
    } else {
        bell_entity_stop_voice(engine, kit, entity);
    }
    return BELL_OK;
}

// The kit waits for the clip itself, and not through a waiting voice, so that a level can have more sources
// than max_waiting_voices.
static bell_result start(bell_engine *engine, entity_kit *kit, entity_record *entity, bell_voice *voice) {
    if (entity->cue || clip_info_of(engine, entity->clip).state != BELL_CLIP_LOADING)
        return play(engine, kit, entity, true, entity->settings.play.source.occlusion, voice);
    bell_entity_stop_voice(engine, kit, entity);
    entity->is_waiting = kit->may_have_waiting = true;
    return BELL_OK;
}

// Whether the voice is alive and is not fading out for good.
static bool is_sounding(bell_engine *engine, const entity_record *entity) {
    if (!bell_voice_is_alive(engine, entity->voice))
        return false;
    bell_voice_info info = {.size = sizeof info};
    if (bell_voice_get_info(engine, entity->voice, &info) == BELL_OK && !info.is_stopping)
        return true;
    return bell_kit_find_voice(engine, key_of(entity).text).id == entity->voice.id;
}

static bell_result update(bell_engine *engine, entity_kit *kit, entity_record *entity,
                          const bell_play_options *old) {
    const bell_play_options wanted = entity->settings.play;
    // Games set occlusion on the voice, from their ray casts.
    bell_voice_info info = {.size = sizeof info};
    BELL_TRY(bell_voice_get_info(engine, entity->voice, &info));
    const float occlusion =
        wanted.source.occlusion != old->source.occlusion ? wanted.source.occlusion : info.source.occlusion;
    const bell_voice before = entity->voice;
    const bool seeks = wanted.offset_seconds != old->offset_seconds;
    // A pushed clip refuses the seek, which it must do before the play has changed anything.
    if (seeks && clip_info_of(engine, entity->clip).kind == BELL_CLIP_PUSHED)
        return bell_voice_seek(engine, before, wanted.offset_seconds, BELL_SMOOTH);
    bell_voice voice;
    BELL_TRY(play(engine, kit, entity, false, occlusion, &voice));
    if (seeks && voice.id == before.id)
        return bell_voice_seek(engine, voice, wanted.offset_seconds, BELL_SMOOTH);
    return BELL_OK;
}

bell_result bell_entity_change_voice(bell_engine *engine, entity_kit *kit, entity_record *entity,
                                     const entity_record *old) {
    const bool has_new_sound = entity->clip.id != old->clip.id || entity->cue != old->cue;
    if (old->is_playing && !entity->is_playing)
        bell_entity_stop_voice(engine, kit, entity);
    else if (entity->is_playing ? !old->is_playing || has_new_sound
                                : has_new_sound && (entity->is_waiting || is_sounding(engine, entity)))
        return start(engine, kit, entity, &(bell_voice){0});
    else if (!have_same_settings(&entity->settings, &old->settings) && is_sounding(engine, entity))
        return update(engine, kit, entity, &old->settings.play);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference costs only a move
    if (memcmp(&entity->pose, &old->pose, sizeof old->pose) != 0)
        bell_entity_place_voice(engine, entity);
    return BELL_OK;
}

void bell_entity_place_voice(bell_engine *engine, const entity_record *entity) {
    if (entity->settings.play.placement == BELL_PLACEMENT_WORLD && bell_voice_is_alive(engine, entity->voice))
        bell_voice_set_pose(engine, entity->voice, entity->pose.position, entity->pose.forward,
                            entity->pose.velocity);
}

void bell_entities_start_waiting(bell_engine *engine, entity_kit *kit) {
    if (!kit->may_have_waiting)
        return;
    kit->may_have_waiting = false;
    for (uint32_t i = 0; i < kit->entities.count; i++) {
        entity_record *entity = bell_id_list_at(&kit->entities, i);
        // A clip that failed may yet be reloaded. Playing a clip fires no event, so no entity moves.
        if (entity->is_waiting && clip_info_of(engine, entity->clip).state == BELL_CLIP_READY)
            entity->is_waiting =
                bell_entity_add_subject(engine, entity->id, start(engine, kit, entity, &(bell_voice){0})) ==
                BELL_ERROR_MEMORY;
        kit->may_have_waiting |= entity->is_waiting;
    }
}

bell_result bell_entity_play(bell_engine *engine, uint64_t id, bell_voice *voice) {
    bell_voice unwanted;
    voice = voice ? voice : &unwanted;
    voice->id = 0;
    entity_kit *kit;
    entity_record *entity;
    BELL_TRY(bell_entity_resolve(engine, id, &kit, &entity));
    return bell_entity_add_subject(engine, id, start(engine, kit, entity, voice));
}

bell_result bell_entity_stop(bell_engine *engine, uint64_t id) {
    entity_kit *kit;
    entity_record *entity;
    BELL_TRY(bell_entity_resolve(engine, id, &kit, &entity));
    bell_entity_stop_voice(engine, kit, entity);
    return BELL_OK;
}

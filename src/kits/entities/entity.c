// Attaching, moving and detaching entities, and choosing the listener among them.
#include "kits/entities/entity.h"

#include "kits/common/transform.h"
#include "options/tables.h"

#include <bellcote/cue.h>
#include <bellcote/engine.h>

#include <inttypes.h>
#include <string.h>

static void on_update(bell_engine *engine, const bell_event *event, void *kit) {
    (void)event;
    bell_entities_start_waiting(engine, kit);
    bell_followers_advance(engine, kit);
}

static bell_result open_kit(bell_engine *engine, void *state) {
    entity_kit *kit = state;
    kit->entities.item_bytes = sizeof(entity_record);
    kit->followers.item_bytes = sizeof(follower);
    return bell_subscribe(engine, BELL_EVENT_UPDATE, on_update, kit);
}

// Releases the entity's clip, cue name, sends and dials, except those that `other` has too. That may be NULL.
static void drop_sound(bell_engine *engine, const entity_record *entity, const entity_record *other) {
    if (entity->clip.id && (!other || entity->clip.id != other->clip.id))
        bell_clip_release(engine, entity->clip);
    if (!other || entity->cue != other->cue)
        bell_free(bell_get_allocator(engine), entity->cue);
    if (!other || entity->settings.play.sends != other->settings.play.sends)
        bell_free(bell_get_allocator(engine), (void *)entity->settings.play.sends);
    if (!other || entity->settings.play.dials != other->settings.play.dials)
        bell_free(bell_get_allocator(engine), (void *)entity->settings.play.dials);
}

static void close_kit(bell_engine *engine, void *state) {
    entity_kit *kit = state;
    for (uint32_t i = 0; i < kit->entities.count; i++)
        drop_sound(engine, bell_id_list_at(&kit->entities, i), NULL);
    bell_id_list_free(engine, &kit->entities);
    bell_id_list_free(engine, &kit->followers);
}

static const bell_kit entities_kit = {sizeof entities_kit, sizeof(entity_kit), open_kit, close_kit};

bell_result bell_entity_kit(bell_engine *engine, entity_kit **kit) {
    void *state;
    BELL_TRY(bell_kit_attach(engine, &entities_kit, &state));
    *kit = state;
    return BELL_OK;
}

bool bell_entity_exists(const bell_engine *engine, uint64_t id) {
    const entity_kit *kit = bell_kit_find(engine, &entities_kit);
    return kit && bell_id_list_find(&kit->entities, id);
}

bell_result bell_entity_resolve(bell_engine *engine, uint64_t id, entity_kit **kit, entity_record **entity) {
    BELL_TRY(bell_entity_kit(engine, kit));
    *entity = bell_id_list_find(&(*kit)->entities, id);
    return *entity ? BELL_OK
                   : BELL_FAIL(bell_kit_error(engine), BELL_ERROR_NOT_FOUND, "Attach it first.",
                               "there is no entity %" PRIu64, id);
}

bell_result bell_entity_add_subject(bell_engine *engine, uint64_t id, bell_result result) {
    if (result == BELL_OK)
        return BELL_OK;
    const bell_error *error = bell_last_error(engine);
    return BELL_FAIL(bell_kit_error(engine), result, error->hint, "entity %" PRIu64 ": %s", id,
                     error->message);
}

static entity_pose pose_of(const float transform[16], const bell_vec3 *velocity) {
    const bell_vec3 back = bell_transform_column(transform, 2);
    return (entity_pose){bell_transform_column(transform, 3),
                         {-back.x, -back.y, -back.z},
                         bell_transform_column(transform, 1),
                         velocity ? *velocity : (bell_vec3){0}};
}

static bell_result read_pose(bell_engine *engine, const float transform[16], const bell_vec3 *velocity,
                             entity_pose *pose) {
    BELL_TRY(bell_transform_check(transform, bell_kit_error(engine)));
    *pose = pose_of(transform, velocity);
    return bell_point_check("velocity", pose->velocity, bell_kit_error(engine));
}

static bell_listener listener_at(const entity_pose *pose) {
    return (bell_listener){sizeof(bell_listener), pose->position, pose->forward, pose->up, pose->velocity};
}

// Any listener may become the active one, so each is checked by the engine's own rules, without being set.
static bell_result check_listener(bell_engine *engine, const entity_pose *pose) {
    const bell_listener listener = listener_at(pose);
    bell_spatial_mix mix = {.size = sizeof mix};
    return bell_compute_spatial_mix(&listener, &(bell_source){0}, NULL, &mix, bell_kit_error(engine));
}

static bool is_the_listener(const entity_kit *kit, const entity_record *entity) {
    return entity->listening_since && entity->listening_since == kit->listener_since;
}

static void hear_from(bell_engine *engine, entity_kit *kit, const entity_record *entity) {
    const bell_listener listener = listener_at(&entity->pose);
    kit->listener_since = entity->listening_since;
    bell_set_listener(engine, &listener);
}

static entity_record *entity_of(const entity_kit *kit, uint64_t id) {
    return bell_id_list_find(&kit->entities, id);
}

static void choose_listener(bell_engine *engine, entity_kit *kit) {
    kit->listener_since = 0;
    if (kit->listener_count)
        hear_from(engine, kit, entity_of(kit, kit->oldest_listener));
}

static void join_listeners(entity_kit *kit, entity_record *entity) {
    if (!kit->listener_count++)
        kit->oldest_listener = entity->earlier_listener = entity->id;
    entity_record *oldest = entity_of(kit, kit->oldest_listener);
    entity->listening_since = ++kit->counter;
    entity->earlier_listener = oldest->earlier_listener;
    entity->later_listener = oldest->id;
    entity_of(kit, entity->earlier_listener)->later_listener = oldest->earlier_listener = entity->id;
}

static void leave_listeners(entity_kit *kit, entity_record *entity) {
    entity_of(kit, entity->earlier_listener)->later_listener = entity->later_listener;
    entity_of(kit, entity->later_listener)->earlier_listener = entity->earlier_listener;
    if (kit->oldest_listener == entity->id)
        kit->oldest_listener = entity->later_listener;
    entity->listening_since = 0;
    kit->listener_count--;
}

static void set_listening(bell_engine *engine, entity_kit *kit, entity_record *entity, bool listens) {
    const bool was_the_listener = is_the_listener(kit, entity);
    if (listens && !entity->listening_since)
        join_listeners(kit, entity);
    else if (!listens && entity->listening_since)
        leave_listeners(kit, entity);
    if (listens && (was_the_listener || !kit->listener_since))
        hear_from(engine, kit, entity);
    else if (was_the_listener)
        choose_listener(engine, kit);
}

// Gives `next`, a copy of the entity as it is, the sound that the options name.
static bell_result take_sound(bell_engine *engine, const bell_entity_options *options, entity_record *next) {
    if (options->clip.id && options->cue)
        return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_ARGUMENT, "Give it one of them.",
                         "it has both a clip and a cue");
    if (options->clip.id && options->clip.id != next->clip.id)
        BELL_TRY(bell_clip_hold(engine, options->clip));
    next->clip = options->clip;
    if (!options->cue) {
        next->cue = NULL;
    } else if (!next->cue || strcmp(next->cue, options->cue) != 0) {
        BELL_TRY(bell_cue_get_info(engine, options->cue, &(bell_cue_info){.size = sizeof(bell_cue_info)}));
        if (!(next->cue = bell_copy_string(bell_get_allocator(engine), options->cue)))
            return BELL_FAIL_MEMORY(bell_kit_error(engine), "a cue's name");
    }
    return BELL_OK;
}

// The entity is changed before its voice, because a cue's event handlers may look at it or change it again.
static bell_result change(bell_engine *engine, entity_kit *kit, entity_record *entity,
                          const bell_entity_options *options) {
    const entity_record old = *entity;
    entity_record next = old;
    if (options->transform)
        BELL_TRY(read_pose(engine, options->transform, options->velocity, &next.pose));
    if (options->listener)
        BELL_TRY(check_listener(engine, &next.pose));
    BELL_TRY(bell_entity_read_source(engine, options, &old, &next.settings));
    bell_result result = take_sound(engine, options, &next);
    if (result == BELL_OK) {
        next.is_playing = options->playing;
        *entity = next;
        result = bell_entity_change_voice(engine, kit, entity, &old);
    }
    if (result != BELL_OK) {
        *entity = old;
        drop_sound(engine, &next, &old);
        return result;
    }
    drop_sound(engine, &old, &next);
    if ((options->listener || old.listening_since) && (entity = bell_id_list_find(&kit->entities, old.id)))
        set_listening(engine, kit, entity, options->listener);
    return BELL_OK;
}

static bell_result attach(bell_engine *engine, uint64_t id, const bell_entity_options *given,
                          bool is_declared) {
    entity_kit *kit;
    BELL_TRY(bell_entity_kit(engine, &kit));
    entity_record *entity = bell_id_list_find(&kit->entities, id);
    const bool is_new = !entity;
    if (is_new) {
        if (kit->entities.count == BELL_MAX_ENTITIES)
            return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_LIMIT, NULL, "there are already %u entities",
                             BELL_MAX_ENTITIES);
        if (!(entity = bell_id_list_need(engine, &kit->entities, id)))
            return BELL_FAIL_MEMORY(bell_kit_error(engine), "an entity");
        entity->pose = pose_of(IDENTITY_TRANSFORM, NULL);
        entity->attached_at = ++kit->counter;
    }
    entity->is_declared |= is_declared;
    entity->was_seen |= is_declared;
    bell_entity_options options;
    bell_entity_options_init(&options, sizeof options);
    bell_result result =
        bell_kit_read_options(&options, given, "bell_entity_options", bell_kit_error(engine));
    if (result == BELL_OK)
        result = bell_entity_options_check_ranges(&options, bell_kit_error(engine));
    if (result == BELL_OK)
        result = change(engine, kit, entity, &options);
    if (result != BELL_OK && is_new)
        bell_id_list_remove(&kit->entities, entity);
    return result;
}

bell_result bell_entity_attach(bell_engine *engine, uint64_t entity, const bell_entity_options *options) {
    return bell_entity_add_subject(engine, entity, attach(engine, entity, options, false));
}

bell_result bell_entity_declare(bell_engine *engine, uint64_t entity, const bell_entity_options *options) {
    return bell_entity_add_subject(engine, entity, attach(engine, entity, options, true));
}

static void detach(bell_engine *engine, entity_kit *kit, entity_record *entity) {
    bell_entity_stop_voice(engine, kit, entity);
    set_listening(engine, kit, entity, false);
    drop_sound(engine, entity, NULL);
    bell_id_list_remove(&kit->entities, entity);
}

bell_result bell_entity_detach(bell_engine *engine, uint64_t id) {
    entity_kit *kit;
    entity_record *entity;
    BELL_TRY(bell_entity_resolve(engine, id, &kit, &entity));
    detach(engine, kit, entity);
    return BELL_OK;
}

bell_result bell_entities_sweep(bell_engine *engine) {
    entity_kit *kit;
    BELL_TRY(bell_entity_kit(engine, &kit));
    for (uint32_t i = kit->entities.count; i--;) {
        entity_record *entity = bell_id_list_at(&kit->entities, i);
        if (entity->is_declared && !entity->was_seen)
            detach(engine, kit, entity);
        else
            entity->was_seen = false;
    }
    return BELL_OK;
}

bell_result bell_entity_move(bell_engine *engine, uint64_t id, const float transform[16],
                             const bell_vec3 *velocity) {
    entity_kit *kit;
    entity_record *entity;
    entity_pose pose;
    BELL_TRY(bell_entity_resolve(engine, id, &kit, &entity));
    BELL_TRY(bell_entity_add_subject(engine, id, read_pose(engine, transform, velocity, &pose)));
    if (entity->listening_since)
        BELL_TRY(bell_entity_add_subject(engine, id, check_listener(engine, &pose)));
    entity->pose = pose;
    bell_entity_place_voice(engine, entity);
    if (is_the_listener(kit, entity))
        hear_from(engine, kit, entity);
    return BELL_OK;
}

bell_result bell_entity_get_info(bell_engine *engine, uint64_t id, bell_entity_info *out) {
    entity_kit *kit;
    entity_record *entity;
    BELL_TRY(bell_entity_resolve(engine, id, &kit, &entity));
    const bell_entity_info info = {
        .size = sizeof info,
        .is_listener = is_the_listener(kit, entity),
        .voice = {bell_voice_is_alive(engine, entity->voice) ? entity->voice.id : 0},
        .clip = entity->clip,
        .position = entity->pose.position,
        .is_waiting = entity->is_waiting,
    };
    return bell_kit_write_info(out, &info, "bell_entity_info", bell_kit_error(engine));
}

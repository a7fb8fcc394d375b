// Voices that follow a point in the game's memory, or an entity.
#include "kits/entities/entity.h"

#include "kits/common/transform.h"

// Returns false once there is nothing more to follow.
static bool catch_up(bell_engine *engine, const entity_kit *kit, const follower *one) {
    if (!bell_voice_is_alive(engine, one->voice))
        return false;
    if (one->target) {
        if (bell_point_check("target", *one->target, NULL) == BELL_OK)
            bell_voice_set_position(engine, one->voice, *one->target);
        return true;
    }
    const entity_record *entity = bell_id_list_find(&kit->entities, one->entity);
    if (!entity || entity->attached_at != one->attached_at)
        return false;
    bell_voice_set_pose(engine, one->voice, entity->pose.position, entity->pose.forward,
                        entity->pose.velocity);
    return true;
}

void bell_followers_advance(bell_engine *engine, entity_kit *kit) {
    for (uint32_t i = kit->followers.count; i--;) {
        follower *one = bell_id_list_at(&kit->followers, i);
        if (!catch_up(engine, kit, one))
            bell_id_list_remove(&kit->followers, one);
    }
}

static bell_result check_voice(bell_engine *engine, bell_voice voice) {
    return bell_voice_get_info(engine, voice, &(bell_voice_info){.size = sizeof(bell_voice_info)});
}

static bell_result begin(bell_engine *engine, entity_kit *kit, follower wanted) {
    follower *one = bell_id_list_need(engine, &kit->followers, wanted.voice.id);
    if (!one)
        return BELL_FAIL_MEMORY(bell_kit_error(engine), "a voice that follows");
    *one = wanted;
    catch_up(engine, kit, one);
    return BELL_OK;
}

bell_result bell_voice_follow(bell_engine *engine, bell_voice voice, const bell_vec3 *target) {
    entity_kit *kit;
    BELL_TRY(bell_entity_kit(engine, &kit));
    BELL_TRY(check_voice(engine, voice));
    if (target) {
        BELL_TRY(bell_point_check("target", *target, bell_kit_error(engine)));
        return begin(engine, kit, (follower){.voice = voice, .target = target});
    }
    follower *one = bell_id_list_find(&kit->followers, voice.id);
    if (one)
        bell_id_list_remove(&kit->followers, one);
    return BELL_OK;
}

bell_result bell_voice_follow_entity(bell_engine *engine, bell_voice voice, uint64_t id) {
    entity_kit *kit;
    entity_record *entity;
    BELL_TRY(bell_entity_resolve(engine, id, &kit, &entity));
    BELL_TRY(check_voice(engine, voice));
    return begin(engine, kit, (follower){voice, NULL, id, entity->attached_at});
}

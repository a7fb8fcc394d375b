// The entity kit: source and listener components, like Unity's AudioSource and AudioListener.
//
// An entity is a game's own id with a pose, and with a source (one voice, held by a key), a listener or both.
// A follower is a voice that copies a position on each update.
#ifndef BELL_KITS_ENTITIES_ENTITY_H
#define BELL_KITS_ENTITIES_ENTITY_H

#include "kits/common/id_list.h"

#include <bellcote/component.h>
#include <bellcote/event.h>

typedef struct entity_pose {
    bell_vec3 position, forward, up, velocity;
} entity_pose;

/// How a source plays. It has no padding, and its pointers stay while their lists do, so two compare by
/// their bytes.
typedef struct source_settings {
    bell_play_options play; ///< The entity owns its `sends` and `dials`.
    bell_profile profile;   ///< All zero for none.
    float stop_seconds;
} source_settings;

typedef struct entity_record {
    uint64_t id;
    bell_voice voice; ///< The latest, which may have ended.
    entity_pose pose;
    bool is_playing; ///< As the game last said.
    bool is_waiting, is_declared, was_seen;
    // Values of the kit's `counter`, which order these events.
    uint64_t attached_at, commanded_at;
    uint64_t listening_since;                  ///< 0 if it is no listener.
    uint64_t earlier_listener, later_listener; ///< Ids. The listeners form a ring, oldest first.
    bell_clip clip;                            ///< Held.
    char *cue;                                 ///< Owned.
    source_settings settings;
} entity_record;

typedef struct follower {
    bell_voice voice;
    const bell_vec3 *target; ///< NULL if it follows an entity.
    uint64_t entity, attached_at;
} follower;

typedef struct entity_kit {
    id_list entities, followers;
    uint64_t counter;
    uint64_t listener_since;  ///< Of the entity that the engine hears from, or 0.
    uint64_t oldest_listener; ///< Its id, if there are any.
    uint32_t listener_count;
    bool may_have_waiting;
} entity_kit;

/// Gives the engine's kit.
bell_result bell_entity_kit(bell_engine *engine, entity_kit **kit);

/// Whether an entity is attached. It leaves the last error alone.
bool bell_entity_exists(const bell_engine *engine, uint64_t id);

/// Gives the kit and an entity, or fails with BELL_ERROR_NOT_FOUND.
bell_result bell_entity_resolve(bell_engine *engine, uint64_t id, entity_kit **kit, entity_record **entity);

/// Passes `result` on. If it is a failure, puts the entity's id before the last error's message.
bell_result bell_entity_add_subject(bell_engine *engine, uint64_t id, bell_result result);

/// Checks the source's part of complete options, and brings it into a form that compares. Sends that differ
/// from those of `old` are a new copy.
bell_result bell_entity_read_source(bell_engine *engine, const bell_entity_options *options,
                                    const entity_record *old, source_settings *settings);

/// Makes an entity's voice follow the change from `old`. After a success, handlers may have changed any
/// entity.
bell_result bell_entity_change_voice(bell_engine *engine, entity_kit *kit, entity_record *entity,
                                     const entity_record *old);

/// Fades the voice out, and cancels any wait for its clip.
void bell_entity_stop_voice(bell_engine *engine, entity_kit *kit, entity_record *entity);

/// Brings the voice to the entity's pose.
void bell_entity_place_voice(bell_engine *engine, const entity_record *entity);

/// Starts the sources whose clips have arrived.
void bell_entities_start_waiting(bell_engine *engine, entity_kit *kit);

/// Brings every follower to its target.
void bell_followers_advance(bell_engine *engine, entity_kit *kit);

#endif

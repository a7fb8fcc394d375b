// Components: a source and a listener for the entities of any scene graph or ECS, by the game's own ids.
//
// An entity is any 64-bit id. Its source has one voice, which holds the key "entity:ID" and moves with it. A
// transform is 16 numbers, column-major, from the entity to the world. An entity faces its own -Z, with its
// +Y up. Scale does not matter.
//
// A scene graph attaches an entity, moves it, and detaches it. An ECS declares every entity on every tick,
// and then sweeps. Both can be used on one engine. A tick costs time in proportion to the entities, and
// allocates only for a new entity or voice.
//
// A source whose clip is loading, or has yet to be given, starts when the clip is there, however long that
// takes, with the latest options and pose. This does not count against `max_waiting_voices`. If the load
// fails, BELL_EVENT_CLIP_FAILED says so and the source waits for a reload. While the engine is locked a loop
// waits and a one-shot is dropped. A dropped play is not tried again.
//
// Threads: call these on the game's thread.
#ifndef BELLCOTE_COMPONENT_H
#define BELLCOTE_COMPONENT_H

#include <bellcote/pack.h>
#include <bellcote/value.h>
#include <bellcote/voice.h>

/// The most entities, and the most voices that follow something.
#define BELL_MAX_ENTITIES 16777216U

/// An entity's components. All is copied. It has a source once it has a clip or a cue, but not both.
typedef struct bell_entity_options {
    uint32_t size;
    /// Of the entities that are listeners, the earliest is the engine's. When it goes, the next takes over.
    bell_bool listener;
    bell_clip clip;  ///< It may still be loading. The entity takes a hold on it.
    const char *cue; ///< A cue's name, in place of a clip.
    /// How the source plays. The entity supplies the key, the crossfade and the pose.
    const bell_play_options *play;
    const float *transform;    ///< NULL leaves the entity where it is, which at first is the origin.
    const bell_vec3 *velocity; ///< With a transform: world units per second, for Doppler. NULL for zero.
    bell_bool spatial;         ///< The source is in the world. Otherwise it ignores the transform.
    /// Turning it on starts the source, as soon as its clip is there. Turning it off stops it.
    bell_bool playing;
    float stop_seconds; ///< The fade when the source is stopped, changed or detached.
    uint32_t reserved;  ///< Must be 0.
} bell_entity_options;

/// An entity's state. Its voice takes effects, taps and occlusion like any other.
typedef struct bell_entity_info {
    uint32_t size;
    bell_bool is_listener; ///< It is the one that the engine hears from.
    bell_voice voice;      ///< The source's one voice, or null.
    bell_clip clip;
    bell_vec3 position;
    bell_bool is_waiting; ///< The source will start when its clip is there.
} bell_entity_info;

/// Where bell_entity_load finds clips, and where it puts the entity.
typedef struct bell_entity_load_options {
    uint32_t size;
    bell_bool background;   ///< Clips load on another thread.
    bell_pack pack;         ///< For clips by GUID.
    const char *path;       ///< The file of the JSON, for relative paths and for errors.
    const float *transform; ///< As in bell_entity_options.
} bell_entity_load_options;

/// Fills `size` bytes of options with the defaults. Call it through bell_entity_defaults.
BELL_API void bell_entity_options_init(bell_entity_options *options, size_t size);

/// Fills `size` bytes of options with the defaults. Call it through bell_entity_load_defaults.
BELL_API void bell_entity_load_options_init(bell_entity_load_options *options, size_t size);

/// The default options, which have no component.
static inline bell_entity_options bell_entity_defaults(void) {
    bell_entity_options options;
    bell_entity_options_init(&options, sizeof options);
    return options;
}

/// The default options for bell_entity_load.
static inline bell_entity_load_options bell_entity_load_defaults(void) {
    bell_entity_load_options options;
    bell_entity_load_options_init(&options, sizeof options);
    return options;
}

/// Gives an entity its components, or changes them. Only what differs from the last time acts:
///
/// | What changes | What happens |
/// |---|---|
/// | `playing` turns on | It starts, from `play->offset_seconds`. |
/// | `playing` turns off | It fades out over `stop_seconds`, and forgets its position. |
/// | `play->paused` | It holds its position, or goes on. |
/// | `play->offset_seconds` | It seeks once, also while paused. |
/// | Anything in `play` | The voice takes it, as bell_play says of a key that holds the same clip. |
/// | The clip or cue | It starts over with the new one. |
/// | Nothing, after the sound has ended | It stays silent until `playing` is turned off and on. |
BELL_API bell_result bell_entity_attach(bell_engine *engine, uint64_t entity,
                                        const bell_entity_options *options);

/// bell_entity_attach, for an entity that lasts only while it is declared between every two sweeps. One that
/// is refused keeps its accepted state, and still counts as declared.
BELL_API bell_result bell_entity_declare(bell_engine *engine, uint64_t entity,
                                         const bell_entity_options *options);

/// Ends a tick: detaches the declared entities that were not declared since the last sweep. Entities that
/// were only ever attached stay.
BELL_API bell_result bell_entities_sweep(bell_engine *engine);

/// bell_entity_attach from any object of a parsed document, with the fields of an entity in a bank. See
/// docs/reference/banks.md.
///
///     const char json[] = "{\"source\": {\"file\": \"bee.ogg\", \"autoplay\": true}}";
///     bell_document *saved;
///     if (bell_document_parse(json, sizeof json - 1, &saved, &error) == BELL_OK) {
///         bell_entity_load(engine, 17, bell_document_get_root(saved), NULL);
///         bell_document_close(saved);
///     }
BELL_API bell_result bell_entity_load(bell_engine *engine, uint64_t entity, const bell_value *components,
                                      const bell_entity_load_options *options);

/// Stops an entity's source and forgets the entity. If it was the last listener, the listener stays put.
BELL_API bell_result bell_entity_detach(bell_engine *engine, uint64_t entity);

/// Moves an entity with its components. `velocity` may be NULL.
BELL_API bell_result bell_entity_move(bell_engine *engine, uint64_t entity, const float transform[16],
                                      const bell_vec3 *velocity);

/// Starts an entity's source over, in place of its voice, or as soon as its clip is there. `voice` may be
/// NULL.
BELL_API bell_result bell_entity_play(bell_engine *engine, uint64_t entity, bell_voice *voice);

/// Stops an entity's source, also one that waits for its clip.
BELL_API bell_result bell_entity_stop(bell_engine *engine, uint64_t entity);

/// Fills `info`, whose size the caller has set. An unknown entity fails with BELL_ERROR_NOT_FOUND.
BELL_API bell_result bell_entity_get_info(bell_engine *engine, uint64_t entity, bell_entity_info *info);

/// Puts a voice at `*target`, now and in every update, or with NULL lets it be. The target must stay in place
/// until then or until the voice ends. While it is not finite, the voice stays where it was.
BELL_API bell_result bell_voice_follow(bell_engine *engine, bell_voice voice, const bell_vec3 *target);

/// Gives a voice an entity's pose, now and in every update, until the entity is detached.
BELL_API bell_result bell_voice_follow_entity(bell_engine *engine, bell_voice voice, uint64_t entity);

#endif

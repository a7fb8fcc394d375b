// A scene that is being rendered, and the kinds of action on its timeline.
//
// To add a kind of action, define a scene_action and add its row to the table in timeline.c.
#ifndef BELL_DOCUMENTS_SCENE_STATE_H
#define BELL_DOCUMENTS_SCENE_STATE_H

#include "documents/bank/trees.h"

/// A vector that moves in a straight line.
typedef struct glide {
    bell_vec3 from, to;
    uint64_t start_frame, end_frame;
} glide;

/// Where a voice or the listener is, and where it is going.
typedef struct scene_pose {
    glide position, direction, up;
    bell_vec3 velocity; ///< The one last given.
    bool has_velocity;  ///< It was given with the position, and so wins over that of the movement.
    bool is_moving;     ///< The engine has yet to be told of its last place.
} scene_pose;

/// What the timeline knows of the voice that a key holds.
typedef struct scene_key {
    bell_voice voice;
    const bell_value *cue; ///< NULL for a clip.
    scene_pose pose;
    bell_play_options options; ///< Its play's, with those of each set on top. They have no profile.
    uint64_t end_frame;        ///< Where the soonest of its stops leaves it silent, or UINT64_MAX.
    uint64_t stop_frame;       ///< Where that stop begins.
    bell_bus bus;              ///< Its pose keeps the time of this bus's clock,
    uint64_t tick_offset;      ///< plus this, so that the time runs on when the voice moves to another.
    struct scene_key *next_moving;
} scene_key;

struct bell_scene {
    bell_engine *engine;
    revision *bank; ///< The scene lies in its memory.
    uint32_t rate, channel_count;
    uint64_t frame_count;

    field timeline;
    struct timed_action *actions; ///< In order of time.
    uint32_t action_count, done_count;
    name_list key_names;
    scene_key *keys;                ///< By the place of their names.
    name_list key_effect_names;     ///< For each named effect that a key is given, a string of the two names.
    const bell_value **key_effects; ///< By the place of that string.

    scene_pose listener;
    scene_key *moving_keys;
    uint32_t glide_frames; ///< How long the engine takes to reach a new position.
    uint64_t frame, last_update_frame, next_update_frame;
    bool has_said;
    uint32_t speech_count;   ///< The lines that wait or play. Meanwhile it updates as often as a game does.
    uint64_t busy_end_frame; ///< Until then it updates as often as a game does.
    /// Its updates are a whole number of periods after this. A pause puts that off, so that they meet the
    /// bus at the ticks at which they would have.
    uint64_t grid_frame;
    uint64_t pause_frame; ///< Of the block in which a bus was paused, if it `is_paused`.
    bool is_paused;
};

typedef struct scene_action {
    /// Its first rule is the verb, the field that marks an action as this kind. "at" is added to it.
    field_shape shape;
    /// Runs in the block in which `frame` lies. Fails in the engine's last error, or by recording a problem.
    bell_result (*run)(bell_scene *scene, const field *action, uint64_t frame);
    /// Optional: a check that needs the clips, or the actions before it. It is called in order of time.
    void (*dry_run)(bell_scene *scene, const field *action);
} scene_action;

extern const scene_action bell_play_action, bell_set_action, bell_stop_action, bell_seek_action,
    bell_release_action, bell_pause_action, bell_resume_action, bell_set_effect_action, bell_set_bus_action,
    bell_stop_bus_action, bell_snapshot_action, bell_set_listener_action, bell_set_panning_action,
    bell_set_voice_budget_action, bell_play_music_action, bell_play_stinger_action, bell_stop_music_action,
    bell_pause_music_action, bell_seek_music_action, bell_skip_music_action, bell_set_stem_action,
    bell_set_dial_action;

extern const scene_action bell_step_action, bell_set_region_action;

extern const scene_action bell_say_action, bell_stop_dialogue_action, bell_set_language_action;

/// A whole scene, any action, and a listener, which is stored as a bell_listener.
extern const field_shape bell_scene_shape, bell_action_shape, bell_listener_shape;

/// What a play and a set have after the rows of bell_play_options, and the check among all their fields.
extern const field_shape bell_controls_shape;
void bell_check_controls(const field *action);

/// Finds the "bus" that an object names, or else leaves `bus` alone.
bell_result bell_read_bus(const field *object, bell_bus *bus);

/// Gives a voice an action's "routes" and "effects", where it has them.
bell_result bell_set_routes_and_effects(const field *action, bell_voice voice, float seconds);

/// The rule for how long an action takes.
#define FADE_RULE                                                                                            \
    { "fade", RULE_FLOAT, WITHIN(SECONDS_RANGE) }

/// An action's "fade", or the usual one.
static inline float bell_fade_of(const field *action) {
    return (float)bell_number_in(action->value, "fade", BELL_SMOOTH);
}

/// The frame nearest to a time.
static inline uint64_t bell_scene_frame_at(const bell_scene *scene, double seconds) {
    return (uint64_t)(seconds * scene->rate + 0.5);
}

/// Keeps updates frequent until `frame`, for what the engine works out in updates. Every action does so for
/// its fade.
static inline void bell_scene_stay_busy(bell_scene *scene, uint64_t frame) {
    if (frame > scene->busy_end_frame)
        scene->busy_end_frame = frame;
}

/// Keeps the updates in step with a bus that is paused or resumed in this block.
void bell_scene_follow_pause(bell_scene *scene, bool paused);

/// Lists the keys that the timeline's plays name. It comes before the check, which needs them.
void bell_keys_collect(bell_scene *scene);

/// The check for a rule whose string names a key.
void bell_check_key_name(const field *at);

/// The key that a field of an action names, or NULL.
scene_key *bell_key_in(const bell_scene *scene, const field *action, const char *name);

/// Like bell_check_bus_effect, for an effect that a play or set gives to a key.
void bell_check_key_effect(const field *values, const char *key, const char *effect);

/// Puts the actions in order of time, and gives each its dry run.
void bell_timeline_sort(bell_scene *scene);

/// The frame of the next action to run, or UINT64_MAX.
uint64_t bell_timeline_next_frame(const bell_scene *scene);

/// Runs the next action. A failure is recorded as a problem.
void bell_timeline_run_next(bell_scene *scene);

/// A pose that stands still.
scene_pose bell_pose_still(bell_vec3 position, bell_vec3 direction, bell_vec3 up, bell_vec3 velocity);

/// Sends a key's voice toward those parts of `source` that the action names.
void bell_scene_start_move(bell_scene *scene, scene_key *key, const field *action, const bell_source *source,
                           uint64_t frame);

/// Tells the engine where all that moves is heading. Returns whether there was anything.
bool bell_scene_move(bell_scene *scene);

#endif

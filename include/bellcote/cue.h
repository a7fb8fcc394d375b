// Cues: sounds that the game plays by name, with rules for when they may start.
//
// A name has up to 255 bytes, and its letter case counts. One that was never declared fails with
// BELL_ERROR_NOT_FOUND, and the message names the nearest that was.
#ifndef BELLCOTE_CUE_H
#define BELLCOTE_CUE_H

#include <bellcote/recipe.h>
#include <bellcote/voice.h>

/// The most takes of one cue.
#define BELL_MAX_TAKES 1024

/// What a play does when its cue already has `max_instances` voices.
typedef enum bell_overflow {
    BELL_OVERFLOW_INHERIT = 0,
    BELL_OVERFLOW_DROP = 1,  ///< The new play is dropped.
    BELL_OVERFLOW_STEAL = 2, ///< The cue's oldest voice is faded out.
} bell_overflow;

/// A cue may have neither recipe nor takes. Its plays are then dropped until it is given some.
typedef struct bell_cue_options {
    uint32_t size;
    uint32_t take_count;       ///< Up to BELL_MAX_TAKES. Default 0.
    bell_bus bus;              ///< Default bell_sfx_bus.
    const bell_clip *takes;    ///< Clips, which may still be loading. The cue takes a hold on each.
    const bell_recipe *recipe; ///< Copied. It plays while no take is ready. Default NULL.
    const void *reserved;      ///< Must be NULL.
    float gain;                ///< 0 to BELL_MAX_GAIN. Default 1.
    float take_gain;           ///< A further gain for takes, to balance them against the recipe. Default 1.
    float rate;                ///< 0.001 to 64. Default 1.
    int32_t priority;          ///< Default 0.
    bell_bool loop;            ///< Every play loops. Default false.
    bell_bool minor;           ///< Every play is held to `minor_mix_limit`. Default false.

    // The rules. By default each is BELL_INHERIT, and follows the engine's default rules, now or later. An
    // engine starts with every one off, as given in brackets.
    const bell_profile *profile; ///< Copied. NULL inherits. [the engine's default profile]
    float cooldown_seconds;      ///< Game time after a one-shot in which another is dropped. [0]
    float pitch_jitter;          ///< Each play's rate is times 1 plus or minus up to this; 0 to 0.9. [0]
    float gain_jitter;           ///< Likewise for its gain; 0 to 1. [0]
    int32_t max_instances;       ///< The most voices of this cue. [0, for no limit]
    bell_overflow overflow;      ///< [BELL_OVERFLOW_DROP]
    int32_t mix_limit;           ///< A one-shot is dropped while this many of any cue play. [0, for no limit]
    int32_t minor_mix_limit;     ///< The same for a minor one. [0, for no limit]
    float range;                 ///< A one-shot this far from the listener is dropped. [0, for no limit]
    float max_seconds;           ///< A voice is silent and ends after this long. [0, for no limit]
    float max_fade_seconds;      ///< The fade that leads there, in at most half of that time. [0.08]
    float remote_gain;           ///< The weight of a play that is not `local`. [1]
    float max_gain;              ///< A cap on the product of all the gains but `take_gain`. [BELL_MAX_GAIN]
} bell_cue_options;

/// One item of bell_cues_declare.
typedef struct bell_cue_declaration {
    const char *name;
    const bell_cue_options *options; ///< NULL removes the cue, if there is one.
} bell_cue_declaration;

typedef struct bell_cue_info {
    uint32_t size;
    uint32_t voice_count; ///< Its voices that count against `max_instances`.
    bell_voice loop;      ///< The voice of bell_cue_loop, or null.
    bell_bool has_recipe;
    uint32_t ready_take_count, loading_take_count;
    uint32_t failed_take_count; ///< Those that did not load.
} bell_cue_info;

/// Fills `size` bytes of options with the defaults. Call it through bell_cue_defaults.
BELL_API void bell_cue_options_init(bell_cue_options *options, size_t size);

/// The default options.
static inline bell_cue_options bell_cue_defaults(void) {
    bell_cue_options options;
    bell_cue_options_init(&options, sizeof options);
    return options;
}

/// Checks all that needs no engine: everything but the handles and the budgets. Any thread may call it.
BELL_API bell_result bell_cue_check(const bell_cue_options *options, bell_error *error);

/// Declares a cue. One of the same name is replaced: its loop stops, and its other voices play on.
/// A recipe is rendered now, into a clip that counts against the engine's budgets.
BELL_API bell_result bell_cue_declare(bell_engine *engine, const char *name, const bell_cue_options *options);

/// Declares a cue from one layer, such as bell_bleep gives.
BELL_API bell_result bell_cue_declare_layer(bell_engine *engine, const char *name, const bell_layer *layer);

/// Declares, replaces and removes cues, all or none. Each name may appear once. With `keep_unchanged`, a cue
/// whose options, recipe and take handles equal the new ones is left as it is, and its loop runs on.
BELL_API bell_result bell_cues_declare(bell_engine *engine, const bell_cue_declaration *declarations,
                                       size_t count, bool keep_unchanged);

/// Removes a cue. Its loop stops, and its other voices play on.
BELL_API bell_result bell_cue_remove(bell_engine *engine, const char *name);

/// Sets the rules that cues inherit, also those already declared. Only the rules of `options` count, and one
/// that itself inherits is off. NULL turns them all off.
BELL_API bell_result bell_set_default_rules(bell_engine *engine, const bell_cue_options *options);

/// Restarts every cue's jitter and choice of takes from `seed`. An engine starts with 0. Each cue has its own
/// sequence, which moves one step with every play, dropped or not.
BELL_API bell_result bell_set_cue_seed(bell_engine *engine, uint64_t seed);

/// Plays a cue as bell_play plays a clip, and fires BELL_EVENT_CUE_PLAYED. `options` go on top of the cue's:
/// gains and rates multiply, priorities add, either can ask for `loop` or `minor`, and the smaller `range`
/// and `max_seconds` hold. A profile or a bus in `options` wins.
///
/// A key that holds a voice of this cue keeps it, with its take and jitter. That is no new play: it meets no
/// rule and fires no event. `voice` may be NULL.
BELL_API bell_result bell_cue_play(bell_engine *engine, const char *name, const bell_play_options *options,
                                   bell_voice *voice);

/// bell_cue_play with the default options, at a point in the world.
BELL_API bell_result bell_cue_play_at(bell_engine *engine, const char *name, bell_vec3 position,
                                      bell_voice *voice);

/// Starts the cue's one loop, and fires BELL_EVENT_CUE_LOOPED. If it is already looping this only gives the
/// voice, so a game may call it on every tick. A recipe loops as a drone. `voice` may be NULL.
BELL_API bell_result bell_cue_loop(bell_engine *engine, const char *name, const bell_play_options *options,
                                   bell_voice *voice);

/// Fades the cue's loop out over `seconds` and fires BELL_EVENT_CUE_STOPPED. Without a loop it does nothing.
BELL_API bell_result bell_cue_stop(bell_engine *engine, const char *name, float seconds);

/// Moves the cue's loop to a point in the world. Without a loop it does nothing.
BELL_API bell_result bell_cue_place(bell_engine *engine, const char *name, bell_vec3 position);

/// Whether a cue has this name. It leaves bell_last_error alone.
BELL_API bool bell_cue_exists(const bell_engine *engine, const char *name);

/// Fills `info`, whose size the caller has set.
BELL_API bell_result bell_cue_get_info(bell_engine *engine, const char *name, bell_cue_info *info);

/// Writes up to `capacity` of a cue's voices that have not begun to stop, and returns how many there are. An
/// unknown name has none, and leaves bell_last_error alone.
BELL_API size_t bell_cue_list_voices(const bell_engine *engine, const char *name, bell_voice *voices,
                                     size_t capacity);

/// Writes up to `capacity` names, in no set order, and returns how many cues there are. A name lasts until
/// its cue is removed or replaced.
BELL_API size_t bell_list_cues(const bell_engine *engine, const char **names, size_t capacity);

#endif

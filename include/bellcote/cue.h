// Cues: sounds that the game plays by name, with rules for when they may start. FMOD calls them events.
//
// A cue has recordings (its takes), a recipe or both, or else a tree. It also has defaults for its voices,
// and rules. Cues are usually declared in a bank. A name has up to 255 bytes, and its letter case counts. One
// that was never declared fails with BELL_ERROR_NOT_FOUND, and the message names the nearest that was. That
// search takes microseconds, and is remembered. The cost of a play does not grow with the number of cues or
// voices.
//
// A play picks among the takes that are ready, and never the same one twice running. While none is ready the
// recipe stands in, and a loop that began on the recipe stays on it. With no recipe, the play waits for a
// take as for any clip that is loading.
//
// # Rules
//
// A one-shot is any play that does not loop. A play that a rule turns away is dropped, which is no error: it
// gives a null voice, and bell_last_drop gives the first reason that applies. The order is no sound, the
// lock, `range`, `cooldown_seconds`, `max_instances`, `mix_limit` and `minor_mix_limit`. A voice ceases to
// count when it ends or is told to stop. While its bus is paused, it does not count against a play on a
// running bus, and no such play steals it.
//
// The player's own sound is not lost to another's. For a `local` play the cooldown counts only `local` plays,
// and so does `mix_limit` unless the play is `minor`. At `max_instances` it takes the place of a voice that
// is not `local`, and no other play steals its own.
//
// Of the rules that drop a play, only `max_instances` applies to one with `loop`, and none to the loop of
// bell_cue_loop. For a play with a `start_frame`, the cooldown is measured at that frame, and at
// `max_instances` it is still let in if the cue's oldest voice will have ended by then.
//
// Threads: call these on the game's thread, unless a function says otherwise.
#ifndef BELLCOTE_CUE_H
#define BELLCOTE_CUE_H

#include <bellcote/recipe.h>
#include <bellcote/tree.h>
#include <bellcote/voice.h>

/// The most takes of one cue.
#define BELL_MAX_TAKES 1024

/// What a play does when its cue already has `max_instances` voices.
typedef enum bell_overflow {
    BELL_OVERFLOW_INHERIT = 0, ///< As the default rules say.
    BELL_OVERFLOW_DROP = 1,    ///< The new play is dropped.
    /// The cue's least audible voice fades out in 10 ms: by its gain without jitter, its distance and its
    /// buses, and of equals the oldest. If the new play would be 2 dB quieter still, it is dropped instead.
    /// A paused voice counts as silent, and a play at a gain of 0 as one that will be faded in to 1. Of more
    /// than 256 voices, the oldest 256 are compared.
    BELL_OVERFLOW_STEAL = 2,
} bell_overflow;

/// What a cue plays, and its rules. It may have neither recipe nor takes: its plays are then dropped until it
/// is given some.
typedef struct bell_cue_options {
    uint32_t size;
    uint32_t take_count;
    /// Where it plays. The cue does not keep its bus: once that is removed, playing the cue fails.
    bell_bus bus;
    /// Clips, which may still be loading. The cue takes a hold on each, so the game may release its own.
    const bell_clip *takes;
    const bell_recipe *recipe; ///< Copied. It plays while no take is ready.
    const bell_send *sends;    ///< Copied. Every play has them. Like `bus`, they keep no bus.
    float gain;                ///< The gain that each play starts from.
    float take_gain;           ///< A further gain for takes, to balance them against the recipe.
    float rate;                ///< The rate that each play starts from.
    int32_t priority;          ///< The priority that each play starts from.
    bell_bool loop;            ///< Every play loops.
    bell_bool minor;           ///< Every play is held to `minor_mix_limit`.

    // The rules. Each that is BELL_INHERIT follows bell_set_default_rules, now or later. Where nothing sets a
    // rule it is 0, unless it says otherwise.
    const bell_profile *profile; ///< Copied. NULL inherits, in the end from the engine's default profile.
    /// Game time after a one-shot in which another is dropped. It pauses and slows with the first one's bus.
    float cooldown_seconds;
    /// Each play's rate is multiplied by a random factor, from 1 minus this to 1 plus this.
    float pitch_jitter;
    float gain_jitter;     ///< Likewise for its gain.
    int32_t max_instances; ///< The most voices of this cue. 0 for no limit.
    /// What a play does at `max_instances`. Where nothing sets it, the play is dropped.
    bell_overflow overflow;
    /// A one-shot is dropped while this many one-shots of any cue play. Plain clips do not count. 0 for no
    /// limit.
    int32_t mix_limit;
    /// The same for a minor play, such as a footstep. Set it lower, and those give way first. 0 for no limit.
    int32_t minor_mix_limit;
    /// A one-shot at least this far from the listener is dropped. It also shortens a BELL_CURVE_POWER
    /// profile. For a loop that has a profile of its own, only the cue's own range does. 0 for no limit.
    float range;
    /// A voice fades out so as to end after this long, counted from its start and not while it is paused or
    /// buffering. If the game stops it sooner, the game's fade is used. 0 for no limit.
    float max_seconds;
    /// The fade that leads there, in at most half of that time. Where nothing sets it, 0.08.
    float max_fade_seconds;
    float remote_gain; ///< The gain of a play that is not `local`. Where nothing sets it, 1.
    /// A cap on the product of all the gains but `take_gain`. Where nothing sets it, BELL_MAX_GAIN.
    float max_gain;

    uint32_t send_count;
    uint32_t reserved_word; ///< Must be 0.
    /// Copied. A tree of many sounds, in place of takes and a recipe. See <bellcote/tree.h>.
    const bell_node_options *sound;
    const void *reserved_pointer; ///< Must be NULL.
} bell_cue_options;

/// One item of bell_cues_declare.
typedef struct bell_cue_declaration {
    const char *name;
    const bell_cue_options *options; ///< NULL removes the cue, if there is one.
} bell_cue_declaration;

/// A cue's voices and takes.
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

/// Declares a cue. One of the same name is replaced: its loop stops, its other voices play on, and its
/// cooldown, instance count and random sequence start afresh. If both are trees, the loops follow the new
/// one.
///
/// A recipe is rendered now, and again as a drone when it first loops. Each rendering is a clip that counts
/// against `max_clips` and `max_clip_bytes`.
BELL_API bell_result bell_cue_declare(bell_engine *engine, const char *name, const bell_cue_options *options);

/// Declares a cue from one layer, such as bell_bleep gives.
BELL_API bell_result bell_cue_declare_layer(bell_engine *engine, const char *name, const bell_layer *layer);

/// Declares, replaces and removes cues, all or none. Each name may appear once. With `keep_unchanged`, a cue
/// whose options, recipe, tree and take handles equal the new ones is left as it is, and its loop runs on.
BELL_API bell_result bell_cues_declare(bell_engine *engine, const bell_cue_declaration *declarations,
                                       size_t count, bool keep_unchanged);

/// Removes a cue. Its loop stops, and its other voices play on.
BELL_API bell_result bell_cue_remove(bell_engine *engine, const char *name);

/// Sets the rules that cues inherit, also those already declared. Only the rules of `options` count, and one
/// that itself inherits is off. NULL turns them all off.
BELL_API bell_result bell_set_default_rules(bell_engine *engine, const bell_cue_options *options);

/// Restarts every cue's jitter and choice of takes from `seed`. An engine starts with 0. Each cue has its own
/// sequence, made from its name and the seed. It moves one step with every play, dropped or not, so neither
/// other cues nor the lock change it.
BELL_API bell_result bell_set_cue_seed(bell_engine *engine, uint64_t seed);

/// Plays a cue as bell_play plays a clip, and fires BELL_EVENT_CUE_PLAYED. `voice` may be NULL.
///
/// `options` go on top of the cue's:
///
/// | Value | Result |
/// |---|---|
/// | Gain | Play * cue * jitter * `remote_gain` unless `local`, capped at `max_gain`; then * `take_gain` |
/// | Rate | Play * cue * jitter, held within 0.001 to 64 |
/// | Priority | The sum |
/// | `loop`, `minor` | True if either says so |
/// | `range`, `max_seconds` | The smaller, where 0 is no limit |
/// | Bus | The play's if it has one, or else the cue's |
/// | Profile | The play's, or the cue's, or that of the default rules, or the engine's |
/// | Sends | Those of both. Where both have one to the same bus, the play's. |
/// | All else | The play's |
///
/// `take_gain` applies only when a take plays. The result is an ordinary voice, and bell_voice_set_gain and
/// the other setters replace the combined value. To change only the play's part of a gain or a rate, pass it
/// through bell_cue_combine first.
///
/// A key that holds a voice of this cue keeps and updates it, with its take and jitter. That is no new play:
/// it meets no rule and fires no event. With `restart` it starts again.
BELL_API bell_result bell_cue_play(bell_engine *engine, const char *name, const bell_play_options *options,
                                   bell_voice *voice);

/// bell_cue_play with the default options, at a point in the world.
BELL_API bell_result bell_cue_play_at(bell_engine *engine, const char *name, bell_vec3 position,
                                      bell_voice *voice);

/// Starts the cue's one loop, and fires BELL_EVENT_CUE_LOOPED. If it is already looping this only gives the
/// voice, so a game may call it on every tick. A recipe loops as a drone. `voice` may be NULL.
///
/// The loop plays until it is stopped, so stop it when a level ends. For several loops of one cue, use
/// bell_cue_play with `loop` and a key for each.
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

// Cues: named sounds with variations (takes) and playback rules, like FMOD's events.
//
// Playing a cue picks a take or its synthesized recipe, or readies its tree (see trees/run.h), applies the
// rules (cooldown, range, and limits on instances and on the whole mix), and starts an ordinary voice. A
// cue_link in the voice's extras ties it to the cue, so that it is counted until it stops.
#ifndef BELL_CONTROL_CUES_CUE_H
#define BELL_CONTROL_CUES_CUE_H

#include "asset/synth/recipe.h"
#include "base/pool.h"
#include "base/random.h"
#include "base/table.h"
#include "control/voices/voice.h"

#include <bellcote/cue.h>
#include <bellcote/event.h>

/// A drone has no end to play on to, so its release fades it out in this time.
#define DRONE_FADE_SECONDS 0.05f

/// What an event says about a play.
typedef struct cue_report {
    bell_voice voice; ///< Null after a drop.
    bell_drop drop;
    bell_bus bus;
    uint64_t user_data;
    float gain;
    bool has_position;
    bell_vec3 position;
} cue_report;

/// What it takes to explain a cue's last play.
typedef struct cue_history {
    bool has_played, has_ended;
    bell_voice voice;
    bell_drop drop;
    double measure, limit;      ///< For a dropped play: the value that broke the rule, and the rule's limit.
    bell_end_reason end_reason; ///< Once it has ended, as is `failure`.
    char *failure;              ///< The message of its error, or NULL.
} cue_history;

/// The play that a cooldown counts from.
typedef struct cooldown_start {
    double time;           ///< Or minus infinity.
    uint64_t update_count; ///< Of the update that sent it.
    bell_bus bus;          ///< Whose clock it follows.
    uint64_t lag;          ///< Of that clock, as the play began.
} cooldown_start;

/// One declaration of a cue. When it is replaced or removed it loses its name, but lives on until its voices
/// end.
typedef struct cue_record {
    const char *name;
    uint64_t id;
    uint32_t reference_count; ///< The name's, one for each voice, and one while its event fires.
    /// `takes`, `sends` and `profile` point to the record's own copies. The recipe is in `plan`, and the
    /// sound in `tree`.
    bell_cue_options options;
    bell_profile profile;
    struct sound_tree *tree; ///< NULL for none.
    uint64_t take_digest;    ///< Of the last takes that it had.
    recipe_plan *plan;       ///< NULL for none.
    /// The recipe rendered as a one-shot and as a drone, by bell_recipe_form. The drone is null until it is
    /// needed.
    bell_clip forms[2];

    random_source random;
    uint32_t last_take; ///< Or UINT32_MAX.
    cooldown_start last_one_shot;
    cooldown_start last_local; ///< The same, of `local` plays alone.
    uint32_t voice_count;
    voice_record *oldest, *newest; ///< The ends of the list of voices that count against the instance limit.
    /// The cue's own loop, from bell_cue_loop. Its voice is null once the stopped event has fired.
    cue_report loop;
    cue_history last;
    bool is_on_trial; ///< It was declared inside bell_kit_try_cues, which may yet roll it back.
    struct cue_record *next_on_trial;
    struct cue_record *next; ///< In a list of cues that have lost their names.
} cue_record;

/// What a voice knows of its cue.
typedef struct cue_link {
    cue_record *record;
    voice_record *older, *newer;
    float gain_factor, rate_factor; ///< The random gain and pitch variation that this play drew.
    bool is_take, is_drone, is_local;
    bool is_counted;  ///< Against the instance limit, until it begins to stop.
    bool is_one_shot; ///< While it is counted, it also counts against the mix limits.
} cue_link;

/// The extras of a cue's voice.
typedef struct cue_extras {
    voice_extras voice;
    cue_link link;
} cue_extras;

/// The engine's calls to its cues.
typedef struct cue_hooks {
    /// After a hitch, starts the cooldowns of that frame's plays from when they are heard.
    void (*advance)(bell_engine *engine);
    void (*stop_loops)(bell_engine *engine);
    void (*destroy)(bell_engine *engine); ///< After the voices are destroyed.
} cue_hooks;

/// All zero but for the default rules is an empty store.
typedef struct cue_store {
    const cue_hooks
        *hooks; ///< NULL until a cue is declared, so that a game with none links no code for them.
    handle_pool pool;
    id_table names;
    bell_cue_options default_rules;
    bell_profile default_profile;
    uint64_t seed;
    uint64_t generation;       ///< Counts the times that a name has been given or taken.
    uint64_t trial_generation; ///< Outdates surveys alone, around a declaration that may yet fail.
    struct playing_tree *first_tree, *last_tree; ///< In order of their plays.
    /// An update's two steps for those. They are set by the first.
    void (*advance_trees)(bell_engine *engine), (*plan_trees)(bell_engine *engine);
    uint32_t one_shot_count, local_one_shot_count; ///< The second are among the first.
    /// Inside bell_kit_try_cues: the end of the list of replaced cues, which are kept for a rollback.
    /// Otherwise NULL.
    cue_record **aside_end;
    cue_record *first_on_trial; ///< Meanwhile: the cues that have been declared, with a reference to each.
} cue_store;

// options.c

/// The game's options, checked, with copies of what they point to but the takes.
typedef struct cue_description {
    bell_cue_options options; ///< Its profile, if any, points to the next field.
    bell_profile profile;
    recipe_room recipe; ///< If `options.recipe` is not NULL.
} cue_description;

bell_result bell_cue_read(cue_description *description, const bell_cue_options *given, uint32_t rate,
                          bell_error *error);

/// Whether two sets of options have equal numbers, profiles and takes.
bool bell_cue_options_are_equal(const bell_cue_options *a, const bell_cue_options *b);

// record.c

/// The cue of a name, or NULL.
cue_record *bell_cue_get(const bell_engine *engine, const char *name);

/// Like bell_cue_get, with an error. A NULL engine is refused.
bell_result bell_cue_resolve(bell_engine *engine, const char *name, cue_record **cue);

/// Prefixes the engine's error with the cue's name, unless `result` is BELL_OK. Returns `result`.
bell_result bell_cue_blame(bell_engine *engine, const char *name, bell_result result);

/// Gives up a reference. The last one frees the record.
void bell_cue_drop(bell_engine *engine, cue_record *cue);

// hooks.c

extern const cue_hooks bell_cue_hooks;

// takes.c

/// Replaces a cue's takes, and takes a hold on each new one.
bell_result bell_cue_set_takes(bell_engine *engine, cue_record *cue, const bell_clip *takes, uint32_t count);

/// Renders a form of a recipe into `forms`, unless that has been done.
bell_result bell_cue_render(bell_engine *engine, const recipe_plan *plan, bell_clip forms[2],
                            bell_recipe_form form);

/// Gives back the holds on those.
void bell_cue_release_forms(bell_engine *engine, bell_clip forms[2]);

/// Gives back the holds on its takes and forms.
void bell_cue_release_clips(bell_engine *engine, cue_record *cue);

/// The clip of a take, or NULL if the game released it too often.
clip_record *bell_cue_take(bell_engine *engine, const cue_record *cue, uint32_t index);

/// Chooses a take that is ready, else the recipe, else a take that is loading, else leaves `*clip` NULL.
/// `*take` is the take's index, or UINT32_MAX.
bell_result bell_cue_choose(bell_engine *engine, cue_record *cue, bool loop, random_source *random,
                            clip_record **clip, uint32_t *take);

// stealing.c

/// Of the cue's counted voices that are local, or of those that are not, the least audible. NULL if it has
/// none. With `skips_paused`, those on a paused bus are left out.
voice_record *bell_cue_least_audible(const bell_engine *engine, const cue_record *cue, bool is_local,
                                     bool skips_paused);

/// Whether a play, with its merged options, would be less audible than the voice that it would steal.
bool bell_cue_play_loses_to(const bell_engine *engine, const bell_play_options *options,
                            const bell_profile *profile, const cue_link *link, const voice_record *voice);

// voices.c

/// The owner of every cue's voices.
extern const voice_owner bell_cue_owner;

/// A voice's link to its cue, or NULL if no cue played it.
static inline cue_link *bell_cue_link_of(const voice_record *voice) {
    return bell_voice_owner(voice) == &bell_cue_owner ? &((cue_extras *)voice->extras)->link : NULL;
}

/// Links a new voice, whose owner is bell_cue_owner, to its cue.
void bell_cue_adopt(bell_engine *engine, voice_record *voice, const cue_link *given);

/// Makes a voice that of another cue, whose gain, rate and bus it glides to.
void bell_cue_transfer(bell_engine *engine, voice_record *voice, cue_record *to);

/// Stops counting a cue's voice against the limits, if it still counts.
void bell_cue_uncount(bell_engine *engine, voice_record *voice);

/// The voice of the cue's loop, or NULL if it has none or that has begun to stop.
voice_record *bell_cue_running_loop(const bell_engine *engine, const cue_record *cue);

/// Fades the cue's loop out and forgets it. Returns the report for the stopped event, whose voice is null if
/// there was no loop.
cue_report bell_cue_end_loop(bell_engine *engine, cue_record *cue, uint32_t fade_frames);

/// Fires an event, whose handlers may change anything. The caller must hold a reference to the cue.
void bell_cue_announce(bell_engine *engine, const cue_record *cue, bell_event_kind kind,
                       const cue_report *report);

#endif

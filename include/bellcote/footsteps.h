// Footsteps: a step at a point becomes the cue for the ground there.
//
// The game declares a cue for each surface, such as grass, and perhaps for each variant, such as a hoof. It
// also gives a function that names the surface at a point. A surface that has no sounds, or NULL, becomes the
// `fallback`. A variant that a surface lacks becomes its BELL_PLAIN_STEP, which every surface must have.
//
// Threads: call these on the game's thread.
#ifndef BELLCOTE_FOOTSTEPS_H
#define BELLCOTE_FOOTSTEPS_H

#include <bellcote/cue.h>

/// The variant that every surface has, and that stands in for any other.
#define BELL_PLAIN_STEP "step"

/// The most sounds, over all surfaces and variants.
#define BELL_MAX_STEP_SOUNDS 65536

/// The cue for one way of treading on one surface.
typedef struct bell_step_sound {
    const char *surface;
    const char *variant; ///< Such as "hoof". NULL is BELL_PLAIN_STEP.
    const char *cue;     ///< It must exist.
} bell_step_sound;

/// All the footsteps of a game. Strings and arrays are copied.
typedef struct bell_footsteps_options {
    uint32_t size;
    uint32_t sound_count;
    const bell_step_sound *sounds; ///< The cue for each surface and variant.
    const char *fallback; ///< The surface for any that has no sounds. With NULL, such a step is an error.
    float gain;           ///< The gain of every step.
    float range;          ///< Steps that are not local are dropped past it. 0 for no limit.
} bell_footsteps_options;

/// One step.
typedef struct bell_step_options {
    uint32_t size;
    /// The player's own: it is not placed in the world, and the cue's `remote_gain` does not apply.
    bell_bool local;
    const char *variant; ///< The way of treading. NULL for BELL_PLAIN_STEP.
    const char *surface; ///< What it lands on. NULL asks the game's look-up.
    float gain;          ///< Times that of the footsteps.
    float rate;          ///< Speed and pitch.
} bell_step_options;

/// The game's look-up: names what the ground at a point is made of, or gives NULL. It runs inside
/// bell_footsteps_play, and may call the engine.
typedef const char *bell_surface_finder(bell_vec3 position, void *user);

/// Fills `size` bytes of options with the defaults. Call it through bell_footsteps_defaults.
BELL_API void bell_footsteps_options_init(bell_footsteps_options *options, size_t size);

/// Fills `size` bytes of options with the defaults. Call it through bell_step_defaults.
BELL_API void bell_step_options_init(bell_step_options *options, size_t size);

/// The default options, which have no sounds.
static inline bell_footsteps_options bell_footsteps_defaults(void) {
    bell_footsteps_options options;
    bell_footsteps_options_init(&options, sizeof options);
    return options;
}

/// The default step.
static inline bell_step_options bell_step_defaults(void) {
    bell_step_options options;
    bell_step_options_init(&options, sizeof options);
    return options;
}

/// Replaces all the footsteps' sounds and settings. The look-up stays.
BELL_API bell_result bell_footsteps_declare(bell_engine *engine, const bell_footsteps_options *options);

/// Sets the look-up, or with NULL removes it.
BELL_API bell_result bell_footsteps_set_finder(bell_engine *engine, bell_surface_finder *finder, void *user);

/// Plays a step through bell_cue_play. It is a minor sound, so a `minor_mix_limit` drops it first. `voice`
/// may be NULL.
BELL_API bell_result bell_footsteps_play(bell_engine *engine, bell_vec3 position,
                                         const bell_step_options *options, bell_voice *voice);

#endif

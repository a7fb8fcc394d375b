// The listener, and how a sound changes with where it is.
#ifndef BELLCOTE_SPACE_H
#define BELLCOTE_SPACE_H

#include <bellcote/base.h>

/// The largest magnitude of a coordinate, a distance or a velocity.
#define BELL_MAX_COORDINATE 1e12f

typedef struct bell_listener {
    uint32_t size;
    bell_vec3 position; ///< Default the origin.
    bell_vec3 forward;  ///< Any length but zero. Default -Z.
    bell_vec3 up;       ///< Any length, and not along `forward`. Default +Y.
    bell_vec3 velocity; ///< World units per second, for Doppler. Default zero.
} bell_listener;

/// Gain at distance d. With "ref" the reference distance, "max" the maximum and r the rolloff:
typedef enum bell_distance_curve {
    BELL_CURVE_INVERSE = 0,     ///< ref / (ref + r (d - ref)), and 1 inside ref.
    BELL_CURVE_LINEAR = 1,      ///< 1 - r (d - ref) / (max - ref), with d held from ref to max and r up to 1.
    BELL_CURVE_EXPONENTIAL = 2, ///< (d / ref)^-r, and 1 inside ref.
    BELL_CURVE_POWER = 3,       ///< (1 - d / max)^r. Max is a range: a one-shot beyond it is not played.
} bell_distance_curve;

/// How a direction becomes a mix. A voice inherits from its profile, and that from the engine.
typedef enum bell_panning {
    BELL_PANNING_INHERIT = 0,
    BELL_PANNING_HRTF = 1,        ///< For headphones. On an output that is not stereo it is equal-power.
    BELL_PANNING_EQUAL_POWER = 2, ///< By the angle around the listener, among the output's speakers.
    BELL_PANNING_PLANAR = 3,      ///< For 2D: by how far the source lies to the listener's side.
} bell_panning;

/// How a kind of source sounds from afar. It is a value: voices with equal profiles share one copy.
typedef struct bell_profile {
    uint32_t size;
    bell_distance_curve curve; ///< Default BELL_CURVE_INVERSE.
    float reference_distance;  ///< Default 1.
    float max_distance;        ///< Default 10000.
    float rolloff;             ///< 0 to 100. Default 1.
    float cone_inner_degrees;  ///< The full width, around a voice's direction, of full gain. Default 360.
    float cone_outer_degrees;  ///< The full width outside which `cone_outer_gain` applies. Default 360.
    float cone_outer_gain;     ///< 0 to 1. Default 0.
    bell_panning panning;      ///< Default BELL_PANNING_INHERIT.
    float head_radius;         ///< Within it, HRTF and surround blend toward the centre. Default 0.1.
    float pan_width;           ///< Planar: the sideways offset at which pan reaches `max_pan`. Default 1.
    float max_pan;             ///< Planar: 0 to 1. Default 0.8.
    float muffle_distance;     ///< Where a low-pass reaches `muffle_far_hz`. Default 0, for no muffling.
    float muffle_near_hz;      ///< Its cutoff at the listener. Default 18000.
    float muffle_far_hz;       ///< Default 1800.
    float doppler_factor;      ///< Scales both velocities: 1 is physical, up to 100. Default 0, for none.
    float speed_of_sound;      ///< World units per second. Default 343.
    float occluded_gain;       ///< The gain at an occlusion of 1, from 0 to 1. Default 0.25.
    float occluded_hz;         ///< The low-pass cutoff at an occlusion of 1. Default 800.
} bell_profile;

/// A sound's place and state in the world.
typedef struct bell_source {
    bell_vec3 position;
    bell_vec3 direction; ///< Where its cone points. Zero for no cone.
    bell_vec3 velocity;  ///< World units per second, for Doppler.
    float occlusion;     ///< From 0, in the open, to 1, fully blocked.
} bell_source;

/// How a listener hears a source.
typedef struct bell_spatial_mix {
    uint32_t size;
    float distance;
    float gain;          ///< From distance, cone and occlusion.
    float pan;           ///< -1 (left) to 1 (right): the planar pan, or else the angle over 90 degrees.
    float cutoff_hz;     ///< From muffling and occlusion. 0 for no low-pass.
    float doppler_rate;  ///< From 0.25 to 4.
    bell_vec3 direction; ///< A unit vector as the listener sees it, with +X right and -Z ahead, or zero.
} bell_spatial_mix;

/// Fills `size` bytes with the defaults. Call it through bell_listener_defaults.
BELL_API void bell_listener_init(bell_listener *listener, size_t size);

/// Fills `size` bytes with the defaults. Call it through bell_profile_defaults.
BELL_API void bell_profile_init(bell_profile *profile, size_t size);

/// Fills `size` bytes with the planar profile. Call it through bell_profile_planar.
BELL_API void bell_profile_init_planar(bell_profile *profile, size_t size, float range);

/// A still listener at the origin that faces -Z.
static inline bell_listener bell_listener_defaults(void) {
    bell_listener listener;
    bell_listener_init(&listener, sizeof listener);
    return listener;
}

/// The default profile, for 3D.
static inline bell_profile bell_profile_defaults(void) {
    bell_profile profile;
    bell_profile_init(&profile, sizeof profile);
    return profile;
}

/// A profile for 2D: (1 - d / range)^1.5, a pan of 0.8 at half the range, and muffling out to the range.
static inline bell_profile bell_profile_planar(float range) {
    bell_profile profile;
    bell_profile_init_planar(&profile, sizeof profile, range);
    return profile;
}

/// Places the listener, or with NULL removes it. An engine starts with none, and without one every voice in
/// the world is centred and at full gain.
BELL_API bell_result bell_set_listener(bell_engine *engine, const bell_listener *listener);

/// Fills `listener`, whose size the caller has set. Fails with BELL_ERROR_NOT_FOUND if there is none.
BELL_API bell_result bell_get_listener(bell_engine *engine, bell_listener *listener);

/// Sets the profile of every voice, playing or to come, that has none of its own. NULL gives the defaults.
BELL_API bell_result bell_set_default_profile(bell_engine *engine, const bell_profile *profile);

/// Sets the panning that voices and profiles inherit, also while they play. The default is HRTF.
BELL_API bell_result bell_set_panning(bell_engine *engine, bell_panning panning);

/// The panning that voices and profiles inherit.
BELL_API bell_panning bell_get_panning(const bell_engine *engine);

/// Changes to the head in a SOFA file or a cooked one, or with NULL back to the built-in one. A SOFA file
/// takes a few tenths of a second on the calling thread. Voices that are playing pass through equal-power
/// panning, without a click.
BELL_API bell_result bell_load_hrtf(bell_engine *engine, const char *path);

/// Room for any file that this version cooks.
#define BELL_MAX_COOKED_HRTF_BYTES 65536

/// Gives the bytes of a cooked file for the head at `path`. It loads at once, in every build and in a
/// browser. The engine's own head stays. Fails with BELL_ERROR_LIMIT if they do not fit `capacity`.
BELL_API bell_result bell_cook_hrtf(bell_engine *engine, const char *path, void *bytes, size_t capacity,
                                    size_t *byte_count);

/// Works out, without an engine, what a voice would get. `mix` needs its size set. A NULL `listener` is no
/// listener, and a NULL `profile` is the default one. Any thread may call it.
BELL_API bell_result bell_compute_spatial_mix(const bell_listener *listener, const bell_source *source,
                                              const bell_profile *profile, bell_spatial_mix *mix,
                                              bell_error *error);

#endif

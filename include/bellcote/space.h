// The listener, and how a sound changes with where it is.
//
// Space is right-handed with +Y up, in the game's own units. A voice in the world has a position, and a
// profile that says how it fades with distance (an attenuation, in other engines). The listener hears it
// through a panner: HRTF for headphones, equal-power for speakers, or planar for a 2D game.
//
// Doppler, muffling by distance and occlusion are each off, and cost nothing, until they are asked for.
// Muffling and occlusion share one second-order Butterworth low-pass, at the lower of their two cutoffs.
//
// Threads: call these on the game's thread, unless a function says otherwise.
#ifndef BELLCOTE_SPACE_H
#define BELLCOTE_SPACE_H

#include <bellcote/base.h>

/// The largest magnitude of a coordinate, a distance or a velocity.
#define BELL_MAX_COORDINATE 1e12f

/// The player's ears in the world. A pose that is not finite is refused.
typedef struct bell_listener {
    uint32_t size;
    bell_vec3 position; ///< Where it is.
    bell_vec3 forward;  ///< The way that it faces, of any length but zero.
    /// Its up, of any length but zero. While it looks straight along that, it keeps its last right-hand side.
    bell_vec3 up;
    bell_vec3 velocity; ///< World units per second, for Doppler.
} bell_listener;

/// Gain at distance d. With "ref" the reference distance, "max" the maximum and r the rolloff:
typedef enum bell_distance_curve {
    BELL_CURVE_INVERSE = 0,     ///< ref / (ref + r (d - ref)), and 1 inside ref.
    BELL_CURVE_LINEAR = 1,      ///< 1 - r (d - ref) / (max - ref), with d held from ref to max and r up to 1.
    BELL_CURVE_EXPONENTIAL = 2, ///< (d / ref)^-r, and 1 inside ref.
    BELL_CURVE_POWER = 3,       ///< (1 - d / max)^r. Beyond max a one-shot is dropped, and a loop is virtual.
} bell_distance_curve;

/// How a direction becomes a mix. A voice inherits from its profile, and that from the engine.
typedef enum bell_panning {
    BELL_PANNING_INHERIT = 0, ///< As the profile or the engine says.
    /// A measured head, for headphones. The clip is mixed to mono. On an output that is not stereo it is
    /// equal-power.
    BELL_PANNING_HRTF = 1,
    /// For speakers. In stereo it goes by the angle in the listener's horizontal plane, with the rear
    /// mirrored to the front. In quad, 5.1 and 7.1 the clip is mixed to mono and placed between the two
    /// nearest speakers, and spreads over all of them as it rises or enters the head; the LFE gets nothing.
    /// The speakers are at 45 and 135 degrees to each side in quad; at 0, 30 and 110 in 5.1; and at 0, 30, 90
    /// and 150 in 7.1.
    BELL_PANNING_EQUAL_POWER = 2,
    BELL_PANNING_PLANAR = 3, ///< For 2D: by how far the source lies to the listener's side.
} bell_panning;

/// How a kind of source sounds from afar. It is a value: voices with equal profiles share one copy.
typedef struct bell_profile {
    uint32_t size;
    bell_distance_curve curve; ///< How the gain falls with distance.
    float reference_distance;  ///< The distance within which the gain is full: "ref" in bell_distance_curve.
    float max_distance;        ///< Where the linear and the power curves end: "max".
    float rolloff;             ///< How steeply the gain falls: "r".
    float cone_inner_degrees;  ///< The full width, around a voice's direction, of full gain.
    float cone_outer_degrees;  ///< The full width outside which `cone_outer_gain` applies.
    /// The gain outside the outer width. Between the two widths it is linear in the angle.
    float cone_outer_gain;
    bell_panning panning;  ///< It overrides the engine's.
    float head_radius;     ///< Within it, HRTF and surround blend toward the plain, centred sound.
    float pan_width;       ///< Planar: the sideways offset at which pan reaches `max_pan`.
    float max_pan;         ///< Planar: the widest pan.
    float muffle_distance; ///< Where a low-pass reaches `muffle_far_hz`. 0 for no muffling.
    float muffle_near_hz;  ///< Its cutoff at the listener.
    float muffle_far_hz;   ///< Its cutoff at `muffle_distance`. It slides there evenly in pitch.
    /// Scales both velocities, where 1 is physical. The rate is multiplied by (c + the listener's approach) /
    /// (c - the source's approach), within 0.25 to 4, where c is `speed_of_sound`. 0 for none.
    float doppler_factor;
    float speed_of_sound; ///< In world units per second, for Doppler.
    float occluded_gain;  ///< The gain at an occlusion of 1.
    float occluded_hz;    ///< The low-pass cutoff at an occlusion of 1.
} bell_profile;

/// A sound's place and state in the world.
typedef struct bell_source {
    bell_vec3 position;  ///< Where it is.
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

/// A profile for 2D: a gain of (1 - d / range)^1.5, a pan that reaches 0.8 at half the range, and muffling
/// from 18 kHz to 1.8 kHz over the range. Put x and y in a position, and leave z at 0.
static inline bell_profile bell_profile_planar(float range) {
    bell_profile profile;
    bell_profile_init_planar(&profile, sizeof profile, range);
    return profile;
}

/// Places the listener, or with NULL removes it. Without one, every voice in the world is centred and at full
/// gain.
///
/// Until this is called, the listener is at the origin and faces -Z. The exception is a game whose default
/// rules for cues have a planar profile, as under BELL_PRESET_LEAN_2D: it has none until it places one.
BELL_API bell_result bell_set_listener(bell_engine *engine, const bell_listener *listener);

/// Fills `listener`, whose size the caller has set. Fails with BELL_ERROR_NOT_FOUND if there is none.
BELL_API bell_result bell_get_listener(bell_engine *engine, bell_listener *listener);

/// Sets the profile of every voice, playing or to come, that has none of its own. NULL gives the defaults.
BELL_API bell_result bell_set_default_profile(bell_engine *engine, const bell_profile *profile);

/// Sets the panning that voices and profiles inherit, also while they play. The default is HRTF.
BELL_API bell_result bell_set_panning(bell_engine *engine, bell_panning panning);

/// The panning that voices and profiles inherit.
BELL_API bell_panning bell_get_panning(const bell_engine *engine);

/// Changes to the head in a SOFA file or a cooked one, or with NULL back to the built-in one. Voices that are
/// playing pass through equal-power panning, without a click.
///
/// A SOFA file needs a build with zlib. Fitting it takes a few tenths of a second on the calling thread,
/// so do that while loading, or cook it. It must hold impulse responses (a `DataType` of FIR) for two ears,
/// the left first. It may have any length, any rate from 8 to 768 kHz, Cartesian or spherical coordinates,
/// any grid, a turning listener and `Data.Delay`, in up to 1 GiB. One file gives the same model on every
/// platform. One that is cut short, damaged, silent or inconsistent is refused with the reason.
BELL_API bell_result bell_load_hrtf(bell_engine *engine, const char *path);

/// Room for any file that this version cooks.
#define BELL_MAX_COOKED_HRTF_BYTES 65536

/// Gives the bytes of a cooked file for the head at `path`. It loads at once, in every build and in a
/// browser. The engine's own head stays. Fails with BELL_ERROR_LIMIT if they do not fit `capacity`.
///
/// A cooked head takes 47 KB, and gives the same sound as its SOFA file.
BELL_API bell_result bell_cook_hrtf(bell_engine *engine, const char *path, void *bytes, size_t capacity,
                                    size_t *byte_count);

/// Works out, without an engine, what a voice would get. `mix` needs its size set. A NULL `listener` is no
/// listener, and a NULL `profile` is the default one. Any thread may call it.
BELL_API bell_result bell_compute_spatial_mix(const bell_listener *listener, const bell_source *source,
                                              const bell_profile *profile, bell_spatial_mix *mix,
                                              bell_error *error);

#endif

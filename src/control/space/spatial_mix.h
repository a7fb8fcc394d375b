// The maths of 3D sound: distance attenuation, cones, occlusion, Doppler shift and direction.
//
// These are pure functions of a listener, a source (the position, direction, velocity and occlusion of an
// emitter) and a profile (its attenuation settings). Every real voice goes through them on every update, so
// what all voices need is inline.
#ifndef BELL_CONTROL_SPACE_SPATIAL_MIX_H
#define BELL_CONTROL_SPACE_SPATIAL_MIX_H

#include "base/error.h"
#include "base/inline.h"
#include "base/maths.h"
#include "options/ranges.h"

#include <bellcote/space.h>

#include <math.h>

/// A checked listener, with its axes made perpendicular and of unit length.
typedef struct listener_frame {
    bell_listener given;
    bell_vec3 right, up, forward;
} listener_frame;

/// Fails, naming `field`, unless every coordinate is finite and within BELL_MAX_COORDINATE.
static inline bell_result bell_check_vector(bell_error *error, const char *field, bell_vec3 vector) {
    if (fabsf(vector.x) <= BELL_MAX_COORDINATE && fabsf(vector.y) <= BELL_MAX_COORDINATE &&
        fabsf(vector.z) <= BELL_MAX_COORDINATE)
        return BELL_OK;
    return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL,
                     "%s is (%g, %g, %g), but each must be finite and within %g of 0", field, vector.x,
                     vector.y, vector.z, BELL_MAX_COORDINATE);
}

static inline bell_result bell_check_source(bell_error *error, const bell_source *source) {
    BELL_TRY(bell_check_vector(error, "position", source->position));
    BELL_TRY(bell_check_vector(error, "direction", source->direction));
    BELL_TRY(bell_check_vector(error, "velocity", source->velocity));
    return bell_check_range(error, "occlusion", source->occlusion, UNIT_RANGE);
}

static inline bool bell_vector_is_zero(bell_vec3 vector) {
    return vector.x == 0 && vector.y == 0 && vector.z == 0;
}

/// Checks the game's listener, and builds its frame in place of the last one, which may be all zero.
bell_result bell_listener_read(listener_frame *frame, const bell_listener *given, bell_error *error);

/// Completes the game's profile, which may be NULL, with the defaults, and checks it.
bell_result bell_profile_read(bell_profile *profile, const bell_profile *given, bell_error *error);

static inline bell_vec3 bell_times(bell_vec3 a, float factor) {
    return (bell_vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline float bell_dot(bell_vec3 a, bell_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/// From the listener to a point.
static inline bell_vec3 bell_spatial_offset(const listener_frame *listener, bell_vec3 position) {
    const bell_vec3 ear = listener->given.position;
    return (bell_vec3){position.x - ear.x, position.y - ear.y, position.z - ear.z};
}

/// The length of that.
INLINED float bell_spatial_distance(const listener_frame *listener, bell_vec3 position) {
    const bell_vec3 offset = bell_spatial_offset(listener, position);
    return sqrtf(bell_dot(offset, offset));
}

/// The gain of the profile's curve.
float bell_distance_gain(const bell_profile *profile, float distance);

/// The same if that is BELL_CURVE_INVERSE, the default.
static inline float bell_inverse_gain(const bell_profile *profile, float distance) {
    const float near = profile->reference_distance;
    return near / (near + profile->rolloff * bell_maxf(distance - near, 0));
}

/// The gain from the cone of a source that faces `direction`, which is not zero.
float bell_cone_gain(const bell_profile *profile, bell_vec3 direction, bell_vec3 to_source);

/// The low-pass cutoff from distance and from occlusion, or 0. Each sweeps it on a logarithmic scale, and the
/// lower one applies.
float bell_cutoff_hz(const bell_profile *profile, float distance, float occlusion);

/// The Doppler shift of a source with that velocity. `to_source` is of unit length.
float bell_doppler_rate(const listener_frame *listener, bell_vec3 velocity, const bell_profile *profile,
                        bell_vec3 to_source);

/// The gain from occlusion alone.
static inline float bell_occlusion_gain(const bell_source *source, const bell_profile *profile) {
    return 1 + source->occlusion * (profile->occluded_gain - 1);
}

/// The gain from distance, cone and occlusion.
INLINED float bell_spatial_gain(const listener_frame *listener, const bell_source *source,
                                const bell_profile *profile) {
    const float distance = bell_spatial_distance(listener, source->position);
    const float gain = (profile->curve == BELL_CURVE_INVERSE ? bell_inverse_gain(profile, distance)
                                                             : bell_distance_gain(profile, distance)) *
                       bell_occlusion_gain(source, profile);
    if (profile->cone_inner_degrees >= 360 || bell_vector_is_zero(source->direction))
        return gain;
    return gain * bell_cone_gain(profile, source->direction, bell_spatial_offset(listener, source->position));
}

/// The whole spatial mix, except the pan for speakers, which only bell_compute_spatial_mix needs. The caller
/// has already resolved an inherited `panning`. `listener` is NULL if there is none.
INLINED bell_spatial_mix bell_spatial_mix_of(const listener_frame *listener, const bell_source *source,
                                             const bell_profile *profile, bell_panning panning) {
    bell_spatial_mix mix = {.size = sizeof mix, .gain = 1, .doppler_rate = 1};
    if (!listener)
        return mix;
    const bell_vec3 offset = bell_spatial_offset(listener, source->position);
    mix.distance = bell_spatial_distance(listener, source->position);
    const bell_vec3 to_source = bell_times(offset, mix.distance > 1e-15f ? 1 / mix.distance : 0);
    mix.gain = bell_spatial_gain(listener, source, profile);
    mix.direction = (bell_vec3){bell_dot(to_source, listener->right), bell_dot(to_source, listener->up),
                                -bell_dot(to_source, listener->forward)};
    if (profile->muffle_distance > 0 || source->occlusion > 0)
        mix.cutoff_hz = bell_cutoff_hz(profile, mix.distance, source->occlusion);
    if (profile->doppler_factor > 0)
        mix.doppler_rate = bell_doppler_rate(listener, source->velocity, profile, to_source);
    if (panning == BELL_PANNING_PLANAR)
        mix.pan =
            bell_clampf(bell_dot(offset, listener->right) / profile->pan_width, -1, 1) * profile->max_pan;
    return mix;
}

/// Bounds on the distance curve, for ruling voices out cheaply. At distance d its gain is at most `carry` /
/// d, so `carry` says how far the sound carries. From `range` on it is 0. Either may be infinite.
typedef struct curve_bounds {
    float carry, range;
} curve_bounds;

curve_bounds bell_curve_bounds(const bell_profile *profile);

#endif

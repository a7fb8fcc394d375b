// The maths of 3D sound: distance attenuation, cones, occlusion, Doppler shift and direction.
//
// These are pure functions of a listener, a source (the position, direction, velocity and occlusion of an
// emitter) and a profile (its attenuation settings).
#ifndef BELL_CONTROL_SPACE_SPATIAL_MIX_H
#define BELL_CONTROL_SPACE_SPATIAL_MIX_H

#include "base/error.h"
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

/// The distance from the listener to a point.
float bell_spatial_distance(const listener_frame *listener, bell_vec3 position);

/// The gain from occlusion alone.
static inline float bell_occlusion_gain(const bell_source *source, const bell_profile *profile) {
    return 1 + source->occlusion * (profile->occluded_gain - 1);
}

/// The gain from distance, cone and occlusion.
float bell_spatial_gain(const listener_frame *listener, const bell_source *source,
                        const bell_profile *profile);

/// The whole spatial mix, except the pan for speakers, which only bell_compute_spatial_mix needs. The caller
/// has already resolved an inherited `panning`. `listener` is NULL if there is none.
bell_spatial_mix bell_spatial_mix_of(const listener_frame *listener, const bell_source *source,
                                     const bell_profile *profile, bell_panning panning);

/// Bounds on the distance curve, for ruling voices out cheaply. At distance d its gain is at most `carry` /
/// d, so `carry` says how far the sound carries. From `range` on it is 0. Either may be infinite.
typedef struct curve_bounds {
    float carry, range;
} curve_bounds;

curve_bounds bell_curve_bounds(const bell_profile *profile);

#endif

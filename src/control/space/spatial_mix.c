// Distance attenuation, cones, occlusion, Doppler shift and direction.
#include "control/space/spatial_mix.h"

#include "base/maths.h"
#include "base/sized.h"
#include "options/tables.h"

// Occlusion lowers the cutoff from here.
#define OPEN_HZ 20000.0

static bell_vec3 cross(bell_vec3 a, bell_vec3 b) {
    return (bell_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// In double, so that the square of a tiny vector does not vanish. Zero stays zero.
static bell_vec3 unit(bell_vec3 a) {
    const double length = sqrt((double)a.x * a.x + (double)a.y * a.y + (double)a.z * a.z);
    return length > 0 ? (bell_vec3){(float)(a.x / length), (float)(a.y / length), (float)(a.z / length)} : a;
}

// Whether the cross product of two unit vectors is long enough to have a direction that is not rounding.
static bool has_direction(bell_vec3 product) {
    return bell_dot(product, product) > 1e-9f;
}

// A listener that looks along its up, as a camera does at the limit of its pitch, has no side of its own. It
// keeps the one that it last had, unless it now faces that way.
static bell_vec3 right_of(bell_vec3 forward, bell_vec3 up, bell_vec3 last_right) {
    if (has_direction(cross(forward, up)))
        return unit(cross(forward, up));
    const bell_vec3 any = fabsf(forward.x) < 0.9f ? (bell_vec3){1, 0, 0} : (bell_vec3){0, 0, 1};
    const bell_vec3 top = cross(has_direction(cross(last_right, forward)) ? last_right : any, forward);
    return unit(cross(forward, top));
}

bell_result bell_listener_read(listener_frame *frame, const bell_listener *given, bell_error *error) {
    bell_listener listener;
    bell_listener_init(&listener, sizeof listener);
    BELL_TRY(bell_sized_read(&listener, given, "bell_listener", error));
    if (bell_listener_check_ranges(&listener, error) != BELL_OK) {
        bell_error_add_subject(error, "the listener");
        return BELL_ERROR_ARGUMENT;
    }
    if (bell_vector_is_zero(listener.forward))
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "the listener's forward is zero");
    if (bell_vector_is_zero(listener.up))
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "the listener's up is zero");
    const bell_vec3 forward = unit(listener.forward);
    const bell_vec3 right = right_of(forward, unit(listener.up), frame->right);
    *frame = (listener_frame){listener, right, cross(right, forward), forward};
    return BELL_OK;
}

// x^y with the commonest exponents made cheap.
static float power(float x, float y) {
    if (y == 1 || y == 1.5f || y == 2)
        return x * (y == 1 ? 1 : y == 2 ? x : sqrtf(x));
    return (float)bell_pow(x, y);
}

float bell_distance_gain(const bell_profile *profile, float distance) {
    const float near = profile->reference_distance, far = profile->max_distance;
    const float beyond = bell_maxf(distance - near, 0);
    switch (profile->curve) {
    case BELL_CURVE_LINEAR:
        return 1 - bell_minf(profile->rolloff, 1) * bell_minf(beyond / (far - near), 1);
    case BELL_CURVE_EXPONENTIAL:
        return power(near / (near + beyond), profile->rolloff);
    case BELL_CURVE_POWER:
        return distance < far ? power(1 - distance / far, profile->rolloff) : 0;
    default:
        return bell_inverse_gain(profile, distance);
    }
}

curve_bounds bell_curve_bounds(const bell_profile *profile) {
    const float near = profile->reference_distance, rolloff = profile->rolloff;
    if (profile->curve == BELL_CURVE_POWER || (profile->curve == BELL_CURVE_LINEAR && rolloff >= 1))
        return (curve_bounds){profile->max_distance, profile->max_distance};
    if (profile->curve != BELL_CURVE_LINEAR && rolloff >= 1)
        return (curve_bounds){near, INFINITY};
    return (curve_bounds){profile->curve == BELL_CURVE_INVERSE && rolloff > 0 ? near / rolloff : INFINITY,
                          INFINITY};
}

float bell_cone_gain(const bell_profile *profile, bell_vec3 direction, bell_vec3 to_source) {
    const bell_vec3 facing = unit(direction), to_listener = unit(bell_times(to_source, -1)),
                    across = cross(facing, to_listener);
    const float degrees =
        (float)(bell_atan2(sqrtf(bell_dot(across, across)), bell_dot(facing, to_listener)) * (360 / BELL_PI));
    if (degrees <= profile->cone_inner_degrees)
        return 1;
    if (degrees >= profile->cone_outer_degrees)
        return profile->cone_outer_gain;
    const float share =
        (degrees - profile->cone_inner_degrees) / (profile->cone_outer_degrees - profile->cone_inner_degrees);
    return 1 + share * (profile->cone_outer_gain - 1);
}

float bell_cutoff_hz(const bell_profile *profile, float distance, float occlusion) {
    double cutoff = INFINITY;
    if (profile->muffle_distance > 0)
        cutoff = profile->muffle_near_hz * bell_pow((double)profile->muffle_far_hz / profile->muffle_near_hz,
                                                    bell_minf(distance / profile->muffle_distance, 1));
    if (occlusion > 0)
        cutoff = fmin(cutoff, OPEN_HZ * bell_pow(profile->occluded_hz / OPEN_HZ, occlusion));
    return isinf(cutoff) ? 0 : (float)cutoff;
}

float bell_doppler_rate(const listener_frame *listener, bell_vec3 velocity, const bell_profile *profile,
                        bell_vec3 to_source) {
    const float meeting =
        profile->speed_of_sound + profile->doppler_factor * bell_dot(listener->given.velocity, to_source);
    const float leaving = profile->speed_of_sound + profile->doppler_factor * bell_dot(velocity, to_source);
    if (meeting == leaving)
        return 1;
    return leaving > 0 ? bell_clampf(meeting / leaving, 0.25f, 4) : 4;
}

bell_result bell_compute_spatial_mix(const bell_listener *listener, const bell_source *source,
                                     const bell_profile *given, bell_spatial_mix *out, bell_error *error) {
    listener_frame frame = {0};
    bell_profile profile;
    BELL_TRY(bell_listener_read(&frame, listener, error));
    BELL_TRY(bell_check_given(error, "source", source));
    BELL_TRY(bell_check_source(error, source));
    BELL_TRY(bell_profile_read(&profile, given, error));
    bell_spatial_mix mix = bell_spatial_mix_of(listener ? &frame : NULL, source, &profile, profile.panning);
    if (profile.panning != BELL_PANNING_PLANAR)
        mix.pan = (float)(bell_atan2(mix.direction.x, fabsf(mix.direction.z)) * (2 / BELL_PI));
    return bell_sized_write(out, &mix, "bell_spatial_mix", error);
}

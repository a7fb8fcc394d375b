// Spatial profiles: their defaults, their checks, and one shared copy of each.
#include "control/engine.h"

#include "base/sized.h"

#define SMALLEST_DISTANCE 1e-9

static const bell_profile default_profile = {
    .size = sizeof default_profile,
    .curve = BELL_CURVE_INVERSE,
    .reference_distance = 1,
    .max_distance = 10000,
    .rolloff = 1,
    .cone_inner_degrees = 360,
    .cone_outer_degrees = 360,
    .head_radius = 0.1f,
    .pan_width = 1,
    .max_pan = 0.8f,
    .muffle_near_hz = 18000,
    .muffle_far_hz = 1800,
    .speed_of_sound = 343,
    .occluded_gain = 0.25f,
    .occluded_hz = 800,
};

void bell_profile_init(bell_profile *profile, size_t size) {
    bell_sized_init(profile, size, &default_profile);
}

void bell_profile_init_planar(bell_profile *profile, size_t size, float range) {
    bell_profile planar = default_profile;
    planar.curve = BELL_CURVE_POWER;
    planar.max_distance = planar.muffle_distance = range;
    planar.rolloff = 1.5f;
    planar.panning = BELL_PANNING_PLANAR;
    planar.pan_width = range / 2;
    bell_sized_init(profile, size, &planar);
}

#define CHECK(field, low, high) BELL_TRY(bell_check_range(error, #field, profile->field, low, high))

bell_result bell_profile_read(bell_profile *profile, const bell_profile *given, bell_error *error) {
    *profile = default_profile;
    BELL_TRY(bell_sized_read(profile, given, "bell_profile", error));
    const bool divides_by_reference =
        profile->curve == BELL_CURVE_INVERSE || profile->curve == BELL_CURVE_EXPONENTIAL;
    CHECK(curve, 0, BELL_CURVE_POWER);
    CHECK(reference_distance, divides_by_reference ? SMALLEST_DISTANCE : 0, BELL_MAX_COORDINATE);
    CHECK(max_distance, SMALLEST_DISTANCE, BELL_MAX_COORDINATE);
    CHECK(rolloff, 0, 100);
    CHECK(cone_inner_degrees, 0, 360);
    CHECK(cone_outer_degrees, 0, 360);
    CHECK(cone_outer_gain, 0, 1);
    CHECK(panning, 0, BELL_PANNING_PLANAR);
    CHECK(head_radius, 0, BELL_MAX_COORDINATE);
    CHECK(pan_width, SMALLEST_DISTANCE, BELL_MAX_COORDINATE);
    CHECK(max_pan, 0, 1);
    CHECK(muffle_distance, 0, BELL_MAX_COORDINATE);
    CHECK(muffle_near_hz, 10, 96000);
    CHECK(muffle_far_hz, 10, 96000);
    CHECK(doppler_factor, 0, 100);
    CHECK(speed_of_sound, SMALLEST_DISTANCE, BELL_MAX_COORDINATE);
    CHECK(occluded_gain, 0, 1);
    CHECK(occluded_hz, 10, 20000);
    if (profile->curve == BELL_CURVE_LINEAR && profile->max_distance <= profile->reference_distance)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL,
                         "max_distance is %g, but the linear curve needs it beyond reference_distance, %g",
                         profile->max_distance, profile->reference_distance);
    return BELL_OK;
}

bell_result bell_profile_acquire(bell_engine *engine, const bell_profile *given, shared_profile **shared) {
    world *space = &engine->world;
    if (!given) {
        *shared = &space->default_profile;
        return BELL_OK;
    }
    bell_profile value;
    BELL_TRY(bell_profile_read(&value, given, &engine->error));
    *shared = bell_pool_get(&space->profiles, bell_table_get(&space->profile_ids, &value, sizeof value));
    if (!*shared) {
        if (!bell_pool_reserve(&space->profiles, &engine->allocator, 1) ||
            !bell_table_reserve(&space->profile_ids, &engine->allocator, 1))
            return BELL_FAIL_MEMORY(&engine->error, "a profile");
        shared_profile *made = bell_allocate(&engine->allocator, sizeof *made);
        if (!made)
            return BELL_FAIL_MEMORY(&engine->error, "a profile");
        *made = (shared_profile){value, bell_curve_bounds(&value), 0, bell_pool_add(&space->profiles, made)};
        bell_table_put(&space->profile_ids, &made->value, sizeof value, made->id);
        *shared = made;
    }
    (*shared)->reference_count++;
    return BELL_OK;
}

void bell_profile_drop(bell_engine *engine, shared_profile *profile) {
    if (profile == &engine->world.default_profile || --profile->reference_count)
        return;
    bell_table_remove(&engine->world.profile_ids, &profile->value, sizeof profile->value);
    bell_pool_remove(&engine->world.profiles, profile->id);
    bell_free(&engine->allocator, profile);
}

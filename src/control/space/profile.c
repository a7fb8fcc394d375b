// Spatial profiles: their checks, and one shared copy of each.
#include "control/engine.h"

#include "base/assert.h"
#include "base/sized.h"
#include "options/tables.h"

void bell_profile_init_planar(bell_profile *profile, size_t size, float range) {
    bell_profile planar = bell_profile_defaults();
    planar.curve = BELL_CURVE_POWER;
    planar.max_distance = planar.muffle_distance = range;
    planar.rolloff = 1.5f;
    planar.panning = BELL_PANNING_PLANAR;
    planar.pan_width = range / 2;
    bell_sized_init(profile, size, &planar);
}

bell_result bell_profile_read(bell_profile *profile, const bell_profile *given, bell_error *error) {
    bell_profile_init(profile, sizeof *profile);
    BELL_TRY(bell_sized_read(profile, given, "bell_profile", error));
    BELL_TRY(bell_profile_check_ranges(profile, error));
    if (profile->curve == BELL_CURVE_INVERSE || profile->curve == BELL_CURVE_EXPONENTIAL)
        BELL_TRY(bell_check_range(error, "reference_distance", profile->reference_distance, DIVISOR_RANGE));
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
    BELL_ASSERT(profile == &engine->world.default_profile || profile->reference_count);
    if (profile == &engine->world.default_profile || --profile->reference_count)
        return;
    bell_table_remove(&engine->world.profile_ids, &profile->value, sizeof profile->value);
    bell_pool_remove(&engine->world.profiles, profile->id);
    bell_free(&engine->allocator, profile);
}

// Checks the shared profiles and the HRTF.
#include "control/validate/validation.h"

static violation check_bounds(const shared_profile *profile) {
    const curve_bounds bounds = bell_curve_bounds(&profile->value);
    REQUIRE(profile->bounds.carry == bounds.carry && profile->bounds.range == bounds.range,
            "a profile's bounds follow its curve");
    return NULL;
}

static violation check_profile(validation *run, const void *object, uint64_t id) {
    const shared_profile *profile = object;
    REQUIRE(profile->id == id &&
                bell_table_get(&run->engine->world.profile_ids, &profile->value, sizeof profile->value) == id,
            "a profile's value leads to it");
    REQUIRE(profile->reference_count &&
                profile->reference_count == bell_references_to(&run->profiles, profile),
            "a profile counts its voices");
    return check_bounds(profile);
}

violation bell_validate_space(validation *run) {
    const world *space = &run->engine->world;
    CHECK(bell_validate_table(&space->profile_ids));
    CHECK(bell_validate_pool(run, &space->profiles, check_profile));
    REQUIRE(run->profiles.count == space->profiles.live_count &&
                run->profiles.count == space->profile_ids.count,
            "the profiles that are listed are those that voices have");
    CHECK(check_bounds(&space->default_profile));
    if (space->next_hrtf_resource) {
        CHECK(bell_validate_countdown(run, &space->head_wait));
        CHECK(bell_validate_owned(run, space->next_hrtf_resource, RESOURCE_HRTF));
    }
    return bell_validate_owned(run, space->hrtf_resource, RESOURCE_HRTF);
}

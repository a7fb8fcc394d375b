// The "profiles" of a bank. The engine has no names for them: whatever names one gets a copy.
#include "documents/bank/revision.h"

static void check_profile(const field *at);

const field_shape bell_profile_shape = {
    "profile",
    RULES({"planar", RULE_FLOAT, FROM(2 * MIN_DISTANCE, BELL_MAX_COORDINATE)},
          {OPTIONS(bell_profile_table)}, ),
    .check = check_profile,
};

bell_profile bell_profile_from(const bell_value *object) {
    const double range = bell_number_in(object, "planar", 0);
    bell_profile profile = range > 0 ? bell_profile_planar((float)range) : bell_profile_defaults();
    bell_shape_read(object, &bell_profile_shape, &profile);
    return profile;
}

static void check_profile(const field *at) {
    bell_check_definition(at, "profile", NULL);
    const bell_profile profile = bell_profile_from(at->value);
    bell_spatial_mix mix = {.size = sizeof mix};
    bell_error error;
    if (bell_compute_spatial_mix(NULL, &(bell_source){0}, &profile, &mix, &error) != BELL_OK)
        bell_complain_of(at, &error);
    bell_warn_of_idle_profile(at, &profile);
}

void bell_check_profile_name(const field *at) {
    bell_check_reference(at, "profiles", "profile", NULL);
}

const bell_profile *bell_read_profile(const field *name, bell_profile *profile) {
    if (!bell_value_get_string(name->value))
        return NULL;
    *profile = bell_profile_from(
        bell_revision_look_up(bell_revision_of(name), "profiles", bell_value_get_string(name->value)));
    return profile;
}

const bank_section bell_profiles_section = {
    .rule = {"profiles", RULE_MAP, OF(.kind = RULE_OBJECT, .shape = &bell_profile_shape)},
};

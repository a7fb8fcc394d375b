// The "profiles" of a bank. The engine has no names for them: whatever names one gets a copy.
#include "documents/bank/revision.h"

#define AT(member) STORED_IN(bell_profile, member)
#define DISTANCE(lowest) FROM(lowest, BELL_MAX_COORDINATE)

const char *const bell_panning_names[] = {"inherit", "hrtf", "equal_power", "planar", NULL};

static void check_profile(const field *at);

const field_shape bell_profile_shape = {
    "profile",
    RULES({"planar", RULE_FLOAT, DISTANCE(1e-6)},
          {"curve", RULE_CHOICE, AT(curve), AMONG("inverse", "linear", "exponential", "power")},
          {"reference_distance", RULE_FLOAT, AT(reference_distance), DISTANCE(0)},
          {"max_distance", RULE_FLOAT, AT(max_distance), DISTANCE(1e-6)},
          {"rolloff", RULE_FLOAT, AT(rolloff), FROM(0, 100)},
          {"cone_inner", RULE_FLOAT, AT(cone_inner_degrees), FROM(0, 360)},
          {"cone_outer", RULE_FLOAT, AT(cone_outer_degrees), FROM(0, 360)},
          {"cone_outer_gain", RULE_FLOAT, AT(cone_outer_gain), FROM(0, 1)},
          {"panning", RULE_CHOICE, AT(panning), .choices = bell_panning_names},
          {"head_radius", RULE_FLOAT, AT(head_radius), DISTANCE(0)},
          {"pan_width", RULE_FLOAT, AT(pan_width), DISTANCE(1e-6)},
          {"max_pan", RULE_FLOAT, AT(max_pan), FROM(0, 1)},
          {"muffle_distance", RULE_FLOAT, AT(muffle_distance), DISTANCE(0)},
          {"muffle_near_hz", RULE_FLOAT, AT(muffle_near_hz), FROM(10, 96000)},
          {"muffle_far_hz", RULE_FLOAT, AT(muffle_far_hz), FROM(10, 96000)},
          {"doppler", RULE_FLOAT, AT(doppler_factor), FROM(0, 100)},
          {"speed_of_sound", RULE_FLOAT, AT(speed_of_sound), DISTANCE(1e-6)},
          {"occluded_gain", RULE_FLOAT, AT(occluded_gain), FROM(0, 1)},
          {"occluded_hz", RULE_FLOAT, AT(occluded_hz), FROM(10, 20000)}, ),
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

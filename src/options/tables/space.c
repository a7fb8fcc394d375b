// The listener and spatial profiles.
#include "options/tables.h"
#include "options/unrolled.h"

#include <bellcote/space.h>

#define AT(member) OPTION_AT(bell_listener, member)
static const option listener_rows[] = {
    {AT(position), "position", WITHIN(COORDINATE_RANGE)},
    {AT(forward), "forward", WITHIN(COORDINATE_RANGE), .initial_value = &(const bell_vec3){0, 0, -1}},
    {AT(up), "up", WITHIN(COORDINATE_RANGE), .initial_value = &(const bell_vec3){0, 1, 0}},
    {AT(velocity), "velocity", WITHIN(COORDINATE_RANGE)},
};

const option_table bell_listener_table = {OPTION_TABLE(bell_listener, listener_rows)};

#undef AT
#define AT(member) OPTION_AT(bell_profile, member)
static const option profile_rows[] = {
    {AT(curve), "curve", AMONG("inverse", "linear", "exponential", "power")},
    {AT(reference_distance), "reference_distance", WITHIN(DISTANCE_RANGE), .initial = 1},
    {AT(max_distance), "max_distance", WITHIN(DIVISOR_RANGE), .initial = 10000},
    {AT(rolloff), "rolloff", FROM(0, 100), .initial = 1},
    {AT(cone_inner_degrees), "cone_inner", FROM(0, 360), .initial = 360},
    {AT(cone_outer_degrees), "cone_outer", FROM(0, 360), .initial = 360},
    {AT(cone_outer_gain), "cone_outer_gain", WITHIN(UNIT_RANGE)},
    {AT(panning), "panning", CHOICES(bell_panning_names)},
    {AT(head_radius), "head_radius", WITHIN(DISTANCE_RANGE), .initial = 0.1f},
    {AT(pan_width), "pan_width", WITHIN(DIVISOR_RANGE), .initial = 1},
    {AT(max_pan), "max_pan", WITHIN(UNIT_RANGE), .initial = 0.8f},
    {AT(muffle_distance), "muffle_distance", WITHIN(DISTANCE_RANGE)},
    {AT(muffle_near_hz), "muffle_near_hz", FROM(10, MAX_FILTER_HZ), .initial = 18000},
    {AT(muffle_far_hz), "muffle_far_hz", FROM(10, MAX_FILTER_HZ), .initial = 1800},
    {AT(doppler_factor), "doppler", FROM(0, 100)},
    {AT(speed_of_sound), "speed_of_sound", WITHIN(DIVISOR_RANGE), .initial = 343},
    {AT(occluded_gain), "occluded_gain", WITHIN(UNIT_RANGE), .initial = 0.25f},
    {AT(occluded_hz), "occluded_hz", FROM(10, 20000), .initial = 800},
};

const option_table bell_profile_table = {OPTION_TABLE(bell_profile, profile_rows)};

void bell_listener_init(bell_listener *listener, size_t size) {
    bell_options_fill_unrolled(&bell_listener_table, listener, size);
}

bell_result bell_listener_check_ranges(const bell_listener *listener, bell_error *error) {
    return bell_options_check_unrolled(&bell_listener_table, listener, error);
}

void bell_profile_init(bell_profile *profile, size_t size) {
    bell_options_fill_unrolled(&bell_profile_table, profile, size);
}

bell_result bell_profile_check_ranges(const bell_profile *profile, bell_error *error) {
    return bell_options_check_unrolled(&bell_profile_table, profile, error);
}

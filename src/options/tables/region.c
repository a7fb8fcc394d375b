// The options of a region.
#include "options/tables.h"

#include <bellcote/region.h>

// Any size above 0, since the transform may scale it up.
#define SIZE_RANGE FLT_MIN, BELL_MAX_COORDINATE

#define AT(member) OPTION_AT(bell_region_options, member)
static const option rows[] = {
    {AT(shape), "shape", AMONG("box", "sphere")},
    {AT(bus), "bus", .form = OPTION_BUS_NAME},
    {AT(from), "from", .form = OPTION_BUS_NAME},
    {AT(values), "listener"},
    {AT(transform), "transform"},
    {AT(value_count), .form = OPTION_COUNT, FROM(0, BELL_MAX_SNAPSHOT_VALUES)},
    {AT(priority), "priority", WITHIN(PRIORITY_RANGE)},
    {AT(half_size), "half_size", WITHIN(SIZE_RANGE), .initial_value = &(const bell_vec3){1, 1, 1}},
    {AT(radius), "radius", WITHIN(SIZE_RANGE), .initial = 1},
    {AT(blend_distance), "blend", WITHIN(DISTANCE_RANGE), .initial = 0.25f},
    {AT(nested), "nested", .form = OPTION_FLAG},
    {AT(enabled), "enabled", .form = OPTION_FLAG, .initial = true},
    {AT(reserved), .form = OPTION_RESERVED},
};

const option_table bell_region_table = {OPTION_TABLE(bell_region_options, rows)};

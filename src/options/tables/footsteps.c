// The options of the footsteps, and of one step.
#include "options/tables.h"

#include <bellcote/footsteps.h>

#define AT(member) OPTION_AT(bell_footsteps_options, member)
static const option footsteps_rows[] = {
    {AT(sound_count), .form = OPTION_COUNT, FROM(0, BELL_MAX_STEP_SOUNDS)},
    {AT(sounds), "surfaces"},
    {AT(fallback), "fallback"},
    {AT(gain), "gain", WITHIN(GAIN_RANGE), .initial = 0.5f},
    {AT(range), "range", WITHIN(DISTANCE_RANGE), .initial = 200},
};

const option_table bell_footsteps_table = {OPTION_TABLE(bell_footsteps_options, footsteps_rows)};

#undef AT
#define AT(member) OPTION_AT(bell_step_options, member)
static const option step_rows[] = {
    {AT(local), "local", .form = OPTION_FLAG},
    {AT(variant), "variant"},
    {AT(surface), "step"},
    {AT(gain), "gain", WITHIN(GAIN_RANGE), .initial = 1},
    {AT(rate), "rate", WITHIN(RATE_RANGE), .initial = 1},
};

const option_table bell_step_table = {OPTION_TABLE(bell_step_options, step_rows)};

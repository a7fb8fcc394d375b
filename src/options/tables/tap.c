// The options of a tap.
#include "options/tables.h"

#include <bellcote/tap.h>

#define AT(member) OPTION_AT(bell_tap_options, member)
static const option rows[] = {
    {AT(point), AMONG("after_effects", "before_effects")},
    {AT(channel), FROM(BELL_ALL_CHANNELS, BELL_MAX_CHANNELS - 1), .initial = BELL_ALL_CHANNELS},
    {AT(window_frames), FROM(32, 32768), .initial = 2048},
    {AT(smoothing), WITHIN(UNIT_RANGE), .initial = 0.8f},
    {AT(measure_loudness), .form = OPTION_FLAG},
    {AT(band_count), FROM(1, BELL_MAX_BANDS), .initial = 32},
    {AT(low_hz), FROM(1, 1e6), .initial = 20},
    {AT(high_hz), FROM(2, 1e6), .initial = 20000},
    {AT(floor_db), FROM(-300, 100), .initial = -70},
    {AT(ceiling_db), FROM(-299, 101)},
    {AT(attack_seconds), WITHIN(SECONDS_RANGE), .initial = 0.02f},
    {AT(release_seconds), WITHIN(SECONDS_RANGE), .initial = 0.25f},
};

const option_table bell_tap_table = {OPTION_TABLE(bell_tap_options, rows)};

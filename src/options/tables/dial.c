// The options of a dial.
#include "options/tables.h"

#include <bellcote/dial.h>

#define AT(member) OPTION_AT(bell_dial_options, member)
static const option rows[] = {
    {AT(drive_count), .form = OPTION_COUNT, FROM(0, BELL_MAX_DRIVES)},
    {AT(drives), "drives"},
    {AT(value), "value", WITHIN(FLOAT_RANGE)},
    {AT(ease_seconds), "ease", WITHIN(SECONDS_RANGE)},
    {AT(states), "states"},
    {AT(state), "state", WITHIN(NAME_RANGE)},
    {AT(state_count), .form = OPTION_COUNT, FROM(0, BELL_MAX_STATES)},
    {AT(source), "source", AMONG("game", "distance", "age", "speed", "direction", "lfo", "envelope")},
    {AT(wave), "wave", AMONG("sine", "square", "triangle", "saw", "noise")},
    {AT(frequency_hz), "frequency", FROM(0, 10), .initial = 1},
    {AT(attack_seconds), "attack", WITHIN(SECONDS_RANGE)},
    {AT(decay_seconds), "decay", WITHIN(SECONDS_RANGE)},
    {AT(sustain), "sustain", WITHIN(UNIT_RANGE), .initial = 1},
    {AT(release_seconds), "release", WITHIN(SECONDS_RANGE)},
};

const option_table bell_dial_table = {OPTION_TABLE(bell_dial_options, rows)};

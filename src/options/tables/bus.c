// The options of a bus.
#include "options/tables.h"

#include <bellcote/bus.h>

#define AT(member) OPTION_AT(bell_bus_options, member)
static const option rows[] = {
    {AT(muted), "muted", .form = OPTION_FLAG},
    {AT(name), WITHIN(NAME_RANGE)},
    {AT(parent), "parent", .form = OPTION_BUS_NAME},
    {AT(sends), "sends"},
    {AT(effects), "effects"},
    {AT(send_count), .form = OPTION_COUNT, FROM(0, BELL_MAX_SENDS)},
    {AT(effect_count), .form = OPTION_COUNT, FROM(0, BELL_MAX_EFFECTS)},
    {AT(volume), "volume", WITHIN(GAIN_RANGE), .initial = 1},
    {AT(trim), "trim", WITHIN(GAIN_RANGE), .initial = 1},
    {AT(wet), "wet", WITHIN(GAIN_RANGE), .initial = 1},
    {AT(dry), "dry", WITHIN(GAIN_RANGE)},
};

const option_table bell_bus_table = {OPTION_TABLE(bell_bus_options, rows)};

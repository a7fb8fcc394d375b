// The options of a dial.
#include "options/tables.h"

#include <bellcote/dial.h>

#define AT(member) OPTION_AT(bell_dial_options, member)
static const option rows[] = {
    {AT(drive_count), .form = OPTION_COUNT, FROM(0, BELL_MAX_DRIVES)},
    {AT(drives), "drives"},
    {AT(value), "value", WITHIN(FLOAT_RANGE)},
    {AT(ease_seconds), "ease", WITHIN(SECONDS_RANGE)},
};

const option_table bell_dial_table = {OPTION_TABLE(bell_dial_options, rows)};

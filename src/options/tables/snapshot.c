// The options of a snapshot.
#include "options/tables.h"

#include <bellcote/snapshot.h>

#define AT(member) OPTION_AT(bell_snapshot_options, member)
static const option rows[] = {
    {AT(priority), "priority", WITHIN(PRIORITY_RANGE)},
    {AT(name), WITHIN(NAME_RANGE)},
    {AT(values), "buses"},
    {AT(value_count), .form = OPTION_COUNT, FROM(0, BELL_MAX_SNAPSHOT_VALUES)},
    {AT(weight), "weight", WITHIN(UNIT_RANGE)},
};

const option_table bell_snapshot_table = {OPTION_TABLE(bell_snapshot_options, rows)};

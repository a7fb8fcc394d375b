// The options of a clip that the game writes while it plays.
#include "options/tables.h"

#include <bellcote/stream.h>

#define MAX_CAPACITY_SECONDS 600.0

#define AT(member) OPTION_AT(bell_push_options, member)
static const option rows[] = {
    {AT(sample_rate), WITHIN(CLIP_RATE_RANGE), .initial = DEFAULT_SAMPLE_RATE},
    {AT(channel_count), WITHIN(CHANNEL_COUNT_RANGE), .initial = 1},
    {AT(capacity_seconds), FROM(0.1, MAX_CAPACITY_SECONDS), .initial = 1},
    {AT(start_seconds), FROM(0, MAX_CAPACITY_SECONDS / 2), .initial = 0.05f},
    {AT(reserved), .form = OPTION_RESERVED},
    {AT(name), WITHIN(NAME_RANGE)},
};

const option_table bell_push_table = {OPTION_TABLE(bell_push_options, rows)};

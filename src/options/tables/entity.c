// The options of an entity.
#include "options/tables.h"
#include "options/unrolled.h"

#include <bellcote/component.h>

#define AT(member) OPTION_AT(bell_entity_options, member)
static const option rows[] = {
    {AT(listener), "listener", .form = OPTION_FLAG},
    {AT(clip), "clip"},
    {AT(cue), "cue"},
    {AT(play), "source"},
    {AT(transform), "transform"},
    {AT(velocity), "velocity"},
    {AT(spatial), "spatial", .form = OPTION_FLAG, .initial = true},
    {AT(playing), "autoplay", .form = OPTION_FLAG},
    {AT(stop_seconds), "stop_fade", WITHIN(SECONDS_RANGE), .initial = BELL_SMOOTH},
    {AT(reserved), .form = OPTION_RESERVED},
};

const option_table bell_entity_table = {OPTION_TABLE(bell_entity_options, rows)};

void bell_entity_options_init(bell_entity_options *options, size_t size) {
    bell_options_fill_unrolled(&bell_entity_table, options, size);
}

bell_result bell_entity_options_check_ranges(const bell_entity_options *options, bell_error *error) {
    return bell_options_check_unrolled(&bell_entity_table, options, error);
}

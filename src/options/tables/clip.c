// The options of loading a clip.
#include "options/tables.h"

#include <bellcote/clip.h>

#define AT(member) OPTION_AT(bell_clip_options, member)
static const option rows[] = {
    {AT(background), "background", .form = OPTION_FLAG},
    {AT(name), WITHIN(NAME_RANGE)},
    {AT(edit)},
    {AT(user)},
    {AT(stream), "stream", .form = OPTION_FLAG},
    {AT(storage), "storage", CHOICES(bell_storage_names)},
    {AT(on_demand), "on_demand", .form = OPTION_FLAG},
    {AT(head_seconds), "head", FROM(0, 60), .initial = BELL_INHERIT},
};

const option_table bell_clip_table = {OPTION_TABLE(bell_clip_options, rows)};

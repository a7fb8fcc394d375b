// The options of finding the takes of cues.
#include "options/tables.h"

#include <bellcote/take.h>

#define AT(member) OPTION_AT(bell_take_options, member)
static const option rows[] = {
    {AT(file_count), .form = OPTION_COUNT, WITHIN(UINT32_RANGE)},
    {AT(files), "files"},
    {AT(folder), "folder", .form = OPTION_PATH},
    {AT(clean), "clean", .form = OPTION_FLAG},
    {AT(background), "background", .form = OPTION_FLAG, .initial = true},
    {AT(storage), "storage", CHOICES(bell_storage_names)},
    {AT(reserved), .form = OPTION_RESERVED},
};

const option_table bell_take_table = {OPTION_TABLE(bell_take_options, rows)};

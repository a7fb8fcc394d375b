// The options of the dialogue, of a line, and of one saying of it.
#include "options/tables.h"

#include <bellcote/dialogue.h>

#define AT(member) OPTION_AT(bell_dialogue_options, member)
static const option dialogue_rows[] = {
    {AT(voice_priority), "voice_priority", WITHIN(PRIORITY_RANGE), .initial = 1000},
    {AT(language), "language"},
    {AT(fallback), "fallback"},
    {AT(bus), "bus", .form = OPTION_BUS_NAME, WITHIN(NAME_RANGE)},
    {AT(profile), "profile"},
    {AT(gap_seconds), "gap", WITHIN(SECONDS_RANGE)},
    {AT(fade_seconds), "fade", WITHIN(SECONDS_RANGE), .initial = 0.05f},
};

const option_table bell_dialogue_table = {OPTION_TABLE(bell_dialogue_options, dialogue_rows)};

#undef AT
#define AT(member) OPTION_AT(bell_line_options, member)
static const option line_rows[] = {
    {AT(marker_count), .form = OPTION_COUNT, FROM(0, BELL_MAX_MARKERS)},
    {AT(language)},
    {AT(file), "file", .form = OPTION_PATH},
    {AT(sound), "sound", WITHIN(NAME_RANGE)},
    {AT(markers), "markers"},
    {AT(text)},
    {AT(speaker), "speaker", WITHIN(NAME_RANGE)},
    {AT(queue), "queue", WITHIN(NAME_RANGE)},
    {AT(bus), "bus", .form = OPTION_BUS_NAME, WITHIN(NAME_RANGE)},
    {AT(priority), "priority", WITHIN(PRIORITY_RANGE)},
    {AT(interrupt), "interrupt", .form = OPTION_FLAG},
    {AT(expiry_seconds), "expiry", WITHIN(SECONDS_RANGE), .initial = BELL_INHERIT},
    {AT(gain), "gain", WITHIN(GAIN_RANGE), .initial = 1},
    {AT(storage), "storage", CHOICES(bell_storage_names)},
    {AT(reserved), .form = OPTION_RESERVED},
};

const option_table bell_line_table = {OPTION_TABLE(bell_line_options, line_rows)};

#undef AT
#define AT(member) OPTION_AT(bell_say_options, member)
static const option say_rows[] = {
    {AT(priority), "priority", WITHIN(PRIORITY_RANGE)},
    {AT(queue), "queue", WITHIN(NAME_RANGE)},
    {AT(profile), "profile"},
    {AT(bus), "bus"},
    {AT(user_data), "user_data", WITHIN(UINT64_RANGE)},
    {AT(start_frame), WITHIN(FRAME_RANGE)},
    {AT(interrupt), "interrupt", .form = OPTION_FLAG},
    {AT(expiry_seconds), "expiry", WITHIN(SECONDS_RANGE), .initial = BELL_INHERIT},
    {AT(gain), "gain", WITHIN(GAIN_RANGE), .initial = 1},
    {AT(has_position), .form = OPTION_FLAG},
    {AT(position), "position", WITHIN(COORDINATE_RANGE)},
    {AT(reserved), .form = OPTION_RESERVED},
};

const option_table bell_say_table = {OPTION_TABLE(bell_say_options, say_rows)};

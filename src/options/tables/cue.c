// The options of a cue, and among them the rules that it inherits.
#include "options/tables.h"
#include "options/unrolled.h"

#include <bellcote/bus.h>
#include <bellcote/cue.h>

#define VOICE_COUNT_RANGE 0, BELL_MAX_VOICES

#define AT(member) OPTION_AT(bell_cue_options, member)
static const option rule_rows[] = {
    {AT(profile), "profile"},
    {AT(cooldown_seconds), "cooldown", WITHIN(SECONDS_RANGE), .initial = BELL_INHERIT},
    {AT(pitch_jitter), "pitch_jitter", FROM(0, 0.9), .initial = BELL_INHERIT},
    {AT(gain_jitter), "gain_jitter", WITHIN(UNIT_RANGE), .initial = BELL_INHERIT},
    {AT(max_instances), "max_instances", WITHIN(VOICE_COUNT_RANGE), .initial = BELL_INHERIT},
    {AT(overflow), "overflow", AMONG("inherit", "drop", "steal"), .initial = BELL_OVERFLOW_INHERIT},
    {AT(mix_limit), "mix_limit", WITHIN(VOICE_COUNT_RANGE), .initial = BELL_INHERIT},
    {AT(minor_mix_limit), "minor_mix_limit", WITHIN(VOICE_COUNT_RANGE), .initial = BELL_INHERIT},
    {AT(range), "range", WITHIN(DISTANCE_RANGE), .initial = BELL_INHERIT},
    {AT(max_seconds), "max_seconds", WITHIN(SECONDS_RANGE), .initial = BELL_INHERIT},
    {AT(max_fade_seconds), "max_fade", WITHIN(SECONDS_RANGE), .initial = BELL_INHERIT},
    {AT(remote_gain), "remote_gain", WITHIN(GAIN_RANGE), .initial = BELL_INHERIT},
    {AT(max_gain), "max_gain", WITHIN(GAIN_RANGE), .initial = BELL_INHERIT},
};

const option_table bell_rule_table = {OPTION_TABLE(bell_cue_options, rule_rows)};

static const option cue_rows[] = {
    {AT(take_count), .form = OPTION_COUNT, FROM(0, BELL_MAX_TAKES)},
    {AT(bus), "bus", .initial_value = &bell_sfx_bus},
    {AT(takes), "takes"},
    {AT(recipe), "recipe"},
    {AT(sound), "sound"},
    {AT(reserved_pointer), .form = OPTION_RESERVED},
    {AT(sends), "sends"},
    {AT(send_count), .form = OPTION_COUNT, FROM(0, BELL_MAX_VOICE_SENDS)},
    {AT(reserved_word), .form = OPTION_RESERVED},
    {AT(gain), "gain", WITHIN(GAIN_RANGE), .initial = 1},
    {AT(take_gain), "take_gain", WITHIN(GAIN_RANGE), .initial = 1},
    {AT(rate), "rate", WITHIN(RATE_RANGE), .initial = 1},
    {AT(priority), "priority", WITHIN(PRIORITY_RANGE)},
    {AT(loop), "loop", .form = OPTION_FLAG},
    {AT(minor), "minor", .form = OPTION_FLAG},
};

const option_table bell_cue_table = {OPTION_TABLE(bell_cue_options, cue_rows), .rest = &bell_rule_table};

UNROLLED void inherit(const option *row, char *own, const char *base) {
    char inherited[sizeof(uint64_t)];
    store_default(row, inherited);
    if (memcmp(own, inherited, row->byte_count) == 0)
        memcpy(own, base, row->byte_count);
}

bell_cue_options bell_cue_inherit(const bell_cue_options *own, const bell_cue_options *base) {
    bell_cue_options merged = *own;
    UNROLL_ROWS
    for (uint32_t i = 0; i < bell_rule_table.row_count; i++)
        inherit(&rule_rows[i], (char *)&merged + rule_rows[i].offset,
                (const char *)base + rule_rows[i].offset);
    return merged;
}

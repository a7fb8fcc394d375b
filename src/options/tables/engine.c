// The options of an engine.
#include "options/tables.h"

#include <bellcote/engine.h>

#define AT(member) OPTION_AT(bell_engine_options, member)
static const option rows[] = {
    {AT(output), AMONG("device", "callback", "offline"), .initial = BELL_OUTPUT_DEVICE},
    {AT(sample_rate), "rate", WITHIN(ENGINE_RATE_RANGE), .initial = DEFAULT_SAMPLE_RATE},
    {AT(channel_count), "channels", WITHIN(CHANNEL_COUNT_RANGE), .initial = 2},
    {AT(allocator)},
    {AT(file_system)},
    {AT(max_clip_bytes), WITHIN(UINT64_RANGE), .initial = 1024.0 * MEBIBYTE},
    {AT(max_clips), "max_clips", FROM(0, 1 << 20), .initial = 1 << 17},
    {AT(max_waiting_voices), "max_waiting_voices", WITHIN(UINT32_RANGE), .initial = 1 << 16},
    {AT(isa), CHOICES(bell_isa_names)},
    {AT(latency_seconds), FROM(0, 1), .initial = 0.025f},
    {AT(max_effect_bytes), WITHIN(UINT64_RANGE), .initial = DEFAULT_EFFECT_MEBIBYTES * (double)MEBIBYTE},
    {AT(limiter), "limiter", AMONG("auto", "on", "off")},
    {AT(reserved), .form = OPTION_RESERVED},
    {AT(single_threaded_files), .form = OPTION_FLAG},
    {AT(file_seconds), FROM(0, 1), .initial = 0.001f},
};

const option_table bell_engine_table = {OPTION_TABLE(bell_engine_options, rows)};

// The options of recording a capture, and of replaying one.
#include "options/tables.h"

#include <bellcote/capture.h>

#define AT(member) OPTION_AT(bell_capture_options, member)
static const option capture_rows[] = {
    {AT(include_microphone), .form = OPTION_FLAG},
    {AT(max_file_bytes), FROM(4096, 0x1p64), .initial = 4096.0 * MEBIBYTE},
    {AT(max_backlog_bytes), WITHIN(UINT64_RANGE), .initial = 512.0 * MEBIBYTE},
    {AT(buffer_bytes), FROM(MEBIBYTE, 1024.0 * MEBIBYTE), .initial = 16.0 * MEBIBYTE},
    {AT(max_tail_bytes), WITHIN(UINT64_RANGE), .initial = 32.0 * MEBIBYTE},
    {AT(write)},
    {AT(user)},
};

const option_table bell_capture_table = {OPTION_TABLE(bell_capture_options, capture_rows)};

#undef AT
#define AT(member) OPTION_AT(bell_replay_options, member)
static const option replay_rows[] = {
    {AT(isa), CHOICES(bell_isa_names)},
    {AT(max_bytes), WITHIN(UINT64_RANGE), .initial = 2048.0 * MEBIBYTE},
    {AT(allocator)},
    {AT(file_system)},
    {AT(on_play)},
    {AT(user)},
};

const option_table bell_replay_table = {OPTION_TABLE(bell_replay_options, replay_rows)};

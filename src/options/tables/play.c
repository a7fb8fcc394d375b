// The options of a play.
#include "options/tables.h"
#include "options/unrolled.h"

#include <bellcote/voice.h>

#define AT(member) OPTION_AT(bell_play_options, member)
static const option rows[] = {
    {AT(loop), "loop", .form = OPTION_FLAG},
    {AT(bus), "bus"},
    {AT(start_frame), WITHIN(FRAME_RANGE)},
    {AT(user_data), "user_data", WITHIN(UINT64_RANGE)},
    {AT(offset_seconds), "offset", WITHIN(CLIP_TIME_RANGE)},
    {AT(loop_start_seconds), "loop_start", WITHIN(CLIP_TIME_RANGE), .initial = BELL_CLIP_LOOP_POINT},
    {AT(loop_end_seconds), "loop_end", WITHIN(CLIP_TIME_RANGE), .initial = BELL_CLIP_LOOP_POINT},
    {AT(key), "key", WITHIN(NAME_RANGE)},
    {AT(profile), "profile"},
    {AT(gain), "gain", WITHIN(GAIN_RANGE), .initial = 1},
    {AT(rate), "rate", WITHIN(RATE_RANGE), .initial = 1},
    {AT(detune_cents), "detune", WITHIN(DETUNE_RANGE)},
    {AT(placement), AMONG("direct", "panned", "world")},
    {AT(pan), "pan", WITHIN(PAN_RANGE)},
    {AT(source.position), "position", WITHIN(COORDINATE_RANGE)},
    {AT(source.direction), "direction", WITHIN(COORDINATE_RANGE)},
    {AT(source.velocity), "velocity", WITHIN(COORDINATE_RANGE)},
    {AT(source.occlusion), "occlusion", WITHIN(UNIT_RANGE)},
    {AT(panning), "panning", CHOICES(bell_panning_names)},
    {AT(resampler), "resampler", AMONG("sinc", "cubic")},
    {AT(priority), "priority", WITHIN(PRIORITY_RANGE)},
    {AT(paused), "paused", .form = OPTION_FLAG},
    {AT(fade_in_seconds), "fade", WITHIN(SECONDS_RANGE)},
    {AT(fade_curve), "fade_curve", CHOICES(bell_fade_curve_names)},
    {AT(restart), "restart", .form = OPTION_FLAG},
    {AT(crossfade_seconds), "crossfade", WITHIN(SECONDS_RANGE), .initial = DEFAULT_CROSSFADE_SECONDS},
    {AT(crossfade_curve), "crossfade_curve", CHOICES(bell_fade_curve_names),
     .initial = BELL_FADE_EQUAL_POWER},
    {AT(wait_seconds), "wait", WITHIN(SECONDS_RANGE), .initial = 0.25f},
    {AT(keep_time), "keep_time", .form = OPTION_FLAG},
    {AT(local), "local", .form = OPTION_FLAG},
    {AT(minor), "minor", .form = OPTION_FLAG},
    {AT(range), "range", WITHIN(DISTANCE_RANGE)},
    {AT(max_seconds), "max_seconds", WITHIN(SECONDS_RANGE)},
    {AT(loop_mode), "loop_mode", CHOICES(bell_loop_mode_names), .initial = BELL_LOOP_AUTO},
    {AT(send_count), .form = OPTION_COUNT, FROM(0, BELL_MAX_VOICE_SENDS)},
    {AT(sends), "sends"},
    {AT(dials), "dials"},
    {AT(dial_count), .form = OPTION_COUNT, FROM(0, BELL_MAX_PLAY_DIALS)},
    {AT(reserved_word), .form = OPTION_RESERVED},
};

const option_table bell_play_table = {OPTION_TABLE(bell_play_options, rows)};

void bell_play_options_init(bell_play_options *options, size_t size) {
    bell_options_fill_unrolled(&bell_play_table, options, size);
}

bell_result bell_play_options_check_ranges(const bell_play_options *options, bell_error *error) {
    return bell_options_check_unrolled(&bell_play_table, options, error);
}

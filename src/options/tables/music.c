// The options of a track, of a transition, and of playing a track.
#include "options/tables.h"

#include <bellcote/music.h>

// As long as the label of a file's marker can be.
#define MARKER_RANGE 1, sizeof(((bell_marker *)0)->label) - 1

static const char *const sync_names[] = {"now", "beat", "bar", "marker", "end", NULL};

#define AT(member) OPTION_AT(bell_track_options, member)
static const option track_rows[] = {
    {AT(stem_count), .form = OPTION_COUNT, FROM(1, BELL_MAX_STEMS)},
    {AT(source)},
    {AT(stems), "stems"},
    {AT(beats_per_minute), "bpm", FROM(1, 1000)},
    {AT(first_beat_seconds), "first_beat", WITHIN(CLIP_TIME_RANGE)},
    {AT(loop_start_seconds), "loop_start", WITHIN(CLIP_TIME_RANGE), .initial = BELL_CLIP_LOOP_POINT},
    {AT(loop_end_seconds), "loop_end", WITHIN(CLIP_TIME_RANGE), .initial = BELL_CLIP_LOOP_POINT},
    {AT(beats_per_bar), "beats_per_bar", FROM(1, 1024), .initial = 4},
    {AT(loop), "loop", .form = OPTION_FLAG, .initial = true},
    {AT(gain), "gain", WITHIN(GAIN_RANGE), .initial = 1},
    {AT(loop_mode), "loop_mode", CHOICES(bell_loop_mode_names), .initial = BELL_LOOP_AUTO},
    {AT(intro)},
    {AT(stem_intros)},
    {AT(markers), "markers"},
    {AT(exit_marker), "exit_marker", WITHIN(MARKER_RANGE)},
    {AT(transitions), "transitions"},
    {AT(playlist), "playlist"},
    {AT(stem_intro_count), .form = OPTION_COUNT, FROM(0, BELL_MAX_STEMS)},
    {AT(marker_count), .form = OPTION_COUNT, FROM(0, BELL_MAX_MARKERS)},
    {AT(transition_count), .form = OPTION_COUNT, FROM(0, BELL_MAX_TRANSITIONS)},
    {AT(playlist_count), .form = OPTION_COUNT, FROM(0, BELL_MAX_PLAYLIST_TRACKS)},
    {AT(shuffle), "shuffle", .form = OPTION_FLAG},
    {AT(gap_seconds), "gap", WITHIN(SECONDS_RANGE)},
    {AT(crossfade_seconds), "crossfade", WITHIN(SECONDS_RANGE)},
    {AT(storage), "storage", CHOICES(bell_storage_names)},
    {AT(bus), "bus"},
};

const option_table bell_track_table = {OPTION_TABLE(bell_track_options, track_rows)};

#undef AT
#define AT(member) OPTION_AT(bell_transition, member)
static const option transition_rows[] = {
    {AT(sync), "sync", CHOICES(sync_names)},
    {AT(to), "to"},
    {AT(from), "from"},
    {AT(marker), "marker", WITHIN(MARKER_RANGE)},
    {AT(bridge), "bridge"},
    {AT(entry_marker), "entry_marker", WITHIN(MARKER_RANGE)},
    {AT(crossfade_seconds), "crossfade", WITHIN(SECONDS_RANGE), .initial = DEFAULT_CROSSFADE_SECONDS},
    {AT(fade_in_seconds), "fade_in", WITHIN(SECONDS_RANGE), .initial = BELL_INHERIT},
    {AT(crossfade_curve), "crossfade_curve", CHOICES(bell_fade_curve_names),
     .initial = BELL_FADE_EQUAL_POWER},
    {AT(reserved), .form = OPTION_RESERVED},
};

const option_table bell_transition_table = {OPTION_TABLE(bell_transition, transition_rows)};

#undef AT
#define AT(member) OPTION_AT(bell_music_options, member)
static const option music_rows[] = {
    {AT(sync), "sync", CHOICES(sync_names)},
    {AT(bus), "bus"},
    {AT(start_frame), FROM(0, 0x1p48)},
    {AT(offset_seconds), "offset", WITHIN(CLIP_TIME_RANGE)},
    {AT(gain), "gain", WITHIN(GAIN_RANGE), .initial = 1},
    {AT(crossfade_seconds), "crossfade", WITHIN(SECONDS_RANGE), .initial = DEFAULT_CROSSFADE_SECONDS},
    {AT(fade_in_seconds), "fade_in", WITHIN(SECONDS_RANGE), .initial = BELL_INHERIT},
    {AT(crossfade_curve), "crossfade_curve", CHOICES(bell_fade_curve_names),
     .initial = BELL_FADE_EQUAL_POWER},
    {AT(loop), "loop", .form = OPTION_FLAG, .initial = true},
    {AT(restart), "restart", .form = OPTION_FLAG},
    {AT(background), "background", .form = OPTION_FLAG},
    {AT(priority), "priority", WITHIN(PRIORITY_RANGE), .initial = INT32_MAX},
    {AT(marker), "marker", WITHIN(MARKER_RANGE)},
    {AT(entry_marker), "entry_marker", WITHIN(MARKER_RANGE)},
    {AT(bridge), "bridge"},
    {AT(first_track), "first_track"},
    {AT(ignore_transitions), "ignore_transitions", .form = OPTION_FLAG},
    {AT(reserved), .form = OPTION_RESERVED},
};

const option_table bell_music_table = {OPTION_TABLE(bell_music_options, music_rows)};

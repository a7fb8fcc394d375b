// Checks the description of a track.
#include "kits/music/music.h"

#include "options/tables.h"

#include <string.h>

#define REFUSE(hint, ...) BELL_FAIL(bell_kit_error(engine), BELL_ERROR_ARGUMENT, hint, __VA_ARGS__)

static bell_result check_source(bell_engine *engine, const char *what, const char *source) {
    BELL_TRY(bell_check_given(bell_kit_error(engine), what, source));
    return *source ? BELL_OK : REFUSE(NULL, "%s is empty", what);
}

static bell_result check_optional(bell_engine *engine, const char *what, const char *source) {
    return source ? check_source(engine, what, source) : BELL_OK;
}

static bell_result check_list(bell_engine *engine, const char *what, const void *items,
                              const char *count_name, uint32_t count, uint32_t limit) {
    BELL_TRY(bell_check_range(bell_kit_error(engine), count_name, count, 0, limit));
    return count ? bell_check_given(bell_kit_error(engine), what, items) : BELL_OK;
}

static bell_result check_stem(bell_engine *engine, const bell_track_options *track, uint32_t index) {
    const bell_stem *stems = track->stems;
    BELL_TRY(check_source(engine, "source", stems[index].source));
    BELL_TRY(check_optional(engine, "its intro", track->stem_intro_count ? track->stem_intros[index] : NULL));
    for (uint32_t i = 0; i < index; i++)
        if (strcmp(stems[i].name, stems[index].name) == 0)
            return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_EXISTS, NULL,
                             "an earlier stem has that name");
    return bell_check_range(bell_kit_error(engine), "gain", stems[index].gain, GAIN_RANGE);
}

static bell_result check_stems(bell_engine *engine, const bell_track_options *track) {
    BELL_TRY(check_list(engine, "stems", track->stems, "stem_count", track->stem_count, BELL_MAX_STEMS));
    BELL_TRY(check_list(engine, "stem_intros", track->stem_intros, "stem_intro_count",
                        track->stem_intro_count, BELL_MAX_STEMS));
    if (track->stem_intro_count && track->stem_intro_count != track->stem_count)
        return REFUSE(NULL, "it has %u stems, but %u intros for them", track->stem_count,
                      track->stem_intro_count);
    if (track->intro && !track->source)
        return REFUSE("Give each stem an intro of its own.", "an intro is for a track of one source");
    for (uint32_t i = 0; i < track->stem_count; i++) {
        BELL_TRY(bell_music_check_name(engine, "a stem's name", track->stems[i].name));
        BELL_TRY(bell_kit_blame(engine, "stem", track->stems[i].name, check_stem(engine, track, i)));
    }
    return BELL_OK;
}

static bell_result check_playlist(bell_engine *engine, const bell_track_options *track) {
    BELL_TRY(check_list(engine, "playlist", (const void *)track->playlist, "playlist_count",
                        track->playlist_count, BELL_MAX_PLAYLIST_TRACKS));
    for (uint32_t i = 0; i < track->playlist_count; i++)
        BELL_TRY(check_source(engine, "a track of the playlist", track->playlist[i]));
    if (!track->playlist_count && (track->shuffle || track->gap_seconds > 0 || track->crossfade_seconds > 0))
        return REFUSE(NULL, "a shuffle, a gap and a crossfade are for a playlist");
    if (track->gap_seconds > 0 && track->crossfade_seconds > 0)
        return REFUSE(NULL, "a playlist has either a gap or a crossfade");
    if (track->playlist_count && (track->beats_per_minute != 0 || track->marker_count || track->exit_marker))
        return REFUSE("Give them to its tracks.", "a playlist has no tempo or markers of its own");
    return BELL_OK;
}

bell_result bell_music_check_bus(bell_engine *engine, bell_bus bus) {
    if (bus.id && !bell_bus_get_name(engine, bus))
        return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_STALE, NULL, "the bus is gone");
    return BELL_OK;
}

bell_result bell_sync_settle(bell_engine *engine, bell_sync *sync, const char *marker) {
    if (marker && *sync != BELL_SYNC_NOW && *sync != BELL_SYNC_MARKER)
        return REFUSE("Leave the sync out.",
                      "a change cannot wait for both the marker \"%s\" and another sync", marker);
    *sync = marker ? BELL_SYNC_MARKER : *sync;
    return BELL_OK;
}

// The game's transitions lie as far apart as its headers made them.
static const bell_transition *given_transition(const bell_track_options *track, uint32_t index) {
    return (const void *)((const char *)track->transitions + (size_t)index * track->transitions->size);
}

bell_result bell_track_read_transition(bell_engine *engine, const bell_track_options *track, uint32_t index,
                                       bell_transition *transition) {
    BELL_TRY(bell_options_read(&bell_transition_table, transition, given_transition(track, index),
                               bell_kit_error(engine)));
    if (!transition->to == !transition->from)
        return REFUSE("The track that has it is the other end.", "a transition needs either a to or a from");
    BELL_TRY(check_optional(engine, "to", transition->to));
    BELL_TRY(check_optional(engine, "from", transition->from));
    BELL_TRY(check_optional(engine, "bridge", transition->bridge));
    return bell_sync_settle(engine, &transition->sync, transition->marker);
}

static bool is_same_name(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

static bell_result check_transitions(bell_engine *engine, const bell_track_options *track) {
    BELL_TRY(check_list(engine, "transitions", track->transitions, "transition_count",
                        track->transition_count, BELL_MAX_TRANSITIONS));
    for (uint32_t i = 0; i < track->transition_count; i++) {
        bell_transition one;
        BELL_TRY(bell_track_read_transition(engine, track, i, &one));
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (is_same_name(one.to, given_transition(track, earlier)->to) ||
                is_same_name(one.from, given_transition(track, earlier)->from))
                return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_EXISTS, NULL,
                                 "it has two transitions %s \"%s\"", one.to ? "to" : "from",
                                 one.to ? one.to : one.from);
    }
    return BELL_OK;
}

bell_result bell_track_check(bell_engine *engine, const bell_track_options *track) {
    const double start = track->loop_start_seconds, end = track->loop_end_seconds;
    BELL_TRY(bell_options_check(&bell_track_table, track, bell_kit_error(engine)));
    if (end != BELL_CLIP_LOOP_POINT && start > 0)
        BELL_TRY(bell_check_range(bell_kit_error(engine), "loop_end_seconds", end, start, MAX_CLIP_SECONDS));
    if (!!track->source + !!track->stem_count + !!track->playlist_count != 1)
        return REFUSE(NULL, "it needs either a source or stems or a playlist");
    BELL_TRY(check_optional(engine, "source", track->source));
    BELL_TRY(check_optional(engine, "intro", track->intro));
    BELL_TRY(bell_music_check_bus(engine, track->bus));
    BELL_TRY(check_stems(engine, track));
    BELL_TRY(check_playlist(engine, track));
    BELL_TRY(bell_timed_markers_check(track->markers, track->marker_count,
                                      track->beats_per_minute != 0 ? track->beats_per_bar : 0,
                                      bell_kit_error(engine)));
    return check_transitions(engine, track);
}

// A performance's markers: those that its track declares, and those of its files.
#include "kits/music/music.h"

#include "base/spelling.h"

#include <string.h>

typedef void marker_visitor(const char *name, double seconds, void *user);

static void visit_markers(bell_engine *engine, const performance *piece, marker_visitor *visit, void *user) {
    const bell_track_options *track = &bell_track_newest(engine, piece->track)->options;
    for (uint32_t i = 0; i < track->marker_count; i++)
        visit(track->markers[i].label, track->markers[i].seconds, user);
    EACH_VOICE (stem, piece) {
        bell_clip_info clip = {.size = sizeof clip};
        if (!stem->clip.id || bell_clip_get_info(engine, stem->clip, &clip) != BELL_OK)
            continue;
        const double from = stem->is_intro ? 0 : piece->intro_seconds;
        for (uint32_t i = 0; i < clip.marker_count; i++)
            visit(clip.markers[i].label, from + (double)clip.markers[i].frame / clip.sample_rate, user);
    }
}

typedef struct marker_search {
    const char *name;
    double from, found;
} marker_search;

static void keep_first(const char *name, double seconds, void *user) {
    marker_search *search = user;
    if (seconds >= search->from && seconds < search->found &&
        (!search->name || strcmp(name, search->name) == 0))
        search->found = seconds;
}

double bell_performance_find_marker(bell_engine *engine, const performance *piece, const char *name,
                                    double seconds) {
    marker_search search = {name, seconds, MUSIC_NEVER};
    visit_markers(engine, piece, keep_first, &search);
    return search.found;
}

static void offer_name(const char *name, double seconds, void *search) {
    (void)seconds;
    if (*name)
        bell_spelling_offer(search, name, bell_name_sketch(name));
}

bell_result bell_performance_need_marker(bell_engine *engine, const performance *piece, const char *name,
                                         double *seconds, bell_error *error) {
    *seconds = bell_performance_find_marker(engine, piece, name, 0);
    if (*seconds != MUSIC_NEVER)
        return BELL_OK;
    spelling_search search = {.name = name, .sketch = bell_name_sketch(name)};
    visit_markers(engine, piece, offer_name, &search);
    return BELL_FAIL_UNKNOWN(error, "Put it in the file, or among the track's markers.", "marker", name,
                             bell_spelling_nearest(&search));
}

static uint32_t first_from(const bell_track_options *track, double seconds) {
    uint32_t low = 0, high = track->marker_count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (track->markers[middle].seconds < seconds)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Moves a cursor past the next of the track's own markers and returns that, or NULL if none will be played.
static const bell_timed_marker *step(const performance *piece, const bell_track_options *track,
                                     marker_cursor *at) {
    const double start = piece->loop_start_seconds, end = bell_performance_pass_end(piece);
    const double last = piece->loops_early ? end + MUSIC_SEAM_SECONDS : MUSIC_NEVER;
    uint32_t index = first_from(track, at->seconds) + at->tie_count;
    if (piece->options.loop && (index >= track->marker_count || track->markers[index].seconds > last)) {
        *at = (marker_cursor){.lapped = at->lapped + end - start, .seconds = start - 0.5 / piece->rate};
        index = first_from(track, at->seconds);
    }
    if (index >= track->marker_count || track->markers[index].seconds > last)
        return NULL;
    at->seconds = track->markers[index].seconds;
    at->tie_count = index + 1 - first_from(track, at->seconds);
    return &track->markers[index];
}

void bell_performance_rewind_markers(performance *piece) {
    const double offset = piece->options.offset_seconds, within = bell_performance_wrap(piece, offset);
    piece->markers = (marker_cursor){.lapped = offset - within, .seconds = within - 0.5 / piece->rate};
}

bool bell_performance_take_marker(bell_engine *engine, performance *piece, bell_event *event) {
    const bell_track_options *track = piece->track ? &bell_track_newest(engine, piece->track)->options : NULL;
    const double now = fmin(bell_performance_now(engine, piece), piece->held_frame);
    marker_cursor at = piece->markers;
    const bell_timed_marker *marker;
    while (track && (marker = step(piece, track, &at))) {
        const double seconds = fmin(marker->seconds, bell_performance_pass_end(piece));
        const double frame = floor(bell_performance_frame_at(piece, at.lapped + seconds) + 0.5);
        // One at the very end has no frame of its own to be mixed.
        const bool is_at_end = !piece->options.loop && seconds == piece->end_seconds;
        if (frame - is_at_end >= now || frame - is_at_end + 0.5 > piece->silent_frame)
            return false;
        piece->markers = at;
        // A new declaration may put one where the track has been already.
        if (frame + 2 < piece->last_update.frame)
            continue;
        event->kind = BELL_EVENT_MARKER;
        event->frame = bell_performance_past_frame(engine, piece, frame);
        event->seconds = seconds;
        event->text = marker->label;
        const stem_voice *stem = &piece->voices[seconds < piece->intro_seconds ? piece->stem_count : 0];
        event->voice = stem->voice;
        event->clip = stem->clip;
        return true;
    }
    return false;
}

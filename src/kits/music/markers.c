// A performance's markers: those that its track declares, and those of its files.
#include "kits/music/music.h"

#include "base/spelling.h"

#include <string.h>

typedef void marker_visitor(const char *name, double seconds, void *user);

static void visit_markers(bell_engine *engine, const performance *piece, marker_visitor *visit, void *user) {
    const bell_track_options *track = &bell_track_newest(engine, piece->track)->options;
    for (uint32_t i = 0; i < track->marker_count; i++)
        visit(track->markers[i].name, track->markers[i].seconds, user);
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

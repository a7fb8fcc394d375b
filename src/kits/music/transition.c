// Picks the transition between two tracks, and checks those that a track declares.
#include "kits/music/music.h"

#include <string.h>

#define ANY_TRACK "*"

// The transition that `owner`, which may be NULL, has to or from a name.
static const bell_transition *find(const music_track *owner, bool leaves, const char *name) {
    for (uint32_t i = 0; owner && i < owner->options.transition_count; i++) {
        const bell_transition *transition = &owner->options.transitions[i];
        const char *other = leaves ? transition->to : transition->from;
        if (other && strcmp(other, name) == 0)
            return transition;
    }
    return NULL;
}

static const bell_transition *choose(const bell_engine *engine, const performance *old, const char *name) {
    const music_track *entered = bell_track_find(engine, name), *left = bell_track_newest(engine, old->track);
    const music_track *list = old->place.list ? bell_track_newest(engine, old->place.list) : NULL;
    const bell_transition *const best_first[] = {
        find(left, true, name),          find(entered, false, left->name),
        find(list, true, name),          list ? find(entered, false, list->name) : NULL,
        find(left, true, ANY_TRACK),     find(list, true, ANY_TRACK),
        find(entered, false, ANY_TRACK),
    };
    for (size_t i = 0; i < BELL_COUNT_OF(best_first); i++)
        if (best_first[i])
            return best_first[i];
    return NULL;
}

bool bell_music_has_transition(const bell_engine *engine, const char *channel, const char *track) {
    const performance *old =
        engine && track ? bell_channel_heard(engine, bell_channel_find(engine, channel)) : NULL;
    return old && choose(engine, old, track);
}

void bell_transition_apply(const bell_engine *engine, const performance *old, const char *name,
                           bell_music_options *options) {
    const bell_transition *transition = options->ignore_transitions ? NULL : choose(engine, old, name);
    const bell_music_options usual = bell_music_defaults();
    if (!transition)
        return;
    if (options->sync == usual.sync) {
        options->sync = transition->sync;
        options->marker = transition->marker;
    }
    if (!options->bridge)
        options->bridge = transition->bridge;
    if (!options->entry_marker && options->offset_seconds == usual.offset_seconds)
        options->entry_marker = transition->entry_marker;
    if (options->crossfade_seconds == usual.crossfade_seconds)
        options->crossfade_seconds = transition->crossfade_seconds;
    if (options->fade_in_seconds == usual.fade_in_seconds)
        options->fade_in_seconds = transition->fade_in_seconds;
    if (options->crossfade_curve == usual.crossfade_curve)
        options->crossfade_curve = transition->crossfade_curve;
}

static bell_result try_track(bell_engine *engine, const char *name, bool loops, const char *marker) {
    bell_music_options options = bell_music_defaults();
    options.loop = loops;
    options.entry_marker = marker;
    performance *piece;
    BELL_TRY(bell_performance_open(engine, name, &options, &piece));
    bell_performance_remove(engine, &piece, 0);
    return BELL_OK;
}

// Which track of a playlist or of "*" will play is not known, so those may lack the marker.
static bell_result try_marker(bell_engine *engine, const char *name, const char *marker) {
    const music_track *track = bell_track_find(engine, name);
    if (!marker || strcmp(name, ANY_TRACK) == 0 || (track && track->options.playlist))
        return BELL_OK;
    return try_track(engine, name, false, marker);
}

bell_result bell_track_try(bell_engine *engine, const char *name) {
    const bell_track_options *track = &bell_track_find(engine, name)->options;
    if (!track->playlist)
        BELL_TRY(try_track(engine, name, true, NULL));
    for (uint32_t i = 0; track->playlist && i < track->playlist_count; i++)
        BELL_TRY(try_track(engine, track->playlist[i], false, NULL));
    for (uint32_t i = 0; i < track->transition_count; i++) {
        const bell_transition *transition = &track->transitions[i];
        BELL_TRY(try_marker(engine, transition->from ? transition->from : name, transition->marker));
        BELL_TRY(try_marker(engine, transition->to ? transition->to : name, transition->entry_marker));
        if (transition->bridge)
            BELL_TRY(try_track(engine, transition->bridge, false, NULL));
    }
    return BELL_OK;
}

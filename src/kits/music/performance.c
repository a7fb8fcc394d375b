// Makes a performance of a track, holds its clips, and reads its times from them.
#include "kits/music/music.h"

#include "options/tables.h"

#include <stdio.h>

void bell_music_options_init(bell_music_options *options, size_t size) {
    bell_options_fill(&bell_music_table, options, size);
}

static const char *keep_name(char room[MUSIC_NAME_BYTES + 1], const char *name) {
    if (!name)
        return NULL;
    snprintf(room, MUSIC_NAME_BYTES + 1, "%s", name);
    return room;
}

bell_result bell_performance_create(bell_engine *engine, music_track *track,
                                    const bell_music_options *options, performance **made) {
    const uint32_t stem_count = !track || !track->options.stems ? 0
                                : track->options.stem_count     ? track->options.stem_count
                                                                : 1;
    const uint32_t voice_count = stem_count && track->options.stem_intros ? 2 * stem_count : stem_count;
    performance *piece = *made =
        bell_allocate_record(bell_get_allocator(engine), sizeof *piece + voice_count * sizeof *piece->voices);
    if (!piece)
        return BELL_FAIL_MEMORY(bell_kit_error(engine), "the music");
    piece->track = track;
    piece->rate = bell_music_find(engine)->rate;
    piece->options = *options;
    piece->options.bus = options->bus.id ? options->bus : bell_music_bus;
    piece->options.marker = keep_name(piece->marker, options->marker);
    piece->options.entry_marker = keep_name(piece->entry_marker, options->entry_marker);
    piece->options.bridge = piece->options.first_track = NULL;
    piece->end_frame = piece->silent_frame = piece->held_frame = MUSIC_NEVER;
    bell_performance_read_clock(engine, piece);
    if (!track)
        return BELL_OK;
    track->reference_count++;
    piece->options.loop = options->loop && track->options.loop;
    piece->stem_count = stem_count;
    piece->voice_count = voice_count;
    for (uint32_t i = 0; i < voice_count; i++) {
        const uint32_t stem = i < stem_count ? i : i - stem_count;
        piece->voices[i] = (stem_voice){
            .gain = (float)track->options.stems[stem].gain, .stem = stem, .is_intro = i >= stem_count};
    }
    return BELL_OK;
}

static bell_result load_file(bell_engine *engine, const char *path, bell_storage storage, bool background,
                             bell_clip *clip) {
    if (storage == BELL_STORAGE_AUTO)
        return bell_kit_load_stream(engine, path, background, clip);
    bell_clip_options options = bell_clip_defaults();
    options.stream = true;
    options.storage = storage;
    options.background = background;
    return bell_clip_load(engine, path, &options, clip);
}

static bell_result hold_source(bell_engine *engine, const char *source, bell_storage storage, bool background,
                               bell_clip *clip) {
    if (!bell_clip_exists(engine, source))
        return load_file(engine, source, storage, background, clip);
    bell_clip found;
    bell_clip_info info = {.size = sizeof info};
    BELL_TRY(bell_clip_find(engine, source, &found));
    BELL_TRY(bell_clip_get_info(engine, found, &info));
    // A clip whose background load failed is still named by its path, so it is loaded again. One that loads
    // on demand is loaded as a file would be.
    if (info.state == BELL_CLIP_FAILED || info.state == BELL_CLIP_UNOPENED)
        BELL_TRY(bell_clip_reload(engine, found, background));
    BELL_TRY(bell_clip_hold(engine, found));
    *clip = found;
    return BELL_OK;
}

bell_result bell_performance_load(bell_engine *engine, performance *piece) {
    const bell_track_options *track = piece->track ? &piece->track->options : NULL;
    if (track && track->playlist)
        return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_ARGUMENT, "Name one of its tracks.",
                         "a playlist cannot be a stinger, a bridge or a part of another playlist");
    for (uint32_t i = 0; track && i < piece->voice_count; i++) {
        stem_voice *stem = &piece->voices[i];
        const char *source = stem->is_intro ? track->stem_intros[stem->stem] : track->stems[i].source;
        if (piece->track->clip.id) {
            BELL_TRY(bell_clip_hold(engine, piece->track->clip));
            stem->clip = piece->track->clip;
        } else if (source) {
            BELL_TRY(hold_source(engine, source, track->storage, piece->options.background, &stem->clip));
        }
    }
    bool is_loaded;
    return bell_performance_measure(engine, piece, &is_loaded, bell_kit_error(engine));
}

bell_result bell_performance_make(bell_engine *engine, music_track *track, const bell_music_options *options,
                                  performance **made) {
    BELL_TRY(bell_performance_create(engine, track, options, made));
    const bell_result result = bell_performance_load(engine, *made);
    if (result != BELL_OK)
        bell_performance_remove(engine, made, 0);
    return result;
}

// A name that is neither a track nor a clip is treated as a path. After a typo "no such file" would mislead,
// so the nearest track is named too.
static bell_result explain(bell_engine *engine, const char *name, bell_result result) {
    name_map *tracks = &bell_music_find(engine)->tracks;
    if (result != BELL_ERROR_NOT_FOUND || !tracks->count || bell_clip_exists(engine, name))
        return result;
    const bell_error cause = *bell_last_error(engine);
    bell_name_map_fail(engine, tracks, "track", name);
    return BELL_FAIL(bell_kit_error(engine), result, NULL, "%s; as a path, %s",
                     bell_last_error(engine)->message, cause.message);
}

bell_result bell_performance_open(bell_engine *engine, const char *name, const bell_music_options *options,
                                  performance **made) {
    music_track *track;
    *made = NULL;
    BELL_TRY(bell_track_take(engine, name, &track));
    const bell_result result = bell_performance_make(engine, track, options, made);
    bell_track_drop(engine, track);
    return bell_track_exists(engine, name) ? bell_kit_blame(engine, "track", name, result)
                                           : explain(engine, name, result);
}

bell_result bell_performance_open_clip(bell_engine *engine, const char *name, bell_clip clip,
                                       const bell_music_options *options, performance **made) {
    music_track *track;
    BELL_TRY(bell_track_take(engine, name, &track));
    track->clip = clip;
    const bell_result result = bell_performance_make(engine, track, options, made);
    bell_track_drop(engine, track);
    return result;
}

void bell_performance_remove(bell_engine *engine, performance **link, float seconds) {
    performance *piece = *link;
    *link = piece->next;
    bell_performance_stop(engine, piece, 0, seconds, piece->options.crossfade_curve);
    EACH_VOICE (stem, piece)
        if (stem->clip.id)
            bell_clip_release(engine, stem->clip);
    bell_track_drop(engine, piece->track);
    bell_track_drop(engine, piece->place.list);
    bell_free(bell_get_allocator(engine), piece);
}

void bell_performances_remove(bell_engine *engine, performance **link) {
    while (*link)
        bell_performance_remove(engine, link, 0);
}

static bell_clip_info clip_of(bell_engine *engine, const stem_voice *stem) {
    bell_clip_info info = {.size = sizeof info};
    if (stem->clip.id)
        bell_clip_get_info(engine, stem->clip, &info);
    return info;
}

static bell_result fit_intros(bell_engine *engine, performance *piece, bell_error *error) {
    bell_clip_info first = {.size = sizeof first};
    for (uint32_t i = piece->stem_count; i < piece->voice_count; i++) {
        const bell_clip_info clip = clip_of(engine, &piece->voices[i]);
        if (!first.sample_rate)
            first = clip;
        if (clip.sample_rate &&
            (clip.sample_rate != first.sample_rate || clip.frame_count != first.frame_count))
            return BELL_FAIL(
                error, BELL_ERROR_FORMAT, "Export all intros at one length and rate.",
                "the intro of the stem \"%s\" has %u frames at %u Hz, but the first has %u at %u Hz",
                piece->track->options.stems[piece->voices[i].stem].name, clip.frame_count, clip.sample_rate,
                first.frame_count, first.sample_rate);
    }
    piece->intro_seconds = first.sample_rate ? (double)first.frame_count / first.sample_rate : 0;
    piece->intro_frame_seconds = first.sample_rate ? 1.0 / first.sample_rate : 0;
    return BELL_OK;
}

static double frame_at(const bell_clip_info *clip, double seconds, double otherwise) {
    return seconds == BELL_CLIP_LOOP_POINT ? otherwise : floor(seconds * clip->sample_rate + 0.5);
}

// Finds the loop, or the end, from the first stem, and makes sure that the others can keep in step with it.
static bell_result fit_stems(bell_engine *engine, performance *piece, bell_error *error) {
    const bell_track_options *track = &piece->track->options;
    const bell_clip_info first = clip_of(engine, piece->voices);
    const bell_loop named = first.loop_count ? first.loops[0] : (bell_loop){.end_frame = first.frame_count};
    const double start = frame_at(&first, track->loop_start_seconds, named.start_frame);
    double end = fmin(frame_at(&first, track->loop_end_seconds, named.end_frame), first.frame_count);
    if (piece->options.loop && start >= end)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, "Give a start before the end, and within the clip.",
                         "the loop from %g s to %g s is empty", start / first.sample_rate,
                         end / first.sample_rate);
    for (uint32_t i = 0; i < piece->stem_count; i++) {
        const bell_clip_info clip = clip_of(engine, &piece->voices[i]);
        const char *name = track->stems[i].name;
        if (clip.sample_rate != first.sample_rate)
            return BELL_FAIL(error, BELL_ERROR_FORMAT, "Export all stems at one rate.",
                             "the stem \"%s\" is at %u Hz, but the first is at %u Hz", name, clip.sample_rate,
                             first.sample_rate);
        if (!piece->options.loop)
            end = fmax(end, clip.frame_count);
        else if (clip.frame_count < end)
            return BELL_FAIL(error, BELL_ERROR_FORMAT, "Export all stems at one length.",
                             "the stem \"%s\" has %u frames, but the loop ends at %.0f", name,
                             clip.frame_count, end);
    }
    piece->loop_start_seconds = piece->intro_seconds + start / first.sample_rate;
    piece->end_seconds = piece->exit_seconds = piece->intro_seconds + end / first.sample_rate;
    piece->clip_frame_seconds = 1.0 / first.sample_rate;
    piece->loops_early = piece->options.loop && end < first.frame_count;
    const bool is_the_files = start == named.start_frame && end == named.end_frame;
    piece->loop_mode = !piece->options.loop || end - start < 2 ? BELL_LOOP_FORWARD
                       : track->loop_mode != BELL_LOOP_AUTO    ? track->loop_mode
                       : is_the_files                          ? named.mode
                                                               : BELL_LOOP_FORWARD;
    return BELL_OK;
}

static bell_result find_entry_and_exit(bell_engine *engine, performance *piece, bell_error *error) {
    bell_music_options *options = &piece->options;
    const char *exit_marker = bell_track_newest(engine, piece->track)->options.exit_marker;
    double seconds;
    piece->has_markers = bell_performance_find_marker(engine, piece, NULL, 0) != MUSIC_NEVER;
    if (exit_marker) {
        BELL_TRY(bell_performance_need_marker(engine, piece, exit_marker, &seconds, error));
        piece->exit_seconds = fmin(seconds, piece->end_seconds);
    }
    if (options->entry_marker) {
        BELL_TRY(bell_performance_need_marker(engine, piece, options->entry_marker, &seconds, error));
        options->offset_seconds = fmin(options->offset_seconds + seconds, MAX_CLIP_SECONDS);
        options->entry_marker = NULL;
    }
    if (piece->loop_mode == BELL_LOOP_FORWARD)
        options->offset_seconds = bell_performance_wrap(piece, options->offset_seconds);
    // Its joints are worked out from the frame on which its voices really start.
    if (piece->intro_seconds > 0 || piece->place.list)
        options->offset_seconds = bell_performance_clip_time(piece, options->offset_seconds);
    return BELL_OK;
}

static bell_result fit_pushed(bell_engine *engine, performance *piece, bell_error *error) {
    piece->has_markers = bell_performance_find_marker(engine, piece, NULL, 0) != MUSIC_NEVER;
    if (bell_performance_keeps_time(piece) || piece->options.offset_seconds > 0 ||
        piece->options.entry_marker)
        return BELL_FAIL(error, BELL_ERROR_STATE, "Play it by itself, from its start.",
                         "a pushed clip cannot seek, or keep time with beats, markers or other clips");
    piece->options.loop = false;
    piece->end_seconds = piece->exit_seconds = MAX_CLIP_SECONDS;
    return BELL_OK;
}

bell_result bell_performance_measure(bell_engine *engine, performance *piece, bool *is_loaded,
                                     bell_error *error) {
    *is_loaded = true;
    EACH_VOICE (stem, piece) {
        bell_clip_info clip = {.size = sizeof clip};
        if (!stem->clip.id)
            continue;
        BELL_TRY(bell_kit_copy_failure(engine, bell_clip_get_info(engine, stem->clip, &clip), error));
        if (clip.state == BELL_CLIP_FAILED)
            return BELL_FAIL(error, clip.error->code, clip.error->hint, "%s", clip.error->message);
        *is_loaded &= clip.state == BELL_CLIP_READY;
        piece->is_pushed |= clip.kind == BELL_CLIP_PUSHED;
    }
    if (!*is_loaded || !piece->track || !piece->stem_count)
        return BELL_OK;
    if (piece->is_pushed)
        return fit_pushed(engine, piece, error);
    BELL_TRY(fit_intros(engine, piece, error));
    BELL_TRY(fit_stems(engine, piece, error));
    BELL_TRY(find_entry_and_exit(engine, piece, error));
    // A playlist would go round such tracks without end.
    if (piece->place.list && piece->exit_seconds == 0)
        return BELL_FAIL(error, BELL_ERROR_FORMAT, NULL, "it is empty");
    return BELL_OK;
}

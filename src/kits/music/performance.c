// The clips and voices of one performance of a track.
#include "kits/music/music.h"

#include "base/maths.h"
#include "options/ranges.h"

#include <math.h>

static bell_result hold_source(bell_engine *engine, const char *source, bool background, bell_clip *clip) {
    if (bell_clip_exists(engine, source)) {
        BELL_TRY(bell_clip_find(engine, source, clip));
        bell_clip_info info = {.size = sizeof info};
        BELL_TRY(bell_clip_get_info(engine, *clip, &info));
        // A clip whose background load failed is still named by its path, so it is loaded again.
        const bool is_retried = info.state == BELL_CLIP_FAILED;
        const bell_result result = is_retried ? bell_clip_reload(engine, *clip, background) : BELL_OK;
        return result == BELL_OK ? bell_clip_hold(engine, *clip) : result;
    }
    return bell_kit_load_stream(engine, source, background, clip);
}

static double frame_at(const bell_clip_info *clip, double seconds, double otherwise) {
    return seconds == BELL_CLIP_LOOP_POINT ? otherwise : floor(seconds * clip->sample_rate + 0.5);
}

// Finds the loop, or the end, from the first stem, and makes sure that the others can keep in step with it.
static bell_result fit_stems(performance *piece, const bell_clip_info *clips, bell_error *error) {
    const bell_track_options *track = &piece->track->options;
    const bell_clip_info *first = &clips[0];
    const bell_loop named =
        first->loop_count ? first->loops[0] : (bell_loop){.end_frame = first->frame_count};
    const double start = frame_at(first, track->loop_start_seconds, named.start_frame);
    double end = fmin(frame_at(first, track->loop_end_seconds, named.end_frame), first->frame_count);
    if (piece->options.loop && start >= end)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, "Give a start before the end, and within the clip.",
                         "the loop from %g s to %g s is empty", start / first->sample_rate,
                         end / first->sample_rate);
    for (uint32_t i = 0; i < piece->stem_count; i++) {
        const char *name = track->stems[i].name;
        if (clips[i].sample_rate != first->sample_rate)
            return BELL_FAIL(error, BELL_ERROR_FORMAT, "Export all stems at one rate.",
                             "the stem \"%s\" is at %u Hz, but the first is at %u Hz", name,
                             clips[i].sample_rate, first->sample_rate);
        if (!piece->options.loop)
            end = fmax(end, clips[i].frame_count);
        else if (clips[i].frame_count < end)
            return BELL_FAIL(error, BELL_ERROR_FORMAT, "Export all stems at one length.",
                             "the stem \"%s\" has %u frames, but the loop ends at %.0f", name,
                             clips[i].frame_count, end);
    }
    piece->loop_start_seconds = start / first->sample_rate;
    piece->end_seconds = end / first->sample_rate;
    piece->clip_frame_seconds = 1.0 / first->sample_rate;
    const bool is_the_files = start == named.start_frame && end == named.end_frame;
    piece->loop_mode = !piece->options.loop || end - start < 2 ? BELL_LOOP_FORWARD
                       : track->loop_mode != BELL_LOOP_AUTO    ? track->loop_mode
                       : is_the_files                          ? named.mode
                                                               : BELL_LOOP_FORWARD;
    if (piece->loop_mode == BELL_LOOP_FORWARD)
        piece->options.offset_seconds = bell_performance_wrap(piece, piece->options.offset_seconds);
    return BELL_OK;
}

static bell_result measure(bell_engine *engine, performance *piece, bool *is_loaded, bell_error *error) {
    bell_clip_info clips[BELL_MAX_STEMS] = {0};
    *is_loaded = true;
    for (uint32_t i = 0; i < piece->stem_count; i++) {
        clips[i].size = sizeof *clips;
        BELL_TRY(bell_kit_copy_failure(engine, bell_clip_get_info(engine, piece->stems[i].clip, &clips[i]),
                                       error));
        if (clips[i].state == BELL_CLIP_FAILED)
            return BELL_FAIL(error, clips[i].error->code, clips[i].error->hint, "%s",
                             clips[i].error->message);
        *is_loaded &= clips[i].state == BELL_CLIP_READY;
    }
    return *is_loaded && piece->stem_count ? fit_stems(piece, clips, error) : BELL_OK;
}

static bell_result hold_stems(bell_engine *engine, performance *piece, uint32_t count) {
    for (; piece->stem_count < count; piece->stem_count++) {
        const bell_stem *stem = &piece->track->stems[piece->stem_count];
        piece->stems[piece->stem_count].gain = (float)stem->gain;
        BELL_TRY(hold_source(engine, stem->source, piece->options.background,
                             &piece->stems[piece->stem_count].clip));
    }
    bool is_loaded;
    return measure(engine, piece, &is_loaded, bell_kit_error(engine));
}

bell_result bell_performance_make(bell_engine *engine, music_track *track, const bell_music_options *options,
                                  performance **made) {
    const uint32_t count = !track ? 0 : track->options.stem_count ? track->options.stem_count : 1;
    performance *piece = *made =
        bell_allocate_record(bell_get_allocator(engine), sizeof *piece + count * sizeof *piece->stems);
    if (!piece)
        return BELL_FAIL_MEMORY(bell_kit_error(engine), "the music");
    piece->track = track;
    piece->rate = bell_music_find(engine)->rate;
    piece->options = *options;
    piece->end_frame = piece->silent_frame = piece->held_frame = MUSIC_NEVER;
    if (!track)
        return BELL_OK;
    track->reference_count++;
    piece->options.loop = options->loop && track->options.loop;
    const bell_result result = hold_stems(engine, piece, count);
    if (result != BELL_OK)
        bell_performance_remove(engine, made, 0);
    return result;
}

void bell_performance_stop(bell_engine *engine, const performance *piece, uint64_t frame, float seconds,
                           bell_fade_curve curve) {
    for (uint32_t i = 0; i < piece->stem_count; i++) {
        if (bell_voice_is_alive(engine, piece->stems[i].voice)) {
            bell_voice_set_fade_curve(engine, piece->stems[i].voice, curve);
            bell_voice_stop_at(engine, piece->stems[i].voice, frame, seconds);
        }
    }
}

void bell_performance_remove(bell_engine *engine, performance **link, float seconds) {
    performance *piece = *link;
    *link = piece->next;
    bell_performance_stop(engine, piece, 0, seconds, piece->options.crossfade_curve);
    for (uint32_t i = 0; i < piece->stem_count; i++)
        bell_clip_release(engine, piece->stems[i].clip);
    bell_track_drop(engine, piece->track);
    bell_free(bell_get_allocator(engine), piece);
}

// A track with no beats and no stems has nothing to keep in step with, so after an underrun it resumes where
// it stopped and does not skip ahead.
bool bell_performance_keeps_time(const performance *piece) {
    return piece->stem_count > 1 || piece->track->options.beats_per_minute != 0;
}

double bell_performance_time(const bell_engine *engine, const performance *piece) {
    const uint64_t now = bell_min64(bell_get_frame(engine), piece->held_frame);
    const bool has_begun = piece->stage == PERFORMANCE_SCHEDULED && piece->start_frame < now;
    const uint64_t frame_count = piece->played_frames + (has_begun ? now - piece->start_frame : 0);
    return fmin(piece->options.offset_seconds + (double)frame_count / piece->rate, MAX_CLIP_SECONDS);
}

double bell_performance_position(bell_engine *engine, const performance *piece) {
    const stem_voice *first = piece->stems;
    bell_voice_info voice = {.size = sizeof voice};
    if (piece->stage == PERFORMANCE_SCHEDULED && !bell_performance_keeps_time(piece) && !first->is_held &&
        bell_voice_is_alive(engine, first->voice) &&
        bell_voice_get_info(engine, first->voice, &voice) == BELL_OK)
        return voice.position_seconds;
    return bell_performance_place(piece, bell_performance_time(engine, piece));
}

static float voice_gain(const performance *piece, uint32_t index) {
    return fminf(piece->options.gain * piece->track->options.gain * piece->stems[index].gain, BELL_MAX_GAIN);
}

static float fade_in_seconds(const performance *piece, bool replaces_track) {
    if (piece->options.fade_in_seconds != BELL_INHERIT)
        return piece->options.fade_in_seconds;
    return replaces_track ? piece->options.crossfade_seconds : 0;
}

bell_result bell_performance_prepare(bell_engine *engine, performance *piece, bool replaces_track,
                                     bell_error *error) {
    bool is_loaded;
    BELL_TRY(measure(engine, piece, &is_loaded, error));
    if (!is_loaded)
        return BELL_OK;
    bell_play_options options = bell_play_defaults();
    options.start_frame = MUSIC_NEVER;
    options.bus = piece->options.bus;
    options.priority = piece->options.priority;
    options.loop = piece->options.loop;
    options.loop_start_seconds = piece->loop_start_seconds;
    options.loop_end_seconds = piece->end_seconds;
    options.loop_mode = piece->loop_mode;
    options.fade_in_seconds = fade_in_seconds(piece, replaces_track);
    options.fade_curve = piece->options.crossfade_curve;
    for (uint32_t i = 0; i < piece->stem_count; i++) {
        options.offset_seconds = piece->options.offset_seconds;
        options.keep_time = bell_performance_keeps_time(piece);
        options.gain = voice_gain(piece, i);
        const bell_result result = bell_play(engine, piece->stems[i].clip, &options, &piece->stems[i].voice);
        BELL_TRY(bell_kit_copy_failure(engine, result, error));
    }
    piece->stage = PERFORMANCE_STANDBY;
    return BELL_OK;
}

bell_result bell_performance_poll(bell_engine *engine, const performance *piece, bool *is_ready,
                                  bell_error *error) {
    *is_ready = true;
    for (uint32_t i = 0; i < piece->stem_count; i++) {
        bell_clip_info clip = {.size = sizeof clip};
        bell_stream_info stream = {.size = sizeof stream};
        // A voice of a clip in memory has no stream, and is always ready.
        if (bell_clip_get_info(engine, piece->stems[i].clip, &clip) != BELL_OK ||
            clip.kind == BELL_CLIP_IN_MEMORY ||
            bell_voice_get_stream_info(engine, piece->stems[i].voice, &stream) != BELL_OK)
            continue;
        if (stream.state == BELL_STREAM_FAILED)
            return BELL_FAIL(error, stream.error.code, stream.error.hint, "%s", stream.error.message);
        // An engine that needs no lead time is offline, and its mixer waits for its streams.
        *is_ready &= stream.state != BELL_STREAM_BUFFERING || !bell_get_lead_frames(engine);
    }
    return BELL_OK;
}

void bell_performance_start(bell_engine *engine, performance *piece, uint64_t frame) {
    piece->stage = PERFORMANCE_SCHEDULED;
    piece->start_frame = piece->announced_frame = frame;
    for (uint32_t i = 0; i < piece->stem_count; i++)
        if (bell_voice_is_alive(engine, piece->stems[i].voice))
            bell_voice_start_at(engine, piece->stems[i].voice, frame);
}

bell_result bell_performance_set_keys(bell_engine *engine, const music_channel *channel,
                                      const performance *piece, bool holds, bell_error *error) {
    for (uint32_t i = 0; i < piece->stem_count; i++) {
        char key[MAX_NAME_BYTES + 1];
        bell_stem_key(key, channel->name, piece->track->stems[i].name);
        if (bell_voice_is_alive(engine, piece->stems[i].voice))
            BELL_TRY(bell_kit_copy_failure(
                engine, bell_voice_set_key(engine, piece->stems[i].voice, holds ? key : NULL), error));
    }
    return BELL_OK;
}

bool bell_performance_is_alive(const bell_engine *engine, const performance *piece) {
    for (uint32_t i = 0; i < piece->stem_count; i++)
        if (bell_voice_is_alive(engine, piece->stems[i].voice))
            return true;
    return false;
}

static void move_voice(bell_engine *engine, const performance *piece, uint32_t index, float seconds) {
    if (bell_voice_is_alive(engine, piece->stems[index].voice))
        bell_voice_set_gain(engine, piece->stems[index].voice, voice_gain(piece, index), seconds);
}

void bell_performance_set_level(bell_engine *engine, performance *piece, float gain, float seconds) {
    if (piece->options.gain == gain)
        return;
    piece->options.gain = gain;
    // A stem's own slower fade is not cut short.
    for (uint32_t i = 0; i < piece->stem_count; i++) {
        const double left =
            ((double)piece->stems[i].settled_frame - (double)bell_get_frame(engine)) / piece->rate;
        move_voice(engine, piece, i, fmaxf(seconds, (float)left));
    }
}

void bell_performance_set_stem(bell_engine *engine, performance *piece, uint32_t index, float gain,
                               float seconds) {
    if (piece->stems[index].gain == gain)
        return;
    piece->stems[index].gain = gain;
    piece->stems[index].settled_frame = bell_get_frame(engine) + (uint64_t)((double)seconds * piece->rate);
    piece->stems[index].is_fade_unsent = true;
    move_voice(engine, piece, index, seconds);
}

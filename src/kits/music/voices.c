// The voices of a performance: making them, timing them and setting their gains.
#include "kits/music/music.h"

static float voice_gain(const performance *piece, const stem_voice *stem) {
    const float list_gain = piece->place.list ? piece->place.list->options.gain : 1;
    return fminf(piece->options.gain * piece->track->options.gain * stem->gain * list_gain, BELL_MAX_GAIN);
}

// Where a voice's file begins in the track.
static double first_seconds(const performance *piece, const stem_voice *stem) {
    return stem->is_intro ? 0 : piece->intro_seconds;
}

static bell_result make_voice(bell_engine *engine, const performance *piece, stem_voice *stem) {
    bell_play_options options = bell_play_defaults();
    options.start_frame = MUSIC_LAST_FRAME;
    options.bus = piece->options.bus;
    options.priority = piece->options.priority;
    options.fade_curve = piece->options.crossfade_curve;
    options.offset_seconds = fmax(piece->options.offset_seconds - first_seconds(piece, stem), 0);
    options.keep_time = bell_performance_keeps_time(piece);
    options.gain = voice_gain(piece, stem);
    if (!stem->is_intro && !piece->is_pushed) {
        options.loop = piece->options.loop;
        options.loop_start_seconds = piece->loop_start_seconds - piece->intro_seconds;
        options.loop_end_seconds = piece->end_seconds - piece->intro_seconds;
        options.loop_mode = piece->loop_mode;
    }
    BELL_TRY(bell_play(engine, stem->clip, &options, &stem->voice));
    // This takes the memory that a start needs, so that the real one cannot fail.
    return bell_kit_start_voice(engine, stem->voice, (double)MUSIC_LAST_FRAME, false);
}

bell_result bell_performance_prepare(bell_engine *engine, performance *piece, bell_error *error) {
    bool is_loaded;
    // Not before now, so that a bank which only names a clip does not open it.
    EACH_VOICE (stem, piece)
        if (stem->clip.id)
            BELL_TRY(bell_kit_copy_failure(engine, bell_clip_open(engine, stem->clip), error));
    BELL_TRY(bell_performance_measure(engine, piece, &is_loaded, error));
    if (!is_loaded)
        return BELL_OK;
    EACH_VOICE (stem, piece) {
        if (stem->is_intro && (!stem->clip.id || piece->options.offset_seconds >= piece->intro_seconds))
            continue;
        BELL_TRY(bell_kit_copy_failure(engine, make_voice(engine, piece, stem), error));
        piece->voices[stem->stem].is_front = false;
        stem->is_front = true;
    }
    piece->stage = PERFORMANCE_STANDBY;
    return BELL_OK;
}

bell_result bell_performance_poll(bell_engine *engine, const performance *piece, bool *is_ready,
                                  bell_error *error) {
    *is_ready = true;
    EACH_VOICE (stem, piece) {
        bell_clip_info clip = {.size = sizeof clip};
        bell_stream_info stream = {.size = sizeof stream};
        // A voice of a clip in memory has no stream, and is always ready.
        if (!stem->voice.id || bell_clip_get_info(engine, stem->clip, &clip) != BELL_OK ||
            clip.kind == BELL_CLIP_IN_MEMORY ||
            bell_voice_get_stream_info(engine, stem->voice, &stream) != BELL_OK)
            continue;
        if (stream.state == BELL_STREAM_FAILED)
            return BELL_FAIL(error, stream.error.code, stream.error.hint, "%s", stream.error.message);
        // An engine that needs no lead time is offline, and its mixer waits for the streams that it reads.
        *is_ready &=
            stream.state != BELL_STREAM_BUFFERING || (!bell_get_lead_frames(engine) && !piece->is_pushed);
    }
    return BELL_OK;
}

bool bell_stem_get_info(bell_engine *engine, const stem_voice *stem, bell_voice_info *info) {
    *info = (bell_voice_info){.size = sizeof *info};
    return bell_voice_is_alive(engine, stem->voice) &&
           bell_voice_get_info(engine, stem->voice, info) == BELL_OK;
}

// The game may have moved the voice to another bus.
static double tick_of(const bell_engine *engine, const performance *piece, const bell_voice_info *voice,
                      double frame) {
    return fmin(bell_music_time_on(engine, (music_time){piece->options.bus, frame}, voice->bus),
                (double)MUSIC_LAST_FRAME);
}

// A voice that comes after an intro takes up the track's fades where the intro leaves them. A fade in holds
// from `stop_frame` on.
static void start_voice(bell_engine *engine, const performance *piece, const stem_voice *stem,
                        const bell_voice_info *voice, double stop_frame) {
    const double file_frame = bell_performance_frame_at(piece, first_seconds(piece, stem));
    const double frame = fmax(fmax(file_frame, piece->start_frame), bell_performance_now(engine, piece));
    const double faded =
        piece->earlier_frames + piece->played_frames + fmax(fmin(frame, stop_frame) - piece->start_frame, 0);
    const bool has_joint = piece->joins || piece->is_bridge || piece->place.list || stem->is_intro ||
                           file_frame > piece->start_frame;
    bell_kit_set_voice_fade(engine, stem->voice, piece->fade_in_seconds, bell_music_whole_frame(faded));
    bell_kit_start_voice(engine, stem->voice, tick_of(engine, piece, voice, frame), has_joint);
}

void bell_performance_start(bell_engine *engine, performance *piece, double frame, float fade_in_seconds,
                            bool joins) {
    piece->stage = PERFORMANCE_SCHEDULED;
    piece->start_frame = frame;
    piece->fade_in_seconds = fade_in_seconds;
    piece->joins = joins;
    bell_performance_rewind_markers(piece);
    bell_performance_read_clock(engine, piece);
    bell_voice_info voice;
    EACH_VOICE (stem, piece)
        if (bell_stem_get_info(engine, stem, &voice))
            start_voice(engine, piece, stem, &voice, MUSIC_NEVER);
}

void bell_stem_park(bell_engine *engine, const stem_voice *stem) {
    bell_kit_start_voice(engine, stem->voice, (double)MUSIC_LAST_FRAME, false);
}

void bell_performance_put_in_time(bell_engine *engine, const performance *piece, const stem_voice *stem,
                                  float seconds) {
    bell_voice_info voice;
    if (!bell_stem_get_info(engine, stem, &voice))
        return;
    const bool has_started = voice.state != BELL_VOICE_SCHEDULED;
    if (!has_started)
        bell_stem_park(engine, stem);
    double position = fmax(bell_performance_time(engine, piece) - first_seconds(piece, stem), 0);
    // The clock knows where a lone voice is only from its hold, and not which way it was going.
    const bool has_place =
        bell_performance_keeps_time(piece) || (stem->is_held && piece->loop_mode == BELL_LOOP_FORWARD);
    // The kit must not take its own seek for the game's.
    if (has_place && !piece->is_pushed && bell_voice_seek(engine, stem->voice, position, seconds) == BELL_OK)
        bell_kit_take_seek(engine, stem->voice, &position, &seconds);
    if (!has_started)
        start_voice(engine, piece, stem, &voice,
                    piece->silent_frame == MUSIC_NEVER ? MUSIC_NEVER : piece->end_frame);
}

void bell_performance_stop(bell_engine *engine, const performance *piece, double frame, float seconds,
                           bell_fade_curve curve) {
    const bool fades_past_intro =
        bell_performance_is_scheduled(piece) && piece->intro_seconds > 0 &&
        piece->options.offset_seconds + piece->fade_in_seconds > piece->intro_seconds;
    bell_voice_info voice;
    EACH_VOICE (stem, piece) {
        if (!bell_stem_get_info(engine, stem, &voice))
            continue;
        if (fades_past_intro && !stem->is_intro && voice.state == BELL_VOICE_SCHEDULED)
            start_voice(engine, piece, stem, &voice, fmax(frame, bell_performance_now(engine, piece)));
        bell_voice_set_fade_curve(engine, stem->voice, curve);
        bell_kit_stop_voice(engine, stem->voice,
                            bell_music_whole_frame(tick_of(engine, piece, &voice, frame)),
                            fminf(seconds, BELL_MAX_SECONDS));
    }
}

bool bell_performance_is_alive(const bell_engine *engine, const performance *piece) {
    EACH_VOICE (stem, piece)
        if (bell_voice_is_alive(engine, stem->voice))
            return true;
    return false;
}

static void move_voice(bell_engine *engine, const performance *piece, const stem_voice *stem, float seconds) {
    if (bell_voice_is_alive(engine, stem->voice))
        bell_voice_set_gain(engine, stem->voice, voice_gain(piece, stem), seconds);
}

void bell_performance_set_level(bell_engine *engine, performance *piece, float gain, float seconds) {
    if (piece->options.gain == gain)
        return;
    piece->options.gain = gain;
    // A stem's own slower fade is not cut short.
    EACH_VOICE (stem, piece) {
        const double left = (stem->settled_frame - bell_performance_now(engine, piece)) / piece->rate;
        move_voice(engine, piece, stem, fmaxf(seconds, (float)left));
    }
}

void bell_performance_set_stem(bell_engine *engine, performance *piece, uint32_t index, float gain,
                               float seconds) {
    EACH_VOICE (stem, piece) {
        if (stem->stem != index || stem->gain == gain)
            continue;
        stem->gain = gain;
        stem->settled_frame = bell_performance_now(engine, piece) + floor((double)seconds * piece->rate);
        stem->is_fade_unsent = true;
        move_voice(engine, piece, stem, seconds);
    }
}

// Where a performance is in its track, through its intro, its loops and its holds.
#include "kits/music/music.h"

// Seconds carry rounding errors, which stay below this.
#define ROUNDING_FRAMES 1e-4

// A lone file with no beats or markers has nothing to keep in step with, so after an underrun it resumes
// where it stopped and does not skip ahead.
bool bell_performance_keeps_time(const performance *piece) {
    return piece->voice_count > 1 || piece->track->options.beats_per_minute != 0 || piece->place.list ||
           piece->is_bridge || piece->has_markers;
}

// A ping-pong's passes share the frames on which it turns.
double bell_performance_pass_end(const performance *piece) {
    return piece->end_seconds - (piece->loop_mode == BELL_LOOP_PINGPONG ? piece->clip_frame_seconds : 0);
}

double bell_performance_wrap(const performance *piece, double seconds) {
    const double start = piece->loop_start_seconds, end = bell_performance_pass_end(piece);
    if (end == 0 || seconds < end)
        return seconds;
    return piece->options.loop ? start + fmod(seconds - start, end - start) : end;
}

// The place that sounds, which differs from the time that has its beats while a loop goes backward.
static double place_at(const performance *piece, double seconds) {
    const double turn = piece->end_seconds - piece->clip_frame_seconds;
    const double length = bell_performance_pass_end(piece) - piece->loop_start_seconds;
    if (piece->loop_mode == BELL_LOOP_FORWARD || seconds < turn)
        return bell_performance_wrap(piece, seconds);
    if (piece->loop_mode == BELL_LOOP_BACKWARD)
        return fmax(turn - fmod(seconds - turn, length), piece->intro_seconds);
    return piece->loop_start_seconds + fabs(length - fmod(seconds - turn, 2 * length));
}

double bell_performance_time_at(const performance *piece, double frame) {
    const double own_frame = piece->played_frames + fmax(frame - piece->start_frame, 0);
    return fmin(piece->options.offset_seconds + own_frame / piece->rate, MAX_CLIP_SECONDS);
}

// A joint that is meant to be on a frame must be, or its clip is resampled.
double bell_performance_frame_at(const performance *piece, double seconds) {
    const double frames = (seconds - piece->options.offset_seconds) * piece->rate - piece->played_frames;
    const double whole = floor(frames + 0.5);
    return piece->start_frame + (fabs(frames - whole) < ROUNDING_FRAMES ? whole : frames);
}

double bell_performance_time(const bell_engine *engine, const performance *piece) {
    const double now = fmin(bell_performance_now(engine, piece), piece->held_frame);
    return bell_performance_time_at(piece, bell_performance_is_scheduled(piece) ? now : piece->start_frame);
}

double bell_performance_position(bell_engine *engine, const performance *piece) {
    bell_voice_info voice;
    if (bell_performance_is_scheduled(piece) && !bell_performance_keeps_time(piece) &&
        !piece->voices->is_held && bell_stem_get_info(engine, piece->voices, &voice))
        return voice.position_seconds;
    return place_at(piece, bell_performance_time(engine, piece));
}

void bell_performance_follow_voice(bell_engine *engine, performance *piece) {
    const double now = bell_performance_now(engine, piece);
    if (!piece->track || bell_performance_keeps_time(piece) || bell_performance_is_held(piece) ||
        piece->start_frame >= now || piece->loop_mode != BELL_LOOP_FORWARD)
        return;
    const double lag =
        place_at(piece, bell_performance_time(engine, piece)) - bell_performance_position(engine, piece);
    if (fabs(lag) > piece->clip_frame_seconds)
        piece->played_frames -= lag * piece->rate;
}

double bell_performance_clip_time(const performance *piece, double seconds) {
    const bool is_in_intro = seconds < piece->intro_seconds;
    const double from = is_in_intro ? 0 : piece->intro_seconds;
    const double step = is_in_intro ? piece->intro_frame_seconds : piece->clip_frame_seconds;
    const double frame_count = floor((seconds - from) / step + 0.5);
    const bool ends_intro = is_in_intro && (frame_count + 0.5) * step > piece->intro_seconds;
    return ends_intro ? piece->intro_seconds : from + frame_count * step;
}

double bell_performance_snap(const bell_engine *engine, performance *piece) {
    if (!piece->track || !bell_performance_keeps_time(piece))
        return 0;
    const double seconds = bell_performance_time(engine, piece);
    const double shift = (bell_performance_clip_time(piece, seconds) - seconds) * piece->rate;
    if (fabs(shift) < ROUNDING_FRAMES)
        return 0;
    piece->played_frames += shift;
    return shift;
}

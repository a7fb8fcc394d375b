// Where a performance's beats fall on the audio clock, through its intro, its loops and its pauses.
#include "kits/music/music.h"

#include <math.h>

// A loop that is cut to whole frames misses its bar line by a little. A beat this close before the loop's end
// is the one at its start, and not one more.
#define SEAM_SECONDS 0.001

static const music_beat no_beat = {MUSIC_NEVER, 0};

// Where each pass through the loop ends. A ping-pong's passes share the frames on which it turns.
static double pass_end(const performance *piece) {
    return piece->end_seconds - (piece->loop_mode == BELL_LOOP_PINGPONG ? piece->clip_frame_seconds : 0);
}

double bell_performance_wrap(const performance *piece, double seconds) {
    const double start = piece->loop_start_seconds, end = pass_end(piece);
    if (end == 0 || seconds < end)
        return seconds;
    return piece->options.loop ? start + fmod(seconds - start, end - start) : end;
}

double bell_performance_place(const performance *piece, double seconds) {
    const double turn = piece->end_seconds - piece->clip_frame_seconds;
    const double length = pass_end(piece) - piece->loop_start_seconds;
    if (piece->loop_mode == BELL_LOOP_FORWARD || seconds < turn)
        return bell_performance_wrap(piece, seconds);
    if (piece->loop_mode == BELL_LOOP_BACKWARD)
        return fmax(turn - fmod(seconds - turn, length), 0);
    return piece->loop_start_seconds + fabs(length - fmod(seconds - turn, 2 * length));
}

static bool has_beats(const performance *piece) {
    return piece->track && piece->track->options.beats_per_minute != 0;
}

// The first of every `stride` beats that lies at or after one of the performance's own frames, in those
// frames.
static music_beat find_beat(const performance *piece, uint32_t stride, uint64_t own_frame) {
    const double first = piece->track->options.first_beat_seconds, offset = piece->options.offset_seconds;
    const double period = 60.0 * stride / piece->track->options.beats_per_minute;
    const double start = piece->loop_start_seconds, end = pass_end(piece), length = end - start;
    const double first_in_loop = fmax(ceil((start - SEAM_SECONDS - first) / period), 0);
    const bool repeats = piece->options.loop && first + first_in_loop * period < end - SEAM_SECONDS;

    // The search starts a little early, so that only the rounded frame decides.
    const double from = offset + ((double)own_frame - 1) / piece->rate - SEAM_SECONDS;
    uint64_t lap = repeats && from >= end ? (uint64_t)((from - start) / length) : 0;
    for (;; lap++) {
        const double lapped = (double)lap * length;
        uint64_t count = (uint64_t)fmax(ceil((from - lapped - first) / period), lap ? first_in_loop : 0);
        for (; first + (double)count * period < end - SEAM_SECONDS; count++) {
            const double seconds = fmax(first + (double)count * period, lap ? start : 0) + lapped;
            const double frame = floor((seconds - offset) * piece->rate + 0.5);
            if (frame >= (double)own_frame)
                return (music_beat){(uint64_t)frame, count * stride};
        }
        if (!repeats)
            return no_beat;
    }
}

music_beat bell_performance_next_beat(const performance *piece, bell_sync sync, uint64_t frame) {
    if (!has_beats(piece))
        return no_beat;
    const uint32_t stride = sync == BELL_SYNC_BAR ? piece->track->options.beats_per_bar : 1;
    const uint64_t elapsed = frame > piece->start_frame ? frame - piece->start_frame : 0;
    music_beat beat = find_beat(piece, stride, piece->played_frames + elapsed);
    if (beat.frame == MUSIC_NEVER)
        return no_beat;
    beat.frame += piece->start_frame - piece->played_frames;
    return beat.frame < piece->end_frame ? beat : no_beat;
}

// Where a track that plays once runs out.
static uint64_t last_frame(const performance *piece) {
    const double seconds = piece->end_seconds - piece->options.offset_seconds;
    const double frame_count = floor(seconds * piece->rate + 0.5) - (double)piece->played_frames;
    return piece->start_frame + (uint64_t)fmax(frame_count, 0);
}

uint64_t bell_channel_next_frame(const music_channel *channel, bell_sync sync, uint64_t frame) {
    const performance *piece = channel && sync != BELL_SYNC_NOW ? channel->tracks : NULL;
    for (; piece && piece->stage == PERFORMANCE_SCHEDULED; piece = piece->next) {
        if (piece->end_frame <= frame)
            continue;
        const music_beat beat = bell_performance_next_beat(piece, sync, frame);
        if (beat.frame != MUSIC_NEVER)
            return beat.frame;
        if (!has_beats(piece))
            break;
        if (piece->end_frame != MUSIC_NEVER)
            frame = piece->end_frame;
        else if (!piece->options.loop && last_frame(piece) > frame)
            frame = last_frame(piece);
    }
    return frame;
}

static bool take_due_beat(const music_channel *channel, uint64_t now, bell_event *event) {
    for (performance *piece = channel->tracks; piece && piece->stage == PERFORMANCE_SCHEDULED;
         piece = piece->next) {
        const music_beat beat = bell_performance_next_beat(piece, BELL_SYNC_BEAT, piece->announced_frame);
        if (beat.frame >= now || beat.frame >= piece->held_frame)
            continue;
        piece->announced_frame = beat.frame + 1;
        event->frame = beat.frame;
        event->bar = (uint32_t)(beat.number / piece->track->options.beats_per_bar) + 1;
        event->beat = (uint32_t)(beat.number % piece->track->options.beats_per_bar) + 1;
        return true;
    }
    return false;
}

void bell_channel_announce_beats(bell_engine *engine, const music_channel *channel) {
    bell_event event = {.size = sizeof event, .kind = BELL_EVENT_BEAT, .name = channel->name};
    while (take_due_beat(channel, bell_get_frame(engine), &event))
        bell_kit_fire(engine, &event);
}

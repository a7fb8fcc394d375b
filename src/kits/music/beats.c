// Where a performance's beats fall, and the events of its start, its beats and its markers.
#include "kits/music/music.h"

music_beat bell_performance_next_beat(const performance *piece, bell_sync sync, double own_frame) {
    static const music_beat no_beat = {MUSIC_NEVER, 0};
    const bell_track_options *track = piece->track ? &piece->track->options : NULL;
    if (!track || track->beats_per_minute == 0)
        return no_beat;
    const uint32_t stride = sync == BELL_SYNC_BAR ? track->beats_per_bar : 1;
    const double first = track->first_beat_seconds, offset = piece->options.offset_seconds;
    const double period = 60.0 * stride / track->beats_per_minute;
    const double start = piece->loop_start_seconds, end = bell_performance_pass_end(piece);
    const double first_in_loop = fmax(ceil((start - MUSIC_SEAM_SECONDS - first) / period), 0);
    const bool repeats = piece->options.loop && first + first_in_loop * period < end - MUSIC_SEAM_SECONDS;

    // The search starts a little early, so that only the rounded frame decides.
    const double from = offset + (own_frame - 1) / piece->rate - MUSIC_SEAM_SECONDS;
    if (from > MAX_CLIP_SECONDS)
        return no_beat;
    uint64_t lap = repeats && from >= end ? (uint64_t)((from - start) / (end - start)) : 0;
    for (;; lap++) {
        const double lapped = (double)lap * (end - start);
        uint64_t count = (uint64_t)fmax(ceil((from - lapped - first) / period), lap ? first_in_loop : 0);
        for (; first + (double)count * period < end - MUSIC_SEAM_SECONDS; count++) {
            const double seconds = fmax(first + (double)count * period, lap ? start : 0) + lapped;
            const double frame = (seconds - offset) * piece->rate;
            if (floor(frame + 0.5) >= own_frame)
                return (music_beat){frame, count * stride};
        }
        if (!repeats)
            return no_beat;
    }
}

static bool take_start(bell_engine *engine, performance *piece, bell_event *event) {
    const double now = fmin(bell_performance_now(engine, piece), piece->held_frame);
    if (piece->is_announced || !piece->track || (piece->start_frame >= now && !piece->is_resumed))
        return false;
    piece->is_announced = true;
    event->kind = BELL_EVENT_MUSIC_STARTED;
    event->frame = bell_performance_past_frame(engine, piece, piece->start_frame);
    return !piece->is_seek;
}

static bool take_beat(bell_engine *engine, performance *piece, bell_event *event) {
    const music_beat beat = bell_performance_next_beat(piece, BELL_SYNC_BEAT, piece->announced_frames);
    const double origin = piece->start_frame - piece->played_frames, nearest = floor(beat.own_frame + 0.5);
    if (origin + nearest >= fmin(bell_performance_now(engine, piece), piece->held_frame) ||
        origin + nearest >= piece->end_frame - 0.5)
        return false;
    piece->announced_frames = nearest + 1;
    event->kind = BELL_EVENT_BEAT;
    event->frame = bell_performance_past_frame(engine, piece, origin + nearest);
    event->bar = (uint32_t)(beat.number / piece->track->options.beats_per_bar) + 1;
    event->beat = (uint32_t)(beat.number % piece->track->options.beats_per_bar) + 1;
    return true;
}

// Returns whether there was one.
static bool fire_next(bell_engine *engine, const music_channel *channel, performance *piece,
                      bool is_stinger) {
    bell_event event = {.size = sizeof event, .name = channel->name};
    if (!is_stinger && (take_start(engine, piece, &event) || take_beat(engine, piece, &event))) {
        bell_kit_fire(engine, &event);
        return true;
    }
    if (!bell_performance_take_marker(engine, piece, &event))
        return false;
    // The label must outlast a handler that declares the track anew.
    music_track *track = bell_track_newest(engine, piece->track);
    track->reference_count++;
    bell_kit_fire(engine, &event);
    bell_track_drop(engine, track);
    return true;
}

void bell_channel_announce(bell_engine *engine, const music_channel *channel) {
    for (performance *piece = channel->tracks; bell_performance_is_scheduled(piece);)
        piece = fire_next(engine, channel, piece, false) ? channel->tracks : piece->next;
    for (performance *piece = channel->stingers; piece;)
        piece = bell_performance_is_scheduled(piece) && fire_next(engine, channel, piece, true)
                    ? channel->stingers
                    : piece->next;
}

// Finds the frame of the beat, the marker or the end that a change waits for.
#include "kits/music/music.h"

// The time from a frame on in a performance: how far its loop has gone round, and where in the pass that is.
typedef struct pass_place {
    double lapped, seconds;
} pass_place;

// It starts half a frame early, since a place falls on its nearest frame.
static pass_place place_at(const performance *piece, double frame) {
    const double seconds = bell_performance_time_at(piece, frame) - 0.5 / piece->rate;
    const double within = piece->options.loop ? bell_performance_wrap(piece, seconds) : seconds;
    return (pass_place){seconds - within, within};
}

static double nearest_frame(const performance *piece, double seconds) {
    return piece->start_frame + floor(bell_performance_frame_at(piece, seconds) - piece->start_frame + 0.5);
}

static double next_end(const performance *piece, double frame) {
    if (!piece->options.loop)
        return fmax(nearest_frame(piece, piece->exit_seconds), frame);
    return nearest_frame(piece, place_at(piece, frame).lapped + bell_performance_pass_end(piece));
}

static double next_marker(bell_engine *engine, const performance *piece, const char *name, double frame) {
    const double start = piece->loop_start_seconds, end = bell_performance_pass_end(piece);
    const pass_place from = place_at(piece, frame);
    double seconds = bell_performance_find_marker(engine, piece, name, from.seconds), lapped = from.lapped;
    if (seconds > end + MUSIC_SEAM_SECONDS && piece->options.loop) {
        seconds = fmax(bell_performance_find_marker(engine, piece, name, start - MUSIC_SEAM_SECONDS), start);
        lapped += end - start;
    }
    if (seconds > end + MUSIC_SEAM_SECONDS)
        return next_end(piece, frame);
    return fmax(nearest_frame(piece, lapped + fmin(seconds, end)), frame);
}

static double next_beat(const performance *piece, bell_sync sync, double frame) {
    const double origin = piece->start_frame - piece->played_frames;
    const music_beat beat = bell_performance_next_beat(piece, sync, fmax(frame, piece->start_frame) - origin);
    if (beat.own_frame != MUSIC_NEVER)
        return origin + floor(beat.own_frame + 0.5);
    return piece->options.loop ? frame : next_end(piece, frame);
}

// It is `frame` itself for a track that has nothing of the kind to wait for.
static double next_frame(bell_engine *engine, performance *piece, bell_sync sync, const char *marker,
                         double frame) {
    if (piece->is_pushed)
        return frame;
    if (sync <= BELL_SYNC_BAR)
        return piece->track->options.beats_per_minute != 0 ? next_beat(piece, sync, frame) : frame;
    bell_performance_follow_voice(engine, piece);
    if (sync == BELL_SYNC_END)
        return next_end(piece, frame);
    // A bridge is not cut short for want of the marker.
    if (!piece->is_bridge && bell_performance_find_marker(engine, piece, marker, 0) == MUSIC_NEVER)
        return frame;
    return next_marker(engine, piece, marker, frame);
}

music_time bell_channel_next_time(bell_engine *engine, const music_channel *channel, bell_sync sync,
                                  const char *marker, music_time from) {
    performance *piece = channel && sync != BELL_SYNC_NOW ? channel->tracks : NULL;
    for (; bell_performance_is_scheduled(piece) && piece->track; piece = piece->next) {
        const double frame = bell_music_time_on(engine, from, piece->options.bus);
        if (piece->end_frame <= frame)
            continue;
        from = (music_time){piece->options.bus, next_frame(engine, piece, sync, marker, frame)};
        // The first beat of the next track stands for one on which this track gives way.
        if (from.frame < piece->end_frame + (sync > BELL_SYNC_BAR))
            break;
        from.frame = piece->end_frame;
    }
    return from;
}

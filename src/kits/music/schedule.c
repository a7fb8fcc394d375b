// Gives a channel's tracks and stingers their start frames, and fades out what they replace.
#include "kits/music/music.h"

#include <string.h>

// Gets its voices ready. Returns whether it could start.
static bool get_ready(bell_engine *engine, performance *piece) {
    if (!piece->track && !piece->options.sync)
        return true;
    bell_error *failure = &piece->failure;
    bool is_ready = false;
    if (failure->code != BELL_OK || bell_is_locked(engine))
        return false;
    if (piece->stage == PERFORMANCE_WANTED && bell_performance_prepare(engine, piece, failure) != BELL_OK)
        return false;
    if (piece->stage == PERFORMANCE_STANDBY &&
        bell_performance_poll(engine, piece, &is_ready, failure) != BELL_OK)
        return false;
    return is_ready && !bell_music_is_paused(engine) && !bell_performance_clock(engine, piece).is_paused;
}

static float fade_in_of(const performance *piece, float usual_seconds) {
    return piece->options.fade_in_seconds == BELL_INHERIT ? usual_seconds : piece->options.fade_in_seconds;
}

// Finds its anchor, and returns that on its own clock.
static double find_start(bell_engine *engine, const music_channel *channel, performance *piece,
                         double earliest) {
    const bell_music_options *options = &piece->options;
    // Silence needs no time to get ready, unless it has a beat to meet.
    earliest = fmax(earliest, piece->track || options->sync ? bell_performance_safe_frame(engine, piece)
                                                            : bell_performance_now(engine, piece));
    if (options->start_frame > bell_get_frame(engine))
        earliest = fmax(earliest, (double)bell_kit_tick_at(engine, options->bus, options->start_frame));
    piece->anchor = bell_channel_next_time(engine, channel, options->sync, options->marker,
                                           (music_time){options->bus, earliest});
    return bell_music_time_on(engine, piece->anchor, options->bus);
}

static void fade_out(bell_engine *engine, performance *old, const performance *successor, float seconds) {
    const double frame = bell_music_time_on(
        engine, (music_time){successor->options.bus, successor->start_frame}, old->options.bus);
    const double silent_frame = frame + floor((double)seconds * old->rate + 0.5);
    if (silent_frame >= old->silent_frame)
        return;
    if (old->silent_frame == MUSIC_NEVER) {
        old->end_frame = fmin(old->end_frame, frame);
        bell_performance_stop(engine, old, frame, seconds, successor->options.crossfade_curve);
    } else {
        // It is on its way out already, and only hurries.
        const double left = silent_frame - fmax(old->end_frame, bell_performance_now(engine, old));
        bell_performance_stop(engine, old, old->end_frame, (float)fmax(left / old->rate, 0),
                              successor->options.crossfade_curve);
    }
    old->silent_frame = silent_frame;
    old->stop_curve = successor->options.crossfade_curve;
}

// Whether a track, which may be NULL, still sounds at its full level when another starts.
static bool plays_into(const bell_engine *engine, const performance *old, music_time start) {
    if (!old || !old->track || old->end_frame != MUSIC_NEVER)
        return false;
    const double frame = bell_music_time_on(engine, start, old->options.bus);
    return old->options.loop || frame + 1 < bell_performance_frame_at(old, old->exit_seconds);
}

static bool has_voice(const performance *list, bell_voice voice) {
    for (; list; list = list->next)
        EACH_VOICE (stem, list)
            if (stem->voice.id == voice.id)
                return true;
    return false;
}

// Removes the tracks before `piece` that stand still, since they are silent and have nothing to fade. Returns
// the start of the last one that is left, on the clock of `piece`.
static double clear_the_way(bell_engine *engine, music_channel *channel, const performance *piece) {
    double earliest = 0;
    for (performance **link = &channel->tracks; *link && *link != piece;) {
        performance *old = *link;
        if (!bell_performance_is_scheduled(old) || bell_performance_stands_still(engine, old)) {
            bell_performance_remove(engine, link, BELL_SMOOTH);
            continue;
        }
        earliest =
            bell_music_time_on(engine, (music_time){old->options.bus, old->start_frame}, piece->options.bus);
        old->follows = old->is_planned = false;
        bell_performance_set_keys(engine, channel, old, false, NULL);
        link = &old->next;
    }
    return earliest;
}

static void take_over(bell_engine *engine, music_channel *channel, performance *piece) {
    const bell_voice guest = bell_kit_find_voice(engine, channel->name);
    const bool has_guest = guest.id && !has_voice(channel->tracks, guest);
    const float crossfade = piece->options.crossfade_seconds;
    if (bell_performance_set_keys(engine, channel, piece, true, &piece->failure) != BELL_OK)
        return;
    const double frame = find_start(engine, channel, piece, clear_the_way(engine, channel, piece));
    const music_time start = {piece->options.bus, frame};
    performance *before = bell_channel_before(channel, piece);
    const bool crosses = plays_into(engine, before, start);
    bell_performance_start(engine, piece, frame, fade_in_of(piece, crosses ? crossfade : 0), false);
    for (performance *old = channel->tracks; old != piece; old = old->next)
        fade_out(engine, old, piece, crossfade);
    if (has_guest)
        bell_voice_stop_at(engine, guest, bell_music_audio_frame(engine, start), crossfade);
}

static double length_of(const performance *piece) {
    return fmax(piece->exit_seconds - piece->options.offset_seconds, 0);
}

// Starts a track where the one before it leaves off. One that is late starts as soon as it can.
static void follow_on(bell_engine *engine, performance *before, performance *piece) {
    const bell_track_options *list = before->place.list ? &before->place.list->options : NULL;
    const double gap = list ? list->gap_seconds : 0;
    const double overlap =
        list ? fmin(list->crossfade_seconds, fmin(length_of(before), length_of(piece)) / 2) : 0;
    const double due = fmax(bell_performance_frame_at(before, before->exit_seconds), before->start_frame) +
                       floor((gap - overlap) * piece->rate + 0.5);
    const double first_step =
        piece->intro_seconds > 0 ? piece->intro_frame_seconds : piece->clip_frame_seconds;
    const double safe_frame = bell_performance_safe_frame(engine, piece);
    const bool joins = gap == 0 && overlap == 0 && due >= safe_frame &&
                       before->exit_seconds == before->end_seconds &&
                       first_step == before->clip_frame_seconds;
    const double frame = joins ? due : fmax(floor(due + 0.5), safe_frame);
    piece->anchor = (music_time){piece->options.bus, frame};
    bell_performance_start(engine, piece, frame, fade_in_of(piece, (float)overlap), joins);
    if (overlap > 0)
        fade_out(engine, before, piece, (float)overlap);
    before->end_frame = fmin(before->end_frame, frame);
}

// The game may ask for the track that is playing while a change away from it waits.
static bool goes_on(const performance *before, const performance *piece) {
    return before && before->track && !before->is_bridge && before->end_frame == MUSIC_NEVER &&
           piece->track && !piece->options.restart &&
           strcmp(bell_performance_name(before), bell_performance_name(piece)) == 0;
}

// A change waits for beats that stand still, unless it is a new one that could play on another bus.
static bool lacks_beats(bell_engine *engine, const performance *piece, const performance *before) {
    if (!before || !piece->options.sync)
        return false;
    return !bell_performance_is_scheduled(before) || bell_performance_is_held(before) ||
           (piece->is_requeued && bell_performance_stands_still(engine, before));
}

// Returns whether it is now scheduled.
static bool schedule_track(bell_engine *engine, music_channel *channel, performance *before,
                           performance *piece) {
    // Silence has no bus of its own.
    if (!piece->track && before)
        piece->options.bus = before->options.bus;
    // A bridge waits for the track that it leads to.
    const bool leads_on = !piece->is_bridge || !piece->next || get_ready(engine, piece->next);
    if (!get_ready(engine, piece) || !leads_on)
        return false;
    // It may have come too late to call off another track after its bridge.
    piece->follows &= !before || before->is_bridge || piece->is_planned;
    if (!piece->follows || !before) {
        if (!lacks_beats(engine, piece, before))
            take_over(engine, channel, piece);
    } else if (!bell_performance_is_held(before)) {
        follow_on(engine, before, piece);
    }
    return bell_performance_is_scheduled(piece);
}

static void schedule_tracks(bell_engine *engine, music_channel *channel) {
    performance *before = NULL, *piece = channel->tracks;
    for (; bell_performance_is_scheduled(piece); piece = piece->next)
        before = piece;
    const performance *asked = piece && piece->is_bridge && piece->next ? piece->next : piece;
    if (asked && goes_on(before, asked)) {
        for (performance *old = channel->tracks; old != piece; old = old->next) {
            old->is_superseded = false;
            if (old == before || (before->is_planned && old->next == before))
                bell_performance_set_level(engine, old, asked->options.gain,
                                           asked->options.crossfade_seconds);
        }
        bell_performances_remove(engine, &before->next);
        piece = NULL;
    }
    for (;; before = piece, piece = piece->next) {
        if (!piece && bell_playlist_extend(engine, channel))
            piece = bell_channel_before(channel, NULL);
        if (!piece || !schedule_track(engine, channel, before, piece))
            return;
    }
}

// A start that waits for the beats of another bus must move whenever either clock changes its pace.
static bool has_drifted(const bell_engine *engine, const performance *piece) {
    return bell_performance_is_queued(engine, piece) && !bell_performance_is_held(piece) &&
           piece->anchor.bus.id != piece->options.bus.id &&
           fabs(bell_music_time_on(engine, piece->anchor, piece->options.bus) - piece->start_frame) > 2;
}

void bell_channel_schedule(bell_engine *engine, music_channel *channel) {
    for (performance *piece = channel->tracks; piece; piece = piece->next)
        if (has_drifted(engine, piece->next))
            bell_channel_requeue_after(engine, channel, piece);
    schedule_tracks(engine, channel);
    const bool has_still_beats = channel->tracks && bell_performance_stands_still(engine, channel->tracks);
    for (performance *piece = channel->stingers; piece; piece = piece->next) {
        if (has_drifted(engine, piece))
            bell_performance_requeue(engine, piece);
        if (!bell_performance_is_scheduled(piece) && get_ready(engine, piece) &&
            !(has_still_beats && piece->options.sync))
            bell_performance_start(engine, piece, find_start(engine, channel, piece, 0), fade_in_of(piece, 0),
                                   false);
    }
}

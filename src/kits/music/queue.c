// A channel's list of tracks: what is heard, what is asked for, and calling off what has yet to begin.
#include "kits/music/music.h"

performance *bell_channel_current(const music_channel *channel) {
    performance *last = NULL;
    for (performance *piece = channel ? channel->tracks : NULL; piece; piece = piece->next)
        last = piece->is_planned ? last : piece;
    return last && last->track && (last->end_frame == MUSIC_NEVER || last->next) ? last : NULL;
}

performance *bell_channel_heard(const bell_engine *engine, const music_channel *channel) {
    performance *last = NULL, *piece = channel ? channel->tracks : NULL;
    for (; bell_performance_is_scheduled(piece) && !bell_performance_is_queued(engine, piece);
         piece = piece->next)
        last = piece;
    return last && last->track && last->end_frame > bell_performance_now(engine, last) ? last : NULL;
}

performance *bell_channel_before(const music_channel *channel, const performance *piece) {
    performance *before = NULL;
    for (performance *other = channel->tracks; other != piece; other = other->next)
        before = other;
    return before;
}

performance **bell_channel_link(music_channel *channel, const performance *piece) {
    performance *before = bell_channel_before(channel, piece);
    return before ? &before->next : &channel->tracks;
}

// The update may find that the new performance is the same track going on, so their stems must agree.
static void take_gains(const bell_engine *engine, performance *piece, const performance *old) {
    if (old->track != piece->track || old->is_planned || old->end_frame <= bell_performance_now(engine, old))
        return;
    for (uint32_t i = 0; i < piece->voice_count; i++)
        piece->voices[i].gain = old->voices[i].gain;
}

void bell_channel_append(bell_engine *engine, music_channel *channel, performance *piece) {
    performance **link = &channel->tracks;
    while (*link) {
        performance *old = *link;
        take_gains(engine, piece->next ? piece->next : piece, old);
        old->is_superseded |= !(piece->follows && old->is_bridge);
        if (old->is_superseded && !bell_performance_is_scheduled(old))
            bell_performance_remove(engine, link, 0);
        else
            link = &old->next;
    }
    *link = piece;
    channel->failure = (bell_error){0};
}

// Lets a track play on, now that the one that was to take over from it will not.
static void play_on(bell_engine *engine, const music_channel *channel, performance *piece) {
    if (!piece || piece->end_frame == MUSIC_NEVER || piece->end_frame <= bell_performance_now(engine, piece))
        return;
    piece->end_frame = piece->silent_frame = MUSIC_NEVER;
    bell_performance_stop(engine, piece, MUSIC_NEVER, 0, BELL_FADE_LINEAR);
    // Without memory for its keys it counts as ended, and fades with the next change.
    if (!piece->follows)
        bell_performance_set_keys(engine, channel, piece, true, &(bell_error){0});
}

void bell_channel_cancel_superseded(bell_engine *engine, music_channel *channel) {
    performance *before = NULL;
    for (performance **link = &channel->tracks; *link;) {
        const bool is_queued = bell_performance_is_queued(engine, *link);
        if (!(*link)->is_superseded || (bell_performance_is_scheduled(*link) && !is_queued)) {
            before = *link;
            link = &before->next;
            continue;
        }
        bell_performance_remove(engine, link, 0);
        if (is_queued)
            play_on(engine, channel, before);
    }
}

bool bell_performance_requeue(bell_engine *engine, performance *piece) {
    if (!bell_performance_is_queued(engine, piece))
        return false;
    piece->stage = PERFORMANCE_STANDBY;
    piece->is_requeued = true;
    piece->held_frame = piece->end_frame = piece->silent_frame = MUSIC_NEVER;
    EACH_VOICE (stem, piece) {
        if (!bell_voice_is_alive(engine, stem->voice))
            continue;
        bell_voice_set_paused(engine, stem->voice, false, 0);
        bell_stem_park(engine, stem);
        stem->is_held = stem->is_paused = false;
    }
    bell_performance_stop(engine, piece, MUSIC_NEVER, 0, BELL_FADE_LINEAR);
    return true;
}

void bell_channel_requeue_after(bell_engine *engine, music_channel *channel, performance *piece) {
    if (!bell_performance_is_queued(engine, piece->next))
        return;
    for (performance *later = piece->next; later; later = later->next) {
        bell_performance_requeue(engine, later);
        bell_performance_set_keys(engine, channel, later, false, NULL);
    }
    play_on(engine, channel, piece);
}

// Brings each channel up to date: tells the game what has happened, and then acts on what it has asked for.
#include "kits/music/music.h"

// Handlers may answer a failure with a play that fails at once, so the rest waits for the next update.
enum {
    MOST_FAILURES = 16
};

// Makes a track that follows another the channel's own.
static void promote(bell_engine *engine, const music_channel *channel, performance *piece) {
    piece->follows = piece->is_planned = false;
    if (!bell_performance_is_scheduled(piece))
        return;
    for (performance *old = channel->tracks; old != piece; old = old->next)
        bell_performance_set_keys(engine, channel, old, false, NULL);
    // Without memory for its keys it counts as ended, and fades with the next change.
    bell_performance_set_keys(engine, channel, piece, true, &(bell_error){0});
}

static void promote_begun(bell_engine *engine, const music_channel *channel) {
    for (performance *piece = channel->tracks; bell_performance_is_scheduled(piece); piece = piece->next)
        if (piece->follows && piece->start_frame <= bell_performance_now(engine, piece))
            promote(engine, channel, piece);
}

// Stopping a track's voices ends what was to follow it too.
static void notice_stops(bell_engine *engine, music_channel *channel) {
    for (performance *piece = channel->tracks; bell_performance_is_scheduled(piece); piece = piece->next) {
        if (!bell_performance_follow_keys(engine, channel, piece))
            continue;
        piece->has_keys = false;
        piece->end_frame = fmin(piece->end_frame, bell_performance_now(engine, piece));
        while (piece->next && piece->next->follows)
            bell_performance_remove(engine, &piece->next, BELL_SMOOTH);
    }
}

static bool is_over(const bell_engine *engine, const music_channel *channel, const performance *piece) {
    if (piece->track)
        return piece->stage != PERFORMANCE_WANTED && !bell_performance_is_alive(engine, piece);
    return bell_performance_is_scheduled(piece) &&
           (piece == channel->tracks || piece->start_frame <= bell_performance_now(engine, piece));
}

static void remove_finished(bell_engine *engine, const music_channel *channel, performance **link) {
    while (*link) {
        if (!is_over(engine, channel, *link)) {
            link = &(*link)->next;
            continue;
        }
        bell_performance_remove(engine, link, 0);
        if (*link && (*link)->follows)
            promote(engine, channel, *link);
    }
}

// Returns whether the channel's track or playlist has come to its end.
static bool notice_endings(bell_engine *engine, music_channel *channel) {
    const performance *last = bell_channel_before(channel, NULL);
    const bool had_track = bell_channel_current(channel) || (last && last->ends_playlist);
    notice_stops(engine, channel);
    // After a long stall, the last track that was planned may be over already.
    bell_playlist_extend(engine, channel);
    remove_finished(engine, channel, &channel->tracks);
    remove_finished(engine, channel, &channel->stingers);
    last = bell_channel_before(channel, NULL);
    return had_track && !bell_channel_current(channel) && !(last && last->ends_playlist);
}

static void update_channel(bell_engine *engine, music_channel *channel) {
    promote_begun(engine, channel);
    bell_channel_announce(engine, channel);
    bell_channel_catch_up(engine, channel);
    uint32_t failure_count = 0;
    while (failure_count < MOST_FAILURES && bell_channel_drop_failure(engine, channel))
        failure_count++;
    if (notice_endings(engine, channel))
        bell_kit_fire(
            engine,
            &(bell_event){.size = sizeof(bell_event), .kind = BELL_EVENT_MUSIC_ENDED, .name = channel->name});
    bell_channel_follow(engine, channel);
    do {
        bell_playlist_refresh(engine, channel);
        bell_channel_cancel_superseded(engine, channel);
        bell_channel_schedule(engine, channel);
    } while (failure_count++ < MOST_FAILURES && bell_channel_drop_failure(engine, channel));
}

void bell_music_update(bell_engine *engine, const bell_event *event, void *state) {
    (void)event;
    music_state *music = state;
    bell_name_map_sort(&music->channels);
    // A handler may add a channel, which goes at the end.
    for (uint32_t i = 0; i < music->channels.count; i++)
        update_channel(engine, music->channels.items[i].item);
    for (uint32_t i = music->channels.count; i-- > 0;) {
        music_channel *channel = music->channels.items[i].item;
        if (!channel->tracks && !channel->stingers && channel->failure.code == BELL_OK)
            bell_free(bell_get_allocator(engine), bell_name_map_put(&music->channels, channel->name, NULL));
    }
}

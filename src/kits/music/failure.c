// Notices the tracks and stingers that have failed, and has the channel go on without them.
#include "kits/music/music.h"

static void mark(performance *list, const bell_event *ended) {
    for (; list; list = list->next)
        EACH_VOICE (stem, list)
            if (stem->voice.id == ended->voice.id)
                list->failure = *ended->error;
}

void bell_music_note_ended_voice(bell_engine *engine, const bell_event *event, void *state) {
    const music_state *music = state;
    if (event->reason != BELL_END_FINISHED && event->name)
        bell_music_note_cut(engine, event->name, event->voice);
    for (uint32_t i = 0; event->reason == BELL_END_FAILED && i < music->channels.count; i++) {
        music_channel *channel = music->channels.items[i].item;
        mark(channel->tracks, event);
        mark(channel->stingers, event);
    }
}

static bool has_failed(bell_engine *engine, performance *piece) {
    EACH_VOICE (stem, piece) {
        bell_voice_info info;
        if (!bell_stem_get_info(engine, stem, &info) || info.state != BELL_VOICE_FAILED)
            continue;
        bell_stream_info stream = {.size = sizeof stream};
        if (bell_voice_get_stream_info(engine, stem->voice, &stream) == BELL_OK)
            piece->failure = stream.error;
    }
    return piece->failure.code != BELL_OK;
}

// A track that another is about to replace is left to that one.
static performance *find_failed_track(bell_engine *engine, const music_channel *channel) {
    const performance *current = bell_channel_current(channel);
    for (performance *piece = channel->tracks; piece; piece = piece->next) {
        const bool is_wanted = piece->is_planned || (piece->is_bridge && piece->next && piece->next->follows);
        if ((piece == current || (is_wanted && !piece->is_superseded)) && has_failed(engine, piece))
            return piece;
    }
    return NULL;
}

// The next track of a playlist takes the place of one that has failed.
static performance *stand_in_for(bell_engine *engine, const music_channel *channel,
                                 const performance *piece) {
    bell_music_options options = piece->options;
    options.offset_seconds = 0;
    options.entry_marker = NULL;
    options.background |= bell_get_lead_frames(engine) != 0;
    if (piece->is_announced) {
        options.sync = BELL_SYNC_NOW;
        options.marker = NULL;
    }
    performance *next = NULL, *before = bell_channel_before(channel, piece);
    if (piece->place.list && bell_playlist_next(engine, piece, before, &options, &next) == BELL_OK && !next &&
        piece->is_planned)
        before->place.is_last = true;
    if (next) {
        next->follows = piece->follows;
        next->is_planned = piece->is_planned;
    }
    return next;
}

static void drop_track(bell_engine *engine, music_channel *channel, performance *piece,
                       const bell_error *error) {
    performance *before = bell_channel_before(channel, piece);
    bell_channel_requeue_after(engine, channel, piece);
    if (before)
        bell_channel_requeue_after(engine, channel, before);
    while (piece->next && piece->next->is_planned)
        bell_performance_remove(engine, &piece->next, 0);
    performance *stand_in = stand_in_for(engine, channel, piece);
    if (stand_in) {
        stand_in->next = piece->next;
        piece->next = stand_in;
    } else if (piece->is_bridge && piece->next) {
        piece->next->follows = bell_performance_is_scheduled(piece->next);
    } else if (piece == bell_channel_current(channel)) {
        bell_error_set(&channel->failure, error->code, error->hint, "%s", error->message);
        // There is nothing left for a bridge to lead to.
        if (piece->follows && before)
            before->is_superseded = true;
    }
    bell_performance_remove(engine, bell_channel_link(channel, piece),
                            bell_performance_is_scheduled(piece) ? BELL_SMOOTH : 0);
    bell_channel_cancel_superseded(engine, channel);
}

bool bell_channel_drop_failure(bell_engine *engine, music_channel *channel) {
    performance *track = find_failed_track(engine, channel), **stinger = &channel->stingers;
    while (!track && *stinger && !has_failed(engine, *stinger))
        stinger = &(*stinger)->next;
    const performance *piece = track ? track : *stinger;
    if (!piece)
        return false;
    bell_error error;
    bell_error_set(&error, piece->failure.code, piece->failure.hint, "track \"%s\": %s", piece->track->name,
                   piece->failure.message);
    if (track)
        drop_track(engine, channel, track, &error);
    else
        bell_performance_remove(engine, stinger, bell_performance_is_scheduled(piece) ? BELL_SMOOTH : 0);
    bell_kit_fire(engine, &(bell_event){.size = sizeof(bell_event),
                                        .kind = BELL_EVENT_MUSIC_FAILED,
                                        .name = channel->name,
                                        .error = &error});
    return true;
}

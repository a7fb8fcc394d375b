// Turns what the game has asked of each channel into starts and stops on the audio clock.
#include "kits/music/music.h"

#include <string.h>

typedef struct channel_update {
    bell_engine *engine;
    music_channel *channel;
    uint32_t rate;
    /// The audio clock, and the first frame by which a change that is sent now will have reached the mixer.
    uint64_t now, safe_frame;
    bool is_paused, is_locked;
    bell_error *failure; ///< Why a performance could not start. The game learns it from an event.
} channel_update;

static void notify(const channel_update *at, bell_event_kind kind, const bell_error *error) {
    bell_kit_fire(
        at->engine,
        &(bell_event){.size = sizeof(bell_event), .kind = kind, .name = at->channel->name, .error = error});
}

// Removes a performance that has failed. The handlers may change the lists.
static void abandon(const channel_update *at, performance **link) {
    const bell_error *cause = at->failure;
    bell_error_set(at->failure, cause->code, cause->hint, "track \"%s\": %s", (*link)->track->name,
                   cause->message);
    if (*link == bell_channel_current(at->channel))
        bell_error_set(&at->channel->failure, cause->code, cause->hint, "%s", cause->message);
    bell_performance_remove(at->engine, link, (*link)->stage == PERFORMANCE_SCHEDULED ? BELL_SMOOTH : 0);
    notify(at, BELL_EVENT_MUSIC_FAILED, at->failure);
}

static void notice_failures(const channel_update *at) {
    music_channel *channel = at->channel;
    performance **link;
    while ((link = bell_channel_find_failure(at->engine, channel, bell_channel_current(channel)))) {
        *at->failure = (*link)->failure;
        abandon(at, link);
    }
}

static bell_result set_keys(const channel_update *at, const performance *piece, bool holds) {
    return bell_performance_set_keys(at->engine, at->channel, piece, holds, at->failure);
}

// The game may stop a track's voices, or play something else on their keys.
static bool holds_a_key(const channel_update *at, const performance *piece) {
    for (uint32_t i = 0; i < piece->stem_count; i++) {
        char key[MAX_NAME_BYTES + 1];
        bell_stem_key(key, at->channel->name, piece->track->stems[i].name);
        const bell_voice holder = bell_kit_find_voice(at->engine, key);
        if (holder.id && holder.id == piece->stems[i].voice.id)
            return true;
    }
    return false;
}

static bool is_over(const channel_update *at, const performance *piece) {
    if (!piece->track)
        return piece->stage == PERFORMANCE_SCHEDULED && piece->start_frame <= at->now;
    return piece->stage != PERFORMANCE_WANTED && !bell_performance_is_alive(at->engine, piece);
}

static void remove_finished(const channel_update *at, performance **link) {
    while (*link) {
        if (is_over(at, *link))
            bell_performance_remove(at->engine, link, 0);
        else
            link = &(*link)->next;
    }
}

static void notice_endings(const channel_update *at) {
    const bool had_track = bell_channel_current(at->channel) != NULL;
    for (performance *piece = at->channel->tracks; piece; piece = piece->next)
        if (piece->stage == PERFORMANCE_SCHEDULED && piece->track && piece->end_frame == MUSIC_NEVER &&
            !holds_a_key(at, piece))
            piece->end_frame = at->now;
    remove_finished(at, &at->channel->tracks);
    remove_finished(at, &at->channel->stingers);
    if (had_track && !bell_channel_current(at->channel))
        notify(at, BELL_EVENT_MUSIC_ENDED, NULL);
}

// A change that is still waiting for its beat is cancelled by a newer one, and the track before it plays on.
static void cancel_queued(const channel_update *at) {
    performance *before = NULL, **link = &at->channel->tracks;
    for (; *link && (*link)->next && (*link)->next->stage == PERFORMANCE_SCHEDULED; link = &(*link)->next)
        before = *link;
    const performance *queued = *link;
    if (!queued || !queued->next || queued->stage != PERFORMANCE_SCHEDULED ||
        queued->start_frame <= at->safe_frame)
        return;
    if (before && before->end_frame == queued->start_frame) {
        before->end_frame = before->silent_frame = MUSIC_NEVER;
        bell_performance_stop(at->engine, before, MUSIC_NEVER, 0, BELL_FADE_LINEAR);
        // Without memory for its keys it counts as ended, and fades with the next change.
        set_keys(at, before, true);
    }
    bell_performance_remove(at->engine, link, 0);
}

static void fade_out(const channel_update *at, performance *old, const performance *successor) {
    const bell_music_options *options = &successor->options;
    const uint64_t silent_frame =
        successor->start_frame + (uint64_t)((double)options->crossfade_seconds * at->rate + 0.5);
    if (silent_frame >= old->silent_frame)
        return;
    float seconds = options->crossfade_seconds;
    if (old->end_frame == MUSIC_NEVER)
        old->end_frame = successor->start_frame;
    else
        seconds =
            (float)(silent_frame - (old->end_frame > at->now ? old->end_frame : at->now)) / (float)at->rate;
    old->silent_frame = silent_frame;
    set_keys(at, old, false);
    bell_performance_stop(at->engine, old, old->end_frame,
                          seconds < BELL_MAX_SECONDS ? seconds : BELL_MAX_SECONDS, options->crossfade_curve);
}

static uint64_t start_frame_of(const channel_update *at, const performance *piece, uint64_t earliest) {
    // Silence needs no time to get ready, unless it has a beat to meet.
    const uint64_t soonest = piece->track || piece->options.sync ? at->safe_frame : at->now;
    earliest = earliest > soonest ? earliest : soonest;
    earliest = earliest > piece->options.start_frame ? earliest : piece->options.start_frame;
    return bell_channel_next_frame(at->channel, piece->options.sync, earliest);
}

static bool is_in(const performance *list, bell_voice voice) {
    for (; list; list = list->next)
        for (uint32_t i = 0; i < list->stem_count; i++)
            if (list->stems[i].voice.id == voice.id)
                return true;
    return false;
}

static bell_result take_over(const channel_update *at, performance *piece) {
    const bell_voice guest = bell_kit_find_voice(at->engine, at->channel->name);
    const bool has_guest = guest.id && !is_in(at->channel->tracks, guest);
    BELL_TRY(set_keys(at, piece, true));
    uint64_t earliest = 0;
    for (performance **link = &at->channel->tracks; *link != piece;) {
        // What is held is silent, and has nothing to fade.
        if ((*link)->stage != PERFORMANCE_SCHEDULED || bell_performance_is_held(*link)) {
            bell_performance_remove(at->engine, link, BELL_SMOOTH);
        } else {
            earliest = (*link)->start_frame;
            link = &(*link)->next;
        }
    }
    bell_performance_start(at->engine, piece, start_frame_of(at, piece, earliest));
    for (performance *old = at->channel->tracks; old != piece; old = old->next)
        fade_out(at, old, piece);
    if (has_guest)
        bell_voice_stop_at(at->engine, guest, piece->start_frame, piece->options.crossfade_seconds);
    return BELL_OK;
}

static bell_result get_ready(const channel_update *at, performance *piece, bool replaces_track,
                             bool *is_ready) {
    *is_ready = false;
    if (piece->stage == PERFORMANCE_WANTED && !at->is_locked)
        BELL_TRY(bell_performance_prepare(at->engine, piece, replaces_track, at->failure));
    if (piece->stage == PERFORMANCE_STANDBY)
        BELL_TRY(bell_performance_poll(at->engine, piece, is_ready, at->failure));
    *is_ready = (*is_ready && !at->is_paused && !at->is_locked) || (!piece->track && !piece->options.sync);
    return BELL_OK;
}

static bell_result advance_track(const channel_update *at, performance *piece, const performance *before) {
    bool is_ready;
    BELL_TRY(get_ready(at, piece, before && before->track && before->end_frame == MUSIC_NEVER, &is_ready));
    const bool needs_beats = piece->options.sync && before &&
                             (before->stage != PERFORMANCE_SCHEDULED || bell_performance_is_held(before));
    return is_ready && !needs_beats ? take_over(at, piece) : BELL_OK;
}

static bool goes_on(const performance *before, const performance *piece) {
    return before && before->track && before->end_frame == MUSIC_NEVER && piece->track &&
           !piece->options.restart && strcmp(before->track->name, piece->track->name) == 0;
}

static void advance_tracks(const channel_update *at) {
    cancel_queued(at);
    performance *before = NULL;
    for (performance **link = &at->channel->tracks; *link; link = &before->next) {
        performance *piece = *link;
        if (piece->stage != PERFORMANCE_SCHEDULED && goes_on(before, piece)) {
            bell_performance_set_level(at->engine, before, piece->options.gain,
                                       piece->options.crossfade_seconds);
            bell_performance_remove(at->engine, link, 0);
            continue;
        }
        if (piece->stage != PERFORMANCE_SCHEDULED && advance_track(at, piece, before) != BELL_OK) {
            abandon(at, link);
            return;
        }
        before = piece;
    }
}

static void advance_stingers(const channel_update *at) {
    const bool has_still_beats = at->channel->tracks && bell_performance_is_held(at->channel->tracks);
    for (performance **link = &at->channel->stingers; *link; link = &(*link)->next) {
        bool is_ready = false;
        if ((*link)->stage != PERFORMANCE_SCHEDULED && get_ready(at, *link, false, &is_ready) != BELL_OK) {
            abandon(at, link);
            return;
        }
        if (is_ready && !(has_still_beats && (*link)->options.sync))
            bell_performance_start(at->engine, *link, start_frame_of(at, *link, 0));
    }
}

static void update_channel(bell_engine *engine, const music_state *music, music_channel *channel) {
    const uint64_t now = bell_get_frame(engine);
    bell_error failure;
    channel_update at = {engine, channel, music->rate, now, now + bell_get_lead_frames(engine),
                         false,  false,   &failure};
    bell_channel_announce_beats(engine, channel);
    bell_channel_catch_up(engine, channel);
    notice_failures(&at);
    notice_endings(&at);
    at.is_paused = music->is_paused;
    at.is_locked = bell_is_locked(engine);
    bell_channel_follow(engine, channel, at.is_paused);
    advance_tracks(&at);
    advance_stingers(&at);
}

void bell_music_update(bell_engine *engine, const bell_event *event, void *state) {
    (void)event;
    music_state *music = state;
    bell_name_map_sort(&music->channels);
    // A handler may add a channel, which goes at the end.
    for (uint32_t i = 0; i < music->channels.count; i++)
        update_channel(engine, music, music->channels.items[i].item);
    for (uint32_t i = music->channels.count; i-- > 0;) {
        music_channel *channel = music->channels.items[i].item;
        if (!channel->tracks && !channel->stingers && channel->failure.code == BELL_OK)
            bell_free(bell_get_allocator(engine), bell_name_map_put(&music->channels, channel->name, NULL));
    }
}

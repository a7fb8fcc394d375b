// The calls that tell a music channel what to play.
#include "kits/music/music.h"

#include "options/tables.h"

#include <string.h>

static bell_result need_channel(bell_engine *engine, const char *name, music_channel **channel) {
    music_state *music = bell_music_find(engine);
    *channel = bell_channel_find(engine, name);
    if (*channel)
        return BELL_OK;
    BELL_TRY(bell_name_map_reserve(engine, &music->channels, 1));
    *channel = bell_allocate_record(bell_get_allocator(engine), sizeof **channel);
    if (!*channel)
        return BELL_FAIL_MEMORY(bell_kit_error(engine), "a music channel");
    char *room = (*channel)->name;
    bell_name_map_put(&music->channels, bell_kit_pack_text(&room, name ? name : MUSIC_DEFAULT_CHANNEL),
                      *channel);
    return BELL_OK;
}

static bell_result read_options(bell_engine *engine, const bell_music_options *given,
                                bell_music_options *options) {
    BELL_TRY(bell_options_read(&bell_music_table, options, given, bell_kit_error(engine)));
    BELL_TRY(bell_music_check_bus(engine, options->bus));
    return bell_sync_settle(engine, &options->sync, options->marker);
}

static bell_result begin_change(bell_engine *engine, const char *name, const bell_music_options *given,
                                bell_music_options *options) {
    music_state *music;
    BELL_TRY(bell_channel_check(engine, name));
    BELL_TRY(read_options(engine, given, options));
    return bell_music_attach(engine, &music);
}

// Gives a play that names no bus that of its track or a playlist's first, or else, if it `stays`, that of the
// channel's. Without one, a performance plays on "music".
static bell_result choose_bus(bell_engine *engine, const music_channel *channel, const char *name, bool stays,
                              bell_music_options *options) {
    const music_track *track = bell_track_find(engine, name);
    const performance *present = bell_channel_current(channel);
    present = present ? present : bell_channel_heard(engine, channel);
    if (!options->bus.id && track)
        options->bus = track->options.bus;
    const music_track *first =
        track && track->options.playlist ? bell_track_find(engine, track->options.playlist[0]) : NULL;
    if (!options->bus.id && first)
        options->bus = first->options.bus;
    if (!options->bus.id && stays && present && bell_bus_get_name(engine, present->options.bus))
        options->bus = present->options.bus;
    return bell_kit_blame(engine, "track", name, bell_music_check_bus(engine, options->bus));
}

// A marker that the game names must be there. A transition's need not, since it may be for any track.
static bell_result check_marker(bell_engine *engine, const performance *old, const char *marker) {
    double seconds;
    if (!old || old->is_bridge || !marker)
        return BELL_OK;
    return bell_kit_blame(
        engine, "track", old->track->name,
        bell_performance_need_marker(engine, old, marker, &seconds, bell_kit_error(engine)));
}

// Puts the bridge of the options, if they have one, before `*pieces`.
static bell_result add_bridge(bell_engine *engine, const bell_music_options *given, performance **pieces) {
    if (!given->bridge)
        return BELL_OK;
    bell_music_options options = *given;
    options.offset_seconds = options.fade_in_seconds = 0;
    options.entry_marker = NULL;
    options.loop = false;
    performance *bridge;
    BELL_TRY(bell_kit_blame(engine, "bridge", given->bridge,
                            bell_performance_open(engine, given->bridge, &options, &bridge)));
    bridge->is_bridge = (*pieces)->follows = true;
    bridge->next = *pieces;
    *pieces = bridge;
    return BELL_OK;
}

// Asks a channel for a performance, which is freed if that fails. The channel is made last: a play that fails
// must not leave one, since a stop acts on any that exists.
static bell_result change_to(bell_engine *engine, const char *name, const bell_music_options *options,
                             performance *pieces) {
    music_channel *channel = NULL;
    bell_result result = add_bridge(engine, options, &pieces);
    if (result == BELL_OK)
        result = need_channel(engine, name, &channel);
    if (result == BELL_OK)
        bell_channel_append(engine, channel, pieces);
    else
        bell_performances_remove(engine, &pieces);
    return result;
}

// The level of a playlist is that of the tracks that it has planned too.
static void set_level(bell_engine *engine, performance *piece, const bell_music_options *options) {
    for (; piece; piece = piece->next)
        bell_performance_set_level(engine, piece, options->gain, options->crossfade_seconds);
}

// With a null `clip`, the track's name says what it plays.
static bell_result play(bell_engine *engine, const char *name, const char *track, bell_clip clip,
                        const bell_music_options *given) {
    bell_music_options options;
    BELL_TRY(begin_change(engine, name, given, &options));
    BELL_TRY(bell_check_given(bell_kit_error(engine), "track", track));
    const music_channel *channel = bell_channel_find(engine, name);
    performance *piece = bell_channel_current(channel);
    if (piece && !options.restart && strcmp(bell_performance_name(piece), track) == 0) {
        set_level(engine, piece, &options);
        return BELL_OK;
    }
    const performance *old = bell_channel_heard(engine, channel);
    BELL_TRY(check_marker(engine, old, options.marker));
    if (old)
        bell_transition_apply(engine, old, track, &options);
    // A game that asks on every tick must not be blocked on every tick by a server that has failed.
    options.background |= channel && channel->failure.code == BELL_ERROR_NETWORK;
    music_track *list = bell_track_find(engine, track);
    const bool is_list = list && list->options.playlist;
    BELL_TRY(choose_bus(engine, channel, track, is_list || options.bridge, &options));
    if (!is_list) {
        BELL_TRY(clip.id ? bell_performance_open_clip(engine, track, clip, &options, &piece)
                         : bell_performance_open(engine, track, &options, &piece));
        return change_to(engine, name, &options, piece);
    }
    BELL_TRY(bell_playlist_begin(engine, list, old, &options, &piece));
    BELL_TRY(change_to(engine, name, &options, piece));
    list->start_count++;
    return BELL_OK;
}

bell_result bell_music_play(bell_engine *engine, const char *name, const char *track,
                            const bell_music_options *options) {
    return play(engine, name, track, (bell_clip){0}, options);
}

bell_result bell_music_play_clip(bell_engine *engine, const char *name, const char *track, bell_clip clip,
                                 const bell_music_options *options) {
    bell_clip_info info = {.size = sizeof info};
    BELL_TRY(bell_clip_get_info(engine, clip, &info));
    if (bell_track_exists(engine, track))
        return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_IN_USE, "Give the clip's track another name.",
                         "a track is declared as \"%s\"", track);
    return play(engine, name, track, clip, options);
}

bell_result bell_music_play_stinger(bell_engine *engine, const char *name, const char *track,
                                    const bell_music_options *given) {
    bell_music_options options;
    BELL_TRY(begin_change(engine, name, given, &options));
    BELL_TRY(bell_check_given(bell_kit_error(engine), "track", track));
    music_channel *channel = bell_channel_find(engine, name);
    BELL_TRY(check_marker(engine, bell_channel_heard(engine, channel), options.marker));
    BELL_TRY(choose_bus(engine, channel, track, true, &options));
    options.loop = false;
    performance *piece;
    BELL_TRY(bell_performance_open(engine, track, &options, &piece));
    const bell_result result = need_channel(engine, name, &channel);
    if (result != BELL_OK) {
        bell_performance_remove(engine, &piece, 0);
        return result;
    }
    piece->next = channel->stingers;
    channel->stingers = piece;
    return BELL_OK;
}

bell_result bell_music_skip(bell_engine *engine, const char *name, const bell_music_options *given) {
    bell_music_options options;
    BELL_TRY(begin_change(engine, name, given, &options));
    const music_channel *channel = bell_channel_find(engine, name);
    const performance *current = bell_channel_current(channel);
    if (!current || !current->place.list)
        return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_STATE, "Play a playlist on it first.",
                         "the channel \"%s\" has no playlist", name ? name : MUSIC_DEFAULT_CHANNEL);
    BELL_TRY(check_marker(engine, bell_channel_heard(engine, channel), options.marker));
    options.bus = current->options.bus;
    options.gain = current->options.gain;
    options.priority = current->options.priority;
    options.background |= current->options.background;
    options.restart = true;
    performance *piece;
    BELL_TRY(bell_playlist_next(engine, current, current, &options, &piece));
    if (!piece) {
        BELL_TRY(bell_performance_make(engine, NULL, &options, &piece));
        piece->ends_playlist = true;
    }
    return change_to(engine, name, &options, piece);
}

bell_result bell_music_stop_with(bell_engine *engine, const char *name, const bell_music_options *given) {
    bell_music_options options;
    BELL_TRY(bell_channel_check(engine, name));
    BELL_TRY(read_options(engine, given, &options));
    const music_channel *channel = bell_channel_find(engine, name);
    if (!channel)
        return BELL_OK;
    const performance *old = bell_channel_heard(engine, channel), *last = bell_channel_before(channel, NULL);
    // A game may ask on every tick for the ending that is on its way.
    if (options.bridge && last && !last->track && (last->follows || !old))
        return BELL_OK;
    BELL_TRY(check_marker(engine, old, options.marker));
    // An ending plays as the track did, and silence needs none.
    options.bridge = old ? options.bridge : NULL;
    if (old) {
        options.bus = old->options.bus;
        options.gain = old->options.gain;
    }
    performance *silence;
    BELL_TRY(bell_performance_make(engine, NULL, &options, &silence));
    return change_to(engine, name, &options, silence);
}

bell_result bell_music_stop(bell_engine *engine, const char *channel, float seconds) {
    BELL_TRY(bell_check_range(bell_kit_error(engine), "seconds", seconds, SECONDS_RANGE));
    bell_music_options options = bell_music_defaults();
    options.crossfade_seconds = seconds;
    return bell_music_stop_with(engine, channel, &options);
}

bell_result bell_music_stop_all(bell_engine *engine, float seconds) {
    music_state *music;
    BELL_TRY(bell_music_attach(engine, &music));
    BELL_TRY(bell_check_range(bell_kit_error(engine), "seconds", seconds, SECONDS_RANGE));
    bell_music_options options = bell_music_defaults();
    options.crossfade_seconds = seconds;
    performance *silences = NULL, **link = &silences;
    for (uint32_t i = 0; i < music->channels.count; i++, link = &(*link)->next) {
        if (bell_performance_make(engine, NULL, &options, link) != BELL_OK) {
            bell_performances_remove(engine, &silences);
            return BELL_ERROR_MEMORY;
        }
    }
    for (uint32_t i = 0; silences; i++) {
        music_channel *channel = music->channels.items[i].item;
        performance *silence = silences;
        silences = silence->next;
        silence->next = NULL;
        bell_channel_append(engine, channel, silence);
        while (channel->stingers)
            bell_performance_remove(engine, &channel->stingers, seconds);
    }
    return BELL_OK;
}

bell_result bell_music_set_paused(bell_engine *engine, bool paused) {
    music_state *music;
    BELL_TRY(bell_music_attach(engine, &music));
    music->is_paused = paused;
    return BELL_OK;
}

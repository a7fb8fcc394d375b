// The calls that tell a music channel what to play.
#include "kits/music/music.h"

#include "options/tables.h"

#include <string.h>

void bell_music_options_init(bell_music_options *options, size_t size) {
    bell_options_fill(&bell_music_table, options, size);
}

static bell_result open_music(bell_engine *engine, void *state) {
    bell_status status = {.size = sizeof status};
    BELL_TRY(bell_get_status(engine, &status));
    ((music_state *)state)->rate = status.sample_rate;
    BELL_TRY(bell_subscribe(engine, BELL_EVENT_UPDATE, bell_music_update, state));
    const bell_result result =
        bell_subscribe(engine, BELL_EVENT_VOICE_ENDED, bell_music_note_ended_voice, state);
    if (result != BELL_OK)
        bell_unsubscribe(engine, BELL_EVENT_UPDATE, bell_music_update, state);
    return result;
}

static void remove_all(bell_engine *engine, performance **list) {
    while (*list)
        bell_performance_remove(engine, list, 0);
}

static void close_music(bell_engine *engine, void *state) {
    music_state *music = state;
    bell_unsubscribe(engine, BELL_EVENT_UPDATE, bell_music_update, state);
    bell_unsubscribe(engine, BELL_EVENT_VOICE_ENDED, bell_music_note_ended_voice, state);
    for (uint32_t i = 0; i < music->channels.count; i++) {
        music_channel *channel = music->channels.items[i].item;
        remove_all(engine, &channel->tracks);
        remove_all(engine, &channel->stingers);
        bell_free(bell_get_allocator(engine), channel);
    }
    for (uint32_t i = 0; i < music->tracks.count; i++)
        bell_track_drop(engine, music->tracks.items[i].item);
    bell_name_map_free(engine, &music->channels);
    bell_name_map_free(engine, &music->tracks);
}

static const bell_kit music_kit = {sizeof music_kit, sizeof(music_state), open_music, close_music};

bell_result bell_music_attach(bell_engine *engine, music_state **music) {
    void *state = NULL;
    const bell_result result = bell_kit_attach(engine, &music_kit, &state);
    *music = state;
    return result;
}

music_state *bell_music_find(const bell_engine *engine) {
    return bell_kit_find(engine, &music_kit);
}

bell_result bell_music_check_name(bell_engine *engine, const char *what, const char *name) {
    return bell_check_short_name(bell_kit_error(engine), what, name, MUSIC_NAME_BYTES);
}

bell_result bell_channel_check(bell_engine *engine, const char *name) {
    BELL_TRY(bell_check_given(bell_kit_error(engine), "engine", engine));
    return name ? bell_music_check_name(engine, "channel", name) : BELL_OK;
}

music_channel *bell_channel_find(const bell_engine *engine, const char *name) {
    const music_state *music = bell_music_find(engine);
    return music ? bell_name_map_get(&music->channels, name ? name : MUSIC_DEFAULT_CHANNEL) : NULL;
}

performance *bell_channel_current(const music_channel *channel) {
    performance *last = channel ? channel->tracks : NULL;
    while (last && last->next)
        last = last->next;
    return last && last->track && last->end_frame == MUSIC_NEVER ? last : NULL;
}

static bell_result need_channel(bell_engine *engine, const char *name, music_channel **channel) {
    music_state *music = bell_music_find(engine);
    *channel = bell_channel_find(engine, name);
    if (*channel)
        return BELL_OK;
    BELL_TRY(bell_name_map_reserve(engine, &music->channels, 1));
    *channel = bell_allocate_record(bell_get_allocator(engine), sizeof **channel);
    if (!*channel)
        return BELL_FAIL_MEMORY(bell_kit_error(engine), "a music channel");
    (*channel)->update_frame = bell_get_frame(engine);
    char *room = (*channel)->name;
    bell_name_map_put(&music->channels, bell_kit_pack_text(&room, name ? name : MUSIC_DEFAULT_CHANNEL),
                      *channel);
    return BELL_OK;
}

static bell_result read_options(bell_engine *engine, const bell_music_options *given,
                                bell_music_options *options) {
    BELL_TRY(bell_options_read(&bell_music_table, options, given, bell_kit_error(engine)));
    if (!bell_bus_get_name(engine, options->bus))
        return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_STALE, NULL, "the bus is null or gone");
    return BELL_OK;
}

// A name that is neither a track nor a clip is treated as a path. After a typo "no such file" would mislead,
// so the nearest track is named too.
static bell_result explain(bell_engine *engine, const char *name, bell_result result) {
    name_map *tracks = &bell_music_find(engine)->tracks;
    if (result != BELL_ERROR_NOT_FOUND || !tracks->count)
        return result;
    const bell_error cause = *bell_last_error(engine);
    bell_name_map_fail(engine, tracks, "track", name);
    return BELL_FAIL(bell_kit_error(engine), result, NULL, "%s; as a path, %s",
                     bell_last_error(engine)->message, cause.message);
}

static bell_result perform(bell_engine *engine, const char *name, const bell_music_options *options,
                           performance **piece) {
    music_track *track = bell_name_map_get(&bell_music_find(engine)->tracks, name);
    if (track)
        return bell_kit_blame(engine, "track", name, bell_performance_make(engine, track, options, piece));
    bell_track_options plain = bell_track_defaults();
    plain.source = name;
    BELL_TRY(bell_track_make(engine, name, &plain, &track));
    const bell_result result = bell_performance_make(engine, track, options, piece);
    bell_track_drop(engine, track);
    return explain(engine, name, result);
}

void bell_channel_append(bell_engine *engine, music_channel *channel, performance *piece) {
    performance **link = &channel->tracks;
    while (*link) {
        const performance *old = *link;
        // The update may find that this is the same track going on, so its stems must agree.
        const bool is_same = old->track == piece->track && old->end_frame > bell_get_frame(engine);
        for (uint32_t i = 0; is_same && i < piece->stem_count; i++)
            piece->stems[i].gain = old->stems[i].gain;
        if (old->stage != PERFORMANCE_SCHEDULED)
            bell_performance_remove(engine, link, 0);
        else
            link = &(*link)->next;
    }
    *link = piece;
    channel->failure = (bell_error){0};
}

static bell_result begin_play(bell_engine *engine, const char *name, const char *track,
                              const bell_music_options *given, bell_music_options *options) {
    BELL_TRY(bell_channel_check(engine, name));
    BELL_TRY(bell_check_given(bell_kit_error(engine), "track", track));
    BELL_TRY(read_options(engine, given, options));
    music_state *music;
    return bell_music_attach(engine, &music);
}

// The channel is made last. A play that fails must not leave one, since a stop acts on any that exists.
static bell_result perform_on(bell_engine *engine, const char *name, const char *track,
                              const bell_music_options *options, music_channel **channel,
                              performance **piece) {
    BELL_TRY(perform(engine, track, options, piece));
    const bell_result result = need_channel(engine, name, channel);
    if (result != BELL_OK)
        bell_performance_remove(engine, piece, 0);
    return result;
}

bell_result bell_music_play(bell_engine *engine, const char *name, const char *track,
                            const bell_music_options *given) {
    bell_music_options options;
    BELL_TRY(begin_play(engine, name, track, given, &options));
    music_channel *channel = bell_channel_find(engine, name);
    performance *piece = bell_channel_current(channel);
    if (piece && !options.restart && strcmp(piece->track->name, track) == 0) {
        bell_performance_set_level(engine, piece, options.gain, options.crossfade_seconds);
        return BELL_OK;
    }
    // A game that asks on every tick must not be blocked on every tick by a server that has failed.
    options.background |= channel && channel->failure.code == BELL_ERROR_NETWORK;
    BELL_TRY(perform_on(engine, name, track, &options, &channel, &piece));
    bell_channel_append(engine, channel, piece);
    return BELL_OK;
}

bell_result bell_music_play_stinger(bell_engine *engine, const char *name, const char *track,
                                    const bell_music_options *given) {
    bell_music_options options;
    music_channel *channel;
    performance *piece;
    BELL_TRY(begin_play(engine, name, track, given, &options));
    options.loop = false;
    BELL_TRY(perform_on(engine, name, track, &options, &channel, &piece));
    piece->next = channel->stingers;
    channel->stingers = piece;
    return BELL_OK;
}

bell_result bell_music_stop_with(bell_engine *engine, const char *name, const bell_music_options *given) {
    bell_music_options options;
    BELL_TRY(bell_channel_check(engine, name));
    BELL_TRY(read_options(engine, given, &options));
    music_channel *channel = bell_channel_find(engine, name);
    if (!channel)
        return BELL_OK;
    performance *silence;
    BELL_TRY(bell_performance_make(engine, NULL, &options, &silence));
    bell_channel_append(engine, channel, silence);
    return BELL_OK;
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
            remove_all(engine, &silences);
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

bool bell_music_is_paused(const bell_engine *engine) {
    const music_state *music = bell_music_find(engine);
    return music && music->is_paused;
}

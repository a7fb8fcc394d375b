// The calls on a channel's current track, and the volumes of a settings screen.
#include "kits/music/music.h"

#include "base/spelling.h"

#include <string.h>

static bell_result need_current(bell_engine *engine, const char *name, performance **piece) {
    BELL_TRY(bell_channel_check(engine, name));
    *piece = bell_channel_current(bell_channel_find(engine, name));
    if (*piece)
        return BELL_OK;
    return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_STATE, "Play a track on it first.",
                     "the channel \"%s\" has no track", name ? name : MUSIC_DEFAULT_CHANNEL);
}

static bool has_begun(const bell_engine *engine, const performance *piece) {
    return piece->is_resumed ||
           (bell_performance_is_scheduled(piece) && piece->start_frame < bell_performance_now(engine, piece));
}

bell_result bell_music_seek(bell_engine *engine, const char *name, double position_seconds, float seconds) {
    performance *piece, *moved;
    BELL_TRY(need_current(engine, name, &piece));
    BELL_TRY(bell_check_range(bell_kit_error(engine), "position_seconds", position_seconds, CLIP_TIME_RANGE));
    BELL_TRY(bell_check_range(bell_kit_error(engine), "seconds", seconds, SECONDS_RANGE));
    if (piece->is_pushed)
        return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_STATE, NULL, "a pushed clip cannot seek");
    bell_music_options options = piece->options;
    options.offset_seconds = position_seconds;
    options.entry_marker = NULL;
    options.restart = true;
    // A track that has yet to begin keeps its beat, its bridge and its crossfade.
    const bool is_heard = has_begun(engine, piece);
    if (is_heard) {
        options.sync = BELL_SYNC_NOW;
        options.marker = NULL;
        options.crossfade_seconds = options.fade_in_seconds = seconds;
    }
    BELL_TRY(bell_performance_make(engine, piece->track, &options, &moved));
    moved->is_seek = is_heard || piece->is_seek;
    moved->follows = piece->follows;
    moved->place = piece->place;
    if (moved->place.list)
        moved->place.list->reference_count++;
    music_channel *channel = bell_channel_find(engine, name);
    const bool is_silent = is_heard && bell_performance_stands_still(engine, piece);
    bell_channel_append(engine, channel, moved);
    // The old place must not be heard again when the pause ends.
    if (is_silent)
        bell_performance_remove(engine, bell_channel_link(channel, piece), BELL_SMOOTH);
    return BELL_OK;
}

static bell_result find_stem(bell_engine *engine, const char *channel, const char *name, performance **piece,
                             uint32_t *index) {
    BELL_TRY(need_current(engine, channel, piece));
    BELL_TRY(bell_music_check_name(engine, "stem", name));
    const music_track *track = (*piece)->track;
    for (*index = 0; *index < track->options.stem_count; ++*index)
        if (strcmp(track->options.stems[*index].name, name) == 0)
            return BELL_OK;
    spelling_search search = {.name = name, .sketch = bell_name_sketch(name)};
    for (const bell_stem *stem = track->options.stems;
         stem < track->options.stems + track->options.stem_count; stem++)
        bell_spelling_offer(&search, stem->name, bell_name_sketch(stem->name));
    bell_error_set_unknown(bell_kit_error(engine), NULL, "stem", name, bell_spelling_nearest(&search));
    bell_kit_blame(engine, "track", track->name, BELL_ERROR_NOT_FOUND);
    return BELL_ERROR_NOT_FOUND;
}

bell_result bell_music_set_stem(bell_engine *engine, const char *channel, const char *stem, float gain,
                                float seconds) {
    performance *current;
    uint32_t index;
    BELL_TRY(find_stem(engine, channel, stem, &current, &index));
    BELL_TRY(bell_check_range(bell_kit_error(engine), "gain", gain, GAIN_RANGE));
    BELL_TRY(bell_check_range(bell_kit_error(engine), "seconds", seconds, SECONDS_RANGE));
    // Until a seek is ready, an earlier performance of the track is the one that is heard.
    for (performance *piece = bell_channel_find(engine, channel)->tracks; piece; piece = piece->next)
        if (piece->track == current->track && piece->end_frame > bell_performance_now(engine, piece))
            bell_performance_set_stem(engine, piece, index, gain, seconds);
    return BELL_OK;
}

bell_result bell_music_get_stem(bell_engine *engine, const char *channel, const char *stem, float *gain) {
    performance *piece;
    uint32_t index;
    BELL_TRY(find_stem(engine, channel, stem, &piece, &index));
    BELL_TRY(bell_check_given(bell_kit_error(engine), "gain", gain));
    *gain = piece->voices[index].gain;
    return BELL_OK;
}

const char *bell_music_get_track(const bell_engine *engine, const char *channel) {
    const performance *piece = bell_channel_current(bell_channel_find(engine, channel));
    return piece ? bell_performance_name(piece) : NULL;
}

const char *bell_music_get_playing(const bell_engine *engine, const char *name) {
    const music_channel *channel = bell_channel_find(engine, name);
    const char *playing = NULL;
    for (const performance *piece = channel ? channel->tracks : NULL; piece; piece = piece->next)
        playing = piece->is_announced || piece->is_seek ? piece->track->name : playing;
    return playing;
}

static void describe(bell_engine *engine, const performance *piece, bell_music_info *info) {
    const bell_track_options *track = &piece->track->options;
    const bool is_scheduled = bell_performance_is_scheduled(piece);
    const double now = bell_performance_now(engine, piece);
    info->state = bell_music_is_paused(engine) || bell_performance_stands_still(engine, piece)
                      ? BELL_MUSIC_PAUSED
                  : is_scheduled && piece->start_frame <= now ? BELL_MUSIC_PLAYING
                                                              : BELL_MUSIC_WAITING;
    if (is_scheduled)
        info->start_frame =
            piece->start_frame < now
                ? piece->audio_start_frame
                : bell_music_audio_frame(engine, (music_time){piece->options.bus, piece->start_frame});
    info->position_seconds = bell_performance_position(engine, piece);
    info->beats_per_minute = track->beats_per_minute;
    info->beats_per_bar = track->beats_per_bar;
    info->gain = piece->options.gain;
    info->stem_count = track->stem_count;
    // A beat falls on its nearest frame.
    const double seconds = bell_performance_wrap(piece, bell_performance_time(engine, piece)) +
                           0.5 / piece->rate - track->first_beat_seconds;
    if (seconds < 0 || track->beats_per_minute == 0)
        return;
    const double beats = seconds * track->beats_per_minute / 60;
    info->bar = (uint32_t)((uint64_t)beats / track->beats_per_bar) + 1;
    info->beat = (uint32_t)((uint64_t)beats % track->beats_per_bar) + 1;
    info->beat_fraction = (float)(beats - floor(beats));
}

bell_result bell_music_get_info(bell_engine *engine, const char *channel, bell_music_info *out) {
    BELL_TRY(bell_channel_check(engine, channel));
    const music_channel *found = bell_channel_find(engine, channel);
    const performance *piece = bell_channel_current(found);
    bell_music_info info = {.size = sizeof info};
    if (found)
        info.error = found->failure;
    if (piece)
        describe(engine, piece, &info);
    return bell_kit_write_info(out, &info, "bell_music_info", bell_kit_error(engine));
}

bell_result bell_music_get_next_frame(bell_engine *engine, const char *channel, bell_sync sync,
                                      uint64_t *frame) {
    BELL_TRY(bell_channel_check(engine, channel));
    BELL_TRY(bell_check_range(bell_kit_error(engine), "sync", sync, 0, BELL_SYNC_END));
    BELL_TRY(bell_check_given(bell_kit_error(engine), "frame", frame));
    const music_channel *found = bell_channel_find(engine, channel);
    *frame = bell_get_frame(engine) + bell_get_lead_frames(engine);
    if (found && found->tracks && sync != BELL_SYNC_NOW) {
        const music_time soonest = {found->tracks->options.bus,
                                    bell_performance_safe_frame(engine, found->tracks)};
        *frame = bell_music_audio_frame(engine, bell_channel_next_time(engine, found, sync, NULL, soonest));
    }
    return BELL_OK;
}

static bell_result set_volume(bell_engine *engine, bell_bus bus, float volume) {
    BELL_TRY(bell_check_range(bell_kit_error(engine), "volume", volume, UNIT_RANGE));
    return bell_bus_set_user_volume(engine, bus, volume, BELL_SMOOTH);
}

static float get_volume(bell_engine *engine, bell_bus bus) {
    bell_bus_info info = {.size = sizeof info};
    return bell_bus_get_info(engine, bus, &info) == BELL_OK ? info.user_volume : 0;
}

bell_result bell_set_music_volume(bell_engine *engine, float volume) {
    return set_volume(engine, bell_music_bus, volume);
}

bell_result bell_set_sfx_volume(bell_engine *engine, float volume) {
    BELL_TRY(set_volume(engine, bell_sfx_bus, volume));
    return set_volume(engine, bell_ui_bus, volume);
}

float bell_get_music_volume(bell_engine *engine) {
    return get_volume(engine, bell_music_bus);
}

float bell_get_sfx_volume(bell_engine *engine) {
    return get_volume(engine, bell_sfx_bus);
}

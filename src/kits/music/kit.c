// Starts and ends an engine's music, and keeps the tracks that are declared.
#include "kits/music/music.h"

static bell_result open_music(bell_engine *engine, void *unused) {
    (void)unused;
    music_state *music = bell_music_find(engine);
    bell_status status = {.size = sizeof status};
    BELL_TRY(bell_get_status(engine, &status));
    music->rate = status.sample_rate;
    BELL_TRY(bell_subscribe(engine, BELL_EVENT_UPDATE, bell_music_update, music));
    const bell_result result =
        bell_subscribe(engine, BELL_EVENT_VOICE_ENDED, bell_music_note_ended_voice, music);
    if (result != BELL_OK)
        bell_unsubscribe(engine, BELL_EVENT_UPDATE, bell_music_update, music);
    return result;
}

static void close_music(bell_engine *engine, void *unused) {
    (void)unused;
    music_state *music = bell_music_find(engine);
    bell_unsubscribe(engine, BELL_EVENT_UPDATE, bell_music_update, music);
    bell_unsubscribe(engine, BELL_EVENT_VOICE_ENDED, bell_music_note_ended_voice, music);
    for (uint32_t i = 0; i < music->channels.count; i++) {
        music_channel *channel = music->channels.items[i].item;
        bell_performances_remove(engine, &channel->tracks);
        bell_performances_remove(engine, &channel->stingers);
        bell_free(bell_get_allocator(engine), channel);
    }
    for (uint32_t i = 0; i < music->tracks.count; i++)
        bell_track_drop(engine, music->tracks.items[i].item);
    bell_name_map_free(engine, &music->channels);
    bell_name_map_free(engine, &music->tracks);
}

// It is apart from the state's kit, so that the files which only read the state do not depend on the update.
// It is attached later, and so closes first.
static const bell_kit update_kit = {sizeof update_kit, 1, open_music, close_music};

bell_result bell_music_attach(bell_engine *engine, music_state **music) {
    void *state = NULL;
    BELL_TRY(bell_kit_attach(engine, &bell_music_state_kit, &state));
    *music = state;
    return bell_kit_attach(engine, &update_kit, &state);
}

bell_result bell_track_declare(bell_engine *engine, const char *name, const bell_track_options *options) {
    music_state *music;
    music_track *track;
    BELL_TRY(bell_music_attach(engine, &music));
    BELL_TRY(bell_check_name(bell_kit_error(engine), "name", name));
    BELL_TRY(bell_name_map_reserve(engine, &music->tracks, 1));
    BELL_TRY(bell_track_make(engine, name, options, &track));
    bell_track_drop(engine, bell_name_map_put(&music->tracks, track->name, track));
    return BELL_OK;
}

bell_result bell_track_remove(bell_engine *engine, const char *name) {
    music_state *music;
    BELL_TRY(bell_music_attach(engine, &music));
    BELL_TRY(bell_check_name(bell_kit_error(engine), "name", name));
    if (!bell_name_map_get(&music->tracks, name))
        return bell_name_map_fail(engine, &music->tracks, "track", name);
    bell_track_drop(engine, bell_name_map_put(&music->tracks, name, NULL));
    return BELL_OK;
}

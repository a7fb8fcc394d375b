// Finds an engine's music, and its channels by name.
#include "kits/music/music.h"

const bell_kit bell_music_state_kit = {sizeof bell_music_state_kit, sizeof(music_state), NULL, NULL};

music_state *bell_music_find(const bell_engine *engine) {
    return bell_kit_find(engine, &bell_music_state_kit);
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

bool bell_music_is_paused(const bell_engine *engine) {
    const music_state *music = bell_music_find(engine);
    return music && music->is_paused;
}

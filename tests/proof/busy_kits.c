// The busy game's kits.
#include "proof/busy_game.h"

static void start_bank(busy_game *game) {
    bell_engine *engine = game->engine;
    DO(bell_bank_load(engine, "bank.json", NULL, &game->bank));
    DO(bell_cue_play(engine, "bell", NULL, NULL));
    busy_run(game, 1);
    DO(bell_bank_reload(engine, game->bank));
    DO(bell_cue_play(engine, "knock", NULL, NULL));
}

// A load that fails keeps its handle.
static bell_result load_in_background(busy_game *game) {
    bell_bank_options options = bell_bank_defaults();
    options.background = true;
    bell_result result = bell_bank_load(game->engine, "bank.json", &options, &game->bank);
    if (result == BELL_OK && (result = bell_bank_wait(game->engine, game->bank)) != BELL_OK)
        assert_ok(bell_bank_unload(game->engine, game->bank));
    return result;
}

static void start_background_bank(busy_game *game) {
    // When the parts play on top of each other, the bank is there already.
    if (game->bank.id)
        DO(bell_bank_unload(game->engine, game->bank));
    DO(load_in_background(game));
    DO(bell_cue_play(game->engine, "bell", NULL, NULL));
    DO(bell_cue_play(game->engine, "knock", NULL, NULL));
}

static void finish_bank(busy_game *game) {
    if (game->bank.id)
        DO(bell_bank_unload(game->engine, game->bank));
    game->bank.id = 0;
}

static void start_trees(busy_game *game) {
    bell_engine *engine = game->engine;
    bell_play_options play = bell_play_defaults();
    play.dials = &(bell_dial_value){"load", NULL, 1};
    play.dial_count = 1;
    bell_voice mill, released;
    DO(bell_bank_load(engine, "trees.json", NULL, &game->tree_bank));
    DO(bell_cue_play(engine, "mill", &play, &mill));
    DO(bell_cue_play_at(engine, "mill", (bell_vec3){2, 0, 0}, &released));
    busy_run(game, 4);
    DO(bell_dial_set_state(engine, "ground", "rock"));
    DO(bell_bus_set_rate(engine, bell_sfx_bus, 1.5f, 0.01f));
    if (bell_voice_is_alive(engine, released))
        DO(bell_voice_release(engine, released));
    busy_run(game, 3);
    DO(bell_bus_set_paused(engine, bell_sfx_bus, true, 0.002f));
    busy_run(game, 3);
    DO(bell_bank_reload(engine, game->tree_bank));
    DO(bell_bus_set_paused(engine, bell_sfx_bus, false, 0.002f));
    DO(bell_bus_set_rate(engine, bell_sfx_bus, 1, 0));
    if (bell_voice_is_alive(engine, mill))
        DO(bell_voice_seek(engine, mill, 0.03, BELL_SMOOTH));
}

static void finish_trees(busy_game *game) {
    DO(bell_bank_unload(game->engine, game->tree_bank));
}

static void start_pack(busy_game *game) {
    bell_pack pack;
    DO(bell_pack_open(game->engine, "pack", &pack));
    for (uint32_t i = 0; i < 2; i++) {
        bell_asset_info asset = {.size = sizeof asset};
        bell_clip clip;
        DO(bell_pack_get_asset(game->engine, pack, i, &asset));
        DO(bell_pack_load(game->engine, pack, asset.guid.text, NULL, &clip));
        busy_loop(game, busy_keep(game, clip), bell_music_bus);
    }
    DO(bell_pack_close(game->engine, pack));
}

static void start_console(busy_game *game) {
    busy_loop(game, game->noise, bell_ui_bus);
    DO(bell_apply_preset(game->engine, BELL_PRESET_LEAN_2D));
    DO(bell_set_default_rules(game->engine, NULL));
    DO(bell_console_run(game->engine, "audio_reverb ui 0.2 0.05", NULL, 0));
}

static void start_regions(busy_game *game) {
    bell_engine *engine = game->engine;
    const bell_snapshot_value value = {"sfx", NULL, BELL_SETTING_VOLUME, 0, 0.7};
    bell_region_options region = bell_region_defaults();
    region.bus = "ui";
    region.values = &value;
    region.value_count = 1;
    DO(bell_region_declare(engine, "cave", &region));

    bell_play_options play = bell_play_defaults();
    play.loop = true;
    play.gain = 0.1f;
    bell_entity_options ears = bell_entity_defaults(), bee = bell_entity_defaults();
    ears.listener = true;
    bee.clip = game->noise;
    bee.play = &play;
    bee.playing = true;
    DO(bell_entity_attach(engine, 1, &ears));
    DO(bell_entity_attach(engine, 2, &bee));
    const bell_voice follower = busy_loop(game, game->noise, bell_sfx_bus);
    DO(bell_voice_follow_entity(engine, follower, 2));
    for (int i = 0; i < 4; i++) {
        const float transform[16] = {1, [5] = 1, [10] = 1, [12] = 1.2f - 0.15f * (float)i, [15] = 1};
        DO(bell_entity_move(engine, 2, transform, NULL));
        busy_run(game, 1);
    }
}

static void finish_regions(busy_game *game) {
    DO(bell_entity_detach(game->engine, 1));
    DO(bell_entity_detach(game->engine, 2));
    DO(bell_region_remove(game->engine, "cave"));
}

static void start_footsteps(busy_game *game) {
    const bell_step_sound sound = {"grass", NULL, "rustle"};
    bell_footsteps_options options = bell_footsteps_defaults();
    options.sounds = &sound;
    options.sound_count = 1;
    options.fallback = "grass";
    DO(bell_cue_declare_file(game->engine, "rustle", "hit_2.aiff", NULL));
    DO(bell_footsteps_declare(game->engine, &options));
    DO(bell_footsteps_play(game->engine, (bell_vec3){1, 0, 0}, NULL, NULL));
}

static void finish_footsteps(busy_game *game) {
    DO(bell_cue_remove(game->engine, "rustle"));
}

static void await_music(busy_game *game) {
    bell_music_info info = {.size = sizeof info};
    do {
        busy_run(game, 2);
        DO(bell_music_get_info(game->engine, NULL, &info));
    } while (info.state == BELL_MUSIC_WAITING);
    assert_true(info.state == BELL_MUSIC_PLAYING || game->failure_event_count);
}

static void start_music(busy_game *game) {
    bell_engine *engine = game->engine;
    const bell_stem stems[] = {{"bass", "marked.wav", 0.2}, {"lead", "hit_1.wav", 0}};
    bell_track_options track = bell_track_defaults();
    track.stems = stems;
    track.stem_count = COUNT_OF(stems);
    track.beats_per_minute = 1000;
    DO(bell_track_declare(engine, "theme", &track));
    const bell_curve_point points[] = {{0, 0}, {1, 0.5f}};
    const bell_drive drives[] = {{"music", "lead", points, 2, .kind = BELL_DRIVE_STEM},
                                 {"music", NULL, points, 2, .kind = BELL_DRIVE_BUS_VOLUME}};
    const bell_dial_options tension = {.size = sizeof tension, COUNT_OF(drives), drives, 0.5f, 0.02f};
    bell_music_options options = bell_music_defaults();
    options.crossfade_seconds = 0.02f;
    DO(bell_music_play(engine, NULL, "short.flac", &options));
    await_music(game);
    DO(bell_music_play(engine, NULL, "theme", &options));
    await_music(game);
    DO(bell_dial_declare(engine, "tension", &tension));
    DO(bell_dial_set(engine, "tension", 1, BELL_INHERIT));
    options.sync = BELL_SYNC_BEAT;
    DO(bell_music_play_stinger(engine, NULL, "hit_2.aiff", &options));
    busy_run(game, 12);
}

static void start_playlist(busy_game *game) {
    bell_engine *engine = game->engine;
    bell_track_options song = bell_track_defaults(), list = bell_track_defaults();
    song.intro = "hit_1.wav";
    song.source = "short.flac";
    song.markers = &(bell_timed_marker){.seconds = 0.02, .label = "out"};
    song.marker_count = 1;
    list.playlist = (const char *[]){"song", "hit_2.aiff"};
    list.playlist_count = 2;
    DO(bell_track_declare(engine, "song", &song));
    DO(bell_track_declare(engine, "radio", &list));
    bell_music_options options = bell_music_defaults();
    options.crossfade_seconds = 0.01f;
    DO(bell_music_play(engine, "radio", "song", &options));
    busy_run(game, 2);
    options.sync = BELL_SYNC_MARKER;
    options.bridge = "hit_1.wav";
    DO(bell_music_play(engine, "radio", "radio", &options));
    busy_run(game, 12);
}

static void finish_playlist(busy_game *game) {
    DO(bell_music_stop(game->engine, "radio", 0));
    DO(bell_track_remove(game->engine, "radio"));
    DO(bell_track_remove(game->engine, "song"));
}

static void finish_music(busy_game *game) {
    DO(bell_music_stop_all(game->engine, 0));
    DO(bell_dial_remove(game->engine, "tension"));
    DO(bell_track_remove(game->engine, "theme"));
}

static void ignore(bell_engine *engine, const bell_event *event, void *user) {
    (void)engine, (void)event, (void)user;
}

static void start_dialogue(busy_game *game) {
    bell_engine *engine = game->engine;
    bell_line_options line = bell_line_defaults();
    line.file = "hit_{language}.wav";
    line.markers = &(bell_timed_marker){.seconds = 0.001, .label = "lips"};
    line.marker_count = 1;
    line.gain = 0.2f;
    bell_say_options urgent = bell_say_defaults();
    urgent.interrupt = true;
    DO(bell_subscribe(engine, BELL_EVENT_MARKER, ignore, NULL));
    DO(bell_set_language(engine, "1"));
    DO(bell_line_declare(engine, "hello", &line));
    DO(bell_say(engine, "hello", NULL, NULL));
    DO(bell_say(engine, "hello", NULL, NULL));
    busy_run(game, 4);
    DO(bell_say(engine, "hello", &urgent, NULL));
    busy_run(game, 4);
}

static void finish_dialogue(busy_game *game) {
    DO(bell_dialogue_stop(game->engine, NULL));
    DO(bell_line_remove(game->engine, "hello", NULL));
    DO(bell_unsubscribe(game->engine, BELL_EVENT_MARKER, ignore, NULL));
}

const busy_part busy_kit_parts[] = {
    {"bank", .start = start_bank, .finish = finish_bank},
    {"background bank", .start = start_background_bank, .finish = finish_bank},
    {"trees", .start = start_trees, .finish = finish_trees},
    {"pack", .start = start_pack},
    {"console", .start = start_console},
    {"regions", .start = start_regions, .finish = finish_regions, .may_put_off = true},
    {"footsteps", .start = start_footsteps, .finish = finish_footsteps},
    {"music", .start = start_music, .finish = finish_music},
    {"dialogue", .start = start_dialogue, .finish = finish_dialogue},
    {"playlist", .start = start_playlist, .finish = finish_playlist, .may_put_off = true},
    {0},
};

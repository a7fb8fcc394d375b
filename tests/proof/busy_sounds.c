// The busy game's voices, clips, streams and cues.
#include "proof/busy_game.h"

static void start_voices(busy_game *game) {
    bell_engine *engine = game->engine;
    const bell_voice voice = busy_loop(game, game->noise, bell_sfx_bus);
    bell_clip stereo;
    DO(bell_clip_load_pcm(engine, game->noise_samples, BUSY_NOISE_FRAMES / 2, 2, 48000, NULL, &stereo));
    bell_play_options options = bell_play_defaults();
    options.key = "motor";
    options.loop = true;
    options.gain = 0.1f;
    options.resampler = BELL_RESAMPLER_CUBIC;
    options.crossfade_seconds = 0.02f;
    DO(bell_play(engine, game->noise, &options, NULL));
    busy_run(game, 2);
    options.start_frame = bell_get_frame(engine) + 1000;
    busy_keep(game, stereo);
    bell_voice late;
    DO(bell_play(engine, stereo, &options, &late));
    const bell_route route = {bell_music_bus, 0.5};
    DO(bell_voice_set_routes(engine, voice, &route, 1, BELL_SMOOTH));
    const bell_send sends[] = {{"music", 0.2f, true}, {"voice", 0.1f, false}};
    DO(bell_voice_set_sends(engine, voice, sends, 2, 0.02f));
    DO(bell_voice_set_bus(engine, voice, bell_ui_bus, BELL_SMOOTH));
    DO(bell_voice_set_rate(engine, voice, 3, 0.02f));
    DO(bell_voice_set_pan(engine, voice, -0.5f, BELL_SMOOTH));
    DO(bell_voice_seek(engine, voice, 0.03, BELL_SMOOTH));
    busy_run(game, 2);
    DO(bell_voice_start_at(engine, late, options.start_frame + 100));
    DO(bell_voice_set_key(engine, voice, "fan"));
    DO(bell_voice_set_scale(engine, voice, 0.5f, 1.1f));
    DO(bell_voice_set_resampler(engine, voice, BELL_RESAMPLER_CUBIC));
    DO(bell_voice_set_paused(engine, voice, true, 0.002f));
    busy_run(game, 2);
    DO(bell_voice_set_paused(engine, voice, false, 0.002f));
    DO(bell_voice_set_loop(engine, voice, true, 0.01, 0.02));
    DO(bell_voice_stop_at(engine, voice, bell_get_frame(engine) + 48000, BELL_SMOOTH));
}

static void start_world(busy_game *game) {
    bell_engine *engine = game->engine;
    const bell_listener listener = bell_listener_defaults();
    DO(bell_set_listener(engine, &listener));
    bell_profile profile = bell_profile_defaults();
    profile.doppler_factor = 1;
    profile.muffle_distance = 20;
    profile.cone_inner_degrees = 90;
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.gain = 0.1f;
    options.profile = &profile;
    options.placement = BELL_PLACEMENT_WORLD;
    bell_voice voices[8];
    for (uint32_t i = 0; i < COUNT_OF(voices); i++) {
        options.source.position = (bell_vec3){(float)i - 4, 1, 2};
        options.panning = (bell_panning)(i % 4);
        DO(bell_play(engine, game->noise, &options, &voices[i]));
    }
    DO(bell_set_voice_budget(engine, 4));
    for (uint32_t i = 0; i < COUNT_OF(voices); i++) {
        DO(bell_voice_set_pose(engine, voices[i], (bell_vec3){1, 0, (float)i / 8}, (bell_vec3){0, 0, 1},
                               (bell_vec3){30, 0, 0}));
        busy_run(game, 1);
    }
    bell_status status = {.size = sizeof status};
    DO(bell_get_status(engine, &status));
    assert_true(status.virtual_count > 0);
    DO(bell_set_voice_budget(engine, 300));
    DO(bell_voice_set_occlusion(engine, voices[0], 1, BELL_SMOOTH));
    profile.rolloff = 2;
    DO(bell_voice_set_profile(engine, voices[1], &profile));
    DO(bell_voice_set_panning(engine, voices[2], BELL_PANNING_HRTF));
    DO(bell_load_hrtf(engine, NULL));
}

static void start_loads(busy_game *game) {
    static const char *const paths[] = {"hit_2.aiff", "marked.wav", "short.ogg",
                                        "short.opus", "short.flac", "short.mp3"};
    bell_clip clips[COUNT_OF(paths)];
    DO(bell_clips_load(game->engine, paths, COUNT_OF(paths), NULL, clips));
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        busy_loop(game, busy_keep(game, clips[i]), bell_sfx_bus);
    busy_run(game, 1);
    DO(bell_clip_reload(game->engine, clips[1], false));
    const shelf_file *file = &game->files[1];
    bell_clip_options options = bell_clip_defaults();
    options.name = "from bytes";
    DO(bell_clip_load_bytes(game->engine, file->bytes, file->byte_count, &options, clips));
    busy_loop(game, busy_keep(game, clips[0]), bell_sfx_bus);
}

// A load that has failed is made again.
static bell_result wait_for(busy_game *game, bell_clip clip, uint32_t try_count) {
    const bell_result result = try_count ? bell_clip_reload(game->engine, clip, true) : BELL_OK;
    return result == BELL_OK ? bell_clips_wait(game->engine, &clip, 1) : result;
}

static void start_background(busy_game *game) {
    static const char *const paths[] = {"hit_1.wav", "short.flac"};
    bell_clip_options options = bell_clip_defaults();
    options.background = true;
    options.edit = bell_take_clean;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        bell_clip clip;
        DO(bell_clip_load(game->engine, paths[i], &options, &clip));
        busy_loop(game, busy_keep(game, clip), bell_sfx_bus);
        // Offline, the sound must not depend on when the load ends.
        busy_run(game, game->output == BELL_OUTPUT_OFFLINE ? 0 : 2);
        uint32_t try_count = 0;
        DO(wait_for(game, clip, try_count++));
    }
    if (game->output != BELL_OUTPUT_OFFLINE) {
        bell_clip abandoned;
        DO(bell_clip_load(game->engine, "long.ogg", &options, &abandoned));
        busy_run(game, 1);
        DO(bell_clip_release(game->engine, abandoned));
    }
}

static void await_streams(busy_game *game) {
    bell_stream_totals totals = {.size = sizeof totals};
    do {
        busy_run(game, 2);
        DO(bell_get_stream_totals(game->engine, &totals));
    } while (totals.buffering_count);
    assert_true(totals.stream_count > 0 || game->failure_event_count);
}

static void start_streams(busy_game *game) {
    static const char *const paths[] = {"long.flac", "long.ogg", "long.ogg"};
    bell_clip_options options = bell_clip_defaults();
    options.stream = true;
    bell_voice voices[COUNT_OF(paths)];
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        options.storage = i == 2 ? BELL_STORAGE_ENCODED : BELL_STORAGE_AUTO;
        bell_clip clip;
        DO(bell_clip_load(game->engine, paths[i], &options, &clip));
        voices[i] = busy_loop(game, busy_keep(game, clip), bell_music_bus);
    }
    DO(bell_voice_set_rate(game->engine, voices[0], 8, 0));
    await_streams(game);
    if (bell_voice_is_alive(game->engine, voices[1]))
        DO(bell_voice_seek(game->engine, voices[1], 5, BELL_SMOOTH));
    await_streams(game);
}

static void start_push(busy_game *game) {
    bell_push_options options = bell_push_defaults();
    options.sample_rate = 16000;
    options.start_seconds = 0.01f;
    bell_clip clip;
    DO(bell_push_create(game->engine, &options, &clip));
    busy_keep(game, clip);
    DO(bell_play(game->engine, clip, NULL, NULL));
    for (int i = 0; i < 3; i++) {
        DO(bell_push_write(game->engine, clip, game->noise_samples, i < 2 ? 200 : BUSY_NOISE_FRAMES));
        busy_run(game, 3);
    }
}

static void start_microphone(busy_game *game) {
    enum {
        PIECE = RATE / 100
    };
    bell_engine *engine = game->engine;
    DO(bell_microphone_open(engine, NULL, &game->microphone));
    // How it sounds depends on when its thread runs, and offline every run must sound the same.
    if (game->output == BELL_OUTPUT_OFFLINE)
        return;
    bell_microphone_info info = {.size = sizeof info};
    DO(bell_microphone_get_info(engine, game->microphone, &info));
    DO(bell_play(engine, info.clip, NULL, NULL));
    for (uint32_t heard_count = 0, count; heard_count < 10 * PIECE; heard_count += count) {
        float heard[4 * PIECE];
        mock_speak(game->devices, game->noise_samples, PIECE);
        busy_run(game, 2);
        DO(bell_microphone_read(engine, game->microphone, heard, COUNT_OF(heard), &count));
    }
}

static void finish_microphone(busy_game *game) {
    DO(bell_microphone_close(game->engine, game->microphone));
}

static void start_cues(busy_game *game) {
    static const char *const files[] = {"hit_1.wav", "hit_2.aiff"};
    bell_engine *engine = game->engine;
    const bell_layer layer = bell_bleep(BELL_WAVE_SAW, 400, 800, 0.1f, 0.02f);
    bell_recipe recipe = bell_recipe_of(&layer, 1);
    recipe.sample_rate = 8000;
    bell_cue_options options = bell_cue_defaults();
    options.recipe = &recipe;
    options.pitch_jitter = 0.1f;
    options.max_instances = 2;
    options.overflow = BELL_OVERFLOW_STEAL;
    const bell_cue_declaration cues[] = {{"hit", &options}, {"hum", &options}};
    DO(bell_cues_declare(engine, cues, COUNT_OF(cues), false));
    bell_take_options takes = bell_take_defaults();
    takes.files = files;
    takes.file_count = COUNT_OF(files);
    takes.background = false;
    DO(bell_takes_load(engine, &takes));
    DO(bell_set_locked(engine, true));
    DO(bell_cue_loop(engine, "hum", NULL, NULL));
    DO(bell_set_locked(engine, false));
    for (int i = 0; i < 4; i++) {
        DO(bell_cue_play_at(engine, "hit", (bell_vec3){(float)i, 0, -1}, NULL));
        busy_run(game, 1);
    }
}

static void finish_cues(busy_game *game) {
    DO(bell_cue_remove(game->engine, "hit"));
    DO(bell_cue_remove(game->engine, "hum"));
}

const busy_part busy_sound_parts[] = {
    {"voices", .start = start_voices},
    {"world", .start = start_world},
    {"loads", .start = start_loads},
    {"background", .start = start_background},
    {"streams", .start = start_streams},
    {"push", .start = start_push},
    {"microphone", .start = start_microphone, .finish = finish_microphone},
    {"cues", .start = start_cues, .finish = finish_cues},
    {0},
};

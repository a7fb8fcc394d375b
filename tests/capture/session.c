// The session that the stored captures hold.
#include "session.h"

#include "support/mocks/mock_files.h"

enum {
    CLIP_FRAMES = 400
};

typedef struct session {
    stage *scene;
    bell_engine *engine;
    bell_clip buzz, pushed;
    bell_bus cave;
    bell_effect effects[BELL_MAX_EFFECTS];
    bell_voice engine_noise, music, wind, swarm;
    bell_tap tap;
    float samples[2 * CLIP_FRAMES];
} session;

static bool do_nothing(const bell_custom_block *block) {
    (void)block;
    return false;
}

// They are in series, and each lets some of its input by, so that all are heard.
static void add_effects(session *game) {
    static const float curve[] = {-0.7f, -0.5f, 0, 0.6f, 0.8f};
    static const double numerator[] = {0.3, 0.2}, denominator[] = {1, -0.4};
    for (bell_effect_type type = 0; bell_effect_type_name(type); type++) {
        bell_effect_options options = bell_effect_defaults(type);
        options.wet = options.dry = 0.5f;
        options.bypass = type == BELL_EFFECT_CUSTOM;
        options.gain = options.pan = 0.7f;
        options.frequency_hz = 200.0f * (float)type;
        options.gain_db = 5;
        options.time_seconds = options.max_time_seconds = 0.02f;
        options.decay_seconds = options.length_seconds = 0.05f;
        options.oversampling = type == BELL_EFFECT_SHAPER ? 2 : 4;
        options.threshold_db = options.ceiling_db = -40;
        options.curve = curve;
        options.curve_count = 5;
        options.numerator = numerator;
        options.denominator = denominator;
        options.numerator_count = options.denominator_count = 2;
        options.response = game->buzz;
        options.process = do_nothing;
        options.side_chain = type == BELL_EFFECT_DUCK ? "ui" : NULL;
        assert_ok(bell_bus_add_effect(game->engine, game->cave, &options, &game->effects[type]));
    }
    assert_ok(bell_bus_duck(game->engine, bell_music_bus, bell_ui_bus, 9, NULL));
}

static void start_stream(session *game) {
    const mock_file file = {.frame_count = 1500, .channel_count = 1};
    size_t byte_count;
    void *bytes = mock_bytes(&file, &byte_count);
    bell_clip theme;
    assert_ok(bell_clip_load_bytes(game->engine, bytes, byte_count,
                                   &CLIP_OPTIONS(.name = "theme", .stream = true), &theme));
    free(bytes);
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.gain = 100;
    options.key = "music";
    options.bus = bell_music_bus;
    game->music = stage_play(game->scene, theme, &options);
}

// A loop and a scatter, under an effect.
static void start_tree(session *game) {
    const bell_effect_options filter = bell_effect_defaults(BELL_EFFECT_HIGHPASS);
    bell_node_options leaf = bell_node_defaults(BELL_NODE_CLIP), root = bell_node_defaults(BELL_NODE_LAYERS);
    leaf.clip = game->buzz;
    bell_node_options layers[] = {leaf, bell_node_defaults(BELL_NODE_SCATTER)};
    layers[0].loop = true;
    layers[1].nodes = &leaf;
    layers[1].node_count = 1;
    layers[1].interval_seconds = 0.1;
    layers[1].distance = 2;
    root.nodes = layers;
    root.node_count = 2;
    root.effects = &filter;
    root.effect_count = 1;
    bell_cue_options cue = bell_cue_defaults();
    cue.sound = &root;
    cue.rate = 0.9f;
    assert_ok(bell_cue_declare(game->engine, "swarm", &cue));
    assert_ok(bell_cue_play(game->engine, "swarm", NULL, &game->swarm));
}

static void begin(session *game) {
    bell_engine *engine = game->engine;
    for (int i = 0; i < 2 * CLIP_FRAMES; i++)
        game->samples[i] = (float)(i * i % 61) / 200 - 0.15f;
    assert_ok(bell_clip_load_pcm(engine, game->samples, CLIP_FRAMES, 1, 11025,
                                 &CLIP_OPTIONS(.name = "buzz", .storage = BELL_STORAGE_INT16), &game->buzz));
    assert_ok(bell_bus_create(engine, "cave", bell_sfx_bus, &game->cave));
    assert_ok(bell_bus_add_tap(engine, game->cave, NULL, &game->tap));
    add_effects(game);
    start_stream(game);
    start_tree(game);

    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.placement = BELL_PLACEMENT_WORLD;
    options.source.position = (bell_vec3){1, 0.5f, -1};
    options.bus = bell_music_bus;
    game->wind = stage_play(game->scene, game->buzz, &options);
    options = bell_play_defaults();
    options.loop = true;
    options.bus = game->cave;
    options.placement = BELL_PLACEMENT_PANNED;
    options.resampler = BELL_RESAMPLER_CUBIC;
    options.fade_in_seconds = 0.05f;
    game->engine_noise = stage_play(game->scene, game->buzz, &options);
    const bell_effect_options filter = bell_effect_defaults(BELL_EFFECT_HIGHPASS);
    assert_ok(bell_voice_add_effect(engine, game->engine_noise, &filter, NULL));
    assert_ok(bell_voice_add_tap(engine, game->engine_noise, NULL, &(bell_tap){0}));

    bell_layer layer = bell_layer_defaults();
    assert_ok(bell_cue_declare_layer(engine, "jump", &layer));
    options = bell_play_defaults();
    options.bus = bell_ui_bus;
    options.start_frame = SESSION_JUMP_FRAME;
    assert_ok(bell_cue_play(engine, "jump", &options, NULL));
}

static void speak(session *game) {
    bell_push_options options = bell_push_defaults();
    options.name = "chat";
    options.sample_rate = SESSION_RATE;
    options.channel_count = 2;
    options.capacity_seconds = 0.1f;
    assert_ok(bell_push_create(game->engine, &options, &game->pushed));
    assert_ok(bell_push_write(game->engine, game->pushed, game->samples, CLIP_FRAMES));
    stage_play(game->scene, game->pushed, NULL);
}

static void steer(session *game) {
    bell_engine *engine = game->engine;
    assert_ok(bell_voice_set_rate(engine, game->engine_noise, 1.5f, 0.1f));
    assert_ok(bell_voice_set_pan(engine, game->engine_noise, -0.6f, 0.1f));
    assert_ok(bell_voice_set_loop(engine, game->engine_noise, true, 0.01, 0.03));
    assert_ok(bell_voice_set_position(engine, game->wind, (bell_vec3){-2, 0, 1}));
    assert_ok(bell_bus_set_user_volume(engine, bell_sfx_bus, 0.7f, 0.1f));
    assert_ok(bell_bus_set_send(engine, bell_music_bus, game->cave, 0.3f, true, 0));
    assert_ok(bell_voice_set_routes(engine, game->wind, &(bell_route){game->cave, 0.4f}, 1, 0.05f));
    const bell_send sends[] = {{"cave", 0.2f, true}, {"voice", 0.3f, false}};
    assert_ok(bell_voice_set_sends(engine, game->wind, sends, 2, 0.1f));
    assert_ok(bell_voice_set_resampler(engine, game->wind, BELL_RESAMPLER_CUBIC));
    assert_ok(bell_voice_seek(engine, game->music, 0.01, BELL_SMOOTH));
    assert_ok(
        bell_effect_set(engine, game->effects[BELL_EFFECT_LOWPASS], BELL_PARAMETER_FREQUENCY, 3000, 0.1f));
    assert_ok(bell_bus_set_volume(engine, bell_sfx_bus, 0.6f, 0.1f));
    assert_ok(bell_bus_set_rate(engine, bell_sfx_bus, 0.8f, 0.1f));
    assert_ok(bell_voice_release_at(engine, game->swarm, 12 * SESSION_TICK_FRAMES));
    assert_ok(bell_bus_set_user_volume(engine, bell_music_bus, 9, 0.1f));
    assert_ok(bell_push_write(engine, game->pushed, game->samples, CLIP_FRAMES));
}

static void thin_out(session *game) {
    assert_ok(bell_push_write(game->engine, game->pushed, game->samples, CLIP_FRAMES));
    assert_ok(bell_push_end(game->engine, game->pushed));
    assert_ok(bell_voice_set_paused(game->engine, game->music, true, BELL_SMOOTH));
    assert_ok(bell_voice_set_gain(game->engine, game->wind, 0, 0));
    assert_ok(bell_effect_remove(game->engine, game->effects[BELL_EFFECT_DELAY], BELL_SMOOTH));
    assert_ok(bell_effect_move(game->engine, game->effects[BELL_EFFECT_NOTCH], 0));
}

static void come_back(session *game) {
    assert_ok(bell_voice_set_paused(game->engine, game->music, false, BELL_SMOOTH));
    assert_ok(bell_voice_set_gain(game->engine, game->wind, 1, 0.05f));
    assert_ok(bell_voice_set_routes(game->engine, game->wind, NULL, 0, BELL_SMOOTH));
    assert_ok(bell_voice_set_sends(game->engine, game->wind, NULL, 0, 0.2f));
    assert_ok(bell_voice_stop(game->engine, game->engine_noise, 0.02f));
    assert_ok(bell_clip_release(game->engine, game->pushed));
}

static void leave_cave(session *game) {
    assert_ok(bell_tap_remove(game->engine, game->tap));
    assert_ok(bell_bus_remove_send(game->engine, bell_music_bus, game->cave, 0));
    assert_ok(bell_bus_remove(game->engine, game->cave));
}

stage *session_record(const char *path, uint32_t first_tick) {
    static void (*const acts[SESSION_FRAMES / SESSION_TICK_FRAMES])(session *) = {
        [0] = begin, [2] = speak, [6] = steer, [10] = thin_out, [15] = come_back, [19] = leave_cave};
    bell_engine_options options = stage_defaults();
    options.sample_rate = SESSION_RATE;
    options.limiter = BELL_LIMITER_ON;
    session game = {.scene = stage_open_with(options)};
    game.engine = game.scene->engine;
    for (size_t tick = 0; tick < sizeof acts / sizeof *acts; tick++) {
        if (tick == first_tick)
            assert_ok(bell_capture_start(game.engine, path, NULL));
        // So that the tick's own commands are in the capture, and not only what they did.
        stage_update(game.scene);
        if (acts[tick])
            acts[tick](&game);
        stage_update(game.scene);
        stage_render(game.scene, SESSION_TICK_FRAMES);
    }
    assert_ok(bell_capture_stop(game.engine));
    return game.scene;
}

// The busy game's buses, effects, snapshots and taps.
#include "proof/busy_game.h"

#include "support/effect_rig.h"

static bell_bus_options describe(const char *name, const char *parent) {
    bell_bus_options bus = bell_bus_defaults();
    bus.name = name;
    bus.parent = parent;
    return bus;
}

static bell_bus find(busy_game *game, const char *name) {
    bell_bus bus;
    DO(bell_bus_find(game->engine, name, &bus));
    return bus;
}

static void start_graph(busy_game *game) {
    bell_engine *engine = game->engine;
    bell_effect_options effects[] = {bell_effect_defaults(BELL_EFFECT_LOWPASS),
                                     bell_effect_defaults(BELL_EFFECT_COMPRESSOR)};
    effects[0].name = "walls";
    effects[1].side_chain = "voice";
    const bell_send sends[] = {{"echo", 0.5f, false}, {"ui", 0.1f, true}};
    bell_bus_options buses[] = {describe("room", "sfx"), describe("echo", NULL), describe("hall", "room")};
    buses[0].effects = effects;
    buses[0].effect_count = 2;
    buses[0].sends = sends;
    buses[0].send_count = 2;
    DO(bell_buses_replace(engine, buses, 3));
    const bell_bus room = find(game, "room"), echo = find(game, "echo");
    busy_loop(game, game->noise, room);
    busy_loop(game, game->noise, bell_voice_bus);
    DO(bell_bus_duck(engine, echo, bell_voice_bus, 6, NULL));
    busy_run(game, 2);

    const bell_snapshot_value values[] = {
        {"room", NULL, BELL_SETTING_VOLUME, 0, 0.5},
        {"room", "echo", BELL_SETTING_SEND, 0, 1},
        {"room", "walls", BELL_SETTING_EFFECT, BELL_PARAMETER_FREQUENCY, 900}};
    const bell_snapshot_options dive = {sizeof dive, 0, "dive", values, COUNT_OF(values), 0};
    DO(bell_snapshot_create(engine, &dive, &game->snapshot));
    DO(bell_snapshot_set_weight(engine, game->snapshot, 1, 0.02f));
    DO(bell_bus_set_send(engine, echo, bell_music_bus, 0.2f, false, BELL_SMOOTH));
    DO(bell_bus_set_muted(engine, echo, true, BELL_SMOOTH));
    busy_run(game, 2);

    effects[1] = bell_effect_defaults(BELL_EFFECT_LIMITER);
    buses[0].send_count = 1;
    buses[0].dry = 0.5f;
    DO(bell_buses_replace(engine, buses, 2));
    DO(bell_bus_set_muted(engine, echo, false, BELL_SMOOTH));
    DO(bell_bus_set_parent(engine, room, bell_ui_bus, BELL_SMOOTH));
    busy_run(game, 2);
}

static void finish_graph(busy_game *game) {
    DO(bell_snapshot_remove(game->engine, game->snapshot, BELL_SMOOTH));
}

bell_effect_options busy_effect(const busy_game *game, bell_effect_type type) {
    static const float curve[] = {-0.8f, 0, 0.8f};
    static const double numerator[] = {0.3, 0.2}, denominator[] = {1, -0.5};
    bell_effect_options options = bell_effect_defaults(type);
    options.curve = curve;
    options.curve_count = COUNT_OF(curve);
    options.numerator = numerator;
    options.denominator = denominator;
    options.numerator_count = options.denominator_count = 2;
    options.oversampling = type == BELL_EFFECT_SHAPER ? 2 : 4;
    options.time_seconds = options.max_time_seconds = 0.01f;
    options.decay_seconds = options.length_seconds = 0.03f;
    options.response = game->noise;
    options.process = halve_block;
    options.state_bytes = 16;
    options.dry = 0.3f;
    options.wet = 0.7f;
    return options;
}

static void start_effects(busy_game *game) {
    bell_engine *engine = game->engine;
    bell_bus rack;
    DO(bell_bus_create(engine, "rack", bell_sfx_bus, &rack));
    const bell_voice voice = busy_loop(game, game->noise, rack);
    bell_effect effects[BELL_MAX_EFFECTS] = {{0}};
    for (bell_effect_type type = 0; bell_effect_type_name(type); type++) {
        const bell_effect_options options = busy_effect(game, type);
        DO(bell_bus_add_effect(engine, rack, &options, &effects[type]));
    }
    busy_run(game, 2);
    const bell_effect_options echo = busy_effect(game, BELL_EFFECT_DELAY),
                              room = busy_effect(game, BELL_EFFECT_REVERB);
    DO(bell_voice_add_effect(engine, voice, &echo, NULL));
    DO(bell_voice_add_effect(engine, voice, &room, NULL));
    DO(bell_effect_set(engine, effects[BELL_EFFECT_PEAKING], BELL_PARAMETER_GAIN_DB, 6, 0.02f));
    DO(bell_effect_set(engine, effects[BELL_EFFECT_DELAY], BELL_PARAMETER_TIME, 0.02f, BELL_SMOOTH));
    DO(bell_effect_set(engine, effects[BELL_EFFECT_REVERB], BELL_PARAMETER_DECAY, 0.05f, BELL_SMOOTH));
    DO(bell_effect_set(engine, effects[BELL_EFFECT_NOTCH], BELL_PARAMETER_BYPASS, 1, BELL_SMOOTH));
    DO(bell_effect_set_options(engine, effects[BELL_EFFECT_GAIN], &echo, BELL_SMOOTH));
    DO(bell_effect_move(engine, effects[BELL_EFFECT_PAN], 5));
    DO(bell_effect_remove(engine, effects[BELL_EFFECT_SHAPED_REVERB], BELL_SMOOTH));
    busy_run(game, 2);
    bell_effect_options chain[] = {room, busy_effect(game, BELL_EFFECT_COMPRESSOR), echo};
    chain[1].side_chain = "sfx";
    DO(bell_voice_set_effects(engine, voice, chain, COUNT_OF(chain), BELL_SMOOTH));
    DO(bell_bus_set_effects(engine, rack, chain, COUNT_OF(chain), BELL_SMOOTH));
    busy_run(game, 2);
}

static void start_taps(busy_game *game) {
    bell_engine *engine = game->engine;
    bell_tap_options options = bell_tap_defaults();
    options.measure_loudness = true;
    options.window_frames = 256;
    bell_tap on_voice;
    const bell_voice voice = busy_loop(game, game->noise, bell_ui_bus);
    DO(bell_bus_add_tap(engine, bell_master_bus, &options, &game->tap));
    DO(bell_voice_add_tap(engine, voice, NULL, &on_voice));
    busy_run(game, 3);
    options.window_frames = 512;
    DO(bell_tap_set_options(engine, on_voice, &options));
    busy_run(game, 4);
    float numbers[256];
    bell_levels levels = {.size = sizeof levels};
    DO(bell_tap_read_waveform(engine, game->tap, numbers, 256));
    DO(bell_tap_read_spectrum(engine, on_voice, numbers, 256));
    DO(bell_tap_read_bands(engine, game->tap, numbers, options.band_count));
    DO(bell_tap_read_levels(engine, game->tap, &levels));
    assert_true(levels.peak > 0 || game->failure_event_count);
    DO(bell_tap_reset(engine, game->tap));
}

static void finish_taps(busy_game *game) {
    DO(bell_tap_remove(game->engine, game->tap));
}

// The graph comes before any part that makes a bus, because it replaces every bus.
const busy_part busy_mixing_parts[] = {
    {"graph", .start = start_graph, .finish = finish_graph},
    {"effects", .start = start_effects},
    {"taps", .start = start_taps, .finish = finish_taps},
    {0},
};

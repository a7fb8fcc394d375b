// What the game adds to a bus outlives the banks and graphs that describe that bus.
// Needs: JSON
#include "support/scene_rig.h"

static void loop_on(stage *scene, bell_bus bus, float level) {
    bell_play_options options = bell_play_defaults();
    options.bus = bus;
    options.loop = true;
    stage_play(scene, stage_constant(scene, level, 64), &options);
}

static float level_of(stage *scene) {
    stage_run(scene, RATE);
    return stage_at(scene, scene->frame_count - 1, LEFT);
}

static void assert_chain(stage *scene, bell_bus bus, const char *expected) {
    bell_effect effects[BELL_MAX_EFFECTS];
    size_t count;
    char types[256] = "";
    assert_ok(bell_bus_list_effects(scene->engine, bus, effects, BELL_MAX_EFFECTS, &count));
    for (size_t i = 0; i < count; i++) {
        bell_effect_options options = {.size = sizeof options};
        assert_ok(bell_effect_get_options(scene->engine, effects[i], &options));
        snprintf(types + strlen(types), sizeof types - strlen(types), "%s%s", i ? " " : "",
                 bell_effect_type_name(options.type));
    }
    assert_string_equal(types, expected);
}

static test_path write_music(const char *folder, const char *effects) {
    char text[512];
    snprintf(text, sizeof text, "{'version': 1, 'buses': {'music': {'effects': [%s]}}}", effects);
    return write_json(folder, "bank.json", text);
}

static void a_duck_outlives_a_load_a_reload_an_unload_and_a_new_graph(void **state) {
    stage *scene = stage_open();
    const double ducked = 0.5 * pow(10, -12 / 20.0);
    bell_effect duck;
    bell_bank bank;
    loop_on(scene, bell_music_bus, 0.5f);
    loop_on(scene, bell_voice_bus, 0.1f);
    assert_ok(bell_bus_duck(scene->engine, bell_music_bus, bell_voice_bus, 12, &duck));
    const uint32_t start = stage_run(scene, RATE / 2) + RATE / 2;

    const test_path path = write_music(*state, "{'type': 'compressor', 'wet': 0, 'dry': 1, 'lookahead': 0}");
    assert_ok(bell_bank_load(scene->engine, path.text, NULL, &bank));
    assert_chain(scene, bell_music_bus, "compressor compressor");
    assert_near(level_of(scene), 0.1 + ducked, 1e-5);
    write_music(*state, "{'type': 'gain', 'gain': 0.5}");
    assert_ok(bell_bank_reload(scene->engine, bank));
    assert_chain(scene, bell_music_bus, "gain compressor");
    assert_near(level_of(scene), 0.1 + ducked / 2, 1e-5);
    assert_ok(bell_bank_unload(scene->engine, bank));
    assert_near(level_of(scene), 0.1 + ducked, 1e-5);
    assert_ok(bell_buses_replace(scene->engine, NULL, 0));
    assert_near(level_of(scene), 0.1 + ducked, 1e-5);
    assert_at_most(stage_peak(scene, LEFT, start, scene->frame_count), 0.1 + ducked + 1e-5);

    assert_ok(bell_effect_remove(scene->engine, duck, BELL_SMOOTH));
    assert_near(level_of(scene), 0.6, 1e-6);
    stage_close(scene);
}

static void the_games_effects_keep_their_places(void **state) {
    stage *scene = stage_open();
    bell_bank bank;
    bell_effect pan;
    const bell_effect_options first = bell_effect_defaults(BELL_EFFECT_PAN),
                              last = bell_effect_defaults(BELL_EFFECT_NOTCH);
    assert_ok(bell_bank_load(scene->engine, write_music(*state, "{'type': 'gain'}, {'type': 'limiter'}").text,
                             NULL, &bank));
    assert_ok(bell_bus_add_effect(scene->engine, bell_music_bus, &first, &pan));
    assert_ok(bell_bus_add_effect(scene->engine, bell_music_bus, &last, NULL));
    assert_ok(bell_effect_move(scene->engine, pan, 1));
    write_music(*state, "{'type': 'delay'}, {'type': 'gain'}, {'type': 'limiter'}, {'type': 'allpass'}");
    assert_ok(bell_bank_reload(scene->engine, bank));
    assert_chain(scene, bell_music_bus, "delay gain pan limiter allpass notch");
    assert_ok(bell_effect_move(scene->engine, pan, 0));
    write_music(*state, "{'type': 'lowpass'}");
    assert_ok(bell_bank_reload(scene->engine, bank));
    assert_chain(scene, bell_music_bus, "pan lowpass notch");

    bell_effect_options full[BELL_MAX_EFFECTS - 1];
    for (int i = 0; i < BELL_MAX_EFFECTS - 1; i++)
        full[i] = last;
    bell_bus_options music = bell_bus_defaults();
    music.name = "music";
    music.effects = full;
    music.effect_count = BELL_MAX_EFFECTS - 1;
    assert_result(bell_buses_merge(scene->engine, &music, 1), BELL_ERROR_LIMIT);
    assert_chain(scene, bell_music_bus, "pan lowpass notch");
    stage_close(scene);
}

static void a_preset_and_a_send_stay_and_a_bank_may_name_them(void **state) {
    stage *scene = stage_open();
    bell_bank bank;
    assert_ok(bell_apply_preset(scene->engine, BELL_PRESET_LEAN_2D));
    assert_ok(bell_bus_set_send(scene->engine, bell_sfx_bus, bell_ui_bus, 0.5f, false, 0));
    loop_on(scene, bell_sfx_bus, 0.5f);
    const float before = level_of(scene);
    const test_path path = write_json(
        *state, "bank.json",
        "{'version': 1, 'buses': {'sfx': {'sends': [{'to': 'voice', 'gain': 0.75}]}}, 'snapshots': {'dive': "
        "{'buses': {'sfx': {'sends': {'ui': 0}, 'effects': {'preset_cut': {'frequency': 400}}}}}}}");
    assert_ok(bell_bank_load(scene->engine, path.text, NULL, &bank));
    assert_near(level_of(scene), 1.5 * before, 1e-5);
    assert_ok(bell_bank_unload(scene->engine, bank));
    assert_near(level_of(scene), before, 1e-5);
    assert_chain(scene, bell_sfx_bus, "highshelf lowpass");

    bell_bus_options ui = bell_bus_defaults();
    ui.name = "ui";
    ui.parent = "sfx";
    assert_result(bell_buses_replace(scene->engine, &ui, 1), BELL_ERROR_CYCLE);
    stage_close(scene);
}

static void a_duck_finds_its_bus_again_after_a_graph_without_it(void **state) {
    stage *scene = *state;
    bell_bus radio;
    assert_ok(bell_bus_create(scene->engine, "radio", bell_master_bus, &radio));
    assert_ok(bell_bus_duck(scene->engine, bell_music_bus, radio, 20, NULL));
    assert_ok(bell_bus_set_send(scene->engine, bell_music_bus, radio, 0, false, 0));
    loop_on(scene, bell_music_bus, 0.5f);
    assert_ok(bell_buses_replace(scene->engine, NULL, 0));
    assert_near(level_of(scene), 0.5, 1e-6);
    bell_bus_options again = bell_bus_defaults();
    again.name = "radio";
    assert_ok(bell_buses_replace(scene->engine, &again, 1));
    assert_ok(bell_bus_find(scene->engine, "radio", &radio));
    loop_on(scene, radio, 0.1f);
    assert_near(level_of(scene), 0.1 + 0.05, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_folder_test(a_duck_outlives_a_load_a_reload_an_unload_and_a_new_graph),
        temp_folder_test(the_games_effects_keep_their_places),
        temp_folder_test(a_preset_and_a_send_stay_and_a_bank_may_name_them),
        stage_test(a_duck_finds_its_bus_again_after_a_graph_without_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

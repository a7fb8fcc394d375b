// The player's sliders: each multiplies all that starts under its bus, exactly once.
#include "support/desk.h"

#include "base/random.h"

static void slide(stage *scene, bell_bus bus, float volume) {
    assert_ok(bell_bus_set_user_volume(scene->engine, bus, volume, BELL_SMOOTH));
}

static void a_slider_fades_on_the_audio_clock_and_multiplies_those_above(void **state) {
    stage *scene = *state;
    const bell_bus steps = desk_add(scene, "steps", bell_sfx_bus);
    slide(scene, bell_master_bus, 0.5f);
    slide(scene, steps, 0.5f);
    desk_hum(scene, steps);
    desk_assert_line(scene, stage_run(scene, TICK), TICK - 1, 0.25, 0.25);
    assert_ok(bell_bus_set_user_volume(scene->engine, bell_sfx_bus, 0.25f, 0.1f));
    stage_update(scene);
    stage_render(scene, 4864);
    desk_assert_line(scene, TICK, 4800, 0.25, 0.0625);
    assert_true(desk_info(scene, bell_sfx_bus).user_volume == 0.25f);
    assert_true(desk_info(scene, bell_sfx_bus).volume == 1);
    assert_desk_refuses(scene, bell_bus_set_user_volume(scene->engine, steps, NAN, 0), BELL_ERROR_ARGUMENT,
                        "volume");
}

static void no_layer_graph_or_preset_changes_a_slider(void **state) {
    stage *scene = *state;
    bell_engine *engine = scene->engine;
    assert_ok(bell_set_music_volume(engine, 0.5f));
    desk_hum(scene, bell_music_bus);

    const bell_snapshot_value value = {.bus = "music", .setting = BELL_SETTING_VOLUME, .value = 0.4};
    bell_snapshot_options options = bell_snapshot_defaults();
    options.values = &value;
    options.value_count = 1;
    options.weight = 1;
    bell_snapshot snapshot;
    assert_ok(bell_snapshot_create(engine, &options, &snapshot));
    assert_near(desk_settle(scene), 0.5 * 0.4, 1e-7);
    assert_ok(bell_snapshot_remove(engine, snapshot, 0));

    bell_override override;
    assert_ok(bell_kit_add_override(engine, "dial", &value, &override));
    assert_ok(bell_kit_set_override(engine, override, 0.8f, 0));
    assert_near(desk_settle(scene), 0.5 * 0.8, 1e-7);
    assert_ok(bell_kit_remove_override(engine, override, 0));

    assert_ok(bell_buses_replace(engine, NULL, 0));
    assert_near(desk_settle(scene), 0.5, 0);
    assert_ok(bell_apply_preset(engine, BELL_PRESET_LEAN_2D));
    assert_near(desk_settle(scene), 0.5 * 0.6, 1e-7);
    assert_true(bell_get_music_volume(engine) == 0.5f);
}

static void a_bus_that_is_made_again_has_its_slider(void **state) {
    stage *scene = *state;
    slide(scene, desk_add(scene, "ambience", bell_master_bus), 0.25f);
    assert_ok(bell_buses_replace(scene->engine, NULL, 0));
    stage_run(scene, TICK);
    const bell_bus again = desk_add(scene, "ambience", bell_sfx_bus);
    desk_hum(scene, again);
    desk_assert_line(scene, stage_run(scene, TICK), TICK - 1, 0.25, 0.25);
    assert_true(desk_info(scene, desk_add(scene, "other", bell_sfx_bus)).user_volume == 1);
}

static double compressed_level(float slider) {
    stage *scene = stage_open();
    const bell_effect_options compressor = bell_effect_defaults(BELL_EFFECT_COMPRESSOR);
    assert_ok(bell_bus_add_effect(scene->engine, bell_voice_bus, &compressor, NULL));
    assert_ok(bell_bus_set_send(scene->engine, bell_voice_bus, desk_add(scene, "hall", bell_sfx_bus), 0.5f,
                                true, 0));
    slide(scene, bell_voice_bus, slider);
    desk_hum(scene, bell_voice_bus);
    stage_run(scene, RATE / 2);
    const double level = desk_settle(scene);
    stage_close(scene);
    return level;
}

static void a_compressor_cannot_undo_a_slider(void **state) {
    (void)state;
    assert_near(compressed_level(0.25f) / compressed_level(1), 0.25, 1e-6);
}

static void a_slider_at_zero_ends_tails_and_frees_the_voices(void **state) {
    stage *scene = *state;
    const bell_bus echo = desk_add(scene, "echo", bell_master_bus),
                   guns = desk_add(scene, "guns", bell_sfx_bus);
    const bell_effect_options delay = desk_echo(0.01f, 0.9f);
    assert_ok(bell_bus_add_effect(scene->engine, guns, &delay, NULL));
    assert_ok(bell_bus_set_send(scene->engine, guns, echo, 1, true, 0));
    const bell_voice voice = desk_hum(scene, guns);
    assert_at_least(desk_settle(scene), 1);
    assert_ok(bell_set_sfx_volume(scene->engine, 0));
    assert_near(desk_settle(scene), 0, 0);
    assert_true(stage_voice(scene, voice).is_virtual);
    bell_explanation why = {.size = sizeof why};
    assert_ok(bell_voice_explain(scene->engine, voice, &why));
    assert_int_equal(why.reason, BELL_SILENCE_ZERO_VOLUME);
    assert_string_equal(why.text, "the user volume of the bus \"sfx\" is 0");
}

static void dialogue_in_a_reverb_under_sfx_obeys_its_own_slider_alone(void **state) {
    stage *scene = *state;
    const bell_bus hall = desk_add(scene, "hall", bell_sfx_bus);
    assert_ok(bell_bus_set_send(scene->engine, bell_voice_bus, hall, 0.5f, false, 0));
    slide(scene, bell_sfx_bus, 0);
    slide(scene, bell_voice_bus, 0.5f);
    desk_hum(scene, bell_voice_bus);
    desk_hum(scene, bell_sfx_bus);
    desk_hum(scene, hall);
    desk_assert_line(scene, stage_run(scene, TICK), TICK - 1, 0.75, 0.75);
    assert_ok(bell_bus_set_user_volume(scene->engine, bell_sfx_bus, 0.25f, 1280.0f / RATE));
    stage_run(scene, 2 * TICK);
    assert_near(desk_settle(scene), 0.75 + 2 * 0.25, 1e-6);
}

// The sfx slider must move from after the bus to before it, and back.
static void a_send_that_comes_and_goes_lets_nothing_past_a_slider(void **state) {
    stage *scene = *state;
    slide(scene, bell_sfx_bus, 0.1f);
    desk_hum(scene, bell_sfx_bus);
    stage_run(scene, TICK);
    assert_ok(bell_bus_set_send(scene->engine, bell_voice_bus, bell_sfx_bus, 1, false, BELL_SMOOTH));
    assert_near(desk_settle(scene), 0.1, 1e-7);
    assert_ok(bell_bus_remove_send(scene->engine, bell_voice_bus, bell_sfx_bus, 0));
    assert_near(desk_settle(scene), 0.1, 1e-7);
    desk_add(scene, "another", bell_master_bus);
    assert_near(desk_settle(scene), 0.1, 1e-7);
    assert_at_most(stage_peak(scene, LEFT, 0, scene->frame_count), 0.13);
    // One gain falls by 0.9 in a block, while the other rises by as much in 10 ms.
    assert_at_most(stage_step(scene, LEFT, 0, scene->frame_count),
                   0.9 / BELL_BLOCK_FRAMES * (0.1 + 0.9 * BELL_BLOCK_FRAMES / SMOOTH_FRAMES));
}

// A model of the graph, from its getters.

static bool is_under(stage *scene, bell_bus bus, bell_bus above) {
    while (bus.id && bus.id != above.id)
        bus = desk_info(scene, bus).parent;
    return bus.id;
}

static double gain_of_voice(stage *scene, bell_voice voice) {
    const bell_bus own = stage_voice(scene, voice).bus;
    bell_route routes[BELL_MAX_ROUTES];
    size_t count;
    assert_ok(bell_voice_list_routes(scene->engine, voice, routes, BELL_MAX_ROUTES, &count));
    double gain = desk_gain_from(scene, own);
    for (size_t i = 0; i < count; i++) {
        double routed = desk_gain_from(scene, routes[i].bus);
        for (bell_bus bus = own; !is_under(scene, routes[i].bus, bus); bus = desk_info(scene, bus).parent)
            routed *= desk_info(scene, bus).volume;
        gain += routes[i].weight * (routed - desk_gain_from(scene, own));
    }
    for (bell_bus bus = own; bus.id; bus = desk_info(scene, bus).parent)
        gain *= desk_info(scene, bus).user_volume;
    return gain;
}

static bell_bus random_bus(stage *scene, random_source *random, const char **name) {
    static const char *const names[] = {"master", "sfx", "music", "voice", "a", "b", "c", "d", "e"};
    *name = names[bell_random_below(random, COUNT_OF(names))];
    return bell_kit_find_bus(scene->engine, *name);
}

// Many of these are refused.
static bell_result edit_at_random(stage *scene, random_source *random, bell_voice voice) {
    bell_engine *engine = scene->engine;
    const char *name;
    const bell_bus bus = random_bus(scene, random, &name), other = random_bus(scene, random, &name);
    const float seconds = bell_random_below(random, 2) ? BELL_SMOOTH : bell_random_between(random, 0, 0.03f);
    const float gain = bell_random_between(random, 0.3f, 1);
    switch (bell_random_below(random, 11)) {
    case 0:
        return bell_bus_create(engine, name, bus, NULL);
    case 1:
        return bell_bus_remove(engine, bus);
    case 2:
        return bell_bus_set_parent(engine, bus, other, seconds);
    case 3:
        return bell_bus_set_send(engine, bus, other, gain / 2, bell_random_below(random, 2), seconds);
    case 4:
    case 5:
        return bell_bus_remove_send(engine, bus, other, seconds);
    case 6:
        return bell_bus_set_volume(engine, bus, gain, seconds);
    case 7:
        return bell_voice_set_bus(engine, voice, bus, seconds);
    case 8:
        return bell_voice_set_routes(engine, voice, &(bell_route){bus, gain}, bell_random_below(random, 2),
                                     seconds);
    default:
        return bell_bus_set_user_volume(engine, bus, bell_random_below(random, 6) ? 1.5f * gain : 0, seconds);
    }
}

static void in_any_graph_each_slider_counts_once_for_its_own_voices(void **state) {
    (void)state;
    uint32_t heard_count = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        random_source random = {seed};
        stage *scene = stage_open();
        const bell_voice voices[] = {desk_hum(scene, bell_sfx_bus), desk_hum(scene, bell_voice_bus),
                                     desk_hum(scene, bell_music_bus)};
        for (int round = 0; round < 12; round++) {
            for (int edit = 0; edit < 12; edit++) {
                (void)edit_at_random(scene, &random, voices[edit % 3]);
                if (!bell_random_below(&random, 3))
                    stage_run(scene, BELL_BLOCK_FRAMES);
            }
            stage_run(scene, 3 * TICK);
            double expected = 0;
            for (size_t i = 0; i < COUNT_OF(voices); i++)
                expected += gain_of_voice(scene, voices[i]);
            assert_near(desk_settle(scene), expected, 1e-5 * (1 + expected));
            heard_count += expected > 0;
        }
        stage_close(scene);
    }
    assert_at_least(heard_count, 500);
}

static void a_tail_keeps_its_level_when_the_slider_moves_past_it(void **state) {
    (void)state;
    for (int tenths = 0; tenths < 2; tenths++) {
        stage *scene = stage_open();
        const float volume = 0.1f * (float)tenths;
        const bell_bus cave = desk_add(scene, "cave", bell_sfx_bus);
        const bell_effect_options echo = desk_echo(0.5f, 0);
        assert_ok(bell_bus_add_effect(scene->engine, cave, &echo, NULL));
        desk_hum(scene, cave);
        desk_hum(scene, bell_voice_bus);
        stage_run(scene, RATE);
        slide(scene, bell_sfx_bus, volume);
        const uint32_t first = stage_run(scene, 4 * TICK) + 4 * TICK;
        assert_ok(bell_bus_set_send(scene->engine, bell_voice_bus, cave, 0.25f, false, 0));
        stage_run(scene, RATE / 4);
        // One gain falls in a block, while the other rises in 10 ms.
        assert_at_most(stage_peak(scene, LEFT, first, scene->frame_count),
                       1 + volume + 0.251 * BELL_BLOCK_FRAMES / SMOOTH_FRAMES);
        assert_near(stage_settled(scene, LEFT), 1 + volume, 1e-6);
        stage_run(scene, RATE / 2);
        assert_near(stage_settled(scene, LEFT), 1.25 + volume, 1e-6);
        assert_ok(bell_bus_remove_send(scene->engine, bell_voice_bus, cave, 0));
        stage_run(scene, 4 * TICK);
        desk_add(scene, "another", bell_master_bus);
        stage_run(scene, RATE / 4);
        assert_near(stage_settled(scene, LEFT), tenths ? 1.25 + volume : 1, 1e-6);
        stage_close(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_slider_fades_on_the_audio_clock_and_multiplies_those_above),
        stage_test(no_layer_graph_or_preset_changes_a_slider),
        stage_test(a_bus_that_is_made_again_has_its_slider),
        cmocka_unit_test(a_compressor_cannot_undo_a_slider),
        stage_test(a_slider_at_zero_ends_tails_and_frees_the_voices),
        stage_test(dialogue_in_a_reverb_under_sfx_obeys_its_own_slider_alone),
        stage_test(a_send_that_comes_and_goes_lets_nothing_past_a_slider),
        cmocka_unit_test(in_any_graph_each_slider_counts_once_for_its_own_voices),
        cmocka_unit_test(a_tail_keeps_its_level_when_the_slider_moves_past_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

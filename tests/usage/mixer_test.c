// A game's use of the bus tree: a settings screen's sliders, mute, and fades.
#include "support/stage.h"

static bell_voice hum_on(stage *scene, bell_bus bus, float gain) {
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.bus = bus;
    options.gain = gain;
    return stage_play(scene, stage_constant(scene, 1, RATE), &options);
}

static bell_bus_info bus_info(stage *scene, bell_bus bus) {
    bell_bus_info info = {.size = sizeof info};
    assert_ok(bell_bus_get_info(scene->engine, bus, &info));
    return info;
}

static void a_new_engine_has_four_buses_under_the_master(void **state) {
    stage *scene = *state;
    const char *const names[] = {"sfx", "music", "ui", "voice"};
    assert_int_equal(bell_list_buses(scene->engine, NULL, 0), 5);
    for (size_t i = 0; i < 4; i++) {
        bell_bus bus;
        assert_ok(bell_bus_find(scene->engine, names[i], &bus));
        assert_int_equal(bus_info(scene, bus).parent.id, bell_master_bus.id);
        assert_near(bus_info(scene, bus).volume, 1, 0);
    }
}

static void a_sound_goes_to_sfx_and_every_slider_above_it_multiplies(void **state) {
    stage *scene = *state;
    bell_play_options options = bell_play_defaults();
    options.gain = 0.5f;
    stage_play(scene, stage_constant(scene, 1, RATE), &options);
    assert_ok(bell_bus_set_volume(scene->engine, bell_sfx_bus, 0.6f, BELL_SMOOTH));
    assert_ok(bell_bus_set_volume(scene->engine, bell_master_bus, 0.7f, BELL_SMOOTH));
    assert_ok(bell_bus_set_volume(scene->engine, bell_music_bus, 0, BELL_SMOOTH));
    assert_near(stage_settled(scene, LEFT), 0.5 * 0.6 * 0.7, 1e-6);
}

static void a_game_adds_a_bus_by_name_and_moves_it_deeper(void **state) {
    stage *scene = *state;
    bell_bus boats;
    assert_result(bell_bus_find(scene->engine, "boats", &boats), BELL_ERROR_NOT_FOUND);
    assert_ok(bell_bus_create(scene->engine, "boats", bell_master_bus, &boats));
    assert_ok(bell_bus_set_volume(scene->engine, boats, 0.5f, 0));
    assert_ok(bell_bus_set_volume(scene->engine, bell_sfx_bus, 0.25f, 0));
    hum_on(scene, boats, 1);
    assert_near(stage_settled(scene, LEFT), 0.5, 1e-6);

    assert_ok(bell_bus_set_parent(scene->engine, boats, bell_sfx_bus, BELL_SMOOTH));
    assert_near(stage_settled(scene, LEFT), 0.125, 1e-6);
}

static void muting_everything_and_unmuting_gives_back_the_same_mix(void **state) {
    stage *scene = *state;
    hum_on(scene, bell_ui_bus, 0.25f);
    hum_on(scene, bell_music_bus, 0.5f);
    assert_ok(bell_bus_set_volume(scene->engine, bell_master_bus, 0.8f, 0));
    const float before = stage_settled(scene, LEFT);
    assert_near(before, 0.6, 1e-6);

    assert_ok(bell_bus_set_muted(scene->engine, bell_master_bus, true, BELL_SMOOTH));
    assert_near(stage_settled(scene, LEFT), 0, 0);
    assert_true(bus_info(scene, bell_master_bus).muted);
    assert_near(bus_info(scene, bell_master_bus).volume, 0.8f, 0);

    assert_ok(bell_bus_set_muted(scene->engine, bell_master_bus, false, BELL_SMOOTH));
    assert_near(stage_settled(scene, LEFT), before, 0);
}

static void a_fade_is_a_straight_line_even_while_the_game_hangs(void **state) {
    stage *scene = *state;
    hum_on(scene, bell_sfx_bus, 1);
    stage_run(scene, TICK);
    assert_ok(bell_bus_set_volume(scene->engine, bell_sfx_bus, 0.2f, 0.5f));
    stage_update(scene);
    stage_render(scene, RATE);
    for (uint32_t i = 0; i < RATE; i++)
        assert_near(stage_at(scene, TICK + i, LEFT), fmax(0.2, 1 - 1.6 * i / RATE), 1e-4);
}

static void a_slider_reads_a_fades_target_and_a_meter_its_progress(void **state) {
    stage *scene = *state;
    assert_ok(bell_bus_set_volume(scene->engine, bell_music_bus, 0, 0.8f));
    stage_run(scene, RATE * 2 / 5);
    assert_near(bus_info(scene, bell_music_bus).volume, 0, 0);
    assert_near(bus_info(scene, bell_music_bus).audible_volume, 0.5, 1e-4);
}

static void a_fade_that_interrupts_another_starts_where_that_one_was(void **state) {
    stage *scene = *state;
    hum_on(scene, bell_sfx_bus, 1);
    stage_run(scene, TICK);
    assert_ok(bell_bus_set_volume(scene->engine, bell_sfx_bus, 0, 0.8f));
    stage_run(scene, RATE * 2 / 5);
    assert_ok(bell_bus_set_volume(scene->engine, bell_sfx_bus, 1, 0.4f));
    const uint32_t turn = stage_run(scene, RATE / 2);
    assert_near(stage_at(scene, turn, LEFT), 0.5, 1e-4);
    assert_near(stage_at(scene, turn + RATE / 5, LEFT), 0.75, 1e-4);
    assert_at_most(stage_step(scene, LEFT, 0, scene->frame_count), 3e-5);
}

static void a_muted_bus_stays_silent_through_a_fade_and_returns_at_its_target(void **state) {
    stage *scene = *state;
    assert_ok(bell_bus_set_muted(scene->engine, bell_sfx_bus, true, 0));
    hum_on(scene, bell_sfx_bus, 1);
    assert_ok(bell_bus_set_volume(scene->engine, bell_sfx_bus, 0.3f, 0.1f));
    stage_run(scene, RATE / 5);
    assert_near(stage_peak(scene, LEFT, 0, scene->frame_count), 0, 0);
    assert_ok(bell_bus_set_muted(scene->engine, bell_sfx_bus, false, BELL_SMOOTH));
    assert_near(stage_settled(scene, LEFT), 0.3, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_new_engine_has_four_buses_under_the_master),
        stage_test(a_sound_goes_to_sfx_and_every_slider_above_it_multiplies),
        stage_test(a_game_adds_a_bus_by_name_and_moves_it_deeper),
        stage_test(muting_everything_and_unmuting_gives_back_the_same_mix),
        stage_test(a_fade_is_a_straight_line_even_while_the_game_hangs),
        stage_test(a_slider_reads_a_fades_target_and_a_meter_its_progress),
        stage_test(a_fade_that_interrupts_another_starts_where_that_one_was),
        stage_test(a_muted_bus_stays_silent_through_a_fade_and_returns_at_its_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

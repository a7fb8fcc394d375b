// A routed voice still obeys its own bus, and is still heard there by ducks and meters.
#include "support/cue_rig.h"
#include "support/desk.h"

static bell_bus add_cave(stage *scene) {
    const bell_bus cave = desk_add(scene, "cave", bell_sfx_bus);
    bell_region_options region = bell_region_defaults();
    region.half_size = (bell_vec3){9, 9, 9};
    region.bus = "cave";
    assert_ok(bell_region_declare(scene->engine, "cave", &region));
    assert_ok(bell_bus_set_volume(scene->engine, cave, 0.5f, 0));
    return cave;
}

static bell_voice routed_hum(stage *scene, bell_bus own, bell_bus to) {
    const bell_voice voice = desk_hum(scene, own);
    assert_ok(bell_voice_set_routes(scene->engine, voice, &(bell_route){to, 1}, 1, 0));
    return voice;
}

static void it_obeys_the_levels_of_the_buses_that_it_goes_round_and_each_once(void **state) {
    stage *scene = *state;
    bell_engine *engine = scene->engine;
    const bell_bus weapons = desk_add(scene, "weapons", bell_sfx_bus),
                   guns = desk_add(scene, "guns", weapons);
    assert_ok(bell_bus_set_volume(engine, bell_sfx_bus, 0.5f, 0));
    assert_ok(bell_bus_set_trim(engine, guns, 0.5f, 0));
    const bell_voice voice = routed_hum(scene, guns, add_cave(scene));
    desk_assert_line(scene, stage_run(scene, TICK), TICK - 1, 0.125, 0.125);

    assert_ok(bell_bus_set_volume(engine, weapons, 0.5f, 1280.0f / RATE));
    stage_update(scene);
    stage_render(scene, 1408);
    desk_assert_line(scene, TICK, 1280, 0.125, 0.0625);

    assert_ok(bell_bus_set_muted(engine, weapons, true, BELL_SMOOTH));
    assert_near(desk_settle(scene), 0, 0);
    assert_true(stage_voice(scene, voice).is_virtual);
    bell_explanation why = {.size = sizeof why};
    assert_ok(bell_voice_explain(engine, voice, &why));
    assert_string_equal(why.text, "the bus \"weapons\" is muted");
    assert_ok(bell_bus_set_muted(engine, weapons, false, BELL_SMOOTH));
    assert_near(desk_settle(scene), 0.0625, 0);
    assert_at_most(stage_step(scene, LEFT, 0, scene->frame_count), 2 * 0.0625 / SMOOTH_FRAMES);
}

static void dialogue_in_a_region_ducks_the_music_and_moves_its_meter(void **state) {
    (void)state;
    for (bell_panning panning = BELL_PANNING_HRTF; panning <= BELL_PANNING_EQUAL_POWER; panning++) {
        stage *scene = stage_open();
        add_cave(scene);
        bell_tap meter;
        assert_ok(bell_bus_add_tap(scene->engine, bell_voice_bus, NULL, &meter));
        assert_ok(bell_bus_duck(scene->engine, bell_music_bus, bell_voice_bus, 12, NULL));
        assert_ok(bell_set_sfx_volume(scene->engine, 0));
        stage_loop(scene, stage_sine(scene, 3000, 0.25f, RATE));
        desk_play(scene, bell_music_bus, stage_sine(scene, 100, 0.25f, RATE), true);
        bell_play_options line = play_at(2);
        line.loop = true;
        line.bus = bell_voice_bus;
        line.panning = panning;
        stage_play(scene, stage_sine(scene, 500, 0.5f, RATE), &line);

        stage_run(scene, RATE / 4);
        uint32_t from = stage_run(scene, RATE / 4);
        assert_near(stage_tone(scene, RIGHT, from, scene->frame_count, 100), 0.25 * pow(10, -12 / 20.0),
                    1e-3);
        assert_between(stage_tone(scene, RIGHT, from, scene->frame_count, 500), 0.08, 0.18);
        assert_at_most(stage_tone(scene, RIGHT, from, scene->frame_count, 3000), 1e-5);
        bell_levels levels = {.size = sizeof levels};
        assert_ok(bell_tap_read_levels(scene->engine, meter, &levels));
        assert_near(levels.rms, 0.5 / 2 / 2,
                    0.003); // Half for the distance, over a sine's and two channels'.

        assert_ok(bell_bus_set_muted(scene->engine, bell_voice_bus, true, BELL_SMOOTH));
        stage_run(scene, RATE);
        from = stage_run(scene, RATE / 4);
        assert_near(stage_tone(scene, RIGHT, from, scene->frame_count, 100), 0.25, 1e-3);
        stage_close(scene);
    }
}

// Gives the level of a hum on a ducked bus at each block, as dialogue comes and goes.
static stage *ducked_hum(bool is_routed) {
    stage *scene = stage_open();
    const bell_bus wind = desk_add(scene, "wind", bell_sfx_bus), cave = desk_add(scene, "cave", bell_sfx_bus);
    const bell_bus aside = desk_add(scene, "aside", bell_master_bus);
    assert_ok(bell_bus_set_volume(scene->engine, aside, 0, 0));
    assert_ok(bell_bus_set_parent(scene->engine, bell_voice_bus, aside, 0));
    assert_ok(bell_bus_duck(scene->engine, wind, bell_voice_bus, 12, NULL));
    desk_play(scene, bell_voice_bus, stage_constant(scene, 0.5f, RATE / 4), false);
    stage_run(scene, 4 * TICK);
    routed_hum(scene, wind, is_routed ? cave : wind);
    stage_run(scene, RATE);
    desk_play(scene, bell_voice_bus, stage_constant(scene, 0.5f, RATE / 4), false);
    stage_run(scene, RATE / 8);
    return scene;
}

static void it_is_ducked_as_it_would_be_on_its_own_bus(void **state) {
    (void)state;
    stage *plain = ducked_hum(false), *routed = ducked_hum(true);
    assert_near(stage_at(routed, 4 * TICK, LEFT), pow(10, -12 / 20.0), 1e-4);
    assert_near(stage_peak(routed, LEFT, 0, routed->frame_count), 1, 0);
    for (uint32_t frame = 0; frame < plain->frame_count; frame += BELL_BLOCK_FRAMES)
        assert_near(stage_at(routed, frame, LEFT), stage_at(plain, frame, LEFT), 1e-6);
    stage_close(plain);
    stage_close(routed);
}

// The first line moves the sfx slider to before the ringing bus.
static void the_first_dialogue_in_a_region_does_not_swell_its_tail(void **state) {
    stage *scene = *state;
    const bell_effect_options echo = desk_echo(0.1f, 0);
    assert_ok(bell_bus_add_effect(scene->engine, add_cave(scene), &echo, NULL));
    assert_ok(bell_set_panning(scene->engine, BELL_PANNING_EQUAL_POWER));
    assert_ok(bell_set_sfx_volume(scene->engine, 0.1f));
    bell_play_options options = play_at(1);
    stage_play(scene, stage_constant(scene, 1, 2 * TICK), &options);
    stage_run(scene, 3 * TICK);
    options.bus = bell_voice_bus;
    stage_play(scene, stage_constant(scene, 0.01f, 2 * TICK), &options);
    stage_run(scene, RATE / 4);
    assert_near(stage_peak(scene, RIGHT, 0, scene->frame_count), 0.1 * 0.5, 1e-6);
}

static void ducking_again_sets_the_one_duck_anew(void **state) {
    stage *scene = *state;
    bell_effect first, second;
    assert_ok(bell_bus_duck(scene->engine, bell_music_bus, bell_voice_bus, 12, &first));
    assert_ok(bell_buses_replace(scene->engine, NULL, 0));
    assert_ok(bell_bus_duck(scene->engine, bell_music_bus, bell_voice_bus, 6, &second));
    assert_int_equal(first.id, second.id);
    desk_hum(scene, bell_music_bus);
    desk_hum(scene, bell_voice_bus);
    assert_near(desk_settle(scene), 1 + pow(10, -6 / 20.0), 1e-5);
}

static void a_pause_holds_a_crossfade_between_buses(void **state) {
    stage *scene = *state;
    const bell_voice voice = desk_hum(scene, bell_sfx_bus);
    const bell_bus cave = add_cave(scene);
    stage_run(scene, TICK);
    assert_ok(bell_voice_set_bus(scene->engine, voice, cave, 8.0f * TICK / RATE));
    stage_run(scene, 4 * TICK);
    assert_ok(bell_voice_set_paused(scene->engine, voice, true, 0));
    stage_run(scene, 20 * TICK);
    assert_ok(bell_voice_set_paused(scene->engine, voice, false, 0));
    desk_assert_line(scene, stage_run(scene, 5 * TICK), 4 * TICK, 0.75, 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(it_obeys_the_levels_of_the_buses_that_it_goes_round_and_each_once),
        cmocka_unit_test(dialogue_in_a_region_ducks_the_music_and_moves_its_meter),
        cmocka_unit_test(it_is_ducked_as_it_would_be_on_its_own_bus),
        stage_test(the_first_dialogue_in_a_region_does_not_swell_its_tail),
        stage_test(ducking_again_sets_the_one_duck_anew),
        stage_test(a_pause_holds_a_crossfade_between_buses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

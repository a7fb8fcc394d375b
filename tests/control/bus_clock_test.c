// A bus's clock: pause and slow motion, against the same game with neither.
#include "support/cue_rig.h"
#include "support/scene_rig.h"

#include <bellcote/kit.h>

#include <math.h>

enum {
    PAUSE_AT = 20 * TICK,
    PAUSE = 50 * TICK,
    AFTER = 70 * TICK,
    /// A resume waits for as long as the pause's fade took, and then fades in.
    RESUMED = 1024,
};

typedef void setup(stage *scene);

static bell_bus make_bus(stage *scene, const char *name, bell_bus parent) {
    bell_bus bus;
    assert_ok(bell_bus_create(scene->engine, name, parent, &bus));
    return bus;
}

static void play_on(stage *scene, bell_bus bus, bell_clip clip, bool loop) {
    bell_play_options options = bell_play_defaults();
    options.bus = bus;
    options.loop = loop;
    stage_play(scene, clip, &options);
}

static void ramps_schedules_and_limits(stage *scene) {
    bell_play_options options = bell_play_defaults();
    options.fade_in_seconds = 0.9f;
    options.gain = 0.2f;
    const bell_voice voice = stage_play(scene, stage_noise(scene, 1, 3 * RATE), &options);
    assert_ok(bell_voice_set_rate(scene->engine, voice, 1.5f, 1));
    assert_ok(bell_voice_stop_at(scene->engine, voice, 50001, 0.1f));
    options = bell_play_defaults();
    options.start_frame = 30003;
    stage_play(scene, stage_constant(scene, 0.125f, 1000), &options);
    bell_cue_options limited = bell_cue_defaults();
    limited.max_seconds = 0.8f;
    cue_declare_constant(scene, "hum", limited, 0.25f, 4 * RATE);
    cue_play(scene, "hum", NULL);
}

static void tails_on_buses_and_voices(stage *scene) {
    const bell_bus room = make_bus(scene, "room", bell_sfx_bus);
    const bell_effect_options reverb = bell_effect_defaults(BELL_EFFECT_REVERB),
                              delay = bell_effect_defaults(BELL_EFFECT_DELAY);
    assert_ok(bell_bus_add_effect(scene->engine, room, &reverb, NULL));
    assert_ok(bell_bus_add_effect(scene->engine, bell_sfx_bus, &delay, NULL));
    play_on(scene, room, stage_noise(scene, 2, 2000), false);
    bell_play_options options = bell_play_defaults();
    options.placement = BELL_PLACEMENT_WORLD;
    options.source.position = (bell_vec3){3, 0, -1};
    const bell_voice voice = stage_play(scene, stage_noise(scene, 3, 9000), &options);
    assert_ok(bell_voice_add_effect(scene->engine, voice, &delay, NULL));
}

// It is silent, and so virtual, until well after the pause.
static void a_virtual_voice(stage *scene) {
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.priority = -1;
    stage_play(scene, stage_stairs(scene, 7777), &options);
    stage_play(scene, stage_constant(scene, 0.25f, 40 * TICK), NULL);
    assert_ok(bell_set_voice_budget(scene->engine, 1));
}

static void a_pause_only_moves_the_sound(void **state) {
    (void)state;
    setup *const setups[] = {ramps_schedules_and_limits, tails_on_buses_and_voices, a_virtual_voice};
    for (size_t i = 0; i < sizeof setups / sizeof *setups; i++) {
        for (int is_master = 0; is_master < 2; is_master++) {
            const bell_bus bus = is_master ? bell_master_bus : bell_sfx_bus;
            stage *plain = stage_open(), *paused = stage_open();
            setups[i](plain);
            stage_run(plain, PAUSE_AT + AFTER);
            setups[i](paused);
            stage_run(paused, PAUSE_AT);
            assert_ok(bell_bus_set_paused(paused->engine, bus, true, BELL_SMOOTH));
            stage_run(paused, PAUSE);
            assert_ok(bell_bus_set_paused(paused->engine, bus, false, BELL_SMOOTH));
            stage_run(paused, AFTER);
            assert_true(stage_peak(paused, LEFT, PAUSE_AT + SMOOTH_FRAMES, PAUSE_AT + PAUSE) == 0);
            assert_true(stage_peak(plain, LEFT, PAUSE_AT + AFTER / 2, PAUSE_AT + AFTER) > 1e-4);
            for (uint32_t frame = PAUSE_AT + RESUMED; frame < PAUSE_AT + AFTER; frame++)
                assert_true(stage_at(paused, frame + PAUSE, RIGHT) == stage_at(plain, frame, RIGHT));
            assert_int_equal(paused->ended_count, plain->ended_count);
            stage_close(plain);
            stage_close(paused);
        }
    }
}

static void other_buses_play_on_and_have_the_budget(void **state) {
    stage *scene = *state;
    assert_ok(bell_set_voice_budget(scene->engine, 1));
    const bell_voice loud = stage_loop(scene, stage_constant(scene, 0.5f, 100));
    stage_run(scene, TICK);
    assert_ok(bell_bus_set_paused(scene->engine, bell_sfx_bus, true, BELL_SMOOTH));
    bell_play_options options = bell_play_defaults();
    options.bus = bell_ui_bus;
    options.gain = 0.25f;
    stage_play(scene, stage_constant(scene, 0.5f, RATE), &options);
    assert_near(stage_settled(scene, LEFT), 0.125, 1e-7);
    assert_int_equal(stage_voice(scene, loud).state, BELL_VOICE_PAUSED);
    bell_explanation why = {.size = sizeof why};
    assert_ok(bell_voice_explain(scene->engine, loud, &why));
    assert_string_equal(why.text, "the bus \"sfx\" is paused");
    bell_clock_info clock = {.size = sizeof clock};
    assert_ok(bell_bus_get_clock(scene->engine, bell_sfx_bus, &clock));
    assert_true(clock.is_paused && clock.tick == TICK + 512);
}

static void sends_and_routes_fade_with_a_pause_above_them(void **state) {
    stage *scene = *state;
    const bell_bus guns = make_bus(scene, "guns", bell_sfx_bus),
                   hall = make_bus(scene, "hall", bell_master_bus);
    assert_ok(bell_bus_set_send(scene->engine, guns, hall, 1, true, 0));
    play_on(scene, guns, stage_constant(scene, 0.25f, 100), true);
    const bell_voice routed = stage_loop(scene, stage_constant(scene, 0.25f, 100));
    assert_ok(bell_voice_set_routes(scene->engine, routed, &(bell_route){hall, 1}, 1, 0));
    assert_near(stage_settled(scene, LEFT), 0.75, 1e-6);
    const uint32_t from = scene->frame_count - 1;
    assert_ok(bell_bus_set_paused(scene->engine, bell_sfx_bus, true, BELL_SMOOTH));
    assert_true(stage_settled(scene, LEFT) == 0);
    assert_ok(bell_bus_set_paused(scene->engine, bell_sfx_bus, false, BELL_SMOOTH));
    assert_near(stage_settled(scene, LEFT), 0.75, 1e-6);
    assert_true(stage_step(scene, LEFT, from, scene->frame_count) < 1.01 * 0.75 / SMOOTH_FRAMES);
}

static void in_a_pause_a_play_waits_and_a_stop_ends(void **state) {
    stage *scene = *state;
    assert_ok(bell_bus_set_paused(scene->engine, bell_sfx_bus, true, BELL_SMOOTH));
    stage_play(scene, stage_stairs(scene, 100), NULL);
    stage_run(scene, PAUSE);
    assert_ok(bell_bus_set_paused(scene->engine, bell_sfx_bus, false, BELL_SMOOTH));
    stage_run(scene, TICK);
    for (uint32_t frame = 0; frame < 100; frame++)
        assert_true(stage_at(scene, PAUSE + frame, LEFT) == STAIR(frame));

    for (uint32_t wait = 0; wait <= TICK; wait += TICK) {
        stage_loop(scene, stage_constant(scene, 0.5f, 100));
        const uint32_t from = stage_run(scene, TICK), ended_count = scene->ended_count;
        assert_ok(bell_bus_set_paused(scene->engine, bell_sfx_bus, true, BELL_SMOOTH));
        stage_run(scene, wait);
        assert_ok(bell_bus_stop_voices(scene->engine, bell_sfx_bus, 2));
        stage_run(scene, 3 * TICK);
        assert_int_equal(scene->ended_count, ended_count + 1);
        assert_ok(bell_bus_set_paused(scene->engine, bell_sfx_bus, false, BELL_SMOOTH));
        const uint32_t resumed = stage_run(scene, 2 * TICK);
        assert_true(stage_peak(scene, LEFT, resumed, scene->frame_count) == 0);
        assert_true(stage_step(scene, LEFT, from, resumed) < 0.002);
    }
}

static void a_voice_moves_between_clocks_without_a_click(void **state) {
    stage *scene = *state;
    assert_ok(bell_bus_set_paused(scene->engine, bell_ui_bus, true, 0));
    const bell_voice voice = stage_loop(scene, stage_constant(scene, 0.5f, 100));
    assert_ok(bell_voice_stop_at(scene->engine, voice, 40 * TICK, BELL_SMOOTH));
    stage_run(scene, 10 * TICK);
    assert_ok(bell_voice_set_bus(scene->engine, voice, bell_ui_bus, 1));
    stage_run(scene, PAUSE);
    assert_true(stage_at(scene, scene->frame_count - 1, LEFT) == 0);
    assert_ok(bell_voice_set_bus(scene->engine, voice, bell_sfx_bus, BELL_SMOOTH));
    stage_run(scene, 40 * TICK);
    assert_true(stage_step(scene, LEFT, 0, scene->frame_count) < 0.002);
    const uint32_t stop = 40 * TICK + PAUSE - 512; // It ran on while it faded out of the first bus.
    assert_near(stage_at(scene, stop + SMOOTH_FRAMES / 2, LEFT), 0.25, 1e-6);
    assert_int_equal(scene->ended_count, 1);
}

static void a_rate_scales_pitch_ramps_schedules_and_limits(void **state) {
    (void)state;
    const float rates[] = {0.25f, 0.6f, 3};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        stage *scene = stage_open();
        const double rate = rates[i];
        const bell_bus inner = make_bus(scene, "inner", bell_sfx_bus);
        bell_play_options options = bell_play_defaults();
        options.bus = inner;
        options.loop = true;
        options.start_frame = 4800;
        options.fade_in_seconds = 0.1f;
        options.placement = BELL_PLACEMENT_PANNED;
        options.pan = -1;
        const bell_voice level = stage_play(scene, stage_constant(scene, 0.5f, 100), &options);
        assert_ok(bell_voice_stop_at(scene->engine, level, 19200, 0.1f));
        options = bell_play_defaults();
        options.placement = BELL_PLACEMENT_PANNED;
        options.pan = 1;
        options.bus = inner;
        stage_play(scene, stage_sine(scene, 1000, 0.5f, 2 * RATE), &options);
        assert_ok(bell_bus_set_rate(scene->engine, bell_sfx_bus, 2 * rates[i], BELL_SMOOTH));
        assert_ok(bell_bus_set_rate(scene->engine, inner, 0.5f, BELL_SMOOTH));
        stage_run(scene, (uint32_t)(26000 / rate));
        assert_near(stage_frequency(scene, RIGHT, 100, scene->frame_count), 1000 * rate, 0.01);
        for (uint32_t frame = 0; frame < scene->frame_count; frame++) {
            const double tick = frame * rate;
            const double wanted = 0.5 * fmax(0, fmin(fmin((tick - 4800) / 4800, 1), (24000 - tick) / 4800));
            assert_near(stage_at(scene, frame, LEFT), wanted, 4e-4);
        }
        stage_close(scene);
    }
}

static void a_virtual_voice_ends_by_its_buss_time(void **state) {
    stage *scene = *state;
    assert_ok(bell_set_voice_budget(scene->engine, 0));
    stage_play(scene, stage_constant(scene, 0.5f, 30 * TICK), NULL);
    stage_run(scene, 5 * TICK);
    assert_ok(bell_bus_set_rate(scene->engine, bell_sfx_bus, 0.5f, 0));
    stage_run(scene, 10 * TICK);
    assert_ok(bell_bus_set_rate(scene->engine, bell_sfx_bus, 4, 0));
    stage_run(scene, 4 * TICK);
    assert_int_equal(scene->ended_count, 0);
    stage_run(scene, TICK);
    assert_int_equal(scene->ended_count, 1);
}

static bell_clip sine_part(stage *scene, uint32_t first, uint32_t count) {
    static float samples[20000];
    for (uint32_t i = 0; i < count; i++)
        samples[i] = 0.5f * (float)sin((first + i) * 0.13);
    bell_clip clip;
    assert_ok(bell_clip_load_pcm(scene->engine, samples, count, 1, 44100, NULL, &clip));
    return clip;
}

static void seamless_voices_sum_to_one_clip(void **state) {
    (void)state;
    const float rates[] = {1, 0.37f, 2.5f};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        stage *whole = stage_open(), *joined = stage_open();
        assert_ok(bell_bus_set_rate(whole->engine, bell_sfx_bus, rates[i], 0));
        assert_ok(bell_bus_set_rate(joined->engine, bell_sfx_bus, rates[i], 0));
        const uint32_t cuts[] = {0, 4001, 4050, 9000};
        assert_ok(bell_kit_start_voice(whole->engine, stage_play(whole, sine_part(whole, 0, 9000), NULL),
                                       999.5, true));
        for (int part = 0; part < 3; part++) {
            const bell_voice voice =
                stage_play(joined, sine_part(joined, cuts[part], cuts[part + 1] - cuts[part]), NULL);
            assert_ok(
                bell_kit_start_voice(joined->engine, voice, 999.5 + cuts[part] * (48000.0 / 44100), true));
        }
        stage_run(whole, 40 * TICK);
        stage_run(joined, 40 * TICK);
        assert_true(stage_peak(whole, LEFT, 0, 40 * TICK) > 0.49);
        for (uint32_t frame = 0; frame < 40 * TICK; frame++)
            assert_near(stage_at(joined, frame, LEFT), stage_at(whole, frame, LEFT), 2e-6);
        stage_close(whole);
        stage_close(joined);
    }
}

static void bad_arguments_change_nothing(void **state) {
    stage *scene = *state;
    assert_int_equal(bell_bus_set_rate(scene->engine, bell_sfx_bus, 0, 0), BELL_ERROR_ARGUMENT);
    assert_int_equal(bell_bus_set_rate(scene->engine, bell_sfx_bus, NAN, 0), BELL_ERROR_ARGUMENT);
    assert_int_equal(bell_bus_set_paused(scene->engine, bell_sfx_bus, true, -1), BELL_ERROR_ARGUMENT);
    assert_int_equal(bell_bus_set_paused(scene->engine, (bell_bus){0}, true, 0), BELL_ERROR_STALE);
    bell_bus_info info = {.size = sizeof info};
    assert_ok(bell_bus_get_info(scene->engine, bell_sfx_bus, &info));
    assert_true(!info.paused && info.rate == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pause_only_moves_the_sound),
        stage_test(other_buses_play_on_and_have_the_budget),
        stage_test(sends_and_routes_fade_with_a_pause_above_them),
        stage_test(in_a_pause_a_play_waits_and_a_stop_ends),
        stage_test(a_voice_moves_between_clocks_without_a_click),
        cmocka_unit_test(a_rate_scales_pitch_ramps_schedules_and_limits),
        stage_test(a_virtual_voice_ends_by_its_buss_time),
        cmocka_unit_test(seamless_voices_sum_to_one_clip),
        stage_test(bad_arguments_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

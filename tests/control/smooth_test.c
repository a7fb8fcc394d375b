// BELL_SMOOTH is instant where nothing could click. Every other time is a plain ramp.
#include "support/stage.h"

typedef void change(stage *scene, bell_voice voice, float seconds);

static void halve_voice(stage *scene, bell_voice voice, float seconds) {
    assert_ok(bell_voice_set_gain(scene->engine, voice, 0.5f, seconds));
}

static void halve_bus(stage *scene, bell_voice voice, float seconds) {
    (void)voice;
    assert_ok(bell_bus_set_volume(scene->engine, bell_sfx_bus, 0.5f, seconds));
}

static void assert_ramp(change *halve, uint32_t rate, bool is_sounding, float seconds, uint32_t frame_count) {
    bell_engine_options options = stage_defaults();
    options.sample_rate = rate;
    stage *scene = stage_open_with(options);
    const bell_voice voice = stage_loop(scene, stage_constant(scene, 1, 100));
    if (is_sounding)
        stage_run(scene, TICK);
    halve(scene, voice, seconds);
    const uint32_t start = stage_run(scene, TICK);
    for (uint32_t i = 0; i < TICK; i++)
        assert_near(stage_at(scene, start + i, LEFT), i < frame_count ? 1 - 0.5 * i / frame_count : 0.5,
                    1e-6);
    stage_close(scene);
}

static void only_the_usual_time_is_instant_before_a_sound_starts(void **state) {
    (void)state;
    for (int on_bus = 0; on_bus < 2; on_bus++) {
        change *halve = on_bus ? halve_bus : halve_voice;
        assert_ramp(halve, RATE, false, BELL_SMOOTH, 0);
        assert_ramp(halve, RATE, false, 0.0099f, 475);
        // As games that are already compiled, and stored scenes, have it.
        assert_ramp(halve, RATE, false, 0.01f, 0);
        assert_ramp(halve, RATE, false, 0.0101f, 485);
    }
}

// At 22,050 Hz, 10 ms lies halfway between two frames.
static void otherwise_it_lasts_as_long_as_a_hundredth_of_a_second(void **state) {
    (void)state;
    assert_ramp(halve_voice, RATE, true, BELL_SMOOTH, 480);
    assert_ramp(halve_bus, 22050, true, BELL_SMOOTH, 220);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_usual_time_is_instant_before_a_sound_starts),
        cmocka_unit_test(otherwise_it_lasts_as_long_as_a_hundredth_of_a_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

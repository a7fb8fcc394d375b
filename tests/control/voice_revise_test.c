// Changing what a play settled: its start, its fade curve, its key, and the scale over its values.
#include "support/stage.h"

static void a_start_that_has_not_come_can_be_moved_either_way(void **state) {
    stage *scene = *state;
    const bell_clip impulse = stage_constant(scene, 1, 1);
    bell_play_options options = bell_play_defaults();
    options.start_frame = 9000;
    const bell_voice sooner = stage_play(scene, impulse, &options),
                     later = stage_play(scene, impulse, &options);
    const bell_voice started = stage_loop(scene, stage_constant(scene, 0, 100));
    stage_run(scene, TICK);
    assert_ok(bell_voice_start_at(scene->engine, sooner, 1001));
    assert_ok(bell_voice_start_at(scene->engine, later, 10003));
    assert_result(bell_voice_start_at(scene->engine, started, 5000), BELL_ERROR_STATE);
    stage_run(scene, 12000);
    for (uint32_t i = 0; i < scene->frame_count; i++)
        assert_near(stage_at(scene, i, LEFT), i == 1001 || i == 10003, 0);
}

static void a_stop_follows_the_curve_that_was_set_last(void **state) {
    stage *scene = *state;
    const bell_voice voice = stage_loop(scene, stage_constant(scene, 1, 100));
    stage_run(scene, TICK);
    assert_ok(bell_voice_set_fade_curve(scene->engine, voice, BELL_FADE_EQUAL_POWER));
    assert_ok(bell_voice_stop(scene->engine, voice, 0.02f));
    stage_run(scene, 2 * TICK);
    for (uint32_t i = 0; i < 2 * TICK; i++)
        assert_near(stage_at(scene, TICK + i, LEFT), cos(PI / 2 * fmin(i / 960.0, 1)), 1e-6);
}

static void a_key_passes_to_another_voice_and_both_play_on(void **state) {
    stage *scene = *state;
    bell_play_options options = bell_play_defaults();
    options.key = "radio";
    const bell_voice first = stage_play(scene, stage_constant(scene, 0.5f, TICK), &options);
    const bell_voice second = stage_loop(scene, stage_constant(scene, 0.25f, 100));
    assert_ok(bell_voice_set_key(scene->engine, second, "radio"));
    stage_run(scene, 2 * TICK);
    assert_near(stage_at(scene, TICK - 1, LEFT), 0.75, 0);
    assert_false(bell_voice_is_alive(scene->engine, first));
    bell_voice found;
    assert_ok(bell_voice_find(scene->engine, "radio", &found));
    assert_int_equal(found.id, second.id);
    assert_ok(bell_voice_set_key(scene->engine, second, NULL));
    assert_result(bell_voice_find(scene->engine, "radio", &found), BELL_ERROR_NOT_FOUND);
}

static void a_scale_multiplies_the_gain_and_rate_under_a_running_ramp(void **state) {
    stage *scene = *state;
    const bell_voice voice = stage_loop(scene, stage_sine(scene, 1000, 1, 480));
    assert_ok(bell_voice_set_gain(scene->engine, voice, 0, 1));
    stage_run(scene, TICK);
    assert_ok(bell_voice_set_scale(scene->engine, voice, 0.5f, 2));
    stage_run(scene, RATE * 3 / 4);
    assert_near(stage_tone(scene, LEFT, RATE / 4, RATE * 3 / 4, 2000), 0.25, 1e-3);
}

static void options_can_be_checked_without_playing(void **state) {
    stage *scene = *state;
    bell_play_options options = bell_play_defaults();
    options.minor = true;
    assert_ok(bell_play_check(scene->engine, &options, true));
    assert_result(bell_play_check(scene->engine, &options, false), BELL_ERROR_ARGUMENT);
    options.gain = -1;
    assert_result(bell_play_check(scene->engine, &options, true), BELL_ERROR_ARGUMENT);
    assert_contains(bell_last_error(scene->engine)->message, "gain is -1");
    assert_int_equal(stage_status(scene).playing_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_start_that_has_not_come_can_be_moved_either_way),
        stage_test(a_stop_follows_the_curve_that_was_set_last),
        stage_test(a_key_passes_to_another_voice_and_both_play_on),
        stage_test(a_scale_multiplies_the_gain_and_rate_under_a_running_ramp),
        stage_test(options_can_be_checked_without_playing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

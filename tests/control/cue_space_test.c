// Cues in the world: where the listener starts, which voice is stolen, and what a range cuts short.
#include "support/cue_rig.h"

static void declare_stealing(stage *scene, int32_t max_instances, float gain_jitter) {
    bell_cue_options cue = bell_cue_defaults();
    cue.max_instances = max_instances;
    cue.overflow = BELL_OVERFLOW_STEAL;
    cue.gain_jitter = gain_jitter;
    cue_declare_constant(scene, "shot", cue, 1, 10 * RATE);
}

static bell_voice shoot(stage *scene, float distance, float gain) {
    bell_play_options options = play_at(distance);
    options.gain = gain;
    const bell_voice voice = cue_play(scene, "shot", &options);
    stage_run(scene, 2 * TICK);
    return voice;
}

static bool lives(const stage *scene, bell_voice voice) {
    return bell_voice_is_alive(scene->engine, voice);
}

static void stealing_takes_the_least_audible_and_of_equals_the_oldest(void **state) {
    stage *scene = *state;
    declare_stealing(scene, 3, 0);
    const bell_voice near = shoot(scene, 1, 1), far = shoot(scene, 500, 1), soft = shoot(scene, 1, 0.01f);
    const bell_voice second_far = shoot(scene, 500, 1);
    assert_true(lives(scene, near) && !lives(scene, far) && lives(scene, soft));
    assert_int_equal(scene->last_ended.reason, BELL_END_STOLEN);
    const bell_voice second_near = shoot(scene, 1, 1);
    assert_true(!lives(scene, second_far) && lives(scene, soft));
    shoot(scene, 1, 1);
    assert_true(!lives(scene, soft) && lives(scene, near));
    shoot(scene, 1, 1);
    assert_true(!lives(scene, near) && lives(scene, second_near));
}

static void a_far_play_is_dropped_rather_than_end_a_near_one(void **state) {
    stage *scene = *state;
    declare_stealing(scene, 1, 0);
    const bell_voice near = shoot(scene, 2, 1);
    const bell_play_options far = play_at(3);
    assert_int_equal(cue_drop(scene, "shot", &far), BELL_DROP_INSTANCE_LIMIT);
    assert_false(stage_voice(scene, near).is_stopping);
    assert_true(shoot(scene, 2.2f, 1).id && !lives(scene, near));
    assert_false(shoot(scene, 500, 0).id);
    assert_true(shoot(scene, 2, 0).id); // The game is about to fade it in.
}

static void jitter_never_costs_a_play_its_turn(void **state) {
    stage *scene = *state;
    declare_stealing(scene, 2, 0.9f);
    bell_voice older = shoot(scene, 1, 1), newer = shoot(scene, 1, 1);
    for (int i = 0; i < 30; i++) {
        const bell_voice newest = shoot(scene, 1, 1);
        assert_true(lives(scene, newest) && lives(scene, newer) && !lives(scene, older));
        older = newer;
        newer = newest;
    }
}

static double loop_loudness(stage *scene, bell_cue_options cue, const bell_profile *of_play) {
    cue_declare_constant(scene, "waterfall", cue, 1, RATE);
    bell_play_options options = play_at(100);
    options.profile = of_play;
    return stage_voice(scene, cue_loop(scene, "waterfall", &options)).loudness;
}

static void the_default_range_does_not_shorten_a_loops_own_profile(void **state) {
    stage *scene = *state;
    const bell_profile wide = bell_profile_planar(2000);
    const bell_listener listener = bell_listener_defaults();
    assert_ok(bell_set_listener(scene->engine, &listener));
    assert_ok(bell_apply_preset(scene->engine, BELL_PRESET_LEAN_2D));
    const double sfx = 0.5 * 0.8 * 0.45;
    stage_run(scene, 2 * TICK);
    bell_cue_options cue = bell_cue_defaults();
    assert_near(loop_loudness(scene, cue, NULL), sfx * pow(1 - 100 / 480.0, 1.5), 1e-6);
    assert_near(loop_loudness(scene, cue, &wide), sfx * pow(1 - 100 / 2000.0, 1.5), 1e-6);
    cue.profile = &wide;
    assert_near(loop_loudness(scene, cue, NULL), sfx * pow(1 - 100 / 2000.0, 1.5), 1e-6);
    const bell_play_options one_shot = play_at(500);
    assert_int_equal(cue_drop(scene, "waterfall", &one_shot), BELL_DROP_OUT_OF_RANGE);
    cue.range = 200;
    assert_near(loop_loudness(scene, cue, NULL), sfx * pow(0.5, 1.5), 1e-6);
}

static void the_listener_starts_at_the_origin_except_under_the_2d_preset(void **state) {
    stage *scene = *state;
    assert_ok(bell_set_panning(scene->engine, BELL_PANNING_EQUAL_POWER));
    const bell_play_options options = play_at(4);
    stage_play(scene, stage_constant(scene, 1, RATE), &options);
    stage_run(scene, TICK);
    assert_near(stage_at(scene, 0, LEFT), 0, 1e-7);
    assert_near(stage_at(scene, 0, RIGHT), 0.25, 1e-7);

    assert_ok(bell_apply_preset(scene->engine, BELL_PRESET_LEAN_2D));
    assert_false(bell_kit_has_listener(scene->engine));
    cue_declare_constant(scene, "coin", bell_cue_defaults(), 1, RATE);
    const bell_play_options across_the_map = play_at(3000);
    assert_int_equal(cue_drop(scene, "coin", &across_the_map), BELL_DROP_NONE);

    const bell_listener listener = bell_listener_defaults();
    assert_ok(bell_set_listener(scene->engine, &listener));
    assert_ok(bell_apply_preset(scene->engine, BELL_PRESET_LEAN_2D));
    assert_true(bell_kit_has_listener(scene->engine));
}

static void a_paused_voice_gives_way_first(void **state) {
    stage *scene = *state;
    declare_stealing(scene, 2, 0);
    const bell_voice far = shoot(scene, 9, 1), near = shoot(scene, 1, 1);
    assert_ok(bell_voice_set_paused(scene->engine, near, true, 0));
    shoot(scene, 5, 1);
    assert_true(lives(scene, far) && !lives(scene, near));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(stealing_takes_the_least_audible_and_of_equals_the_oldest),
        stage_test(a_far_play_is_dropped_rather_than_end_a_near_one),
        stage_test(jitter_never_costs_a_play_its_turn),
        stage_test(the_default_range_does_not_shorten_a_loops_own_profile),
        stage_test(the_listener_starts_at_the_origin_except_under_the_2d_preset),
        stage_test(a_paused_voice_gives_way_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

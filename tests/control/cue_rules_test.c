// The rules that admit, weigh and limit the plays of cues, and the preset that sets them.
#include "support/cue_rig.h"

static void add_listener(stage *scene) {
    const bell_listener listener = bell_listener_defaults();
    assert_ok(bell_set_listener(scene->engine, &listener));
}

static void a_cooldown_runs_on_game_time_from_the_last_play_that_sounded(void **state) {
    stage *scene = *state;
    bell_cue_options cue = bell_cue_defaults();
    cue.cooldown_seconds = 0.1f;
    cue_declare_constant(scene, "hit", cue, 0.1f, RATE);
    cue_declare_constant(scene, "other", cue, 0.1f, RATE);
    for (int tick = 0; tick < 12; tick++) {
        assert_int_equal(cue_drop(scene, "hit", NULL), tick % 5 ? BELL_DROP_COOLDOWN : BELL_DROP_NONE);
        assert_ok(bell_update(scene->engine, 0.02));
    }
    assert_int_equal(cue_drop(scene, "other", NULL), BELL_DROP_NONE);
    assert_true(cue_loop(scene, "hit", NULL).id);
}

static void the_instance_limit_drops_until_a_voice_ends_or_stops(void **state) {
    stage *scene = *state;
    bell_cue_options cue = bell_cue_defaults();
    cue.max_instances = 2;
    cue_declare_constant(scene, "hit", cue, 0.125f, 4 * TICK);
    cue_play(scene, "hit", NULL);
    const bell_voice second = cue_play(scene, "hit", NULL);
    assert_int_equal(cue_drop(scene, "hit", NULL), BELL_DROP_INSTANCE_LIMIT);
    assert_ok(bell_voice_stop(scene->engine, second, BELL_SMOOTH));
    assert_int_equal(cue_drop(scene, "hit", NULL), BELL_DROP_NONE);
    assert_true(stage_settle(scene) == 0.25f);
    stage_settle(scene);
    assert_int_equal(cue_info(scene, "hit").voice_count, 0);
}

static void stealing_fades_the_oldest_voice_out(void **state) {
    stage *scene = *state;
    bell_cue_options cue = bell_cue_defaults();
    cue.max_instances = 2;
    cue.overflow = BELL_OVERFLOW_STEAL;
    cue_declare_constant(scene, "hit", cue, 0.125f, RATE);
    bell_play_options play = bell_play_defaults();
    for (int i = 0; i < 4; i++) {
        play.gain = (float)(1 << i) / 4;
        cue_play(scene, "hit", &play);
        const uint32_t start = scene->frame_count;
        assert_near(stage_settle(scene), 0.125 * play.gain * (i ? 1.5 : 1), 1e-6);
        assert_at_most(stage_step(scene, LEFT, start + 1, scene->frame_count), 0.0002);
    }
    assert_int_equal(scene->ended_count, 2);
    assert_int_equal(scene->last_ended.reason, BELL_END_STOLEN);
}

static void a_theft_that_lies_ahead_does_not_lengthen_a_time_limit(void **state) {
    stage *scene = *state;
    bell_cue_options cue = bell_cue_defaults();
    cue.max_instances = 1;
    cue.overflow = BELL_OVERFLOW_STEAL;
    cue.max_seconds = 0.02f;
    cue_declare_constant(scene, "hit", cue, 0.125f, RATE);
    bell_play_options later = bell_play_defaults();
    later.start_frame = RATE;
    cue_play(scene, "hit", NULL);
    cue_play(scene, "hit", &later);
    assert_true(stage_settle(scene) == 0);
}

static void minor_sounds_yield_to_a_busy_mix_before_others_do(void **state) {
    stage *scene = *state;
    bell_cue_options cue = bell_cue_defaults();
    cue_declare_constant(scene, "hit", cue, 0.01f, RATE);
    cue.minor = true;
    cue_declare_constant(scene, "step", cue, 0.01f, RATE);
    cue.minor = false;
    cue.mix_limit = 0;
    cue_declare_constant(scene, "alarm", cue, 0.01f, RATE);
    cue.mix_limit = 4;
    cue.minor_mix_limit = 2;
    assert_ok(bell_set_default_rules(scene->engine, &cue));
    bell_play_options minor = bell_play_defaults();
    minor.minor = true;

    cue_loop(scene, "hit", NULL);
    const bell_voice first = cue_play(scene, "hit", NULL);
    assert_int_equal(cue_drop(scene, "step", NULL), BELL_DROP_NONE);
    assert_int_equal(cue_drop(scene, "step", NULL), BELL_DROP_BUSY_MIX);
    assert_int_equal(cue_drop(scene, "hit", &minor), BELL_DROP_BUSY_MIX);
    assert_int_equal(cue_drop(scene, "hit", NULL), BELL_DROP_NONE);
    assert_int_equal(cue_drop(scene, "hit", NULL), BELL_DROP_NONE);
    assert_int_equal(cue_drop(scene, "hit", NULL), BELL_DROP_BUSY_MIX);
    assert_ok(bell_voice_set_loop(scene->engine, first, true, 0, 1));
    assert_int_equal(cue_drop(scene, "hit", NULL), BELL_DROP_NONE);
    assert_int_equal(cue_drop(scene, "alarm", NULL), BELL_DROP_NONE);
    assert_ok(bell_set_default_rules(scene->engine, NULL));
    assert_int_equal(cue_drop(scene, "step", NULL), BELL_DROP_NONE);
}

static void jitter_fills_its_range_and_repeats_with_its_seed(void **state) {
    stage *scene = *state;
    bell_cue_options cue = bell_cue_defaults();
    cue.pitch_jitter = 0.05f;
    cue.gain_jitter = 0.5f;
    cue_declare_constant(scene, "hit", cue, 0.01f, 10);
    cue_declare_constant(scene, "other", cue, 0.01f, 10);
    static bell_voice_info plays[1000];
    double low = 1, high = 1, gain_sum = 0, gain_spread = 0;
    for (int i = 0; i < 1000; i++) {
        plays[i] = stage_voice(scene, cue_play(scene, "hit", NULL));
        low = fmin(low, plays[i].rate);
        high = fmax(high, plays[i].rate);
        gain_sum += plays[i].gain;
        gain_spread += pow(plays[i].gain - 1, 2);
    }
    assert_between(low, 0.95, 0.951);
    assert_between(high, 1.049, 1.05);
    assert_near(gain_sum / 1000, 1, 0.03);
    assert_near(gain_spread / 1000, 1.0 / 12, 0.008);
    assert_ok(bell_set_cue_seed(scene->engine, 0));
    for (int i = 0; i < 10; i++) {
        assert_true(stage_voice(scene, cue_play(scene, "other", NULL)).rate != plays[i].rate);
        assert_true(stage_voice(scene, cue_play(scene, "hit", NULL)).rate == plays[i].rate);
    }
    assert_ok(bell_set_cue_seed(scene->engine, 1));
    assert_true(stage_voice(scene, cue_play(scene, "hit", NULL)).rate != plays[0].rate);
}

static void a_range_drops_far_one_shots_and_can_only_shrink(void **state) {
    stage *scene = *state;
    bell_cue_options cue = bell_cue_defaults();
    cue.range = 50;
    cue_declare_constant(scene, "hit", cue, 0.1f, RATE);
    bell_play_options play = play_at(60);
    assert_ok(bell_set_listener(scene->engine, NULL));
    assert_int_equal(cue_drop(scene, "hit", &play), BELL_DROP_NONE);
    add_listener(scene);
    play.range = 100;
    assert_int_equal(cue_drop(scene, "hit", &play), BELL_DROP_OUT_OF_RANGE);
    assert_true(cue_loop(scene, "hit", &play).id);
    play = play_at(40);
    assert_int_equal(cue_drop(scene, "hit", &play), BELL_DROP_NONE);
    play.range = 30;
    assert_int_equal(cue_drop(scene, "hit", &play), BELL_DROP_OUT_OF_RANGE);
    play.local = true;
    assert_int_equal(cue_drop(scene, "hit", &play), BELL_DROP_NONE);
}

static void a_time_limit_fades_out_to_end_on_time(void **state) {
    stage *scene = *state;
    bell_cue_options cue = bell_cue_defaults();
    cue.max_seconds = 0.5f;
    cue_declare_constant(scene, "charge", cue, 0.5f, RATE);
    bell_play_options play = bell_play_defaults();
    play.max_seconds = 0.25f;
    play.start_frame = 1000;
    cue_play(scene, "charge", &play);
    stage_run(scene, RATE / 2);
    for (uint32_t frame = 0; frame < 13000; frame += 40)
        assert_near(stage_at(scene, 1000 + frame, LEFT), 0.5 * fmax(0, fmin(1, (12000.0 - frame) / 3840)),
                    2e-4);
    assert_int_equal(scene->ended_count, 1);
}

static void the_preset_weighs_places_and_thins_the_mix(void **state) {
    stage *scene = *state;
    cue_declare_constant(scene, "hit", bell_cue_defaults(), 0.5f, RATE);
    for (int i = 0; i < 2; i++)
        assert_ok(bell_apply_preset(scene->engine, BELL_PRESET_LEAN_2D));
    add_listener(scene);
    bell_play_options play = play_at(160);
    play.local = true;
    play.gain = 3;
    bell_voice voice = cue_play(scene, "hit", &play);
    assert_int_equal(cue_drop(scene, "hit", &play), BELL_DROP_COOLDOWN);
    assert_near(stage_settle(scene), 0.5 * 0.5 * 0.8, 1e-3);
    assert_between(stage_voice(scene, voice).rate, 0.95, 1.05);

    for (int range = 480; range >= 240; range -= 240) {
        assert_ok(bell_voice_stop(scene->engine, voice, 0));
        stage_settle(scene);
        play = play_at(160);
        play.range = (float)range;
        voice = cue_play(scene, "hit", &play);
        const double level = 0.5 * 0.45 * pow(1 - 160.0 / range, 1.5) * 0.5 * 0.8;
        assert_near(stage_settle(scene), level * cos((0.5 + 1) * PI / 4), 1e-4);
    }
    play = play_at(480);
    assert_int_equal(cue_drop(scene, "hit", &play), BELL_DROP_OUT_OF_RANGE);
    play = bell_play_defaults();
    for (int playing = 1; playing <= 10; playing++) {
        assert_ok(bell_update(scene->engine, 0.06));
        play.minor = true;
        assert_int_equal(cue_drop(scene, "hit", &play), playing < 6 ? BELL_DROP_NONE : BELL_DROP_BUSY_MIX);
        if (playing >= 6)
            assert_int_equal(cue_drop(scene, "hit", NULL),
                             playing < 10 ? BELL_DROP_NONE : BELL_DROP_BUSY_MIX);
    }
}

static void the_preset_softens_the_highs_once(void **state) {
    stage *scene = *state;
    for (int i = 0; i < 2; i++)
        assert_ok(bell_apply_preset(scene->engine, BELL_PRESET_LEAN_2D));
    const double hz[] = {100, 3500, 11000}, db[] = {0, -3.5, -7 - 3};
    for (int i = 0; i < 3; i++)
        stage_loop(scene, stage_sine(scene, hz[i], 0.25f, RATE));
    stage_run(scene, RATE / 4);
    for (int i = 0; i < 3; i++)
        assert_near(20 * log10(stage_tone(scene, LEFT, 2400, RATE / 4, hz[i]) / (0.25 * 0.4)), db[i], 0.1);
    assert_result(bell_apply_preset(scene->engine, 1), BELL_ERROR_ARGUMENT);
    assert_result(bell_apply_preset(NULL, BELL_PRESET_LEAN_2D), BELL_ERROR_ARGUMENT);
}

static bell_drop drop_at(stage *scene, const char *name, uint64_t frame) {
    bell_play_options play = bell_play_defaults();
    play.start_frame = frame;
    return cue_drop(scene, name, &play);
}

static void a_play_that_lies_ahead_is_judged_as_of_its_start(void **state) {
    stage *scene = *state;
    bell_cue_options cue = bell_cue_defaults();
    cue.cooldown_seconds = 0.1f;
    cue_declare_constant(scene, "cooled", cue, 0, 100);
    assert_int_equal(drop_at(scene, "cooled", RATE), BELL_DROP_NONE);
    assert_int_equal(drop_at(scene, "cooled", RATE + RATE / 10 - 2), BELL_DROP_COOLDOWN);
    assert_int_equal(drop_at(scene, "cooled", RATE + RATE / 10), BELL_DROP_NONE);
    assert_int_equal(drop_at(scene, "cooled", 0), BELL_DROP_NONE);

    const uint32_t length = TICK + 1000;
    cue = bell_cue_defaults();
    cue.max_instances = 1;
    cue_declare_constant(scene, "single", cue, 0.25f, length);
    cue_play(scene, "single", NULL);
    stage_run(scene, TICK);
    assert_int_equal(drop_at(scene, "single", length - 1), BELL_DROP_INSTANCE_LIMIT);
    assert_int_equal(drop_at(scene, "single", length), BELL_DROP_NONE);
    assert_int_equal(drop_at(scene, "single", 0), BELL_DROP_INSTANCE_LIMIT);
    stage_run(scene, 2 * length);
    for (uint32_t frame = 0; frame < 2 * length; frame++)
        assert_near(stage_at(scene, frame, LEFT), 0.25, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_cooldown_runs_on_game_time_from_the_last_play_that_sounded),
        stage_test(the_instance_limit_drops_until_a_voice_ends_or_stops),
        stage_test(stealing_fades_the_oldest_voice_out),
        stage_test(a_theft_that_lies_ahead_does_not_lengthen_a_time_limit),
        stage_test(minor_sounds_yield_to_a_busy_mix_before_others_do),
        stage_test(jitter_fills_its_range_and_repeats_with_its_seed),
        stage_test(a_range_drops_far_one_shots_and_can_only_shrink),
        stage_test(a_time_limit_fades_out_to_end_on_time),
        stage_test(the_preset_weighs_places_and_thins_the_mix),
        stage_test(the_preset_softens_the_highs_once),
        stage_test(a_play_that_lies_ahead_is_judged_as_of_its_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// A game's use of voices: starting, steering and stopping them, and knowing when they are over.
#include "support/stage.h"

static void a_one_shot_is_its_clip_on_both_sides_from_the_first_frame(void **state) {
    stage *scene = *state;
    assert_ok(bell_play(scene->engine, stage_stairs(scene, 1000), NULL, NULL));
    stage_run(scene, 2000);
    for (uint32_t i = 0; i < 2000; i++) {
        assert_near(stage_at(scene, i, LEFT), i < 1000 ? STAIR(i) : 0, 0);
        assert_near(stage_at(scene, i, RIGHT), i < 1000 ? STAIR(i) : 0, 0);
    }
}

static void a_loop_starts_partway_in_and_goes_round(void **state) {
    stage *scene = *state;
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.offset_seconds = 0.075;
    stage_play(scene, stage_stairs(scene, RATE / 10), &options);
    stage_run(scene, RATE / 4);
    for (uint32_t i = 0; i < RATE / 4; i++)
        assert_near(stage_at(scene, i, LEFT), STAIR((i + 3600) % (RATE / 10)), 0);
}

static void a_sound_fades_in_to_its_gain_and_glides_to_another(void **state) {
    stage *scene = *state;
    bell_play_options options = bell_play_defaults();
    options.gain = 0.8f;
    options.fade_in_seconds = 0.2f;
    const bell_voice wind = stage_play(scene, stage_constant(scene, 1, RATE), &options);
    stage_run(scene, RATE * 2 / 5);
    assert_near(stage_at(scene, RATE / 10, LEFT), 0.4, 1e-4);
    assert_near(stage_at(scene, RATE / 4, LEFT), 0.8, 1e-6);

    assert_ok(bell_voice_set_gain(scene->engine, wind, 0.2f, 0.2f));
    const uint32_t from = stage_run(scene, RATE * 2 / 5);
    assert_near(stage_at(scene, from + RATE / 10, LEFT), 0.5, 1e-4);
    assert_near(stage_at(scene, from + RATE / 4, LEFT), 0.2, 1e-6);
}

static void twice_the_rate_is_an_octave_up_and_half_as_long(void **state) {
    stage *scene = *state;
    bell_play_options options = bell_play_defaults();
    options.rate = 2;
    stage_play(scene, stage_sine(scene, 440, 0.5f, RATE), &options);
    stage_run(scene, RATE);
    assert_near(stage_frequency(scene, LEFT, 100, RATE / 2 - 100), 880, 0.01);
    assert_near(stage_peak(scene, LEFT, RATE / 2 - 200, RATE / 2 - 100), 0.5, 0.01);
    assert_near(stage_peak(scene, LEFT, RATE / 2 + 100, RATE), 0, 0);
}

static void rate_and_detune_multiply_and_both_change_while_it_plays(void **state) {
    stage *scene = *state;
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.rate = 1.5f;
    options.detune_cents = 100;
    const bell_voice motor = stage_play(scene, stage_sine(scene, 400, 0.5f, RATE), &options);
    stage_run(scene, RATE / 4);
    assert_near(stage_frequency(scene, LEFT, TICK, scene->frame_count), 600 * pow(2, 1.0 / 12), 0.01);

    assert_ok(bell_voice_set_rate(scene->engine, motor, 0.5f, BELL_SMOOTH));
    assert_ok(bell_voice_set_detune(scene->engine, motor, 700, BELL_SMOOTH));
    const uint32_t from = stage_run(scene, RATE / 4);
    assert_near(stage_frequency(scene, LEFT, from + TICK, scene->frame_count), 200 * pow(2, 7.0 / 12), 0.01);
}

static void a_stop_fades_to_nothing_and_ends_there_with_no_help_from_the_game(void **state) {
    stage *scene = *state;
    const bell_voice alarm = stage_loop(scene, stage_constant(scene, 1, RATE));
    stage_run(scene, TICK);
    assert_ok(bell_voice_stop(scene->engine, alarm, 0.25f));
    stage_update(scene);
    stage_render(scene, RATE / 2);
    for (uint32_t i = 0; i < RATE / 2; i++)
        assert_near(stage_at(scene, TICK + i, LEFT), fmax(0, 1 - 4.0 * i / RATE), 1e-4);
    stage_update(scene);
    assert_false(bell_voice_is_alive(scene->engine, alarm));
    assert_int_equal(scene->last_ended.reason, BELL_END_STOPPED);
}

static void a_stop_with_no_fade_cuts_and_a_second_stop_is_harmless(void **state) {
    stage *scene = *state;
    const bell_voice alarm = stage_loop(scene, stage_constant(scene, 1, RATE));
    stage_run(scene, TICK);
    assert_ok(bell_voice_stop(scene->engine, alarm, 0));
    const uint32_t from = stage_run(scene, TICK);
    assert_near(stage_peak(scene, LEFT, from, scene->frame_count), 0, 0);

    stage_loop(scene, stage_constant(scene, 0.5f, RATE));
    assert_result(bell_voice_stop(scene->engine, alarm, 0), BELL_ERROR_STALE);
    assert_near(stage_settled(scene, LEFT), 0.5, 0);
    assert_int_equal(scene->ended_count, 1);
}

static void count_down(bell_engine *engine, const bell_event *event, void *counts) {
    (void)engine;
    ((int *)counts)[event->user_data]--;
}

static void a_game_counts_its_voices_by_kind_through_the_ended_event(void **state) {
    stage *scene = *state;
    enum {
        SHOTS,
        SHOUTS
    };
    int counts[2] = {0};
    const bell_clip clips[] = {stage_constant(scene, 0.1f, RATE / 10), stage_constant(scene, 0.1f, RATE / 2)};
    assert_ok(bell_subscribe(scene->engine, BELL_EVENT_VOICE_ENDED, count_down, counts));
    for (int i = 0; i < 5; i++) {
        bell_play_options options = bell_play_defaults();
        options.user_data = i < 3 ? SHOTS : SHOUTS;
        stage_play(scene, clips[options.user_data], &options);
        counts[options.user_data]++;
    }
    assert_int_equal(stage_status(scene).playing_count, 5);

    stage_run(scene, RATE / 4);
    assert_int_equal(counts[SHOTS], 0);
    assert_int_equal(counts[SHOUTS], 2);
    assert_int_equal(stage_status(scene).playing_count, 2);
    stage_run(scene, RATE / 2);
    assert_int_equal(counts[SHOUTS], 0);
    assert_int_equal(scene->last_ended.reason, BELL_END_FINISHED);
}

static void a_second_update_in_a_frame_changes_nothing(void **state) {
    stage *scene = *state;
    stage_play(scene, stage_stairs(scene, 3 * TICK), NULL);
    for (int frame = 0; frame < 6; frame++) {
        stage_update(scene);
        stage_game_frame(scene);
    }
    for (uint32_t i = 0; i < 3 * TICK; i++)
        assert_near(stage_at(scene, i, LEFT), STAIR(i), 0);
    assert_int_equal(scene->ended_count, 1);
}

static void a_key_keeps_a_sound_to_one_at_a_time(void **state) {
    stage *scene = *state;
    const bell_clip line = stage_stairs(scene, RATE);
    bell_play_options options = bell_play_defaults();
    options.key = "narrator";
    options.restart = true;
    stage_play(scene, line, &options);
    stage_run(scene, 10 * TICK);
    stage_play(scene, line, &options);
    const uint32_t from = stage_run(scene, 2 * TICK);
    assert_near(stage_at(scene, from + TICK, LEFT), STAIR(TICK), 0);
    assert_int_equal(stage_status(scene).playing_count, 1);
}

static void a_rhythm_is_scheduled_to_the_frame(void **state) {
    stage *scene = *state;
    const bell_clip tick = stage_constant(scene, 1, 1);
    bell_play_options options = bell_play_defaults();
    for (uint32_t beat = 1; beat <= 4; beat++) {
        options.start_frame = bell_get_frame(scene->engine) + beat * 5001;
        stage_play(scene, tick, &options);
    }
    stage_run(scene, RATE / 2);
    for (uint32_t i = 1; i < RATE / 2; i++)
        assert_near(stage_at(scene, i, LEFT), i % 5001 == 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_one_shot_is_its_clip_on_both_sides_from_the_first_frame),
        stage_test(a_loop_starts_partway_in_and_goes_round),
        stage_test(a_sound_fades_in_to_its_gain_and_glides_to_another),
        stage_test(twice_the_rate_is_an_octave_up_and_half_as_long),
        stage_test(rate_and_detune_multiply_and_both_change_while_it_plays),
        stage_test(a_stop_fades_to_nothing_and_ends_there_with_no_help_from_the_game),
        stage_test(a_stop_with_no_fade_cuts_and_a_second_stop_is_harmless),
        stage_test(a_game_counts_its_voices_by_kind_through_the_ended_event),
        stage_test(a_second_update_in_a_frame_changes_nothing),
        stage_test(a_key_keeps_a_sound_to_one_at_a_time),
        stage_test(a_rhythm_is_scheduled_to_the_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

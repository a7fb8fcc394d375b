// A game's use of the voice budget: priorities, virtual voices, and the console's view of them.
#include "support/stage.h"

static bell_voice hum(stage *scene, float gain, int32_t priority) {
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.gain = gain;
    options.priority = priority;
    return stage_play(scene, stage_constant(scene, 1, 100), &options);
}

static void with_the_largest_budget_a_crowd_is_heard_whole(void **state) {
    stage *scene = *state;
    assert_ok(bell_set_voice_budget(scene->engine, BELL_MAX_REAL_VOICES));
    for (int i = 0; i < 512; i++)
        hum(scene, 1.0f / 1024, 0);
    assert_near(stage_settled(scene, LEFT), 0.5, 0);
    assert_int_equal(stage_status(scene).virtual_count, 0);
}

static void priority_beats_loudness_and_can_change_while_it_plays(void **state) {
    stage *scene = *state;
    assert_ok(bell_set_voice_budget(scene->engine, 1));
    const bell_voice motor = hum(scene, 0.5f, 0);
    hum(scene, 0.125f, 10);
    assert_near(stage_settled(scene, LEFT), 0.125, 0);
    assert_ok(bell_voice_set_priority(scene->engine, motor, 20));
    assert_near(stage_settled(scene, LEFT), 0.5, 0);
}

static void a_silent_loop_takes_no_voice_whatever_its_priority(void **state) {
    stage *scene = *state;
    assert_ok(bell_set_voice_budget(scene->engine, 1));
    const bell_voice skid = hum(scene, 0, 100);
    hum(scene, 0.125f, 0);
    assert_near(stage_settled(scene, LEFT), 0.125, 0);
    assert_ok(bell_voice_set_gain(scene->engine, skid, 0.5f, BELL_SMOOTH));
    assert_near(stage_settled(scene, LEFT), 0.5, 0);
}

static void loudness_is_gain_times_bus_volume_times_distance(void **state) {
    stage *scene = *state;
    const bell_listener listener = bell_listener_defaults();
    assert_ok(bell_set_listener(scene->engine, &listener));
    assert_ok(bell_set_voice_budget(scene->engine, 1));
    const bell_voice lorry = hum(scene, 0.8f, 0), near = hum(scene, 0.15f, 0);
    assert_ok(bell_voice_set_bus(scene->engine, near, bell_ui_bus, 0));
    assert_ok(bell_voice_set_position(scene->engine, lorry, (bell_vec3){0, 0, -2}));
    stage_run(scene, TICK);
    assert_true(stage_voice(scene, near).is_virtual);

    assert_ok(bell_bus_set_volume(scene->engine, bell_sfx_bus, 0.25f, BELL_SMOOTH));
    assert_near(stage_settled(scene, LEFT), 0.15, 1e-6);
    assert_near(stage_voice(scene, lorry).loudness, 0.8 * 0.25 * 0.5, 1e-6);
}

static void two_sounds_of_nearly_one_loudness_do_not_trade_places(void **state) {
    stage *scene = *state;
    assert_ok(bell_set_voice_budget(scene->engine, 1));
    hum(scene, 0.5f, 0);
    const bell_voice rival = hum(scene, 0.45f, 0);
    for (int frame = 0; frame < 20; frame++) {
        stage_game_frame(scene);
        assert_ok(bell_voice_set_gain(scene->engine, rival, frame % 2 ? 0.45f : 0.55f, 0));
    }
    assert_near(stage_at(scene, 0, LEFT), 0.5, 0);
    assert_near(stage_step(scene, LEFT, 0, scene->frame_count), 0, 0);
}

static void an_outranked_loop_fades_out_keeps_time_and_fades_back_in(void **state) {
    stage *scene = *state;
    assert_ok(bell_set_voice_budget(scene->engine, 1));
    const bell_voice radio = stage_loop(scene, stage_stairs(scene, RATE));
    stage_run(scene, 10 * TICK);
    bell_play_options urgent = bell_play_defaults();
    urgent.priority = 1;
    stage_play(scene, stage_constant(scene, 0, 10 * TICK), &urgent);
    assert_near(stage_settled(scene, LEFT), 0, 0);
    assert_true(stage_voice(scene, radio).is_virtual);
    assert_int_equal(stage_voice(scene, radio).state, BELL_VOICE_PLAYING);
    assert_int_equal(bell_list_real_voices(scene->engine, NULL, 0), 1);

    stage_run(scene, 10 * TICK);
    const uint32_t last = scene->frame_count - 1;
    assert_near(stage_at(scene, last, LEFT), STAIR(last), 0);
    assert_at_most(stage_step(scene, LEFT, 0, last), 2 * STAIR(last) / SMOOTH_FRAMES);
}

static void a_virtual_one_shot_ends_when_it_would_have_and_says_so(void **state) {
    stage *scene = *state;
    assert_ok(bell_set_voice_budget(scene->engine, 1));
    hum(scene, 0.25f, 1);
    const bell_voice splash = stage_play(scene, stage_constant(scene, 1, 10 * TICK - 1), NULL);
    stage_run(scene, 9 * TICK);
    assert_true(stage_voice(scene, splash).is_virtual);
    stage_run(scene, TICK);
    assert_int_equal(scene->last_ended.voice.id, splash.id);
    assert_int_equal(scene->last_ended.reason, BELL_END_FINISHED);
    assert_near(stage_peak(scene, LEFT, 0, scene->frame_count), 0.25, 0);
}

static void the_status_and_the_console_give_the_counts_and_the_console_sets_the_budget(void **state) {
    stage *scene = *state;
    char answer[BELL_CONSOLE_ANSWER_BYTES];
    for (int i = 0; i < 5; i++)
        hum(scene, 0.125f, 0);
    assert_ok(bell_console_run(scene->engine, "audio_voices 2", NULL, 0));
    assert_near(stage_settled(scene, LEFT), 0.25, 0);
    const bell_status status = stage_status(scene);
    assert_int_equal(status.playing_count, 5);
    assert_int_equal(status.real_count, 2);
    assert_int_equal(status.virtual_count, 3);
    assert_ok(bell_console_run(scene->engine, "audio_voices", answer, sizeof answer));
    assert_string_equal(answer, "budget 2, playing 5, audible 2, virtual 3");

    assert_ok(bell_console_run(scene->engine, "audio_voices inf", NULL, 0));
    assert_near(stage_settled(scene, LEFT), 0.625, 0);
}

static void a_phone_asks_for_the_cheap_resampler_and_can_read_it_back(void **state) {
    stage *scene = *state;
    const bell_voice motor = hum(scene, 0.5f, 0);
    assert_int_equal(stage_voice(scene, motor).resampler, BELL_RESAMPLER_SINC);
    assert_ok(bell_voice_set_resampler(scene->engine, motor, BELL_RESAMPLER_CUBIC));
    assert_int_equal(stage_voice(scene, motor).resampler, BELL_RESAMPLER_CUBIC);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(with_the_largest_budget_a_crowd_is_heard_whole),
        stage_test(priority_beats_loudness_and_can_change_while_it_plays),
        stage_test(a_silent_loop_takes_no_voice_whatever_its_priority),
        stage_test(loudness_is_gain_times_bus_volume_times_distance),
        stage_test(two_sounds_of_nearly_one_loudness_do_not_trade_places),
        stage_test(an_outranked_loop_fades_out_keeps_time_and_fades_back_in),
        stage_test(a_virtual_one_shot_ends_when_it_would_have_and_says_so),
        stage_test(the_status_and_the_console_give_the_counts_and_the_console_sets_the_budget),
        stage_test(a_phone_asks_for_the_cheap_resampler_and_can_read_it_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// A voice's course through time, by its samples.
#include "support/stage.h"

// The largest step of a 0.5 signal that fades over BELL_SMOOTH, and a little more for rounding.
#define SMOOTH_STEP (0.5 / SMOOTH_FRAMES * 1.001)

static void a_clip_at_the_outputs_rate_is_copied_and_then_ends_once(void **state) {
    stage *scene = *state;
    bell_play_options options = bell_play_defaults();
    options.user_data = 77;
    const bell_clip clip = stage_stairs(scene, 1000);
    const bell_voice voice = stage_play(scene, clip, &options);
    stage_run(scene, 5000);
    for (uint32_t i = 0; i < 5000; i++) {
        assert_near(stage_at(scene, i, LEFT), i < 1000 ? STAIR(i) : 0, 0);
        assert_near(stage_at(scene, i, RIGHT), i < 1000 ? STAIR(i) : 0, 0);
    }
    assert_int_equal(scene->ended_count, 1);
    assert_int_equal(scene->last_ended.voice.id, voice.id);
    assert_int_equal(scene->last_ended.clip.id, clip.id);
    assert_int_equal(scene->last_ended.user_data, 77);
    assert_int_equal(scene->last_ended.reason, BELL_END_FINISHED);
    assert_false(bell_voice_is_alive(scene->engine, voice));
}

static void a_gain_ramp_moves_every_frame_from_where_it_is(void **state) {
    stage *scene = *state;
    const bell_voice voice = stage_loop(scene, stage_constant(scene, 1, 9000));
    stage_run(scene, 256);
    assert_ok(bell_voice_set_gain(scene->engine, voice, 0.2f, 1000.0f / RATE));
    stage_run(scene, 512);
    assert_ok(bell_voice_set_gain(scene->engine, voice, 1.5f, 300.0f / RATE));
    assert_near(stage_voice(scene, voice).gain, 1.5, 0);
    stage_run(scene, 512);
    const double turn = 1 - 0.8 * 512 / 1000;
    for (uint32_t i = 0; i < 512; i++) {
        assert_near(stage_at(scene, 256 + i, LEFT), 1 - 0.8 * i / 1000, 1e-6);
        assert_near(stage_at(scene, 768 + i, LEFT), turn + (1.5 - turn) * fmin(i / 300.0, 1), 1e-6);
    }
}

static void a_jump_and_a_ramp_in_one_update_both_happen(void **state) {
    stage *scene = *state;
    const bell_voice voice = stage_loop(scene, stage_constant(scene, 1, 9000));
    stage_run(scene, 256);
    assert_ok(bell_voice_set_gain(scene->engine, voice, 0, 0));
    assert_ok(bell_voice_set_gain(scene->engine, voice, 1, 1000.0f / RATE));
    stage_run(scene, 1024);
    for (uint32_t i = 0; i < 1024; i++)
        assert_near(stage_at(scene, 256 + i, LEFT), fmin(i / 1000.0, 1), 1e-6);
}

static void a_stop_fades_without_a_click_to_exact_silence(void **state) {
    stage *scene = *state;
    const bell_voice voice = stage_loop(scene, stage_constant(scene, 0.5f, 1000));
    stage_run(scene, 1024);
    assert_ok(bell_voice_stop(scene->engine, voice, BELL_SMOOTH));
    assert_true(stage_voice(scene, voice).is_stopping);
    stage_run(scene, 2048);
    assert_at_most(stage_step(scene, LEFT, 0, 3072), SMOOTH_STEP);
    assert_near(stage_peak(scene, LEFT, 1024 + SMOOTH_FRAMES, 3072), 0, 0);
    assert_int_equal(scene->last_ended.reason, BELL_END_STOPPED);
}

static void a_clip_that_runs_out_before_its_stop_has_finished(void **state) {
    stage *scene = *state;
    const bell_voice voice = stage_play(scene, stage_constant(scene, 0.5f, 1000), NULL);
    assert_ok(bell_voice_stop_at(scene->engine, voice, RATE, BELL_SMOOTH));
    stage_run(scene, 3072);
    assert_int_equal(scene->last_ended.voice.id, voice.id);
    assert_int_equal(scene->last_ended.reason, BELL_END_FINISHED);
}

static void a_start_fades_in_only_when_asked(void **state) {
    stage *scene = *state;
    const bell_clip clip = stage_constant(scene, 0.5f, 600);
    stage_play(scene, clip, NULL);
    stage_run(scene, 1024);
    assert_near(stage_at(scene, 0, LEFT), 0.5, 0);

    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.fade_in_seconds = 0.02f;
    options.start_frame = 1100;
    stage_play(scene, clip, &options);
    stage_run(scene, 2048);
    for (uint32_t i = 1024; i < 3072; i++)
        assert_near(stage_at(scene, i, LEFT), 0.5 * fmin(fmax(i - 1100.0, 0) / 960, 1), 1e-6);
}

static void a_stop_during_a_fade_in_falls_from_where_it_was(void **state) {
    stage *scene = *state;
    bell_play_options options = bell_play_defaults();
    options.fade_in_seconds = 0.1f;
    const bell_voice voice = stage_play(scene, stage_constant(scene, 1, 9000), &options);
    assert_ok(bell_voice_stop_at(scene->engine, voice, 1000, 0.05f));
    stage_run(scene, 4096);
    for (uint32_t i = 0; i < 4096; i++)
        assert_near(stage_at(scene, i, LEFT),
                    i < 1000 ? i / 4800.0 : 1000 / 4800.0 * fmax(1 - (i - 1000) / 2400.0, 0), 1e-6);
}

static void a_second_stop_can_only_bring_the_end_nearer(void **state) {
    stage *scene = *state;
    const bell_voice voice = stage_loop(scene, stage_constant(scene, 0.5f, 1000));
    stage_run(scene, 128);
    assert_ok(bell_voice_stop(scene->engine, voice, 0.1f));
    stage_run(scene, 1024);
    assert_ok(bell_voice_stop(scene->engine, voice, 5));
    stage_run(scene, 1024);
    assert_near(stage_at(scene, 128 + 2000, LEFT), 0.5 * (1 - 2000 / 4800.0), 1e-6);
    assert_ok(bell_voice_stop(scene->engine, voice, BELL_SMOOTH));
    const uint32_t from = stage_run(scene, 1024);
    assert_at_most(stage_step(scene, LEFT, 0, scene->frame_count), SMOOTH_STEP);
    assert_near(stage_peak(scene, LEFT, from + SMOOTH_FRAMES, scene->frame_count), 0, 0);
    assert_int_equal(scene->ended_count, 1);
}

static void a_voice_stopped_before_its_start_never_sounds(void **state) {
    stage *scene = *state;
    bell_play_options options = bell_play_defaults();
    options.start_frame = 2000;
    const bell_voice voice = stage_play(scene, stage_constant(scene, 1, 9000), &options);
    stage_run(scene, 256);
    assert_int_equal(stage_voice(scene, voice).state, BELL_VOICE_SCHEDULED);
    assert_ok(bell_voice_stop(scene->engine, voice, 1));
    stage_run(scene, 4096);
    assert_near(stage_peak(scene, LEFT, 0, scene->frame_count), 0, 0);
    assert_int_equal(scene->ended_count, 1);
}

static void a_scheduled_voice_that_began_since_the_last_update_stops_with_its_fade(void **state) {
    stage *scene = *state;
    bell_play_options options = bell_play_defaults();
    options.start_frame = 300;
    const bell_voice voice = stage_play(scene, stage_constant(scene, 1, 9000), &options);
    stage_game_frame(scene);
    assert_ok(bell_voice_stop(scene->engine, voice, BELL_SMOOTH));
    const uint32_t from = stage_run(scene, TICK);
    for (uint32_t i = 0; i < TICK; i++)
        assert_near(stage_at(scene, from + i, LEFT), fmax(1 - (double)i / SMOOTH_FRAMES, 0), 1e-6);
    assert_int_equal(scene->ended_count, 1);
}

static void a_loop_returns_to_its_start_and_plays_out_when_released(void **state) {
    stage *scene = *state;
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.offset_seconds = 100.0 / RATE;
    options.loop_start_seconds = 500.0 / RATE;
    options.loop_end_seconds = 1203.0 / RATE;
    const bell_voice voice = stage_play(scene, stage_stairs(scene, 2000), &options);
    stage_run(scene, 4096);
    assert_ok(bell_voice_set_loop(scene->engine, voice, false, BELL_CLIP_LOOP_POINT, BELL_CLIP_LOOP_POINT));
    stage_run(scene, 2048);
    for (uint32_t i = 0, frame = 100; i < scene->frame_count; i++) {
        assert_near(stage_at(scene, i, LEFT), frame < 2000 ? STAIR(frame) : 0, 0);
        frame = frame + 1 == 1203 && i < 4096 ? 500 : frame + 1;
    }
    assert_int_equal(scene->ended_count, 1);
}

static void a_resampled_loop_has_no_seam(void **state) {
    stage *scene = *state;
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.rate = 1.25f;
    options.loop_start_seconds = 96.0 / RATE;
    options.loop_end_seconds = 1056.0 / RATE;
    stage_play(scene, stage_sine(scene, 1000, 0.5f, 1070), &options);
    stage_run(scene, 9000);
    for (uint32_t i = 64; i < 9000; i++)
        assert_near(stage_at(scene, i, LEFT), 0.5 * sin(2 * PI * 1250 * i / RATE), 2e-4);
}

static void a_loop_set_behind_the_position_is_entered_without_a_click(void **state) {
    stage *scene = *state;
    const bell_voice voice = stage_play(scene, stage_sine(scene, 100, 0.5f, RATE), NULL);
    stage_run(scene, 5120);
    assert_ok(bell_voice_set_loop(scene->engine, voice, true, 0, 0.02));
    stage_run(scene, 2 * RATE);
    assert_at_most(stage_step(scene, LEFT, 0, scene->frame_count),
                   0.5 * 2 * PI * 100 / RATE + 2 * SMOOTH_STEP);
    assert_between(stage_voice(scene, voice).position_seconds, 0, 0.02);
}

static void what_fades_out_in_a_move_to_another_loop_keeps_its_own(void **state) {
    stage *scene = *state;
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.loop_start_seconds = 0.01;
    const bell_voice voice = stage_play(scene, stage_constant(scene, 1, 1000), &options);
    stage_run(scene, TICK);
    assert_ok(bell_voice_set_loop(scene->engine, voice, true, 0, 0.01));
    stage_run(scene, TICK);
    assert_ok(bell_voice_set_loop(scene->engine, voice, true, 0.01, 1));
    stage_run(scene, TICK);
    assert_ok(bell_voice_set_loop(scene->engine, voice, true, 0, 0.01));
    assert_ok(bell_voice_seek(scene->engine, voice, 0, 0.1f));
    stage_run(scene, 8 * TICK);
    assert_at_most(stage_step(scene, LEFT, 0, scene->frame_count), 1e-6);
}

static void rate_and_detune_multiply(void **state) {
    stage *scene = *state;
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.rate = 1.5f;
    options.detune_cents = -500;
    const bell_voice voice = stage_play(scene, stage_sine(scene, 1000, 0.5f, 4800), &options);
    stage_run(scene, 9600);
    assert_near(stage_frequency(scene, LEFT, 100, 9600), 1500 * exp2(-500 / 1200.0), 0.01);
    assert_ok(bell_voice_set_rate(scene->engine, voice, 0.5f, 0.1f));
    assert_ok(bell_voice_set_detune(scene->engine, voice, 1200, 0.05f));
    stage_run(scene, 9600);
    assert_near(stage_frequency(scene, LEFT, 9600 + 4900, 19200), 1000, 0.01);
    assert_at_most(stage_step(scene, LEFT, 100, 19200), 0.5 * 2 * PI * 2001 / RATE);
}

static void a_pause_fades_holds_its_place_and_loses_nothing(void **state) {
    stage *scene = *state;
    const bell_voice voice = stage_play(scene, stage_stairs(scene, RATE), NULL);
    stage_run(scene, 1024);
    assert_ok(bell_voice_set_paused(scene->engine, voice, true, BELL_SMOOTH));
    assert_int_equal(stage_voice(scene, voice).state, BELL_VOICE_PAUSED);
    stage_run(scene, 8192);
    const uint32_t held = 1024 + SMOOTH_FRAMES;
    assert_near(stage_voice(scene, voice).position_seconds, (double)held / RATE, 1e-12);
    assert_near(stage_at(scene, 1024 + 240, LEFT), 0.5 * STAIR(1024 + 240), 1e-9);
    assert_near(stage_peak(scene, LEFT, held, scene->frame_count), 0, 0);
    assert_int_equal(stage_status(scene).paused_count, 1);

    assert_ok(bell_voice_set_paused(scene->engine, voice, false, 0.02f));
    const uint32_t from = stage_run(scene, 2048);
    for (uint32_t i = 0; i < 2048; i++)
        assert_near(stage_at(scene, from + i, LEFT), STAIR(held + i) * fmin(i / 960.0, 1), 1e-9);
}

static void a_resume_from_the_first_frame_keeps_the_attack_unless_given_a_longer_fade(void **state) {
    stage *scene = *state;
    bell_play_options options = bell_play_defaults();
    options.paused = true;
    const bell_clip clip = stage_constant(scene, 1, 9000);
    const bell_voice sharp = stage_play(scene, clip, &options), soft = stage_play(scene, clip, &options);
    stage_run(scene, TICK);
    assert_ok(bell_voice_set_paused(scene->engine, sharp, false, BELL_SMOOTH));
    assert_ok(bell_voice_set_paused(scene->engine, soft, false, 0.02f));
    const uint32_t from = stage_run(scene, 2 * TICK);
    for (uint32_t i = 0; i < 2 * TICK; i++)
        assert_near(stage_at(scene, from + i, LEFT), 1 + fmin(i / 960.0, 1), 1e-6);
}

static void a_seek_while_paused_takes_effect_on_resume(void **state) {
    stage *scene = *state;
    const bell_voice voice = stage_play(scene, stage_stairs(scene, RATE), NULL);
    stage_run(scene, 1024);
    assert_ok(bell_voice_set_paused(scene->engine, voice, true, BELL_SMOOTH));
    assert_ok(bell_voice_seek(scene->engine, voice, 0.5, BELL_SMOOTH));
    stage_run(scene, 4096);
    assert_near(stage_voice(scene, voice).position_seconds, 0.5, 0);
    assert_ok(bell_voice_set_paused(scene->engine, voice, false, BELL_SMOOTH));
    const uint32_t from = stage_run(scene, 1024);
    assert_near(stage_at(scene, from + 1000, LEFT), STAIR(24000 + 1000), 0);
}

static void seeks_do_not_click_even_on_every_block(void **state) {
    stage *scene = *state;
    const bell_voice voice = stage_play(scene, stage_sine(scene, 437, 0.5f, RATE), NULL);
    for (int i = 0; i < 40; i++) {
        stage_run(scene, i < 10 ? 4736 : 128);
        assert_ok(bell_voice_seek(scene->engine, voice, 0.125, BELL_SMOOTH));
        assert_near(stage_voice(scene, voice).position_seconds, 0.125, 0);
    }
    const uint32_t from = stage_run(scene, 1024);
    assert_at_most(stage_step(scene, LEFT, 0, scene->frame_count),
                   0.5 * 2 * PI * 437 / RATE + 2 * SMOOTH_STEP);
    assert_near(stage_at(scene, from + 1000, LEFT), 0.5 * sin(2 * PI * 437 * 7000 / RATE), 1e-7);
    assert_near(stage_voice(scene, voice).position_seconds, 0.125 + 1024.0 / RATE, 1e-12);
}

static void a_seek_wraps_a_loop_ends_a_one_shot_and_refuses_a_negative_time(void **state) {
    stage *scene = *state;
    const bell_clip clip = stage_constant(scene, 0.25f, 4800);
    const bell_voice looped = stage_loop(scene, clip), once = stage_play(scene, clip, NULL);
    stage_run(scene, 256);
    assert_result(bell_voice_seek(scene->engine, looped, -0.001, 0), BELL_ERROR_ARGUMENT);
    assert_contains(bell_last_error(scene->engine)->message, "position_seconds is -0.001");
    assert_ok(bell_voice_seek(scene->engine, looped, 1.025, BELL_SMOOTH));
    assert_near(stage_voice(scene, looped).position_seconds, 0.025, 1e-12);
    assert_ok(bell_voice_seek(scene->engine, once, 0.1, BELL_SMOOTH));
    stage_run(scene, 1024);
    assert_false(bell_voice_is_alive(scene->engine, once));
    assert_int_equal(scene->last_ended.reason, BELL_END_FINISHED);
    assert_at_most(stage_step(scene, LEFT, 0, scene->frame_count), SMOOTH_STEP);
    assert_near(stage_at(scene, 1200, LEFT), 0.25, 0);
}

static void a_seek_that_crosses_the_voices_end_revives_it(void **state) {
    stage *scene = *state;
    const bell_voice voice = stage_play(scene, stage_stairs(scene, 2000), NULL);
    stage_update(scene);
    stage_render(scene, 2560);
    assert_ok(bell_voice_seek(scene->engine, voice, 0, 0));
    const uint32_t from = stage_run(scene, 1024);
    assert_true(bell_voice_is_alive(scene->engine, voice));
    assert_near(stage_at(scene, from + 5, LEFT), STAIR(5), 0);
}

static void pan_is_equal_power_all_through_a_sweep(void **state) {
    stage *scene = *state;
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.placement = BELL_PLACEMENT_PANNED;
    options.pan = -1;
    const bell_voice voice = stage_play(scene, stage_constant(scene, 1, 1000), &options);
    stage_run(scene, 128);
    assert_near(stage_at(scene, 0, LEFT), 1, 0);
    assert_near(stage_at(scene, 0, RIGHT), 0, 0);
    assert_ok(bell_voice_set_pan(scene->engine, voice, 1, 0.4f));
    stage_run(scene, 20000);
    for (uint32_t i = 0; i < 20000; i++) {
        const double angle = PI / 2 * fmin(i / 19200.0, 1);
        assert_near(stage_at(scene, 128 + i, LEFT), cos(angle), 2e-5);
        assert_near(stage_at(scene, 128 + i, RIGHT), sin(angle), 2e-5);
    }
}

static void a_direct_voice_becomes_panned_without_a_click(void **state) {
    stage *scene = *state;
    const bell_voice voice = stage_loop(scene, stage_constant(scene, 0.5f, 1000));
    stage_run(scene, 256);
    assert_ok(bell_voice_set_pan(scene->engine, voice, 0, BELL_SMOOTH));
    stage_run(scene, 2048);
    assert_at_most(stage_step(scene, LEFT, 0, scene->frame_count), SMOOTH_STEP);
    assert_near(stage_at(scene, 2000, RIGHT), 0.5 * sqrt(0.5), 1e-7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_clip_at_the_outputs_rate_is_copied_and_then_ends_once),
        stage_test(a_gain_ramp_moves_every_frame_from_where_it_is),
        stage_test(a_jump_and_a_ramp_in_one_update_both_happen),
        stage_test(a_stop_fades_without_a_click_to_exact_silence),
        stage_test(a_clip_that_runs_out_before_its_stop_has_finished),
        stage_test(a_start_fades_in_only_when_asked),
        stage_test(a_stop_during_a_fade_in_falls_from_where_it_was),
        stage_test(a_second_stop_can_only_bring_the_end_nearer),
        stage_test(a_voice_stopped_before_its_start_never_sounds),
        stage_test(a_scheduled_voice_that_began_since_the_last_update_stops_with_its_fade),
        stage_test(a_loop_returns_to_its_start_and_plays_out_when_released),
        stage_test(a_resampled_loop_has_no_seam),
        stage_test(a_loop_set_behind_the_position_is_entered_without_a_click),
        stage_test(what_fades_out_in_a_move_to_another_loop_keeps_its_own),
        stage_test(rate_and_detune_multiply),
        stage_test(a_pause_fades_holds_its_place_and_loses_nothing),
        stage_test(a_resume_from_the_first_frame_keeps_the_attack_unless_given_a_longer_fade),
        stage_test(a_seek_while_paused_takes_effect_on_resume),
        stage_test(seeks_do_not_click_even_on_every_block),
        stage_test(a_seek_wraps_a_loop_ends_a_one_shot_and_refuses_a_negative_time),
        stage_test(a_seek_that_crosses_the_voices_end_revives_it),
        stage_test(pan_is_equal_power_all_through_a_sweep),
        stage_test(a_direct_voice_becomes_panned_without_a_click),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

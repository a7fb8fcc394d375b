// What is played while the output stalls and the game goes on.
#include "support/mocks/mock_files.h"

static stage *open_callback(void) {
    bell_engine_options options = stage_defaults();
    options.output = BELL_OUTPUT_CALLBACK;
    return stage_open_with(options);
}

// An output that has been heard, and has fallen silent.
static stage *open_running(void) {
    stage *scene = open_callback();
    stage_play(scene, stage_constant(scene, 0.01f, 1), NULL);
    stage_run(scene, 2 * TICK);
    return scene;
}

static void stall(stage *scene, uint32_t update_count, double seconds) {
    for (uint32_t i = 0; i < update_count; i++)
        assert_ok(bell_update(scene->engine, seconds));
}

static void shots_do_not_pile_up_at_any_frame_rate(void **state) {
    (void)state;
    for (uint32_t per_shot = 1; per_shot <= 100; per_shot *= 10) {
        for (int is_scheduled = 0; is_scheduled < 2; is_scheduled++) {
            stage *scene = open_running();
            const bell_clip shot = stage_constant(scene, 0.1f, 4000);
            bell_play_options options = bell_play_defaults();
            options.start_frame =
                is_scheduled ? bell_get_frame(scene->engine) + bell_get_lead_frames(scene->engine) : 0;
            for (int i = 0; i < 25; i++) {
                stage_play(scene, shot, &options);
                stall(scene, per_shot, 0.1 / per_shot);
            }
            stage_render(scene, TICK);
            stage_run(scene, 20 * TICK);
            assert_near(stage_peak(scene, LEFT, TICK, scene->frame_count), 0, 0);
            assert_int_equal(scene->ended_count, 26);
            stage_close(scene);
        }
    }
}

static void a_long_one_shot_joins_where_it_would_be_and_a_loop_waits(void **state) {
    (void)state;
    stage *scene = open_running();
    bell_play_options options = bell_play_defaults();
    options.placement = BELL_PLACEMENT_PANNED;
    options.pan = -1;
    const bell_clip stairs = stage_stairs(scene, 4 * RATE);
    const bell_voice line = stage_play(scene, stairs, &options);
    options.pan = 1;
    options.loop = true;
    stage_play(scene, stairs, &options);
    stall(scene, 100, (double)TICK / RATE);
    bell_explanation why = {.size = sizeof why};
    assert_ok(bell_voice_explain(scene->engine, line, &why));
    assert_contains(why.text, "stalled");
    stage_render(scene, TICK);
    stage_run(scene, 4 * TICK);
    assert_near(stage_at(scene, 4 * TICK, LEFT), STAIR(101 * TICK), 1e-7);
    assert_near(stage_at(scene, 4 * TICK, RIGHT), STAIR(2 * TICK), 1e-7);
    assert_at_most(stage_step(scene, LEFT, TICK, 6 * TICK), 1.1 * STAIR(101 * TICK) / SMOOTH_FRAMES);
    stage_close(scene);
}

static void a_voice_that_was_heard_keeps_its_place(void **state) {
    (void)state;
    stage *scene = open_running();
    stage_play(scene, stage_stairs(scene, RATE), NULL);
    stage_game_frame(scene);
    stall(scene, 100, 0.02);
    stage_render(scene, TICK);
    stage_run(scene, TICK);
    for (uint32_t frame = 0; frame < 3 * TICK; frame++)
        assert_near(stage_at(scene, 2 * TICK + frame, LEFT), STAIR(frame), 0);
    stage_close(scene);
}

static void the_first_sound_is_whole_however_late_the_output_starts(void **state) {
    (void)state;
    stage *scene = open_callback();
    const bell_clip shot = stage_constant(scene, 0.125f, TICK);
    stall(scene, 50, 0.02);
    for (int i = 0; i < 10; i++) {
        stage_play(scene, shot, NULL);
        stall(scene, 5, 0.02);
    }
    stage_render(scene, TICK);
    stage_run(scene, 2 * TICK);
    assert_near(stage_rms(scene, LEFT, 0, 3 * TICK), 0.125 / sqrt(3), 1e-9);
    assert_near(stage_peak(scene, LEFT, 0, 3 * TICK), 0.125, 0);
    stage_close(scene);
}

static void so_is_the_first_after_an_unlock(void **state) {
    (void)state;
    stage *scene = open_running();
    assert_ok(bell_set_locked(scene->engine, true));
    stall(scene, 2, 0.02);
    assert_ok(bell_set_locked(scene->engine, false));
    stage_play(scene, stage_constant(scene, 0.5f, 1), NULL);
    stall(scene, 50, 0.02);
    stage_render(scene, TICK);
    assert_near(stage_at(scene, 2 * TICK, LEFT), 0.5, 0);
    stage_close(scene);
}

static void a_large_buffer_a_long_frame_and_an_offline_engine_are_no_stall(void **state) {
    (void)state;
    for (int way = 0; way < 3; way++) {
        stage *scene = way < 2 ? open_running() : stage_open();
        stage_play(scene, stage_constant(scene, 0, 1), NULL);
        stage_run(scene, TICK);
        stage_play(scene, stage_constant(scene, 0.5f, 1), NULL);
        stall(scene, way == 1 ? 1 : 12, way == 0 ? 0.02 : 2);
        const uint32_t first = stage_run(scene, TICK);
        assert_near(stage_at(scene, first, LEFT), 0.5, 0);
        stage_close(scene);
    }
}

static void nor_do_delayed_timed_or_resumed_shots(void **state) {
    (void)state;
    for (int way = 0; way < 3; way++) {
        stage *scene = open_running();
        const bell_clip shot = stage_constant(scene, 0.1f, 4000);
        bell_play_options options = bell_play_defaults();
        options.start_frame = way == 0 ? bell_get_frame(scene->engine) + RATE / 2 : 0;
        options.keep_time = way == 1;
        options.paused = way == 2;
        for (int i = 0; i < 25; i++) {
            const bell_voice voice = stage_play(scene, shot, &options);
            stall(scene, 1, 0.02);
            assert_ok(bell_voice_set_paused(scene->engine, voice, false, 0));
            stall(scene, 9, 0.02);
        }
        stage_render(scene, TICK);
        stage_run(scene, RATE);
        // The last delayed ones are still to come, one by one.
        assert_near(stage_peak(scene, LEFT, 3 * TICK, scene->frame_count), way == 0 ? 0.1f : 0, 0);
        assert_int_equal(scene->ended_count, 26);
        stage_close(scene);
    }
}

static void streams_that_wait_for_an_unlock_keep_their_distance(void **state) {
    mock_stage *mock = *state;
    stage *scene = mock->scene;
    bell_clip_options load = bell_clip_defaults();
    load.stream = true;
    mock_add(mock, "bark", RATE / 4, 0.125f);
    mock_add(mock, "title", RATE, 0.5f);
    bell_play_options music = bell_play_defaults();
    music.bus = bell_music_bus;
    assert_ok(bell_set_locked(scene->engine, true));
    stage_play(scene, mock_load(mock, "title", load), &music);
    const bell_clip bark = mock_load(mock, "bark", load);
    for (int i = 0; i < 20; i++) {
        stage_play(scene, bark, NULL);
        stall(scene, 10, 0.02);
    }
    assert_ok(bell_set_locked(scene->engine, false));
    stage_run(scene, RATE);
    assert_near(stage_peak(scene, LEFT, 0, RATE), 0.5 + 2 * 0.125, 1e-6);
    assert_near(stage_at(scene, RATE / 10, LEFT), 0.5 + 0.125, 1e-6);
    assert_near(stage_at(scene, RATE - 100, LEFT), 0.5, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shots_do_not_pile_up_at_any_frame_rate),
        cmocka_unit_test(a_long_one_shot_joins_where_it_would_be_and_a_loop_waits),
        cmocka_unit_test(a_voice_that_was_heard_keeps_its_place),
        cmocka_unit_test(the_first_sound_is_whole_however_late_the_output_starts),
        cmocka_unit_test(so_is_the_first_after_an_unlock),
        cmocka_unit_test(a_large_buffer_a_long_frame_and_an_offline_engine_are_no_stall),
        cmocka_unit_test(nor_do_delayed_timed_or_resumed_shots),
        mock_test(streams_that_wait_for_an_unlock_keep_their_distance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// A voice's clock: time limits, fades and schedules after a long frame, through a pause and with a moved
// start.
#include "support/cue_rig.h"
#include "support/mocks/mock_files.h"

enum {
    LIMIT = 24 * TICK,
    PAUSE = 100 * TICK
};

static bell_cue_options limited_cue(void) {
    bell_cue_options options = bell_cue_defaults();
    options.max_seconds = (float)LIMIT / RATE;
    return options;
}

static bell_voice play_limited(stage *scene, const bell_play_options *options) {
    cue_declare_constant(scene, "hum", limited_cue(), 0.5f, 4 * RATE);
    return cue_play(scene, "hum", options);
}

static uint32_t count_heard(const stage *scene) {
    uint32_t count = 0;
    for (uint32_t frame = 0; frame < scene->frame_count; frame++)
        count += stage_at(scene, frame, LEFT) != 0;
    return count;
}

static void a_limit_counts_from_the_start_after_a_long_frame(void **state) {
    (void)state;
    for (uint64_t start_frame = 0; start_frame <= 2 * TICK; start_frame += 2 * TICK) {
        stage *scene = stage_open();
        stage_run(scene, TICK);
        stage_render(scene, PAUSE);
        bell_play_options options = bell_play_defaults();
        options.start_frame = start_frame;
        play_limited(scene, &options);
        stage_run(scene, 2 * LIMIT);
        assert_int_equal(count_heard(scene), LIMIT);
        assert_int_equal(scene->ended_count, 1);
        stage_close(scene);
    }
}

static void mix_on(bell_engine *engine, const bell_event *event, void *scene) {
    stage_render(scene, PAUSE);
    assert_ok(bell_unsubscribe(engine, event->kind, mix_on, scene));
}

static void a_limit_loses_nothing_to_a_late_packet(void **state) {
    (void)state;
    bell_engine_options options = stage_defaults();
    options.output = BELL_OUTPUT_CALLBACK;
    stage *scene = stage_open_with(options);
    stage_run(scene, TICK);
    play_limited(scene, NULL);
    assert_ok(bell_subscribe(scene->engine, BELL_EVENT_RANKED, mix_on, scene));
    stage_update(scene);
    stage_run(scene, 2 * LIMIT);
    assert_int_equal(count_heard(scene), LIMIT);
    stage_close(scene);
}

static void a_limit_moves_with_the_start(void **state) {
    (void)state;
    for (uint32_t start = 3 * TICK; start < 2 * PAUSE; start += PAUSE) {
        stage *scene = stage_open();
        bell_play_options options = bell_play_defaults();
        options.start_frame = PAUSE / 2;
        const bell_voice voice = play_limited(scene, &options);
        stage_run(scene, TICK);
        assert_ok(bell_voice_start_at(scene->engine, voice, start));
        stage_run(scene, 2 * PAUSE);
        assert_int_equal(count_heard(scene), LIMIT);
        assert_near(stage_at(scene, start, LEFT), 0.5, 0);
        stage_close(scene);
    }
}

static void a_later_stop_does_not_put_a_limit_off(void **state) {
    stage *scene = *state;
    const bell_voice voice = play_limited(scene, NULL);
    assert_ok(bell_voice_stop_at(scene->engine, voice, 5 * TICK, 0));
    stage_run(scene, TICK);
    assert_ok(bell_voice_stop_at(scene->engine, voice, PAUSE, 0));
    stage_run(scene, 2 * PAUSE);
    assert_int_equal(count_heard(scene), LIMIT);
}

static void a_limit_waits_for_a_voice_that_starts_paused(void **state) {
    stage *scene = *state;
    bell_play_options options = bell_play_defaults();
    options.paused = true;
    options.key = "hum";
    const bell_voice voice = play_limited(scene, &options);
    stage_run(scene, PAUSE);
    assert_int_equal(bell_kit_find_voice(scene->engine, "hum").id, voice.id);
    assert_ok(bell_voice_set_paused(scene->engine, voice, false, 0));
    stage_run(scene, 2 * LIMIT);
    assert_int_equal(count_heard(scene), LIMIT);
}

static void a_limit_waits_for_a_stream_to_fill(void **state) {
    (void)state;
    bell_engine_options engine = stage_defaults();
    engine.output = BELL_OUTPUT_CALLBACK;
    mock_stage *mock = mock_open(engine);
    mock_add(mock, "half", RATE, 0.5f);
    const bell_clip clip = mock_load(mock, "half", CLIP_OPTIONS(.stream = true));
    bell_cue_options options = limited_cue();
    options.takes = &clip;
    options.take_count = 1;
    assert_ok(bell_cue_declare(mock->engine, "line", &options));
    mock->files[0].is_stalled = true;
    cue_play(mock->scene, "line", NULL);
    stage_run(mock->scene, PAUSE);
    mock->files[0].is_stalled = false;
    AWAIT(mock_feeders_are_idle(mock));
    stage_run(mock->scene, 2 * LIMIT);
    assert_int_equal(count_heard(mock->scene), LIMIT);
    assert_int_equal(mock->scene->ended_count, 1);
    mock_close(mock);
}

typedef enum errand {
    GAIN_RAMP,
    RATE_RAMP,
    PAN_RAMP,
    FADE_IN,
    FADE_OUT,
    LATER_STOP,
    LATER_START,
    TIME_LIMIT,
    ERRAND_COUNT
} errand;

typedef enum seat {
    IN_MEMORY,
    WITH_AN_EFFECT,
    VIRTUAL,
    SEAT_COUNT
} seat;

static bell_voice begin(stage *scene, errand task, seat where) {
    bell_engine *engine = scene->engine;
    bell_cue_options cue = task == TIME_LIMIT ? limited_cue() : bell_cue_defaults();
    const bell_clip clip = stage_stairs(scene, 2 * RATE);
    cue.takes = &clip;
    cue.take_count = 1;
    assert_ok(bell_cue_declare(engine, "stairs", &cue));
    bell_play_options options = bell_play_defaults();
    options.fade_in_seconds = task == FADE_IN ? 0.4f : 0;
    options.fade_curve = BELL_FADE_EQUAL_POWER;
    options.start_frame = task == LATER_START ? LIMIT : 0;
    options.placement = BELL_PLACEMENT_PANNED;
    const bell_voice voice = cue_play(scene, "stairs", &options);
    const bell_effect_options effect = bell_effect_defaults(BELL_EFFECT_GAIN);
    if (where == WITH_AN_EFFECT)
        assert_ok(bell_voice_add_effect(engine, voice, &effect, NULL));
    assert_ok(task == GAIN_RAMP    ? bell_voice_set_gain(engine, voice, 0.1f, 0.4f)
              : task == RATE_RAMP  ? bell_voice_set_rate(engine, voice, 1.5f, 0.4f)
              : task == PAN_RAMP   ? bell_voice_set_pan(engine, voice, 1, 0.4f)
              : task == FADE_OUT   ? bell_voice_stop(engine, voice, 0.4f)
              : task == LATER_STOP ? bell_voice_stop_at(engine, voice, LIMIT, 0.05f)
                                   : BELL_OK);
    return voice;
}

// The pause's fade is four blocks, so that a rate moves in the same steps as it does with no pause.
static void all_that_was_under_way_goes_on_from_the_pause(void **state) {
    (void)state;
    for (int i = 0; i < ERRAND_COUNT * SEAT_COUNT; i++) {
        const errand task = i % ERRAND_COUNT;
        const seat where = i / ERRAND_COUNT;
        stage *steady = stage_open(), *scene = stage_open();
        begin(steady, task, where);
        stage_run(steady, 2 * LIMIT);
        const bell_voice voice = begin(scene, task, where);
        assert_ok(bell_set_voice_budget(scene->engine, where != VIRTUAL));
        stage_run(scene, 7 * TICK);
        stage_render(scene, TICK);
        assert_ok(bell_voice_set_paused(scene->engine, voice, true, 512.0f / RATE));
        stage_run(scene, PAUSE - TICK);
        stage_render(scene, TICK);
        assert_ok(bell_set_voice_budget(scene->engine, 1));
        assert_ok(bell_voice_set_paused(scene->engine, voice, false, BELL_SMOOTH));
        stage_run(scene, 2 * LIMIT);
        const uint32_t delay = where == VIRTUAL || task == LATER_START ? PAUSE : PAUSE - 512;
        for (uint32_t frame = 10 * TICK; frame < 2 * LIMIT; frame++)
            assert_near(stage_at(scene, frame + delay, LEFT), stage_at(steady, frame, LEFT), 1e-7);
        assert_at_most(stage_step(scene, LEFT, PAUSE, PAUSE + 10 * TICK),
                       2 * STAIR(10 * TICK) / SMOOTH_FRAMES);
        stage_close(steady);
        stage_close(scene);
    }
}

static void a_stop_ends_a_paused_voice_even_in_a_fade(void **state) {
    (void)state;
    for (seat where = 0; where < SEAT_COUNT; where++) {
        stage *scene = stage_open();
        const bell_voice voice = begin(scene, FADE_OUT, where);
        assert_ok(bell_set_voice_budget(scene->engine, where != VIRTUAL));
        stage_run(scene, TICK);
        assert_ok(bell_voice_set_paused(scene->engine, voice, true, BELL_SMOOTH));
        stage_run(scene, PAUSE);
        assert_ok(bell_voice_stop(scene->engine, voice, 10));
        stage_run(scene, 2 * LIMIT);
        assert_int_equal(scene->ended_count, 1);
        stage_close(scene);
    }
}

static void a_pause_does_not_hold_a_stop_that_is_all_but_over(void **state) {
    (void)state;
    for (seat where = 0; where < SEAT_COUNT; where++) {
        stage *scene = stage_open();
        const bell_voice voice = begin(scene, GAIN_RAMP, where);
        assert_ok(bell_set_voice_budget(scene->engine, where != VIRTUAL));
        stage_run(scene, TICK);
        assert_ok(bell_voice_stop(scene->engine, voice, BELL_SMOOTH));
        assert_ok(bell_voice_set_paused(scene->engine, voice, true, 0));
        stage_run(scene, 2 * TICK);
        assert_int_equal(scene->ended_count, 1);
        stage_close(scene);
    }
}

static void a_late_voice_that_keeps_time_is_in_phase_after_a_long_frame(void **state) {
    stage *scene = *state;
    stage_run(scene, TICK);
    stage_render(scene, 10 * TICK);
    bell_play_options options = bell_play_defaults();
    options.keep_time = true;
    options.start_frame = 2 * TICK;
    stage_play(scene, stage_stairs(scene, RATE), &options);
    stage_run(scene, 2 * TICK);
    assert_near(stage_at(scene, 12 * TICK, LEFT), STAIR(10 * TICK), 0);
    assert_at_most(stage_step(scene, LEFT, 0, 13 * TICK), 2e-5);
}

static void a_wait_counts_from_when_the_voice_is_due(void **state) {
    (void)state;
    mock_stage *mock = mock_open(stage_defaults());
    stage *scene = mock->scene;
    mock_add(mock, "half", RATE, 0.5f);
    mock->files[0].is_stalled = true;
    const bell_clip clip = mock_load(mock, "half", CLIP_OPTIONS(.background = true));
    stage_render(scene, PAUSE);
    bell_play_options options = bell_play_defaults();
    bell_voice voices[3] = {stage_play(scene, clip, &options), stage_play(scene, clip, &options)};
    assert_ok(bell_voice_set_paused(scene->engine, voices[1], true, 0));
    options.start_frame = PAUSE + 40 * TICK;
    voices[2] = stage_play(scene, clip, &options);
    for (uint32_t i = 0; i < 3; i++) {
        assert_ok(i == 1 ? bell_voice_set_paused(scene->engine, voices[1], false, 0) : BELL_OK);
        stage_run(scene, 15 * TICK);
        assert_true(bell_voice_is_alive(scene->engine, voices[i]));
        stage_run(scene, 5 * TICK);
        assert_false(bell_voice_is_alive(scene->engine, voices[i]));
    }
    mock->files[0].is_stalled = false;
    mock_close(mock);
}

static void a_cooldown_and_a_dials_ease_leave_a_hitch_out(void **state) {
    stage *scene = *state;
    bell_cue_options cue = bell_cue_defaults();
    cue.cooldown_seconds = 0.5f;
    cue_declare_constant(scene, "hit", cue, 0.5f, TICK);
    assert_ok(bell_dial_declare(scene->engine, "fear", NULL));
    stage_run(scene, 2 * TICK);
    stage_render(scene, PAUSE);
    cue_play(scene, "hit", NULL);
    assert_ok(bell_dial_set(scene->engine, "fear", 1, 1));
    stage_run(scene, 25 * TICK);
    assert_int_equal(cue_drop(scene, "hit", NULL), BELL_DROP_COOLDOWN);
    bell_dial_info dial = {.size = sizeof dial};
    assert_ok(bell_dial_get_info(scene->engine, "fear", &dial));
    assert_near(dial.audible_value, 26.0 * TICK / RATE, 1e-6);
    stage_run(scene, 6 * TICK);
    assert_int_equal(cue_drop(scene, "hit", NULL), BELL_DROP_NONE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_limit_counts_from_the_start_after_a_long_frame),
        cmocka_unit_test(a_limit_loses_nothing_to_a_late_packet),
        cmocka_unit_test(a_limit_moves_with_the_start),
        stage_test(a_later_stop_does_not_put_a_limit_off),
        stage_test(a_limit_waits_for_a_voice_that_starts_paused),
        cmocka_unit_test(a_limit_waits_for_a_stream_to_fill),
        cmocka_unit_test(all_that_was_under_way_goes_on_from_the_pause),
        cmocka_unit_test(a_stop_ends_a_paused_voice_even_in_a_fade),
        cmocka_unit_test(a_pause_does_not_hold_a_stop_that_is_all_but_over),
        stage_test(a_late_voice_that_keeps_time_is_in_phase_after_a_long_frame),
        cmocka_unit_test(a_wait_counts_from_when_the_voice_is_due),
        stage_test(a_cooldown_and_a_dials_ease_leave_a_hitch_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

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
    EFFECT_RAMP,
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
    bell_effect added;
    if (where == WITH_AN_EFFECT || task == EFFECT_RAMP)
        assert_ok(bell_voice_add_effect(engine, voice, &effect, &added));
    if (task == EFFECT_RAMP)
        assert_ok(bell_effect_set(engine, added, BELL_PARAMETER_GAIN, 0.1f, 0.4f));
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

static bell_effect_options gain_of(const char *name, float gain) {
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_GAIN);
    options.name = name;
    options.gain = gain;
    return options;
}

static void pause_for(stage *scene, bell_voice voice, uint32_t frame_count) {
    assert_ok(bell_voice_set_paused(scene->engine, voice, true, 0));
    stage_run(scene, frame_count);
}

// Returns the first frame of `frame_count` that follow.
static uint32_t resume_for(stage *scene, bell_voice voice, uint32_t frame_count) {
    assert_ok(bell_voice_set_paused(scene->engine, voice, false, 0));
    return stage_run(scene, frame_count);
}

static void an_effects_ramp_that_is_set_in_a_pause_begins_after_it(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        const bool began_paused = i % 2, is_smoothing = i / 2;
        stage *scene = stage_open();
        const bell_voice voice = stage_loop(scene, stage_constant(scene, 1, RATE));
        const bell_effect_options options = gain_of(NULL, 1);
        bell_effect effect;
        assert_ok(bell_voice_add_effect(scene->engine, voice, &options, &effect));
        if (!began_paused)
            stage_run(scene, TICK);
        pause_for(scene, voice, TICK);
        assert_ok(bell_effect_set(scene->engine, effect, BELL_PARAMETER_GAIN, 0,
                                  is_smoothing ? BELL_SMOOTH : (float)LIMIT / RATE));
        stage_run(scene, PAUSE);
        const uint32_t first = resume_for(scene, voice, LIMIT);
        if (is_smoothing)
            assert_near(stage_peak(scene, LEFT, first, first + LIMIT), 0, 0);
        else
            assert_near(stage_at(scene, first + LIMIT / 2, LEFT), 0.5, 1e-4);
        stage_close(scene);
    }
}

static void a_pause_holds_a_crossfade_between_effects_while_the_old_one_lives(void **state) {
    (void)state;
    const uint32_t pauses[] = {0, 20 * TICK, (BELL_MAX_TAIL_SECONDS + 1) * RATE};
    float levels[3];
    for (int i = 0; i < 3; i++) {
        stage *scene = stage_open();
        const bell_voice voice = stage_loop(scene, stage_constant(scene, 1, RATE));
        const bell_effect_options old = gain_of("old", 0.8f), next = gain_of("next", 0.2f);
        assert_ok(bell_voice_set_effects(scene->engine, voice, &old, 1, 0));
        stage_run(scene, TICK);
        assert_ok(bell_voice_set_effects(scene->engine, voice, &next, 1, 1));
        stage_run(scene, 10 * TICK);
        if (pauses[i])
            pause_for(scene, voice, pauses[i]);
        levels[i] = stage_at(scene, resume_for(scene, voice, 2 * TICK) + TICK, LEFT);
        stage_close(scene);
    }
    assert_at_least(levels[0], 0.6);
    assert_near(levels[1], levels[0], 1e-6);
    assert_near(levels[2], 0.2, 1e-6);
}

static bell_bus muted_bus(stage *scene) {
    bell_bus bus;
    assert_ok(bell_bus_create(scene->engine, "muted", bell_master_bus, &bus));
    assert_ok(bell_bus_set_muted(scene->engine, bus, true, 0));
    return bus;
}

static void move_to(stage *scene, bell_voice voice, bell_bus bus, bool by_route, float seconds) {
    assert_ok(by_route ? bell_voice_set_routes(scene->engine, voice, &(bell_route){bus, 1}, 1, seconds)
                       : bell_voice_set_bus(scene->engine, voice, bus, seconds));
}

static void a_crossfade_to_a_muted_bus_is_still_heard_after_a_pause(void **state) {
    (void)state;
    for (int by_route = 0; by_route < 2; by_route++) {
        stage *scene = stage_open();
        const bell_voice voice = stage_loop(scene, stage_constant(scene, 1, RATE));
        const bell_bus bus = muted_bus(scene);
        stage_run(scene, TICK);
        move_to(scene, voice, bus, by_route, (float)LIMIT / RATE);
        stage_run(scene, LIMIT / 4);
        pause_for(scene, voice, PAUSE);
        const uint32_t first = resume_for(scene, voice, LIMIT);
        assert_near(stage_at(scene, first + LIMIT / 2, LEFT), 0.25, 1e-4);
        assert_int_equal(stage_status(scene).real_count, 0);
        stage_close(scene);
    }
}

// The effect makes it keep its slot.
static void a_voice_that_is_moved_in_a_pause_comes_back_on_its_new_bus(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        stage *scene = stage_open();
        const bell_voice voice = stage_loop(scene, stage_constant(scene, 1, RATE));
        const bell_effect_options options = gain_of(NULL, 1);
        assert_ok(bell_voice_set_effects(scene->engine, voice, &options, i / 2, 0));
        const bell_bus bus = muted_bus(scene);
        stage_run(scene, TICK);
        pause_for(scene, voice, 2 * TICK);
        move_to(scene, voice, bus, i % 2, 0.05f);
        stage_run(scene, 2 * TICK);
        const uint32_t first = resume_for(scene, voice, 2 * TICK);
        assert_near(stage_peak(scene, LEFT, first, first + 2 * TICK), 0, 0);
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

static double audible_fear(stage *scene) {
    bell_dial_info dial = {.size = sizeof dial};
    assert_ok(bell_dial_get_info(scene->engine, "fear", &dial));
    return dial.audible_value;
}

static void a_cooldown_and_a_dials_ease_leave_a_hitch_out(void **state) {
    (void)state;
    for (int earlier_count = 0; earlier_count < 4; earlier_count++) {
        stage *scene = stage_open();
        bell_cue_options cue = bell_cue_defaults();
        cue.cooldown_seconds = 0.5f;
        cue_declare_constant(scene, "hit", cue, 0.5f, TICK);
        assert_ok(bell_dial_declare(scene->engine, "fear", NULL));
        stage_run(scene, 2 * TICK);
        for (int i = 0; i < earlier_count; i++) {
            stage_render(scene, PAUSE * earlier_count / 2);
            stage_update(scene);
        }
        stage_render(scene, PAUSE);
        cue_play(scene, "hit", NULL);
        assert_ok(bell_dial_set(scene->engine, "fear", 1, 1));
        stage_run(scene, 25 * TICK);
        assert_int_equal(cue_drop(scene, "hit", NULL), BELL_DROP_COOLDOWN);
        assert_near(audible_fear(scene), 26.0 * TICK / RATE, 1e-6);
        stage_run(scene, 6 * TICK);
        assert_int_equal(cue_drop(scene, "hit", NULL), BELL_DROP_NONE);
        stage_close(scene);
    }
}

// How much of the last of `count` steps an ease gets that was set in it.
static double eased_seconds(bell_output output, bool renders, double step_seconds, int count) {
    bell_engine_options options = stage_defaults();
    options.output = output;
    stage *scene = stage_open_with(options);
    assert_ok(bell_dial_declare(scene->engine, "fear", NULL));
    for (int i = 1; i <= count; i++) {
        assert_ok(bell_dial_set(scene->engine, "fear", (float)(i == count), 10));
        if (renders)
            stage_render(scene, (uint32_t)(step_seconds * RATE));
        assert_ok(bell_update(scene->engine, step_seconds));
    }
    const double seconds = 10 * audible_fear(scene);
    stage_close(scene);
    return seconds;
}

static void a_live_game_has_hitches_before_the_mixer_reports(void **state) {
    (void)state;
    assert_near(eased_seconds(BELL_OUTPUT_CALLBACK, false, 2, 1), 0, 0);
    assert_near(eased_seconds(BELL_OUTPUT_CALLBACK, false, 2, 3), 0, 0);
    assert_near(eased_seconds(BELL_OUTPUT_CALLBACK, false, 2, 20), 0.25, 1e-6);
}

static void a_slow_game_and_long_steps_offline_are_no_hitches(void **state) {
    (void)state;
    assert_near(eased_seconds(BELL_OUTPUT_CALLBACK, true, 0.2, 20), 0.2, 1e-6);
    assert_near(eased_seconds(BELL_OUTPUT_OFFLINE, false, 2, 1), 2, 1e-6);
    assert_near(eased_seconds(BELL_OUTPUT_OFFLINE, true, 2, 2), 2, 1e-6);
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
        cmocka_unit_test(an_effects_ramp_that_is_set_in_a_pause_begins_after_it),
        cmocka_unit_test(a_pause_holds_a_crossfade_between_effects_while_the_old_one_lives),
        cmocka_unit_test(a_crossfade_to_a_muted_bus_is_still_heard_after_a_pause),
        cmocka_unit_test(a_voice_that_is_moved_in_a_pause_comes_back_on_its_new_bus),
        cmocka_unit_test(a_stop_ends_a_paused_voice_even_in_a_fade),
        cmocka_unit_test(a_pause_does_not_hold_a_stop_that_is_all_but_over),
        stage_test(a_late_voice_that_keeps_time_is_in_phase_after_a_long_frame),
        cmocka_unit_test(a_wait_counts_from_when_the_voice_is_due),
        cmocka_unit_test(a_cooldown_and_a_dials_ease_leave_a_hitch_out),
        cmocka_unit_test(a_live_game_has_hitches_before_the_mixer_reports),
        cmocka_unit_test(a_slow_game_and_long_steps_offline_are_no_hitches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

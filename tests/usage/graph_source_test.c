// One source in the graph: its transport, its own filters, its spectrum, and the entity that owns it.
#include "support/cue_rig.h"

static bell_effect_options echo(void) {
    bell_effect_options delay = bell_effect_defaults(BELL_EFFECT_DELAY);
    delay.time_seconds = 0.16f;
    delay.feedback = 0;
    delay.wet = delay.dry = 1;
    return delay;
}

static void a_pause_keeps_the_place_and_takes_edits_for_the_resume(void **state) {
    stage *game = *state;
    const bell_voice voice = stage_play(game, stage_stairs(game, RATE), NULL);
    stage_run(game, TICK);
    assert_ok(bell_voice_set_paused(game->engine, voice, true, 0));
    assert_ok(bell_voice_set_gain(game->engine, voice, 0.5f, BELL_SMOOTH));
    assert_near(stage_settle(game), 0, 0);
    assert_near(stage_voice(game, voice).position_seconds, (double)TICK / RATE, 1e-9);
    assert_int_equal(stage_status(game).playing_count, 0);

    assert_ok(bell_voice_set_paused(game->engine, voice, false, 0));
    const uint32_t resumed = stage_run(game, TICK);
    assert_near(stage_at(game, resumed, LEFT), 0.5 * STAIR(TICK), 0);

    assert_ok(bell_voice_stop(game->engine, voice, 0));
    stage_run(game, TICK);
    assert_result(
        bell_voice_get_info(game->engine, voice, &(bell_voice_info){.size = sizeof(bell_voice_info)}),
        BELL_ERROR_STALE);
}

static void the_position_adds_up_each_rate_and_wraps_in_a_loop(void **state) {
    stage *game = *state;
    const bell_voice voice = stage_loop(game, stage_sine(game, 1000, 0.5f, RATE / 2));
    stage_run(game, 20 * TICK);
    assert_ok(bell_voice_set_rate(game->engine, voice, 2, 0));
    const uint32_t faster = stage_run(game, 10 * TICK);
    assert_near(stage_voice(game, voice).position_seconds, 0.32 + 2 * 0.16 - 0.5, 1e-6);
    assert_near(stage_frequency(game, LEFT, faster + TICK, game->frame_count), 2000, 0.1);
}

static void a_source_starts_at_a_position_and_seeks_with_its_settings_kept(void **state) {
    stage *game = *state;
    bell_play_options options = bell_play_defaults();
    options.offset_seconds = 0.25;
    options.gain = 0.5f;
    options.loop = true;
    const bell_voice voice = stage_play(game, stage_stairs(game, RATE), &options);
    assert_near(stage_at(game, stage_run(game, TICK), LEFT), 0.5 * STAIR(RATE * 0.25), 0);

    for (int repeat = 0; repeat < 2; repeat++) {
        assert_ok(bell_voice_seek(game->engine, voice, 3.5, 0));
        assert_near(stage_at(game, stage_run(game, TICK), LEFT), 0.5 * STAIR(RATE * 0.5), 0);
    }
    assert_result(bell_voice_seek(game->engine, voice, -1, 0), BELL_ERROR_ARGUMENT);
    assert_result(bell_voice_seek(game->engine, voice, NAN, 0), BELL_ERROR_ARGUMENT);
    assert_near(stage_at(game, stage_run(game, TICK), LEFT), 0.5 * STAIR(RATE * 0.5 + TICK), 0);
}

static void a_paused_seek_moves_only_the_place_and_one_past_the_end_ends_it(void **state) {
    stage *game = *state;
    const bell_voice voice = stage_play(game, stage_stairs(game, RATE), NULL);
    stage_run(game, TICK);
    assert_ok(bell_voice_set_paused(game->engine, voice, true, 0));
    assert_ok(bell_voice_seek(game->engine, voice, 0.75, 0));
    assert_near(stage_settle(game), 0, 0);
    assert_ok(bell_voice_set_paused(game->engine, voice, false, 0));
    assert_near(stage_at(game, stage_run(game, TICK), LEFT), STAIR(RATE * 0.75), 0);

    assert_ok(bell_voice_set_paused(game->engine, voice, true, 0));
    stage_run(game, TICK);
    assert_ok(bell_voice_seek(game->engine, voice, 1, 0));
    stage_run(game, TICK);
    assert_int_equal(game->ended_count, 1);
    assert_result(bell_voice_seek(game->engine, voice, 0, 0), BELL_ERROR_STALE);
}

static void a_seek_leaves_an_effects_tail_and_a_pause_silences_it(void **state) {
    stage *game = *state;
    const bell_effect_options delay = echo();
    const bell_voice voice = stage_play(game, stage_stairs(game, RATE), NULL);
    assert_ok(bell_voice_add_effect(game->engine, voice, &delay, NULL));
    stage_run(game, 10 * TICK);
    assert_ok(bell_voice_seek(game->engine, voice, 0.5, 0));
    const uint32_t sought = stage_run(game, TICK);
    assert_near(stage_at(game, sought + 500, LEFT), STAIR(RATE * 0.5 + 500) + STAIR(500), 1e-7);

    assert_ok(bell_voice_set_paused(game->engine, voice, true, BELL_SMOOTH));
    const uint32_t paused = stage_run(game, 4 * TICK);
    assert_near(stage_peak(game, LEFT, paused + SMOOTH_FRAMES, game->frame_count), 0, 0);
}

static void a_sources_chain_is_replaced_whole_or_not_at_all(void **state) {
    stage *game = *state;
    const bell_voice voice = stage_loop(game, stage_sine(game, 1000, 1, RATE));
    bell_effect_options chain[] = {bell_effect_defaults(BELL_EFFECT_LOWPASS),
                                   bell_effect_defaults(BELL_EFFECT_GAIN)};
    chain[0].frequency_hz = 1000;
    chain[0].q = sqrtf(0.5f);
    chain[1].gain = 0.5f;
    assert_ok(bell_voice_set_effects(game->engine, voice, chain, 2, BELL_SMOOTH));
    assert_near(stage_tone(game, LEFT, stage_run(game, 4800) + 2400, 4800, 1000), 0.5 * sqrt(0.5), 1e-3);

    chain[0].frequency_hz = 20;
    chain[1].gain = NAN;
    assert_result(bell_voice_set_effects(game->engine, voice, chain, 2, BELL_SMOOTH), BELL_ERROR_ARGUMENT);
    assert_near(stage_tone(game, LEFT, stage_run(game, 4800), 9600, 1000), 0.5 * sqrt(0.5), 1e-3);

    assert_ok(bell_voice_set_effects(game->engine, voice, NULL, 0, BELL_SMOOTH));
    assert_near(stage_tone(game, LEFT, stage_run(game, 4800) + 2400, 14400, 1000), 1, 1e-3);
}

static void a_spectrum_is_read_after_the_gain_and_before_the_place_and_the_bus(void **state) {
    stage *game = *state;
    const bell_listener camera = bell_listener_defaults();
    assert_ok(bell_set_listener(game->engine, &camera));
    assert_ok(bell_bus_set_volume(game->engine, bell_sfx_bus, 0.1f, 0));
    bell_play_options far = play_at(50);
    far.gain = 0.5f;
    const bell_voice voice = stage_play(game, stage_sine(game, 100.0 * RATE / 4096, 1, RATE), &far);
    bell_tap_options options = bell_tap_defaults();
    options.window_frames = 4096;
    options.smoothing = 0;
    bell_tap tap;
    assert_ok(bell_voice_add_tap(game->engine, voice, &options, &tap));

    static float bins[2048];
    stage_run(game, 10 * TICK);
    const size_t allocation_count = game->memory.allocation_count;
    assert_ok(bell_tap_read_spectrum(game->engine, tap, bins, 2048));
    assert_near(bins[100], 20 * log10(0.5 * 0.42 / 2), 0.01);
    assert_at_most(bins[110], -100);
    assert_int_equal(game->memory.allocation_count, allocation_count);
    assert_result(bell_tap_read_spectrum(game->engine, tap, bins, 2047), BELL_ERROR_ARGUMENT);

    assert_ok(bell_voice_set_paused(game->engine, voice, true, BELL_SMOOTH));
    assert_ok(bell_tap_read_spectrum(game->engine, tap, bins, 2048));
    assert_true(bins[100] == -INFINITY);
    assert_ok(bell_tap_remove(game->engine, tap));
    assert_result(bell_tap_remove(game->engine, tap), BELL_ERROR_STALE);
}

static void a_sources_effects_and_taps_go_with_it(void **state) {
    stage *game = *state;
    const bell_effect_options delay = echo();
    const bell_voice voice = stage_loop(game, stage_constant(game, 1, 100));
    bell_effect effect;
    bell_tap tap;
    assert_ok(bell_voice_add_effect(game->engine, voice, &delay, &effect));
    assert_ok(bell_voice_add_tap(game->engine, voice, NULL, &tap));
    stage_run(game, 12 * TICK);

    assert_ok(bell_voice_stop(game->engine, voice, 0));
    assert_near(stage_settle(game), 0, 0);
    assert_result(bell_effect_remove(game->engine, effect, 0), BELL_ERROR_STALE);
    assert_result(bell_tap_reset(game->engine, tap), BELL_ERROR_STALE);
}

// At (0, 0, z), facing -Z if `facing` is 1 and +Z if it is -1.
#define TRANSFORM(z, facing) ((const float[16]){facing, 0, 0, 0, 0, 1, 0, 0, 0, 0, facing, 0, 0, 0, z, 1})

static void a_system_declares_its_sources_on_each_tick_and_a_despawn_stops_one(void **state) {
    stage *game = *state;
    bell_play_options play = bell_play_defaults();
    bell_entity_options radio = bell_entity_defaults();
    radio.clip = stage_stairs(game, RATE);
    radio.play = &play;
    radio.spatial = false;
    radio.stop_seconds = 0;
    // The frame of the clip that ends each tick, or -1 for silence.
    const struct {
        double from_seconds;
        bool playing, exists;
        int frame;
    } ticks[] = {{0, true, true, TICK - 1},
                 {0.5, true, true, RATE / 2 + TICK - 1},
                 {0.5, true, true, RATE / 2 + 2 * TICK - 1},
                 {0, false, true, -1},
                 {0, true, true, TICK - 1},
                 {0, true, false, -1}};
    for (size_t i = 0; i < sizeof ticks / sizeof *ticks; i++) {
        play.offset_seconds = ticks[i].from_seconds;
        radio.playing = ticks[i].playing;
        if (ticks[i].exists)
            assert_ok(bell_entity_declare(game->engine, 7, &radio));
        assert_ok(bell_entities_sweep(game->engine));
        assert_near(stage_at(game, stage_run(game, TICK) + TICK - 1, LEFT), STAIR(ticks[i].frame), 0);
    }
    assert_int_equal(game->ended_count, 2);
}

static void the_first_listener_hears_a_source_by_its_distance_and_the_way_it_faces(void **state) {
    stage *game = *state;
    assert_ok(bell_set_panning(game->engine, BELL_PANNING_EQUAL_POWER));
    bell_entity_options camera = bell_entity_defaults();
    camera.listener = true;
    assert_ok(bell_entity_attach(game->engine, 1, &camera));
    camera.transform = TRANSFORM(900, 1);
    assert_ok(bell_entity_attach(game->engine, 2, &camera));

    bell_profile cone = bell_profile_defaults();
    cone.cone_inner_degrees = 60;
    cone.cone_outer_degrees = 120;
    cone.cone_outer_gain = 0.25f;
    bell_play_options play = bell_play_defaults();
    play.profile = &cone;
    bell_entity_options horn = bell_entity_defaults();
    horn.clip = stage_constant(game, 1, RATE);
    horn.play = &play;
    horn.playing = true;
    horn.transform = TRANSFORM(-4, -1);
    assert_ok(bell_entity_attach(game->engine, 3, &horn));
    assert_near(stage_at(game, stage_run(game, TICK), LEFT), sqrt(0.5) / 4, 1e-6);

    assert_result(bell_entity_move(game->engine, 3, TRANSFORM(NAN, 1), NULL), BELL_ERROR_ARGUMENT);
    assert_near(stage_settle(game), sqrt(0.5) / 4, 1e-6);

    // A paused source takes its latest pose too.
    play.paused = true;
    assert_ok(bell_entity_attach(game->engine, 3, &horn));
    assert_near(stage_settle(game), 0, 0);
    assert_ok(bell_entity_move(game->engine, 3, TRANSFORM(-2, 1), NULL));
    play.paused = false;
    horn.transform = NULL;
    assert_ok(bell_entity_attach(game->engine, 3, &horn));
    assert_near(stage_settle(game), 0.25 * sqrt(0.5) / 2, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_pause_keeps_the_place_and_takes_edits_for_the_resume),
        stage_test(the_position_adds_up_each_rate_and_wraps_in_a_loop),
        stage_test(a_source_starts_at_a_position_and_seeks_with_its_settings_kept),
        stage_test(a_paused_seek_moves_only_the_place_and_one_past_the_end_ends_it),
        stage_test(a_seek_leaves_an_effects_tail_and_a_pause_silences_it),
        stage_test(a_sources_chain_is_replaced_whole_or_not_at_all),
        stage_test(a_spectrum_is_read_after_the_gain_and_before_the_place_and_the_bus),
        stage_test(a_sources_effects_and_taps_go_with_it),
        stage_test(a_system_declares_its_sources_on_each_tick_and_a_despawn_stops_one),
        stage_test(the_first_listener_hears_a_source_by_its_distance_and_the_way_it_faces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

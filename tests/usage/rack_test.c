// A game's use of a bus's effects: filter, echo, distortion, dynamics, its own, and their order.
#include "support/stage.h"

static bell_effect insert(stage *scene, bell_bus bus, const bell_effect_options *options) {
    bell_effect effect;
    assert_ok(bell_bus_add_effect(scene->engine, bus, options, &effect));
    return effect;
}

// The amplitude at `hz` of what is playing, once it is steady.
static double steady_tone(stage *scene, double hz) {
    stage_run(scene, RATE / 10);
    const uint32_t from = stage_run(scene, RATE / 10);
    return stage_tone(scene, LEFT, from, scene->frame_count, hz);
}

static double soft_clip(double x, double amount) {
    return (3 + amount) * x * (PI / 9) / (PI + amount * fabs(x));
}

static void a_resonant_lowpass_muffles_the_game_under_water_until_it_is_removed(void **state) {
    stage *scene = *state;
    stage_loop(scene, stage_sine(scene, 600, 0.1f, RATE));
    stage_loop(scene, stage_sine(scene, 6000, 0.1f, RATE));
    bell_effect_options water = bell_effect_defaults(BELL_EFFECT_LOWPASS);
    assert_near(water.frequency_hz, 1000, 0);
    water.frequency_hz = 600;
    water.q = powf(10, 4.0f / 20); // A resonance of 4 dB.
    const bell_effect filter = insert(scene, bell_sfx_bus, &water);
    assert_near(steady_tone(scene, 600), 0.1 * water.q, 1e-4);
    assert_at_most(steady_tone(scene, 6000), 0.001);

    assert_ok(bell_effect_remove(scene->engine, filter, BELL_SMOOTH));
    assert_near(steady_tone(scene, 6000), 0.1, 1e-6);
    assert_result(bell_effect_remove(scene->engine, filter, BELL_SMOOTH), BELL_ERROR_STALE);
}

static void each_kind_of_filter_has_its_gain_at_its_own_frequency(void **state) {
    stage *scene = *state;
    const struct {
        bell_effect_type type;
        float gain;
    } kinds[] = {{BELL_EFFECT_HIGHPASS, 0.5f}, {BELL_EFFECT_BANDPASS, 1}, {BELL_EFFECT_NOTCH, 0},
                 {BELL_EFFECT_PEAKING, 4},     {BELL_EFFECT_LOWSHELF, 2}, {BELL_EFFECT_HIGHSHELF, 2}};
    stage_loop(scene, stage_sine(scene, 1000, 0.1f, RATE));
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        bell_effect_options options = bell_effect_defaults(kinds[i].type);
        options.q = 0.5f;
        options.gain_db = 20 * log10f(4);
        const bell_effect filter = insert(scene, bell_sfx_bus, &options);
        assert_near(steady_tone(scene, 1000), 0.1 * kinds[i].gain, 1e-4);
        assert_ok(bell_effect_remove(scene->engine, filter, BELL_SMOOTH));
    }
}

static void each_echo_is_the_last_one_times_the_feedback(void **state) {
    stage *scene = *state;
    bell_effect_options canyon = bell_effect_defaults(BELL_EFFECT_DELAY);
    canyon.time_seconds = 0.125f;
    canyon.wet = 0.4f;
    insert(scene, bell_sfx_bus, &canyon);
    stage_play(scene, stage_constant(scene, 1, 1), NULL);
    stage_run(scene, RATE);
    assert_near(stage_at(scene, 0, LEFT), 1, 1e-6);
    for (uint32_t echo = 1; echo < 8; echo++)
        assert_near(stage_at(scene, echo * RATE / 8, LEFT), 0.4 * pow(0.35, echo - 1), 1e-6);
}

static void an_echo_stretches_to_a_second_in_place_and_refuses_to_ring_for_ever(void **state) {
    stage *scene = *state;
    const bell_effect_options canyon = bell_effect_defaults(BELL_EFFECT_DELAY);
    const bell_effect echo = insert(scene, bell_sfx_bus, &canyon);
    stage_run(scene, TICK);
    const size_t allocation_count = scene->memory.allocation_count;
    assert_ok(bell_effect_set(scene->engine, echo, BELL_PARAMETER_TIME, 1, 0));
    assert_int_equal(scene->memory.allocation_count, allocation_count);
    assert_result(bell_effect_set(scene->engine, echo, BELL_PARAMETER_FEEDBACK, 1, 0), BELL_ERROR_ARGUMENT);
    stage_play(scene, stage_constant(scene, 1, 1), NULL);
    const uint32_t from = stage_run(scene, RATE + TICK);
    assert_near(stage_at(scene, from + RATE, LEFT), canyon.wet, 1e-6);
}

static void distortion_bends_both_half_waves_alike(void **state) {
    stage *scene = *state;
    bell_effect_options radio = bell_effect_defaults(BELL_EFFECT_DISTORTION);
    radio.amount = 400;
    insert(scene, bell_sfx_bus, &radio);
    for (int step = -4; step <= 4; step++) {
        const bell_voice level = stage_loop(scene, stage_constant(scene, (float)step / 4, 100));
        assert_near(stage_settled(scene, LEFT), soft_clip(step / 4.0, 400), 1e-4);
        assert_ok(bell_voice_stop(scene->engine, level, 0));
    }
    stage_loop(scene, stage_sine(scene, 200, 0.5f, RATE));
    assert_at_least(steady_tone(scene, 600), 0.1);
    assert_at_most(steady_tone(scene, 400), 1e-5);
    assert_at_most(steady_tone(scene, 0), 1e-5);
}

static void distortion_is_oversampled_so_that_harmonics_do_not_fold_back(void **state) {
    stage *scene = *state;
    const bell_effect_options radio = bell_effect_defaults(BELL_EFFECT_DISTORTION);
    const bell_effect effect = insert(scene, bell_sfx_bus, &radio);
    stage_loop(scene, stage_sine(scene, 7000, 0.5f, RATE));
    const double folded_hz = RATE - 5 * 7000, clean = steady_tone(scene, folded_hz);
    assert_ok(bell_effect_set(scene->engine, effect, BELL_PARAMETER_OVERSAMPLING, 1, BELL_SMOOTH));
    assert_at_least(steady_tone(scene, folded_hz), fmax(0.01, 100 * clean));
}

static void a_shaper_takes_the_games_own_curve(void **state) {
    stage *scene = *state;
    const float rectifier[] = {1, 0, 1};
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_SHAPER);
    options.curve = rectifier;
    options.curve_count = 3;
    insert(scene, bell_sfx_bus, &options);
    stage_loop(scene, stage_constant(scene, -0.25f, 100));
    assert_near(stage_settled(scene, LEFT), 0.25, 1e-6);
}

static void the_default_compressor_narrows_the_gap_between_soft_and_loud(void **state) {
    stage *scene = *state;
    const bell_effect_options glue = bell_effect_defaults(BELL_EFFECT_COMPRESSOR);
    const float settings[] = {glue.threshold_db, glue.knee_db, glue.ratio, glue.attack_seconds,
                              glue.release_seconds};
    assert_memory_equal(settings, ((float[]){-24, 30, 12, 0.003f, 0.25f}), sizeof settings);
    insert(scene, bell_master_bus, &glue);
    const bell_voice tone = stage_loop(scene, stage_constant(scene, 0.01f, 100));
    const double soft = stage_settled(scene, LEFT);
    assert_ok(bell_voice_set_gain(scene->engine, tone, 100, BELL_SMOOTH));
    stage_run(scene, RATE / 10);
    // Full scale is 24 dB into the knee.
    const double taken_db = (1 - 1.0 / 12) * 24 * 24 / (2 * 30);
    assert_near(20 * log10(stage_settled(scene, LEFT) / soft), 40 - taken_db, 0.05);
}

static void a_limiter_on_the_master_keeps_a_pile_of_voices_from_clipping(void **state) {
    stage *scene = *state;
    const bell_effect_options limiter = bell_effect_defaults(BELL_EFFECT_LIMITER);
    const bell_effect effect = insert(scene, bell_master_bus, &limiter);
    for (int i = 0; i < 36; i++)
        stage_loop(scene, stage_sine(scene, 100 + 30 * i, 0.5f, RATE / 10));
    stage_run(scene, RATE / 4);
    assert_between(stage_peak(scene, LEFT, 0, RATE / 4), 0.8, pow(10, limiter.ceiling_db / 20));
    assert_int_equal(stage_status(scene).clipped_block_count, 0);

    assert_ok(bell_effect_remove(scene->engine, effect, BELL_SMOOTH));
    stage_run(scene, RATE / 4);
    assert_at_least(stage_status(scene).clipped_block_count, 1);
}

static bool scale(const bell_custom_block *block) {
    for (uint32_t i = 0; i < block->channel_count * BELL_BLOCK_FRAMES; i++)
        block->samples[i] *= block->values[0];
    return false;
}

static void effects_run_in_the_order_added_and_can_be_moved_and_cleared(void **state) {
    stage *scene = *state;
    bell_effect_options own = bell_effect_defaults(BELL_EFFECT_CUSTOM);
    own.process = scale;
    own.values[0] = 0.1f;
    const bell_effect_options radio = bell_effect_defaults(BELL_EFFECT_DISTORTION);
    const bell_effect quiet = insert(scene, bell_sfx_bus, &own);
    insert(scene, bell_sfx_bus, &radio);
    stage_loop(scene, stage_constant(scene, 0.5f, 100));
    assert_near(stage_settled(scene, LEFT), soft_clip(0.05, radio.amount), 1e-4);

    assert_ok(bell_effect_move(scene->engine, quiet, 1));
    assert_near(stage_settled(scene, LEFT), 0.1 * soft_clip(0.5, radio.amount), 1e-4);

    bell_effect chain[BELL_MAX_EFFECTS];
    size_t count;
    assert_ok(bell_bus_list_effects(scene->engine, bell_sfx_bus, chain, BELL_MAX_EFFECTS, &count));
    for (uint32_t i = 0; i < count; i++)
        assert_ok(bell_effect_remove(scene->engine, chain[i], BELL_SMOOTH));
    assert_near(stage_settled(scene, LEFT), 0.5, 0);
}

static void an_echo_that_is_under_way_survives_a_move_along_the_chain(void **state) {
    stage *scene = *state;
    bell_effect_options quiet = bell_effect_defaults(BELL_EFFECT_GAIN);
    quiet.gain = 0.5f;
    const bell_effect_options canyon = bell_effect_defaults(BELL_EFFECT_DELAY);
    insert(scene, bell_sfx_bus, &quiet);
    const bell_effect echo = insert(scene, bell_sfx_bus, &canyon);
    stage_play(scene, stage_constant(scene, 1, 1), NULL);
    stage_run(scene, 2 * TICK);
    assert_ok(bell_effect_move(scene->engine, echo, 0));
    stage_run(scene, RATE / 4);
    // The click passed the gain on its way in, and its echo passes it again.
    assert_near(stage_at(scene, RATE / 4, LEFT), 0.5 * canyon.wet * 0.5, 1e-6);
}

static void closing_the_trim_lets_a_tail_ring_and_a_mute_does_not(void **state) {
    stage *scene = *state;
    const bell_effect_options canyon = bell_effect_defaults(BELL_EFFECT_DELAY);
    insert(scene, bell_sfx_bus, &canyon);
    stage_play(scene, stage_constant(scene, 1, 1), NULL);
    stage_run(scene, TICK);
    assert_ok(bell_bus_set_trim(scene->engine, bell_sfx_bus, 0, BELL_SMOOTH));
    stage_run(scene, 20 * TICK);
    assert_near(stage_at(scene, RATE / 4, LEFT), canyon.wet, 1e-6);

    assert_ok(bell_bus_set_muted(scene->engine, bell_sfx_bus, true, BELL_SMOOTH));
    const uint32_t from = stage_run(scene, RATE / 2);
    assert_near(stage_peak(scene, LEFT, from, scene->frame_count), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_resonant_lowpass_muffles_the_game_under_water_until_it_is_removed),
        stage_test(each_kind_of_filter_has_its_gain_at_its_own_frequency),
        stage_test(each_echo_is_the_last_one_times_the_feedback),
        stage_test(an_echo_stretches_to_a_second_in_place_and_refuses_to_ring_for_ever),
        stage_test(distortion_bends_both_half_waves_alike),
        stage_test(distortion_is_oversampled_so_that_harmonics_do_not_fold_back),
        stage_test(a_shaper_takes_the_games_own_curve),
        stage_test(the_default_compressor_narrows_the_gap_between_soft_and_loud),
        stage_test(a_limiter_on_the_master_keeps_a_pile_of_voices_from_clipping),
        stage_test(effects_run_in_the_order_added_and_can_be_moved_and_cleared),
        stage_test(an_echo_that_is_under_way_survives_a_move_along_the_chain),
        stage_test(closing_the_trim_lets_a_tail_ring_and_a_mute_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

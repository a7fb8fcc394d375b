// A game's use of taps: a scope, a spectrum, a level meter and a visualiser's bars.
#include "support/stage.h"

enum {
    WINDOW = 2048,
    BINS = WINDOW / 2,
    BANDS = 10
};

static bell_tap tap_on(stage *scene, bell_bus bus, const bell_tap_options *options) {
    bell_tap tap;
    assert_ok(bell_bus_add_tap(scene->engine, bus, options, &tap));
    return tap;
}

static float rms_of(stage *scene, bell_tap tap) {
    bell_levels levels = {.size = sizeof levels};
    assert_ok(bell_tap_read_levels(scene->engine, tap, &levels));
    return levels.rms;
}

static size_t index_of_largest(const float *values, size_t count) {
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        best = values[i] > values[best] ? i : best;
    return best;
}

static void a_scope_shows_the_newest_samples_and_leaves_the_sound_alone(void **state) {
    stage *scene = *state;
    const bell_tap scope = tap_on(scene, bell_master_bus, NULL);
    stage_play(scene, stage_stairs(scene, RATE), NULL);
    const uint32_t first = stage_run(scene, 8 * TICK) + 8 * TICK - WINDOW;
    float wave[WINDOW];
    assert_ok(bell_tap_read_waveform(scene->engine, scope, wave, WINDOW));
    for (uint32_t i = 0; i < WINDOW; i++) {
        assert_near(wave[i], STAIR(first + i), 0);
        assert_near(stage_at(scene, first + i, LEFT), STAIR(first + i), 0);
    }
}

static void a_full_scale_sine_has_a_level_of_0_707_and_a_muted_bus_none(void **state) {
    stage *scene = *state;
    const bell_tap meter = tap_on(scene, bell_sfx_bus, NULL);
    stage_loop(scene, stage_sine(scene, 750, 1, RATE));
    stage_run(scene, 4 * TICK);
    assert_near(rms_of(scene, meter), sqrt(0.5), 1e-5);
    assert_ok(bell_bus_set_muted(scene->engine, bell_sfx_bus, true, BELL_SMOOTH));
    stage_run(scene, 4 * TICK);
    assert_near(rms_of(scene, meter), 0, 0);
}

static void a_tone_lands_in_its_bin_at_every_size_of_window(void **state) {
    stage *scene = *state;
    bell_tap_options options = bell_tap_defaults();
    const bell_tap tap = tap_on(scene, bell_master_bus, &options);
    stage_loop(scene, stage_sine(scene, 6000, 0.5f, RATE));
    float *bins = calloc(16384, sizeof *bins);
    for (options.window_frames = 32; options.window_frames <= 32768; options.window_frames *= 2) {
        assert_ok(bell_tap_set_options(scene->engine, tap, &options));
        stage_run(scene, options.window_frames + TICK);
        assert_ok(bell_tap_read_spectrum(scene->engine, tap, bins, options.window_frames / 2));
        assert_int_equal(index_of_largest(bins, options.window_frames / 2),
                         options.window_frames * 6000 / RATE);
    }
    free(bins);
    options.window_frames = 1000;
    assert_result(bell_tap_set_options(scene->engine, tap, &options), BELL_ERROR_ARGUMENT);
}

static void smoothing_lets_the_spectrum_sink_while_the_waveform_is_already_flat(void **state) {
    stage *scene = *state;
    const bell_tap tap = tap_on(scene, bell_master_bus, NULL);
    stage_play(scene, stage_sine(scene, 750, 0.5f, 4 * TICK), NULL);
    float loud[BINS], after[BINS];
    stage_run(scene, 4 * TICK);
    assert_ok(bell_tap_read_spectrum(scene->engine, tap, loud, BINS));
    stage_run(scene, 4 * TICK);
    assert_ok(bell_tap_read_spectrum(scene->engine, tap, after, BINS));
    assert_near(after[32] - loud[32], 20 * log10(0.8), 1e-3);
    assert_near(rms_of(scene, tap), 0, 0);
}

static void a_tap_before_the_effects_hears_the_trim_and_not_the_chain(void **state) {
    stage *scene = *state;
    bell_tap_options options = bell_tap_defaults();
    options.point = BELL_TAP_BEFORE_EFFECTS;
    const bell_tap before = tap_on(scene, bell_sfx_bus, &options),
                   after = tap_on(scene, bell_master_bus, NULL);
    bell_effect_options boost = bell_effect_defaults(BELL_EFFECT_GAIN);
    boost.gain = 3;
    assert_ok(bell_bus_add_effect(scene->engine, bell_sfx_bus, &boost, NULL));
    assert_ok(bell_bus_set_trim(scene->engine, bell_sfx_bus, 0.5f, 0));
    stage_loop(scene, stage_constant(scene, 0.5f, 100));
    stage_run(scene, 4 * TICK);
    assert_near(rms_of(scene, before), 0.25, 1e-6);
    assert_near(rms_of(scene, after), 0.75, 1e-6);
}

static void a_tap_stays_on_its_bus_while_effects_come_and_go(void **state) {
    stage *scene = *state;
    const bell_tap meter = tap_on(scene, bell_sfx_bus, NULL);
    stage_loop(scene, stage_constant(scene, 0.25f, 100));
    bell_effect_options boost = bell_effect_defaults(BELL_EFFECT_GAIN);
    boost.gain = 3;
    const size_t counts[] = {0, 1, 0};
    for (size_t i = 0; i < 3; i++) {
        assert_ok(bell_bus_set_effects(scene->engine, bell_sfx_bus, &boost, counts[i], BELL_SMOOTH));
        stage_run(scene, 5 * TICK);
        assert_near(rms_of(scene, meter), counts[i] ? 0.75 : 0.25, 1e-6);
    }
}

static void a_muted_bus_of_its_own_analyses_a_sound_that_nobody_hears(void **state) {
    stage *scene = *state;
    bell_play_options play = bell_play_defaults();
    assert_ok(bell_bus_create(scene->engine, "probe", bell_master_bus, &play.bus));
    assert_ok(bell_bus_set_muted(scene->engine, play.bus, true, 0));
    bell_tap_options options = bell_tap_defaults();
    options.point = BELL_TAP_BEFORE_EFFECTS;
    const bell_tap probe = tap_on(scene, play.bus, &options);
    stage_play(scene, stage_constant(scene, 0.5f, RATE), &play);
    stage_run(scene, 4 * TICK);
    assert_near(rms_of(scene, probe), 0.5, 1e-6);
    assert_near(stage_peak(scene, LEFT, 0, scene->frame_count), 0, 0);
}

// Ten bars of an octave each, from 20 Hz.
static bell_tap add_bars(stage *scene) {
    bell_tap_options options = bell_tap_defaults();
    options.band_count = BANDS;
    options.high_hz = 20480;
    options.smoothing = 0;
    options.attack_seconds = 0;
    options.release_seconds = 0.16f;
    return tap_on(scene, bell_master_bus, &options);
}

static void each_octave_up_lights_the_next_bar(void **state) {
    stage *scene = *state;
    const bell_tap tap = add_bars(scene);
    for (size_t band = 2; band < BANDS; band++) {
        assert_ok(bell_tap_reset(scene->engine, tap));
        stage_play(scene, stage_sine(scene, 20 * pow(2, band + 0.5), 0.5f, 4 * TICK), NULL);
        stage_run(scene, 4 * TICK);
        float bars[BANDS];
        assert_ok(bell_tap_read_bands(scene->engine, tap, bars, BANDS));
        assert_int_equal(index_of_largest(bars, BANDS), band);
    }
}

static void a_bar_jumps_up_and_sinks_at_its_release_time(void **state) {
    stage *scene = *state;
    const bell_tap tap = add_bars(scene);
    stage_play(scene, stage_sine(scene, 937.5, 1, 4 * TICK), NULL);
    float bars[BANDS];
    stage_run(scene, 4 * TICK);
    assert_ok(bell_tap_read_bands(scene->engine, tap, bars, BANDS));
    assert_near(bars[5], 1, 0.01);
    stage_run(scene, 10 * TICK);
    assert_ok(bell_tap_read_bands(scene->engine, tap, bars, BANDS));
    assert_near(bars[5], exp(-1), 0.01);
}

static void drawing_every_frame_allocates_nothing_once_the_game_is_under_way(void **state) {
    stage *scene = *state;
    const bell_tap tap = add_bars(scene);
    stage_loop(scene, stage_noise(scene, 1, RATE));
    stage_run(scene, RATE / 2);
    const size_t allocation_count = scene->memory.allocation_count;
    for (int frame = 0; frame < 10; frame++) {
        float values[WINDOW];
        stage_game_frame(scene);
        assert_ok(bell_tap_read_waveform(scene->engine, tap, values, WINDOW));
        assert_ok(bell_tap_read_spectrum(scene->engine, tap, values, BINS));
        assert_ok(bell_tap_read_bands(scene->engine, tap, values, BANDS));
        assert_near(rms_of(scene, tap), sqrt(1.0 / 12), 0.02);
    }
    assert_int_equal(scene->memory.allocation_count, allocation_count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_scope_shows_the_newest_samples_and_leaves_the_sound_alone),
        stage_test(a_full_scale_sine_has_a_level_of_0_707_and_a_muted_bus_none),
        stage_test(a_tone_lands_in_its_bin_at_every_size_of_window),
        stage_test(smoothing_lets_the_spectrum_sink_while_the_waveform_is_already_flat),
        stage_test(a_tap_before_the_effects_hears_the_trim_and_not_the_chain),
        stage_test(a_tap_stays_on_its_bus_while_effects_come_and_go),
        stage_test(a_muted_bus_of_its_own_analyses_a_sound_that_nobody_hears),
        stage_test(each_octave_up_lights_the_next_bar),
        stage_test(a_bar_jumps_up_and_sinks_at_its_release_time),
        stage_test(drawing_every_frame_allocates_nothing_once_the_game_is_under_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The effects that depend on level: shaper, distortion, compressor and limiter.
#include "support/effect_rig.h"
#include "support/test.h"

enum {
    FRAMES = 19200,
    SECOND = 48000,
    LOOKAHEAD = 288
};

static float input[2 * FRAMES], output[2 * FRAMES];

static double db(double gain) {
    return 20 * log10(gain);
}

static void fill_with(float *samples, size_t count, double level_db) {
    for (size_t i = 0; i < count; i++)
        samples[i] = (float)pow(10, level_db / 20);
}

static void a_shaper_interpolates_its_table_and_holds_the_ends(void **state) {
    (void)state;
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_SHAPER);
    options.curve = (const float[]){-0.9f, 0.1f, 0.5f};
    options.curve_count = 3;
    float samples[BELL_BLOCK_FRAMES] = {-3, -1, -0.5f, 0, 0.25f, 1, 7};
    const double expected[] = {-0.9, -0.9, -0.4, 0.1, 0.2, 0.5, 0.5};
    effect_rig_once(&options, samples, BELL_BLOCK_FRAMES);
    for (int i = 0; i < 7; i++)
        assert_near(samples[i], expected[i], 1e-7);
}

static void distortion_follows_its_centred_curve(void **state) {
    (void)state;
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_DISTORTION);
    options.oversampling = 1;
    fill_with_sine(input, FRAMES, 0.01, 1.5);
    memcpy(output, input, sizeof output);
    effect_rig_once(&options, output, FRAMES);
    assert_near(output[0], 0, 0);
    for (int i = 0; i < FRAMES; i++) {
        const double x = fmax(-1, fmin(input[i], 1));
        assert_near(output[i], 53 * x * (PI / 9) / (PI + 50 * fabs(x)), 1e-6);
    }
}

// The ninth harmonic of 4990 Hz folds to 3090 Hz at the base rate, and the nineteenth to 1190 Hz at twice it.
static void oversampling_keeps_harmonics_from_folding_back(void **state) {
    (void)state;
    double ninth_db[5], nineteenth_db[5];
    for (int factor = 1; factor <= 4; factor *= 2) {
        bell_effect_options options = bell_effect_defaults(BELL_EFFECT_DISTORTION);
        options.oversampling = (float)factor;
        fill_with_sine(output, FRAMES, 4990.0 / SECOND, 0.8);
        effect_rig_once(&options, output, FRAMES);
        ninth_db[factor] = db(amplitude_of(output + 4800, 4800, 3090.0 / SECOND));
        nineteenth_db[factor] = db(amplitude_of(output + 4800, 4800, 1190.0 / SECOND));
    }
    assert_at_most(ninth_db[2], ninth_db[1] - 60);
    assert_at_most(ninth_db[4], ninth_db[1] - 60);
    assert_at_most(nineteenth_db[4], nineteenth_db[2] - 60);
}

static void the_dry_signal_is_in_step_with_a_late_wet_one(void **state) {
    (void)state;
    for (int factor = 2; factor <= 4; factor *= 2) {
        bell_effect_options options = bell_effect_defaults(BELL_EFFECT_SHAPER);
        options.curve = (const float[]){-1, 1};
        options.curve_count = 2;
        options.oversampling = (float)factor;
        options.dry = 0.5f;
        fill_with_sine(input, FRAMES, 19000.0 / SECOND, 0.5);
        memcpy(output, input, sizeof output);
        effect_rig_once(&options, output, FRAMES);
        for (int i = 100; i < FRAMES; i++)
            assert_near(output[i], 1.5 * input[i - 32], 2e-4);
    }
}

static bell_effect_options plain_compressor(void) {
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_COMPRESSOR);
    options.threshold_db = -30;
    options.knee_db = 0;
    options.ratio = 4;
    options.makeup = 0;
    return options;
}

static void a_compressor_settles_on_its_curve_with_make_up_gain(void **state) {
    (void)state;
    bell_effect_options options = plain_compressor();
    options.knee_db = 10;
    options.makeup = 0.6f;
    const double levels_db[] = {-50, -30, -25, -20, 0, 10}, taken_db[] = {0, 0, 0.9375, 3.75, 18.75, 26.25};
    for (int i = 0; i < 6; i++) {
        fill_with(output, FRAMES, levels_db[i]);
        effect_rig_once(&options, output, FRAMES);
        assert_near(largest_of(output, LOOKAHEAD), 0, 0);
        assert_at_least(output[LOOKAHEAD], 1e-3);
        assert_near(db(output[FRAMES - 1]), levels_db[i] - taken_db[i] + 0.6 * 18.75, 1e-3);
    }
}

static void attack_and_release_are_the_times_for_10_db(void **state) {
    (void)state;
    bell_effect_options options = plain_compressor();
    options.attack_seconds = 0.02f;
    options.release_seconds = 0.05f;
    fill_with(output, FRAMES / 2, 0);
    fill_with(output + FRAMES / 2, FRAMES / 2, -40);
    effect_rig_once(&options, output, FRAMES);
    assert_near(db(output[400] / output[400 + 960]), 10, 0.01);
    assert_near(db(output[11000 + 2400] / output[11000]), 10, 0.01);
}

static void a_side_chain_sets_the_gain_of_every_channel_within_the_range(void **state) {
    (void)state;
    bell_effect_options options = plain_compressor();
    options.range_db = 12;
    options.release_seconds = 0.05f;
    effect_rig rig = {.design.channel_count = 2, .side_chain = input};
    memset(input, 0, sizeof input);
    fill_with(input + 4800, 4800, 0);
    fill_with(output, 2 * FRAMES, -6);
    effect_rig_open(&rig, &options);
    effect_rig_run(&rig, output, FRAMES);
    effect_rig_close(&rig);
    for (int start = 0; start <= FRAMES; start += FRAMES) {
        assert_near(db(output[start + 4700]), -6, 1e-4);
        assert_near(db(output[start + 9000]), -18, 1e-4);
        assert_near(db(output[start + FRAMES - 1]), -6, 1e-4);
    }
}

// Sixteen points a frame, from a Hann-windowed sinc eight times as long as the limiter's own filter.
static double true_peak(const float *samples, int count) {
    enum {
        POINTS = 16,
        REACH = 128
    };
    static double taps[POINTS][2 * REACH];
    for (int point = 1; point < POINTS; point++)
        for (int i = 0; i < 2 * REACH; i++) {
            const double distance = PI * (i + 1 - REACH - (double)point / POINTS);
            taps[point][i] = sin(distance) / distance * (0.5 + 0.5 * cos(distance / REACH));
        }
    const double sample_peak = largest_of(samples, count);
    double peak = sample_peak;
    for (int frame = REACH; frame < count - REACH; frame++) {
        if (fabsf(samples[frame]) + fabsf(samples[frame + 1]) < 0.5 * sample_peak)
            continue;
        for (int point = 1; point < POINTS; point++) {
            double sum = 0;
            for (int i = 0; i < 2 * REACH; i++)
                sum += taps[point][i] * samples[frame + 1 - REACH + i];
            peak = fmax(peak, fabs(sum));
        }
    }
    return peak;
}

enum {
    HARD_SIGNALS = 7,
    HARD_FRAMES = 3840
};

static float hard_signal(int kind, int frame, float noise) {
    switch (kind) {
    case 0: // Every sample is 3 dB under the crest.
        return (float)sin(PI / 2 * frame + PI / 4);
    case 1:
        return noise;
    case 2:
        return noise > 0 ? 1 : -1;
    case 3: // Bursts out of near silence.
        return frame % 900 > 700 ? noise : 0.001f * noise;
    case 4:
        return frame % 500 > 497 ? 1 : 0;
    case 5: // A sweep up to 0.45 of the rate.
        return (float)sin(PI * 0.45 * frame * frame / HARD_FRAMES);
    default:
        return frame % 74 < 37 ? 1 : -1;
    }
}

static void a_limiter_holds_its_ceiling_between_samples(void **state) {
    (void)state;
    for (int trial = 0; trial < 3 * HARD_SIGNALS; trial++) {
        const int setting = trial / HARD_SIGNALS;
        bell_effect_options options = bell_effect_defaults(BELL_EFFECT_LIMITER);
        options.lookahead_seconds = (float[]){0.003f, 0, 0.01f}[setting];
        options.release_seconds = (float[]){0.1f, 0, 0.01f}[setting];
        fill_with_noise(output, HARD_FRAMES, trial, 1);
        for (int i = 0; i < HARD_FRAMES; i++)
            output[i] = (float[]){2, 10, 300}[setting] * hard_signal(trial % HARD_SIGNALS, i, output[i]);
        effect_rig_once(&options, output, HARD_FRAMES);
        assert_between(db(true_peak(output, HARD_FRAMES)), -3, -1);
    }
}

static void a_limiter_only_delays_what_is_under_its_ceiling(void **state) {
    (void)state;
    const bell_effect_options options = bell_effect_defaults(BELL_EFFECT_LIMITER);
    fill_with_sine(input, FRAMES, 997.0 / SECOND, 0.88);
    memcpy(output, input, sizeof output);
    effect_rig_once(&options, output, FRAMES);
    assert_memory_equal(output + 176, input, (FRAMES - 176) * sizeof(float));
}

static void a_limiter_brings_a_loud_tone_to_its_ceiling_without_distortion(void **state) {
    (void)state;
    const bell_effect_options options = bell_effect_defaults(BELL_EFFECT_LIMITER);
    fill_with_sine(output, FRAMES, 1000.0 / SECOND, 4);
    effect_rig_once(&options, output, FRAMES);
    assert_between(db(amplitude_of(output + 9600, 4800, 1000.0 / SECOND)), -1.05, -1);
    assert_at_most(db(amplitude_of(output + 9600, 4800, 3000.0 / SECOND)), -100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shaper_interpolates_its_table_and_holds_the_ends),
        cmocka_unit_test(distortion_follows_its_centred_curve),
        cmocka_unit_test(oversampling_keeps_harmonics_from_folding_back),
        cmocka_unit_test(the_dry_signal_is_in_step_with_a_late_wet_one),
        cmocka_unit_test(a_compressor_settles_on_its_curve_with_make_up_gain),
        cmocka_unit_test(attack_and_release_are_the_times_for_10_db),
        cmocka_unit_test(a_side_chain_sets_the_gain_of_every_channel_within_the_range),
        cmocka_unit_test(a_limiter_holds_its_ceiling_between_samples),
        cmocka_unit_test(a_limiter_only_delays_what_is_under_its_ceiling),
        cmocka_unit_test(a_limiter_brings_a_loud_tone_to_its_ceiling_without_distortion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

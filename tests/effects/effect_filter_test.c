// The linear effects against their formulas: biquads, IIR, pan, delay, convolution and reverb.
#include "base/random.h"
#include "support/effect_rig.h"
#include "support/test.h"

enum {
    FRAMES = 9600,
    SECOND = 48000
};

static float input[2 * FRAMES], output[2 * FRAMES];

static void feed_noise(void) {
    fill_with_noise(input, 2 * FRAMES, 1, 0.5f);
    memcpy(output, input, sizeof output);
}

typedef struct coefficients {
    double b[3], a[3];
} coefficients;

// As printed in the Audio EQ Cookbook.
static coefficients cookbook(const bell_effect_options *options, uint32_t rate) {
    const double w = 2 * PI * options->frequency_hz / rate, c = cos(w), alpha = sin(w) / (2 * options->q);
    const double A = pow(10, options->gain_db / 40.0), s = sqrt(2 * A) * sin(w), p = A + 1, m = A - 1;
    switch (options->type) {
    case BELL_EFFECT_LOWPASS:
        return (coefficients){{(1 - c) / 2, 1 - c, (1 - c) / 2}, {1 + alpha, -2 * c, 1 - alpha}};
    case BELL_EFFECT_HIGHPASS:
        return (coefficients){{(1 + c) / 2, -1 - c, (1 + c) / 2}, {1 + alpha, -2 * c, 1 - alpha}};
    case BELL_EFFECT_BANDPASS:
        return (coefficients){{alpha, 0, -alpha}, {1 + alpha, -2 * c, 1 - alpha}};
    case BELL_EFFECT_NOTCH:
        return (coefficients){{1, -2 * c, 1}, {1 + alpha, -2 * c, 1 - alpha}};
    case BELL_EFFECT_ALLPASS:
        return (coefficients){{1 - alpha, -2 * c, 1 + alpha}, {1 + alpha, -2 * c, 1 - alpha}};
    case BELL_EFFECT_PEAKING:
        return (coefficients){{1 + alpha * A, -2 * c, 1 - alpha * A}, {1 + alpha / A, -2 * c, 1 - alpha / A}};
    case BELL_EFFECT_LOWSHELF:
        return (coefficients){{A * (p - m * c + s), 2 * A * (m - p * c), A * (p - m * c - s)},
                              {p + m * c + s, -2 * (m + p * c), p + m * c - s}};
    default:
        return (coefficients){{A * (p + m * c + s), -2 * A * (m + p * c), A * (p + m * c - s)},
                              {p - m * c + s, 2 * (m - p * c), p - m * c - s}};
    }
}

static void assert_filtered_by(coefficients k, const float *in, const float *out) {
    double x1 = 0, x2 = 0, y1 = 0, y2 = 0, error = 0;
    for (int i = 0; i < FRAMES; i++) {
        const double y = (k.b[0] * in[i] + k.b[1] * x1 + k.b[2] * x2 - k.a[1] * y1 - k.a[2] * y2) / k.a[0];
        x2 = x1, x1 = in[i], y2 = y1, y1 = y;
        error = fmax(error, fabs(y - out[i]));
    }
    assert_at_most(error, 3e-7 * largest_of(out, FRAMES));
}

static void biquads_match_the_cookbook_at_any_rate(void **state) {
    (void)state;
    random_source random = {7};
    for (int trial = 0; trial < 160; trial++) {
        effect_rig rig = {
            .design = {.rate = (uint32_t[]){8000, 44100, 192000}[trial % 3], .channel_count = 2}};
        bell_effect_options options = bell_effect_defaults(BELL_EFFECT_LOWPASS + trial % 8);
        options.frequency_hz = 20 * powf(0.49f * rig.design.rate / 20, bell_random_between(&random, 0, 1));
        options.q = powf(10, bell_random_between(&random, -1.2f, 2));
        options.gain_db = bell_random_between(&random, -48, 48);
        feed_noise();
        effect_rig_open(&rig, &options);
        effect_rig_run(&rig, output, FRAMES);
        effect_rig_close(&rig);
        assert_filtered_by(cookbook(&options, rig.design.rate), input, output);
        assert_filtered_by(cookbook(&options, rig.design.rate), input + FRAMES, output + FRAMES);
    }
}

static void a_biquad_at_the_end_of_its_range_is_a_plain_gain(void **state) {
    (void)state;
    const float frequencies[] = {0, 30000, 1000}, qs[] = {1, 1, 0};
    const double gains[3][8] = {{0, 1, 0, 1, 1, 1, 1, 10}, {1, 0, 0, 1, 1, 1, 10, 1}, {0, 0, 1, 0, -1, 10}};
    for (int end = 0; end < 3; end++)
        for (int type = 0; type < (end == 2 ? 6 : 8); type++) {
            bell_effect_options options = bell_effect_defaults(BELL_EFFECT_LOWPASS + type);
            options.frequency_hz = frequencies[end];
            options.q = qs[end];
            options.gain_db = 20;
            feed_noise();
            effect_rig_once(&options, output, FRAMES);
            assert_filtered_by((coefficients){{gains[end][type]}, {1}}, input, output);
        }
}

static void a_resonant_filter_stays_bounded_under_wild_sweeps(void **state) {
    (void)state;
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_LOWPASS);
    options.q = 10;
    effect_rig rig = {0};
    effect_rig_open(&rig, &options);
    random_source random = {3};
    for (int block = 0; block < 2000; block++) {
        const float target = block % 7 ? powf(30000, bell_random_between(&random, 0, 1)) : 0;
        bell_effect_ramp(rig.state, BELL_PARAMETER_FREQUENCY, target, bell_random_below(&random, 200));
        fill_with_noise(output, BELL_BLOCK_FRAMES, block, 0.5f);
        effect_rig_run(&rig, output, BELL_BLOCK_FRAMES);
        assert_at_most(largest_of(output, BELL_BLOCK_FRAMES), 0.5 * options.q * 2);
    }
    effect_rig_close(&rig);
}

static void an_iir_filter_follows_its_difference_equation(void **state) {
    (void)state;
    const coefficients k = {{0.5, 0.3, 0.1}, {2.5, -4.1574579, 2.025}};
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_IIR);
    options.numerator = k.b;
    options.denominator = k.a;
    options.numerator_count = options.denominator_count = 3;
    feed_noise();
    effect_rig_once(&options, output, FRAMES);
    assert_filtered_by(k, input, output);
}

static void pan_places_mono_and_shares_the_far_side_of_stereo(void **state) {
    (void)state;
    for (int is_mono = 0; is_mono < 2; is_mono++) {
        bell_effect_options options = bell_effect_defaults(BELL_EFFECT_PAN);
        options.pan = 0.3f;
        effect_rig rig = {.design = {.channel_count = 2, .is_spread_mono = is_mono}};
        feed_noise();
        effect_rig_open(&rig, &options);
        effect_rig_run(&rig, output, FRAMES);
        effect_rig_close(&rig);
        const double angle = (is_mono ? 0.65 : 0.3) * PI / 2;
        for (int i = 0; i < FRAMES; i++) {
            const double left = input[i], right = input[FRAMES + i];
            assert_near(output[i], left * cos(angle), 1e-6);
            assert_near(output[FRAMES + i], is_mono ? right * sin(angle) : right + left * sin(angle), 1e-6);
        }
    }
}

static void echo_n_comes_after_n_delays_with_the_feedback_n_minus_one_times(void **state) {
    (void)state;
    const int delays[] = {1, 48, 127, 128, 4800};
    for (int trial = 0; trial < 5; trial++) {
        bell_effect_options options = bell_effect_defaults(BELL_EFFECT_DELAY);
        options.time_seconds = (float)delays[trial] / SECOND;
        options.max_time_seconds = 0;
        options.feedback = -0.8f;
        memset(output, 0, sizeof output);
        output[0] = 1;
        effect_rig_once(&options, output, 2 * FRAMES);
        assert_near(output[0], 1, 0);
        for (int i = 1; i < 2 * FRAMES; i++) {
            const int echo = i / delays[trial];
            assert_near(output[i], i % delays[trial] ? 0 : 0.5 * pow(-0.8, echo - 1), 1e-7);
        }
    }
}

static void a_delay_between_frames_is_interpolated(void **state) {
    (void)state;
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_DELAY);
    options.time_seconds = 200.25f / SECOND;
    memset(output, 0, sizeof output);
    output[0] = 1;
    effect_rig_once(&options, output, FRAMES);
    assert_near(output[200], 0.5 * 0.75, 1e-5);
    assert_near(output[201], 0.5 * 0.25, 1e-5);
}

static void convolution_is_the_direct_sum_scaled_as_web_audio_does(void **state) {
    (void)state;
    enum {
        TAPS = 300
    };
    float response[2 * TAPS];
    fill_with_noise(response, 2 * TAPS, 5, 0.2f);
    double energy = 0;
    for (int i = 0; i < 2 * TAPS; i++)
        energy += response[i] * response[i];
    for (bell_bool normalize = 0; normalize < 2; normalize++) {
        bell_effect_options options = bell_effect_defaults(BELL_EFFECT_CONVOLUTION);
        options.normalize = normalize;
        effect_rig rig = {.design = {.channel_count = 2, .response = {response, 2, TAPS, SECOND, 0}}};
        feed_noise();
        effect_rig_open(&rig, &options);
        effect_rig_run(&rig, output, FRAMES);
        effect_rig_close(&rig);
        const double gain = normalize ? 0.00125 / sqrt(energy / (2 * TAPS)) * 44100 / SECOND : 1;
        for (int i = 0; i < 2 * FRAMES; i += 7) {
            double sum = 0;
            for (int tap = 0; tap < TAPS && tap <= i % FRAMES; tap++)
                sum += response[i / FRAMES * TAPS + tap] * input[i - tap];
            assert_near(output[i], gain * sum, gain * 1e-5);
        }
    }
}

static void a_response_at_another_rate_keeps_its_timing_and_gain(void **state) {
    (void)state;
    static float response[2000];
    for (uint32_t rate = 16000; rate <= 96000; rate += 40000) {
        memset(response, 0, sizeof response);
        response[rate / 100] = 0.5f;
        bell_effect_options options = bell_effect_defaults(BELL_EFFECT_CONVOLUTION);
        options.normalize = false;
        effect_rig rig = {.design = {.response = {response, 1, 2000, rate, 0}}};
        fill_with_sine(input, FRAMES, 1030.0 / SECOND, 1);
        memcpy(output, input, sizeof output);
        effect_rig_open(&rig, &options);
        effect_rig_run(&rig, output, FRAMES);
        effect_rig_close(&rig);
        for (int i = 1000; i < FRAMES; i++)
            assert_near(output[i], 0.5 * input[i - SECOND / 100], 1e-3);
    }
}

// One second of a stereo reverb's wet response.
static float *reverb_response(bell_effect_options options, uint32_t rate) {
    float *response = calloc(2 * (size_t)rate, sizeof(float));
    options.wet = 1;
    options.dry = 0;
    effect_rig rig = {.design = {.rate = rate, .channel_count = 2}};
    response[0] = response[rate] = 1;
    effect_rig_open(&rig, &options);
    effect_rig_run(&rig, response, rate);
    effect_rig_close(&rig);
    return response;
}

static double product_of(const float *a, const float *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (double)a[i] * b[i];
    return sum;
}

static double energy_db(const float *samples, size_t count) {
    return 10 * log10(product_of(samples, samples, count));
}

static void a_reverb_starts_after_its_pre_delay_and_falls_60_db_in_its_decay(void **state) {
    (void)state;
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_REVERB);
    options.decay_seconds = 0.8f;
    options.pre_delay_seconds = 0.05f;
    options.damping = 0;
    float *left = reverb_response(options, SECOND), *right = left + SECOND;
    assert_at_most(largest_of(left, 2400), 1e-8);
    assert_at_least(largest_of(left + 2400, 10), 1e-3);
    assert_near(energy_db(left + 2400, 4800) - energy_db(left + 2400 + 19200, 4800), 30, 0.5);
    assert_near(product_of(left, right, SECOND) / product_of(left, left, SECOND), 0, 0.05);
    free(left);
}

// A one-pole low-pass leaves neighbouring samples of noise correlated by exp(-2 pi cutoff / rate).
static void damping_slides_the_tails_cutoff_down_to_250_hz(void **state) {
    (void)state;
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_REVERB);
    options.decay_seconds = 1;
    options.pre_delay_seconds = 0;
    options.damping = 1;
    float *response = reverb_response(options, SECOND);
    for (int start = 0; start < SECOND - 2400; start += 9600) {
        const float *part = response + start;
        const double cutoff_hz = 16000 * pow(250 / 16000.0, (start + 1200.0) / SECOND);
        assert_near(product_of(part, part + 1, 2400) / product_of(part, part, 2400),
                    exp(-2 * PI * cutoff_hz / SECOND), 0.05);
    }
    free(response);
}

static void a_shaped_reverb_follows_its_exponent_and_is_as_loud_at_any_rate(void **state) {
    (void)state;
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_SHAPED_REVERB);
    options.length_seconds = 0.5f;
    options.exponent = 3;
    for (uint32_t rate = 16000; rate <= 192000; rate += 176000) {
        float *response = reverb_response(options, rate);
        // The square of (1 - t)^3 has 2^-7 of its area in the second half.
        assert_near(energy_db(response + rate / 4, rate / 4) - energy_db(response, rate), -70 * log10(2),
                    0.7);
        assert_near(energy_db(response, rate), -15, 0.05);
        assert_at_most(largest_of(response + rate / 2, rate / 2), 1e-8);
        free(response);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(biquads_match_the_cookbook_at_any_rate),
        cmocka_unit_test(a_biquad_at_the_end_of_its_range_is_a_plain_gain),
        cmocka_unit_test(a_resonant_filter_stays_bounded_under_wild_sweeps),
        cmocka_unit_test(an_iir_filter_follows_its_difference_equation),
        cmocka_unit_test(pan_places_mono_and_shares_the_far_side_of_stereo),
        cmocka_unit_test(echo_n_comes_after_n_delays_with_the_feedback_n_minus_one_times),
        cmocka_unit_test(a_delay_between_frames_is_interpolated),
        cmocka_unit_test(convolution_is_the_direct_sum_scaled_as_web_audio_does),
        cmocka_unit_test(a_response_at_another_rate_keeps_its_timing_and_gain),
        cmocka_unit_test(a_reverb_starts_after_its_pre_delay_and_falls_60_db_in_its_decay),
        cmocka_unit_test(damping_slides_the_tails_cutoff_down_to_250_hz),
        cmocka_unit_test(a_shaped_reverb_follows_its_exponent_and_is_as_loud_at_any_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

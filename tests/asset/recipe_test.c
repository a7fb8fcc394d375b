// Recipes, against the formulas that describe them.
#include "support/test.h"

#include <bellcote/recipe.h>

enum {
    RATE = 48000
};

static float samples[4 * RATE];

static uint32_t render(bell_recipe recipe, bell_recipe_form form) {
    uint32_t frame_count;
    assert_ok(bell_recipe_measure(&recipe, form, &frame_count, NULL));
    assert_ok(bell_recipe_render(&recipe, form, samples, 4 * RATE, NULL));
    return frame_count;
}

static uint32_t render_layer(bell_layer layer) {
    return render(bell_recipe_of(&layer, 1), BELL_RECIPE_ONE_SHOT);
}

static bell_layer held(bell_wave wave, float hz, float seconds) {
    bell_layer layer = bell_bleep(wave, hz, BELL_STEADY, 0.5f, seconds);
    layer.decay = BELL_DECAY_NONE;
    return layer;
}

static double amplitude_at(double hz, uint32_t from, uint32_t to) {
    double real = 0, imaginary = 0;
    for (uint32_t i = from; i < to; i++) {
        real += samples[i] * cos(2 * PI * hz * i / RATE);
        imaginary += samples[i] * sin(2 * PI * hz * i / RATE);
    }
    return 2 * hypot(real, imaginary) / (to - from);
}

static double power(uint32_t frame_count) {
    double sum = 0;
    for (uint32_t i = 0; i < frame_count; i++)
        sum += (double)samples[i] * samples[i];
    return sum / frame_count;
}

static void a_bleep_sweeps_linearly_and_falls_exponentially(void **state) {
    (void)state;
    assert_int_equal(render_layer(bell_bleep(BELL_WAVE_SINE, 440, 1760, 0.5f, 0.25f)), RATE / 4);
    for (uint32_t i = 0; i < RATE / 4; i++) {
        const double t = (double)i / RATE, cycles = 440 * t + 1320 / 0.25 * t * t / 2;
        assert_near(samples[i], 0.5 * pow(0.0001 / 0.5, t / 0.25) * sin(2 * PI * cycles), 1e-6);
    }
    assert_true(samples[RATE / 4] == 0);
}

static void a_layer_waits_rises_and_falls_by_its_power(void **state) {
    (void)state;
    for (int halves = 2; halves <= 5; halves++) {
        bell_layer layer = bell_layer_defaults();
        layer.start_hz = 400;
        layer.end_hz = 1600;
        layer.delay_seconds = 0.05f;
        layer.decay_power = (float)halves / 2;
        assert_int_equal(render_layer(layer), 2400 + 4800);
        assert_true(power(2400) == 0);
        for (uint32_t i = 0; i < 4800; i++) {
            const double cycles = 400 * 0.1 * (pow(4, i / 4800.0) - 1) / log(4);
            const double level = i < 192 ? i / 192.0 : pow(1 - (i - 192) / 4608.0, halves / 2.0);
            assert_near(samples[2400 + i], 0.2 * level * sin(2 * PI * cycles), 2e-6);
        }
    }
}

static void a_linear_decay_and_a_sweep_to_zero_follow_their_lines(void **state) {
    (void)state;
    bell_layer layer = bell_bleep(BELL_WAVE_SINE, 900, 0, 0.5f, 0.1f);
    layer.decay = BELL_DECAY_LINEAR;
    render_layer(layer);
    for (uint32_t i = 0; i < 4800; i++) {
        const double u = i / 4800.0;
        assert_near(samples[i], 0.5 * (1 - u) * sin(2 * PI * 90 * (u - u * u / 2)), 1e-6);
    }
}

static void waves_have_their_fourier_series(void **state) {
    (void)state;
    bell_layer pulse = held(BELL_WAVE_SQUARE, 200, 0.1f);
    pulse.duty = 0.25f;
    for (int n = 1; n <= 5; n++) {
        const struct {
            bell_layer layer;
            double amplitude;
        } cases[] = {
            {held(BELL_WAVE_SQUARE, 200, 0.1f), n % 2 * 4 / (PI * n)},
            {held(BELL_WAVE_TRIANGLE, 200, 0.1f), n % 2 * 8 / (PI * PI * n * n)},
            {held(BELL_WAVE_SAW, 200, 0.1f), 2 / (PI * n)},
            {pulse, 4 / (PI * n) * fabs(sin(PI * n / 4))},
        };
        for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
            render_layer(cases[i].layer);
            assert_near(amplitude_at(200 * n, 0, 4800), 0.5 * cases[i].amplitude, 3e-4);
        }
    }
}

// Without band-limiting these are -20, -17 and -53 dB.
static void aliases_below_half_the_band_are_faint(void **state) {
    (void)state;
    const bell_wave waves[] = {BELL_WAVE_SQUARE, BELL_WAVE_SAW, BELL_WAVE_TRIANGLE};
    const double ceilings_db[] = {-48, -45, -75};
    for (int i = 0; i < 3; i++) {
        render_layer(held(waves[i], 1230, 0.1f));
        double aliased = 0;
        for (int hz = 10; hz <= 12000; hz += 10)
            aliased += hz % 1230 ? pow(amplitude_at(hz, 0, 4800), 2) : 0;
        assert_at_most(10 * log10(aliased / pow(amplitude_at(1230, 0, 4800), 2)), ceilings_db[i]);
    }
    render_layer(held(BELL_WAVE_SAW, 30000, 0.1f));
    assert_true(power(4800) == 0);
}

static void swept_filters_are_one_pole(void **state) {
    (void)state;
    static float dry[4800];
    bell_layer layer = held(BELL_WAVE_NOISE, 0, 0.1f);
    render_layer(layer);
    memcpy(dry, samples, sizeof dry);
    layer.lowpass_start_hz = 4000;
    layer.lowpass_end_hz = 800;
    layer.highpass_start_hz = 100;
    layer.highpass_end_hz = 300;
    render_layer(layer);
    double low = 0, rumble = 0;
    for (uint32_t i = 0; i < 4800; i++) {
        low += (1 - exp(-2 * PI * 4000 * pow(0.2, i / 4800.0) / RATE)) * (dry[i] - low);
        rumble += (1 - exp(-2 * PI * 100 * pow(3, i / 4800.0) / RATE)) * (low - rumble);
        assert_near(samples[i], low - rumble, 1e-6);
    }
}

static void noise_is_white_or_held_and_follows_its_seed(void **state) {
    (void)state;
    const bell_layer white[] = {held(BELL_WAVE_NOISE, 0, 1), held(BELL_WAVE_NOISE, 0, 1)};
    render_layer(white[0]);
    const float first = samples[0];
    double correlation = 0;
    for (uint32_t i = 1; i < RATE; i++)
        correlation += samples[i] * samples[i - 1] / RATE;
    assert_near(power(RATE), 0.25 / 3, 0.002);
    assert_near(correlation, 0, 0.002);

    bell_recipe recipe = bell_recipe_of(white, 1);
    render(recipe, BELL_RECIPE_ONE_SHOT);
    assert_true(samples[0] == first);
    recipe.seed = 1;
    render(recipe, BELL_RECIPE_ONE_SHOT);
    assert_true(samples[0] != first);
    // Two layers add in power, not in amplitude, and are then scaled from a peak near 1.
    render(bell_recipe_of(white, 2), BELL_RECIPE_ONE_SHOT);
    assert_near(power(RATE), 0.95 * 0.95 * 0.5 / 3, 0.005);

    render_layer(held(BELL_WAVE_NOISE, 750, 1));
    for (uint32_t i = 1; i < RATE; i++)
        assert_true((samples[i] != samples[i - 1]) == (i % 64 == 0));
}

static void a_loud_recipe_is_scaled_down_rather_than_clipped(void **state) {
    (void)state;
    bell_layer layers[BELL_MAX_LAYERS];
    for (int i = 0; i < BELL_MAX_LAYERS; i++) {
        layers[i] = held(BELL_WAVE_SINE, 1000, 0.01f);
        layers[i].gain = 1000;
    }
    render(bell_recipe_of(layers, BELL_MAX_LAYERS), BELL_RECIPE_ONE_SHOT);
    for (uint32_t i = 0; i < 480; i++) {
        assert_near(samples[i], 0.95 * sin(2 * PI * i / 48), 2e-6);
        assert_at_most(fabsf(samples[i]), BELL_RECIPE_PEAK);
    }
}

static void a_drone_closes_on_itself_at_its_starting_pitch(void **state) {
    (void)state;
    const float pitches[] = {1, 27.5f, 110.37f, 440, 3520.77f};
    for (size_t n = 0; n < sizeof pitches / sizeof *pitches; n++) {
        const bell_layer layer = bell_bleep(BELL_WAVE_SINE, pitches[n], 50, 0.3f, 0.05f);
        const uint32_t length = render(bell_recipe_of(&layer, 1), BELL_RECIPE_DRONE);
        const double cycles = round((double)pitches[n] * length / RATE);
        assert_near(cycles * RATE / length, pitches[n], 0.001);
        for (uint32_t i = 0; i < length; i++)
            assert_near(samples[i], 0.3 * sin(2 * PI * cycles * i / length), 1e-6);
    }
}

// A filter that entered the loop empty would leave a transient, which no sum of the two tones has.
static void a_filtered_drone_of_two_tones_has_nothing_else_in_it(void **state) {
    (void)state;
    bell_layer layers[] = {held(BELL_WAVE_SINE, 55.3f, 1), held(BELL_WAVE_SINE, 82.41f, 1)};
    layers[0].lowpass_start_hz = 20;
    layers[1].highpass_start_hz = 2;
    const uint32_t length = render(bell_recipe_of(layers, 2), BELL_RECIPE_DRONE);
    double tones = 0;
    for (int i = 0; i < 2; i++) {
        const double hz = round((double)layers[i].start_hz * length / RATE) * RATE / length;
        assert_near(hz, layers[i].start_hz, 0.01);
        tones += pow(amplitude_at(hz, 0, length), 2) / 2;
    }
    assert_near(power(length) / tones, 1, 1e-9);
}

static void a_recipe_may_name_its_rate(void **state) {
    (void)state;
    const bell_layer layer = held(BELL_WAVE_SINE, 441, 1);
    bell_recipe recipe = bell_recipe_of(&layer, 1);
    recipe.sample_rate = 22050;
    assert_int_equal(render(recipe, BELL_RECIPE_ONE_SHOT), 22050);
    assert_near(samples[20010], 0.5 * sin(2 * PI * 10 / 50), 1e-6);
}

static void bad_recipes_are_refused_by_layer_and_field(void **state) {
    (void)state;
    bell_error error;
    bell_layer layers[2] = {bell_layer_defaults()};
    bell_recipe recipe = bell_recipe_of(layers, 2);
    const float bad[] = {NAN, INFINITY, -2, 1e6f};
    for (size_t offset = sizeof(uint32_t); offset < sizeof(bell_layer); offset += sizeof(float)) {
        for (int i = 0; i < 4; i++) {
            layers[1] = layers[0];
            memcpy((char *)&layers[1] + offset, &bad[i], sizeof(float));
            assert_result(bell_recipe_measure(&recipe, BELL_RECIPE_ONE_SHOT, NULL, &error),
                          BELL_ERROR_ARGUMENT);
            assert_contains(error.message, "layers[1]: ");
        }
    }
    layers[1] = layers[0];
    layers[1].end_hz = 0;
    assert_result(bell_recipe_measure(&recipe, BELL_RECIPE_ONE_SHOT, NULL, &error), BELL_ERROR_ARGUMENT);
    assert_contains(error.message, "end_hz is 0");
    recipe.layer_count = 1;
    assert_result(bell_recipe_render(&recipe, BELL_RECIPE_ONE_SHOT, samples, 4799, &error),
                  BELL_ERROR_ARGUMENT);
    assert_contains(error.message, "4800 frames");
    recipe.layer_count = BELL_MAX_LAYERS + 1;
    assert_result(bell_recipe_measure(&recipe, BELL_RECIPE_ONE_SHOT, NULL, &error), BELL_ERROR_ARGUMENT);
    assert_result(bell_recipe_measure(NULL, BELL_RECIPE_ONE_SHOT, NULL, NULL), BELL_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bleep_sweeps_linearly_and_falls_exponentially),
        cmocka_unit_test(a_layer_waits_rises_and_falls_by_its_power),
        cmocka_unit_test(a_linear_decay_and_a_sweep_to_zero_follow_their_lines),
        cmocka_unit_test(waves_have_their_fourier_series),
        cmocka_unit_test(aliases_below_half_the_band_are_faint),
        cmocka_unit_test(swept_filters_are_one_pole),
        cmocka_unit_test(noise_is_white_or_held_and_follows_its_seed),
        cmocka_unit_test(a_loud_recipe_is_scaled_down_rather_than_clipped),
        cmocka_unit_test(a_drone_closes_on_itself_at_its_starting_pitch),
        cmocka_unit_test(a_filtered_drone_of_two_tones_has_nothing_else_in_it),
        cmocka_unit_test(a_recipe_may_name_its_rate),
        cmocka_unit_test(bad_recipes_are_refused_by_layer_and_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

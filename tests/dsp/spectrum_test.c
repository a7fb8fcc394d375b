// The spectrum and its bands against tones and clicks.
#include "support/aligned.h"
#include "support/test.h"

#include "base/memory.h"
#include "dsp/analysis/spectrum.h"

enum {
    RATE = 48000,
    POINTS = 4096,
    BANDS = 10
};

/// Octaves from 20 Hz, where a level is 1 + dB / 60.
static const band_layout OCTAVES = {
    .band_count = BANDS, .low_hz = 20, .high_hz = 20480, .floor_db = -60, .ceiling_db = 0};

static spectrum *open_spectrum(uint32_t point_count) {
    const size_t byte_count = bell_spectrum_bytes(point_count);
    return bell_spectrum_init(memset(aligned_take(BELL_ALIGNMENT, byte_count), 0xFF, byte_count),
                              point_count);
}

static void update(spectrum *analyser, const float *samples, uint64_t end_frame, float smoothing) {
    kernel_table kernels;
    bell_kernels_init(&kernels, BELL_ISA_BEST);
    bell_spectrum_update(analyser, &kernels, samples, end_frame, smoothing);
}

static void hear_tone(spectrum *analyser, double hz, double amplitude, uint64_t end_frame, float smoothing) {
    float samples[POINTS];
    for (uint32_t i = 0; i < POINTS; i++)
        samples[i] = (float)(amplitude * sin(2 * PI * hz * i / RATE));
    update(analyser, samples, end_frame, smoothing);
}

static float bin_db(const spectrum *analyser, uint32_t bin) {
    float bins_db[POINTS / 2];
    bell_spectrum_read_db(analyser, bins_db);
    return bins_db[bin];
}

static void a_smoothed_tone_fades_to_minus_infinity(void **state) {
    (void)state;
    spectrum *analyser = open_spectrum(POINTS);
    assert_true(bin_db(analyser, 256) == -INFINITY);
    hear_tone(analyser, 3000, 1, 0, 0);
    assert_near(bin_db(analyser, 256), 20 * log10(0.21), 1e-4);
    hear_tone(analyser, 3000, 0, 1, 0.8f);
    assert_near(bin_db(analyser, 256), 20 * log10(0.21 * 0.8), 1e-4);
    for (uint64_t frame = 2; frame < 200; frame++)
        hear_tone(analyser, 3000, 0, frame, 0.8f);
    assert_true(bin_db(analyser, 256) == -INFINITY);
    aligned_give_back(analyser);
}

static void it_recovers_from_nan_and_overflow(void **state) {
    (void)state;
    spectrum *analyser = open_spectrum(POINTS);
    hear_tone(analyser, 3000, NAN, 1, 0.5f);
    hear_tone(analyser, 3000, 1e38, 2, 0.5f);
    hear_tone(analyser, 3000, 1, 3, 0.5f);
    assert_near(bin_db(analyser, 256), 20 * log10(0.21 * 0.5), 1e-4);
    aligned_give_back(analyser);
}

static void a_tone_reads_its_level_in_its_own_band_alone(void **state) {
    (void)state;
    spectrum *analyser = open_spectrum(POINTS);
    for (uint32_t loud = 2; loud < BANDS; loud++) {
        float levels[BANDS] = {0};
        hear_tone(analyser, 30 << loud, 0.1, loud, 0);
        bell_spectrum_follow_bands(analyser, &OCTAVES, RATE, 0, levels);
        for (uint32_t band = 0; band < BANDS; band++)
            assert_near(levels[band], band == loud ? 1 - 20.0 / 60 : 0, 1e-4);
    }
    aligned_give_back(analyser);
}

static void bands_of_a_click_follow_their_width_even_under_one_bin(void **state) {
    (void)state;
    spectrum *analyser = open_spectrum(32);
    const float click[32] = {[16] = 1};
    update(analyser, click, 1, 0);
    band_layout layout = OCTAVES;
    layout.band_count = BANDS + 2;
    layout.high_hz *= 4;
    float levels[BANDS + 2] = {0};
    bell_spectrum_follow_bands(analyser, &layout, RATE, 0, levels);
    for (uint32_t band = 1; band < BANDS; band++)
        assert_near(60 * (levels[band] - levels[band - 1]), 10 * log10(2), 1e-3);
    assert_near(levels[BANDS + 1], 0, 0);
    aligned_give_back(analyser);
}

static void bands_rise_and_fall_at_their_own_rates(void **state) {
    (void)state;
    spectrum *analyser = open_spectrum(POINTS);
    band_layout layout = OCTAVES;
    layout.attack_seconds = 0.01f;
    layout.release_seconds = 0.3f;
    float levels[BANDS] = {0};
    hear_tone(analyser, 1000, 2, 1, 0);
    bell_spectrum_follow_bands(analyser, &layout, RATE, 0.02f, levels);
    assert_near(levels[5], 1 - exp(-2), 1e-6);
    hear_tone(analyser, 1000, 0, 2, 0);
    for (int step = 0; step < 3; step++)
        bell_spectrum_follow_bands(analyser, &layout, RATE, 0.1f, levels);
    assert_near(levels[5], (1 - exp(-2)) * exp(-1), 1e-6);
    bell_spectrum_follow_bands(analyser, &layout, RATE, 20, levels);
    assert_near(levels[5], 0, 0);
    aligned_give_back(analyser);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_smoothed_tone_fades_to_minus_infinity),
        cmocka_unit_test(it_recovers_from_nan_and_overflow),
        cmocka_unit_test(a_tone_reads_its_level_in_its_own_band_alone),
        cmocka_unit_test(bands_of_a_click_follow_their_width_even_under_one_bin),
        cmocka_unit_test(bands_rise_and_fall_at_their_own_rates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Holds the resamplers to formulas: gain, phase and spurs for tones at every step, and what may be read.
#include "support/aligned.h"
#include "support/test.h"

#include "base/memory.h"
#include "base/random.h"
#include "dsp/resampler.h"

#include <complex.h>

enum {
    MOST_SOURCE_FRAMES = BELL_MAX_STEP / BELL_UNIT_STEP * BELL_BLOCK_FRAMES + 2 * BELL_MAX_REACH + 1,
    OUTPUT_RATE = 48000,
};

static const double cd_step = 44100.0 / OUTPUT_RATE;

static kernel_table kernels;
static void *bank_memory;
static const sinc_bank *bank;

static int build_bank(void **state) {
    (void)state;
    bell_kernels_init(&kernels, BELL_ISA_BEST);
    bank_memory = aligned_take(BELL_ALIGNMENT, bell_sinc_bank_bytes());
    bank = bell_sinc_bank_init(bank_memory);
    return 0;
}

static int free_bank(void **state) {
    (void)state;
    aligned_give_back(bank_memory);
    return 0;
}

static resampling sinc_at(double step) {
    return bell_resampling_for(BELL_RESAMPLER_SINC, (uint64_t)(step * BELL_UNIT_STEP));
}

static double position_of(const resampling *how, uint32_t fraction, uint32_t frame) {
    return (double)(fraction + frame * how->step) / BELL_UNIT_STEP;
}

static uint32_t frames_read(const resampling *how, uint32_t fraction, uint32_t count) {
    return (uint32_t)position_of(how, fraction, count - 1) + 1 + 2 * how->reach;
}

static double db(double gain) {
    return 20 * log10(gain);
}

/// What a resampler made of a tone, relative to the tone.
typedef struct tone_response {
    double gain_db, phase_radians;
    /// Everything but the tone, summed, which bounds each single spur.
    double spurs_db;
    double total_db;
} tone_response;

/// A cosine and a sine make one turning phasor. Turned back by the formula, the output is a constant (the
/// gain) plus whatever else the resampler added, so no window or transform blurs the result.
static tone_response respond(resampling how, double cycles_per_source_frame) {
    static float cosines[MOST_SOURCE_FRAMES], sines[MOST_SOURCE_FRAMES];
    const uint32_t fraction = 0x3456789A;
    const double angle = 2 * PI * cycles_per_source_frame;
    const double complex turn = cexp(I * angle);
    double complex phasor = cexp(-I * angle * how.reach);
    for (uint32_t i = 0, count = frames_read(&how, fraction, BELL_BLOCK_FRAMES); i < count; i++) {
        cosines[i] = (float)creal(phasor);
        sines[i] = (float)cimag(phasor);
        phasor *= turn;
    }
    float real[BELL_BLOCK_FRAMES], imaginary[BELL_BLOCK_FRAMES];
    bell_resample(&kernels, bank, &how, real, cosines + how.reach, fraction, BELL_BLOCK_FRAMES);
    bell_resample(&kernels, bank, &how, imaginary, sines + how.reach, fraction, BELL_BLOCK_FRAMES);

    double complex gain = 0;
    double power = 0;
    for (uint32_t i = 0; i < BELL_BLOCK_FRAMES; i++) {
        const double complex frame =
            (real[i] + I * imaginary[i]) * cexp(-I * angle * position_of(&how, fraction, i));
        gain += frame / BELL_BLOCK_FRAMES;
        power += creal(frame * conj(frame)) / BELL_BLOCK_FRAMES;
    }
    const double spur_power = fabs(power - creal(gain * conj(gain)));
    return (tone_response){db(cabs(gain)), carg(gain), db(sqrt(spur_power)), db(sqrt(power))};
}

/// The response to a tone that has, or would have, this frequency in the output.
static tone_response respond_at_output(double step, double hertz) {
    return respond(sinc_at(step), hertz / OUTPUT_RATE / step);
}

/// Steps near both ends of each filter's range, for `number` from 0; 32 of them make an octave from 1/2.
static double range_end(int number) {
    const int edge = (number + 1) / 2;
    return ldexp(1 + edge % 16 / 16.0, edge / 16 - 1) * (number % 2 ? 0.998 : 1.002);
}

enum {
    STEP_1 = 32,
    STEP_8 = 4 * 32,
    STEP_32 = 6 * 32,
    STEP_64 = 7 * 32,
};

static void tones_in_a_cd_clip_stay_clean_at_rates_up_to_two(void **state) {
    (void)state;
    const double tones[] = {1000, 10000, 15000}, rates[] = {1, 1.5, 2};
    for (size_t tone = 0; tone < BELL_COUNT_OF(tones); tone++) {
        for (size_t rate = 0; rate < BELL_COUNT_OF(rates); rate++) {
            const tone_response response = respond(sinc_at(cd_step * rates[rate]), tones[tone] / 44100);
            const bool aliases = tones[tone] * rates[rate] > OUTPUT_RATE / 2.0;
            assert_at_most(aliases ? response.total_db : response.spurs_db, -78);
        }
    }
}

static void a_cd_clip_is_flat_to_15_khz_and_clean_to_16(void **state) {
    (void)state;
    for (int hertz = 50; hertz <= 16000; hertz += 50) {
        const tone_response response = respond_at_output(cd_step, hertz);
        assert_near(response.gain_db, 0, hertz <= 15000 ? 0.06 : 0.3);
        assert_at_most(response.spurs_db, -78);
    }
}

static void low_rate_clips_lose_their_images(void **state) {
    (void)state;
    const double rates[] = {8100, 11025, 22050};
    for (size_t rate = 0; rate < BELL_COUNT_OF(rates); rate++) {
        for (int percent = 1; percent <= 45; percent++) {
            const tone_response response = respond(sinc_at(rates[rate] / OUTPUT_RATE), percent / 100.0);
            assert_at_most(response.spurs_db, -77);
            if (percent <= 40)
                assert_near(response.gain_db, 0, 0.1);
        }
    }
}

static void the_pass_band_is_flat_clean_and_undelayed_at_every_step(void **state) {
    (void)state;
    for (int number = 0; number < STEP_32; number++) {
        const double step = range_end(number);
        for (int hertz = 1000; hertz <= 17000; hertz += 2000) {
            const tone_response response = respond_at_output(step, hertz * fmin(step, 1));
            assert_near(response.gain_db, 0, hertz <= 13000 ? 0.1 : hertz <= 15000 ? 0.6 : 2);
            assert_near(response.phase_radians, 0, 1e-4);
            assert_at_most(response.spurs_db, -76);
        }
    }
}

static void nothing_aliases_below_18_khz_at_any_step(void **state) {
    (void)state;
    for (int number = STEP_1; number < STEP_64; number++) {
        const double step = range_end(number), highest = step * OUTPUT_RATE / 2;
        // Lobes are tallest next to the edge, so the tones thin out from there.
        for (int offset = 0; 30000 + offset <= highest;
             offset += offset < 2000 && number < STEP_8 ? 200 : 500 + 2 * offset)
            assert_at_most(respond_at_output(step, 30000 + offset).total_db, -77);
    }
}

static void a_sliding_rate_hears_no_jump_between_filters(void **state) {
    (void)state;
    for (int number = 1; number < STEP_32 - 1; number += 2) {
        const resampling below = sinc_at(range_end(number)), above = sinc_at(range_end(number + 1));
        assert_int_not_equal(below.filter, above.filter);
        for (int hertz = 1000; hertz <= 15000; hertz += 2000) {
            const double cycles = hertz / (OUTPUT_RATE * fmax(range_end(number), 1));
            assert_near(respond(above, cycles).gain_db, respond(below, cycles).gain_db,
                        hertz <= 13000 ? 0.1 : 0.5);
        }
    }
}

static void each_step_has_the_taps_and_the_band_that_the_manual_gives(void **state) {
    (void)state;
    const struct {
        double step;
        uint32_t tap_count;
        double flat_hz, half_power_hz;
    } rows[] = {
        {8000.0 / OUTPUT_RATE, 32, 3200, 3600},
        {cd_step / 2, 32, 8800, 9800},
        {cd_step, 16, 15200, 18900},
        {1.13, 16, 13400, 17900},
        {cd_step * 1.5, 32, 15900, 19700},
        {2, 32, 16600, 20600},
        {4, 64, 16600, 20600},
        {32, 512, 16600, 20600},
        {64, 512, 2800, 11100},
    };
    for (size_t i = 0; i < BELL_COUNT_OF(rows); i++) {
        assert_int_equal(2 * sinc_at(rows[i].step).reach, rows[i].tap_count);
        assert_near(respond_at_output(rows[i].step, rows[i].flat_hz).gain_db, 0, 0.1);
        // The manual gives it to a tenth of a kilohertz.
        assert_at_most(-3, respond_at_output(rows[i].step, rows[i].half_power_hz - 100).gain_db);
        assert_at_most(respond_at_output(rows[i].step, rows[i].half_power_hz + 100).gain_db, -3);
    }
}

static void cubic_has_the_spurs_that_the_manual_gives(void **state) {
    (void)state;
    const resampling cubic = bell_resampling_for(BELL_RESAMPLER_CUBIC, (uint64_t)(cd_step * BELL_UNIT_STEP));
    assert_near(respond(cubic, 1000.0 / 44100).spurs_db, -89, 1);
    assert_near(respond(cubic, 10000.0 / 44100).spurs_db, -27, 1);
    assert_near(respond(cubic, 15000.0 / 44100).spurs_db, -15, 1);
}

static resampling draw_resampling(random_source *random) {
    const bell_resampler resampler =
        bell_random_below(random, 4) ? BELL_RESAMPLER_SINC : BELL_RESAMPLER_CUBIC;
    const uint64_t extremes[] = {1, BELL_UNIT_STEP / 2, BELL_UNIT_STEP, BELL_UNIT_STEP + 1, BELL_MAX_STEP};
    if (bell_random_below(random, 10) == 0)
        return bell_resampling_for(resampler, extremes[bell_random_below(random, BELL_COUNT_OF(extremes))]);
    return bell_resampling_for(resampler, (uint64_t)exp2(32.0 + bell_random_between(random, -2, 6)));
}

static void a_constant_stays_constant_whatever_lies_out_of_reach(void **state) {
    (void)state;
    static float source[MOST_SOURCE_FRAMES + 2];
    random_source random = {1};
    for (int round = 0; round < 1000; round++) {
        const resampling how = draw_resampling(&random);
        const uint32_t fraction = (uint32_t)bell_random_bits(&random);
        const uint32_t count = 1 + bell_random_below(&random, BELL_BLOCK_FRAMES);
        assert_in_range(how.reach, 1, BELL_MAX_REACH);
        const uint32_t readable = frames_read(&how, fraction, count);
        source[0] = source[readable + 1] = NAN;
        for (uint32_t i = 1; i <= readable; i++)
            source[i] = 0.5f;
        float out[BELL_BLOCK_FRAMES];
        bell_resample(&kernels, bank, &how, out, source + 1 + how.reach, fraction, count);
        for (uint32_t i = 0; i < count; i++)
            assert_near(out[i], 0.5, 5e-7);
    }
}

static const float *noise_within_reach(random_source *random) {
    static float noise[MOST_SOURCE_FRAMES];
    for (size_t i = 0; i < MOST_SOURCE_FRAMES; i++)
        noise[i] = bell_random_between(random, -1, 1);
    return noise + BELL_MAX_REACH;
}

static void splitting_a_block_changes_no_bit(void **state) {
    (void)state;
    random_source random = {2};
    const float *source = noise_within_reach(&random);
    for (int round = 0; round < 300; round++) {
        const resampling how = draw_resampling(&random);
        const uint32_t fraction = (uint32_t)bell_random_bits(&random);
        const uint32_t split = bell_random_below(&random, BELL_BLOCK_FRAMES + 1);
        const uint64_t middle = fraction + split * how.step;
        float whole[BELL_BLOCK_FRAMES], parts[BELL_BLOCK_FRAMES];
        bell_resample(&kernels, bank, &how, whole, source, fraction, BELL_BLOCK_FRAMES);
        bell_resample(&kernels, bank, &how, parts, source, fraction, split);
        bell_resample(&kernels, bank, &how, parts + split, source + (middle >> 32), (uint32_t)middle,
                      BELL_BLOCK_FRAMES - split);
        assert_memory_equal(whole, parts, sizeof whole);
    }
}

/// The Catmull-Rom kernel, as a function of distance.
static double cubic_weight(double distance) {
    const double x = fabs(distance);
    return x < 1 ? 1.5 * x * x * x - 2.5 * x * x + 1 : -0.5 * x * x * x + 2.5 * x * x - 4 * x + 2;
}

static void cubic_follows_the_catmull_rom_formula(void **state) {
    (void)state;
    random_source random = {3};
    const float *source = noise_within_reach(&random);
    for (int round = 0; round < 100; round++) {
        const resampling how = bell_resampling_for(BELL_RESAMPLER_CUBIC, draw_resampling(&random).step);
        const uint32_t fraction = (uint32_t)bell_random_bits(&random);
        float out[BELL_BLOCK_FRAMES];
        bell_resample(&kernels, bank, &how, out, source, fraction, BELL_BLOCK_FRAMES);
        for (uint32_t i = 0; i < BELL_BLOCK_FRAMES; i++) {
            const double position = position_of(&how, fraction, i);
            double expected = 0;
            for (int frame = (int)position - 1; frame <= (int)position + 2; frame++)
                expected += source[frame] * cubic_weight(frame - position);
            assert_near(out[i], expected, 1e-6);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tones_in_a_cd_clip_stay_clean_at_rates_up_to_two),
        cmocka_unit_test(a_cd_clip_is_flat_to_15_khz_and_clean_to_16),
        cmocka_unit_test(low_rate_clips_lose_their_images),
        cmocka_unit_test(the_pass_band_is_flat_clean_and_undelayed_at_every_step),
        cmocka_unit_test(nothing_aliases_below_18_khz_at_any_step),
        cmocka_unit_test(a_sliding_rate_hears_no_jump_between_filters),
        cmocka_unit_test(each_step_has_the_taps_and_the_band_that_the_manual_gives),
        cmocka_unit_test(cubic_has_the_spurs_that_the_manual_gives),
        cmocka_unit_test(a_constant_stays_constant_whatever_lies_out_of_reach),
        cmocka_unit_test(splitting_a_block_changes_no_bit),
        cmocka_unit_test(cubic_follows_the_catmull_rom_formula),
    };
    return cmocka_run_group_tests(tests, build_bank, free_bank);
}

// The loudness meter against libebur128 and the standard's own figures.
#include "support/aligned.h"
#include "support/test.h"

#include "base/memory.h"
#include "base/random.h"
#include "dsp/analysis/loudness.h"

#include "support/loudness_range.h"

#include <ebur128.h>
#include <fenv.h>

enum {
    BLOCK = BELL_BLOCK_FRAMES
};

static loudness_meter *open_meter(uint32_t rate, uint32_t channel_count) {
    return bell_loudness_init(aligned_take(BELL_ALIGNMENT, bell_loudness_bytes()), rate, channel_count);
}

/// Feeds a stereo meter at 48 kHz with a 1 kHz tone, whose loudness is its peak level.
static loudness_reading add_tone(loudness_meter *meter, double db, uint32_t seconds) {
    float tone[BLOCK + 48], block[2 * BLOCK];
    for (uint32_t i = 0; i < BELL_COUNT_OF(tone); i++)
        tone[i] = (float)(pow(10, db / 20) * sin(2 * PI * i / 48));
    for (uint32_t frame = 0; frame < seconds * 48000; frame += BLOCK) {
        memcpy(block, tone + frame % 48, BLOCK * sizeof(float));
        memcpy(block + BLOCK, block, BLOCK * sizeof(float));
        bell_loudness_add(meter, block);
    }
    return bell_loudness_read(meter);
}

static void assert_agrees(float ours, int (*read)(ebur128_state *, double *), ebur128_state *reference) {
    double theirs;
    assert_int_equal(read(reference, &theirs), EBUR128_SUCCESS);
    assert_near(fmax(ours, -120), fmax(theirs, -120), 0.1);
}

static void compare_readings(const loudness_meter *meter, ebur128_state *reference,
                             const range_meter *range) {
    const loudness_reading reading = bell_loudness_read(meter);
    assert_agrees(reading.momentary_lufs, ebur128_loudness_momentary, reference);
    assert_agrees(reading.short_term_lufs, ebur128_loudness_shortterm, reference);
    assert_agrees(reading.integrated_lufs, ebur128_loudness_global, reference);
    assert_near(reading.range_lu, range_meter_read(range), 0.1);
}

/// Passages of noise that differ in length, colour and level, some under each gate, and by channel.
static void compare_on_passages(uint32_t rate, uint32_t channel_count, uint32_t seconds) {
    ebur128_state *reference = ebur128_init(channel_count, rate, EBUR128_MODE_I | EBUR128_MODE_LRA);
    // Its own map ends at 5.1.
    static const int rear_speakers[] = {EBUR128_Mp135, EBUR128_Mm135, EBUR128_Mp090, EBUR128_Mm090};
    for (uint32_t c = 4; channel_count == 8 && c < 8; c++)
        ebur128_set_channel(reference, c, rear_speakers[c - 4]);
    loudness_meter *meter = open_meter(rate, channel_count);
    range_meter range = {.reference = reference};
    random_source random = {rate + channel_count};
    float gains[BELL_MAX_CHANNELS] = {0}, low_passed[BELL_MAX_CHANNELS] = {0}, brightness = 0;
    for (uint32_t frame = 0, passage_end = 0; frame < seconds * rate; frame += BLOCK) {
        if (frame >= passage_end) {
            passage_end += rate / 4 + bell_random_below(&random, 3 * rate);
            brightness = exp2f(bell_random_between(&random, -8, 0));
            const float db = bell_random_below(&random, 5) ? bell_random_between(&random, -35, 10) : -75;
            for (uint32_t c = 0; c < channel_count; c++)
                gains[c] = powf(10, (db + bell_random_between(&random, -12, 0)) / 20);
        }
        float planar[BELL_MAX_CHANNELS * BLOCK], interleaved[BELL_MAX_CHANNELS * BLOCK];
        for (uint32_t c = 0; c < channel_count; c++) {
            for (uint32_t i = 0; i < BLOCK; i++) {
                low_passed[c] += (bell_random_between(&random, -1, 1) - low_passed[c]) * brightness;
                planar[c * BLOCK + i] = interleaved[i * channel_count + c] = low_passed[c] * gains[c];
            }
        }
        bell_loudness_add(meter, planar);
        range_meter_add(&range, interleaved, BLOCK);
        if (bell_random_below(&random, rate / BLOCK) == 0)
            compare_readings(meter, reference, &range);
    }
    compare_readings(meter, reference, &range);
    free(range.windows);
    aligned_give_back(meter);
    ebur128_destroy(&reference);
}

static void it_agrees_with_libebur128_at_every_rate(void **state) {
    (void)state;
    static const uint32_t rates[] = {8000, 11025, 22050, 44100, 48000, 96000, 192000};
    for (size_t i = 0; i < BELL_COUNT_OF(rates); i++)
        compare_on_passages(rates[i], 1, 20);
}

static void it_agrees_with_libebur128_in_every_layout(void **state) {
    (void)state;
    static const uint32_t channel_counts[] = {2, 3, 4, 5, 6, 8};
    for (size_t i = 0; i < BELL_COUNT_OF(channel_counts); i++)
        compare_on_passages(16000, channel_counts[i], 20);
}

static void it_agrees_with_libebur128_over_ten_minutes(void **state) {
    (void)state;
    compare_on_passages(8000, 1, 600);
}

static void a_passage_that_straddles_the_gate_is_split_where_libebur128_splits_it(void **state) {
    (void)state;
    ebur128_state *reference = ebur128_init(1, 8000, EBUR128_MODE_I | EBUR128_MODE_LRA);
    loudness_meter *meter = open_meter(8000, 1);
    // The long soft passage fades by 0.001 dB a second, and itself draws the gate down through its level.
    for (uint32_t frame = 0; frame < 60 * 8000; frame += BLOCK) {
        const double gain = frame < 2 * 8000 ? 1 : pow(10, (-23 - frame / 8e6) / 20);
        float block[BLOCK];
        for (uint32_t i = 0; i < BLOCK; i++)
            block[i] = (float)(gain * sin(2 * PI * i / 8));
        bell_loudness_add(meter, block);
        ebur128_add_frames_float(reference, block, BLOCK);
        assert_agrees(bell_loudness_read(meter).integrated_lufs, ebur128_loudness_global, reference);
    }
    aligned_give_back(meter);
    ebur128_destroy(&reference);
}

static void the_gates_leave_out_quiet_passages(void **state) {
    (void)state;
    loudness_meter *meter = open_meter(48000, 2);
    assert_true(add_tone(meter, -72, 10).integrated_lufs == -INFINITY);
    add_tone(meter, -36, 10);
    add_tone(meter, -23, 60);
    add_tone(meter, -36, 10);
    const loudness_reading reading = add_tone(meter, -72, 10);
    assert_near(reading.integrated_lufs, -23, 0.1);
    assert_near(reading.momentary_lufs, -72, 0.01);
    assert_near(reading.short_term_lufs, -72, 0.01);
    aligned_give_back(meter);
}

static void the_range_of_two_levels_is_their_difference(void **state) {
    (void)state;
    loudness_meter *meter = open_meter(48000, 2);
    assert_near(add_tone(meter, -20, 20).range_lu, 0, 0.01);
    assert_near(add_tone(meter, -30, 20).range_lu, 10, 0.01);
    aligned_give_back(meter);
}

// The cases of EBU Tech 3342 that are made of tones.
static void the_range_meets_the_standards_own_cases(void **state) {
    (void)state;
    static const double cases[][6] = {{5, -20, -15}, {20, -40, -20}, {15, -50, -35, -20, -35, -50}};
    for (size_t i = 0; i < BELL_COUNT_OF(cases); i++) {
        loudness_meter *meter = open_meter(48000, 2);
        for (size_t j = 1; j < 6 && cases[i][j] < 0; j++)
            add_tone(meter, cases[i][j], 20);
        assert_near(bell_loudness_read(meter).range_lu, cases[i][0], 0.1);
        aligned_give_back(meter);
    }
}

static void levels_far_past_full_scale_are_measured(void **state) {
    (void)state;
    loudness_meter *meter = open_meter(48000, 2);
    assert_near(add_tone(meter, 700, 4).integrated_lufs, 700, 0.01);
    aligned_give_back(meter);
}

static void a_tail_reaches_silence_without_underflow(void **state) {
    (void)state;
    loudness_meter *meter = open_meter(48000, 2);
    add_tone(meter, 0, 1);
    feclearexcept(FE_UNDERFLOW);
    const loudness_reading reading = add_tone(meter, -INFINITY, 4);
    assert_false(fetestexcept(FE_UNDERFLOW));
    assert_true(reading.momentary_lufs == -INFINITY && reading.short_term_lufs == -INFINITY);
    aligned_give_back(meter);
}

static void it_recovers_from_nan(void **state) {
    (void)state;
    loudness_meter *meter = open_meter(48000, 2);
    const float block[2 * BLOCK] = {[7] = NAN, [2 * BLOCK - 1] = INFINITY};
    bell_loudness_add(meter, block);
    assert_near(add_tone(meter, -23, 4).integrated_lufs, -23, 0.01);
    aligned_give_back(meter);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_agrees_with_libebur128_at_every_rate),
        cmocka_unit_test(it_agrees_with_libebur128_in_every_layout),
        cmocka_unit_test(it_agrees_with_libebur128_over_ten_minutes),
        cmocka_unit_test(a_passage_that_straddles_the_gate_is_split_where_libebur128_splits_it),
        cmocka_unit_test(the_gates_leave_out_quiet_passages),
        cmocka_unit_test(the_range_of_two_levels_is_their_difference),
        cmocka_unit_test(the_range_meets_the_standards_own_cases),
        cmocka_unit_test(levels_far_past_full_scale_are_measured),
        cmocka_unit_test(a_tail_reaches_silence_without_underflow),
        cmocka_unit_test(it_recovers_from_nan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

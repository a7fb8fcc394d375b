// Echo, noise and gain on a synthetic room. Echo is judged with the other two stages off, as they would
// flatter it.
// Needs: SPEEX
#include "support/mocks/counting_allocator.h"
#include "support/test.h"

#include "base/random.h"
#include "host/native/microphone/voice_filter.h"

#include <stdio.h>

enum {
    SECONDS = 14,
    JUDGED_SECONDS = 3,
    REFLECTIONS = 40,
    TAPS = 24
};

typedef struct room {
    uint32_t rate;
    double delay_seconds, drift;
    double later_delay_seconds; ///< If not 0, the delay from the third second on.
    float talk_level;           ///< Of a 300 Hz tone near the microphone, in every other second.
    bool is_music;
} room;

// Noise that is stronger in the bass and swells like speech, or chords over a quiet drum.
static float *make_played(const room *where, uint32_t count) {
    float *samples = calloc(count, sizeof *samples);
    random_source random = {1};
    double low = 0, hz = 0;
    for (uint32_t i = 0; i < count; i++) {
        const double time = (double)i / where->rate, white = bell_random_between(&random, -1, 1);
        low += (white - low) * (1 - exp(-2 * PI * 1500 / where->rate));
        if (i % (where->rate / 4) == 0)
            hz = 220 * exp2(bell_random_below(&random, 24) / 12.0);
        const double chord =
            sin(2 * PI * hz * time) + 0.5 * sin(3 * PI * hz * time) + 0.3 * sin(6 * PI * hz * time);
        const double beat = exp(-16 * fmod(time, 0.25));
        samples[i] = (float)(where->is_music ? beat * (0.15 * chord + 0.1 * low)
                                             : 0.4 * low * (0.6 + 0.4 * sin(19 * time)));
    }
    return samples;
}

// A direct path, and reflections that fall 30 dB over 90 ms.
static float *make_room_sound(const float *played, uint32_t count, uint32_t rate) {
    float *sound = calloc(count, sizeof *sound);
    random_source random = {2};
    for (int path = 0; path <= REFLECTIONS; path++) {
        const double seconds = path ? bell_random_between(&random, 0.002f, 0.09f) : 0;
        const float gain =
            path ? bell_random_between(&random, -0.3f, 0.3f) * (float)pow(10, -1.5 * seconds / 0.09) : 0.5f;
        const uint32_t lag = (uint32_t)(seconds * rate);
        for (uint32_t i = lag; i < count; i++)
            sound[i] += gain * played[i - lag];
    }
    return sound;
}

static double between_frames(const float *sound, double position) {
    const long whole = (long)floor(position);
    if (whole < TAPS)
        return 0;
    const double fraction = position - (double)whole, sine = sin(PI * fraction);
    double sum = fraction == 0 ? sound[whole] : 0;
    for (long tap = 1 - TAPS; fraction != 0 && tap <= TAPS; tap++) {
        const double x = (double)tap - fraction, taper = 1 - x * x / (TAPS * TAPS);
        sum += sound[whole + tap] * (tap % 2 ? sine : -sine) / (PI * x) * taper * taper * taper;
    }
    return sum;
}

// The echo that went in over the echo that came out, at the end and while nobody talks, in dB.
static double echo_removed_db(room where) {
    counting_allocator memory;
    counting_allocator_init(&memory);
    voice_filter *filter;
    assert_ok(bell_voice_filter_open(&memory.allocator, where.rate, &filter, NULL));
    bell_voice_filter_switch(filter, true, false, false);
    const uint32_t length = bell_voice_filter_frames(filter), count = (SECONDS + 1) * where.rate;
    float *played = make_played(&where, count), *sound = make_room_sound(played, count, where.rate),
          frame[1920];
    random_source random = {3};
    double in = 0, out = 0, talk = 0, talk_count = 0;
    for (uint32_t first = 0, given = 0; first + length <= SECONDS * where.rate; first += length) {
        // The speakers take their sound in pieces of their own.
        for (; given < (first + length) * (1 + where.drift); given += 256)
            bell_voice_filter_played(filter, played + given, 256);
        const double time = (double)first / where.rate;
        const double delay =
            where.later_delay_seconds && time >= 3 ? where.later_delay_seconds : where.delay_seconds;
        const bool talks = where.talk_level > 0 && (int)time % 2 == 0,
                   is_judged = time >= SECONDS - JUDGED_SECONDS;
        const bool is_quiet = is_judged && !talks && (!where.talk_level || fmod(time, 1) > 0.1);
        for (uint32_t i = 0; i < length; i++) {
            const double echo = between_frames(sound, (first + i) * (1 + where.drift) - delay * where.rate);
            in += is_quiet ? echo * echo : 0;
            frame[i] =
                (float)(echo + talks * where.talk_level * sin(2 * PI * 300 * (first + i) / where.rate)) +
                bell_random_between(&random, -2e-4f, 2e-4f);
        }
        bell_voice_filter_process(filter, frame);
        for (uint32_t i = 0; i < length; i++) {
            out += is_quiet ? frame[i] * frame[i] : 0;
            talk += is_judged && talks ? frame[i] * frame[i] : 0;
            talk_count += is_judged && talks;
        }
    }
    if (where.talk_level > 0)
        assert_near(10 * log10(2 * talk / talk_count / pow(where.talk_level, 2)), 0, 1);
    free(played);
    free(sound);
    bell_voice_filter_close(filter);
    assert_int_equal(memory.live_bytes, 0);
    print_message("%u Hz, %g s, %g ppm: %.1f dB\n", where.rate, where.delay_seconds, where.drift * 1e6,
                  10 * log10(in / out));
    return 10 * log10(in / out);
}

static void an_echo_of_unknown_delay_falls_25_db(void **state) {
    (void)state;
    assert_at_least(echo_removed_db((room){.rate = 48000, .delay_seconds = 0.003}), 25);
    assert_at_least(echo_removed_db((room){.rate = 48000, .delay_seconds = 0.25}), 25);
    assert_at_least(echo_removed_db((room){.rate = 16000, .delay_seconds = 0.6}), 25);
}

static void with_100_ppm_of_drift_either_way_it_falls_20_db(void **state) {
    (void)state;
    assert_at_least(echo_removed_db((room){.rate = 48000, .delay_seconds = 0.25, .drift = 1e-4}), 20);
    assert_at_least(echo_removed_db((room){.rate = 44100, .delay_seconds = 0.09, .drift = -1e-4}), 20);
}

static void music_and_a_change_of_delay_do_not_throw_it(void **state) {
    (void)state;
    assert_at_least(
        echo_removed_db((room){.rate = 16000, .delay_seconds = 0.2, .drift = 1e-4, .is_music = true}), 20);
    assert_at_least(echo_removed_db((room){.rate = 16000, .delay_seconds = 0.2, .later_delay_seconds = 0.1}),
                    25);
}

// A talker slows the canceller's own learning, so the yardstick is an echo that is aligned from the start.
static void a_talker_is_kept_and_does_not_throw_the_alignment(void **state) {
    (void)state;
    const double aligned_db =
        echo_removed_db((room){.rate = 16000, .delay_seconds = 0.012, .talk_level = 0.1f});
    assert_at_least(aligned_db, 15);
    assert_at_least(
        echo_removed_db((room){.rate = 16000, .delay_seconds = 0.2, .drift = 1e-4, .talk_level = 0.1f}),
        aligned_db - 1);
}

// The gain in dB, at the end of ten seconds, on steady noise or on a quiet voice.
static double gain_db(bool is_voice, bool suppress_noise, bool control_gain) {
    counting_allocator memory;
    counting_allocator_init(&memory);
    voice_filter *filter;
    assert_ok(bell_voice_filter_open(&memory.allocator, 16000, &filter, NULL));
    bell_voice_filter_switch(filter, false, suppress_noise, control_gain);
    random_source random = {4};
    double in = 0, out = 0;
    for (uint32_t first = 0; first < 160000; first += 160) {
        float frame[160];
        for (uint32_t i = 0; i < 160; i++) {
            const double time = (first + i) / 16000.0, buzz = fmod(140 * time + sin(5 * time), 1) - 0.5;
            frame[i] = is_voice ? (float)(0.03 * buzz * fmax(0, sin(12 * time)))
                                : bell_random_between(&random, -0.02f, 0.02f);
            in += first >= 128000 ? frame[i] * frame[i] : 0;
        }
        bell_voice_filter_process(filter, frame);
        for (uint32_t i = 0; i < 160; i++)
            out += first >= 128000 ? frame[i] * frame[i] : 0;
    }
    bell_voice_filter_close(filter);
    return 10 * log10(out / in);
}

static void noise_suppression_and_gain_control_switch_one_by_one(void **state) {
    (void)state;
    assert_near(gain_db(false, false, false), 0, 0);
    assert_at_most(gain_db(false, true, false), -10);
    assert_near(gain_db(true, true, false), 0, 2);
    assert_at_least(gain_db(true, false, true), 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_echo_of_unknown_delay_falls_25_db),
        cmocka_unit_test(with_100_ppm_of_drift_either_way_it_falls_20_db),
        cmocka_unit_test(music_and_a_change_of_delay_do_not_throw_it),
        cmocka_unit_test(a_talker_is_kept_and_does_not_throw_the_alignment),
        cmocka_unit_test(noise_suppression_and_gain_control_switch_one_by_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

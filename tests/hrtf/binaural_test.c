// Holds binaural rendering to its loudness, smoothness, latency and tails.
#include "listening.h"

#include "base/memory.h"
#include "base/random.h"

enum {
    BLOCK = BELL_BLOCK_FRAMES,
    RATE = 48000,
    BLOCKS_PER_AIM = 6
};

static const uint32_t rates[] = {8000, 11025, 44100, 47999, 48000, 48001, 96000, 191999, 192000};
static rig set, other;

static void fill_with_noise(float *samples, random_source *random) {
    for (size_t i = 0; i < BLOCK; i++)
        samples[i] = bell_random_between(random, -1, 1);
}

/// A head that only delays, by the most there can be from the side.
static const hrtf_model *delaying_head(void) {
    static hrtf_model model;
    for (uint32_t i = 0; i < BELL_HRTF_NODES; i++) {
        model.nodes[i].weights[0] = model.nodes[i].weights[BELL_HRTF_FILTERS] = BELL_HRTF_WEIGHT_ONE;
        model.nodes[i].delay_microseconds =
            (int16_t)(BELL_HRTF_MAX_DELAY_MICROSECONDS * bell_hrtf_node_point(i).x);
    }
    return &model;
}

/// Both ears' power for pink noise from 20 Hz to 20 kHz. Equal-power panning gives 0 dB.
static double loudness_db(bell_vec3 direction, float spread) {
    enum {
        POINTS = 90
    };
    const ear_responses response = rig_impulse(&set, direction, spread);
    double power = 0;
    for (int point = 0; point < POINTS; point++)
        for (int ear = 0; ear < 2; ear++)
            power += pow(10, level_db(&response, ear, 20 * pow(1000, (point + 0.5) / POINTS) / RATE) / 10);
    return 10 * log10(power / POINTS);
}

static void every_direction_is_about_as_loud_as_equal_power(void **state) {
    (void)state;
    enum {
        COUNT = 600
    };
    rig_init(&set, BELL_HRTF_BUILT_IN, RATE);
    double mean = 0, lowest = 0, highest = 0;
    for (int i = 0; i < COUNT; i++) {
        const bell_vec3 direction = direction_at(137.508 * i, asin(2.0 * i / (COUNT - 1) - 1) * 180 / PI);
        const double db = loudness_db(direction, 0);
        mean += db / COUNT;
        lowest = fmin(lowest, db);
        highest = fmax(highest, db);
        assert_near(loudness_db(direction, 0.5f), 0, 2);
    }
    print_message("loudness from %.2f to %.2f dB, mean %.2f\n", lowest, highest, mean);
    assert_near(mean, 0, 0.5);
    assert_at_least(lowest, -2);
    assert_at_most(highest, 2);
}

static void the_middle_of_the_head_is_unfiltered_and_late_by_the_stated_latency(void **state) {
    (void)state;
    for (size_t r = 0; r < BELL_COUNT_OF(rates); r++) {
        rig_init(&set, BELL_HRTF_BUILT_IN, rates[r]);
        const ear_responses inside = rig_impulse(&set, (bell_vec3){0, 0, 0}, 0);
        const ear_responses spread = rig_impulse(&set, direction_at(70, 20), 1);
        for (uint32_t i = 0; i < 2 * RESPONSE_FRAMES; i++) {
            const double expected = i / 2 == bell_binaural_latency_frames(&set.head) ? sqrt(0.5) : 0;
            assert_near(inside.ears[i % 2][i / 2], expected, 1e-7);
            assert_near(spread.ears[i % 2][i / 2], expected, 1e-7);
        }
    }
    rig_init(&set, BELL_HRTF_BUILT_IN, RATE);
    assert_int_equal(bell_binaural_latency_frames(&set.head), 3);
}

static void a_fractional_delay_is_true_and_keeps_the_highs(void **state) {
    (void)state;
    rig_init(&set, delaying_head(), RATE);
    for (int step = -100; step <= 100; step++) {
        const ear_responses response = rig_impulse(&set, direction_at(0.9 * step, 0), 0);
        const int far_ear = step < 0;
        const double frames = fabsf(set.voice.now.delay_frames) + 3.0;
        for (int hz = 1000; hz <= 16000; hz += 1000) {
            const double complex gain =
                transform_at(response.ears[far_ear], RESPONSE_FRAMES, (double)hz / RATE);
            // 0.03 is a quarter of a decibel, or two degrees.
            assert_at_most(cabs(gain - cexp(-2 * I * PI * frames * hz / RATE)), 0.03);
        }
    }
}

static double response_distance(bell_vec3 a, bell_vec3 b) {
    const ear_responses first = rig_impulse(&set, a, 0), second = rig_impulse(&set, b, 0);
    double energy = 0;
    for (int i = 0; i < 2 * RESPONSE_FRAMES; i++)
        energy += pow(first.ears[i % 2][i / 2] - second.ears[i % 2][i / 2], 2);
    return sqrt(energy);
}

static void responses_meet_across_the_grids_folds(void **state) {
    (void)state;
    rig_init(&set, BELL_HRTF_BUILT_IN, RATE);
    const float near = 1e-5f;
    for (int degrees = 0; degrees < 360; degrees += 3) {
        const float a = (float)sin(degrees * PI / 180), b = (float)cos(degrees * PI / 180);
        assert_at_most(response_distance((bell_vec3){near, a, b}, (bell_vec3){-near, a, b}), 0.002);
        assert_at_most(response_distance((bell_vec3){a, near, b}, (bell_vec3){a, -near, b}), 0.002);
        assert_at_most(response_distance((bell_vec3){a, b, near}, (bell_vec3){a, b, -near}), 0.002);
    }
}

static void sound_from_below_the_measurements_keeps_its_side_and_closes_to_the_middle(void **state) {
    (void)state;
    rig_init(&set, BELL_HRTF_BUILT_IN, RATE);
    double previous = INFINITY;
    for (int elevation = -40; elevation >= -90; elevation -= 10) {
        const ear_responses response = rig_impulse(&set, direction_at(90, elevation), 0);
        const double delay =
            interaural_microseconds(response.ears[0], response.ears[1], RESPONSE_FRAMES, RATE);
        // A sphere's delay goes with the sine of the angle from the median plane.
        assert_near(delay, 680 * cos(elevation * PI / 180), 120);
        assert_at_most(delay, previous);
        previous = delay;
    }
    assert_near(previous, 0, 10);
}

/// Flies a tone along the line between the ears, `offset` in front of it, aiming at about 60 Hz as an engine
/// does. A head counts as 0.2 in radius. Returns the peak above 4 kHz, in dB from the tone's.
static double fly_by_noise_db(float offset, float speed) {
    enum {
        BLOCKS = 32 * BLOCKS_PER_AIM,
        ORDER = 4
    };
    static float ears[2][BLOCKS * BLOCK];
    rig_init(&set, BELL_HRTF_BUILT_IN, RATE);
    for (int block = 0; block < BLOCKS; block++) {
        if (block % BLOCKS_PER_AIM == 0) {
            const float x = speed * ((float)block - 0.51f * BLOCKS) * BLOCK / RATE;
            const float scale = 1 / fmaxf(hypotf(x, offset), 0.2f);
            bell_binaural_aim(&set.voice, &set.head, (bell_vec3){x * scale, 0, -offset * scale}, 1, 0,
                              block ? BLOCKS_PER_AIM : 0);
        }
        float tone[BLOCK];
        for (int i = 0; i < BLOCK; i++)
            tone[i] = (float)sin(2 * PI * 440 * (block * BLOCK + i) / RATE);
        rig_render(&set, tone, ears[0] + block * BLOCK, ears[1] + block * BLOCK);
    }
    // Each stage is a one-pole high-pass at 4 kHz. Four leave a steady 440 Hz tone at -77 dB.
    double peak = 0;
    for (int ear = 0; ear < 2; ear++) {
        double lows[ORDER] = {0};
        for (int i = 0; i < BLOCKS * BLOCK; i++) {
            double sample = ears[ear][i];
            for (int stage = 0; stage < ORDER; stage++) {
                const double step = (sample - lows[stage]) * 0.2113;
                sample -= lows[stage] + step;
                lows[stage] += 2 * step;
            }
            if (i >= 2 * BLOCK)
                peak = fmax(peak, fabs(sample));
        }
    }
    print_message("%g m/s at %g m: %.1f dB\n", speed, offset, 20 * log10(peak));
    return 20 * log10(peak);
}

static void flying_past_or_through_the_head_makes_no_click(void **state) {
    (void)state;
    assert_at_most(fly_by_noise_db(1, 10), -70);
    assert_at_most(fly_by_noise_db(0.3f, 30), -60);
    assert_at_most(fly_by_noise_db(0, 3), -70);
    assert_at_most(fly_by_noise_db(0, 300), -55);
}

static void a_moving_delay_does_not_make_a_high_tone_flutter(void **state) {
    (void)state;
    enum {
        BLOCKS = 60
    };
    for (uint32_t blocks = 40; blocks <= 1280; blocks *= 2) {
        // The ears of two rigs, fed a sine and a cosine, give the envelope.
        rig *rigs[2] = {&set, &other};
        for (int part = 0; part < 2; part++) {
            rig_init(rigs[part], delaying_head(), RATE);
            bell_binaural_aim(&rigs[part]->voice, &set.head, direction_at(0, 0), 1, 0, 0);
            bell_binaural_aim(&rigs[part]->voice, &set.head, direction_at(90, 0), 1, 0, blocks);
        }
        for (int block = 0; block < BLOCKS; block++) {
            float tone[BLOCK], left[2][BLOCK], right[BLOCK];
            for (int part = 0; part < 2; part++) {
                for (int i = 0; i < BLOCK; i++)
                    tone[i] = (float)sin(2 * PI * 12000 * (block * BLOCK + i) / RATE + part * PI / 2);
                rig_render(rigs[part], tone, left[part], right);
            }
            for (int i = 0; block > 0 && i < BLOCK; i++)
                assert_near(20 * log10f(hypotf(left[0][i], left[1][i])), 0, 0.3);
        }
    }
}

static void level_and_route_gain_glide_frame_by_frame(void **state) {
    (void)state;
    rig_init(&set, BELL_HRTF_BUILT_IN, RATE);
    float ones[BLOCK];
    for (int i = 0; i < BLOCK; i++)
        ones[i] = 1;
    // The level rises over blocks 1 to 3, and the route's gain falls to a half over block 5.
    for (int index = 0; index < 7; index++) {
        if (index == 1)
            bell_binaural_aim(&set.voice, &set.head, (bell_vec3){0, 0, 0}, sqrtf(2), 0, 3);
        binaural_block block;
        float stereo[2 * BLOCK] = {0};
        bell_binaural_advance(&set.kernels, &set.head, &set.voice, ones, 1, &block);
        bell_binaural_add(&set.kernels, &block, index > 5 ? 0.5f : 1, index >= 5 ? 0.5f : 1, &set.bus);
        bell_binaural_finish(&set.kernels, &set.head, &set.bus, stereo);
        for (int i = 0; i < 2 * BLOCK; i++) {
            const double time = index + (double)(i % BLOCK) / BLOCK;
            const double level = fmin(fmax((time - 1) / 3, 0), 1),
                         gain = fmin(fmax(1 - (time - 5) / 2, 0.5), 1);
            assert_near(stereo[i], level * gain, 1e-6);
        }
    }
}

static void voices_that_share_a_bus_sound_as_they_do_alone(void **state) {
    (void)state;
    enum {
        VOICES = 5,
        BLOCKS = 8
    };
    static float apart[BLOCKS][2 * BLOCK], mono[VOICES][BLOCKS][BLOCK];
    binaural_voice voices[VOICES];
    random_source random = {1};
    for (int v = 0; v < VOICES; v++) {
        rig_init(&set, BELL_HRTF_BUILT_IN, RATE);
        bell_binaural_aim(&set.voice, &set.head, direction_at(80 * v, 30 * v - 60), 0.5f, 0, BLOCKS - v);
        voices[v] = set.voice;
        for (int b = 0; b < BLOCKS; b++) {
            float stereo[2 * BLOCK];
            fill_with_noise(mono[v][b], &random);
            rig_render(&set, mono[v][b], stereo, stereo + BLOCK);
            for (int i = 0; i < 2 * BLOCK; i++)
                apart[b][i] += stereo[i];
        }
    }
    rig_init(&set, BELL_HRTF_BUILT_IN, RATE);
    for (int b = 0; b < BLOCKS; b++) {
        float together[2 * BLOCK] = {0};
        for (int v = 0; v < VOICES; v++) {
            binaural_block block;
            bell_binaural_advance(&set.kernels, &set.head, &voices[v], mono[v][b], 1, &block);
            bell_binaural_add(&set.kernels, &block, 1, 1, &set.bus);
        }
        bell_binaural_finish(&set.kernels, &set.head, &set.bus, together);
        for (int i = 0; i < 2 * BLOCK; i++)
            assert_near(together[i], apart[b][i], 1e-5);
    }
}

/// `other` is fed silence for ever, and `set` only for the stated tail.
static void check_tail(const hrtf_model *model, uint32_t rate) {
    rig_init(&set, model, rate);
    bell_binaural_aim(&set.voice, &set.head, direction_at(90, 0), 1, 0, 0);
    other = set;
    random_source random = {2};
    for (uint32_t index = 0; index < 8; index++) {
        float mono[BLOCK] = {0}, expected[2 * BLOCK], stereo[2 * BLOCK] = {0};
        if (index < 2)
            fill_with_noise(mono, &random);
        rig_render(&other, mono, expected, expected + BLOCK);
        if (index < 2 + bell_binaural_tail_blocks(&set.head))
            rig_render(&set, mono, stereo, stereo + BLOCK);
        else
            bell_binaural_finish(&set.kernels, &set.head, &set.bus, stereo);
        for (int i = 0; i < 2 * BLOCK; i++)
            assert_near(stereo[i], expected[i], 0);
    }
    assert_false(bell_binaural_finish(&set.kernels, &set.head, &set.bus, NULL));
    for (size_t i = 0; i < 2 * BELL_COUNT_OF(set.bus.rows[0]); i++)
        assert_near(set.bus.rows[i % 2][i / 2], 0, 0);
}

static void the_stated_tail_loses_nothing_and_the_bus_then_rests_at_zero(void **state) {
    (void)state;
    for (size_t r = 0; r < BELL_COUNT_OF(rates); r++) {
        check_tail(BELL_HRTF_BUILT_IN, rates[r]);
        check_tail(delaying_head(), rates[r]);
    }
}

static void every_instruction_set_gives_the_same_bits(void **state) {
    (void)state;
    for (size_t r = 0; r < BELL_COUNT_OF(rates); r++) {
        rig_init(&set, BELL_HRTF_BUILT_IN, rates[r]);
        other = set;
        bell_kernels_init(&other.kernels, BELL_ISA_SCALAR);
        random_source random = {3};
        for (uint32_t index = 0; index < 30; index++) {
            const bell_isa isa = (bell_isa)(index % (BELL_ISA_NEON + 1));
            if (bell_isa_is_available(isa))
                bell_kernels_init(&set.kernels, isa);
            float mono[BLOCK], expected[2 * BLOCK], stereo[2 * BLOCK];
            fill_with_noise(mono, &random);
            const bell_vec3 direction = {mono[0], mono[1], mono[2]};
            bell_binaural_aim(&set.voice, &set.head, direction, 1, 0, index % 7 * 20);
            other.voice = set.voice;
            rig_render(&set, mono, stereo, stereo + BLOCK);
            rig_render(&other, mono, expected, expected + BLOCK);
            assert_memory_equal(stereo, expected, sizeof stereo);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_direction_is_about_as_loud_as_equal_power),
        cmocka_unit_test(the_middle_of_the_head_is_unfiltered_and_late_by_the_stated_latency),
        cmocka_unit_test(a_fractional_delay_is_true_and_keeps_the_highs),
        cmocka_unit_test(responses_meet_across_the_grids_folds),
        cmocka_unit_test(sound_from_below_the_measurements_keeps_its_side_and_closes_to_the_middle),
        cmocka_unit_test(flying_past_or_through_the_head_makes_no_click),
        cmocka_unit_test(a_moving_delay_does_not_make_a_high_tone_flutter),
        cmocka_unit_test(level_and_route_gain_glide_frame_by_frame),
        cmocka_unit_test(voices_that_share_a_bus_sound_as_they_do_alone),
        cmocka_unit_test(the_stated_tail_loses_nothing_and_the_bus_then_rests_at_zero),
        cmocka_unit_test(every_instruction_set_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The convolver against direct convolution.
#include "support/aligned.h"
#include "support/test.h"

#include "base/maths.h"
#include "base/memory.h"
#include "base/random.h"
#include "dsp/convolver.h"

#include <fenv.h>

enum {
    BLOCK = BELL_BLOCK_FRAMES
};

/// A convolver with a response of noise, and room for a whole number of blocks through it.
typedef struct rig {
    kernel_table kernels;
    convolver *convolver;
    uint32_t channel_count, response_channel_count, response_frames, frame_count;
    size_t byte_count;
    float *response, *in, *out; ///< Planar.
} rig;

static const float SCALE = 0.25f;

static void fill_with_noise(float *samples, size_t count, uint64_t seed) {
    random_source random = {seed};
    for (size_t i = 0; i < count; i++)
        samples[i] = bell_random_between(&random, -1, 1);
}

static void build(rig *test) {
    memset(test->convolver, 0xFF, test->byte_count);
    bell_convolver_init(test->convolver, &test->kernels, test->channel_count, test->response,
                        test->response_channel_count, test->response_frames, SCALE);
}

static rig open_rig(uint32_t channel_count, uint32_t response_channel_count, uint32_t response_frames,
                    uint32_t frame_count) {
    rig test = {.channel_count = channel_count,
                .response_channel_count = response_channel_count,
                .response_frames = response_frames,
                .frame_count = (frame_count + BLOCK - 1) / BLOCK * BLOCK,
                .byte_count = bell_convolver_bytes(channel_count, response_channel_count, response_frames)};
    bell_kernels_init(&test.kernels, BELL_ISA_BEST);
    test.convolver = aligned_take(BELL_ALIGNMENT, test.byte_count);
    test.response = calloc(response_channel_count * response_frames, sizeof(float));
    test.in = calloc(channel_count * test.frame_count, sizeof(float));
    test.out = calloc(channel_count * test.frame_count, sizeof(float));
    fill_with_noise(test.response, response_channel_count * response_frames, 1);
    build(&test);
    return test;
}

static void close_rig(rig *test) {
    aligned_give_back(test->convolver);
    free(test->response);
    free(test->in);
    free(test->out);
}

/// Runs all the input, in place, and gives the number of blocks after which the convolver still rang.
static uint32_t run(rig *test) {
    uint32_t ringing_count = 0;
    for (uint32_t start = 0; start < test->frame_count; start += BLOCK) {
        float block[BELL_MAX_CHANNELS * BLOCK];
        for (uint32_t c = 0; c < test->channel_count; c++)
            memcpy(block + c * BLOCK, test->in + c * test->frame_count + start, BLOCK * sizeof(float));
        ringing_count += bell_convolver_process(test->convolver, &test->kernels, block, block);
        for (uint32_t c = 0; c < test->channel_count; c++)
            memcpy(test->out + c * test->frame_count + start, block + c * BLOCK, BLOCK * sizeof(float));
    }
    return ringing_count;
}

/// The largest error, in dB against the RMS of direct convolution, over every `stride`th frame.
static double error_db(const rig *test, uint32_t stride) {
    double largest = 0, energy = 0, count = 0;
    uint32_t *heard = calloc(test->frame_count, sizeof *heard);
    for (uint32_t c = 0; c < test->channel_count; c++) {
        const float *response = test->response + c % test->response_channel_count * test->response_frames;
        const float *in = test->in + c * test->frame_count, *out = test->out + c * test->frame_count;
        for (uint32_t frame = 0, heard_count = 0; frame < test->frame_count; frame++) {
            if (in[frame] != 0)
                heard[heard_count++] = frame;
            if (frame % stride)
                continue;
            double sum = 0;
            for (uint32_t i = heard_count; i > 0 && frame - heard[i - 1] < test->response_frames; i--)
                sum += (double)in[heard[i - 1]] * response[frame - heard[i - 1]] * SCALE;
            largest = isfinite(out[frame]) ? fmax(largest, fabs(out[frame] - sum)) : INFINITY;
            energy += sum * sum;
            count++;
        }
    }
    free(heard);
    return 20 * log10(largest / sqrt(energy / count));
}

static void noise_matches_direct_convolution_at_every_length(void **state) {
    (void)state;
    // The middle ones lie on either side of where a level is added.
    static const uint32_t lengths[] = {1, 2, 127, 128, 129, 2560, 2561, 11008, 11009, 44800, 44801, 144000};
    for (size_t i = 0; i < BELL_COUNT_OF(lengths); i++) {
        rig test = open_rig(1, 1, lengths[i], 2 * lengths[i] + 1000);
        fill_with_noise(test.in, test.frame_count, 2);
        run(&test);
        assert_at_most(error_db(&test, lengths[i] / 200 * 2 + 1), -110);
        close_rig(&test);
    }
}

static void the_longest_response_is_played_to_its_end(void **state) {
    (void)state;
    rig test = open_rig(1, 1, BELL_MAX_RESPONSE_FRAMES, BELL_MAX_RESPONSE_FRAMES + 200000);
    test.in[5] = 1;
    test.in[190001] = -0.5f;
    run(&test);
    assert_at_most(error_db(&test, 1), -110);
    close_rig(&test);
}

static void channels_take_the_response_channels_in_turn(void **state) {
    (void)state;
    static const uint32_t counts[][2] = {{1, 2}, {2, 1}, {2, 2}, {3, 2}, {6, 4}, {8, 8}};
    for (size_t i = 0; i < BELL_COUNT_OF(counts); i++) {
        rig test = open_rig(counts[i][0], counts[i][1], 12000, 20000);
        fill_with_noise(test.in, test.channel_count * test.frame_count, 3);
        run(&test);
        assert_at_most(error_db(&test, 101), -110);
        close_rig(&test);
    }
}

static void it_rings_for_exactly_the_length_of_the_response(void **state) {
    (void)state;
    static const uint32_t lengths[] = {1, 28, 29, 30, 5000, 50000};
    for (size_t i = 0; i < BELL_COUNT_OF(lengths); i++) {
        rig test = open_rig(2, 2, lengths[i], lengths[i] + 20000);
        const uint32_t last = 99 + lengths[i] - 1;
        test.in[0] = test.in[test.frame_count + 99] = 1;
        assert_int_equal(run(&test), last / BLOCK);
        const float *right = test.out + test.frame_count;
        assert_near(right[last], test.response[2 * lengths[i] - 1] * SCALE, 1e-6);
        for (uint32_t frame = last + 1; frame < test.frame_count; frame++)
            assert_true(test.out[frame] == 0 && right[frame] == 0);
        close_rig(&test);
    }
}

static void sound_after_a_gap_of_any_length_is_right(void **state) {
    (void)state;
    rig test = open_rig(1, 1, 12000, 400000);
    for (uint32_t frame = 300, gap = 11700; frame + 9 < test.frame_count; frame += gap, gap += 23)
        fill_with_noise(test.in + frame, 9, frame);
    run(&test);
    assert_at_most(error_db(&test, 1), -110);
    close_rig(&test);
}

static void a_reset_leaves_no_trace_even_of_nan(void **state) {
    (void)state;
    rig test = open_rig(2, 2, 50000, 90000);
    for (uint32_t i = 0; i < 2 * test.frame_count; i++)
        test.in[i] = NAN;
    run(&test);
    assert_true(isnan(test.out[test.frame_count - 1]));
    bell_convolver_reset(test.convolver);
    fill_with_noise(test.in, 2 * test.frame_count, 4);
    run(&test);
    assert_at_most(error_db(&test, 499), -110);
    close_rig(&test);
}

static void fading_input_and_response_never_underflow(void **state) {
    (void)state;
    rig test = open_rig(1, 1, 50000, 120000);
    fill_with_noise(test.in, test.frame_count, 5);
    for (uint32_t i = 0; i < test.frame_count; i++)
        test.in[i] *= exp2f((float)i / -800);
    for (uint32_t i = 0; i < test.response_frames; i++)
        test.response[i] *= exp2f((float)i / -300);
    build(&test);
    feclearexcept(FE_UNDERFLOW);
    assert_in_range(run(&test), 50000 / BLOCK, (50000 + 40 * 800) / BLOCK);
    assert_false(fetestexcept(FE_UNDERFLOW));
    close_rig(&test);
}

static void a_copy_gives_the_same_bits_on_every_instruction_set(void **state) {
    (void)state;
    rig test = open_rig(2, 2, 50000, 70000), copy = open_rig(2, 2, 50000, 70000);
    fill_with_noise(test.in, 2 * test.frame_count, 6);
    fill_with_noise(copy.in, 2 * test.frame_count, 6);
    run(&test);
    for (bell_isa isa = BELL_ISA_SCALAR; bell_isa_name(isa); isa++) {
        if (!bell_isa_is_available(isa))
            continue;
        bell_kernels_init(&test.kernels, isa);
        build(&test);
        memcpy(copy.convolver, test.convolver, test.byte_count);
        memset(test.convolver, 0xFF, test.byte_count);
        copy.kernels = test.kernels;
        run(&copy);
        assert_memory_equal(copy.out, test.out, 2 * test.frame_count * sizeof(float));
    }
    close_rig(&test);
    close_rig(&copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_matches_direct_convolution_at_every_length),
        cmocka_unit_test(the_longest_response_is_played_to_its_end),
        cmocka_unit_test(channels_take_the_response_channels_in_turn),
        cmocka_unit_test(it_rings_for_exactly_the_length_of_the_response),
        cmocka_unit_test(sound_after_a_gap_of_any_length_is_right),
        cmocka_unit_test(a_reset_leaves_no_trace_even_of_nan),
        cmocka_unit_test(fading_input_and_response_never_underflow),
        cmocka_unit_test(a_copy_gives_the_same_bits_on_every_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

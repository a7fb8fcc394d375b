// The harness's cases for the mixing kernels.
#include "harness.h"

#include "base/memory.h"

#include <float.h>
#include <math.h>

/// Often a zero, of either sign: kernels may take a short cut there.
static float draw_factor(kernel_trial *trial, float limit) {
    const float value = bell_random_between(trial_random(trial), -limit, limit);
    return trial_number(trial, 0, 1, 1) ? value : copysignf(0, value);
}

/// Noise with the values that arithmetic treats apart.
static float *draw_samples(kernel_trial *trial, uint32_t count) {
    static const float oddities[] = {0.0f, -0.0f, FLT_TRUE_MIN, -FLT_MIN};
    float *samples = trial_floats(trial, count);
    for (uint64_t left = trial_number(trial, 0, count, 0); left > 0; left--)
        samples[bell_random_below(trial_random(trial), count)] = oddities[left % BELL_COUNT_OF(oddities)];
    return samples;
}

static void add(kernel_trial *trial, const kernel_table *kernels) {
    float *out = draw_samples(trial, BELL_BLOCK_FRAMES);
    const float *in = draw_samples(trial, BELL_BLOCK_FRAMES);
    const float gain = draw_factor(trial, 2), slope = draw_factor(trial, 0.01f);
    while (trial_repeats(trial))
        kernels->mix.add(out, in, gain, slope);
}

static void add_to_pair_with(kernel_trial *trial, const kernel_table *kernels, float steepest) {
    float *out = draw_samples(trial, 2 * BELL_BLOCK_FRAMES);
    const float *in = draw_samples(trial, BELL_BLOCK_FRAMES);
    float gains[2], slopes[2];
    for (int side = 0; side < 2; side++) {
        gains[side] = draw_factor(trial, 2);
        slopes[side] = draw_factor(trial, steepest);
    }
    while (trial_repeats(trial))
        kernels->mix.add_to_pair(out, in, gains, slopes);
}

static void add_to_pair(kernel_trial *trial, const kernel_table *kernels) {
    add_to_pair_with(trial, kernels, 0.01f);
}

static void add_to_pair_steadily(kernel_trial *trial, const kernel_table *kernels) {
    add_to_pair_with(trial, kernels, 0);
}

static void add_int16(kernel_trial *trial, const kernel_table *kernels) {
    float *out = draw_samples(trial, BELL_BLOCK_FRAMES);
    const int16_t *in = trial_int16s(trial, BELL_BLOCK_FRAMES);
    const float gain = draw_factor(trial, 1e-4f), slope = draw_factor(trial, 1e-6f);
    while (trial_repeats(trial))
        kernels->mix.add_int16(out, in, gain, slope);
}

static void add_int16_to_pair(kernel_trial *trial, const kernel_table *kernels) {
    float *out = draw_samples(trial, 2 * BELL_BLOCK_FRAMES);
    const int16_t *in = trial_int16s(trial, BELL_BLOCK_FRAMES);
    float gains[2], slopes[2];
    for (int side = 0; side < 2; side++) {
        gains[side] = draw_factor(trial, 1e-4f);
        slopes[side] = draw_factor(trial, 1e-6f);
    }
    while (trial_repeats(trial))
        kernels->mix.add_int16_to_pair(out, in, gains, slopes);
}

static void scale(kernel_trial *trial, const kernel_table *kernels) {
    float *in = draw_samples(trial, BELL_BLOCK_FRAMES);
    float *out = trial_number(trial, 0, 1, 1) ? trial_floats(trial, BELL_BLOCK_FRAMES) : in;
    const float gain = draw_factor(trial, 2);
    while (trial_repeats(trial))
        kernels->mix.scale(out, in, gain);
}

static void multiply(kernel_trial *trial, const kernel_table *kernels) {
    float *in = draw_samples(trial, BELL_BLOCK_FRAMES);
    float *out = trial_number(trial, 0, 1, 1) ? trial_floats(trial, BELL_BLOCK_FRAMES) : in;
    const float *gains = draw_samples(trial, BELL_BLOCK_FRAMES);
    while (trial_repeats(trial))
        kernels->mix.multiply(out, in, gains);
}

static void peak(kernel_trial *trial, const kernel_table *kernels) {
    static const float extremes[] = {0.5f, -3, FLT_MAX, INFINITY, -INFINITY, NAN, -NAN};
    float *in = draw_samples(trial, BELL_BLOCK_FRAMES), *result = trial_floats(trial, 1);
    const float extreme = extremes[trial_number(trial, 0, BELL_COUNT_OF(extremes) - 1, 0)];
    in[trial_number(trial, 0, BELL_BLOCK_FRAMES - 1, 0)] = extreme;
    while (trial_repeats(trial))
        *result = kernels->mix.peak(in);
}

static void widen(kernel_trial *trial, const kernel_table *kernels) {
    const uint32_t count = (uint32_t)trial_number(trial, 1, 3 * BELL_BLOCK_FRAMES, BELL_BLOCK_FRAMES);
    float *out = trial_floats(trial, count);
    const int16_t *in = trial_int16s(trial, count);
    const float factor = ldexpf(1, -(int)trial_number(trial, 0, 48, 15));
    while (trial_repeats(trial))
        kernels->mix.widen(out, in, count, factor);
}

const kernel_case mix_cases[] = {
    {"mix.add", add},
    {"mix.add_to_pair", add_to_pair},
    {"mix.add_to_pair, steady", add_to_pair_steadily},
    {"mix.add_int16", add_int16},
    {"mix.add_int16_to_pair", add_int16_to_pair},
    {"mix.scale", scale},
    {"mix.multiply", multiply},
    {"mix.peak", peak},
    {"mix.widen", widen},
    {0},
};

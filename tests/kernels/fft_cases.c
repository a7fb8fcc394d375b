// The harness's cases for the Fourier kernels.
#include "harness.h"

#include <math.h>

enum {
    TWIDDLE_TILES = 4,
    TILE_FLOATS = 2 * BELL_TILE_POINTS
};

static fft_tile *draw_twiddles(kernel_trial *trial) {
    return (fft_tile *)trial_floats(trial, TWIDDLE_TILES * TILE_FLOATS);
}

/// Sometimes zeros of either sign, and always when timing, where a call on its own output would overflow.
static fft_tile *draw_tiles(kernel_trial *trial, size_t count) {
    float *values = trial_aligned_floats(trial, count * TILE_FLOATS);
    const bool is_silent = trial_number(trial, 0, 7, 0) == 0;
    for (size_t i = 0; is_silent && i < count * TILE_FLOATS; i++)
        values[i] = copysignf(0, values[i]);
    return (fft_tile *)values;
}

static void run_pass(kernel_trial *trial, fft_pass *pass) {
    const size_t stride = trial_number(trial, 1, 4, 1);
    const uint32_t node = trial_number(trial, 1, TWIDDLE_TILES * BELL_TILE_POINTS / 2 - 1, 1);
    const fft_tile *twiddles = draw_twiddles(trial);
    fft_tile *tiles = draw_tiles(trial, 3 * stride + 1);
    while (trial_repeats(trial))
        pass(tiles, stride, twiddles, node);
}

static void split(kernel_trial *trial, const kernel_table *kernels) {
    run_pass(trial, kernels->fft.split);
}

static void merge(kernel_trial *trial, const kernel_table *kernels) {
    run_pass(trial, kernels->fft.merge);
}

static void to_leaves(kernel_trial *trial, const kernel_table *kernels) {
    const uint32_t node = trial_number(trial, 1, 2 * TWIDDLE_TILES - 1, 1);
    const fft_tile *twiddles = draw_twiddles(trial);
    fft_tile *leaves = draw_tiles(trial, 1), *tile = draw_tiles(trial, 1);
    while (trial_repeats(trial))
        kernels->fft.to_leaves(leaves, tile, twiddles, node);
    // What is left in the tile differs by variant.
    *tile = *leaves;
}

static void from_leaves(kernel_trial *trial, const kernel_table *kernels) {
    const uint32_t node = trial_number(trial, 1, 2 * TWIDDLE_TILES - 1, 1);
    const fft_tile *twiddles = draw_twiddles(trial);
    fft_tile *leaves = draw_tiles(trial, 1), *tile = draw_tiles(trial, 1);
    while (trial_repeats(trial))
        kernels->fft.from_leaves(tile, leaves, twiddles, node);
}

static void sum_products(kernel_trial *trial, const kernel_table *kernels) {
    const uint32_t ring_count = trial_number(trial, 1, 9, 6), count = trial_number(trial, 1, ring_count, 6);
    const uint32_t first = trial_number(trial, 0, ring_count - 1, 3);
    const fft_tile *a = draw_tiles(trial, ring_count), *b = draw_tiles(trial, count);
    fft_tile *sum = draw_tiles(trial, 1);
    while (trial_repeats(trial))
        kernels->fft.sum_products(sum, a, first, ring_count, b, count);
}

const kernel_case fft_cases[] = {
    {"fft.split", split},
    {"fft.merge", merge},
    {"fft.to_leaves", to_leaves},
    {"fft.from_leaves", from_leaves},
    {"fft.sum_products", sum_products},
    {0},
};

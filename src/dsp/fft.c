// Twiddles, and whole transforms made from the kernels.
#include "dsp/fft.h"

#include "base/assert.h"
#include "base/maths.h"
#include "base/memory.h"

#include <string.h>

/// The angle of a node's twiddle: half that of its polynomial's constant.
static double twiddle_turns(uint32_t node, fft_root root) {
    double turns = root == FFT_FOLDED ? 0.25 : 0;
    for (int bit = 30 - __builtin_clz(node); bit >= 0; bit--)
        turns = (turns + (node >> bit & 1)) / 2;
    return turns / 2;
}

void bell_fft_twiddles_init(fft_tile *twiddles, uint32_t tile_count, fft_root root) {
    BELL_ASSERT(!(tile_count & (tile_count - 1)));
    for (uint32_t node = 0; node < tile_count * BELL_TILE_POINTS; node++) {
        const double radians = node ? 2 * BELL_PI * twiddle_turns(node, root) : 0;
        fft_tile *tile = &twiddles[node / BELL_TILE_POINTS];
        tile->real[node % BELL_TILE_POINTS] = (float)bell_cos(radians);
        tile->imaginary[node % BELL_TILE_POINTS] = (float)bell_sin(radians);
    }
}

void bell_fft_split(const kernel_table *kernels, const fft_tile *twiddles, fft_tile *tiles,
                    uint32_t tile_count, uint32_t stride) {
    for (; stride >= 1; stride /= 4) {
        for (uint32_t index = 0; index < tile_count / 4; index++) {
            const fft_step step = bell_fft_step(tile_count, stride, index);
            kernels->fft.split(tiles + step.first_tile, stride, twiddles, step.node);
        }
    }
}

/// Even samples are the real parts of a complex transform and odd ones the imaginary, padded to a tile.
struct real_fft {
    uint32_t sample_count, tile_count;
    _Alignas(BELL_ALIGNMENT) fft_tile tiles[]; ///< `tile_count` for each part below.
};

enum {
    TWIDDLES,
    WORK,
    LEAVES,
    ODD_TURNS, ///< For each bin, what delays the spectrum of the odd samples by one sample.
    SOURCES,   ///< For each complex bin, a uint32_t: how many floats into the leaves its real part is.
    PART_COUNT
};

static uint32_t tiles_for(uint32_t sample_count) {
    return bell_max32(sample_count / 2 / BELL_TILE_POINTS, 1);
}

static void *part(real_fft *self, uint32_t which) {
    return self->tiles + which * self->tile_count;
}

size_t bell_fft_bytes(uint32_t sample_count) {
    return sizeof(real_fft) + PART_COUNT * tiles_for(sample_count) * sizeof(fft_tile);
}

/// Leaves come in bit-reversed order of their angle, and bin k is the one at minus k steps.
static uint32_t source_of(uint32_t bin, uint32_t point_count) {
    uint32_t leaf = 0;
    for (uint32_t bit = 1; bit < point_count; bit *= 2)
        leaf = 2 * leaf + ((point_count - bin) & bit ? 1 : 0);
    return leaf / BELL_TILE_POINTS * 2 * BELL_TILE_POINTS + bell_leaf_position(leaf % BELL_TILE_POINTS);
}

real_fft *bell_fft_init(void *memory, uint32_t sample_count) {
    BELL_ASSERT(sample_count >= 2 && sample_count <= BELL_MAX_FFT_SAMPLES &&
                !(sample_count & (sample_count - 1)));
    real_fft *self = memory;
    self->sample_count = sample_count;
    self->tile_count = tiles_for(sample_count);
    bell_fft_twiddles_init(part(self, TWIDDLES), self->tile_count, FFT_CYCLIC);
    const uint32_t point_count = self->tile_count * BELL_TILE_POINTS, bin_count = sample_count / 2;
    float *cosines = part(self, ODD_TURNS), *sines = cosines + bin_count;
    uint32_t *sources = part(self, SOURCES);
    for (uint32_t bin = 0; bin < bin_count; bin++) {
        cosines[bin] = (float)bell_cos(BELL_PI * bin / bin_count);
        sines[bin] = (float)bell_sin(BELL_PI * bin / bin_count);
        sources[bin] = source_of(bin * (point_count / bin_count), point_count);
    }
    return self;
}

static void pack(fft_tile *tiles, uint32_t tile_count, const float *samples, uint32_t sample_count) {
    const size_t count = bell_min32(sample_count / 2, BELL_TILE_POINTS);
    if (count < BELL_TILE_POINTS)
        memset(tiles, 0, sizeof *tiles);
    for (fft_tile *tile = tiles; tile < tiles + tile_count; tile++, samples += 2 * count) {
        for (size_t i = 0; i < count; i++) {
            tile->real[i] = samples[2 * i];
            tile->imaginary[i] = samples[2 * i + 1];
        }
    }
}

/// The root's round alone, for a number of tiles that is not a power of four. Its twiddle is 1.
static void split_root(float *restrict low, float *restrict high, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const float difference = low[i] - high[i];
        low[i] += high[i];
        high[i] = difference;
    }
}

static void transform(real_fft *self, const kernel_table *kernels) {
    const uint32_t tile_count = self->tile_count;
    const fft_tile *twiddles = part(self, TWIDDLES);
    fft_tile *work = part(self, WORK), *leaves = part(self, LEAVES);
    const bool has_odd_round = __builtin_ctz(tile_count) % 2;
    if (has_odd_round)
        split_root((float *)work, (float *)(work + tile_count / 2), tile_count * BELL_TILE_POINTS);
    bell_fft_split(kernels, twiddles, work, tile_count, tile_count / (has_odd_round ? 8 : 4));
    for (uint32_t tile = 0; tile < tile_count; tile++)
        kernels->fft.to_leaves(&leaves[tile], &work[tile], twiddles, tile_count + tile);
}

/// Separates the spectra of the even and the odd samples by their symmetry, and joins them into one.
static void unpack(float *restrict real, float *restrict imaginary, const float *x, const float *y,
                   const float *cosines, size_t count) {
    const float *sines = cosines + count;
    real[0] = x[0] + y[0];
    imaginary[0] = 0;
    for (size_t k = 1; k < count; k++) {
        const float even_real = x[k] + x[count - k], even_imaginary = y[k] - y[count - k];
        const float odd_real = y[k] + y[count - k], odd_imaginary = x[count - k] - x[k];
        real[k] = 0.5f * (even_real + (cosines[k] * odd_real + sines[k] * odd_imaginary));
        imaginary[k] = 0.5f * (even_imaginary + (cosines[k] * odd_imaginary - sines[k] * odd_real));
    }
}

void bell_fft_forward(real_fft *self, const kernel_table *kernels, float *real, float *imaginary,
                      const float *samples) {
    const uint32_t bin_count = self->sample_count / 2;
    pack(part(self, WORK), self->tile_count, samples, self->sample_count);
    transform(self, kernels);
    const uint32_t *sources = part(self, SOURCES);
    const float *leaves = part(self, LEAVES);
    float *x = part(self, WORK), *y = x + bin_count;
    for (uint32_t bin = 0; bin < bin_count; bin++) {
        x[bin] = leaves[sources[bin]];
        y[bin] = leaves[sources[bin] + BELL_TILE_POINTS];
    }
    unpack(real, imaginary, x, y, part(self, ODD_TURNS), bin_count);
}

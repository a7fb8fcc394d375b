// The Fourier kernels in plain C.
#include "dsp/kernels/fft.h"

typedef struct point {
    float real, imaginary;
} point;

static point get(const fft_tile *tile, uint32_t index) {
    return (point){tile->real[index], tile->imaginary[index]};
}

static void put(fft_tile *tile, uint32_t index, point value) {
    tile->real[index] = value.real;
    tile->imaginary[index] = value.imaginary;
}

static point plus(point a, point b) {
    return (point){a.real + b.real, a.imaginary + b.imaginary};
}

static point minus(point a, point b) {
    return (point){a.real - b.real, a.imaginary - b.imaginary};
}

static point times(point a, point b) {
    return (point){a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real};
}

static point times_conjugate(point a, point b) {
    return (point){a.real * b.real + a.imaginary * b.imaginary, a.imaginary * b.real - a.real * b.imaginary};
}

static point twiddle(const fft_tile *twiddles, uint32_t node) {
    return get(&twiddles[node / BELL_TILE_POINTS], node % BELL_TILE_POINTS);
}

/// Butterflies between `count` points of `low` from `first`, and those of `high` from `first + offset`.
static void spread(fft_tile *low, fft_tile *high, uint32_t first, uint32_t offset, uint32_t count, point w) {
    for (uint32_t i = first; i < first + count; i++) {
        const point a = get(low, i), b = times(get(high, i + offset), w);
        put(low, i, plus(a, b));
        put(high, i + offset, minus(a, b));
    }
}

/// Undoes `spread`, times 2.
static void gather(fft_tile *low, fft_tile *high, uint32_t first, uint32_t offset, uint32_t count, point w) {
    for (uint32_t i = first; i < first + count; i++) {
        const point a = get(low, i), b = get(high, i + offset);
        put(low, i, plus(a, b));
        put(high, i + offset, times_conjugate(minus(a, b), w));
    }
}

static void split(fft_tile *tiles, size_t stride, const fft_tile *twiddles, uint32_t node) {
    for (uint32_t i = 0; i < 2; i++)
        spread(&tiles[i * stride], &tiles[(i + 2) * stride], 0, 0, BELL_TILE_POINTS, twiddle(twiddles, node));
    for (uint32_t i = 0; i < 2; i++)
        spread(&tiles[2 * i * stride], &tiles[(2 * i + 1) * stride], 0, 0, BELL_TILE_POINTS,
               twiddle(twiddles, 2 * node + i));
}

static void merge(fft_tile *tiles, size_t stride, const fft_tile *twiddles, uint32_t node) {
    for (uint32_t i = 0; i < 2; i++)
        gather(&tiles[2 * i * stride], &tiles[(2 * i + 1) * stride], 0, 0, BELL_TILE_POINTS,
               twiddle(twiddles, 2 * node + i));
    for (uint32_t i = 0; i < 2; i++)
        gather(&tiles[i * stride], &tiles[(i + 2) * stride], 0, 0, BELL_TILE_POINTS, twiddle(twiddles, node));
}

static void to_leaves(fft_tile *leaves, fft_tile *tile, const fft_tile *twiddles, uint32_t node) {
    for (uint32_t span = BELL_TILE_POINTS / 2, node_count = 1; span >= 1; span /= 2, node_count *= 2)
        for (uint32_t i = 0; i < node_count; i++)
            spread(tile, tile, 2 * span * i, span, span, twiddle(twiddles, node * node_count + i));
    for (uint32_t i = 0; i < BELL_TILE_POINTS; i++)
        put(leaves, bell_leaf_position(i), get(tile, i));
}

static void from_leaves(fft_tile *tile, const fft_tile *leaves, const fft_tile *twiddles, uint32_t node) {
    for (uint32_t i = 0; i < BELL_TILE_POINTS; i++)
        put(tile, i, get(leaves, bell_leaf_position(i)));
    for (uint32_t span = 1, node_count = BELL_TILE_POINTS / 2; node_count >= 1; span *= 2, node_count /= 2)
        for (uint32_t i = 0; i < node_count; i++)
            gather(tile, tile, 2 * span * i, span, span, twiddle(twiddles, node * node_count + i));
}

static void sum_products(fft_tile *sum, const fft_tile *a, uint32_t first, uint32_t ring_count,
                         const fft_tile *b, uint32_t count) {
    *sum = (fft_tile){{0}, {0}};
    for (uint32_t i = 0; i < count; i++) {
        const fft_tile *from_ring = &a[(first + i) % ring_count];
        for (uint32_t k = 0; k < BELL_TILE_POINTS; k++)
            put(sum, k, plus(get(sum, k), times(get(from_ring, k), get(&b[i], k))));
    }
}

void bell_fft_kernels_plain(fft_kernels *table) {
    *table = (fft_kernels){.split = split,
                           .merge = merge,
                           .to_leaves = to_leaves,
                           .from_leaves = from_leaves,
                           .sum_products = sum_products};
}

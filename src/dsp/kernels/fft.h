// The kernels of the Fourier transform, which works on tiles of complex points.
//
// The points are a polynomial modulo x^2n - w^2. A butterfly (a + wb, a - wb) over its two halves gives the
// remainders modulo x^n - w and x^n + w, and so on down a tree whose leaves are the spectrum. The root is
// node 1, the children of node k are 2k and 2k + 1, and point k of `twiddles` is the w of node k.
#ifndef BELL_DSP_KERNELS_FFT_H
#define BELL_DSP_KERNELS_FFT_H

#include "dsp/kernels/family.h"

#define BELL_TILE_POINTS BELL_BLOCK_FRAMES

typedef struct fft_tile {
    float real[BELL_TILE_POINTS], imaginary[BELL_TILE_POINTS];
} fft_tile;

/// Two rounds of butterflies, for `node` and its children, across four tiles that are `stride` apart.
typedef void fft_pass(fft_tile *tiles, size_t stride, const fft_tile *twiddles, uint32_t node);

typedef struct fft_kernels {
    /// Goes down the tree.
    fft_pass *split;
    /// Undoes `split`, times 4.
    fft_pass *merge;
    /// Takes a `node` that is one tile long down to its leaves: the even ones, then the odd. It overwrites
    /// `tile`.
    void (*to_leaves)(fft_tile *leaves, fft_tile *tile, const fft_tile *twiddles, uint32_t node);
    /// Undoes `to_leaves`, times BELL_TILE_POINTS.
    void (*from_leaves)(fft_tile *tile, const fft_tile *leaves, const fft_tile *twiddles, uint32_t node);
    /// Point by point and in order, sum = a[(first + i) % ring_count] * b[i] over all i below `count`, which
    /// is at most `ring_count`.
    void (*sum_products)(fft_tile *sum, const fft_tile *a, uint32_t first, uint32_t ring_count,
                         const fft_tile *b, uint32_t count);
} fft_kernels;

BELL_DECLARE_KERNELS(fft);

/// Where `to_leaves` puts a tile's leaf.
static inline uint32_t bell_leaf_position(uint32_t leaf) {
    return leaf % 2 * (BELL_TILE_POINTS / 2) + leaf / 2;
}

#endif

// Fourier transforms of real signals: in order for analysis, and in small steps for convolution.
//
// kernels/fft.h describes the tree of butterflies that both walk.
#ifndef BELL_DSP_FFT_H
#define BELL_DSP_FFT_H

#include "dsp/kernels/table.h"

/// The most samples in a real_fft.
#define BELL_MAX_FFT_SAMPLES 32768

/// The tables and working space for one length of transform, in one piece of memory without pointers.
typedef struct real_fft real_fft;

/// A multiple of BELL_ALIGNMENT. `sample_count` is a power of two from 2 to BELL_MAX_FFT_SAMPLES.
size_t bell_fft_bytes(uint32_t sample_count);

/// Builds the tables in `bell_fft_bytes` bytes of aligned memory.
real_fft *bell_fft_init(void *memory, uint32_t sample_count);

/// Writes the sample_count / 2 bins under Nyquist, unscaled: bin k sums samples[n] * exp(-2 pi i k n /
/// count). The outputs may overlap `samples`.
void bell_fft_forward(real_fft *self, const kernel_table *kernels, float *real, float *imaginary,
                      const float *samples);

/// The polynomial at the root of the tree.
typedef enum fft_root {
    /// x^n - 1, which gives the usual complex transform.
    FFT_CYCLIC,
    /// x^n - i. With 2n samples folded in as n real parts and then n imaginary ones, this is their transform
    /// at the odd multiples of half a bin. Those are n like complex numbers that need no unpacking, and a
    /// product of two such spectra is a convolution whose overflow wraps round negated.
    FFT_FOLDED,
} fft_root;

/// Fills `tile_count` tiles with the twiddles for transforms of up to that many, a power of two.
void bell_fft_twiddles_init(fft_tile *twiddles, uint32_t tile_count, fft_root root);

/// The arguments of one call of the `split` or `merge` kernel.
typedef struct fft_step {
    uint32_t first_tile, node;
} fft_step;

/// Step `index` of the tile_count / 4 in the pass across tiles that are `stride` apart. Strides run from
/// tile_count / 4 down to 1 by factors of four, after which tile t is node tile_count + t.
static inline fft_step bell_fft_step(uint32_t tile_count, uint32_t stride, uint32_t index) {
    const int shift = __builtin_ctz(stride);
    const uint32_t group = index >> shift;
    return (fft_step){index + 3 * group * stride, (tile_count / 4 >> shift) + group};
}

/// Runs all passes from `stride` down.
void bell_fft_split(const kernel_table *kernels, const fft_tile *twiddles, fft_tile *tiles,
                    uint32_t tile_count, uint32_t stride);

#endif

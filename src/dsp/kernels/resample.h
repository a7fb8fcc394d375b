// Kernels that read a signal between its frames.
//
// For `cubic` and `sinc`, frame i of `out` is `source` at (fraction + i * step) / 2^32. `count` is at most
// BELL_BLOCK_FRAMES.
#ifndef BELL_DSP_KERNELS_RESAMPLE_H
#define BELL_DSP_KERNELS_RESAMPLE_H

#include "dsp/kernels/family.h"

/// Taps come in groups of this many, and a frame's products gather in as many sums, on any vector width.
#define BELL_TAP_GROUP 16

/// How many bits of a position's fraction count: all that a float holds.
#define BELL_FRACTION_BITS 24

/// The length of a filter that reads at one fixed fraction.
#define BELL_PHASE_TAPS 32

/// `cubic_int16` may load, without using them, up to this many frames after its last position.
#define BELL_CUBIC_OVERREAD 32

/// A low-pass filter sampled at `phase_count` (at most 128) even fractions of a frame, and linear between
/// them. Each phase is `tap_count` weights, then as many differences to the next phase's.
typedef struct polyphase_filter {
    const float *phases;
    uint32_t tap_count, phase_count;
} polyphase_filter;

typedef struct resample_kernels {
    /// Catmull-Rom. Reads from 1 frame before each position to 2 after.
    void (*cubic)(float *out, const float *source, uint32_t fraction, uint64_t step, uint32_t count);
    /// The same for a whole block of 16-bit samples.
    void (*cubic_int16)(float *out, const int16_t *source, uint32_t fraction, uint64_t step);
    /// Reads `tap_count` frames from each position on: the caller centres the filter.
    void (*sinc)(float *out, const float *source, uint32_t fraction, uint64_t step, uint32_t count,
                 const polyphase_filter *filter);
    /// Over a block, out[i] += the sum of taps[t] * in[i + t], for BELL_PHASE_TAPS taps.
    void (*add_phase)(float *out, const float *in, const float *taps);
} resample_kernels;

BELL_DECLARE_KERNELS(resample);

/// The plain kernels, which also finish what does not fill a vector.
void bell_cubic_plain(float *out, const float *source, uint32_t fraction, uint64_t step, uint32_t count);
void bell_sinc_plain(float *out, const float *source, uint32_t fraction, uint64_t step, uint32_t count,
                     const polyphase_filter *filter);

#endif

// Upsamples a block 2 or 4 times and downsamples it again, by a windowed sinc.
//
// It is flat up to 0.42 of the base rate and 80 dB down from 0.58. An upsampled block is kept as its phases:
// phase p holds the samples that lie p / factor of a frame after each frame.
#ifndef BELL_DSP_OVERSAMPLER_H
#define BELL_DSP_OVERSAMPLER_H

#include "dsp/kernels/table.h"

enum {
    MAX_OVERSAMPLING = 4,
    OVERSAMPLER_TAPS = BELL_PHASE_TAPS,
    /// The latency of upsampling, and again of downsampling, in frames.
    OVERSAMPLER_LATENCY = OVERSAMPLER_TAPS / 2,
};

typedef struct oversampler {
    uint32_t factor;
    float taps[MAX_OVERSAMPLING][OVERSAMPLER_TAPS]; ///< By phase, for the oldest frame first.
    float blind_taps[OVERSAMPLER_TAPS];
} oversampler;

/// A block of samples, preceded by the history that the filter needs.
typedef struct sample_run {
    float samples[OVERSAMPLER_TAPS + BELL_BLOCK_FRAMES];
} sample_run;

void bell_oversampler_init(oversampler *self, uint32_t factor);

/// Appends a block to a run, and keeps the end of the last one as history.
void bell_run_append(sample_run *run, const float *block);

/// Writes a block of one upsampled phase of the signal in `run`.
void bell_oversampler_raise(const kernel_table *kernels, const oversampler *self, const sample_run *run,
                            uint32_t phase, float *out);

/// Writes a block of the blind band: the part of `run` so close to Nyquist that upsampling cannot interpolate
/// it.
void bell_oversampler_blind_band(const kernel_table *kernels, const oversampler *self, const sample_run *run,
                                 float *out);

/// Writes a block at the base rate, from a run for each phase.
void bell_oversampler_lower(const kernel_table *kernels, const oversampler *self, const sample_run *phases,
                            float *out);

#endif

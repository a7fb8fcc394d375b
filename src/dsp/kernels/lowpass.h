// The kernel of a voice's low-pass: a state-variable filter with trapezoidal integrators, which stays stable
// however fast it is retuned.
//
// Each frame waits for the one before, so one signal cannot fill a vector. Many take about as long as one.
#ifndef BELL_DSP_KERNELS_LOWPASS_H
#define BELL_DSP_KERNELS_LOWPASS_H

#include "dsp/kernels/family.h"

/// The most signals in one call.
#define BELL_LOWPASS_SIGNALS 16

#define BELL_LOWPASS_DAMPING 1.41421356f

/// Added to the input. It is far below hearing, and keeps a fast decay from turning denormal within a block.
#define BELL_LOWPASS_OFFSET 1e-25f

/// Output below this is zero.
#define BELL_LOWPASS_FLOOR 1e-20f

/// One block of one channel. Each slope is per frame.
typedef struct lowpass_signal {
    float *samples;             ///< Filtered in place.
    float band, low;            ///< The integrators, which are brought up to date.
    float tuning, tuning_slope; ///< The tangent of half the cutoff's angle.
    float depth, depth_slope;   ///< The wet share.
} lowpass_signal;

typedef struct lowpass_kernels {
    /// `count` is from 1 to BELL_LOWPASS_SIGNALS.
    void (*run)(lowpass_signal *signals, uint32_t count);
} lowpass_kernels;

BELL_DECLARE_KERNELS(lowpass);

#endif

// Kernels that scale and sum blocks. A buffer is BELL_BLOCK_FRAMES samples, with any alignment.
#ifndef BELL_DSP_KERNELS_MIX_H
#define BELL_DSP_KERNELS_MIX_H

#include "dsp/kernels/family.h"

typedef struct mix_kernels {
    /// out[i] += in[i] * (gain + slope * i)
    void (*add)(float *out, const float *in, float gain, float slope);
    /// `add` into two channels that lie one after the other at `out`.
    void (*add_to_pair)(float *out, const float *in, const float gains[2], const float slopes[2]);
    /// The same two, from 16-bit samples.
    void (*add_int16)(float *out, const int16_t *in, float gain, float slope);
    void (*add_int16_to_pair)(float *out, const int16_t *in, const float gains[2], const float slopes[2]);
    /// out[i] = in[i] * gains[i]. `out` may be `in`.
    void (*multiply)(float *out, const float *in, const float *gains);
    /// out[i] = in[i] * gain. `out` may be `in`.
    void (*scale)(float *out, const float *in, float gain);
    /// The largest magnitude, or infinity if any sample is not finite.
    float (*peak)(const float *in);
    /// out[i] = in[i] * factor, for any count.
    void (*widen)(float *out, const int16_t *in, uint32_t count, float factor);
} mix_kernels;

BELL_DECLARE_KERNELS(mix);

#endif

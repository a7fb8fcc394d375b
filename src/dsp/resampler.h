// Reading samples at any speed, by windowed sinc or by cubic interpolation.
//
// Positions and steps are fixed point with 32 bits of fraction, so they never drift.
#ifndef BELL_DSP_RESAMPLER_H
#define BELL_DSP_RESAMPLER_H

#include "dsp/kernels/table.h"

/// A step of one source frame per output frame.
#define BELL_UNIT_STEP ((uint64_t)1 << 32)

/// The largest step.
#define BELL_MAX_STEP (64 * BELL_UNIT_STEP)

/// No filter reads further than this many frames to either side of a position.
#define BELL_MAX_REACH 256

/// The sinc filters for all speeds. Read-only once built, and free of pointers.
typedef struct sinc_bank sinc_bank;

/// What reading at one speed needs, worked out when the speed changes rather than on each block.
typedef struct resampling {
    uint64_t step;
    /// The filter's half length: how many frames before the first position, and after the last, may be read.
    uint32_t reach;
    /// Which filter serves this step; only the resampler interprets it.
    uint32_t filter;
} resampling;

size_t bell_sinc_bank_bytes(void);

/// Builds the filters in `bell_sinc_bank_bytes()` bytes of aligned memory.
const sinc_bank *bell_sinc_bank_init(void *memory);

/// `step` is from 1 to BELL_MAX_STEP.
resampling bell_resampling_for(bell_resampler resampler, uint64_t step);

/// Writes `count` frames, at most BELL_BLOCK_FRAMES and no more than asked: frame i is `source` at
/// (fraction + i * step) / 2^32. A frame's bits depend on its position and the step alone, not on how the
/// work is split into calls.
void bell_resample(const kernel_table *kernels, const sinc_bank *bank, const resampling *how, float *out,
                   const float *source, uint32_t fraction, uint32_t count);

/// The same for a whole block of 16-bit samples. It may load BELL_CUBIC_OVERREAD frames after
/// the last position, if that is more than the reach. `spare` has room for all that the block reads.
void bell_resample_int16(const kernel_table *kernels, const sinc_bank *bank, const resampling *how,
                         float *out, const int16_t *source, uint32_t fraction, float *spare);

#endif

// Convolution with a long impulse response, without latency and at an even cost per block.
#ifndef BELL_DSP_CONVOLVER_H
#define BELL_DSP_CONVOLVER_H

#include "dsp/archive.h"
#include "dsp/kernels/table.h"

/// The longest response: 87 s at 48 kHz, 21 s at 192 kHz.
#define BELL_MAX_RESPONSE_FRAMES (1U << 22)

/// One piece of memory without pointers, which may be copied and run with any kernel table.
typedef struct convolver convolver;

/// A multiple of BELL_ALIGNMENT, about 8 bytes a frame for each channel and each response channel. Both
/// counts are from 1 to BELL_MAX_CHANNELS, and `response_frames` is from 1 to BELL_MAX_RESPONSE_FRAMES.
size_t bell_convolver_bytes(uint32_t channel_count, uint32_t response_channel_count,
                            uint32_t response_frames);

/// Builds a silent convolver in `bell_convolver_bytes` bytes of aligned memory. Too slow for the audio
/// thread. `response` holds its channels one after the other, and is multiplied by `scale`. Channel c is
/// convolved with response channel c % response_channel_count.
convolver *bell_convolver_init(void *memory, const kernel_table *kernels, uint32_t channel_count,
                               const float *response, uint32_t response_channel_count,
                               uint32_t response_frames, float scale);

/// Convolves one block. `in` and `out`, which may be the same, hold BELL_BLOCK_FRAMES of each channel in
/// turn. Input under -240 dB is silence. Returns false once it has rung out: from the next block on, the
/// output is exactly zero until there is input again, and calls on silence do no work and may be left out.
bool bell_convolver_process(convolver *self, const kernel_table *kernels, float *out, const float *in);

/// Forgets all input, in constant time.
void bell_convolver_reset(convolver *self);

/// Saves or loads what it holds of its input.
void bell_convolver_archive(archive *store, convolver *self);

#endif

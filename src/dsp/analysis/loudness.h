// A loudness meter to EBU R 128, in constant memory for any duration.
#ifndef BELL_DSP_ANALYSIS_LOUDNESS_H
#define BELL_DSP_ANALYSIS_LOUDNESS_H

#include <bellcote/base.h>

/// The highest sample rate, in Hz.
#define BELL_MAX_LOUDNESS_RATE 192000

/// One piece of memory without pointers. All of its functions are fit for the audio thread.
typedef struct loudness_meter loudness_meter;

/// Loudness is minus infinity in silence, and before anything has passed the gate.
typedef struct loudness_reading {
    float momentary_lufs;  ///< Over the last 0.4 s.
    float short_term_lufs; ///< Over the last 3 s.
    float integrated_lufs; ///< Gated, since the start.
    float range_lu;        ///< Between the soft and the loud passages since the start.
} loudness_reading;

/// A multiple of BELL_ALIGNMENT.
size_t bell_loudness_bytes(void);

/// Starts, or starts again, in `bell_loudness_bytes()` bytes of aligned memory. The rate is from 8000 Hz to
/// BELL_MAX_LOUDNESS_RATE. There are 1 to BELL_MAX_CHANNELS channels, in WAV order: 4 are quad, 6 are 5.1 and
/// 8 are 7.1.
loudness_meter *bell_loudness_init(void *memory, uint32_t sample_rate, uint32_t channel_count);

/// Measures BELL_BLOCK_FRAMES of each channel in turn. A channel's block with NaN or infinity is silence.
void bell_loudness_add(loudness_meter *self, const float *block);

/// Exact to the last frame added, and cheap enough for every block.
loudness_reading bell_loudness_read(const loudness_meter *self);

#endif

// Speaker layouts, and the gains that carry a sound's channels to the speakers of an output.
//
// A matrix holds input i to output o at [i * output_count + o].
#ifndef BELL_DSP_SPACE_SPEAKERS_H
#define BELL_DSP_SPACE_SPEAKERS_H

#include <bellcote/base.h>

enum {
    BELL_MATRIX_SIZE = BELL_MAX_CHANNELS * BELL_MAX_CHANNELS
};

/// Which speaker each of a sound's channels is meant for.
typedef struct speaker_layout {
    uint32_t channel_count;
    /// A bit for each channel, as in a WAV file. One that does not fit the count, such as 0, stands for the
    /// usual layout.
    uint32_t mask;
} speaker_layout;

/// Mono, stereo, 3.0, quad, 5.0, 5.1, 6.1 or 7.1. Every output has its usual layout.
static inline speaker_layout bell_usual_layout(uint32_t channel_count) {
    return (speaker_layout){channel_count, 0};
}

/// The mask that a layout stands for.
uint32_t bell_layout_mask(speaker_layout layout);

/// Gives each channel to its own speaker or, if the output lacks that one, to the nearest. Only the LFE is
/// ever dropped. Between mono, stereo, quad and 5.1 the gains are Web Audio's.
void bell_matrix_direct(float *matrix, speaker_layout input, uint32_t output_count);

#endif

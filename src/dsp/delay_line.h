// A delay by a fixed number of whole frames, for looking ahead and for matching latency.
#ifndef BELL_DSP_DELAY_LINE_H
#define BELL_DSP_DELAY_LINE_H

#include "dsp/archive.h"

/// Its samples follow it in memory, so it comes last in a state.
typedef struct lag_line {
    uint32_t frame_count, channel_count;
    uint32_t cursor;
    uint32_t held_frames;  ///< How many of the samples are newer than the last reset.
    uint32_t sound_frames; ///< How long until the last sound has come out.
} lag_line;

/// The size of the samples that follow the line.
static inline size_t bell_lag_bytes(uint32_t frame_count, uint32_t channel_count) {
    return sizeof(float) * frame_count * channel_count;
}

/// Delays a block in place. Returns whether sound is still to come out.
bool bell_lag_process(lag_line *line, float *samples, bool is_silent);

void bell_lag_archive(archive *store, lag_line *line);

static inline void bell_lag_reset(lag_line *line) {
    line->cursor = line->held_frames = line->sound_frames = 0;
}

#endif

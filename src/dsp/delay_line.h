// A delay by a fixed number of whole frames, for looking ahead and for matching latency.
#ifndef BELL_DSP_DELAY_LINE_H
#define BELL_DSP_DELAY_LINE_H

#include "dsp/archive.h"

/// Its samples follow it in memory, so it must be the last field of the struct that holds it.
typedef struct delay_line {
    uint32_t frame_count, channel_count;
    uint32_t cursor;
    uint32_t held_frames;  ///< How many of the samples are newer than the last reset.
    uint32_t sound_frames; ///< How many frames remain until the last non-silent input has come out.
} delay_line;

/// The size of the samples that follow the line.
static inline size_t bell_delay_line_bytes(uint32_t frame_count, uint32_t channel_count) {
    return sizeof(float) * frame_count * channel_count;
}

/// Delays a block in place. Returns whether sound is still to come out.
bool bell_delay_line_process(delay_line *line, float *samples, bool is_silent);

void bell_delay_line_archive(archive *store, const char *name, delay_line *line);

static inline void bell_delay_line_reset(delay_line *line) {
    line->cursor = line->held_frames = line->sound_frames = 0;
}

#endif

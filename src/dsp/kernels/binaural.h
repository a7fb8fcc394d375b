// The inner loops of binaural rendering. Buffers may have any alignment.
#ifndef BELL_DSP_KERNELS_BINAURAL_H
#define BELL_DSP_KERNELS_BINAURAL_H

#include "dsp/kernels/family.h"

/// An ear's response to any direction is a weighted sum of this many filters.
#define BELL_HRTF_FILTERS 10

/// The length of a fractional delay.
#define BELL_DELAY_TAPS 8

/// Delays are worked in runs of this many frames times a power of two.
#define BELL_DELAY_RUN_FRAMES 16

/// A basis filter's length is a multiple of this.
#define BELL_FILTER_TAP_GROUP 16

/// Taps are summed in spans of this many while they last, then in groups. Within a span, the first tap of
/// each group comes first, then the second of each, and so on.
#define BELL_FILTER_TAP_SPAN (3 * BELL_FILTER_TAP_GROUP)

/// The longest basis filter.
#define BELL_MAX_FILTER_TAPS 256

/// From one filter's input to the next: the past that the filter needs, and a block.
#define BELL_FILTER_ROW_FRAMES (BELL_MAX_FILTER_TAPS + BELL_BLOCK_FRAMES)

/// A delayed signal, whose frame i is the sum of taps[t] * source[i + t].
typedef struct delay_reader {
    const float *source;
    float taps[BELL_DELAY_TAPS];
} delay_reader;

typedef struct binaural_kernels {
    /// Writes `history` and then a block times `gain` to `line`, and keeps the end of that as the new
    /// history. Its length is a multiple of BELL_DELAY_RUN_FRAMES.
    void (*extend)(float *line, float *history, uint32_t history_frames, const float *in, float gain);
    /// Writes `count` frames that fade in a straight line from one delayed signal to another.
    void (*delay)(float *out, const delay_reader *from, const delay_reader *to, uint32_t count);
    /// Adds a block to each of BELL_HRTF_FILTERS rows: rows[f][i] += in[i] * (weights[f] + slopes[f] * i)
    void (*weigh)(float *rows, const float *in, const float *weights, const float *slopes);
    /// Over a block, out[i] += the sum of taps[t] * in[i + t].
    void (*filter)(float *out, const float *in, const float *taps, uint32_t tap_count);
    /// Moves a row on by a block: `past` takes in the block that follows it, which becomes silent. Its length
    /// is a multiple of BELL_FILTER_TAP_GROUP.
    void (*retire)(float *past, uint32_t past_frames);
} binaural_kernels;

BELL_DECLARE_KERNELS(binaural);

#endif

// The binaural kernels in plain C. Sums are taken in the order that suits the vectors.
#include "dsp/kernels/binaural.h"

#include <string.h>

static void extend(float *line, float *history, uint32_t history_frames, const float *in, float gain) {
    memcpy(line, history, history_frames * sizeof *line);
    for (size_t i = 0; i < BELL_BLOCK_FRAMES; i++)
        line[history_frames + i] = in[i] * gain;
    memcpy(history, line + BELL_BLOCK_FRAMES, history_frames * sizeof *line);
}

static float read_delayed(const delay_reader *reader, size_t frame) {
    float sum = reader->taps[0] * reader->source[frame];
    for (size_t tap = 1; tap < BELL_DELAY_TAPS; tap++)
        sum += reader->taps[tap] * reader->source[frame + tap];
    return sum;
}

static void delay(float *restrict out, const delay_reader *from, const delay_reader *to, uint32_t count) {
    const float step = 1 / (float)count;
    for (uint32_t i = 0; i < count; i++) {
        const float leaving = read_delayed(from, i);
        out[i] = leaving + (read_delayed(to, i) - leaving) * ((float)i * step);
    }
}

static void weigh(float *rows, const float *in, const float *weights, const float *slopes) {
    for (uint32_t row = 0; row < BELL_HRTF_FILTERS; row++)
        for (uint32_t i = 0; i < BELL_BLOCK_FRAMES; i++)
            rows[row * BELL_FILTER_ROW_FRAMES + i] += in[i] * (weights[row] + slopes[row] * (float)i);
}

static void filter(float *restrict out, const float *in, const float *taps, uint32_t tap_count) {
    for (uint32_t start = 0, end; start < tap_count; start = end) {
        end = start +
              (tap_count - start >= BELL_FILTER_TAP_SPAN ? BELL_FILTER_TAP_SPAN : BELL_FILTER_TAP_GROUP);
        for (uint32_t first = start; first < start + BELL_FILTER_TAP_GROUP; first++)
            for (size_t tap = first; tap < end; tap += BELL_FILTER_TAP_GROUP)
                for (size_t i = 0; i < BELL_BLOCK_FRAMES; i++)
                    out[i] += taps[tap] * in[i + tap];
    }
}

static void retire(float *past, uint32_t past_frames) {
    memmove(past, past + BELL_BLOCK_FRAMES, past_frames * sizeof *past);
    memset(past + past_frames, 0, BELL_BLOCK_FRAMES * sizeof *past);
}

void bell_binaural_kernels_plain(binaural_kernels *table) {
    *table = (binaural_kernels){extend, delay, weigh, filter, retire};
}

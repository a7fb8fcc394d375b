// The binaural kernels in vectors. Each lane is one frame, so the width changes no sum.
#include "dsp/kernels/binaural.h"

#include "dsp/kernels/vector.h"

#define UNROLLED _Pragma("GCC unroll 16")

/// How many vectors of a block are held in registers at once.
#define HELD (BELL_BLOCK_FRAMES / BELL_FILTER_TAP_GROUP)

static void extend(float *line, float *history, uint32_t history_frames, const float *in) {
    UNROLLED
    for (size_t i = 0; i < BELL_BLOCK_FRAMES; i += BELL_LANES)
        store(line + history_frames + i, load(in + i));
    for (size_t i = 0; i < history_frames; i += BELL_LANES) {
        const size_t later = i + BELL_BLOCK_FRAMES;
        store(line + i, load(history + i));
        store(history + i, load(later < history_frames ? history + later : line + later));
    }
}

static inline floats read_delayed(const float *source, const floats *taps) {
    floats sum = taps[0] * load(source);
    UNROLLED
    for (size_t tap = 1; tap < BELL_DELAY_TAPS; tap++)
        sum += taps[tap] * load(source + tap);
    return sum;
}

static inline void fade_delays(float *restrict out, const float *from, const float *from_taps,
                               const float *to, const float *to_taps, uint32_t count) {
    floats leaving_taps[BELL_DELAY_TAPS], arriving_taps[BELL_DELAY_TAPS];
    UNROLLED
    for (size_t tap = 0; tap < BELL_DELAY_TAPS; tap++) {
        leaving_taps[tap] = splat(from_taps[tap]);
        arriving_taps[tap] = splat(to_taps[tap]);
    }
    // The count is a power of two, so these steps add up without rounding.
    const float step = 1 / (float)count;
    floats progress = lane_numbers() * step;
    for (size_t i = 0; i < count; i += BELL_LANES) {
        const floats leaving = read_delayed(from + i, leaving_taps);
        store(out + i, leaving + (read_delayed(to + i, arriving_taps) - leaving) * progress);
        progress += BELL_LANES * step;
    }
}

static void delay(float *out, const delay_reader *from, const delay_reader *to, uint32_t count) {
    // Mostly the two differ by a fraction alone, and a copy of the loop that knows it loads half as much.
    if (from->source == to->source)
        fade_delays(out, from->source, from->taps, from->source, to->taps, count);
    else
        fade_delays(out, from->source, from->taps, to->source, to->taps, count);
}

static void weigh(float *restrict rows, const float *in, const float *weights, const float *slopes) {
    enum {
        ROWS_AT_ONCE = 5
    };
    for (size_t first = 0; first < BELL_HRTF_FILTERS; first += ROWS_AT_ONCE) {
        floats weight[ROWS_AT_ONCE], slope[ROWS_AT_ONCE], frames = lane_numbers();
        UNROLLED
        for (size_t row = 0; row < ROWS_AT_ONCE; row++) {
            weight[row] = splat(weights[first + row]);
            slope[row] = splat(slopes[first + row]);
        }
        for (size_t i = 0; i < BELL_BLOCK_FRAMES; i += BELL_LANES) {
            const floats samples = load(in + i);
            UNROLLED
            for (size_t row = 0; row < ROWS_AT_ONCE; row++) {
                float *sum = rows + (first + row) * BELL_FILTER_ROW_FRAMES + i;
                store(sum, load(sum) + samples * (weight[row] + slope[row] * frames));
            }
            frames += BELL_LANES;
        }
    }
}

/// Adds `count` taps that lie a group apart to outputs that lie a group apart. These share most of their
/// inputs, and a load that straddles cache lines costs more than the arithmetic.
static inline void add_taps(floats *sums, const float *in, const float *taps, size_t count) {
    UNROLLED
    for (size_t input = 0; input < HELD + count - 1; input++) {
        const floats samples = load(in + input * BELL_FILTER_TAP_GROUP);
        UNROLLED
        for (size_t tap = 0; tap < count; tap++)
            if (input >= tap && input - tap < HELD)
                sums[input - tap] += taps[tap * BELL_FILTER_TAP_GROUP] * samples;
    }
}

static void filter(float *restrict out, const float *in, const float *taps, uint32_t tap_count) {
    enum {
        AT_ONCE = 3,
        STRIDE = AT_ONCE * BELL_FILTER_TAP_GROUP
    };
    const size_t grouped = tap_count - tap_count % STRIDE;
    for (size_t i = 0; i < BELL_FILTER_TAP_GROUP; i += BELL_LANES) {
        floats sums[HELD];
        UNROLLED
        for (size_t held = 0; held < HELD; held++)
            sums[held] = load(out + i + held * BELL_FILTER_TAP_GROUP);
        for (size_t first = 0; first < BELL_FILTER_TAP_GROUP; first++) {
            size_t tap = first;
            for (; tap < grouped; tap += STRIDE)
                add_taps(sums, in + i + tap, taps + tap, AT_ONCE);
            for (; tap < tap_count; tap += BELL_FILTER_TAP_GROUP)
                add_taps(sums, in + i + tap, taps + tap, 1);
        }
        UNROLLED
        for (size_t held = 0; held < HELD; held++)
            store(out + i + held * BELL_FILTER_TAP_GROUP, sums[held]);
    }
}

void BELL_VECTOR_KERNELS(binaural)(binaural_kernels *table) {
    *table = (binaural_kernels){extend, delay, weigh, filter};
}

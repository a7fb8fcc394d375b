// The binaural kernels in vectors. Each lane is one frame, so the width changes no sum.
#include "dsp/kernels/binaural.h"

#include "dsp/kernels/vector.h"

// Given a count, clang unrolls a loop in part before its function is inlined, and then never in full.
#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 32")
#endif

/// How many vectors of a block are held in registers at once.
#define HELD (BELL_BLOCK_FRAMES / BELL_FILTER_TAP_GROUP)

static void extend(float *line, float *history, uint32_t history_frames, const float *in, float gain) {
    ALONG_BLOCK
    for (size_t i = 0; i < BELL_BLOCK_FRAMES; i += BELL_LANES)
        store(line + history_frames + i, load(in + i) * gain);
    for (size_t i = 0; i < history_frames; i += BELL_LANES) {
        const size_t later = i + BELL_BLOCK_FRAMES;
        store(line + i, load(history + i));
        store(history + i, load(later < history_frames ? history + later : line + later));
    }
}

INLINED void fade_delays(float *restrict out, const float *from, const float *from_taps, const float *to,
                         const float *to_taps, uint32_t count, bool share_source) {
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
        floats leaving = leaving_taps[0] * load(from + i), arriving = arriving_taps[0] * load(to + i);
        UNROLLED
        for (size_t tap = 1; tap < BELL_DELAY_TAPS; tap++) {
            const floats samples = load_once(from + i + tap);
            leaving += leaving_taps[tap] * samples;
            arriving += arriving_taps[tap] * (share_source ? samples : load(to + i + tap));
        }
        store(out + i, leaving + (arriving - leaving) * progress);
        progress += BELL_LANES * step;
    }
}

static void delay(float *out, const delay_reader *from, const delay_reader *to, uint32_t count) {
    // Mostly the two differ by a fraction alone, and a copy of the loop that knows it loads half as much.
    if (from->source == to->source)
        fade_delays(out, from->source, from->taps, from->source, to->taps, count, true);
    else
        fade_delays(out, from->source, from->taps, to->source, to->taps, count, false);
}

static void weigh(float *restrict rows, const float *in, const float *weights, const float *slopes) {
    enum {
        AT_ONCE = 4 ///< Vectors of frames, which stay in registers for all the rows.
    };
    for (int first = 0; first < BELL_BLOCK_FRAMES; first += AT_ONCE * BELL_LANES) {
        floats samples[AT_ONCE], frames[AT_ONCE];
        UNROLLED
        for (int i = 0; i < AT_ONCE; i++) {
            samples[i] = load_once(in + first + i * BELL_LANES);
            frames[i] = lane_numbers() + (float)(i * BELL_LANES) + (float)first;
        }
#pragma GCC unroll 1
        for (size_t row = 0; row < BELL_HRTF_FILTERS; row++) {
            const float weight = weights[row], slope = slopes[row];
            UNROLLED
            for (int i = 0; i < AT_ONCE; i++) {
                float *sum = rows + row * BELL_FILTER_ROW_FRAMES + first + i * BELL_LANES;
                store(sum, load(sum) + samples[i] * (weight + slope * frames[i]));
            }
        }
    }
}

/// Adds `group_count` groups of taps. Outputs that lie a group apart share most of their inputs for taps a
/// group apart, and a load that straddles cache lines costs more than the arithmetic.
INLINED void add_tap_groups(floats *sums, const float *in, const float *taps, size_t group_count) {
    for (size_t first = 0; first < BELL_FILTER_TAP_GROUP; first++) {
        UNROLLED
        for (size_t input = 0; input < HELD + group_count - 1; input++) {
            const floats samples = load_once(in + first + input * BELL_FILTER_TAP_GROUP);
            UNROLLED
            for (size_t group = 0; group < group_count; group++)
                if (input >= group && input - group < HELD)
                    sums[input - group] += taps[first + group * BELL_FILTER_TAP_GROUP] * samples;
        }
    }
}

static void filter(float *restrict out, const float *in, const float *taps, uint32_t tap_count) {
    for (size_t i = 0; i < BELL_FILTER_TAP_GROUP; i += BELL_LANES) {
        floats sums[HELD];
        UNROLLED
        for (size_t held = 0; held < HELD; held++)
            sums[held] = load(out + i + held * BELL_FILTER_TAP_GROUP);
        size_t tap = 0;
        for (; tap + BELL_FILTER_TAP_SPAN <= tap_count; tap += BELL_FILTER_TAP_SPAN)
            add_tap_groups(sums, in + i + tap, taps + tap, BELL_FILTER_TAP_SPAN / BELL_FILTER_TAP_GROUP);
        for (; tap < tap_count; tap += BELL_FILTER_TAP_GROUP)
            add_tap_groups(sums, in + i + tap, taps + tap, 1);
        UNROLLED
        for (size_t held = 0; held < HELD; held++)
            store(out + i + held * BELL_FILTER_TAP_GROUP, sums[held]);
    }
}

static void retire(float *past, uint32_t past_frames) {
    for (size_t i = 0; i < past_frames; i += BELL_LANES)
        store(past + i, load(past + i + BELL_BLOCK_FRAMES));
    UNROLLED
    for (size_t i = 0; i < BELL_BLOCK_FRAMES; i += BELL_LANES)
        store(past + past_frames + i, splat(0));
}

void BELL_VECTOR_KERNELS(binaural)(binaural_kernels *table) {
    *table = (binaural_kernels){extend, delay, weigh, filter, retire};
}

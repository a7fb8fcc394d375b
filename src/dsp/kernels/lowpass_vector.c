// The low-pass kernel in vectors. Each signal has a lane, and four frames at a time are turned round to suit.
#include "dsp/kernels/lowpass.h"

#include "dsp/kernels/shuffles.h"

enum {
    MOST_VECTORS = BELL_LOWPASS_SIGNALS / BELL_LANES
};

/// A vector's worth of signals.
typedef struct signal_lanes {
    floats band, low, tuning, tuning_slope, depth, depth_slope;
    float *rows[4][QUAD_COUNT];
} signal_lanes;

INLINED floats filter_frame(signal_lanes *lanes, floats input, floats frame) {
    const floats g = lanes->tuning + lanes->tuning_slope * frame,
                 scale = 1 / (1 + g * (g + BELL_LOWPASS_DAMPING));
    const floats band = scale * lanes->band + (g * scale) * (input + BELL_LOWPASS_OFFSET - lanes->low),
                 low = lanes->low + g * band;
    lanes->band = 2 * band - lanes->band;
    lanes->low = 2 * low - lanes->low;
    const integers is_silent = (floats)((integers)low & INT32_MAX) < BELL_LOWPASS_FLOOR;
    return input +
           (lanes->depth + lanes->depth_slope * frame) * ((floats)((integers)low & ~is_silent) - input);
}

INLINED void filter_four_frames(signal_lanes *lanes, size_t first) {
    floats frames[4];
    float *places[4][QUAD_COUNT];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        for (size_t k = 0; k < QUAD_COUNT; k++)
            places[i][k] = lanes->rows[i][k] + first;
        frames[i] = load_quads((const float *const *)places[i]);
    }
    transpose_quads(frames);
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        frames[i] = filter_frame(lanes, frames[i], splat((float)(int32_t)first) + (float)i);
    transpose_quads(frames);
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        store_quads(places[i], frames[i]);
}

// Spare lanes repeat the last signal. The vectors take turns, so that one works while another waits.
static void run(lowpass_signal *signals, uint32_t count) {
    signal_lanes vectors[MOST_VECTORS];
    const size_t vector_count = (count + BELL_LANES - 1) / BELL_LANES;
    for (size_t i = 0; i < vector_count * BELL_LANES; i++) {
        const lowpass_signal *signal = &signals[i < count ? i : count - 1];
        signal_lanes *lanes = &vectors[i / BELL_LANES];
        const size_t lane = i % BELL_LANES;
        lanes->rows[lane % 4][lane / 4] = signal->samples;
        lanes->band[lane] = signal->band;
        lanes->low[lane] = signal->low;
        lanes->tuning[lane] = signal->tuning;
        lanes->tuning_slope[lane] = signal->tuning_slope;
        lanes->depth[lane] = signal->depth;
        lanes->depth_slope[lane] = signal->depth_slope;
    }
    for (size_t first = 0; first < BELL_BLOCK_FRAMES; first += 4)
        for (signal_lanes *lanes = vectors; lanes < vectors + vector_count; lanes++)
            filter_four_frames(lanes, first);
    for (size_t i = 0; i < count; i++) {
        signals[i].band = vectors[i / BELL_LANES].band[i % BELL_LANES];
        signals[i].low = vectors[i / BELL_LANES].low[i % BELL_LANES];
    }
}

void BELL_VECTOR_KERNELS(lowpass)(lowpass_kernels *table) {
    *table = (lowpass_kernels){run};
}

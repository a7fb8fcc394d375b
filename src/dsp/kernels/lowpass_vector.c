// The low-pass kernel in vectors. The signals are turned round so that each has a lane, filtered, and turned
// back.
#include "dsp/kernels/lowpass.h"

#include "base/maths.h"
#include "dsp/kernels/shuffles.h"

#define UNROLLED _Pragma("GCC unroll 4")

enum {
    /// So many vectors go side by side, so that one works while the other waits.
    WIDTH = BELL_LANES < BELL_LOWPASS_SIGNALS && !KEEPS_SMALL ? 2 : 1
};

/// A vector's worth of signals.
typedef struct signal_lanes {
    floats band, low, tuning, tuning_slope, depth, depth_slope;
    float *rows[4][QUAD_COUNT];
    floats frames[BELL_BLOCK_FRAMES];
} signal_lanes;

INLINED void turn(signal_lanes *lanes, bool is_back) {
    float *rows[4][QUAD_COUNT];
    memcpy(rows, lanes->rows, sizeof rows);
    for (size_t first = 0; first < BELL_BLOCK_FRAMES; first += 4) {
        floats four[4];
        UNROLLED for (size_t i = 0; i < 4; i++) {
            four[i] = is_back ? lanes->frames[first + i] : load_quads((const float *const *)rows[i], first);
        }
        transpose_quads(four);
        UNROLLED for (size_t i = 0; i < 4; i++) {
            if (is_back)
                store_quads(rows[i], first, four[i]);
            else
                lanes->frames[first + i] = four[i];
        }
    }
}

/// What a frame's filter is made of. It depends on no other frame.
typedef struct coefficients {
    floats g, scale;
} coefficients;

INLINED coefficients coefficients_at(const signal_lanes *lanes, floats frame) {
    const floats g = lanes->tuning + lanes->tuning_slope * frame;
    return (coefficients){g, 1 / (1 + g * (g + BELL_LOWPASS_DAMPING))};
}

static void filter(signal_lanes vectors[WIDTH]) {
    floats bands[WIDTH], lows[WIDTH], frame = {0};
    coefficients coming[WIDTH];
    UNROLLED for (size_t k = 0; k < WIDTH; k++) {
        bands[k] = vectors[k].band;
        lows[k] = vectors[k].low;
        coming[k] = coefficients_at(&vectors[k], frame);
    }
    for (size_t i = 0; i < BELL_BLOCK_FRAMES; i++, frame += 1) {
        UNROLLED for (size_t k = 0; k < WIDTH; k++) {
            signal_lanes *lanes = &vectors[k];
            const floats input = lanes->frames[i], g = coming[k].g, scale = coming[k].scale;
            coming[k] = coefficients_at(lanes, frame + 1);
            const floats band = scale * bands[k] + (g * scale) * (input + BELL_LOWPASS_OFFSET - lows[k]),
                         low = lows[k] + g * band;
            bands[k] = 2 * band - bands[k];
            lows[k] = 2 * low - lows[k];
            const integers is_silent = (floats)((integers)low & INT32_MAX) < BELL_LOWPASS_FLOOR;
            lanes->frames[i] = input + (lanes->depth + lanes->depth_slope * frame) *
                                           ((floats)((integers)low & ~is_silent) - input);
        }
    }
    UNROLLED for (size_t k = 0; k < WIDTH; k++) {
        vectors[k].band = bands[k];
        vectors[k].low = lows[k];
    }
}

// Spare lanes repeat the last signal.
static void run_side_by_side(lowpass_signal *signals, uint32_t count) {
    signal_lanes vectors[WIDTH];
    for (uint32_t i = 0; i < WIDTH * BELL_LANES; i++) {
        const lowpass_signal *signal = &signals[bell_min32(i, count - 1)];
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
    for (size_t k = 0; k < WIDTH; k++)
        turn(&vectors[k], false);
    filter(vectors);
    for (size_t k = 0; k * BELL_LANES < count; k++)
        turn(&vectors[k], true);
    for (size_t i = 0; i < count; i++) {
        signals[i].band = vectors[i / BELL_LANES].band[i % BELL_LANES];
        signals[i].low = vectors[i / BELL_LANES].low[i % BELL_LANES];
    }
}

static void run(lowpass_signal *signals, uint32_t count) {
    for (uint32_t first = 0; first < count; first += WIDTH * BELL_LANES)
        run_side_by_side(signals + first, bell_min32(count - first, WIDTH * BELL_LANES));
}

void BELL_VECTOR_KERNELS(lowpass)(lowpass_kernels *table) {
    *table = (lowpass_kernels){run};
}

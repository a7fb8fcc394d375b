// The mixing kernels in vectors.
#include "dsp/kernels/mix.h"
#include "dsp/kernels/vector.h"

#include <math.h>

/// Without a slope, every frame has the gain of the first, down to the sign of a zero.
static inline floats steady_gain(float gain, float zero_slope) {
    return splat(gain + zero_slope);
}

static inline void accumulate(float *out, floats samples) {
    store(out, load(out) + samples);
}

static void add(float *out, const float *in, float gain, float slope) {
    floats frames = lane_numbers();
#pragma GCC unroll 8
    for (int i = 0; i < BELL_BLOCK_FRAMES; i += BELL_LANES, frames += BELL_LANES)
        accumulate(out + i, load(in + i) * (gain + slope * frames));
}

static inline void add_scaled_to_pair(float *out, const float *in, floats left_gains, floats right_gains) {
    const floats samples = load(in);
    accumulate(out, samples * left_gains);
    accumulate(out + BELL_BLOCK_FRAMES, samples * right_gains);
}

static void add_to_pair(float *out, const float *in, const float gains[2], const float slopes[2]) {
    const float left = gains[0], right = gains[1], left_slope = slopes[0], right_slope = slopes[1];
    if (left_slope == 0 && right_slope == 0) {
#pragma GCC unroll 8
        for (int i = 0; i < BELL_BLOCK_FRAMES; i += BELL_LANES)
            add_scaled_to_pair(out + i, in + i, steady_gain(left, left_slope),
                               steady_gain(right, right_slope));
        return;
    }
    floats frames = lane_numbers();
#pragma GCC unroll 8
    for (int i = 0; i < BELL_BLOCK_FRAMES; i += BELL_LANES, frames += BELL_LANES)
        add_scaled_to_pair(out + i, in + i, left + left_slope * frames, right + right_slope * frames);
}

static void multiply(float *out, const float *in, const float *gains) {
#pragma GCC unroll 8
    for (int i = 0; i < BELL_BLOCK_FRAMES; i += BELL_LANES)
        store(out + i, load(in + i) * load(gains + i));
}

/// Magnitudes sort as their bits do, with infinity and then NaN on top. Vector extensions have no maximum,
/// but compilers find one in this loop.
static float peak(const float *in) {
    int32_t largest = 0;
    for (int i = 0; i < BELL_BLOCK_FRAMES; i++) {
        int32_t bits;
        memcpy(&bits, in + i, sizeof bits);
        bits &= INT32_MAX;
        largest = bits > largest ? bits : largest;
    }
    float magnitude;
    memcpy(&magnitude, &largest, sizeof magnitude);
    return isnan(magnitude) ? INFINITY : magnitude;
}

static void widen(float *out, const int16_t *in, uint32_t count, float scale) {
    if (count < BELL_LANES) {
        for (size_t i = 0; i < count; i++)
            out[i] = (float)in[i] * scale;
        return;
    }
    // The last vector overlaps the one before it.
    const size_t last = count - BELL_LANES;
#pragma GCC unroll 4
    for (size_t i = 0; i < last; i += BELL_LANES)
        store(out + i, load_int16(in + i) * scale);
    store(out + last, load_int16(in + last) * scale);
}

void BELL_VECTOR_KERNELS(mix)(mix_kernels *table) {
    *table = (mix_kernels){
        .add = add, .add_to_pair = add_to_pair, .multiply = multiply, .peak = peak, .widen = widen};
}

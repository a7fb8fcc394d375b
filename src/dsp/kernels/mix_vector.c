// The mixing kernels in vectors.
#include "dsp/kernels/mix.h"
#include "dsp/kernels/vector.h"

#include <math.h>

/// A block of samples in one format or the other.
typedef struct input {
    const float *floats;
    const int16_t *int16s;
    bool is_int16;
} input;

/// Adds it to `channel_count` channels. Without a slope, every frame has the gain of the first, down to the
/// sign of a zero.
INLINED void add_input(float *out, input in, size_t channel_count, const float *gains, const float *slopes,
                       bool is_steady) {
    floats frames = lane_numbers();
    const floats step = hoisted(BELL_LANES);
    ALONG_BLOCK
    for (size_t i = 0; i < BELL_BLOCK_FRAMES; i += BELL_LANES, frames += step) {
        const floats samples = in.is_int16 ? load_int16(in.int16s + i) : load(in.floats + i);
#pragma GCC unroll 2
        for (size_t channel = 0; channel < channel_count; channel++) {
            float *sum = out + channel * BELL_BLOCK_FRAMES + i;
            const floats gain = is_steady ? splat(gains[channel] + slopes[channel])
                                          : gains[channel] + slopes[channel] * frames;
            store(sum, load(sum) + samples * gain);
        }
    }
}

INLINED void add_input_to_pair(float *out, input in, const float gains[2], const float slopes[2]) {
    const float own_gains[2] = {gains[0], gains[1]}, own_slopes[2] = {slopes[0], slopes[1]};
    if (slopes[0] == 0 && slopes[1] == 0)
        add_input(out, in, 2, own_gains, own_slopes, true);
    else
        add_input(out, in, 2, own_gains, own_slopes, false);
}

static void add(float *out, const float *in, float gain, float slope) {
    add_input(out, (input){.floats = in}, 1, &gain, &slope, false);
}

static void add_to_pair(float *out, const float *in, const float gains[2], const float slopes[2]) {
    add_input_to_pair(out, (input){.floats = in}, gains, slopes);
}

static void add_int16(float *out, const int16_t *in, float gain, float slope) {
    if (slope == 0 && !KEEPS_SMALL)
        add_input(out, (input){.int16s = in, .is_int16 = true}, 1, &gain, &slope, true);
    else
        add_input(out, (input){.int16s = in, .is_int16 = true}, 1, &gain, &slope, false);
}

static void add_int16_to_pair(float *out, const int16_t *in, const float gains[2], const float slopes[2]) {
    add_input_to_pair(out, (input){.int16s = in, .is_int16 = true}, gains, slopes);
}

static void multiply(float *out, const float *in, const float *gains) {
    ALONG_BLOCK
    for (int i = 0; i < BELL_BLOCK_FRAMES; i += BELL_LANES)
        store(out + i, load(in + i) * load(gains + i));
}

static void scale(float *out, const float *in, float gain) {
    ALONG_BLOCK
    for (int i = 0; i < BELL_BLOCK_FRAMES; i += BELL_LANES)
        store(out + i, load(in + i) * gain);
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

static void widen(float *out, const int16_t *in, uint32_t count, float factor) {
    if (count < BELL_LANES) {
        for (size_t i = 0; i < count; i++)
            out[i] = (float)in[i] * factor;
        return;
    }
    // The last vector overlaps the one before it.
    const size_t last = count - BELL_LANES;
    ALONG_BLOCK
    for (size_t i = 0; i < last; i += BELL_LANES)
        store(out + i, load_int16(in + i) * factor);
    store(out + last, load_int16(in + last) * factor);
}

void BELL_VECTOR_KERNELS(mix)(mix_kernels *table) {
    *table = (mix_kernels){.add = add,
                           .add_to_pair = add_to_pair,
                           .add_int16 = add_int16,
                           .add_int16_to_pair = add_int16_to_pair,
                           .multiply = multiply,
                           .scale = scale,
                           .peak = peak,
                           .widen = widen};
}

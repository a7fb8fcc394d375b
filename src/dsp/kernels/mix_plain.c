// The mixing kernels in plain C.
#include "dsp/kernels/mix.h"

#include <math.h>

static void add(float *out, const float *in, float gain, float slope) {
    for (int i = 0; i < BELL_BLOCK_FRAMES; i++)
        out[i] += in[i] * (gain + slope * (float)i);
}

static void add_to_pair(float *out, const float *in, const float gains[2], const float slopes[2]) {
    add(out, in, gains[0], slopes[0]);
    add(out + BELL_BLOCK_FRAMES, in, gains[1], slopes[1]);
}

static void add_int16(float *out, const int16_t *in, float gain, float slope) {
    for (int i = 0; i < BELL_BLOCK_FRAMES; i++)
        out[i] += (float)in[i] * (gain + slope * (float)i);
}

static void add_int16_to_pair(float *out, const int16_t *in, const float gains[2], const float slopes[2]) {
    add_int16(out, in, gains[0], slopes[0]);
    add_int16(out + BELL_BLOCK_FRAMES, in, gains[1], slopes[1]);
}

static void multiply(float *out, const float *in, const float *gains) {
    for (int i = 0; i < BELL_BLOCK_FRAMES; i++)
        out[i] = in[i] * gains[i];
}

static void scale(float *out, const float *in, float gain) {
    for (int i = 0; i < BELL_BLOCK_FRAMES; i++)
        out[i] = in[i] * gain;
}

static float peak(const float *in) {
    float largest = 0;
    for (int i = 0; i < BELL_BLOCK_FRAMES; i++) {
        if (!isfinite(in[i]))
            return INFINITY;
        if (fabsf(in[i]) > largest)
            largest = fabsf(in[i]);
    }
    return largest;
}

static void widen(float *out, const int16_t *in, uint32_t count, float factor) {
    for (size_t i = 0; i < count; i++)
        out[i] = (float)in[i] * factor;
}

void bell_mix_kernels_plain(mix_kernels *table) {
    *table = (mix_kernels){.add = add,
                           .add_to_pair = add_to_pair,
                           .add_int16 = add_int16,
                           .add_int16_to_pair = add_int16_to_pair,
                           .multiply = multiply,
                           .scale = scale,
                           .peak = peak,
                           .widen = widen};
}

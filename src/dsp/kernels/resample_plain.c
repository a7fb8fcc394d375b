// The resampling kernels in plain C.
#include "dsp/kernels/resample.h"

enum {
    ONE = 1 << BELL_FRACTION_BITS
};

static uint32_t fraction_of(uint64_t position) {
    return (uint32_t)position >> (32 - BELL_FRACTION_BITS);
}

static float catmull_rom(const float *at, uint64_t position) {
    const float t = (float)fraction_of(position) * (1.0f / ONE);
    const float rise = at[1] - at[0];
    const float bend_before = rise - (at[0] - at[-1]), bend_after = (at[2] - at[1]) - rise;
    const float bend = bend_before + t * (bend_after - bend_before);
    return at[0] + t * (rise + (t * 0.5f - 0.5f) * bend);
}

void bell_cubic_plain(float *out, const float *source, uint32_t fraction, uint64_t step, uint32_t count) {
    uint64_t position = fraction;
    for (uint32_t i = 0; i < count; i++, position += step)
        out[i] = catmull_rom(source + (position >> 32), position);
}

static void cubic_int16(float *out, const int16_t *source, uint32_t fraction, uint64_t step) {
    uint64_t position = fraction;
    for (uint32_t i = 0; i < BELL_BLOCK_FRAMES; i++, position += step) {
        const int16_t *at = source + (position >> 32);
        const float taps[4] = {at[-1], at[0], at[1], at[2]};
        out[i] = catmull_rom(taps + 1, position);
    }
}

/// Adds the upper half to the lower until one sum is left, as vectors of any width can.
static float total(float sums[BELL_TAP_GROUP]) {
    for (int half = BELL_TAP_GROUP / 2; half > 0; half /= 2)
        for (int i = 0; i < half; i++)
            sums[i] += sums[i + half];
    return sums[0];
}

static float filter_frame(const float *source, const float *weights, uint32_t tap_count, float blend) {
    const float *differences = weights + tap_count;
    float sums[BELL_TAP_GROUP];
    for (size_t i = 0; i < BELL_TAP_GROUP; i++)
        sums[i] = source[i] * (weights[i] + blend * differences[i]);
    for (size_t group = BELL_TAP_GROUP; group < tap_count; group += BELL_TAP_GROUP)
        for (size_t i = 0; i < BELL_TAP_GROUP; i++)
            sums[i] += source[group + i] * (weights[group + i] + blend * differences[group + i]);
    return total(sums);
}

void bell_sinc_plain(float *out, const float *source, uint32_t fraction, uint64_t step, uint32_t count,
                     const polyphase_filter *filter) {
    uint64_t position = fraction;
    for (uint32_t i = 0; i < count; i++, position += step) {
        const uint32_t phase = fraction_of(position) * filter->phase_count;
        out[i] = filter_frame(source + (position >> 32), filter->phases + phase / ONE * 2 * filter->tap_count,
                              filter->tap_count, (float)(phase % ONE) * (1.0f / ONE));
    }
}

static void add_phase(float *restrict out, const float *in, const float *taps) {
    for (size_t tap = 0; tap < BELL_PHASE_TAPS; tap += 4)
        for (size_t i = 0; i < BELL_BLOCK_FRAMES; i++) {
            const float *from = in + tap + i;
            out[i] += (taps[tap] * from[0] + taps[tap + 1] * from[1]) +
                      (taps[tap + 2] * from[2] + taps[tap + 3] * from[3]);
        }
}

void bell_resample_kernels_plain(resample_kernels *table) {
    *table = (resample_kernels){.cubic = bell_cubic_plain,
                                .cubic_int16 = cubic_int16,
                                .sinc = bell_sinc_plain,
                                .add_phase = add_phase};
}

// Converts samples to and from the format in which they are kept.
#include "wire/samples.h"

#include "base/assert.h"
#include "base/maths.h"

enum {
    FLOAT_BIAS = 127,
    FULL_SCALE_EXPONENT = FLOAT_BIAS - 15, ///< That of a 16-bit source.
    /// A window whose peak is under -200 dB gets no finer scale, so that a scaled gain stays a normal float.
    LEAST_EXPONENT = FLOAT_BIAS - 48,
};

/// Adding it to a small number rounds that to a whole one, which is then in the low bits of the sum.
static const float rounder = 0x1.8p23f;

void bell_samples_read(sample_view view, uint32_t channel, uint32_t first_frame, uint32_t count, float *to,
                       size_t stride) {
    const void *from = bell_samples_at(view, channel, first_frame);
    for (uint32_t i = 0; i < count; i++)
        to[i * stride] = view.format == SAMPLES_FLOAT
                             ? ((const float *)from)[i]
                             : (float)((const int16_t *)from)[i] * bell_samples_scale(view, first_frame + i);
}

static int32_t bits_of(float value) {
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// Returns whether nothing was lost.
static bool narrow(sample_view view, uint32_t first_frame, uint32_t count, const float *from, size_t spacing,
                   uint8_t exponent) {
    ((uint8_t *)view.memory)[first_frame / WIRE_WINDOW_FRAMES] = exponent;
    const float factor = 1 / bell_scale_of(exponent);
    uint32_t changed_count = 0;
    for (uint32_t channel = 0; channel < view.channel_count; channel++, from += spacing) {
        int16_t *to = bell_samples_at(view, channel, first_frame);
        for (size_t i = 0; i < count; i++) {
            const float scaled = from[i] * factor;
            to[i] = (int16_t)bits_of(scaled + rounder);
            changed_count += (float)to[i] != scaled;
        }
    }
    return changed_count == 0;
}

// The finest scale at which the peak rounds to 32767 or less.
static uint8_t fitting_exponent(const float *from, size_t spacing, uint32_t count, uint32_t channel_count) {
    int32_t peak = 0; // Magnitudes sort as their bits do.
    for (uint32_t channel = 0; channel < channel_count; channel++, from += spacing) {
        for (size_t i = 0; i < count; i++) {
            const int32_t magnitude = bits_of(from[i]) & INT32_MAX;
            peak = magnitude > peak ? magnitude : peak;
        }
    }
    const uint32_t half_step = 1 << (23 - 15), rounded_exponent = ((uint32_t)peak + half_step) >> 23;
    return (uint8_t)(bell_max32(rounded_exponent, LEAST_EXPONENT + 14) - 14);
}

bool bell_samples_write_window(sample_view view, uint32_t first_frame, uint32_t count, const float *from,
                               size_t spacing) {
    BELL_ASSERT(first_frame % WIRE_WINDOW_FRAMES == 0 && count <= WIRE_WINDOW_FRAMES &&
                first_frame + count <= view.frame_count);
    if (view.format == SAMPLES_FLOAT) {
        for (uint32_t channel = 0; channel < view.channel_count; channel++)
            memcpy(bell_samples_at(view, channel, first_frame), from + channel * spacing,
                   sizeof(float) * count);
        return true;
    }
    // A 16-bit source gets one scale throughout, since a voice mixes fastest while that does not change.
    return narrow(view, first_frame, count, from, spacing, FULL_SCALE_EXPONENT) ||
           narrow(view, first_frame, count, from, spacing,
                  fitting_exponent(from, spacing, count, view.channel_count));
}

// A Blackman window, a transform, and smoothing of the magnitudes.
#include "dsp/analysis/spectrum.h"

#include "base/maths.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

/// A fading magnitude becomes zero here, while its square is still a normal number.
#define QUIETEST_MAGNITUDE 1e-18f

static const double BLACKMAN[3] = {0.42, 0.5, 0.08};

struct spectrum {
    uint64_t end_frame;
    uint32_t point_count;
    /// The window and the windowed samples, then half as many magnitudes, then the real_fft.
    _Alignas(BELL_ALIGNMENT) float values[];
};

static size_t magnitudes_offset(uint32_t point_count) {
    return 2 * point_count;
}

static size_t fft_offset(uint32_t point_count) {
    return magnitudes_offset(point_count) + point_count / 2;
}

size_t bell_spectrum_bytes(uint32_t point_count) {
    return sizeof(spectrum) + fft_offset(point_count) * sizeof(float) + bell_fft_bytes(point_count);
}

spectrum *bell_spectrum_init(void *memory, uint32_t point_count) {
    spectrum *self = memory;
    self->end_frame = UINT64_MAX;
    self->point_count = point_count;
    for (uint32_t i = 0; i < point_count; i++) {
        const double angle = 2 * BELL_PI * i / point_count;
        const double weight = BLACKMAN[0] - BLACKMAN[1] * bell_cos(angle) + BLACKMAN[2] * bell_cos(2 * angle);
        self->values[i] = (float)(weight / point_count);
    }
    memset(self->values + magnitudes_offset(point_count), 0, point_count / 2 * sizeof(float));
    bell_fft_init(self->values + fft_offset(point_count), point_count);
    return self;
}

void bell_spectrum_update(spectrum *self, const kernel_table *kernels, const float *samples,
                          uint64_t end_frame, float smoothing) {
    if (end_frame == self->end_frame)
        return;
    self->end_frame = end_frame;
    const size_t point_count = self->point_count, bin_count = point_count / 2;
    const float *window = self->values;
    float *windowed = self->values + point_count, *real = windowed, *imaginary = windowed + bin_count;
    for (size_t i = 0; i < point_count; i++)
        windowed[i] = samples[i] * window[i];
    bell_fft_forward((real_fft *)(self->values + fft_offset(point_count)), kernels, real, imaginary,
                     windowed);
    float *magnitudes = self->values + magnitudes_offset(point_count);
    for (size_t bin = 0; bin < bin_count; bin++) {
        const float fresh = sqrtf(real[bin] * real[bin] + imaginary[bin] * imaginary[bin]);
        const float smoothed = smoothing * magnitudes[bin] + (1 - smoothing) * fresh;
        // NaN or infinity would otherwise stay for ever.
        magnitudes[bin] = isfinite(smoothed) && smoothed >= QUIETEST_MAGNITUDE ? smoothed : 0;
    }
}

void bell_spectrum_read_db(const spectrum *self, float *bins_db) {
    const float *magnitudes = self->values + magnitudes_offset(self->point_count);
    for (uint32_t bin = 0; bin < self->point_count / 2; bin++)
        bins_db[bin] = (float)bell_db_from_gain(magnitudes[bin]);
}

/// The power from `low` to `high`, in bins, against a full-scale sine's. Each bin's power is spread over its
/// width, so that a band narrower than a bin still has its share.
static double power_between(const spectrum *self, double low, double high) {
    const float *magnitudes = self->values + magnitudes_offset(self->point_count);
    const uint32_t bin_count = self->point_count / 2;
    double power = 0;
    for (uint32_t bin = (uint32_t)fmin(low + 0.5, bin_count); bin < bin_count && bin - 0.5 < high; bin++) {
        const double start = low > bin - 0.5 ? low : bin - 0.5, end = high < bin + 0.5 ? high : bin + 0.5;
        power += (end - start) * magnitudes[bin] * magnitudes[bin];
    }
    const double window_power =
        BLACKMAN[0] * BLACKMAN[0] + (BLACKMAN[1] * BLACKMAN[1] + BLACKMAN[2] * BLACKMAN[2]) / 2;
    return power * 4 / window_power;
}

/// How much of the way a one-pole follower covers.
static float progress(float elapsed_seconds, float time_constant_seconds) {
    return time_constant_seconds > 0 ? (float)(1 - bell_exp(-elapsed_seconds / time_constant_seconds)) : 1;
}

void bell_spectrum_follow_bands(const spectrum *self, const band_layout *layout, uint32_t sample_rate,
                                float elapsed_seconds, float *levels) {
    const float rise = progress(elapsed_seconds, layout->attack_seconds);
    const float fall = progress(elapsed_seconds, layout->release_seconds);
    const double ratio = bell_pow((double)layout->high_hz / layout->low_hz, 1.0 / layout->band_count);
    double edge = (double)layout->low_hz * self->point_count / sample_rate;
    for (uint32_t band = 0; band < layout->band_count; band++) {
        const float db = (float)bell_db_from_gain(sqrt(power_between(self, edge, edge * ratio)));
        const float target =
            bell_clampf((db - layout->floor_db) / (layout->ceiling_db - layout->floor_db), 0, 1);
        const float level = levels[band] + (target - levels[band]) * (target > levels[band] ? rise : fall);
        levels[band] = level >= QUIETEST_MAGNITUDE ? level : 0;
        edge *= ratio;
    }
}

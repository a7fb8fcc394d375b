// Arithmetic on the spectra with which an HRTF is fitted.
#include "asset/hrtf/spectrum.h"

/// The ear follows phase up to about here, and above it only a sound's envelope.
#define PHASE_LIMIT_HZ 1300

/// The bins up to twice that.
#define PHASE_BINS 14

/// A sixth of an octave.
#define HALF_BAND 1.1225f

#define SEARCH_STEP_MICROSECONDS 40

void bell_hrtf_impulse_spectra(hrtf_spectrum *spectra, uint32_t count, double rate) {
    for (uint32_t frame = 0; frame < count; frame++)
        for (uint32_t bin = 0; bin < BELL_HRTF_BINS; bin++) {
            const double angle = -2 * BELL_PI * bell_hrtf_bin_hz(bin) * frame / rate;
            spectra[frame].real[bin] = (float)bell_cos(angle);
            spectra[frame].imaginary[bin] = (float)bell_sin(angle);
        }
}

void bell_hrtf_combine(hrtf_spectrum *restrict sum, const hrtf_spectrum *spectra, const float *weights,
                       uint32_t count) {
    *sum = (hrtf_spectrum){0};
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t bin = 0; bin < BELL_HRTF_BINS; bin++) {
            sum->real[bin] += weights[i] * spectra[i].real[bin];
            sum->imaginary[bin] += weights[i] * spectra[i].imaginary[bin];
        }
}

float bell_hrtf_dot(const float *a, const float *b) {
    // Separate sums let a compiler use vectors without changing the result.
    float sums[8] = {0}, total = 0;
    for (size_t bin = 0; bin < BELL_HRTF_BINS; bin += 8)
        for (size_t lane = 0; lane < 8; lane++)
            sums[lane] += a[bin + lane] * b[bin + lane];
    for (size_t lane = 0; lane < 8; lane++)
        total += sums[lane];
    return total;
}

void bell_hrtf_smooth(float *smooth, const float *powers) {
    double below[BELL_HRTF_BINS + 1] = {0};
    for (uint32_t bin = 0; bin < BELL_HRTF_BINS; bin++)
        below[bin + 1] = below[bin] + powers[bin];
    for (uint32_t bin = 0; bin < BELL_HRTF_BINS; bin++) {
        const float middle = (float)bin + 0.5f;
        const float low = middle / HALF_BAND, high = bell_minf(middle * HALF_BAND, BELL_HRTF_BINS - 0.5f);
        const uint32_t first = (uint32_t)low, last = (uint32_t)high;
        const double ends = (high - (float)last) * powers[last] - (low - (float)first) * powers[first];
        smooth[bin] = (float)(below[last] - below[first] + ends) / (high - low);
    }
}

typedef struct cross_spectrum {
    double real[PHASE_BINS], imaginary[PHASE_BINS];
} cross_spectrum;

/// The low-passed cross spectrum of the ears. It is half whitened, so that a resonance of the measuring
/// equipment does not decide the delay, and nor does a notch.
static cross_spectrum cross_ears(const hrtf_spectrum *left, const hrtf_spectrum *right) {
    cross_spectrum cross;
    for (uint32_t bin = 0; bin < PHASE_BINS; bin++) {
        const double a = left->real[bin], b = left->imaginary[bin];
        const double c = right->real[bin], d = right->imaginary[bin];
        const double real = a * c + b * d, imaginary = b * c - a * d;
        const double low_pass = 1 / (1 + bell_pow(bell_hrtf_bin_hz(bin) / PHASE_LIMIT_HZ, 8));
        const double scale = low_pass / sqrt(sqrt(real * real + imaginary * imaginary + 1e-30));
        cross.real[bin] = scale * real;
        cross.imaginary[bin] = scale * imaginary;
    }
    return cross;
}

/// The ears' correlation once the left is moved earlier by `microseconds`. The lowest bin is left out: there,
/// measurements are mostly noise.
static double likeness(const cross_spectrum *cross, double microseconds) {
    double sum = 0;
    for (uint32_t bin = 1; bin < PHASE_BINS; bin++) {
        const double angle = 2e-6 * BELL_PI * bell_hrtf_bin_hz(bin) * microseconds;
        sum += cross->real[bin] * bell_cos(angle) - cross->imaginary[bin] * bell_sin(angle);
    }
    return sum;
}

double bell_hrtf_interaural_delay(const hrtf_spectrum *left, const hrtf_spectrum *right,
                                  double offset_microseconds) {
    const cross_spectrum cross = cross_ears(left, right);
    double best = 0, peak = likeness(&cross, -offset_microseconds);
    for (int delay = -BELL_HRTF_MAX_DELAY_MICROSECONDS; delay <= BELL_HRTF_MAX_DELAY_MICROSECONDS;
         delay += SEARCH_STEP_MICROSECONDS) {
        const double score = likeness(&cross, delay - offset_microseconds);
        if (score > peak) {
            peak = score;
            best = delay;
        }
    }
    // The top of a parabola through the best step and its neighbours.
    const double before = likeness(&cross, best - offset_microseconds - SEARCH_STEP_MICROSECONDS);
    const double after = likeness(&cross, best - offset_microseconds + SEARCH_STEP_MICROSECONDS);
    if (before > peak || after > peak || before == after)
        return best;
    return best + SEARCH_STEP_MICROSECONDS * 0.5 * (after - before) / (2 * peak - before - after);
}

// The frequency bins on which an HRTF is fitted, and arithmetic on spectra over them.
#ifndef BELL_ASSET_HRTF_SPECTRUM_H
#define BELL_ASSET_HRTF_SPECTRUM_H

#include "dsp/space/hrtf.h"

/// The bins share the model's band evenly, and each stands for the middle of its part.
#define BELL_HRTF_BINS 128

typedef struct hrtf_spectrum {
    float real[BELL_HRTF_BINS], imaginary[BELL_HRTF_BINS];
} hrtf_spectrum;

static inline double bell_hrtf_bin_hz(uint32_t bin) {
    return (bin + 0.5) * (0.5 * BELL_HRTF_MODEL_RATE / BELL_HRTF_BINS);
}

static inline float bell_hrtf_bin_power(const hrtf_spectrum *spectrum, uint32_t bin) {
    return spectrum->real[bin] * spectrum->real[bin] + spectrum->imaginary[bin] * spectrum->imaginary[bin];
}

/// Writes the spectra of unit impulses at frames 0 to `count` - 1 of a signal at `rate`.
void bell_hrtf_impulse_spectra(hrtf_spectrum *spectra, uint32_t count, double rate);

/// The sum of `count` spectra, each times its weight.
void bell_hrtf_combine(hrtf_spectrum *restrict sum, const hrtf_spectrum *spectra, const float *weights,
                       uint32_t count);

/// The sum over the bins of a * b.
float bell_hrtf_dot(const float *a, const float *b);

/// Writes the mean of `powers` over the third of an octave around each bin.
void bell_hrtf_smooth(float *smooth, const float *powers);

/// How many microseconds later the left ear hears than the right, judged by phase in the band where a
/// listener does so. The left spectrum is taken to start `offset_microseconds` after the right.
double bell_hrtf_interaural_delay(const hrtf_spectrum *left, const hrtf_spectrum *right,
                                  double offset_microseconds);

#endif

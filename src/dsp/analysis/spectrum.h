// The smoothed spectrum of a signal's newest samples, by bin or by band, as Web Audio's analyser defines it.
#ifndef BELL_DSP_ANALYSIS_SPECTRUM_H
#define BELL_DSP_ANALYSIS_SPECTRUM_H

#include "dsp/fft.h"

/// The shortest window. Windows are powers of two.
#define BELL_MIN_SPECTRUM_POINTS 32

/// The longest window.
#define BELL_MAX_SPECTRUM_POINTS BELL_MAX_FFT_SAMPLES

/// One piece of memory without pointers.
typedef struct spectrum spectrum;

/// How to fold a spectrum into bands of equal width in octaves.
typedef struct band_layout {
    uint32_t band_count;
    float low_hz, high_hz;      ///< The outer edges, with 0 < low < high. Nothing lies past Nyquist.
    float floor_db, ceiling_db; ///< The levels that read 0 and 1. A full-scale sine in a band is 0 dB.
    float attack_seconds, release_seconds; ///< Time constants for a rise and a fall; 0 follows at once.
} band_layout;

/// A multiple of BELL_ALIGNMENT.
size_t bell_spectrum_bytes(uint32_t point_count);

/// Builds a silent spectrum in `bell_spectrum_bytes` bytes of aligned memory.
spectrum *bell_spectrum_init(void *memory, uint32_t point_count);

/// Analyses `point_count` samples, oldest first, and keeps `smoothing` (0 to 1) of each bin's old magnitude.
/// `end_frame` is the clock after the last sample: the same one twice running changes nothing.
void bell_spectrum_update(spectrum *self, const kernel_table *kernels, const float *samples,
                          uint64_t end_frame, float smoothing);

/// Writes point_count / 2 bins. A full-scale sine is -13.56 dB, and silence is minus infinity.
void bell_spectrum_read_db(const spectrum *self, float *bins_db);

/// Moves each of `levels`, which start at 0 and stay from 0 to 1, toward its band's power.
void bell_spectrum_follow_bands(const spectrum *self, const band_layout *layout, uint32_t sample_rate,
                                float elapsed_seconds, float *levels);

#endif

// Reads levels and delays out of measured responses, and carries them onto the grid of directions.
#ifndef BELL_ASSET_HRTF_INTERPOLATION_H
#define BELL_ASSET_HRTF_INTERPOLATION_H

#include "asset/hrtf/fit.h"
#include "asset/hrtf/spectrum.h"

/// The localization cues of one direction: each ear's spectrum, and the interaural delay. These interpolate
/// well, which impulse responses do not. They are unrelated to the engine's cues.
typedef struct hrtf_cues {
    float levels[2][BELL_HRTF_BINS]; ///< The natural logarithm of each ear's gain.
    float delay_microseconds;        ///< How much later the left ear hears than the right.
} hrtf_cues;

/// Fills the cues of all BELL_HRTF_NODES `nodes`, which start as zero, from valid measurements.
bell_result bell_hrtf_interpolate(const bell_allocator *allocator, const hrtf_measurements *measurements,
                                  hrtf_cues *nodes, bell_error *error);

#endif

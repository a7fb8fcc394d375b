// Reads levels and delays out of measured responses, and carries them onto the grid of directions.
#ifndef BELL_ASSET_HRTF_INTERPOLATION_H
#define BELL_ASSET_HRTF_INTERPOLATION_H

#include "asset/hrtf/fit.h"
#include "asset/hrtf/spectrum.h"

/// What a listener can tell of one direction. These interpolate well, which responses do not.
typedef struct hrtf_cues {
    float levels[2][BELL_HRTF_BINS]; ///< The natural logarithm of each ear's gain.
    float delay_microseconds;        ///< How much later the left ear hears than the right.
} hrtf_cues;

/// Fills the cues of all BELL_HRTF_NODES `nodes`, which start as zero, from valid measurements.
bell_result bell_hrtf_survey(const bell_allocator *allocator, const hrtf_measurements *measurements,
                             hrtf_cues *nodes, bell_error *error);

#endif

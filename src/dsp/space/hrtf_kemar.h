// The built-in head as it is stored, which compresses to half the size of a model.
//
// KEMAR is symmetric, so only the left ear is kept. Each of its weights, and then the delay, is a plane over
// the grid. A plane holds each node's difference from what its neighbours predict.
#ifndef BELL_DSP_SPACE_HRTF_KEMAR_H
#define BELL_DSP_SPACE_HRTF_KEMAR_H

#include "dsp/space/hrtf.h"

/// A byte of this size, of either sign, is only part of a difference. The next byte adds to it.
#define BELL_KEMAR_CARRY 127

#define BELL_KEMAR_PLANES (BELL_HRTF_FILTERS + 1)

extern const int16_t bell_kemar_filters[BELL_HRTF_FILTERS - 1][BELL_HRTF_MODEL_TAPS];
extern const int8_t bell_kemar_differences[];

/// The node at the same place on the other side of the head.
static inline uint32_t bell_kemar_mirror(uint32_t node) {
    return node + BELL_HRTF_CELLS - 2 * (node % (BELL_HRTF_CELLS + 1));
}

/// Predicts `node` by extrapolating from the three neighbours before it in a plane.
static inline int bell_kemar_predict(const int16_t *plane, uint32_t node) {
    const uint32_t side = BELL_HRTF_CELLS + 1;
    const bool has_left = node % side > 0, has_below = node >= side;
    return (has_left ? plane[node - 1] : 0) + (has_below ? plane[node - side] : 0) -
           (has_left && has_below ? plane[node - side - 1] : 0);
}

#endif

// Turns measured head-related impulse responses into the compact HRTF model that the mixer renders: it
// interpolates them onto a grid of directions, equalizes them, and fits a few basis filters.
#ifndef BELL_ASSET_HRTF_FIT_H
#define BELL_ASSET_HRTF_FIT_H

#include "dsp/space/hrtf.h"

/// The responses to a source in `count` places.
typedef struct hrtf_measurements {
    uint32_t count;
    uint32_t frame_count; ///< The length of each response.
    double rate;
    const bell_vec3 *positions; ///< From the middle of the head: x right, y up, -z forward.
    const float *responses;     ///< For each place, the left ear's and then the right's.
    const float *delay_frames;  ///< What to add to each response's own delay. NULL is none.
} hrtf_measurements;

/// Fits `model`, which a failure leaves as it was. The same measurements give the same bits everywhere.
bell_result bell_hrtf_fit(const bell_allocator *allocator, const hrtf_measurements *measurements,
                          hrtf_model *model, bell_error *error);

#endif

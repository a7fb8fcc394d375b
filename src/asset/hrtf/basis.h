// Finds a few basis filters whose weighted sums best approximate an HRTF in every direction.
#ifndef BELL_ASSET_HRTF_BASIS_H
#define BELL_ASSET_HRTF_BASIS_H

#include "asset/hrtf/interpolation.h"

/// Fits `model` to the cues of all BELL_HRTF_NODES `nodes`. Fails only for want of memory.
bell_result bell_hrtf_fit_basis(const bell_allocator *allocator, const hrtf_cues *nodes, hrtf_model *model,
                                bell_error *error);

#endif

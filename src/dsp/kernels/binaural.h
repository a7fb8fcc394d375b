// The binaural kernels.
#ifndef BELL_DSP_KERNELS_BINAURAL_H
#define BELL_DSP_KERNELS_BINAURAL_H

#include "dsp/kernels/family.h"

typedef struct binaural_kernels {
    char empty;
} binaural_kernels;

BELL_DECLARE_KERNELS(binaural);

#endif

// The resample kernels.
#ifndef BELL_DSP_KERNELS_RESAMPLE_H
#define BELL_DSP_KERNELS_RESAMPLE_H

#include "dsp/kernels/family.h"

typedef struct resample_kernels {
    char empty;
} resample_kernels;

BELL_DECLARE_KERNELS(resample);

#endif

// The fft kernels.
#ifndef BELL_DSP_KERNELS_FFT_H
#define BELL_DSP_KERNELS_FFT_H

#include "dsp/kernels/family.h"

typedef struct fft_kernels {
    char empty;
} fft_kernels;

BELL_DECLARE_KERNELS(fft);

#endif

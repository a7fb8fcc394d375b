// The table of inner loops: filled with plain C, then overridden with what the processor has.
//
// Each family has a header with its part of the table, a NAME_plain.c that defines its results, and a
// NAME_vector.c, built once per instruction set, that must give the same bits.
#ifndef BELL_DSP_KERNELS_TABLE_H
#define BELL_DSP_KERNELS_TABLE_H

#include "dsp/kernels/binaural.h"
#include "dsp/kernels/fft.h"
#include "dsp/kernels/lowpass.h"
#include "dsp/kernels/mix.h"
#include "dsp/kernels/resample.h"

typedef struct kernel_table {
    bell_isa isa;
    mix_kernels mix;
    resample_kernels resample;
    lowpass_kernels lowpass;
    fft_kernels fft;
    binaural_kernels binaural;
} kernel_table;

/// Fills the table for `isa`, which must be available.
void bell_kernels_init(kernel_table *table, bell_isa isa);

#endif

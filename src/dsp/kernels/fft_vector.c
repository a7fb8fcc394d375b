// The fft kernels in vectors.
#include "dsp/kernels/fft.h"

void BELL_VECTOR_KERNELS(fft)(fft_kernels *table) {
    (void)table;
}

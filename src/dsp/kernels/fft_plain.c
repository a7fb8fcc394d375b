// The fft kernels in plain C.
#include "dsp/kernels/fft.h"

void bell_fft_kernels_plain(fft_kernels *table) {
    (void)table;
}

// The resample kernels in vectors.
#include "dsp/kernels/resample.h"

void BELL_VECTOR_KERNELS(resample)(resample_kernels *table) {
    (void)table;
}

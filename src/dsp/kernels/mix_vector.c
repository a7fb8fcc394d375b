// The mix kernels in vectors.
#include "dsp/kernels/mix.h"

void BELL_VECTOR_KERNELS(mix)(mix_kernels *table) {
    (void)table;
}

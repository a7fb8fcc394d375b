// The binaural kernels in vectors.
#include "dsp/kernels/binaural.h"

void BELL_VECTOR_KERNELS(binaural)(binaural_kernels *table) {
    (void)table;
}

// The binaural kernels in plain C.
#include "dsp/kernels/binaural.h"

void bell_binaural_kernels_plain(binaural_kernels *table) {
    (void)table;
}

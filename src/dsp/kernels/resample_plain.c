// The resample kernels in plain C.
#include "dsp/kernels/resample.h"

void bell_resample_kernels_plain(resample_kernels *table) {
    (void)table;
}

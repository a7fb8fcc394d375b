// The low-pass kernel in plain C.
#include "dsp/kernels/lowpass.h"

#include <math.h>

static void run(lowpass_signal *signals, uint32_t count) {
    for (lowpass_signal *signal = signals; signal < signals + count; signal++) {
        lowpass_signal own = *signal;
        for (int i = 0; i < BELL_BLOCK_FRAMES; i++) {
            const float g = own.tuning + own.tuning_slope * (float)i,
                        scale = 1 / (1 + g * (g + BELL_LOWPASS_DAMPING));
            const float input = own.samples[i];
            const float band = scale * own.band + (g * scale) * (input + BELL_LOWPASS_OFFSET - own.low),
                        low = own.low + g * band;
            own.band = 2 * band - own.band;
            own.low = 2 * low - own.low;
            own.samples[i] = input + (own.depth + own.depth_slope * (float)i) *
                                         ((fabsf(low) < BELL_LOWPASS_FLOOR ? 0 : low) - input);
        }
        *signal = own;
    }
}

void bell_lowpass_kernels_plain(lowpass_kernels *table) {
    *table = (lowpass_kernels){run};
}

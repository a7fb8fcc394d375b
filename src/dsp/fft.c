// Twiddles, and whole transforms made from the kernels.
#include "dsp/fft.h"

#include "base/maths.h"

/// The angle of a node's twiddle: half that of its polynomial's constant.
static double twiddle_turns(uint32_t node, fft_root root) {
    double turns = root == FFT_FOLDED ? 0.25 : 0;
    for (int bit = 30 - __builtin_clz(node); bit >= 0; bit--)
        turns = (turns + (node >> bit & 1)) / 2;
    return turns / 2;
}

void bell_fft_twiddles_init(fft_tile *twiddles, uint32_t tile_count, fft_root root) {
    for (uint32_t node = 0; node < tile_count * BELL_TILE_POINTS; node++) {
        const double radians = node ? 2 * BELL_PI * twiddle_turns(node, root) : 0;
        fft_tile *tile = &twiddles[node / BELL_TILE_POINTS];
        tile->real[node % BELL_TILE_POINTS] = (float)bell_cos(radians);
        tile->imaginary[node % BELL_TILE_POINTS] = (float)bell_sin(radians);
    }
}

void bell_fft_split(const kernel_table *kernels, const fft_tile *twiddles, fft_tile *tiles,
                    uint32_t tile_count, uint32_t stride) {
    for (; stride >= 1; stride /= 4) {
        for (uint32_t index = 0; index < tile_count / 4; index++) {
            const fft_step step = bell_fft_step(tile_count, stride, index);
            kernels->fft.split(tiles + step.first_tile, stride, twiddles, step.node);
        }
    }
}

// A state-variable low-pass with trapezoidal integrators, which stays stable however fast it is retuned.
#include "dsp/space/muffle.h"

#include "base/maths.h"

#include <math.h>
#include <string.h>

#define DAMPING 1.41421356f
#define HIGHEST_CUTOFF 0.49f

static void tune(muffle *filter, float octaves) {
    const double angle = BELL_PI * bell_exp2(octaves);
    filter->tuned_octaves = octaves;
    filter->tuning = (float)(bell_sin(angle) / bell_cos(angle));
}

void bell_muffle_aim(muffle *filter, float cutoff, uint32_t frame_count) {
    if (cutoff > 0) {
        const float octaves = (float)bell_log2(bell_minf(cutoff, HIGHEST_CUTOFF));
        if (!bell_muffle_is_active(filter)) {
            // A filter that fades in sweeps down from a high cutoff, since blending it with the dry signal
            // would cause comb filtering.
            filter->octaves = bell_ramp_still(frame_count ? bell_maxf(octaves, -1.5f) : octaves);
            memset(filter->states, 0, sizeof filter->states);
            tune(filter, filter->octaves.target);
        }
        bell_ramp_to(&filter->octaves, octaves, frame_count);
    } else if (bell_muffle_is_active(filter)) {
        bell_ramp_to(&filter->octaves, bell_maxf(filter->octaves.target, -1.5f), frame_count);
    }
    bell_ramp_to(&filter->depth, cutoff > 0 ? 1 : 0, frame_count);
}

// The low-pass of `input` at a tuning g, where `scale` is 1 / (1 + g (g + DAMPING)).
static inline float step(float *band, float *low, float input, float g, float scale) {
    const float band_out = scale * *band + (g * scale) * (input - *low), low_out = *low + g * band_out;
    *band = 2 * band_out - *band;
    *low = 2 * low_out - *low;
    return low_out;
}

static void advance(muffle *filter) {
    bell_ramp_advance(&filter->octaves, BELL_BLOCK_FRAMES);
    bell_ramp_advance(&filter->depth, BELL_BLOCK_FRAMES);
    if (bell_ramp_at(&filter->octaves, 0) != filter->tuned_octaves)
        tune(filter, bell_ramp_at(&filter->octaves, 0));
}

void bell_muffle_skip(muffle *filter) {
    advance(filter);
    memset(filter->states, 0, sizeof filter->states);
}

void bell_muffle_process(muffle *filter, float *samples, uint32_t channel_count) {
    const float first_tuning = filter->tuning, first_depth = bell_ramp_at(&filter->depth, 0);
    advance(filter);
    const float tuning_slope = (filter->tuning - first_tuning) / BELL_BLOCK_FRAMES;
    const float depth_slope = (bell_ramp_at(&filter->depth, 0) - first_depth) / BELL_BLOCK_FRAMES;

    for (uint32_t channel = 0; channel < channel_count; channel++, samples += BELL_BLOCK_FRAMES) {
        float band = filter->states[channel][0], low = filter->states[channel][1];
        for (int i = 0; i < BELL_BLOCK_FRAMES; i++) {
            const float g = first_tuning + tuning_slope * (float)i;
            // The offset is far below hearing, and keeps a fast decay from turning denormal within the block.
            const float filtered = step(&band, &low, samples[i] + 1e-25f, g, 1 / (1 + g * (g + DAMPING)));
            samples[i] += (first_depth + depth_slope * (float)i) *
                          ((fabsf(filtered) < 1e-20f ? 0 : filtered) - samples[i]);
        }
        const bool is_alive = fabsf(band) + fabsf(low) > 1e-20f && fabsf(band) + fabsf(low) < 1e20f;
        filter->states[channel][0] = is_alive ? band : 0;
        filter->states[channel][1] = is_alive ? low : 0;
    }
}

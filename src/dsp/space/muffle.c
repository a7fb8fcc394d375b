// Tunes a voice's low-pass, and hands its channels to the kernel.
#include "dsp/space/muffle.h"

#include "base/assert.h"
#include "base/maths.h"

#include <math.h>
#include <string.h>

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

void bell_muffle_queue(muffle_batch *batch, muffle *filter, float *samples, uint32_t channel_count) {
    BELL_ASSERT(bell_muffle_has_room(batch, channel_count));
    lowpass_signal signal = {.tuning = filter->tuning, .depth = bell_ramp_at(&filter->depth, 0)};
    advance(filter);
    signal.tuning_slope = (filter->tuning - signal.tuning) / BELL_BLOCK_FRAMES;
    signal.depth_slope = (bell_ramp_at(&filter->depth, 0) - signal.depth) / BELL_BLOCK_FRAMES;
    for (uint32_t channel = 0; channel < channel_count; channel++) {
        signal.samples = samples + channel * BELL_BLOCK_FRAMES;
        signal.band = filter->states[channel][0];
        signal.low = filter->states[channel][1];
        batch->states[batch->count] = filter->states[channel];
        batch->signals[batch->count++] = signal;
    }
}

void bell_muffle_run(const kernel_table *kernels, muffle_batch *batch) {
    kernels->lowpass.run(batch->signals, batch->count);
    for (uint32_t i = 0; i < batch->count; i++) {
        const float band = batch->signals[i].band, low = batch->signals[i].low;
        const bool is_alive =
            fabsf(band) + fabsf(low) > BELL_LOWPASS_FLOOR && fabsf(band) + fabsf(low) < 1e20f;
        batch->states[i][0] = is_alive ? band : 0;
        batch->states[i][1] = is_alive ? low : 0;
    }
    batch->count = 0;
}

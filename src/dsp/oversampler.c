// Upsamples a block and downsamples it again.
#include "dsp/oversampler.h"

#include "base/assert.h"
#include "base/maths.h"

#include <math.h>
#include <string.h>

// The Bessel function I0 is summed as its series.
static double kaiser(double place) {
    const double beta = 8, quarter_square = beta * beta * (1 - place * place) / 4;
    double term = 1, sum = 1;
    for (int k = 1; k < 32; k++) {
        term *= quarter_square / (k * k);
        sum += term;
    }
    return sum;
}

// The window itself, moved up to half the rate, passes just the band in which the sinc rolls off.
static void design_blind_band(float *taps) {
    double window[OVERSAMPLER_TAPS], sum = 0;
    for (int i = 0; i < OVERSAMPLER_TAPS; i++) {
        window[i] = kaiser((i + 0.5) / OVERSAMPLER_LATENCY - 1);
        sum += window[i];
    }
    for (int i = 0; i < OVERSAMPLER_TAPS; i++)
        taps[i] = (float)(window[i] / (i % 2 ? sum : -sum));
}

void bell_oversampler_init(oversampler *self, uint32_t factor) {
    BELL_ASSERT(factor <= MAX_OVERSAMPLING);
    design_blind_band(self->blind_taps);
    self->factor = factor;
    for (uint32_t phase = 1; phase < factor; phase++) {
        double taps[OVERSAMPLER_TAPS], sum = 0;
        for (int i = 0; i < OVERSAMPLER_TAPS; i++) {
            const double distance = i + 1 - OVERSAMPLER_LATENCY - (double)phase / factor;
            taps[i] = bell_sin(BELL_PI * distance) / distance * kaiser(distance / OVERSAMPLER_LATENCY);
            sum += taps[i];
        }
        for (int i = 0; i < OVERSAMPLER_TAPS; i++)
            self->taps[phase][i] = (float)(taps[i] / sum);
    }
}

void bell_run_append(sample_run *run, const float *block) {
    memcpy(run->samples, run->samples + BELL_BLOCK_FRAMES, OVERSAMPLER_TAPS * sizeof(float));
    memcpy(run->samples + OVERSAMPLER_TAPS, block, BELL_BLOCK_FRAMES * sizeof(float));
}

// Phase 0 falls on the frames themselves, where a sinc is only a delay.
static void copy_delayed(float *out, const sample_run *run) {
    memcpy(out, run->samples + OVERSAMPLER_TAPS - OVERSAMPLER_LATENCY, BELL_BLOCK_FRAMES * sizeof(float));
}

void bell_oversampler_raise(const kernel_table *kernels, const oversampler *self, const sample_run *run,
                            uint32_t phase, float *out) {
    BELL_ASSERT(phase < self->factor);
    if (phase == 0) {
        copy_delayed(out, run);
        return;
    }
    memset(out, 0, BELL_BLOCK_FRAMES * sizeof(float));
    kernels->resample.add_phase(out, run->samples + 1, self->taps[phase]);
}

void bell_oversampler_blind_band(const kernel_table *kernels, const oversampler *self, const sample_run *run,
                                 float *out) {
    memset(out, 0, BELL_BLOCK_FRAMES * sizeof(float));
    kernels->resample.add_phase(out, run->samples + 1, self->blind_taps);
}

// Seen from phase p, a frame lies (factor - p) / factor after that phase's sample in the frame before.
void bell_oversampler_lower(const kernel_table *kernels, const oversampler *self, const sample_run *phases,
                            float *out) {
    copy_delayed(out, &phases[0]);
    for (uint32_t phase = 1; phase < self->factor; phase++)
        kernels->resample.add_phase(out, phases[phase].samples, self->taps[self->factor - phase]);
    const float share = 1.0f / (float)self->factor;
    for (int frame = 0; frame < BELL_BLOCK_FRAMES; frame++)
        out[frame] *= share;
}

// The harness's cases for the resampling kernels. Sources hold just the frames that a kernel may read.
#include "harness.h"

#include "base/memory.h"
#include "dsp/resampler.h"

typedef struct reading {
    uint64_t step;
    uint32_t fraction, count;
    /// Source frames from the first position to the last.
    size_t span;
} reading;

static reading draw_reading(kernel_trial *trial, double usual_step) {
    // Kernels change their method at some steps, so half of the draws sit right on a limit.
    const uint64_t limits[] = {
        1000,         BELL_UNIT_STEP / 4, BELL_UNIT_STEP, 28 * BELL_UNIT_STEP / 15, 2 * BELL_UNIT_STEP,
        BELL_MAX_STEP};
    const uint64_t limit = limits[trial_number(trial, 0, BELL_COUNT_OF(limits) - 1, 0)];
    const uint64_t lowest = trial_number(trial, 0, 1, 0) ? limit : limit / 2;
    reading drawn = {.step = trial_number(trial, lowest, limit, (uint64_t)(usual_step * BELL_UNIT_STEP))};
    drawn.fraction = trial_number(trial, 0, 3, 1) ? trial_number(trial, 0, UINT32_MAX, 0) : UINT32_MAX;
    drawn.count = trial_number(trial, trial_number(trial, 0, 1, 0) ? 1 : BELL_BLOCK_FRAMES, BELL_BLOCK_FRAMES,
                               BELL_BLOCK_FRAMES);
    drawn.span = (drawn.fraction + (drawn.count - 1) * drawn.step) / BELL_UNIT_STEP;
    return drawn;
}

static void cubic_at(kernel_trial *trial, const kernel_table *kernels, double usual_step) {
    const reading drawn = draw_reading(trial, usual_step);
    float *out = trial_floats(trial, drawn.count);
    const float *source = trial_floats(trial, drawn.span + 4) + 1;
    while (trial_repeats(trial))
        kernels->resample.cubic(out, source, drawn.fraction, drawn.step, drawn.count);
}

static void cubic(kernel_trial *trial, const kernel_table *kernels) {
    cubic_at(trial, kernels, 0.91875);
}

static void cubic_fast(kernel_trial *trial, const kernel_table *kernels) {
    cubic_at(trial, kernels, 3.675);
}

static void cubic_int16(kernel_trial *trial, const kernel_table *kernels) {
    const reading drawn = draw_reading(trial, 0.91875);
    const size_t span = (drawn.fraction + (BELL_BLOCK_FRAMES - 1) * drawn.step) / BELL_UNIT_STEP;
    float *out = trial_floats(trial, BELL_BLOCK_FRAMES);
    const int16_t *source = trial_int16s(trial, span + 2 + BELL_CUBIC_OVERREAD) + 1;
    while (trial_repeats(trial))
        kernels->resample.cubic_int16(out, source, drawn.fraction, drawn.step);
}

static void sinc_with(kernel_trial *trial, const kernel_table *kernels, uint32_t group_count) {
    const reading drawn = draw_reading(trial, 0.91875 * group_count);
    polyphase_filter filter = {.tap_count = group_count * BELL_TAP_GROUP};
    filter.phase_count = trial_number(trial, 1, 128 / group_count, 48 / group_count);
    filter.phases = trial_aligned_floats(trial, 2 * filter.tap_count * filter.phase_count);
    float *out = trial_floats(trial, drawn.count);
    const float *source = trial_floats(trial, drawn.span + filter.tap_count);
    while (trial_repeats(trial))
        kernels->resample.sinc(out, source, drawn.fraction, drawn.step, drawn.count, &filter);
}

static void sinc(kernel_trial *trial, const kernel_table *kernels) {
    sinc_with(trial, kernels, 1);
}

static void sinc_doubled(kernel_trial *trial, const kernel_table *kernels) {
    sinc_with(trial, kernels, 2);
}

static void sinc_long(kernel_trial *trial, const kernel_table *kernels) {
    sinc_with(trial, kernels, trial_number(trial, 3, 2 * BELL_MAX_REACH / BELL_TAP_GROUP, 4));
}

static void add_phase(kernel_trial *trial, const kernel_table *kernels) {
    float *out = trial_floats(trial, BELL_BLOCK_FRAMES);
    const float *in = trial_floats(trial, BELL_BLOCK_FRAMES + BELL_PHASE_TAPS - 1);
    const float *taps = trial_floats(trial, BELL_PHASE_TAPS);
    while (trial_repeats(trial))
        kernels->resample.add_phase(out, in, taps);
}

const kernel_case resample_cases[] = {
    {"resample.cubic", cubic},
    {"resample.cubic, high step", cubic_fast},
    {"resample.cubic_int16", cubic_int16},
    {"resample.sinc, 16 taps", sinc},
    {"resample.sinc, 32 taps", sinc_doubled},
    {"resample.sinc, long", sinc_long},
    {"resample.add_phase", add_phase},
    {0},
};

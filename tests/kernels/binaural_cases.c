// The harness's cases for the binaural kernels.
#include "harness.h"

#include "dsp/space/binaural.h"

static void extend(kernel_trial *trial, const kernel_table *kernels) {
    const uint32_t runs =
        (uint32_t)trial_number(trial, 1, BELL_BINAURAL_HISTORY_FRAMES / BELL_DELAY_RUN_FRAMES, 4);
    const uint32_t history_frames = runs * BELL_DELAY_RUN_FRAMES;
    float *line = trial_aligned_floats(trial, history_frames + BELL_BLOCK_FRAMES);
    float *history = trial_floats(trial, history_frames);
    const float *in = trial_floats(trial, BELL_BLOCK_FRAMES);
    const float gain = bell_random_between(trial_random(trial), 0, 2);
    while (trial_repeats(trial))
        kernels->binaural.extend(line, history, history_frames, in, gain);
}

static void delay(kernel_trial *trial, const kernel_table *kernels) {
    const uint32_t count = BELL_DELAY_RUN_FRAMES << trial_number(trial, 0, 3, 3);
    float *out = trial_floats(trial, count);
    delay_reader readers[2];
    for (int i = 0; i < 2; i++) {
        readers[i].source = trial_floats(trial, count + BELL_DELAY_TAPS - 1);
        for (int tap = 0; tap < BELL_DELAY_TAPS; tap++)
            readers[i].taps[tap] = bell_random_between(trial_random(trial), -1, 1);
    }
    if (trial_number(trial, 0, 1, 1))
        readers[1].source = readers[0].source;
    while (trial_repeats(trial))
        kernels->binaural.delay(out, &readers[0], &readers[1], count);
}

static void weigh(kernel_trial *trial, const kernel_table *kernels) {
    float *rows =
        trial_aligned_floats(trial, (BELL_HRTF_FILTERS - 1) * BELL_FILTER_ROW_FRAMES + BELL_BLOCK_FRAMES);
    const float *in = trial_floats(trial, BELL_BLOCK_FRAMES);
    const float *weights = trial_floats(trial, BELL_HRTF_FILTERS),
                *slopes = trial_floats(trial, BELL_HRTF_FILTERS);
    while (trial_repeats(trial))
        kernels->binaural.weigh(rows, in, weights, slopes);
}

static uint32_t draw_tap_count(kernel_trial *trial) {
    const uint64_t groups = trial_number(trial, 1, BELL_MAX_FILTER_TAPS / BELL_FILTER_TAP_GROUP, 3);
    return (uint32_t)groups * BELL_FILTER_TAP_GROUP;
}

static void filter(kernel_trial *trial, const kernel_table *kernels) {
    const uint32_t tap_count = draw_tap_count(trial);
    float *out = trial_floats(trial, BELL_BLOCK_FRAMES);
    const float *in = trial_floats(trial, BELL_BLOCK_FRAMES + tap_count - 1),
                *taps = trial_floats(trial, tap_count);
    while (trial_repeats(trial))
        kernels->binaural.filter(out, in, taps, tap_count);
}

static void retire(kernel_trial *trial, const kernel_table *kernels) {
    const uint32_t past_frames = draw_tap_count(trial);
    float *past = trial_aligned_floats(trial, past_frames + BELL_BLOCK_FRAMES);
    while (trial_repeats(trial))
        kernels->binaural.retire(past, past_frames);
}

const kernel_case binaural_cases[] = {
    {"binaural.extend", extend}, {"binaural.delay", delay},   {"binaural.weigh", weigh},
    {"binaural.filter", filter}, {"binaural.retire", retire}, {0},
};

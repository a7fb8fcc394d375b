// The harness's case for the low-pass kernel.
#include "harness.h"

static void run(kernel_trial *trial, const kernel_table *kernels) {
    const uint32_t count = (uint32_t)trial_number(trial, 1, BELL_LOWPASS_SIGNALS, BELL_LOWPASS_SIGNALS);
    float *samples = trial_floats(trial, count * BELL_BLOCK_FRAMES), *states = trial_floats(trial, 2 * count);
    random_source *random = trial_random(trial);
    lowpass_signal signals[BELL_LOWPASS_SIGNALS];
    for (size_t i = 0; i < count; i++) {
        // A quiet signal crosses the floor.
        const float level = trial_number(trial, 0, 3, 1) ? 1 : 10 * BELL_LOWPASS_FLOOR;
        signals[i] = (lowpass_signal){
            samples + i * BELL_BLOCK_FRAMES, states[2 * i] * level, states[2 * i + 1] * level, 0, 0, 0, 0};
        for (size_t frame = 0; frame < BELL_BLOCK_FRAMES; frame++)
            signals[i].samples[frame] *= level;
        signals[i].tuning = bell_random_between(random, 0.2f, 3);
        signals[i].tuning_slope = bell_random_between(random, -0.001f, 0.001f);
        signals[i].depth = bell_random_between(random, 0, 0.1f);
        signals[i].depth_slope = bell_random_between(random, 0, 0.001f);
    }
    while (trial_repeats(trial))
        kernels->lowpass.run(signals, count);
    for (size_t i = 0; i < count; i++) {
        states[2 * i] = signals[i].band;
        states[2 * i + 1] = signals[i].low;
    }
}

const kernel_case lowpass_cases[] = {
    {"lowpass.run", run},
    {0},
};

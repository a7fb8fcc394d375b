// What a family of kernels gives the harness: cases that draw their arguments and make one call.
//
// The harness runs a case on plain C and on each variant with the same seeds, then compares all its buffers
// bit for bit. A file NAME_cases.c defines `const kernel_case NAME_cases[]`, which ends with an empty case.
#ifndef TEST_KERNELS_HARNESS_H
#define TEST_KERNELS_HARNESS_H

#include "base/random.h"
#include "dsp/kernels/table.h"

/// One run of one case on one variant.
typedef struct kernel_trial kernel_trial;

typedef struct kernel_case {
    const char *name;
    void (*run)(kernel_trial *trial, const kernel_table *kernels);
} kernel_case;

/// The source of all that a case draws.
random_source *trial_random(kernel_trial *trial);

/// A number from `low` to `high` inclusive when checking, and `usual` when timing.
uint64_t trial_number(kernel_trial *trial, uint64_t low, uint64_t high, uint64_t usual);

/// `count` floats of noise from -1 to 1, at any alignment, between guards that must not change. The guards
/// are NaN, so a stray read spoils the result, and AddressSanitizer sees even one that does not.
float *trial_floats(kernel_trial *trial, size_t count);

/// As `trial_floats`, but aligned to BELL_ALIGNMENT.
float *trial_aligned_floats(kernel_trial *trial, size_t count);

/// `count` 16-bit samples of noise, at any alignment, between guards.
const int16_t *trial_int16s(kernel_trial *trial, size_t count);

/// The condition of the loop around the call: true once when checking, and many times when timing.
bool trial_repeats(kernel_trial *trial);

#endif

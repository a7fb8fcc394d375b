// A filter given by its coefficients, in transposed direct form II and double precision.
#include "effects/descriptor.h"

enum {
    MAX_COEFFICIENTS = 32
};

typedef struct iir {
    double numerator[MAX_COEFFICIENTS], denominator[MAX_COEFFICIENTS];
    double sums[BELL_MAX_CHANNELS][MAX_COEFFICIENTS]; // The last in use stays 0.
    uint64_t order;
} iir;

static bool build(void *state, const effect_design *design) {
    iir *self = state;
    const bell_effect_options *options = design->options;
    self->order = bell_max32(options->numerator_count, options->denominator_count) - 1;
    for (uint32_t i = 0; i < options->numerator_count; i++)
        self->numerator[i] = options->numerator[i] / options->denominator[0];
    for (uint32_t i = 0; i < options->denominator_count; i++)
        self->denominator[i] = options->denominator[i] / options->denominator[0];
    return true;
}

static bool filter(const iir *self, double *restrict sums, float *restrict samples) {
    for (int frame = 0; frame < BELL_BLOCK_FRAMES; frame++) {
        const double input = samples[frame], output = self->numerator[0] * input + sums[0];
        for (size_t i = 1; i <= self->order; i++)
            sums[i - 1] = sums[i] + self->numerator[i] * input - self->denominator[i] * output;
        samples[frame] = (float)output;
    }
    bool holds_sound = false;
    for (size_t i = 0; i < self->order; i++)
        holds_sound |= !(fabs(sums[i]) < BELL_EFFECT_QUIET * 1e-10);
    if (!holds_sound)
        memset(sums, 0, self->order * sizeof *sums);
    return holds_sound;
}

static bool process(void *state, const effect_block *block) {
    iir *self = state;
    bool holds_sound = false;
    for (uint32_t channel = 0; channel < block->channel_count; channel++)
        holds_sound |= filter(self, self->sums[channel], bell_channel_of(block, channel));
    return holds_sound;
}

static void reset(void *state) {
    iir *self = state;
    memset(self->sums, 0, sizeof self->sums);
}

static void archive_state(archive *store, void *state) {
    iir *self = state;
    bell_archive_enter(store, "sums");
    for (int channel = 0; channel < BELL_MAX_CHANNELS; channel++)
        bell_archive_doubles(store, NULL, self->sums[channel], sizeof(double) * self->order);
    bell_archive_leave(store);
}

// The Schur-Cohn test: lowers the order step by step, and every reflection coefficient must be under 1.
static bool is_stable(const double *denominator, uint32_t count) {
    double terms[MAX_COEFFICIENTS], lower[MAX_COEFFICIENTS];
    memcpy(terms, denominator, count * sizeof *terms);
    for (uint32_t order = count - 1; order > 0; order--) {
        const double reflection = terms[order] / terms[0];
        if (!(fabs(reflection) < 1))
            return false;
        for (uint32_t i = 0; i < order; i++)
            lower[i] = terms[i] - reflection * terms[order - i];
        memcpy(terms, lower, order * sizeof *terms);
    }
    return true;
}

static bell_result check(const bell_effect_options *options, bell_error *error) {
    if (options->denominator[0] == 0)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "denominator[0] is 0");
    if (!is_stable(options->denominator, options->denominator_count))
        return BELL_FAIL(
            error, BELL_ERROR_ARGUMENT,
            "Check the signs: the output's terms are subtracted. Split a high order into biquads.",
            "the filter is unstable: denominator has a root on or outside the unit circle");
    return BELL_OK;
}

static const effect_parameter parameters[] = {
    MIX_PARAMETERS(1, 0),
    {PARAMETER(NUMERATOR, numerator, "numerator", FROM(1, MAX_COEFFICIENTS),
               .count_offset = offsetof(bell_effect_options, numerator_count))},
    {PARAMETER(DENOMINATOR, denominator, "denominator", FROM(1, MAX_COEFFICIENTS),
               .count_offset = offsetof(bell_effect_options, denominator_count))},
};

const effect_descriptor bell_iir_effect = {
    .name = "iir",
    PARAMETERS(parameters),
    .check = check,
    .state_bytes = sizeof(iir),
    .build = build,
    .process = process,
    .reset = reset,
    .archive = BELL_ARCHIVER(archive_state),
};

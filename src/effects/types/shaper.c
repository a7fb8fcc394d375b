// The wave shaper and the built-in distortion, with oversampling.
#include "dsp/oversampler.h"
#include "effects/descriptor.h"

typedef struct shaper_channel {
    sample_run input, phases[MAX_OVERSAMPLING];
} shaper_channel;

// The curve follows the channels in memory.
typedef struct shaper {
    oversampler filter;
    uint32_t curve_count; // 0 for the distortion.
    uint32_t channel_count;
    uint32_t silent_blocks;
    shaper_channel channels[];
} shaper;

static bool oversamples(const effect_design *design) {
    return design->options->oversampling > 1;
}

static size_t measure(const effect_design *design) {
    return sizeof(shaper) + oversamples(design) * design->channel_count * sizeof(shaper_channel) +
           design->options->curve_count * sizeof(float);
}

static uint32_t latency(const effect_design *design) {
    return oversamples(design) ? 2 * OVERSAMPLER_LATENCY : 0;
}

static float *curve_of(shaper *self) {
    return (float *)(self->channels + self->channel_count);
}

static bool build(void *state, const effect_design *design) {
    shaper *self = state;
    bell_oversampler_init(&self->filter, (uint32_t)design->options->oversampling);
    self->channel_count = oversamples(design) ? design->channel_count : 0;
    self->curve_count = design->options->curve_count;
    if (self->curve_count)
        memcpy(curve_of(self), design->options->curve, self->curve_count * sizeof(float));
    return true;
}

static void look_up(float *samples, const float *curve, uint32_t count) {
    const double half_span = (count - 1) / 2.0;
    for (int frame = 0; frame < BELL_BLOCK_FRAMES; frame++) {
        const double place = (bell_clampf(samples[frame], -1, 1) + 1.0) * half_span;
        const uint32_t below = bell_min32((uint32_t)place, count - 2);
        samples[frame] = (float)(curve[below] + ((double)curve[below + 1] - curve[below]) * (place - below));
    }
}

static void distort(float *restrict samples, const float *restrict amounts) {
    for (int frame = 0; frame < BELL_BLOCK_FRAMES; frame++)
        samples[frame] = bell_clampf(samples[frame], -1, 1);
    for (int frame = 0; frame < BELL_BLOCK_FRAMES; frame++)
        samples[frame] = (3 + amounts[frame]) * (float)(BELL_PI / 9) * samples[frame] /
                         ((float)BELL_PI + amounts[frame] * fabsf(samples[frame]));
}

static void shape(shaper *self, float *samples, const float *amounts) {
    if (self->curve_count)
        look_up(samples, curve_of(self), self->curve_count);
    else
        distort(samples, amounts);
}

static void shape_oversampled(const kernel_table *kernels, shaper *self, shaper_channel *channel,
                              float *samples, const float *amounts) {
    bell_run_append(&channel->input, samples);
    for (uint32_t phase = 0; phase < self->filter.factor; phase++) {
        bell_oversampler_raise(kernels, &self->filter, &channel->input, phase, samples);
        shape(self, samples, amounts);
        bell_run_append(&channel->phases[phase], samples);
    }
    bell_oversampler_lower(kernels, &self->filter, channel->phases, samples);
}

static bool process(void *state, const effect_block *block) {
    shaper *self = state;
    float values[BELL_BLOCK_FRAMES];
    bell_ramp_fill(bell_ramp_of(block, BELL_PARAMETER_AMOUNT), values);
    for (uint32_t channel = 0; channel < block->channel_count; channel++) {
        if (self->filter.factor > 1)
            shape_oversampled(block->ports->kernels, self, &self->channels[channel],
                              bell_channel_of(block, channel), values);
        else
            shape(self, bell_channel_of(block, channel), values);
    }
    // One block of silence empties the filters. In the next, a curve's offset at zero is faded away.
    self->silent_blocks = block->is_silent ? self->silent_blocks + 1 : 0;
    if (self->silent_blocks < 2)
        return true;
    bell_ramp_fill(&(ramp){0, -1.0f / BELL_BLOCK_FRAMES, BELL_BLOCK_FRAMES}, values);
    bell_apply_gains(block, values);
    return false;
}

static void reset(void *state) {
    shaper *self = state;
    memset(self->channels, 0, self->channel_count * sizeof *self->channels);
    self->silent_blocks = 0;
}

static void archive_state(archive *store, void *state) {
    shaper *self = state;
    BELL_ARCHIVE_COUNT(store, "silent_blocks", self->silent_blocks, UINT32_MAX);
    bell_archive_floats(store, "history", self->channels, self->channel_count * sizeof *self->channels);
}

static bell_result check(const bell_effect_options *options, bell_error *error) {
    const float factor = options->oversampling;
    if (factor != 1 && factor != 2 && factor != 4)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "oversampling is %g, but must be 1, 2 or 4",
                         factor);
    return BELL_OK;
}

static const effect_parameter shaper_parameters[] = {
    MIX_PARAMETERS(1, 0),
    {PARAMETER(OVERSAMPLING, oversampling, "oversampling", FROM(1, MAX_OVERSAMPLING), .initial = 1)},
    {PARAMETER(CURVE, curve, "curve", FROM(2, 1048576),
               .count_offset = offsetof(bell_effect_options, curve_count))},
};

const effect_descriptor bell_shaper_effect = {
    .name = "shaper",
    PARAMETERS(shaper_parameters),
    .check = check,
    .measure = measure,
    .build = build,
    .process = process,
    .reset = reset,
    .archive = BELL_ARCHIVER(archive_state),
    .latency = latency,
    .fades_output = true,
};

static const effect_parameter distortion_parameters[] = {
    MIX_PARAMETERS(1, 0),
    {PARAMETER(AMOUNT, amount, "amount", FROM(0, 10000), .initial = 50), .glides = true},
    {PARAMETER(OVERSAMPLING, oversampling, "oversampling", FROM(1, MAX_OVERSAMPLING), .initial = 4)},
};

const effect_descriptor bell_distortion_effect = {
    .name = "distortion",
    PARAMETERS(distortion_parameters),
    .check = check,
    .measure = measure,
    .build = build,
    .process = process,
    .reset = reset,
    .archive = BELL_ARCHIVER(archive_state),
    .latency = latency,
    .fades_output = true,
};

// One effect's DSP without an engine, and signals to feed it.
#include "support/effect_rig.h"

#include "base/memory.h"
#include "base/random.h"
#include "support/test.h"

void effect_rig_open(effect_rig *rig, const bell_effect_options *options) {
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    bell_effect_options checked;
    assert_ok(bell_effect_options_read(&checked, options, NULL));
    bell_kernels_init(&rig->kernels, BELL_ISA_BEST);
    rig->design.rate = rig->design.rate ? rig->design.rate : 48000;
    rig->design.channel_count = rig->design.channel_count ? rig->design.channel_count : 1;
    effect_design design = rig->design;
    design.options = &checked;
    design.kernels = &rig->kernels;
    design.allocator = &allocator;
    size_t byte_count = 0;
    assert_ok(bell_effect_measure(&design, &byte_count, NULL));
    effect_state *built = bell_allocate_zeroed(&allocator, 1, byte_count);
    assert_ok(bell_effect_build(built, &design, NULL));
    rig->state = memcpy(bell_allocate(&allocator, byte_count), built, byte_count);
    bell_free(&allocator, built);
}

static void run_block(effect_rig *rig, float *block, const float *side_chain) {
    const effect_ports ports = {
        .kernels = &rig->kernels,
        .in = block,
        .out = block,
        .is_silent = largest_of(block, rig->design.channel_count * BELL_BLOCK_FRAMES) == 0,
        .side_chain = side_chain,
        .side_chain_channel_count = side_chain != NULL,
    };
    const effect_outcome outcome = bell_effect_process(rig->state, &ports);
    rig->busy_blocks += outcome != EFFECT_IDLE;
    rig->faults += outcome == EFFECT_FAULTED;
}

void effect_rig_run(effect_rig *rig, float *samples, size_t frame_count) {
    float block[BELL_MAX_CHANNELS][BELL_BLOCK_FRAMES] = {{0}};
    assert_int_equal(frame_count % BELL_BLOCK_FRAMES, 0);
    for (size_t start = 0; start < frame_count; start += BELL_BLOCK_FRAMES) {
        for (size_t channel = 0; channel < rig->design.channel_count; channel++)
            memcpy(block[channel], samples + channel * frame_count + start, sizeof *block);
        run_block(rig, (float *)block, rig->side_chain ? rig->side_chain + start : NULL);
        for (size_t channel = 0; channel < rig->design.channel_count; channel++)
            memcpy(samples + channel * frame_count + start, block[channel], sizeof *block);
    }
}

size_t effect_rig_ring_out(effect_rig *rig, size_t most_frames) {
    size_t frame_count = 0;
    for (; bell_effect_is_ringing(rig->state); frame_count += BELL_BLOCK_FRAMES) {
        assert_at_most(frame_count, most_frames);
        run_block(rig, (float[BELL_MAX_CHANNELS * BELL_BLOCK_FRAMES]){0}, NULL);
    }
    return frame_count;
}

void effect_rig_close(effect_rig *rig) {
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    bell_free(&allocator, rig->state);
}

void effect_rig_once(const bell_effect_options *options, float *samples, size_t frame_count) {
    effect_rig rig = {0};
    effect_rig_open(&rig, options);
    effect_rig_run(&rig, samples, frame_count);
    effect_rig_close(&rig);
}

void fill_with_sine(float *samples, size_t count, double cycles_per_frame, double peak) {
    for (size_t i = 0; i < count; i++)
        samples[i] = (float)(peak * sin(2 * PI * cycles_per_frame * (double)i));
}

void fill_with_noise(float *samples, size_t count, uint64_t seed, float peak) {
    random_source random = {seed};
    for (size_t i = 0; i < count; i++)
        samples[i] = bell_random_between(&random, -peak, peak);
}

double largest_of(const float *samples, size_t count) {
    float largest = 0;
    for (size_t i = 0; i < count; i++)
        if (isnan(samples[i]) || fabsf(samples[i]) > largest)
            largest = fabsf(samples[i]);
    return largest;
}

double largest_step_of(const float *samples, size_t count) {
    float largest = 0;
    for (size_t i = 1; i < count; i++)
        largest = fmaxf(largest, fabsf(samples[i] - samples[i - 1]));
    return isfinite(largest_of(samples, count)) ? largest : NAN;
}

double amplitude_of(const float *samples, size_t count, double cycles_per_frame) {
    double real = 0, imaginary = 0;
    for (size_t i = 0; i < count; i++) {
        real += samples[i] * cos(2 * PI * cycles_per_frame * (double)i);
        imaginary += samples[i] * sin(2 * PI * cycles_per_frame * (double)i);
    }
    return 2 * hypot(real, imaginary) / (double)count;
}

bool halve_block(const bell_custom_block *block) {
    for (uint32_t i = 0; i < block->channel_count * BELL_BLOCK_FRAMES; i++)
        block->samples[i] *= 0.5f;
    return false;
}

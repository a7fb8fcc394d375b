// Pans a voice, by a matrix or by HRTF.
#include "render/panner.h"

#include "base/assert.h"
#include "base/maths.h"

#include <string.h>

static void fill_matrix(float *matrix, const wire_placement *placement, float pan_value, speaker_layout input,
                        uint32_t output_count) {
    switch (placement->spread) {
    case WIRE_DIRECT:
        bell_matrix_direct(matrix, input, output_count);
        break;
    case WIRE_PANNED:
        bell_matrix_stereo(matrix, input, output_count, bell_angle_from_pan(pan_value));
        break;
    case WIRE_PLANAR:
        bell_matrix_stereo(matrix, input, output_count, bell_angle_from_pan(placement->direction.x));
        break;
    case WIRE_SPEAKERS:
        bell_matrix_around(matrix, input, output_count, placement->direction);
        break;
    case WIRE_BINAURAL:
        memset(matrix, 0, sizeof(float) * input.channel_count * output_count);
        break;
    }
}

// The part of a widened voice's `side` (0 for left) that a speaker takes. Centre and LFE take half of each.
static float side_share(uint32_t side, uint32_t output, uint32_t output_count) {
    const bool is_middle = output_count > 4 && (output == 2 || output == 3);
    return is_middle ? 0.5f : (float)(output % 2 == side);
}

static inline void fill_voice_matrix(float *matrix, const panner *pan, const wire_placement *placement,
                                     float pan_value, uint32_t input_count, uint32_t output_count) {
    const bool is_widened = input_count == 2 && pan->is_widened;
    const speaker_layout input = {is_widened ? 1 : input_count, pan->speaker_mask};
    fill_matrix(matrix, placement, pan_value, input, output_count);
    for (uint32_t output = 0; is_widened && output < output_count; output++) {
        matrix[output_count + output] = matrix[output] * side_share(1, output, output_count);
        matrix[output] *= side_share(0, output, output_count);
    }
}

static inline void glide_gains(panner *pan, float pan_value, uint32_t block_count, uint32_t input_count,
                               uint32_t output_count) {
    const float blocks_left = (float)(int32_t)pan->glide_blocks;
    const float per_block = block_count ? 1 / (float)(int32_t)block_count : 0;
    float matrix[BELL_MATRIX_SIZE];
    fill_voice_matrix(matrix, pan, &pan->placement, pan_value, input_count, output_count);
    for (uint32_t i = 0; i < input_count * output_count; i++) {
        gliding_gain *line = &pan->gains[i];
        const float now = pan->uses_matrix ? line->target - line->slope * blocks_left : 0;
        const float target = matrix[i] * pan->placement.level;
        *line = (gliding_gain){target, (target - now) * per_block};
    }
    pan->glide_blocks = block_count;
    pan->uses_matrix = true;
}

// Mono to stereo is by far the commonest, and a copy that knows its counts has no loops.
static inline void glide_matrix(const mixer *mix, panner *pan, float pan_value, uint32_t block_count) {
    if (pan->input_count == 1 && mix->config.channel_count == 2)
        glide_gains(pan, pan_value, block_count, 1, 2);
    else
        glide_gains(pan, pan_value, block_count, pan->input_count, mix->config.channel_count);
}

// Turns off the matrix or the HRTF once it has faded out.
static void retire_unused(panner *pan) {
    if (pan->placement.spread == WIRE_BINAURAL)
        pan->uses_matrix &= pan->glide_blocks > 0;
    else if (pan->uses_binaural)
        pan->uses_binaural = pan->binaural.blocks_left > 0;
}

void bell_panner_place(mixer *mix, panner *pan, const wire_placement *placement, float pan_value) {
    const bool is_binaural = placement->spread == WIRE_BINAURAL;
    BELL_ASSERT(!is_binaural || mix->head);
    const bool was_binaural = pan->placement.spread == WIRE_BINAURAL;
    // A switch between the matrix and HRTF fades the old one out once. Placements that follow do not prolong
    // its fade.
    if (is_binaural) {
        if (!pan->uses_binaural)
            memset(&pan->binaural, 0, sizeof pan->binaural);
        pan->uses_binaural = true;
        bell_binaural_aim(&pan->binaural, mix->head, placement->direction, placement->level, 0,
                          placement->glide_blocks);
    } else if (was_binaural) {
        bell_binaural_aim(&pan->binaural, mix->head, pan->placement.direction, 0, 0, placement->glide_blocks);
    }
    pan->placement = *placement;
    if (!is_binaural || (!was_binaural && pan->uses_matrix))
        glide_matrix(mix, pan, pan_value, placement->glide_blocks);
    retire_unused(pan);
}

void bell_panner_start(mixer *mix, panner *pan, speaker_layout input, mix_bus *bus,
                       const wire_placement *placement, float pan_value) {
    pan->glide_blocks = 0;
    pan->speaker_mask = input.mask;
    pan->input_count = (uint8_t)input.channel_count;
    pan->route_count = 1;
    pan->send_count = 0;
    pan->is_widened = pan->uses_matrix = pan->uses_binaural = false;
    pan->routes[0] = (panner_route){bus, bus, bell_ramp_still(1), ROUTE_IS_SILENT};
    pan->placement.spread = placement->spread;
    bell_panner_place(mix, pan, placement, pan_value);
}

void bell_panner_sweep(mixer *mix, panner *pan, float pan_value, bool jumps) {
    if (pan->placement.spread == WIRE_PANNED)
        glide_matrix(mix, pan, pan_value, jumps ? 0 : bell_max32(pan->glide_blocks, 1));
}

void bell_panner_set_input(mixer *mix, panner *pan, uint32_t input_count, float pan_value) {
    const uint32_t output_count = mix->config.channel_count;
    pan->is_widened = pan->input_count == 1 && input_count == 2;
    pan->input_count = (uint8_t)input_count;
    if (!pan->uses_matrix)
        return;
    if (!pan->is_widened) {
        pan->uses_matrix = false;
        glide_matrix(mix, pan, pan_value, 0);
        return;
    }
    for (uint32_t output = 0; output < output_count; output++) {
        const gliding_gain mono = pan->gains[output];
        for (uint32_t side = 0; side < 2; side++) {
            const float share = side_share(side, output, output_count);
            pan->gains[side * output_count + output] =
                (gliding_gain){mono.target * share, mono.slope * share};
        }
    }
}

void bell_panner_add(const mixer *mix, const panner *pan, const float *samples, float *out, float first,
                     float next) {
    const uint32_t output_count = mix->config.channel_count;
    for (uint32_t input = 0; input < pan->input_count; input++, samples += BELL_BLOCK_FRAMES) {
        for (uint32_t output = 0; output < output_count; output++) {
            float gain, slope;
            bell_panner_gain(pan, input * output_count + output, first, next, &gain, &slope);
            if (gain != 0 || slope != 0)
                mix->kernels.mix.add(out + output * BELL_BLOCK_FRAMES, samples, gain, slope);
        }
    }
}

void bell_panner_glide_sends(const mixer *mix, panner *pan, float before[BELL_MATRIX_SIZE]) {
    send_panner *self = &pan->annex->pre_fader;
    const uint32_t entry_count = pan->input_count * mix->config.channel_count;
    const bool jumps = self->input_count != pan->input_count;
    memcpy(before, self->gains, sizeof *before * entry_count);
    if (!jumps && !self->placement.glide_blocks)
        return;
    float matrix[BELL_MATRIX_SIZE];
    fill_voice_matrix(matrix, pan, &self->placement, 0, pan->input_count, mix->config.channel_count);
    // Computed back from the target, so that it is met exactly.
    const float rest = jumps ? 0 : 1 - 1 / (float)self->placement.glide_blocks--;
    for (uint32_t i = 0; i < entry_count; i++) {
        const float target = matrix[i] * self->placement.level;
        before[i] = jumps ? target : before[i];
        self->gains[i] = target + (before[i] - target) * rest;
    }
    self->input_count = pan->input_count;
}

void bell_panner_add_send(const mixer *mix, const panner *pan, const float *before, const float *samples,
                          float *out, float first, float next) {
    const uint32_t output_count = mix->config.channel_count;
    for (uint32_t i = 0; i < pan->input_count * output_count; i++) {
        const float gain = before[i] * first;
        const float slope = (pan->annex->pre_fader.gains[i] * next - gain) * (1.0f / BELL_BLOCK_FRAMES);
        if (gain != 0 || slope != 0)
            mix->kernels.mix.add(out + i % output_count * BELL_BLOCK_FRAMES,
                                 samples + i / output_count * BELL_BLOCK_FRAMES, gain, slope);
    }
}

static const float *mono_of(mixer *mix, const panner *pan, const float *samples) {
    if (samples && pan->input_count == 1)
        return samples;
    float *mono = memset(mix->spare_samples, 0, sizeof(float) * BELL_BLOCK_FRAMES), shares[BELL_MAX_CHANNELS];
    bell_matrix_direct(shares, bell_panner_input(pan), 1);
    for (uint32_t input = 0; samples && input < pan->input_count; input++)
        mix->kernels.mix.add(mono, samples + input * BELL_BLOCK_FRAMES, shares[input], 0);
    return mono;
}

float bell_panner_begin_block(mixer *mix, panner *pan, const float *samples, float gain) {
    BELL_ASSERT(!pan->uses_binaural || !pan->uses_matrix || gain == 1);
    if (pan->uses_binaural && (samples || pan->binaural.blocks_left))
        bell_binaural_advance(&mix->kernels, mix->head, &pan->binaural, mono_of(mix, pan, samples), gain,
                              &mix->ears);
    return pan->uses_binaural ? 1 : gain;
}

void bell_panner_end_block(panner *pan) {
    pan->glide_blocks -= pan->glide_blocks > 0;
    retire_unused(pan);
}

void bell_panner_arrive(panner *pan) {
    pan->glide_blocks = 0;
    if (pan->uses_binaural && pan->binaural.blocks_left) {
        pan->binaural.now = pan->binaural.target;
        pan->binaural.blocks_left = 0;
    }
    if (pan->send_count && pan->annex->pre_fader.placement.glide_blocks)
        pan->annex->pre_fader.placement.glide_blocks = pan->annex->pre_fader.input_count = 0;
    retire_unused(pan);
}

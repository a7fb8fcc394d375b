// What each kind of effect provides. A kind makes the wet signal only; dsp/effect.c does the rest.
#ifndef BELL_EFFECTS_DESCRIPTOR_H
#define BELL_EFFECTS_DESCRIPTOR_H

#include "base/maths.h"
#include "base/ramp.h"
#include "effects/effect.h"

#include <math.h>
#include <string.h>

/// Decaying state is flushed to zero below this, which is -200 dB.
#define BELL_EFFECT_QUIET 1e-10f

typedef struct effect_block {
    float *samples;     ///< To change in place.
    const ramp *values; ///< By bell_parameter, as of the first frame.
    const effect_ports *ports;
    uint32_t rate, channel_count;
    bool is_silent; ///< Whether `samples` is all zero.
    bool has_moved; ///< Whether a value is moving, or differs from that in the last block processed.
} effect_block;

typedef struct effect_kind {
    size_t (*measure)(const effect_design *design);
    /// Sets up zeroed memory. Returns false if the allocator refuses. May be NULL.
    bool (*build)(void *state, const effect_design *design);
    /// Returns whether it still holds sound. If not, it is reset before long.
    bool (*process)(void *state, const effect_block *block);
    /// May be NULL.
    void (*reset)(void *state);
    /// Lists all that `process` changes. May be NULL.
    void (*archive)(archive *store, void *state);
    /// How many frames late its output is. May be NULL.
    uint32_t (*latency)(const effect_design *design);
    /// It is faded at its output, since it would undo a fade of its input. The others are faded at their
    /// input, which keeps the tail.
    bool fades_output;
} effect_kind;

/// For a kind's `archive`.
#define BELL_ARCHIVER(function) (BELL_CAN_CAPTURE ? (function) : NULL)

extern const effect_kind bell_gain_kind, bell_pan_kind, bell_biquad_kind, bell_iir_kind, bell_delay_kind,
    bell_shaper_kind, bell_compressor_kind, bell_limiter_kind, bell_convolution_kind, bell_custom_kind;

/// A parameter's value at a frame of the block.
static inline float bell_value_at(const effect_block *block, bell_parameter parameter, uint32_t frame) {
    return bell_ramp_at(&block->values[parameter], frame);
}

/// A ramp's value at each frame of a block. It is bell_ramp_at, in a form that compilers vectorise.
static inline void bell_ramp_fill(const ramp *line, float *values) {
    const float target = line->target, slope = line->slope, frames_left = (float)line->frames_left;
    for (int frame = 0; frame < BELL_BLOCK_FRAMES; frame++) {
        const float remaining = frames_left - (float)frame;
        values[frame] = target - slope * (0.5f * (remaining + fabsf(remaining)));
    }
}

static inline float *bell_channel_of(const effect_block *block, uint32_t channel) {
    return block->samples + channel * BELL_BLOCK_FRAMES;
}

/// Multiplies every channel by a gain for each frame.
static inline void bell_apply_gains(const effect_block *block, const float *gains) {
    for (uint32_t channel = 0; channel < block->channel_count; channel++)
        block->ports->kernels->mix.multiply(bell_channel_of(block, channel), bell_channel_of(block, channel),
                                            gains);
}

static inline uint32_t bell_frames_in(double seconds, uint32_t rate) {
    return (uint32_t)(seconds * rate + 0.5);
}

#endif

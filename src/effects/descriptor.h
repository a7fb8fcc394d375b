// How a type of effect describes itself. Each file in types/ ends with a descriptor, and table.c lists them.
// A type makes only the wet signal: effect.c does the mix of wet and dry, the bypass and the fades.
#ifndef BELL_EFFECTS_DESCRIPTOR_H
#define BELL_EFFECTS_DESCRIPTOR_H

#include "base/maths.h"
#include "base/ramp.h"
#include "effects/effect.h"
#include "options/option.h"

#include <math.h>
#include <string.h>

/// Decaying state is flushed to zero below this, which is -200 dB.
#define BELL_EFFECT_QUIET 1e-10f

/// One of a type's settings: a member of bell_effect_options.
struct effect_parameter {
    option field;
    bell_parameter id; ///< Unused if the field has no name in JSON.
    /// A change ramps, and the effect reads it with bell_value_at. Otherwise a change builds the effect anew,
    /// and crossfades to it.
    bool glides;
    /// Optional: a parameter that sizes the state, and so is the most that this one can glide to.
    bell_parameter limit;
    /// Options for other types hold the first default that a field has in the table, but never this one.
    bool keeps_default_to_itself;
};

/// Starts a row. The field's name in JSON, its range and its default follow, as in any table of options.
#define PARAMETER(name, member, ...)                                                                         \
    .id = BELL_PARAMETER_##name, .field = {OPTION_AT(bell_effect_options, member), __VA_ARGS__}

// clang-format off
/// The rows that start every type's table, with its default gains.
#define MIX_PARAMETERS(wet_gain, dry_gain)                                                                   \
    {PARAMETER(WET, wet, "wet", FROM(0, 1000), .initial = (wet_gain)), .glides = true},                      \
    {PARAMETER(DRY, dry, "dry", FROM(0, 1000), .initial = (dry_gain)), .glides = true},                      \
    {PARAMETER(BYPASS, bypass, "bypass", FROM(0, 1)), .glides = true}
// clang-format on

/// The row of a type that can listen to another bus.
#define SIDE_CHAIN_PARAMETER                                                                                 \
    { PARAMETER(SIDE_CHAIN, side_chain, "side_chain", .form = OPTION_BUS_NAME) }

/// What a type processes: BELL_BLOCK_FRAMES frames.
typedef struct effect_block {
    float *samples;             ///< To change in place.
    const ramp *ramps;          ///< As of the first frame.
    const uint8_t *ramp_places; ///< By bell_parameter.
    const effect_ports *ports;
    uint32_t rate, channel_count;
    bool is_silent; ///< Whether `samples` is all zero.
    bool has_moved; ///< Whether a value is moving, or differs from that in the last block processed.
} effect_block;

/// All that the engine knows of a type. Only the name, the parameters and `process` are required.
struct effect_descriptor {
    const char *name; ///< As written in a bank.
    const effect_parameter *parameters;
    uint32_t parameter_count;
    /// Checks what the rows cannot say, after they have been checked.
    bell_result (*check)(const bell_effect_options *options, bell_error *error);
    /// Checks what depends on the mixer's rate or on a clip.
    bell_result (*check_design)(const effect_design *design, bell_error *error);

    size_t state_bytes;
    /// For a state whose size varies, in place of `state_bytes`.
    size_t (*measure)(const effect_design *design);
    /// Sets up the zeroed state, off the audio thread. Returns false if the allocator refuses.
    bool (*build)(void *state, const effect_design *design);
    /// Returns whether it still holds sound. If not, it is reset before long.
    bool (*process)(void *state, const effect_block *block);
    /// For a type that can duck: follows the side chain through a block that has no samples, and returns the
    /// gain at its end. It must not disturb `process`.
    float (*ducking)(void *state, const effect_block *block, bool resumes);
    /// Forgets the sound that it holds.
    void (*reset)(void *state);
    /// Lists all that `process` changes, for a capture.
    void (*archive)(archive *store, void *state);

    /// How many frames late its output is.
    uint32_t (*latency)(const effect_design *design);
    /// How many frames it may ring on for, once it has been removed. Two seconds' worth if not given. The
    /// design has the values that are being heard, and the shape of the response without its samples.
    uint32_t (*tail)(const effect_design *design);
    /// Whether it makes a mono signal stereo.
    bool (*widens)(const effect_design *design);

    /// It treats spread mono differently from stereo, so it is built anew when that changes.
    bool heeds_spread_mono;
    /// It is faded at its output, since it would undo a fade of its input. The others are faded at their
    /// input, which keeps the tail.
    bool fades_output;
    /// On a bus, `ducking` is called on every block, also while no sound passes.
    bool always_listens;
    /// It calls the game, so neither a bank nor a capture can hold it.
    bool runs_game_code;
};

/// In a descriptor: its table.
#define PARAMETERS(rows) .parameters = (rows), .parameter_count = sizeof(rows) / sizeof *(rows)

/// For a descriptor's `archive`.
#define BELL_ARCHIVER(function) (BELL_CAN_CAPTURE ? (function) : NULL)

// NOLINTBEGIN(bugprone-macro-parentheses): `row` is declared
/// Loops over a descriptor's parameters.
#define EACH_PARAMETER(row, descriptor)                                                                      \
    for (const effect_parameter *row = (descriptor)->parameters;                                             \
         row < (descriptor)->parameters + (descriptor)->parameter_count; row++)
// NOLINTEND(bugprone-macro-parentheses)

/// The ramp of a parameter that glides. One that the type lacks rests at 0.
static inline const ramp *bell_ramp_of(const effect_block *block, bell_parameter parameter) {
    return &block->ramps[block->ramp_places[parameter]];
}

/// A gliding parameter's value at a frame of the block.
static inline float bell_value_at(const effect_block *block, bell_parameter parameter, uint32_t frame) {
    return bell_ramp_at(bell_ramp_of(block, parameter), frame);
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

// One running effect: its DSP, its ramps, and the mix of wet and dry around it.
#ifndef BELL_EFFECTS_EFFECT_H
#define BELL_EFFECTS_EFFECT_H

#include "dsp/archive.h"
#include "dsp/resampler.h"
#include "effects/options.h"

/// One piece of memory. Only that of the game's own effect holds pointers.
typedef struct effect_state effect_state;

/// A convolution's response, one channel after another.
typedef struct effect_response {
    const float *samples;
    uint32_t channel_count, frame_count, rate;
    uint32_t speaker_mask; ///< 0 for the usual layout.
} effect_response;

/// All that an effect is built from.
typedef struct effect_design {
    const bell_effect_options *options; ///< From bell_effect_options_read.
    const kernel_table *kernels;
    const bell_allocator *allocator; ///< For memory that is needed only while building.
    uint32_t rate, channel_count;
    bool is_spread_mono; ///< The channels are copies of one, which decides the law of panning.
    effect_response response;
} effect_design;

/// Where a block comes from and goes to. Channel c starts at c * BELL_BLOCK_FRAMES.
typedef struct effect_ports {
    const kernel_table *kernels;
    const float *in;
    /// Starts as a copy of `in`, or is `in`. An effect adds the difference that it makes, so that two can
    /// run side by side while one takes over from the other.
    float *out;
    bool is_silent;                    ///< Whether `in` is all zero.
    const float *side_chain;           ///< NULL while there is none, or it is silent.
    uint32_t side_chain_channel_count; ///< 0 if there is none.
} effect_ports;

typedef enum effect_outcome {
    EFFECT_IDLE,    ///< It did no work, and `out` is as it was.
    EFFECT_RAN,     ///< It may have changed `out`.
    EFFECT_FAULTED, ///< It ran, but gave NaN or an absurd level. That was left out, and it was reset.
} effect_outcome;

/// The size of the state. Fails if the type cannot be built so, as when a response is too long.
bell_result bell_effect_measure(const effect_design *design, size_t *byte_count, bell_error *error);

/// How long the state may ring on for, at the most, once its input stops.
uint32_t bell_effect_tail_frames(const effect_design *design);

/// Builds the state in the measured bytes of zeroed, aligned memory. Too slow for the audio thread.
bell_result bell_effect_build(effect_state *effect, const effect_design *design, bell_error *error);

/// Processes one block, and moves the ramps on by as much.
effect_outcome bell_effect_process(effect_state *effect, const effect_ports *ports);

/// The gain that its side chain makes it apply at the end of this block, or 1 if it is no duck. Call it on
/// every block, before any bell_effect_process, or else say that it `resumes`.
float bell_effect_ducking(effect_state *effect, const effect_ports *ports, bool resumes);

/// Whether it must follow its side chain even while its bus is silent.
bool bell_effect_always_listens(const effect_state *effect);

/// Moves the ramps on by frames that are not processed.
void bell_effect_skip(effect_state *effect, uint64_t frame_count);

/// Takes each ramp that has at most `frame_count` left to its end.
void bell_effect_finish_ramps(effect_state *effect, uint32_t frame_count);

/// Whether a fade of bell_effect_engage is under way.
bool bell_effect_is_fading(const effect_state *effect);

/// Forgets the tail. The time taken does not grow with its length.
void bell_effect_reset(effect_state *effect);

/// Heads for a new value of a parameter that glides. Any other is ignored.
void bell_effect_ramp(effect_state *effect, bell_parameter parameter, float target, uint32_t frame_count);

/// Fades the effect's input in, or out with its tail left to ring. It starts engaged.
void bell_effect_engage(effect_state *effect, bool is_in, uint32_t frame_count);

/// Fades the effect's whole output in or out, tail included. A hidden effect goes on running. It starts
/// revealed.
void bell_effect_reveal(effect_state *effect, bool is_heard, uint32_t frame_count);

/// Scales the tail that a delay or a reverb holds, and leaves its response to new input as it is. The input
/// should change by the same ratio over the same frames.
void bell_effect_scale_tail(effect_state *effect, float ratio, uint32_t frame_count);

/// Whether it has faded out by bell_effect_reveal.
bool bell_effect_is_hidden(const effect_state *effect);

/// Whether it has been disengaged, and its tail has ended.
bool bell_effect_is_spent(const effect_state *effect);

/// Whether it holds sound that is still to come.
bool bell_effect_is_ringing(const effect_state *effect);

/// Saves its ramps and its tail, or loads them into one that was built from the same design.
void bell_effect_archive(archive *store, effect_state *effect);

/// Natively, control keeps a whole copy of the design after each state of `byte_count` bytes, for a capture.
static inline effect_design *bell_effect_design_of(void *effect, size_t byte_count) {
    return (effect_design *)((char *)effect + byte_count);
}

#endif

// Spreads a voice's channels over the speakers or the ears. render/routes.h then adds them to its buses.
#ifndef BELL_RENDER_PANNER_H
#define BELL_RENDER_PANNER_H

#include "dsp/space/panning.h"
#include "render/state.h"

/// A voice's own bus and its routes, and room for some that are fading away. Past it the quietest is cut.
enum {
    PANNER_ROUTES = 2 * (BELL_MAX_ROUTES + 1)
};

/// Like a ramp, but in whole blocks and with the count of them shared.
typedef struct gliding_gain {
    float target, slope;
} gliding_gain;

/// The gain of a route that carried nothing in the last block, and so has no gain to glide from.
#define ROUTE_IS_SILENT (-1.0f)

typedef struct panner_route {
    mix_bus *bus;
    mix_bus *own_bus; ///< The voice's, when the route was made.
    ramp weight;
    float gain; ///< From the buses that it bypasses and the player's sliders, as the last block ended.
} panner_route;

typedef struct panner_send {
    panner_route route;
    bool is_pre_fader;
} panner_send;

/// Pans a voice's pre-fader sends, whose level leaves out distance.
typedef struct send_panner {
    wire_placement placement; ///< Its `glide_blocks` counts down.
    uint32_t input_count;     ///< That `gains` is for, or 0 until it has been filled.
    float gains[BELL_MATRIX_SIZE];
} send_panner;

/// What only a voice with sends needs. It lies apart from the slot, since larger slots slow the mixing of all
/// voices.
typedef struct panner_annex {
    panner_send sends[WIRE_MAX_SENDS];
    send_panner pre_fader;
} panner_annex;

typedef struct panner {
    uint32_t glide_blocks;
    uint32_t speaker_mask; ///< The clip's.
    uint8_t input_count, route_count, send_count;
    bool is_widened;  ///< The input is a mono clip that effects have made stereo. It is panned as mono.
    bool uses_matrix; ///< Both are true while it crossfades between speakers and HRTF.
    bool uses_binaural;
    gliding_gain gains[BELL_MATRIX_SIZE];
    panner_route routes[PANNER_ROUTES];
    wire_placement placement;
    panner_annex *annex;
    binaural_voice binaural;
} panner;

static inline speaker_layout bell_panner_input(const panner *pan) {
    return (speaker_layout){pan->input_count, pan->speaker_mask};
}

/// Starts at a placement, on one bus.
void bell_panner_start(mixer *mix, panner *pan, speaker_layout input, mix_bus *bus,
                       const wire_placement *placement, float pan_value);

/// Glides to a placement. `pan_value` counts for WIRE_PANNED.
void bell_panner_place(mixer *mix, panner *pan, const wire_placement *placement, float pan_value);

/// Follows a ramping pan, whose value at the end of this block is `pan_value`.
void bell_panner_sweep(mixer *mix, panner *pan, float pan_value, bool jumps);

/// Takes `input_count` channels from now on.
void bell_panner_set_input(mixer *mix, panner *pan, uint32_t input_count, float pan_value);

/// Readies a block of planar channels, or NULL for silence: with HRTF, it fills the mixer's `ears`. Returns
/// what is left of `gain` for the routes to apply.
float bell_panner_begin_block(mixer *mix, panner *pan, const float *samples, float gain);

/// Adds planar channels to `out` through the matrix, at a gain that goes from `first` to `next`.
void bell_panner_add(const mixer *mix, const panner *pan, const float *samples, float *out, float first,
                     float next);

/// Moves the glide of the pre-fader sends on by a block, and gives their matrix from before that.
void bell_panner_glide_sends(const mixer *mix, panner *pan, float before[BELL_MATRIX_SIZE]);

/// Like bell_panner_add for a pre-fader send, once its matrix has glided on from `before`.
void bell_panner_add_send(const mixer *mix, const panner *pan, const float *before, const float *samples,
                          float *out, float first, float next);

/// Moves the glide on by a block.
void bell_panner_end_block(panner *pan);

/// Ends every glide at once.
void bell_panner_arrive(panner *pan);

/// A gain of the matrix over this block, scaled by a factor that goes from `first` to `next`.
static inline void bell_panner_gain(const panner *pan, uint32_t entry, float first, float next, float *gain,
                                    float *slope) {
    const gliding_gain *line = &pan->gains[entry];
    const float blocks = (float)(int32_t)pan->glide_blocks, blocks_after = pan->glide_blocks ? blocks - 1 : 0;
    *gain = (line->target - line->slope * blocks) * first;
    *slope = ((line->target - line->slope * blocks_after) * next - *gain) * (1.0f / BELL_BLOCK_FRAMES);
}

#endif

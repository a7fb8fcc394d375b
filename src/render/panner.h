// The last stage of a voice: spreads its channels over the speakers or the ears, and adds them to its buses.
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

typedef struct panner_route {
    mix_bus *bus;
    ramp weight;
} panner_route;

typedef struct panner {
    uint32_t glide_blocks;
    uint8_t input_count, route_count;
    bool is_widened;  ///< The input is a mono clip that effects have made stereo. It is panned as mono.
    bool uses_matrix; ///< Both are true while it crossfades between speakers and HRTF.
    bool uses_binaural;
    gliding_gain gains[BELL_MATRIX_SIZE];
    panner_route routes[PANNER_ROUTES];
    wire_placement placement;
    binaural_voice binaural;
} panner;

/// Starts at a placement, on one bus.
void bell_panner_start(mixer *mix, panner *pan, uint32_t input_count, mix_bus *bus,
                       const wire_placement *placement, float pan_value);

/// Glides to a placement. `pan_value` counts for WIRE_PANNED.
void bell_panner_place(mixer *mix, panner *pan, const wire_placement *placement, float pan_value);

/// Follows a ramping pan, whose value at the end of this block is `pan_value`.
void bell_panner_sweep(mixer *mix, panner *pan, float pan_value, bool jumps);

/// Takes `input_count` channels from now on.
void bell_panner_set_input(mixer *mix, panner *pan, uint32_t input_count, float pan_value);

/// Crossfades to the buses of `route`.
void bell_panner_route(mixer *mix, panner *pan, const wire_route *route);

/// Drops any route to a bus.
void bell_panner_forget_bus(panner *pan, const mix_bus *bus);

/// Adds a block of planar channels, times `gain`, to the buses, and moves on by a block. NULL is silence.
/// HRTF keeps a history of its input, so with it the gain must be 1.
void bell_panner_mix(mixer *mix, panner *pan, const float *samples, float gain);

/// Whether it feeds one bus at full weight, by either the matrix or HRTF, and will until it is told
/// otherwise.
static inline bool bell_panner_is_settled(const panner *pan) {
    return pan->route_count == 1 && !pan->routes[0].weight.frames_left && pan->routes[0].weight.target == 1 &&
           pan->uses_matrix != pan->uses_binaural;
}

/// A gain of the matrix over this block, scaled by a factor that goes from `first` to `next`.
static inline void bell_panner_gain(const panner *pan, uint32_t entry, float first, float next, float *gain,
                                    float *slope) {
    const gliding_gain *line = &pan->gains[entry];
    const float blocks = (float)(int32_t)pan->glide_blocks, blocks_after = pan->glide_blocks ? blocks - 1 : 0;
    *gain = (line->target - line->slope * blocks) * first;
    *slope = ((line->target - line->slope * blocks_after) * next - *gain) * (1.0f / BELL_BLOCK_FRAMES);
}

#endif

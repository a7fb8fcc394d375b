// Where a voice's sound goes once it is panned: its own bus, any buses that a share of it is routed to, and
// any that a copy of it is sent to.
//
// A routed share goes round the voice's own bus, and round those above it as far as the junction: the first
// bus that both paths pass. It still gets the trim, ducking, mute and volume of each bus that it bypasses,
// and their taps and side chains still hear it. A send is a route that takes nothing from the others, and
// that those taps and side chains do not hear, since they have the voice already.
#ifndef BELL_RENDER_ROUTES_H
#define BELL_RENDER_ROUTES_H

#include "render/panner.h"

/// A gain at the first frame of this block, and at the first of the next.
typedef struct block_gain {
    float first, next;
} block_gain;

/// Where the parts of a submix add up, in place of their buses. Its samples are zero between blocks.
typedef struct group_input {
    planar_block samples;
    bool takes_placed; ///< The parts pan themselves, and it has the output's channels.
    bool is_fed;
    binaural_bus ears;
} group_input;

_Static_assert(sizeof(group_input) <= WIRE_GROUP_INPUT_BYTES + sizeof(binaural_bus),
               "a submix's input must fit its resource");

/// Crossfades to the buses of `route`.
void bell_routes_set(mixer *mix, panner *pan, const wire_route *route);

/// Moves the gains of the sends, and fades away those that are not listed.
void bell_routes_set_sends(mixer *mix, panner *pan, const wire_send *list);

/// Glides the pre-fader sends to a placement.
void bell_routes_place_sends(panner *pan, const wire_placement *placement);

/// Drops any route or send to a bus or from it.
void bell_routes_forget_bus(panner *pan, const mix_bus *bus);

/// For a voice whose bus has stopped: whether it is still fading out of an earlier bus that runs. It must
/// then run on until that is over, so its crossfades are cut down to a smoothing.
bool bell_routes_hurry(const mixer *mix, panner *pan);

/// Pans a block of planar channels, times `gain`, into the buses, and moves on by a block. NULL is silence.
/// Crossfades move on by `clock_frames`, the frames of it for which the voice's clock runs.
void bell_routes_mix(mixer *mix, panner *pan, const float *samples, float gain, uint32_t clock_frames);

/// The same for a part of a submix. Its routes carry nothing, its sends are scaled by `outer`, and it is
/// panned into `input` if that takes placed sound.
void bell_routes_mix_within(mixer *mix, panner *pan, const float *samples, float gain, uint32_t clock_frames,
                            group_input *input, block_gain outer);

/// Adds the channels that a panner is about to get, times `gain`, to an input that does not take placed
/// sound.
void bell_group_input_add(const mixer *mix, group_input *input, uint32_t channel_count, const float *samples,
                          const panner *pan, float gain);

/// Ends at once the crossfades that have no more than `smooth_frames` left.
void bell_routes_finish_smoothing(panner *pan, uint32_t smooth_frames);

/// Until its crossfades are over.
uint32_t bell_routes_frames_left(const panner *pan);

/// The voice's own bus, if all of its sound goes there unscaled, and otherwise NULL. For as long as that bus
/// has a plain entry, the caller may add the voice to it directly.
mix_bus *bell_routes_settle(panner *pan);

#endif

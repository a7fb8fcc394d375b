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

/// Crossfades to the buses of `route`.
void bell_routes_set(mixer *mix, panner *pan, const wire_route *route);

/// Moves the gains of the sends, and fades away those that are not listed.
void bell_routes_set_sends(mixer *mix, panner *pan, const wire_send *list);

/// Glides the pre-fader sends to a placement.
void bell_routes_place_sends(panner *pan, const wire_placement *placement);

/// Drops any route or send to a bus or from it.
void bell_routes_forget_bus(panner *pan, const mix_bus *bus);

/// Pans a block of planar channels, times `gain`, into the buses, and moves on by a block. NULL is silence.
/// Crossfades move on by `clock_frames`, the frames of it for which the voice's clock runs.
void bell_routes_mix(mixer *mix, panner *pan, const float *samples, float gain, uint32_t clock_frames);

/// Until its crossfades are over.
uint32_t bell_routes_frames_left(const panner *pan);

/// The voice's own bus, if all of its sound goes there unscaled, and otherwise NULL. For as long as that bus
/// has a plain entry, the caller may add the voice to it directly.
mix_bus *bell_routes_settle(panner *pan);

#endif

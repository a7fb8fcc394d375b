// The mixer's inner loop over its voices, most of which take their slot_shortcut.
#ifndef BELL_RENDER_SHORTCUT_H
#define BELL_RENDER_SHORTCUT_H

#include "render/state.h"

/// Adds one block of every slot that is no group to its buses, in order.
void bell_shortcut_mix_voices(mixer *mix);

#endif

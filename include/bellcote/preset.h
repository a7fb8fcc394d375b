// Whole mixes, ready to use.
#ifndef BELLCOTE_PRESET_H
#define BELLCOTE_PRESET_H

#include <bellcote/base.h>

typedef enum bell_preset {
    /// A sparse mix for a 2D world in pixels: 10 one-shots at once and 6 before minor ones yield, a cooldown
    /// of 60 ms, a little pitch jitter, the player's own sounds above the rest, a range of 480, and soft
    /// highs.
    BELL_PRESET_LEAN_2D = 0,
} bell_preset;

/// Sets the default rules of cues, the levels of the sfx and music buses, and an equaliser on sfx. Applying
/// it again restores those and adds nothing.
BELL_API bell_result bell_apply_preset(bell_engine *engine, bell_preset preset);

/// A preset's name, such as "lean_2d", or NULL past the last one. Any thread may call it.
BELL_API const char *bell_preset_name(bell_preset preset);

#endif

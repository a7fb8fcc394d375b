// Presets: whole mixes, ready to use.
//
// A preset sets the rules of cues and the levels and effects of the built-in buses in one call.
//
// Threads: call these on the game's thread.
#ifndef BELLCOTE_PRESET_H
#define BELLCOTE_PRESET_H

#include <bellcote/base.h>

/// A whole mix.
typedef enum bell_preset {
    /// A sparse mix for a 2D world in pixels, which examples/lean_2d.json has as a bank. Rules: 10 one-shots
    /// at once and 6 for minor ones, a cooldown of 60 ms, a pitch jitter of 0.05, a remote gain of 0.45, and
    /// gain capped at 1. Space: a gain of (1 - d / 480)^1.5, a pan of x / 320 up to 0.7, and a low-pass from
    /// 18 kHz to 1.8 kHz at 480. The sfx bus: a trim of 0.5, a volume of 0.8, a shelf of -7 dB above 3.5 kHz
    /// and a low-pass at 11 kHz. The music bus: a volume of 0.6. There is no listener until the game sets
    /// one.
    BELL_PRESET_LEAN_2D = 0,
} bell_preset;

/// Sets the default rules of cues, the levels of the sfx and music buses, and an equaliser on sfx. Applying
/// it again restores those and adds nothing.
///
/// A bank changes only the levels that it names. bell_buses_replace keeps the equaliser and sets the levels
/// anew, so apply the preset after it.
BELL_API bell_result bell_apply_preset(bell_engine *engine, bell_preset preset);

/// A preset's name, such as "lean_2d", or NULL past the last one. Any thread may call it.
BELL_API const char *bell_preset_name(bell_preset preset);

#endif

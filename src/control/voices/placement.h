// A voice's placement (its direction, level, low-pass and Doppler rate, as render needs them), and the
// loudness by which it is ranked.
#ifndef BELL_CONTROL_VOICES_PLACEMENT_H
#define BELL_CONTROL_VOICES_PLACEMENT_H

#include "control/voices/voice.h"

/// A voice this quiet is never real.
#define SILENT 1e-4f

/// What render needs to place a voice, `glide_blocks` from now.
void bell_voice_place(const bell_engine *engine, const voice_record *voice, uint32_t glide_blocks,
                      wire_placement *placement);

/// A voice's gain from distance, cone and occlusion. It is 1 unless the voice is in the world and there is a
/// listener.
float bell_voice_world_gain(const bell_engine *engine, const voice_record *voice);

/// The same two for its pre-fader sends, which leave out distance and cone. Only a voice in the world has
/// such a placement.
void bell_voice_place_pre_fader(const bell_engine *engine, const voice_record *voice, uint32_t glide_blocks,
                                wire_placement *placement);
float bell_voice_pre_fader_gain(const bell_engine *engine, const voice_record *voice);

/// Its gain and scale together, and its loudest part's if it has parts, at the larger end of any running
/// ramp.
float bell_voice_own_gain(const bell_engine *engine, const voice_record *voice);

/// The audibility of a voice's buses, or of those that it is crossfading away from if that is greater.
float bell_voice_audibility(const bell_engine *engine, const voice_record *voice);

/// Brings the audibility of the buses that it is leaving up to now. Call it before a pause or a resume.
void bell_voice_catch_up_reroute(const bell_engine *engine, const voice_record *voice);

/// The gain that reaches the listener or a tap, at the larger end of any running ramp.
float bell_voice_loudness(const bell_engine *engine, const voice_record *voice);

#endif

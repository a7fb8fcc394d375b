// Chooses the voices that are heard.
#ifndef BELL_CONTROL_RANKING_RANK_H
#define BELL_CONTROL_RANKING_RANK_H

#include "control/voices/voice.h"

/// A voice this quiet is never real.
#define SILENT 1e-4f

/// How much of a voice is heard through its buses, or through those that it is crossfading away from.
float bell_voice_reach(const bell_engine *engine, const voice_record *voice);

/// The gain that reaches the listener or a tap, at the larger end of any running ramp.
float bell_voice_loudness(const bell_engine *engine, const voice_record *voice);

/// Gives slots to the best voices within the budget, and withdraws the others. The cost is linear in the
/// number of voices, and small for each that is virtual.
bell_result bell_rank_voices(bell_engine *engine);

#endif

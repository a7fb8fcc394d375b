// One-shots that are played while the output stalls. They keep game time and get no slot, so that they do not
// all start at once when it resumes.
#ifndef BELL_CONTROL_VOICES_STALL_H
#define BELL_CONTROL_VOICES_STALL_H

#include "control/engine.h"

/// Whether a voice has yet to be heard, and would be out of place much later than it was played.
bool bell_stall_spoils(const bell_engine *engine, const voice_record *voice);

/// Whether a voice stays unranked until the output resumes.
static inline bool bell_stall_holds(const bell_engine *engine, const voice_record *voice) {
    return engine->pace.is_stalled && voice->life == VOICE_FRESH && bell_stall_spoils(engine, voice);
}

/// Makes a running voice new again, if the mixer has yet to play it. The next packet releases the slot that
/// an earlier one started, and render must apply both before it mixes.
void bell_voice_take_back(bell_engine *engine, voice_record *voice);

/// In a stall, takes back the one-shots that the mixer has yet to play, and moves them on. Called on every
/// update, once the pace has been measured.
void bell_stall_advance(bell_engine *engine);

#endif

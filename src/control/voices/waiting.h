// Voices that were played before their clip had loaded, or while the browser's lock was on. They start when
// they can, and a one-shot that has waited too long is ended.
#ifndef BELL_CONTROL_VOICES_WAITING_H
#define BELL_CONTROL_VOICES_WAITING_H

#include "control/voices/voice.h"

/// Checks the budget, and makes sure that the next bell_waiting_add cannot fail.
bell_result bell_waiting_reserve(bell_engine *engine);

/// Notes what a new voice asked for in seconds.
void bell_waiting_add(bell_engine *engine, const voice_record *voice, const bell_play_options *options);

/// The entry of a voice that is waiting.
waiting_voice *bell_waiting_find(const bell_engine *engine, const voice_record *voice);

/// Starts the voices that can start now, and ends those whose clip failed or took too long.
void bell_waiting_advance(bell_engine *engine);

#endif

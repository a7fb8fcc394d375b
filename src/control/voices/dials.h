// A voice's own values of dials, and its age, by which they ease and its sources move.
#ifndef BELL_CONTROL_VOICES_DIALS_H
#define BELL_CONTROL_VOICES_DIALS_H

#include "control/engine.h"

/// Checks a play's values, and that their dials and states exist.
bell_result bell_dial_values_check(bell_engine *engine, const bell_play_options *options);

/// Gives a voice's extras room for that many more values.
bell_result bell_voice_dials_reserve(bell_engine *engine, voice_extras *extras, uint32_t count);

/// Gives a voice a play's checked values, for which it has room.
void bell_steer_dials(bell_engine *engine, voice_record *voice, const bell_play_options *options);

/// Frees a voice's values.
static inline void bell_voice_dials_free(bell_engine *engine, voice_extras *extras) {
    for (uint32_t i = 0; i < extras->dials.count; i++)
        bell_dial_drop(engine, extras->dials.items[i].dial);
    bell_free(&engine->allocator, extras->dials.items);
}

/// Has the age of a voice with extras count from now, or from its start if that is later.
static inline void bell_voice_begin_age(const bell_engine *engine, voice_record *voice) {
    const uint64_t now = bell_voice_now(engine, voice), start = voice->motion.start_frame;
    voice->extras->age_offset = start < now ? -(int64_t)(now - start) : 0;
}

/// How long it has played for on its own clock, or less than 0 before its start.
double bell_voice_age(const bell_engine *engine, const voice_record *voice);

/// The voice as dials see it, `ahead_seconds` from now on the audio clock. It lasts until its values change.
dial_subject bell_voice_subject(const bell_engine *engine, const voice_record *voice, double ahead_seconds);

#endif

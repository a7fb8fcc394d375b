// The one way into a voice, which clips and cues share.
#ifndef BELL_CONTROL_VOICES_PLAY_H
#define BELL_CONTROL_VOICES_PLAY_H

#include "control/voices/voice.h"

typedef struct play_request {
    const bell_play_options *options; ///< Checked.
    clip_record *clip;
    bus_record *bus;
    const voice_owner *owner; ///< May be NULL. It must fill in its part of a new voice's extras.
    bool is_retrigger;        ///< The key's voice counts as the same sound, even with another clip.
    bell_drop verdict;        ///< Of a cue's rules. The lock and the profile's range come before it.

    // bell_play_submit's own.
    shared_profile *profile;
    loop_span loop;
} play_request;

/// Checks the game's options. If they are NULL or from older headers, it completes them in `room` and points
/// `*options` there.
bell_result bell_play_options_read(bell_engine *engine, const bell_play_options **options,
                                   bell_play_options *room);

/// The voice that a key holds, or NULL. `key` may be NULL.
voice_record *bell_key_holder(const bell_engine *engine, const char *key);

/// Whether a voice's stop has begun by now, or will have by `frame`.
bool bell_voice_is_stopping_by(const bell_engine *engine, const voice_record *voice, uint64_t frame);

/// Keeps the key's voice, drops the play or makes a voice. `*voice` stays NULL after a drop or a failure.
bell_result bell_play_submit(bell_engine *engine, play_request *play, voice_record **voice);

#endif

// Starting a voice. Plays of clips and of cues both come through here.
//
// A play may have a key: a name that one voice holds at a time. Playing the same sound under that key updates
// the voice that holds it, and playing another replaces that voice.
#ifndef BELL_CONTROL_VOICES_PLAY_H
#define BELL_CONTROL_VOICES_PLAY_H

#include "control/voices/voice.h"

typedef struct play_request {
    const bell_play_options *options; ///< Checked.
    clip_record *clip;
    bus_record *bus;
    const voice_owner *owner; ///< May be NULL. It must fill in its part of a new voice's extras.
    /// The key's voice counts as the same sound even if its clip differs, as with another take of a cue.
    bool is_retrigger;
    /// Why a cue's rules drop the play, if they do. The browser's lock and the profile's range are checked
    /// first.
    bell_drop verdict;

    // Filled in by bell_play_submit.
    shared_profile *profile;
    loop_span loop;
} play_request;

/// Checks the game's options. If they are NULL or from older headers, it completes them in `room` and points
/// `*options` there.
bell_result bell_play_options_read(bell_engine *engine, const bell_play_options **options,
                                   bell_play_options *room);

/// The voice that holds a key, or NULL. `key` may be NULL.
voice_record *bell_key_holder(const bell_engine *engine, const char *key);

/// Whether a voice's stop has begun by now, or will have by `frame`.
bool bell_voice_is_stopping_by(const bell_engine *engine, const voice_record *voice, uint64_t frame);

/// Updates the voice that holds the key, drops the play, or starts a new voice. `*voice` stays NULL after a
/// drop or a failure.
bell_result bell_play_submit(bell_engine *engine, play_request *play, voice_record **voice);

#endif

// The answer to "why is it silent?", and the lock that a browser puts on sound.
//
// Ask about a voice or a cue, and the engine gives a stable reason and a sentence to log. The lock is one of
// those reasons: a browser holds sound back until the player's first gesture, and the npm package locks the
// engine until then.
//
// Threads: call these on the game's thread, unless a function says otherwise.
#ifndef BELLCOTE_SILENCE_H
#define BELLCOTE_SILENCE_H

#include <bellcote/base.h>

/// Why something cannot be heard. The numbers never change.
typedef enum bell_silence {
    /// Nothing holds it back. The samples themselves and the effects are not examined. Its name is "audible".
    BELL_SILENCE_NONE = 0,
    BELL_SILENCE_LOCKED = 1,      ///< It was dropped, or waits, for the lock.
    BELL_SILENCE_MUTED_BUS = 2,   ///< A bus on its way is muted. Sends and snapshots are followed.
    BELL_SILENCE_ZERO_VOLUME = 3, ///< Its gain or scale, or a bus's volume or slider, is too low.
    /// It was dropped for its distance, or distance, cone and occlusion leave too little.
    BELL_SILENCE_OUT_OF_RANGE = 4,
    BELL_SILENCE_VIRTUAL = 5,        ///< Other voices outrank it for the budget.
    BELL_SILENCE_PAUSED = 6,         ///< The voice is paused.
    BELL_SILENCE_SCHEDULED = 7,      ///< Its start frame, or the update that sends it, has not come.
    BELL_SILENCE_COOLDOWN = 8,       ///< Its cue's cooldown dropped it.
    BELL_SILENCE_INSTANCE_LIMIT = 9, ///< It was dropped, or stolen.
    BELL_SILENCE_BUSY_MIX = 10,      ///< A limit on the one-shots of all cues dropped it.
    BELL_SILENCE_LOADING = 11,       ///< Its clip is not there, or did not come in time.
    BELL_SILENCE_BUFFERING = 12,     ///< Its stream is waiting for more.
    BELL_SILENCE_FAILED = 13,        ///< The text has the file and the cause, where they are still known.
    BELL_SILENCE_ENDED = 14,         ///< Its voice is over.
    BELL_SILENCE_NO_DEVICE = 15,     ///< No sound device is running, or the output has stalled.
    BELL_SILENCE_NEVER_PLAYED = 16,  ///< The cue has yet to be played.
} bell_silence;

/// Why a voice or a cue is silent, for a program and for a person.
typedef struct bell_explanation {
    uint32_t size;
    bell_silence reason;
    bell_voice voice; ///< The one that it is about, or null if the play made none.
    bell_bus bus;     ///< The one that is muted or turned down, or null.
    char text[1024];  ///< In words: "the bus "sfx" is muted".
} bell_explanation;

/// Tells the engine that its output is held back, as in a browser before the first gesture, or has been let
/// go. While it is locked a one-shot is dropped, and a loop, a stream or a paused voice waits for the unlock.
/// Unlocking fires BELL_EVENT_UNLOCKED inside the call. A native engine starts unlocked.
///
/// This holds for cues and plain clips alike. A voice that waited starts from its beginning, with its latest
/// settings. But if a bus was given streamed one-shots at several times, the earlier ones are as far on as
/// they would be when the last one starts. The lock does not stop voices that are playing.
BELL_API bell_result bell_set_locked(bell_engine *engine, bool locked);

/// Whether the engine is locked. Muting is a separate state, of each bus.
BELL_API bool bell_is_locked(const bell_engine *engine);

/// Fills `explanation`, whose size the caller has set. A voice that has ended is no error here.
BELL_API bell_result bell_voice_explain(bell_engine *engine, bell_voice voice, bell_explanation *explanation);

/// The same for the last play or loop of a cue, also one that was dropped.
BELL_API bell_result bell_cue_explain(bell_engine *engine, const char *name, bell_explanation *explanation);

/// A reason's stable name, such as "muted_bus", or NULL past the last one. Any thread may call it.
BELL_API const char *bell_silence_name(bell_silence reason);

#endif

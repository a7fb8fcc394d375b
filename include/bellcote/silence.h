// The lock that a browser puts on sound, and the answer to "why is it silent?".
#ifndef BELLCOTE_SILENCE_H
#define BELLCOTE_SILENCE_H

#include <bellcote/base.h>

/// Why something cannot be heard. The numbers never change.
typedef enum bell_silence {
    BELL_SILENCE_NONE = 0, ///< It is audible.
    BELL_SILENCE_LOCKED = 1,
    BELL_SILENCE_MUTED_BUS = 2,
    BELL_SILENCE_ZERO_VOLUME = 3,  ///< Its own gain, or a bus's volume, is 0 or too low to hear.
    BELL_SILENCE_OUT_OF_RANGE = 4, ///< By distance, cone or occlusion.
    BELL_SILENCE_VIRTUAL = 5,      ///< Other voices outrank it for the budget.
    BELL_SILENCE_PAUSED = 6,
    BELL_SILENCE_SCHEDULED = 7, ///< Its start frame, or the update that sends it, has not come.
    BELL_SILENCE_COOLDOWN = 8,
    BELL_SILENCE_INSTANCE_LIMIT = 9, ///< It was dropped, or stolen.
    BELL_SILENCE_BUSY_MIX = 10,
    BELL_SILENCE_LOADING = 11,
    BELL_SILENCE_BUFFERING = 12,
    BELL_SILENCE_FAILED = 13,
    BELL_SILENCE_ENDED = 14,
    BELL_SILENCE_NO_DEVICE = 15,
    BELL_SILENCE_NEVER_PLAYED = 16,
} bell_silence;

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

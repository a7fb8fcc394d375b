// Banks: JSON files of clips, buses, cues, music and more, which can be reloaded while the game runs.
//
//     bell_bank bank;
//     bell_bank_load(engine, "sounds/level1.json", NULL, &bank);
//     bell_cue_play(engine, "jump", NULL, NULL);
//
// docs/reference/banks.md describes the file. Banks need Jansson.
//
// Each call changes all or nothing. An error names the file, the place in it and the cause. The handler of an
// event that one of these calls fires may not make another: that fails with BELL_ERROR_STATE.
//
// Threads: call these on the game's thread, which loading and reloading block.
#ifndef BELLCOTE_BANK_H
#define BELLCOTE_BANK_H

#include <bellcote/base.h>

/// The newest version of banks and scenes that this library reads. It reads every older one.
#define BELL_BANK_VERSION 1

/// A loaded bank. It goes with its engine.
typedef struct bell_bank {
    uint64_t id;
} bell_bank;

/// Is told of one problem in a file, which lasts until it returns. One whose code is BELL_OK is a warning,
/// and fails nothing. It may not call the engine.
typedef void bell_problem_handler(const bell_error *problem, void *user);

/// How a bank is loaded and reloaded.
typedef struct bell_bank_options {
    uint32_t size;
    bell_bool reread_audio; ///< A reload also decodes every audio file again, to take in changes to them.
    /// Hears of every problem in the load and in each reload, where the error has only the first.
    bell_problem_handler *on_problem;
    void *user; ///< Must last as long as the bank.
} bell_bank_options;

/// Fills `size` bytes of options with the defaults. Call it through bell_bank_defaults.
BELL_API void bell_bank_options_init(bell_bank_options *options, size_t size);

/// The default options.
static inline bell_bank_options bell_bank_defaults(void) {
    bell_bank_options options;
    bell_bank_options_init(&options, sizeof options);
    return options;
}

/// Loads a bank and its clips. It may use what the game and earlier banks have made, but fails with
/// BELL_ERROR_EXISTS if it defines one of their names again. `bank` may be NULL.
///
/// A built-in bus that it describes keeps the effects, sends and taps that the game gave it, as with
/// bell_buses_merge.
///
/// A cue takes a copy of its profile, so after a change to a profile in another bank, reload the cue's bank
/// too.
BELL_API bell_result bell_bank_load(bell_engine *engine, const char *path, const bell_bank_options *options,
                                    bell_bank *bank);

/// Reads a bank's file again. After a failure the old bank is still in force.
///
/// | In the new file | What happens |
/// |---|---|
/// | Unchanged | It plays on, with its handle and with what the game has set. |
/// | A changed clip | It keeps its handle. Voices that have begun finish the old samples. |
/// | A changed bus | It keeps its handle, voices and remaining effects, and what the game set or added. |
/// | A changed snapshot | It keeps its handle, and its weight unless the file's own has changed. |
/// | A changed or removed cue | Its loop stops, and its other voices play on. |
/// | A changed or removed track | Where it is playing, it plays on as it was. |
/// | A changed dial | It keeps a value that the game has set. |
/// | A changed entity | Its voice follows. It stays where the game put it until its place is edited. |
/// | An unchanged region | It stays where the game has moved it. |
/// | A removed bus | It goes once nothing uses it. A built-in bus stays, with what the game set or added. |
///
/// An audio file that changed under the same path is decoded again only with `reread_audio`.
///
/// A reload that fails once it has begun to change things applies the old file again. So if it had given one
/// entity a new sound before it refused another, the first entity's old sound starts over. And a clip or bus
/// of the bank's that the game had replaced or removed may come back.
BELL_API bell_result bell_bank_reload(bell_engine *engine, bell_bank bank);

/// Removes all that a bank defined, as a reload of an empty file would.
BELL_API bell_result bell_bank_unload(bell_engine *engine, bell_bank bank);

#endif

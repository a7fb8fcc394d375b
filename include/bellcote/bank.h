// Banks: JSON files of clips, buses, cues, music and more, which can be reloaded while the game runs.
//
//     bell_bank_load(engine, "sounds/level1.json", NULL, &bank);
//     bell_cue_play(engine, "jump", NULL, NULL);
//
// Each call changes all or nothing. An error names the file, the place in it and the cause. The handler
// of an event that one of these calls fires may not make another: that fails with BELL_ERROR_STATE.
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

typedef struct bell_bank_options {
    uint32_t size;
    /// A reload also decodes every audio file again, to take in changes to them. Default false.
    bell_bool reread_audio;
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
BELL_API bell_result bell_bank_load(bell_engine *engine, const char *path, const bell_bank_options *options,
                                    bell_bank *bank);

/// Reads a bank's file again. What did not change plays on, and what was removed goes as in bell_bank_unload.
/// After a failure the old bank is still in force. A snapshot that changed keeps its weight, but has a new
/// handle.
BELL_API bell_result bell_bank_reload(bell_engine *engine, bell_bank bank);

/// Removes all that a bank defined. The loops of its cues stop, other voices play on, and each of its buses
/// goes once nothing uses it.
BELL_API bell_result bell_bank_unload(bell_engine *engine, bell_bank bank);

#endif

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
// # In the background
//
// With `background`, a load or a reload returns at once. Loading threads read the file, find the takes,
// decode the sounds, render the recipes and build the reverbs, while each bell_update takes a short step.
// Nothing of the bank can be seen until one update puts all of it in force and fires BELL_EVENT_BANK_LOADED.
// The result is that of a blocking call made at that moment, so it fails with BELL_EVENT_BANK_FAILED if
// something that it names has gone meanwhile.
//
// Several banks may load at once, and each is put in force as soon as it is ready. One that uses the names of
// a bank whose load began earlier waits for that bank.
//
// Threads: call these on the game's thread. Without `background`, loading and reloading block it.
#ifndef BELLCOTE_BANK_H
#define BELLCOTE_BANK_H

#include <bellcote/base.h>

/// The newest version of banks and scenes that this library reads. It reads every older one.
#define BELL_BANK_VERSION 1

/// In a bank with more `clips` to stream than this, they load on demand unless they say otherwise. Its load
/// then opens none of their files, and it is `bellcote check` that finds a bad one.
#define BELL_MAX_OPENED_STREAMS 64

/// A bank that is loaded, or is loading in the background. It goes with its engine.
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
    void *user;           ///< Must last as long as the bank.
    bell_bool background; ///< The load and each reload return at once, and end with an event.
    uint32_t reserved;    ///< Must be 0.
} bell_bank_options;

/// How the last load or reload of a bank stands.
typedef enum bell_bank_state {
    BELL_BANK_READY = 0,   ///< It is in force.
    BELL_BANK_LOADING = 1, ///< It is under way in the background.
    /// It failed in the background. The bank keeps its handle until it is unloaded, and a reload tries again.
    BELL_BANK_FAILED = 2,
} bell_bank_state;

/// What is known of a bank. The pointers last until the next update, or the next call that changes a bank.
typedef struct bell_bank_info {
    uint32_t size;
    bell_bank_state state;
    /// From 0 to 1, each sound counting the same. It never falls during a load, and is 1 only once that has
    /// ended.
    float progress;
    bell_bool is_in_force;   ///< Its cues can be played. That stays so through a reload, even one that fails.
    const char *path;        ///< As it was given.
    const bell_error *error; ///< Why it is in BELL_BANK_FAILED, or NULL.
} bell_bank_info;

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

/// Reads a bank's file again. After a failure the old bank is still in force. In the background, the old bank
/// plays on meanwhile, and this takes the place of any load of the bank that is still under way.
///
/// | In the new file | What happens |
/// |---|---|
/// | Unchanged | It plays on, with its handle and with what the game has set. |
/// | A changed clip | It keeps its handle. Voices that have begun finish the old samples. |
/// | A changed bus | It keeps its handle, voices and remaining effects, and what the game set or added. |
/// | A changed snapshot | It keeps its handle, and its weight unless the file's own has changed. |
/// | A changed or removed cue | Its loop stops, and its other voices play on. |
/// | A changed or removed track | Where it is playing, it plays on as it was. |
/// | A changed or removed line | Where it is playing, it plays on. Where it waits, it follows the file. |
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

/// Removes all that a bank defined, as a reload of an empty file would, and cancels any load of it. It does
/// not wait for the memory of its sounds to be freed: see bell_clip_release.
BELL_API bell_result bell_bank_unload(bell_engine *engine, bell_bank bank);

/// Gives up the load or reload that is under way in the background, with no event. A bank that is in force
/// stays as it is, and any other loses its handle. Fails with BELL_ERROR_STATE if none is under way.
BELL_API bell_result bell_bank_cancel(bell_engine *engine, bell_bank bank);

/// Blocks until a bank is no longer loading, and fails with its error if it has one. Its event still fires,
/// in the next update.
///
/// An offline render that must repeat exactly should call this before it plays from the bank.
BELL_API bell_result bell_bank_wait(bell_engine *engine, bell_bank bank);

/// Fills `info`, whose size the caller has set. It is cheap enough for every frame.
BELL_API bell_result bell_bank_get_info(bell_engine *engine, bell_bank bank, bell_bank_info *info);

#endif

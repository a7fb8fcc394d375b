// Preloads: how a kit has the slow part of many blocking calls done ahead, on loading threads. Banks load in
// the background this way, so a game that uses them has no need of this header.
//
// The kit makes its calls twice. In the **rehearsal** they only note what they need, and fail with
// BELL_ERROR_CANCELLED. Loading threads then do the work, out of the game's sight: it has no handles, names
// or events. In the **performance** each call finds its result, or its error, and takes no time.
//
// - bell_clip_load, bell_pack_load and bell_kit_load_recipe always fail in a rehearsal. One with `background`
//   is not noted.
// - bell_pack_open, bell_takes_find and bell_kit_load_document fail at first, and work in a later rehearsal.
// - Any other call acts as usual.
//
// A call that was not rehearsed blocks in the performance.
//
// Trees need no loading thread, but thousands of nodes are too many for one update. A kit can copy them a few
// at a time, as **drafts**, and then declare them all at once.
//
// Threads: call these on the game's thread.
#ifndef BELLCOTE_PRELOAD_H
#define BELLCOTE_PRELOAD_H

#include <bellcote/cue.h>
#include <bellcote/effect.h>
#include <bellcote/tree.h>
#include <bellcote/value.h>

/// The work that has been noted, and its results.
typedef struct bell_preload bell_preload;

/// What a preload needs next.
typedef enum bell_preload_state {
    BELL_PRELOAD_READY = 0,      ///< The performance.
    BELL_PRELOAD_STARTING = 1,   ///< Another bell_kit_advance_preload, to start more of its work.
    BELL_PRELOAD_WORKING = 2,    ///< Time, for the loading threads.
    BELL_PRELOAD_INCOMPLETE = 3, ///< Another rehearsal, which will get further than the last.
} bell_preload_state;

/// Makes an empty preload. If it `rereads`, it also decodes the files that are already loaded, and
/// bell_clip_reload takes those samples in the performance.
BELL_API bell_result bell_kit_open_preload(bell_engine *engine, bool rereads, bell_preload **preload);

/// Cancels its work, and frees what no call has taken. NULL is allowed. Close each before the engine has
/// closed.
BELL_API void bell_kit_close_preload(bell_engine *engine, bell_preload *preload);

/// Makes the calls that follow a rehearsal of `preload` or its performance. NULL ends either.
BELL_API void bell_kit_use_preload(bell_engine *engine, bell_preload *preload, bool rehearses);

/// Starts some more of a preload's work, and says how it stands. If it `waits`, it blocks until all is done.
/// It fails if work could not be noted or started.
BELL_API bell_result bell_kit_advance_preload(bell_engine *engine, bell_preload *preload, bool waits,
                                              bell_preload_state *state);

/// How much of the work that has been noted was done at the last advance, from 0 to 1. It is 0 until it is
/// known which files there are.
BELL_API float bell_kit_get_preload_progress(const bell_preload *preload);

/// In a rehearsal, notes an effect that the performance will put on a bus, if it is one that is slow to
/// build. `response` is the name that a convolution's clip will have by then, and otherwise NULL.
BELL_API void bell_kit_rehearse_effect(bell_engine *engine, const bell_effect_options *options,
                                       const char *response);

/// bell_document_load with the engine's allocator and files. A preload gives its document once.
BELL_API bell_result bell_kit_load_document(bell_engine *engine, const char *path, bell_document **document);

/// A cue's tree that has been checked and copied, but not declared.
typedef struct bell_tree_draft bell_tree_draft;

/// Makes a draft, out of the game's sight. Its clips and buses need not exist yet: the `id` of each clip and
/// response is a place, counted from 1, among the `clips` that bell_kit_declare_drafts will be given.
BELL_API bell_result bell_kit_draft_tree(bell_engine *engine, const bell_node_options *root,
                                         bell_tree_draft **draft);

/// Frees a draft. NULL is allowed. Free each before the engine has closed.
BELL_API void bell_kit_free_draft(bell_engine *engine, bell_tree_draft *draft);

/// bell_cues_declare, which keeps the cues that are unchanged. Each declaration has a draft for its `sound`,
/// or NULL. A draft that a cue takes is set to NULL, and the rest can then only be freed.
BELL_API bell_result bell_kit_declare_drafts(bell_engine *engine, const bell_cue_declaration *declarations,
                                             bell_tree_draft **drafts, size_t count, const bell_clip *clips,
                                             size_t clip_count);

#endif

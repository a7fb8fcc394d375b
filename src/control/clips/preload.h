// Preloads: content that loads with no clip, for the calls that will want it. <bellcote/preload.h> has the
// model.
#ifndef BELL_CONTROL_CLIPS_PRELOAD_H
#define BELL_CONTROL_CLIPS_PRELOAD_H

#include "base/arena.h"
#include "control/clips/clip.h"

#include <bellcote/preload.h>

typedef struct preload_item {
    clip_content *content; ///< A reference. Until it is started, it is loading but has no job.
    /// For a result that serves one call only: the last pass in which one asked for it.
    uint32_t claimed_pass;
} preload_item;

struct bell_preload {
    bell_preload *next;
    BELL_ARRAY(preload_item) items;
    id_table numbers;                   ///< From a content's key to its item's place, counted from 1.
    id_table names;                     ///< The same from the name that a rehearsal gave a clip.
    arena memory;                       ///< Of those names.
    uint32_t started_count, done_count; ///< So many of the first items have been started, and are done.
    uint32_t pass;                      ///< Counts the rehearsals and performances.
    uint64_t effect_bytes;              ///< Of the effects that have been noted.
    float progress;
    bool rereads, is_rehearsing;
    bool lacks_answers; ///< A call of the last rehearsal failed that will work once its job is done.
    bool lacks_samples; ///< That rehearsal could not note an effect, since its response had not loaded.
    bool lacks_memory;  ///< Something could not be noted.
};

static inline bool bell_is_rehearsing(const clip_store *store) {
    return store->preload && store->preload->is_rehearsing;
}

static inline bool bell_content_is_unstarted(const clip_content *content) {
    return content->state == CLIP_LOADING && !content->job;
}

/// In a rehearsal: notes a clip's load, and fails as the load then must.
bell_result bell_preload_note_clip(bell_engine *engine, clip_content *wanted,
                                   const bell_clip_options *options);

/// In a rehearsal: notes the work of an origin that has `make`, which it takes over. NULL if memory fails.
preload_item *bell_preload_note_work(bell_engine *engine, clip_origin *origin);

/// In a rehearsal: the content that will be called `name` in the performance, which the preload then keeps
/// alive. NULL if there is none.
clip_content *bell_preload_hold_named(bell_engine *engine, const char *name);

/// The current preload's item for a key, or NULL.
preload_item *bell_preload_item(const bell_engine *engine, const void *key, size_t key_bytes);

/// The current preload's content with the same key, if there is any that has loaded or failed.
clip_content *bell_preload_find(const bell_engine *engine, const clip_content *like);

/// Has an origin make its result, unless the current preload has one of the same identity. It takes `wanted`
/// over, and gives a reference to whichever has the result. In a rehearsal it starts the work and fails.
bell_result bell_preload_obtain(bell_engine *engine, clip_origin *wanted, clip_origin **made);

#endif

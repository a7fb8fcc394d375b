// Clips' handles, names and holds (the game's reference counts).
//
// A clip has three layers. A handle leads to a clip_entry, which has the name and the holds. The entry points
// to a clip_record, which is what voices play. When the clip is released or reloaded, the old record lives on
// until its voices end. Records that have the same samples share one clip_content, which owns them.
#ifndef BELL_CONTROL_CLIPS_CLIP_H
#define BELL_CONTROL_CLIPS_CLIP_H

#include "base/pool.h"
#include "base/table.h"
#include "control/clips/content.h"

typedef struct clip_record {
    bell_clip handle;
    uint32_t reference_count; ///< The entry's, and one for each voice.
    clip_state state;
    wire_source_kind source_kind;
    sample_format sample_format;
    uint32_t rate, channel_count, speaker_mask, frame_count;
    loop_span loop; ///< The one that the file names, if any.
    uint32_t resource;
    /// The engine plays it for its own purposes, so bell_bus_stop_voices leaves its voice alone.
    bool is_internal;
    bool is_encoded;         ///< It is streamed from memory, and stands in for a clip that is decoded.
    bool is_unopened;        ///< It loads on demand, and there has been none. Its state is CLIP_LOADING.
    const bell_error *error; ///< Why its load failed, or NULL.
    bell_voice newest_voice;
    clip_content *content;               ///< NULL if the clip was released or replaced while it loaded.
    struct added_markers *added_markers; ///< NULL if the game has added none.
    bell_marker *merged_markers;         ///< Those with the file's, once something has asked.
} clip_record;

typedef struct clip_entry {
    clip_record *record;
    /// While a replacement loads: the ready record before it, which comes back if the load fails.
    clip_record *fallback;
    clip_content *failure; ///< A replacement that failed, for its error.
    uint32_t hold_count;
    bool owns_name;    ///< It is in the table of names.
    bool is_awaited;   ///< It is in the store's `awaited` list: its loaded or failed event has yet to fire.
    bool is_announced; ///< Its event is firing, so a handler that releases it must not free it yet.
    char name[];
} clip_entry;

/// All zero is an empty store.
typedef struct clip_store {
    handle_pool pool;
    id_table names;
    id_table contents; ///< From a content's key to the address of the newest content with that key.
    BELL_ARRAY(bell_clip) awaited;
    BELL_ARRAY(struct load_job *) jobs;
    _Atomic uint64_t byte_count;
    uint64_t generation;           ///< Counts the times that a clip has been replaced or its load has ended.
    const struct clip_host *host;  ///< NULL where there are no threads.
    struct bell_preload *preloads; ///< A list of all that are open.
    struct bell_preload *preload;  ///< The one that is being rehearsed or performed, or NULL.
    uint32_t default_head_count;   ///< The streams that have a head without having asked for one.
    bool may_defer;                ///< Inside bell_kit_load_stream.
    bool opens_at_once;            ///< A load on demand blocks, so that an offline render repeats.
    bool has_new_markers;          ///< A clip that has voices was given markers since the last update.
} clip_store;

/// Its state for those who choose among clips. One that loads on demand is taken to be ready.
static inline clip_state bell_clip_outlook(const clip_record *clip) {
    return clip->is_unopened ? CLIP_READY : clip->state;
}

/// Whether its samples arrive while it plays: it is streamed or pushed.
static inline bool bell_clip_is_fed(const clip_record *clip) {
    return bell_source_is_fed(clip->source_kind);
}

/// Whether a one-shot of it had better be played late than not at all, as music and speech had.
static inline bool bell_clip_is_worth_a_wait(const clip_record *clip) {
    return bell_clip_is_fed(clip) && !clip->is_encoded;
}

/// The entry of a handle. A NULL engine is refused.
bell_result bell_clip_resolve_entry(bell_engine *engine, bell_clip clip, clip_entry **entry);

/// The record of a handle.
bell_result bell_clip_resolve(bell_engine *engine, bell_clip clip, clip_record **record);

/// The entry of a name, or NULL, also for a NULL name.
clip_entry *bell_clip_named(const bell_engine *engine, const char *name);

/// Checks that there is room for one more hold on `entry`, or if that is NULL, that max_clips allows a new
/// one.
bell_result bell_clip_check_room(bell_engine *engine, const clip_entry *entry);

/// Points an entry at `content`, in place of what it had. The same content is left as it is.
bell_result bell_clip_replace(bell_engine *engine, clip_entry *entry, clip_content *content);

/// Gives the game a hold on a clip with `content`. It replaces the content of `entry`, or if that is NULL
/// makes a new entry called `name`, which may be NULL.
bell_result bell_clip_publish(bell_engine *engine, clip_entry *entry, const char *name, clip_content *content,
                              bell_clip *clip);

/// Owes an entry the event for the load of its content. The `awaited` list must have room.
void bell_clip_await(bell_engine *engine, clip_entry *entry);

/// If the load of an entry's content has ended, copies the result into its record.
void bell_clip_settle(bell_engine *engine, clip_entry *entry);

/// Why an entry's last load failed, or NULL.
const bell_error *bell_clip_error(const clip_entry *entry);

/// Gives up a reference. The last one frees the record.
void bell_clip_drop(bell_engine *engine, clip_record *clip);

/// Collects the loads that have ended, and fires their events.
void bell_clips_advance(bell_engine *engine);

/// The host's threads must have stopped.
void bell_clips_destroy(bell_engine *engine);

#endif

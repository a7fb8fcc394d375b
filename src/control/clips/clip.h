// Clips' handles, names and holds.
//
// A handle is a clip_entry. It points to a clip_record, which is what voices play, and which outlives a
// release or a replacement for as long as they do. Records of equal content share a clip_content.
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
    uint32_t rate, channel_count, frame_count;
    loop_span loop; ///< The one that the file names, if any.
    uint32_t resource;
    bool is_internal;        ///< Its voice is the engine's own, which stopping a bus's voices leaves alone.
    const float *samples;    ///< The resource's memory, which nobody writes: one channel after another.
    const bell_error *error; ///< Why it is void, or NULL.
    bell_voice newest_voice;
    clip_content *content; ///< NULL once it has been abandoned.
} clip_record;

typedef struct clip_entry {
    clip_record *record;
    clip_record *fallback; ///< The ready one that `record` replaces, until that has loaded.
    clip_content *failure; ///< A replacement that failed, for its error.
    uint32_t hold_count;
    bool owns_name;    ///< It is in the table of names.
    bool is_awaited;   ///< It is in the list of those that are owed an event.
    bool is_announced; ///< Its event is firing, so a release must leave its memory.
    char name[];
} clip_entry;

/// All zero is an empty store.
typedef struct clip_store {
    handle_pool pool;
    id_table names;
    id_table contents; ///< From a key to the address of its newest content.
    BELL_ARRAY(bell_clip) awaited;
    BELL_ARRAY(struct load_job *) jobs;
    _Atomic uint64_t byte_count;
    const struct clip_host *host; ///< NULL where there are no threads.
} clip_store;

/// Whether its samples arrive while it plays: it is streamed or pushed.
static inline bool bell_clip_is_fed(const clip_record *clip) {
    return clip->source_kind != WIRE_SOURCE_SAMPLES;
}

/// The entry of a handle. A NULL engine is refused.
bell_result bell_clip_resolve_entry(bell_engine *engine, bell_clip clip, clip_entry **entry);

/// The record of a handle.
bell_result bell_clip_resolve(bell_engine *engine, bell_clip clip, clip_record **record);

/// The entry of a name, or NULL, also for a NULL name.
clip_entry *bell_clip_named(const bell_engine *engine, const char *name);

/// Checks that max_clips allows a new entry, unless `entry` is an old one.
bell_result bell_clip_check_room(bell_engine *engine, const clip_entry *entry);

/// Points an entry at `content`. What it had is replaced, unless that is the same.
bell_result bell_clip_replace(bell_engine *engine, clip_entry *entry, clip_content *content);

/// Takes a hold on `entry`, now with `content`, or if it is NULL on a new one with `name`, which may be NULL.
bell_result bell_clip_publish(bell_engine *engine, clip_entry *entry, const char *name, clip_content *content,
                              bell_clip *clip);

/// Brings an entry up to date with its content's load.
void bell_clip_settle(bell_engine *engine, clip_entry *entry);

/// Why an entry's last load failed, or NULL.
const bell_error *bell_clip_error(const clip_entry *entry);

/// Gives up a reference. The last one frees the record.
void bell_clip_drop(bell_engine *engine, clip_record *clip);

/// Takes in the loads that have ended, and fires their events.
void bell_clips_advance(bell_engine *engine);

/// The host's threads must have stopped.
void bell_clips_destroy(bell_engine *engine);

#endif

// Clips and their budgets.
#ifndef BELL_CONTROL_CLIP_H
#define BELL_CONTROL_CLIP_H

#include "base/pool.h"
#include "wire/slot.h"

#include <bellcote/clip.h>

struct voice_record;
struct slot_record;

typedef enum clip_state {
    CLIP_READY,
    CLIP_LOADING, ///< Voices wait for it.
    CLIP_VOID,    ///< It will never be ready, and the voices that waited for it end.
} clip_state;

/// How a clip that is not in memory gives a voice its source block.
typedef struct clip_feed {
    /// The voice has got a slot: set the slot's `source_block`, and its `feed` to anything. On failure the
    /// voice ends with the engine's error.
    bell_result (*attach)(bell_engine *engine, struct voice_record *voice, struct slot_record *slot);
    /// The voice gives the slot up, with the next packet.
    void (*detach)(bell_engine *engine, struct voice_record *voice, struct slot_record *slot);
} clip_feed;

typedef struct clip_record {
    bell_clip handle;
    uint32_t reference_count; ///< The handle's, and one for each voice.
    clip_state state;
    wire_source_kind source_kind;
    uint32_t rate, channel_count, frame_count;
    loop_span loop; ///< The one that the file names, if any.
    uint32_t block;
    const float *samples;    ///< The block's memory, which nobody writes: one channel after another.
    const clip_feed *feed;   ///< NULL for a clip in memory.
    const bell_error *error; ///< Why it is void, or NULL.
} clip_record;

/// All zero is an empty store.
typedef struct clip_store {
    handle_pool pool;
    uint64_t byte_count;
} clip_store;

/// The record of a handle.
bell_result bell_clip_resolve(bell_engine *engine, bell_clip clip, clip_record **record);

/// Decodes a whole file into a new clip.
struct byte_source;
bell_result bell_clip_decode(bell_engine *engine, struct byte_source *source,
                             const bell_clip_options *options, bell_clip *clip);

/// Gives up a reference. The last one frees the clip.
void bell_clip_drop(bell_engine *engine, clip_record *clip);

void bell_clips_destroy(bell_engine *engine);

#endif

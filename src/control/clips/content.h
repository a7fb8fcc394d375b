// The audio behind a clip: decoded samples, a file to stream from where it lies or from a copy in memory, or
// a queue that the game writes.
//
// Clips that load the same file in the same mode share one content. Its memory counts against the budget,
// `max_clip_bytes`.
#ifndef BELL_CONTROL_CLIPS_CONTENT_H
#define BELL_CONTROL_CLIPS_CONTENT_H

#include "asset/decode/load_plan.h"
#include "asset/io/origin.h"
#include "wire/slot.h"

typedef enum clip_state {
    CLIP_READY,
    CLIP_LOADING, ///< Voices wait for it.
    CLIP_VOID,    ///< Its load failed or was cancelled. The voices that waited for it end.
} clip_state;

load_mode bell_load_mode(const bell_clip_options *options);

typedef struct clip_content {
    uint32_t reference_count;
    clip_state state;
    wire_source_kind kind;
    uint32_t resource;   ///< The resource that owns the samples, the head or the ring. 0 until there is one.
    uint64_t byte_count; ///< Taken from the budget.
    clip_data data;
    clip_origin *origin;      ///< NULL if there is nothing to read again.
    clip_origin *copy;        ///< The file of an encoded clip, in memory.
    struct load_job *job;     ///< While it loads.
    bell_error *error;        ///< Once it has failed.
    struct push_queue *queue; ///< Of a pushed clip.
    /// The handle that the last nameless load of it returned, which the next one shares.
    bell_clip nameless_handle;
    uint64_t underrun_count;
    bool is_unopened;      ///< It loads on demand, and has had no job yet. Its state is CLIP_LOADING.
    bool has_default_head; ///< It is a stream that is counted in the store's `default_head_count`.
    uint32_t key_bytes;
    /// The key by which contents are shared: the mode, followed by the origin's identity. Equal keys give
    /// equal samples.
    load_mode mode;
    char identity[];
} clip_content;

/// Content's key, as the `key` and `key_bytes` arguments of a table.
#define CONTENT_KEY(content) &(content)->mode, (content)->key_bytes

/// What the voices of streamed content read.
static inline clip_origin *bell_content_feed(const clip_content *content) {
    return content->copy ? content->copy : content->origin;
}

/// Takes bytes from `max_clip_bytes`, or fails and says that `what` does not fit. Any thread may call it.
bell_result bell_budget_take(bell_engine *engine, uint64_t byte_count, const char *what, bell_error *error);

/// Gives bytes back. Any thread may call it.
void bell_budget_return(bell_engine *engine, uint64_t byte_count);

/// Gives up a reference to an origin, which may be NULL. The last one closes it.
void bell_origin_drop(bell_engine *engine, clip_origin *origin);

/// Makes content that is yet to load, with one reference. It shares `origin`, which may be NULL.
bell_result bell_content_create(bell_engine *engine, wire_source_kind kind, clip_origin *origin,
                                load_mode mode, clip_content **made);

/// Charges the budget for the samples of `data`, which has its length and depth, and reads them from
/// `source`. Any thread may call it on data of its own.
bell_result bell_content_read(bell_engine *engine, const load_mode *mode, clip_data *data, frame_reader *read,
                              void *source, bell_error *error);

/// Edits and stores the samples as the mode says, and gives back to the budget what that saves. Any thread
/// may call it on data of its own.
bell_result bell_content_edit(bell_engine *engine, const load_mode *mode, clip_data *data, bell_error *error);

/// Makes content ready with `data`, whose samples are already charged to the budget. It takes the data over,
/// even if it fails.
bell_result bell_content_fill(bell_engine *engine, clip_content *content, clip_data *data, bell_error *error);

/// Frees data that no content took, and gives its samples' bytes back. Any thread may call it.
void bell_content_discard(bell_engine *engine, clip_data *data);

/// Whether the two have the same key.
bool bell_content_matches(const clip_content *a, const clip_content *b);

/// The content that is listed under the same key, or NULL.
clip_content *bell_content_find(const bell_engine *engine, const clip_content *like);

/// Lists content under its key, in place of any other. The table must have room.
void bell_content_list(bell_engine *engine, clip_content *content);

/// Takes a reference.
static inline clip_content *bell_content_share(clip_content *content) {
    content->reference_count++;
    return content;
}

/// Gives up a reference. The last one cancels its load and frees it. NULL is allowed.
void bell_content_drop(bell_engine *engine, clip_content *content);

#endif

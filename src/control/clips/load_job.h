// A load job decodes one file, or has an origin make something.
//
// The game's thread makes the job, any thread (the runner) runs it, and the game's thread collects the
// result. A host that has threads supplies them through clip_host. Without one, a job runs at once.
#ifndef BELL_CONTROL_CLIPS_LOAD_JOB_H
#define BELL_CONTROL_CLIPS_LOAD_JOB_H

#include "asset/decode/window_reader.h"
#include "control/clips/content.h"

typedef struct load_job {
    /// It comes first, so that a failed job's memory can serve as its content's error, and reporting a
    /// failure needs no allocation.
    bell_error error;
    bell_engine *engine; ///< The runner uses only its allocator, its custom formats and its budget.
    clip_origin *origin;
    load_mode mode; ///< Its head is never the default.
    source_watch watch;
    _Atomic float progress;
    /// True while the game's editor may be running. Once a job is cancelled and this has been seen false, the
    /// editor will never run.
    atomic_bool is_editing;
    /// The runner sets it last. From then on `error` and `data` belong to the game's thread.
    atomic_bool is_done;
    /// It was to block, and goes on in the background because its server is failing. For the game's thread.
    bool is_deferred;
    clip_data data;
    clip_origin *copy;     ///< Beside the data of an encoded clip: its file, in memory and in the budget.
    clip_content *content; ///< For the game's thread alone. NULL once nobody wants the result.
    uint32_t index;        ///< In the store, for a job in the background.
    struct load_job *next; ///< A link for the host's queue.
} load_job;

/// The threads that a host provides for loading and streaming.
typedef struct clip_host {
    /// Has a job run on another thread.
    bell_result (*start_job)(bell_engine *engine, load_job *job);
    /// Returns once a job is done. If the job was never queued (`is_started` is false) or is still in the
    /// queue, it runs on the calling thread. A host that cannot wait may leave a started job undone, and
    /// any may defer one that is not started.
    void (*finish_job)(bell_engine *engine, load_job *job, bool is_started);
    /// Keeps a stream's reader running until it is marked as dropped, and then closes it.
    bell_result (*add_reader)(bell_engine *engine, window_reader *reader);
    /// On a job's thread: the last step in loading an encoded clip, whose own file `decoder` has open.
    bell_result (*finish_copy)(load_job *job, const file_decoder *decoder);
    /// Whether a stream that is about to load gets a head without having asked for one. NULL for never.
    bool (*grants_head)(bell_engine *engine, clip_content *content);
    /// As in wire_stream. NULL for always 0.
    uint32_t (*frames_ahead)(const bell_engine *engine, const clip_content *content);
    float head_seconds; ///< The default: time enough for 64 voices that start together to get their windows.
} clip_host;

/// Does the work, on any thread.
void bell_job_run(load_job *job);

/// Fails once the job is cancelled.
bell_result bell_job_check_is_wanted(load_job *job);

/// Edits and stores the job's data, as its mode says.
bell_result bell_job_edit(load_job *job);

/// Gives the job its `copy`, and charges the budget. That borrows `bytes`, or if they are NULL has room for
/// them.
bell_result bell_job_make_copy(load_job *job, const void *bytes, uint64_t byte_count);

/// Frees what a job has made, on any thread, and gives its bytes back.
void bell_job_discard(load_job *job);

/// Begins to load content. Unless it is `in_background` or deferred, it is ready or failed on return.
bell_result bell_job_begin(bell_engine *engine, clip_content *content, bool in_background);

/// Waits until content that has begun to load is ready or has failed. This fails only in a host that cannot
/// wait, and which makes the call again.
bell_result bell_job_wait(bell_engine *engine, clip_content *content);

/// Cancels a job, whose result nobody wants.
void bell_job_abandon(load_job *job);

/// Hands the results of the jobs that are done to their content, and frees them.
void bell_jobs_collect(bell_engine *engine);

#endif

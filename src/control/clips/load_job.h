// One decode, which any thread can run, and what a host does to run it elsewhere.
#ifndef BELL_CONTROL_CLIPS_LOAD_JOB_H
#define BELL_CONTROL_CLIPS_LOAD_JOB_H

#include "asset/decode/window_reader.h"
#include "control/clips/content.h"

typedef struct load_job {
    /// First, so that a job that has failed can stay on as its content's error, with no need for memory.
    bell_error error;
    bell_engine *engine; ///< The runner uses only its allocator and its budget.
    clip_origin *origin;
    load_mode mode;
    source_watch watch;
    _Atomic float progress;
    /// The game's editor may be running. Once a cancelled job has been seen without it, that never runs.
    atomic_bool is_editing;
    atomic_bool is_done; ///< The runner's last touch, after which `error` and `data` are the game's thread's.
    clip_data data;
    clip_content *content; ///< For the game's thread alone. NULL once nobody wants the result.
    uint32_t index;        ///< In the store, for a job in the background.
    struct load_job *next; ///< The host's own.
} load_job;

/// A host's threads.
typedef struct clip_host {
    /// Has a job run on another thread.
    bell_result (*start_job)(bell_engine *engine, load_job *job);
    /// Returns once a job is done. It runs one that is not `is_started`, or has not had its turn, itself.
    void (*finish_job)(bell_engine *engine, load_job *job, bool is_started);
    /// Serves a reader until it is dropped, and then closes it.
    bell_result (*add_reader)(bell_engine *engine, window_reader *reader);
} clip_host;

/// Does the work, on any thread.
void bell_job_run(load_job *job);

/// Begins to load content. Unless it is `in_background`, the content is ready or void on return.
bell_result bell_job_begin(bell_engine *engine, clip_content *content, bool in_background);

/// Blocks until content that has begun to load is ready or void.
void bell_job_wait(bell_engine *engine, clip_content *content);

/// Cancels a job, whose result nobody wants.
void bell_job_abandon(load_job *job);

/// Hands the results of the jobs that are done to their content, and frees them.
void bell_jobs_collect(bell_engine *engine);

#endif

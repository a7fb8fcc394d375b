// Loads and streams, as JavaScript drives them on control's side.
#ifndef BELL_HOST_WASM_LOADS_H
#define BELL_HOST_WASM_LOADS_H

#include "control/clips/load_job.h"
#include "host/wasm/export.h"

/// Asks the page to try a job until it has an outcome, and then to finish it.
BELL_IMPORT(start_job) void bell_page_start_job(load_job *job);

/// Takes back a job that the page was asked to do. If the page keeps it, this returns false, and the page
/// will repeat the call under way once the job is done.
BELL_IMPORT(take_back_job) bool bell_page_take_back_job(load_job *job);

/// Asks the page to have the windows of `cache` filled.
BELL_IMPORT(start_reader)
void bell_page_start_reader(window_reader *reader, const wire_windows *cache, const clip_origin *origin,
                            sample_format format, uint32_t rate, uint32_t channel_count,
                            uint32_t frame_count);

/// For an offline engine, which has no feeder: decodes a window at once.
BELL_IMPORT(fill_window)
bell_result bell_page_fill_window(window_reader *reader, uint32_t number, void *memory, bell_error *error);

/// Says that a reader is closed.
BELL_IMPORT(forget_reader) void bell_page_forget_reader(window_reader *reader);

/// Runs a job, but leaves it undone, so that it can be tried again.
BELL_EXPORT(bell_page_try_job) void bell_page_try_job(load_job *job);

/// Whether anybody still wants a job's result.
BELL_EXPORT(bell_page_job_is_wanted) bool bell_page_job_is_wanted(const load_job *job);

/// Gives the samples that a job has decoded. If it is wanted, they are a resource of the next message to the
/// worklet.
BELL_EXPORT(bell_page_job_samples) void bell_page_job_samples(const load_job *job, byte_span *samples);

/// Hands a job's outcome to its clip, and frees it.
BELL_EXPORT(bell_page_finish_job) void bell_page_finish_job(load_job *job);

/// Whether bell_clips_wait would have to wait for a clip.
BELL_EXPORT(bell_page_clip_is_loading) bool bell_page_clip_is_loading(bell_engine *engine, bell_clip clip);

/// Tells a reader how its feeder is doing. `error` is NULL unless it has failed.
BELL_EXPORT(bell_page_update_reader)
void bell_page_update_reader(window_reader *reader, double byte_count, double read_count,
                             const bell_error *error);

#endif

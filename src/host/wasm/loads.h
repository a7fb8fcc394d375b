// Loads and streams, as JavaScript drives them on control's side.
#ifndef BELL_HOST_WASM_LOADS_H
#define BELL_HOST_WASM_LOADS_H

#include "asset/pack/checked_source.h"
#include "control/clips/load_job.h"
#include "host/wasm/export.h"

/// Asks the page to try a job until it has an outcome, and then to finish it.
BELL_IMPORT(start_job) void bell_page_start_job(load_job *job);

/// Takes back a job that the page was asked to do. If the page keeps it, this returns false, and the page
/// will repeat the call under way once the job is done.
BELL_IMPORT(take_back_job) bool bell_page_take_back_job(load_job *job);

/// Says that the files opened from now on are those of a stream, or with NULL that they no longer are.
BELL_IMPORT(note_stream) void bell_page_note_stream(const clip_origin *origin);

/// Gives the origin of an encoded clip: its bytes, and what bell_page_audio_of says of them.
BELL_IMPORT(note_copy)
void bell_page_note_copy(const clip_origin *origin, const void *bytes, size_t byte_count, int32_t audio);

/// Says that the origin of a stream or an encoded clip is gone.
BELL_IMPORT(forget_stream) void bell_page_forget_stream(const clip_origin *origin);

/// Asks the page to have the windows of `cache` filled. `layout` may be NULL.
BELL_IMPORT(start_reader)
void bell_page_start_reader(window_reader *reader, const wire_windows *cache, const clip_origin *origin,
                            sample_format format, uint32_t rate, uint32_t channel_count, uint32_t frame_count,
                            const artifact_layout *layout, size_t layout_bytes, const sha256_digest *digests,
                            size_t digest_bytes);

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

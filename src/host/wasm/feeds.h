// Streams and pushed clips in a browser. Control and render are separate WebAssembly instances, so each has
// its own copy of a stream's cache or a pushed clip's ring, and JavaScript keeps the copies in step with
// these calls.
//
// A ticket identifies one request for a window (see wire/feed.h). It is passed as a double, which holds it
// exactly.
#ifndef BELL_HOST_WASM_FEEDS_H
#define BELL_HOST_WASM_FEEDS_H

#include "host/wasm/export.h"
#include "wire/feed.h"

#include <bellcote/clip.h>

/// The ticket of the window that render needs soonest, from `first_ticket` on, or 0.
BELL_EXPORT(bell_windows_next) double bell_windows_next(wire_windows *cache, double first_ticket);

/// The `first_ticket` to use after a window has come too late. See bell_reader_skip_ahead.
BELL_EXPORT(bell_windows_skip_ahead)
double bell_windows_skip_ahead(wire_windows *cache, double missed_ticket);

/// Marks a ticket's window as filled, and gives its memory to be filled at once. NULL if it is not wanted.
/// The page frees each such memory when the cache has gone.
BELL_EXPORT(bell_windows_take) void *bell_windows_take(wire_windows *cache, double ticket);

/// Makes render stop asking, until it seeks.
BELL_EXPORT(bell_windows_fail) void bell_windows_fail(wire_windows *cache);

/// Whether that is still so.
BELL_EXPORT(bell_windows_have_failed) bool bell_windows_have_failed(const wire_windows *cache);

/// The ring of a pushed clip that has just been opened.
BELL_EXPORT(bell_ring_of) wire_pushed *bell_ring_of(bell_engine *engine, bell_clip clip);

/// The bytes of a ring that come before its samples.
BELL_EXPORT(bell_ring_header_bytes) size_t bell_ring_header_bytes(void);

/// A ring's count of frames written.
BELL_EXPORT(bell_ring_written) uint32_t bell_ring_written(const wire_pushed *ring);

/// Whether its end has been marked.
BELL_EXPORT(bell_ring_is_final) bool bell_ring_is_final(const wire_pushed *ring);

/// Its count of frames played.
BELL_EXPORT(bell_ring_played) uint32_t bell_ring_played(const wire_pushed *ring);

/// Sets that count in control's copy.
BELL_EXPORT(bell_ring_set_played) void bell_ring_set_played(wire_pushed *ring, uint32_t played);

/// Sets the writer's words in render's copy.
BELL_EXPORT(bell_ring_set_written)
void bell_ring_set_written(wire_pushed *ring, uint32_t written, bool is_final);

/// Writes planar frames to render's copy, unless it has `max_frames` queued already.
BELL_EXPORT(bell_ring_append)
void bell_ring_append(wire_pushed *ring, const float *samples, uint32_t channel_count, uint32_t frame_count,
                      uint32_t max_frames);

/// Where a channel's frame is.
BELL_EXPORT(bell_ring_samples) float *bell_ring_samples(wire_pushed *ring, uint32_t channel, uint32_t frame);

/// How many frames lie from `frame` to where the ring wraps.
BELL_EXPORT(bell_ring_run) uint32_t bell_ring_run(const wire_pushed *ring, uint32_t frame);

#endif

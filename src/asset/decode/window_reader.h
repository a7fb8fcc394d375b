// The decoder behind one streamed voice.
//
// Render reads a stream from a small cache of windows, which are fixed-length pieces of decoded audio, and
// asks for the ones that it needs next (see wire/feed.h). The reader decodes those. It has no thread of its
// own: the host calls these functions from a loading thread.
#ifndef BELL_ASSET_DECODE_WINDOW_READER_H
#define BELL_ASSET_DECODE_WINDOW_READER_H

#include "asset/decode/decoder.h"
#include "asset/io/origin.h"
#include "wire/feed.h"

/// Control sets it up. After that, control uses only its atomic fields, and reads `error` only while the
/// cache is marked as failed.
typedef struct window_reader {
    wire_windows *cache;
    const clip_origin *origin;
    const bell_allocator *allocator;
    const custom_format *custom_formats;
    table_shelf *shelf; ///< The host may set it.
    /// What the file had when the clip was loaded. It must still match, as must its channels.
    uint32_t rate, frame_count;
    uint32_t start_frame; ///< Where its voice starts. It is past the end for one that needs nothing yet.
    source_watch watch;
    atomic_bool is_dropped; ///< Set by control when the stream is no longer needed.
    atomic_bool is_closed;  ///< Set by the host, which does not use the reader afterwards.
    byte_source *source;
    file_decoder *decoder;
    bell_error error;
    uint64_t first_ticket; ///< Requests below it are passed over. See bell_reader_skip_ahead.
    double skip_end_time;  ///< For the host: when to set that back to 0.
} window_reader;

/// A window to fill.
typedef struct window_request {
    uint64_t ticket; ///< 0 for none.
    uint32_t place;
} window_request;

/// Makes the requests that render will make first, before it has the cache. They may be served by the time
/// that it does.
void bell_reader_ask_for_start(window_reader *reader);

/// The most urgent request. There is none while the reader has failed.
window_request bell_reader_next(const window_reader *reader);

/// Whether render still wants a window.
static inline bool bell_reader_wants(const window_reader *reader, window_request request) {
    return reader->cache->windows[request.place].wanted == request.ticket;
}

/// Whether a window that render has dropped was dropped because the voice keeps time and has run past it.
bool bell_reader_is_overtaken(const window_reader *reader, window_request missed);

/// Call it when a window was dropped before it was filled. If it was overtaken, the next would be just as
/// late. So this passes over all but the furthest request, and returns true.
bool bell_reader_skip_ahead(window_reader *reader, window_request missed);

/// Opens the file.
bell_result bell_reader_open(window_reader *reader, bell_error *error);

/// Gives a place of the cache its memory, unless it has some. NULL if there is none to be had.
void *bell_window_allocate(wire_windows *cache, uint32_t place, const bell_allocator *allocator);

/// Fills a window of an open reader, and hands it to render.
bell_result bell_reader_fill(window_reader *reader, window_request request, bell_error *error);

/// Stops the reading until render seeks. Only the first failure counts.
void bell_reader_fail(window_reader *reader, const bell_error *error);

/// Closes the file if it is open. It can be opened again.
void bell_reader_close(window_reader *reader);

#endif

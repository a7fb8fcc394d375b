// Loading and streaming from "http://" and "https://" URLs, through libcurl 7.85 or later.
//
// A URL must be percent-encoded. Certificates and host names are always checked. libcurl's proxy variables
// apply: http_proxy, https_proxy, all_proxy and no_proxy. libcurl's own memory does not come from the game's
// allocator, and is outside the budget.
//
// # What the server must do
//
// Every read is a `Range` request with `Accept-Encoding: identity`. The server must answer 206 with exactly
// that range, uncompressed. Python's `http.server` does not. `bellcote verify URL` tries a pack's hosting
// from end to end.
//
// A 404 or a 410 fails with BELL_ERROR_NOT_FOUND. These fail with BELL_ERROR_NETWORK, before the body is
// read:
//
// - A 200 with the whole file, or any other status, whose number is in the message.
// - A `Content-Range` that is missing, is another range or has no total.
// - Another total length or `ETag` than when the file was opened.
// - A `Content-Encoding`, or a `Content-Length` that is not the range's.
//
// So does a body that is too long, at the first byte too many, and one that is too short or too slow. A body
// with the right length and the wrong content is noticed only in a pack, which has hashes. Up to 5 redirects
// are followed, and from HTTPS only to HTTPS.
//
// A request that fails is not made again, unless a kept connection turns out to be closed before any reply
// has come. A failed load waits for another load or bell_clip_reload, and a failed stream for a seek.
//
// # Requests
//
// At most 8 are in flight for one engine. Others wait their turn, which is not part of the time-out.
// Connections are kept open, and shared by all clips. bell_voice_get_stream_info counts requests and body
// bytes.
//
// | Reader | One request asks for |
// |---|---|
// | A load into memory | 512 KiB, which is the most that any request asks for |
// | A stream that reads straight on | 128 KiB, held in a buffer that counts in `max_clip_bytes` |
// | A stream after a seek | What the decoder asks for, about 32 KiB, until it reads straight on again |
// | A stream from a pack | One second |
//
// A seek, a stop, a release or bell_close cancels a read without waiting for the server. If libcurl is
// looking up a host's name, the cancel waits for that to end.
//
// Threads: call bell_enable_http on the game's thread.
#ifndef BELLCOTE_HTTP_H
#define BELLCOTE_HTTP_H

#include <bellcote/base.h>

/// How the engine makes requests.
typedef struct bell_http_options {
    uint32_t size;
    float timeout_seconds; ///< The longest that one request may take, from connecting to its last byte.
    const char *certificate_file; ///< A PEM file of the only authorities to trust. NULL for the system's.
} bell_http_options;

/// Fills `size` bytes of options with the defaults. Call it through bell_http_defaults.
BELL_API void bell_http_options_init(bell_http_options *options, size_t size);

/// The default options.
static inline bell_http_options bell_http_defaults(void) {
    bell_http_options options;
    bell_http_options_init(&options, sizeof options);
    return options;
}

/// Lets the engine take a URL wherever it takes the path of a clip or a pack. The server must answer Range
/// requests. A game that never calls this links no network code. A second call fails with BELL_ERROR_STATE.
BELL_API bell_result bell_enable_http(bell_engine *engine, const bell_http_options *options);

#endif

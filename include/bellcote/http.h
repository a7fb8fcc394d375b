// Loading and streaming from "http://" and "https://" URLs, through libcurl 7.85 or later.
//
// A URL must be percent-encoded. Certificates and host names are always checked. libcurl's proxy variables
// apply: http_proxy, https_proxy, all_proxy and no_proxy. libcurl's own memory does not come from the game's
// allocator, and is outside the budget.
//
// # What the server must do
//
// Every read is a `Range` request with `Accept-Encoding: identity`. For a stream, the server must answer 206
// with exactly that range, or 200 with a file that lies within it. Python's `http.server` does not. A load
// into memory also takes a 200 with the whole file, which it holds until it is decoded. `bellcote verify URL`
// tries a pack's hosting from end to end.
//
// Up to 5 redirects are followed, and from HTTPS only to HTTPS. A permanent one (301 or 308) is remembered
// for as long as the file is found there, for the 1024 URLs that were read last. Others are followed each
// time.
//
// # Failures
//
// These may pass, so the request is made again, for as long as <bellcote/stream.h> says:
//
// - A server that cannot be reached, hangs up, or sends nothing for `timeout_seconds`. A slow link is not a
//   failure.
// - A range that is cut short. Only the rest is asked for.
// - The statuses 408, 425 and 429, and those from 500 but for 501 and 505. With a `Retry-After`, in seconds
//   or as a date, the engine makes no request for that URL until then, or for an hour at most.
//
// Once a load has given a server up as unreachable, its other loads get one try each for the next 5 s.
//
// A 404 or a 410 fails at once with BELL_ERROR_NOT_FOUND, and these with BELL_ERROR_NETWORK:
//
// - Any other status, whose number is in the message, or a certificate that is not trusted.
// - A `Content-Range` that is missing, is another range or has no total.
// - Another total length or `ETag` than when the file was opened.
// - A `Content-Encoding`, a `Content-Length` that is not the range's, or a body that is too long.
//
// A body with the right length and the wrong content is noticed only in a pack, which has hashes.
//
// # Requests
//
// At most 8 are in flight to one server, and 48 in all. Others wait their turn, which is not part of the
// time-out. Connections are kept open, and shared by all clips. bell_voice_get_stream_info counts requests
// and body bytes.
//
// | Reader | One request asks for |
// |---|---|
// | A load into memory | 512 KiB, which is the most that any request asks for |
// | A stream that reads straight on | 128 KiB, held in a buffer that counts in `max_clip_bytes` |
// | A stream after a seek | What the decoder asks for, about 32 KiB, until it reads straight on again |
// | A stream from a pack | The same, but after a seek in whole windows: up to 64 KiB |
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
    float timeout_seconds;        ///< The longest that a server may send nothing, from connecting on.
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

/// Lets the engine take a URL wherever it takes the path of a clip or a pack. To stream, the server must
/// answer Range requests. A game that never calls this links no network code. A second call fails with
/// BELL_ERROR_STATE.
BELL_API bell_result bell_enable_http(bell_engine *engine, const bell_http_options *options);

#endif

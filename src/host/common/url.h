// URLs as byte sources, read with HTTP Range requests.
//
// The engine reaches the transport through pointers alone, so a game that never calls bell_enable_http
// links no network code.
#ifndef BELL_HOST_COMMON_URL_H
#define BELL_HOST_COMMON_URL_H

#include "asset/io/origin.h"

enum {
    HTTP_MAX_SERVER_READS = 8,           ///< Requests in flight to one server. A further read waits its turn.
    HTTP_MAX_READS = 48,                 ///< The same, for all servers together.
    HTTP_STREAM_READ_AHEAD = 128 * 1024, ///< For a source that stays open while it plays.
    HTTP_LOAD_READ_AHEAD = 512 * 1024,   ///< For a source that is read to its end and closed.
};

typedef struct http_transport http_transport;

/// Connections that an engine's sources share.
struct http_transport {
    /// Opens a URL with one request, which learns its length. The source holds a buffer of
    /// `read_ahead_bytes`, which it fills while it is read in order. For loading, it also takes a reply with
    /// the whole file. `watch` may be NULL, and must outlast the source. Any thread may call it. The caller
    /// adds the URL to a message. A cancelled read gives up within about 10 ms.
    bell_result (*open)(http_transport *transport, const char *url, source_use use, size_t read_ahead_bytes,
                        source_watch *watch, byte_source **source, bell_error *error);
    /// Frees the transport, once every source is closed.
    void (*close)(http_transport *transport);
};

/// Whether `location` starts with "http://" or "https://", in any letter case.
bool bell_is_url(const char *location);

/// The length of a URL's start, up to the end of its server's name and port.
size_t bell_url_server_bytes(const char *url);

/// A number that tells a URL's server from others, or 0 if `location` is no URL.
uint64_t bell_url_server(const char *location);

/// Counts an origin that has this location, as it is made and closed. Only Emscripten's transport must know:
/// it streams from a whole download, which has to last for as long as its clip.
#ifdef __EMSCRIPTEN__
void bell_url_hold(const char *location, bool holds);
#else
static inline void bell_url_hold(const char *location, bool holds) {
    (void)location, (void)holds;
}
#endif

/// Calls `open`, or explains that HTTP is off if `transport` is NULL, as it is in a new engine_host.
bell_result bell_url_source_open(http_transport *transport, const char *url, source_use use,
                                 size_t read_ahead_bytes, source_watch *watch, byte_source **source,
                                 bell_error *error);

#endif

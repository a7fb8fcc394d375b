// Loading and streaming from "http://" and "https://" URLs.
#ifndef BELLCOTE_HTTP_H
#define BELLCOTE_HTTP_H

#include <bellcote/base.h>

typedef struct bell_http_options {
    uint32_t size;
    float timeout_seconds;        ///< The longest that one request may take, 0.001 to 3600. Default 10.
    const char *certificate_file; ///< A PEM file of authorities to trust. NULL for the system's.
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

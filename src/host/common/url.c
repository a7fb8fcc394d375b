// The part of HTTP that every game links: telling a URL from a path.
#include "host/common/url.h"
#include "base/error.h"

#include <strings.h>

bool bell_is_url(const char *location) {
    return strncasecmp(location, "http://", 7) == 0 || strncasecmp(location, "https://", 8) == 0;
}

bell_result bell_url_source_open(http_transport *transport, const char *url, size_t read_ahead_bytes,
                                 source_watch *watch, byte_source **source, bell_error *error) {
    if (!transport)
        return BELL_FAIL(error, BELL_ERROR_STATE, "Call bell_enable_http once, after bell_open.",
                         "this is a URL, and HTTP is off");
    return transport->open(transport, url, read_ahead_bytes, watch, source, error);
}

// The part of HTTP that every game links: telling a URL from a path.
#include "host/common/url.h"
#include "base/error.h"

#include <string.h>
#include <strings.h>

bool bell_is_url(const char *location) {
    return strncasecmp(location, "http://", 7) == 0 || strncasecmp(location, "https://", 8) == 0;
}

size_t bell_url_server_bytes(const char *url) {
    const size_t scheme_bytes = strcspn(url, "/") + 2;
    return scheme_bytes + strcspn(url + scheme_bytes, "/?#");
}

// FNV-1a, made odd so that it is never 0.
uint64_t bell_url_server(const char *location) {
    if (!bell_is_url(location))
        return 0;
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0, count = bell_url_server_bytes(location); i < count; i++)
        hash = (hash ^ (uint8_t)location[i]) * 0x100000001B3U;
    return hash << 1 | 1;
}

bell_result bell_url_source_open(http_transport *transport, const char *url, source_use use,
                                 size_t read_ahead_bytes, source_watch *watch, byte_source **source,
                                 bell_error *error) {
    if (!transport)
        return BELL_FAIL(error, BELL_ERROR_STATE, "Call bell_enable_http once, after bell_open.",
                         "this is a URL, and HTTP is off");
    return transport->open(transport, url, use, read_ahead_bytes, watch, source, error);
}

// One Range request at a time on each of a few kept connections. All of libcurl is behind this file.
#ifndef BELL_HOST_NATIVE_HTTP_CLIENT_H
#define BELL_HOST_NATIVE_HTTP_CLIENT_H

#include "host/common/range_reply.h"
#include "host/common/url.h"

#include <bellcote/http.h>

typedef struct http_client http_client;

typedef struct http_request {
    const char *url;
    uint64_t offset;
    size_t byte_count; ///< At least 1. Fewer arrive only where the file ends sooner.
    void *bytes;
    http_identity *identity; ///< Filled in by the first reply.
    source_watch *watch;
} http_request;

/// The options and the allocator are copied.
bell_result bell_http_client_open(const bell_http_options *options, const bell_allocator *allocator,
                                  http_client **client, bell_error *error);

/// Waits for a free connection, then makes the request, once. Any thread may call it.
bell_result bell_http_client_get(http_client *client, const http_request *request, bell_error *error);

/// No request may be under way.
void bell_http_client_close(http_client *client);

#endif

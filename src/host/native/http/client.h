// One Range request at a time on each of a few kept connections. All of libcurl is behind this header.
#ifndef BELL_HOST_NATIVE_HTTP_CLIENT_H
#define BELL_HOST_NATIVE_HTTP_CLIENT_H

#include "host/common/url.h"
#include "host/native/http/range_reply.h"

#include <bellcote/http.h>

typedef struct http_client http_client;

/// How soon a request notices that it is cancelled.
enum {
    HTTP_CANCEL_POLL_MILLISECONDS = 10
};

/// Room for the file of a server that ignores the range. It starts as zeros, but for its limit.
typedef struct whole_body {
    uint64_t max_bytes;
    uint8_t *bytes; ///< From the client's allocator, for the owner to free.
    size_t capacity;
    bool is_complete; ///< It holds the file, and the request's own `bytes` hold nothing.
} whole_body;

typedef struct http_request {
    const char *url;
    uint64_t offset;
    size_t byte_count; ///< At least 1. Fewer arrive only where the file ends sooner.
    void *bytes;
    http_identity *identity; ///< Filled in by the first reply.
    source_watch *watch;
    whole_body *whole; ///< NULL if only the range will do.
} http_request;

/// What a request has learnt, beside its bytes.
typedef struct http_outcome {
    char *moved_to; ///< Where permanent redirects have led, or NULL. From the client's allocator, to free.
    // The rest tell of a failure.
    bool may_pass;            ///< Another request may well succeed.
    bool has_reply, has_body; ///< The server sent a status, and some of the file.
    size_t kept_bytes;        ///< At the start of the range, which did arrive.
    double seconds;           ///< That the request took.
    double asked_seconds;     ///< By Retry-After.
    double stalled_seconds;   ///< If it timed out.
} http_outcome;

/// The options and the allocator are copied.
bell_result bell_http_client_open(const bell_http_options *options, const bell_allocator *allocator,
                                  http_client **client, bell_error *error);

/// Waits for a free connection, then makes the request, once: to `target`, or if that is NULL to its own URL.
/// Any thread may call it.
bell_result bell_http_client_get(http_client *client, const http_request *request, const char *target,
                                 http_outcome *outcome, bell_error *error);

/// No request may be under way.
void bell_http_client_close(http_client *client);

#endif

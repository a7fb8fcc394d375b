// One request on one of libcurl's handles, from its options to the verdict on its reply.
#ifndef BELL_HOST_NATIVE_HTTP_TRANSFER_H
#define BELL_HOST_NATIVE_HTTP_TRANSFER_H

#include "host/native/http/client.h"

#include <curl/curl.h>

/// libcurl cannot share connections between threads. So they are pooled in lanes, and a thread borrows a lane
/// for each request.
typedef struct http_lane {
    CURLM *connections;
    CURL *handle;
    uint64_t server; ///< The one that it is busy with, or 0 while it is free.
    char reason[CURL_ERROR_SIZE];
} http_lane;

/// What all of a client's requests share.
typedef struct http_settings {
    bell_allocator allocator;
    float timeout_seconds;
    char *certificate_file;
} http_settings;

/// The body of bell_http_client_get, once it has a lane. `outcome` must be all zero.
bell_result bell_http_transfer(const http_settings *settings, http_lane *lane, const http_request *request,
                               const char *target, http_outcome *outcome, bell_error *error);

#endif

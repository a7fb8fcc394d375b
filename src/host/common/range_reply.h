// Judges the head of a reply to a Range request.
#ifndef BELL_HOST_COMMON_RANGE_REPLY_H
#define BELL_HOST_COMMON_RANGE_REPLY_H

#include "host/native/http/client.h"

/// A header that is absent is "".
typedef struct http_reply {
    long status;
    char range[96], length[32], encoding[32], tag[128];
} http_reply;

/// Fails unless the reply promises exactly what was asked for, of the same file as before. Gives the length
/// that the body must have, and fills in the request's identity.
bell_result bell_http_reply_check(const http_reply *reply, const http_request *request, size_t *body_bytes,
                                  bell_error *error);

#endif

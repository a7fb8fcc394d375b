// Validates the reply to an HTTP Range request. web/src/loading/range_validator.ts has the same rules.
#ifndef BELL_HOST_NATIVE_HTTP_RANGE_REPLY_H
#define BELL_HOST_NATIVE_HTTP_RANGE_REPLY_H

#include <bellcote/base.h>

/// What a server has said of a file. A later reply must say the same. It starts as zeros.
typedef struct http_identity {
    bool is_known;
    uint64_t byte_count;
    char tag[128]; ///< The start of its ETag, or empty.
} http_identity;

/// The status and headers of a reply, and the range that was asked for.
typedef struct range_reply {
    uint64_t offset;
    size_t byte_count; ///< At least 1.
    int status;
    /// Gives a header's value, which need only last until the next call, or NULL if there is none.
    const char *(*find_header)(void *headers, const char *name);
    void *headers;
} range_reply;

/// Fails unless the headers promise exactly what was asked for, of the same file as before. A 200 does, if
/// the range covers the file. The first reply fills in `identity`. Gives the length that the body must have,
/// which is less only where the file ends.
bell_result bell_range_check_headers(const range_reply *reply, http_identity *identity, size_t *body_bytes,
                                     bell_error *error);

/// The same for a 200, whose body is the whole file. If neither it nor an earlier reply has given the length,
/// `identity` gets only its tag.
bell_result bell_whole_check_headers(const range_reply *reply, http_identity *identity, bell_error *error);

/// Whether a later request may well get a better answer than this status.
bool bell_status_may_pass(int status);

/// Fails if the body so far is too long, or has ended and is too short.
bell_result bell_range_check_body(size_t body_bytes, size_t received_bytes, bool has_ended,
                                  bell_error *error);

#endif

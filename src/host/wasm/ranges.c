// Lets the page have its Range replies validated as libcurl's are. See web/src/loading/range_validator.ts.
#include "host/common/range_reply.h"
#include "host/wasm/export.h"

#include <string.h>
#include <strings.h>

/// The size of the http_identity that the page keeps for each file.
BELL_EXPORT(bell_page_identity_bytes) size_t bell_page_identity_bytes(void);

/// `headers` is names and values in turn, each ended by a zero, and then an empty name. `lengths` gets that
/// of the body and that of the file.
BELL_EXPORT(bell_page_check_headers)
bell_result bell_page_check_headers(double offset, size_t byte_count, int status, char *headers,
                                    http_identity *identity, double lengths[2], bell_error *error);

/// As bell_range_check_body.
BELL_EXPORT(bell_page_check_body)
bell_result bell_page_check_body(size_t body_bytes, size_t received_bytes, bool has_ended, bell_error *error);

size_t bell_page_identity_bytes(void) {
    return sizeof(http_identity);
}

static const char *find_header(void *headers, const char *wanted) {
    for (const char *name = headers; *name;) {
        const char *value = name + strlen(name) + 1;
        if (strcasecmp(name, wanted) == 0)
            return value;
        name = value + strlen(value) + 1;
    }
    return NULL;
}

bell_result bell_page_check_headers(double offset, size_t byte_count, int status, char *headers,
                                    http_identity *identity, double lengths[2], bell_error *error) {
    const range_reply reply = {(uint64_t)offset, byte_count, status, find_header, headers};
    size_t body_bytes = 0;
    const bell_result result = bell_range_check_headers(&reply, identity, &body_bytes, error);
    lengths[0] = (double)body_bytes;
    lengths[1] = (double)identity->byte_count;
    return result;
}

bell_result bell_page_check_body(size_t body_bytes, size_t received_bytes, bool has_ended,
                                 bell_error *error) {
    return bell_range_check_body(body_bytes, received_bytes, has_ended, error);
}

// Validates the reply to an HTTP Range request.
#include "host/native/http/range_reply.h"

#include "base/error.h"
#include "base/maths.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#define HINT_RANGES "Use a server that answers Range requests with 206 and an exact Content-Range."

// No real length has more, and these cannot overflow.
#define MAX_DIGITS 18

// A header's value, or "" if there is none.
typedef struct header {
    char text[sizeof((http_identity){0}.tag)];
} header;

// The text may go into a message, so anything but printable ASCII is replaced.
static header read_header(const range_reply *reply, const char *name) {
    header copy = {{0}};
    const char *value = reply->find_header(reply->headers, name);
    for (size_t i = 0; value && value[i] && i < sizeof copy.text - 1; i++)
        copy.text[i] = value[i] < ' ' || value[i] > '~' ? '?' : value[i];
    return copy;
}

static bell_result refuse_status(int status, bell_error *error) {
    switch (status) {
    case 200:
        return BELL_FAIL(error, BELL_ERROR_NETWORK, HINT_RANGES,
                         "the server ignored the Range request and answered 200 with the whole file");
    case 401:
    case 403:
        return BELL_FAIL(error, BELL_ERROR_NETWORK, "Check the file's permissions, and any token in the URL.",
                         "the server denies access (HTTP %d)", status);
    case 404:
    case 410:
        return BELL_FAIL(error, BELL_ERROR_NOT_FOUND, NULL, "the server has no such file (HTTP %d)", status);
    case 429:
        return BELL_FAIL(error, BELL_ERROR_NETWORK, NULL, "the server has had too many requests (HTTP 429)");
    case 416:
        return BELL_FAIL(error, BELL_ERROR_NETWORK, "Load it again if it was replaced.",
                         "the file on the server does not reach the range that was asked for (HTTP 416)");
    default:
        return BELL_FAIL(error, BELL_ERROR_NETWORK, NULL, "the server %s (HTTP %d)",
                         status >= 500 ? "failed" : "did not send the file", status);
    }
}

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

// Takes a decimal number and the character after it.
static bool take_number(const char **text, char after, uint64_t *number) {
    size_t digit_count = 0;
    for (*number = 0; digit_count < MAX_DIGITS && is_digit((*text)[digit_count]); digit_count++)
        *number = *number * 10 + (uint64_t)((*text)[digit_count] - '0');
    if (digit_count == 0 || (*text)[digit_count] != after)
        return false;
    *text += digit_count + 1;
    return true;
}

static bool parse_range(const char *text, uint64_t *first, uint64_t *last, uint64_t *total) {
    if (strncasecmp(text, "bytes ", 6) != 0)
        return false;
    text += 6;
    return take_number(&text, '-', first) && take_number(&text, '/', last) &&
           take_number(&text, '\0', total) && *first <= *last && *last < *total;
}

static bell_result check_identity(http_identity *known, uint64_t total, const range_reply *reply,
                                  bell_error *error) {
    static const char hint[] = "Load it again. Publish a new version under a new URL.";
    const header tag = read_header(reply, "ETag");
    if (!known->is_known) {
        *known = (http_identity){.is_known = true, .byte_count = total};
        memcpy(known->tag, tag.text, sizeof known->tag);
    }
    if (total != known->byte_count)
        return BELL_FAIL(error, BELL_ERROR_NETWORK, hint,
                         "the file changed on the server: it had %" PRIu64 " bytes and now has %" PRIu64,
                         known->byte_count, total);
    if (tag.text[0] && known->tag[0] && strcmp(tag.text, known->tag) != 0)
        return BELL_FAIL(error, BELL_ERROR_NETWORK, hint,
                         "the file changed on the server: its ETag was %s and is now %s", known->tag,
                         tag.text);
    return BELL_OK;
}

static bell_result check_encoding(const range_reply *reply, bell_error *error) {
    const header encoding = read_header(reply, "Content-Encoding");
    if (encoding.text[0] && strcasecmp(encoding.text, "identity") != 0)
        return BELL_FAIL(error, BELL_ERROR_NETWORK, "Switch off the server's compression for these files.",
                         "the server compressed its reply (Content-Encoding: %s)", encoding.text);
    return BELL_OK;
}

static bool read_length(const range_reply *reply, uint64_t *length) {
    const header announced = read_header(reply, "Content-Length");
    const char *text = announced.text;
    return take_number(&text, '\0', length);
}

bool bell_status_may_pass(int status) {
    return status == 408 || status == 425 || status == 429 ||
           (status >= 500 && status != 501 && status != 505);
}

bell_result bell_whole_check_headers(const range_reply *reply, http_identity *identity, bell_error *error) {
    BELL_TRY(check_encoding(reply, error));
    uint64_t length;
    const bool has_length = read_length(reply, &length), was_known = identity->is_known;
    BELL_TRY(check_identity(identity, has_length ? length : identity->byte_count, reply, error));
    identity->is_known = was_known || has_length;
    return BELL_OK;
}

bell_result bell_range_check_headers(const range_reply *reply, http_identity *identity, size_t *body_bytes,
                                     bell_error *error) {
    const header range = read_header(reply, "Content-Range");
    // An empty file has no range to give.
    if (reply->status == 416 && strcasecmp(range.text, "bytes */0") == 0) {
        *body_bytes = 0;
        return check_identity(identity, 0, reply, error);
    }
    uint64_t length;
    const bool has_length = read_length(reply, &length);
    if (reply->status == 200 && reply->offset == 0 && has_length && length <= reply->byte_count) {
        *body_bytes = (size_t)length;
        return bell_whole_check_headers(reply, identity, error);
    }
    if (reply->status != 206)
        return refuse_status(reply->status, error);
    BELL_TRY(check_encoding(reply, error));
    const uint64_t asked_last = reply->offset + reply->byte_count - 1;
    uint64_t first, last, total;
    if (!parse_range(range.text, &first, &last, &total) || first != reply->offset ||
        last != bell_min64(asked_last, total - 1))
        return BELL_FAIL(error, BELL_ERROR_NETWORK, HINT_RANGES,
                         "wrong Content-Range: the server answered \"%s\" to a request for bytes %" PRIu64
                         "-%" PRIu64,
                         range.text, reply->offset, asked_last);
    *body_bytes = (size_t)(last - first + 1);
    if (has_length && length != *body_bytes)
        return BELL_FAIL(error, BELL_ERROR_NETWORK, HINT_RANGES,
                         "%s reply: the server announced %" PRIu64 " bytes for a range of %zu",
                         length > *body_bytes ? "oversized" : "short", length, *body_bytes);
    return check_identity(identity, total, reply, error);
}

bell_result bell_range_check_body(size_t body_bytes, size_t received_bytes, bool has_ended,
                                  bell_error *error) {
    if (received_bytes > body_bytes)
        return BELL_FAIL(error, BELL_ERROR_NETWORK, NULL,
                         "oversized reply: the server sent more than the %zu bytes of the range", body_bytes);
    if (has_ended && received_bytes < body_bytes)
        return BELL_FAIL(error, BELL_ERROR_NETWORK, NULL, "short reply: it ended after %zu of %zu bytes",
                         received_bytes, body_bytes);
    return BELL_OK;
}

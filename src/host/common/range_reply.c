// Judges the head of a reply to a Range request.
#include "host/common/range_reply.h"

#include "base/error.h"
#include "base/maths.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#define HINT_RANGES "Use a server that answers Range requests with 206 and an exact Content-Range."

// No real length has more, and these cannot overflow.
#define MAX_DIGITS 18

static bell_result refuse_status(long status, bell_error *error) {
    switch (status) {
    case 200:
        return BELL_FAIL(error, BELL_ERROR_NETWORK, HINT_RANGES,
                         "the server ignored the Range request and answered 200 with the whole file");
    case 401:
    case 403:
        return BELL_FAIL(error, BELL_ERROR_NETWORK, "Check the file's permissions, and any token in the URL.",
                         "the server denies access (HTTP %ld)", status);
    case 404:
    case 410:
        return BELL_FAIL(error, BELL_ERROR_NOT_FOUND, NULL, "the server has no such file (HTTP %ld)", status);
    case 416:
        return BELL_FAIL(error, BELL_ERROR_NETWORK, "Load it again if it was replaced.",
                         "the file on the server does not reach the range that was asked for (HTTP 416)");
    default:
        return BELL_FAIL(error, BELL_ERROR_NETWORK, NULL, "the server %s (HTTP %ld)",
                         status >= 500 ? "failed" : "did not send the file", status);
    }
}

// Takes a decimal number and the character after it.
static bool take_number(const char **text, char after, uint64_t *number) {
    const size_t digit_count = strspn(*text, "0123456789");
    if (digit_count == 0 || digit_count > MAX_DIGITS || (*text)[digit_count] != after)
        return false;
    *number = strtoumax(*text, NULL, 10);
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

static bell_result check_identity(http_identity *known, uint64_t total, const char *tag, bell_error *error) {
    static const char hint[] = "Load it again. Publish a new version under a new URL.";
    if (!known->is_known) {
        *known = (http_identity){.is_known = true, .byte_count = total};
        strncat(known->tag, tag, sizeof known->tag - 1);
    }
    if (total != known->byte_count)
        return BELL_FAIL(error, BELL_ERROR_NETWORK, hint,
                         "the file changed on the server: it had %" PRIu64 " bytes and now has %" PRIu64,
                         known->byte_count, total);
    if (tag[0] && known->tag[0] && strcmp(tag, known->tag) != 0)
        return BELL_FAIL(error, BELL_ERROR_NETWORK, hint,
                         "the file changed on the server: its ETag was %s and is now %s", known->tag, tag);
    return BELL_OK;
}

bell_result bell_http_reply_check(const http_reply *reply, const http_request *request, size_t *body_bytes,
                                  bell_error *error) {
    // An empty file has no range to give.
    if (reply->status == 416 && strcasecmp(reply->range, "bytes */0") == 0) {
        *body_bytes = 0;
        return check_identity(request->identity, 0, reply->tag, error);
    }
    if (reply->status != 206)
        return refuse_status(reply->status, error);
    if (reply->encoding[0] && strcasecmp(reply->encoding, "identity") != 0)
        return BELL_FAIL(error, BELL_ERROR_NETWORK, "Switch off the server's compression for these files.",
                         "the server compressed its reply (Content-Encoding: %s)", reply->encoding);
    const uint64_t asked_last = request->offset + request->byte_count - 1;
    uint64_t first, last, total, length;
    if (!parse_range(reply->range, &first, &last, &total) || first != request->offset ||
        last != bell_min64(asked_last, total - 1))
        return BELL_FAIL(error, BELL_ERROR_NETWORK, HINT_RANGES,
                         "wrong Content-Range: the server answered \"%s\" to a request for bytes %" PRIu64
                         "-%" PRIu64,
                         reply->range, request->offset, asked_last);
    *body_bytes = (size_t)(last - first + 1);
    const char *text = reply->length;
    if (take_number(&text, '\0', &length) && length != *body_bytes)
        return BELL_FAIL(error, BELL_ERROR_NETWORK, HINT_RANGES,
                         "%s reply: the server announced %" PRIu64 " bytes for a range of %zu",
                         length > *body_bytes ? "oversized" : "short", length, *body_bytes);
    return check_identity(request->identity, total, reply->tag, error);
}

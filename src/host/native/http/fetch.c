// Gets a range of a URL with as many requests as it takes.
#include "host/native/http/fetch.h"

#include "base/error.h"
#include "base/memory.h"
#include "host/os/back_off.h"

#include <math.h>
#include <string.h>

// A reply that is cut after this much is progress, and the rest is asked for at once.
#define PROGRESS_BYTES 4096

// Once a server has been given up as unreachable, each of its loads gets one try for this long. Otherwise a
// level of a thousand sounds would take a thousand back-offs to fail.
#define UNREACHABLE_SECONDS 5.0

// A mistaken Retry-After does not keep a URL from being read for longer than this.
#define LONGEST_REST_SECONDS 3600.0

// One request, sent to where the URL has moved. If the file is not there, the URL itself is asked again.
static bell_result ask(http_client *client, url_notes *notes, const http_request *request,
                       http_outcome *outcome, bell_error *error) {
    char *target = bell_notes_copy_target(notes, request->url);
    bell_result result = bell_http_client_get(client, request, target, outcome, error);
    const bool is_lost =
        result != BELL_OK && result != BELL_ERROR_CANCELLED && !(outcome->may_pass && outcome->has_reply);
    if (target && is_lost) {
        bell_notes_set_target(notes, request->url, NULL);
        if (!outcome->may_pass) {
            bell_free(notes->allocator, outcome->moved_to);
            result = bell_http_client_get(client, request, NULL, outcome, error);
        }
    }
    bell_free(notes->allocator, target);
    if (outcome->moved_to)
        bell_notes_set_target(notes, request->url, outcome->moved_to);
    return result;
}

// Retry-After binds every reader of the URL, and also a new load or a seek.
static bell_result ask_unless_resting(http_client *client, url_notes *notes, const http_request *request,
                                      http_outcome *outcome, bell_error *error) {
    const size_t url_bytes = strlen(request->url);
    const double rest_seconds = bell_notes_get_rest(notes, request->url, url_bytes);
    if (rest_seconds > 0) {
        *outcome = (http_outcome){.may_pass = true, .has_reply = true, .asked_seconds = rest_seconds};
        return BELL_FAIL(error, BELL_ERROR_NETWORK, "Try again then.",
                         "the server has asked not to be tried for another %.0f s (Retry-After)",
                         ceil(rest_seconds));
    }
    const bell_result result = ask(client, notes, request, outcome, error);
    if (outcome->asked_seconds > 0)
        bell_notes_set_rest(notes, request->url, url_bytes,
                            fmin(outcome->asked_seconds, LONGEST_REST_SECONDS));
    return result;
}

static bool backs_off(url_notes *notes, const http_request *request, const http_outcome *outcome,
                      double seconds) {
    source_watch *watch = request->watch;
    const size_t server_bytes = bell_url_server_bytes(request->url);
    const bool is_unreachable = !outcome->has_reply && !watch->is_for_voice && !bell_is_hurried(watch);
    if (is_unreachable && bell_notes_get_rest(notes, request->url, server_bytes) > 0)
        return false;
    if (bell_back_off(watch, (failed_try){.is_remote = true,
                                          .seconds = fmax(seconds, outcome->stalled_seconds),
                                          .asked_seconds = outcome->asked_seconds}))
        return true;
    if (is_unreachable && !watch->is_cancelled)
        bell_notes_set_rest(notes, request->url, server_bytes, UNREACHABLE_SECONDS);
    return false;
}

bell_result bell_http_fetch(http_client *client, url_notes *notes, http_request request, bell_error *error) {
    for (bool has_failed = false;; has_failed = true) {
        http_outcome outcome;
        const bell_result result = ask_unless_resting(client, notes, &request, &outcome, error);
        if (result == BELL_OK && has_failed)
            request.watch->retry = (retry_state){0};
        if (result == BELL_OK || !outcome.may_pass)
            return result;
        request.offset += outcome.kept_bytes;
        request.byte_count -= outcome.kept_bytes;
        request.bytes = (char *)request.bytes + outcome.kept_bytes;
        const bool has_progressed = outcome.kept_bytes >= PROGRESS_BYTES && outcome.stalled_seconds == 0;
        // The time that a slow link took to bring bytes is not time spent failing.
        const double seconds = outcome.has_body ? 0 : outcome.seconds;
        if (has_progressed)
            request.watch->retry = (retry_state){0};
        else if (!backs_off(notes, &request, &outcome, seconds))
            return result;
    }
}

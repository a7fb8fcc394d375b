// One request through libcurl.
#include "host/native/http/client.h"

#if BELL_WITH_HTTP

#include "host/native/http/transfer.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "host/native/http/wine.h"
#include "host/os/back_off.h"
#include "host/os/stopwatch.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#define HURRIED_TIMEOUT_SECONDS 1.0

enum {
    MAX_REDIRECTS = 5,
    FIRST_WHOLE_BYTES = 64 * 1024, // Of room, for a whole file whose length is not announced.
};

typedef struct transfer {
    const http_settings *settings;
    const http_request *request;
    http_lane *lane;
    http_outcome *outcome;
    bool has_moved;    // The last reply was a permanent redirect, as were all before it.
    bool has_detoured; // There has been a temporary redirect.
    char location[96]; // The start of the last redirect's target, without its query, for a message.
    bool has_checked_headers;
    bool is_whole;
    http_identity whole_identity; // It becomes the request's once the whole body is in.
    size_t body_bytes, received_bytes;
    stopwatch clock;
    double last_sign_time; // When the server last sent anything,
    double last_body_time; // and any of a body.
    bell_result refusal;   // Why a callback stopped the transfer.
    bell_error *error;
} transfer;

static const char *find_header(void *handle, const char *name) {
    struct curl_header *header;
    return curl_easy_header(handle, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK ? header->value : NULL;
}

static double time_in_header(CURL *handle, const char *name) {
    const char *text = find_header(handle, name);
    return text ? (double)curl_getdate(text, NULL) : -1;
}

// A date is measured from the server's own, since the player's clock may be wrong.
static double read_retry_after(CURL *handle) {
    const char *text = find_header(handle, "Retry-After");
    if (!text)
        return 0;
    if (!text[strspn(text, "0123456789")])
        return (double)strtoull(text, NULL, 10);
    const double then = time_in_header(handle, "Retry-After"), now = time_in_header(handle, "Date");
    return fmax(then - (now >= 0 ? now : (double)time(NULL)), 0);
}

// The URL has moved to the end of the permanent redirects that its chain starts with.
static void note_hop(transfer *self, long status, bool is_redirect) {
    const bool is_permanent = is_redirect && (status == 301 || status == 308);
    const char *url = NULL;
    if (self->has_moved && !is_permanent &&
        curl_easy_getinfo(self->lane->handle, CURLINFO_EFFECTIVE_URL, &url) == CURLE_OK && url)
        self->outcome->moved_to = bell_copy_string(&self->settings->allocator, url);
    self->has_detoured |= !is_permanent;
    self->has_moved = !self->has_detoured;
}

static bell_result make_whole_room(transfer *self, uint64_t byte_count) {
    whole_body *whole = self->request->whole;
    if (byte_count > whole->max_bytes)
        return BELL_FAIL(self->error, BELL_ERROR_LIMIT,
                         "Stream it from a server that answers Range requests, or raise the budget.",
                         "the server sent the whole file, which is larger than max_clip_bytes");
    if (whole->bytes && byte_count <= whole->capacity)
        return BELL_OK;
    const size_t capacity =
        (size_t)bell_min64(bell_max64(byte_count, 2 * (uint64_t)whole->capacity), whole->max_bytes);
    uint8_t *bytes = bell_allocate(&self->settings->allocator, capacity + 1);
    if (!bytes)
        return BELL_FAIL_MEMORY(self->error, "the file");
    if (whole->bytes)
        memcpy(bytes, whole->bytes, self->received_bytes);
    bell_free(&self->settings->allocator, whole->bytes);
    whole->bytes = bytes;
    whole->capacity = capacity;
    return BELL_OK;
}

static bell_result check_headers(transfer *self, int status) {
    const http_request *request = self->request;
    const range_reply reply = {request->offset, request->byte_count, status, find_header, self->lane->handle};
    self->is_whole = status == 200 && request->whole;
    if (!self->is_whole)
        return bell_range_check_headers(&reply, request->identity, &self->body_bytes, self->error);
    self->whole_identity = *request->identity;
    BELL_TRY(bell_whole_check_headers(&reply, &self->whole_identity, self->error));
    return make_whole_room(self, self->whole_identity.is_known ? self->whole_identity.byte_count
                                                               : FIRST_WHOLE_BYTES);
}

// The reply is validated at the empty line that ends its headers, before any of its body is read.
static size_t take_header(const char *line, size_t one, size_t byte_count, void *user) {
    (void)one;
    transfer *self = user;
    CURL *handle = self->lane->handle;
    self->last_sign_time = bell_stopwatch_read(&self->clock);
    if (self->has_checked_headers || (line[0] != '\r' && line[0] != '\n'))
        return byte_count;
    long status = 0;
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    if (status / 100 == 1)
        return byte_count;
    const char *location = find_header(handle, "Location");
    const bool is_redirect = status / 100 == 3 && location && location[0];
    note_hop(self, status, is_redirect);
    if (is_redirect) {
        snprintf(self->location, sizeof self->location, "%.*s", (int)strcspn(location, "?"), location);
        return byte_count;
    }
    self->has_checked_headers = self->outcome->has_reply = true;
    self->outcome->may_pass = bell_status_may_pass((int)status);
    if (self->outcome->may_pass)
        self->outcome->asked_seconds = read_retry_after(handle);
    self->refusal = check_headers(self, (int)status);
    return self->refusal == BELL_OK && (self->is_whole || self->body_bytes > 0) ? byte_count : 0;
}

static size_t take_body(const char *bytes, size_t one, size_t byte_count, void *user) {
    (void)one;
    transfer *self = user;
    const http_request *request = self->request;
    const size_t total_bytes = self->received_bytes + byte_count;
    self->last_sign_time = self->last_body_time = bell_stopwatch_read(&self->clock);
    self->outcome->has_body = true;
    request->watch->byte_count += byte_count;
    self->refusal = self->is_whole ? make_whole_room(self, total_bytes)
                                   : bell_range_check_body(self->body_bytes, total_bytes, false, self->error);
    if (self->refusal != BELL_OK)
        return 0;
    uint8_t *body = self->is_whole ? request->whole->bytes : request->bytes;
    memcpy(body + self->received_bytes, bytes, byte_count);
    self->received_bytes = total_bytes;
    return byte_count;
}

// NOLINTNEXTLINE(readability-non-const-parameter): libcurl's type
static int check_connection(void *user, char *address, char *own_address, int port, int own_port) {
    (void)address, (void)own_address, (void)port, (void)own_port;
    transfer *self = user;
    // With a file of authorities, libcurl has checked the server itself.
    if (self->settings->certificate_file || !bell_wine_has_let_impostor_in(self->lane->handle))
        return CURL_PREREQFUNC_OK;
    self->refusal = BELL_FAIL(self->error, BELL_ERROR_NETWORK, NULL,
                              "the request failed: the server's certificate is not trusted");
    return CURL_PREREQFUNC_ABORT;
}

// Windows' TLS has no folder of authorities to turn off. It alone looks for revoked certificates, and must
// not refuse one for want of a list: a private authority has none, and a player may be unable to reach it.
static bool set_trust(transfer *self) {
    const char *certificate_file = self->settings->certificate_file;
    CURL *handle = self->lane->handle;
    if (certificate_file) {
        const CURLcode folder = curl_easy_setopt(handle, CURLOPT_CAPATH, NULL);
        if ((folder && folder != CURLE_NOT_BUILT_IN) ||
            curl_easy_setopt(handle, CURLOPT_CAINFO, certificate_file))
            return false;
    }
    return !curl_easy_setopt(handle, CURLOPT_SSL_OPTIONS, (long)CURLSSLOPT_REVOKE_BEST_EFFORT) &&
           !curl_easy_setopt(handle, CURLOPT_PREREQFUNCTION, check_connection) &&
           !curl_easy_setopt(handle, CURLOPT_PREREQDATA, self);
}

// Every option must be accepted, so that no request is made without its limits.
static bool configure(transfer *self, const char *url) {
    const http_request *request = self->request;
    CURL *handle = self->lane->handle;
    char range[48];
    snprintf(range, sizeof range, "%" PRIu64 "-%" PRIu64, request->offset,
             request->offset + request->byte_count - 1);
    const char *protocols = strncasecmp(url, "https:", 6) == 0 ? "https" : "http,https";
    return set_trust(self) && !curl_easy_setopt(handle, CURLOPT_URL, url) &&
           !curl_easy_setopt(handle, CURLOPT_RANGE, range) &&
           !curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, protocols) &&
           !curl_easy_setopt(handle, CURLOPT_FOLLOWLOCATION, 1L) &&
           !curl_easy_setopt(handle, CURLOPT_MAXREDIRS, (long)MAX_REDIRECTS) &&
           !curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L) &&
           !curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "identity") &&
           !curl_easy_setopt(handle, CURLOPT_USERAGENT, "Bellcote/" BELL_VERSION) &&
           !curl_easy_setopt(handle, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L) &&
           !curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, self->lane->reason) &&
           !curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, take_header) &&
           !curl_easy_setopt(handle, CURLOPT_HEADERDATA, self) &&
           !curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, take_body) &&
           !curl_easy_setopt(handle, CURLOPT_WRITEDATA, self);
}

static double timeout_of(const transfer *self) {
    const double seconds = self->settings->timeout_seconds;
    return bell_is_hurried(self->request->watch) ? fmin(seconds, HURRIED_TIMEOUT_SECONDS) : seconds;
}

// Gives CURLE_ABORTED_BY_CALLBACK if it is cancelled. A stall is measured across cancelled requests, because
// a voice that keeps time cancels each one long before it could time out.
static CURLcode drive(transfer *self) {
    CURLM *connections = self->lane->connections;
    source_watch *watch = self->request->watch;
    self->last_sign_time = self->last_body_time = bell_stopwatch_read(&self->clock) - watch->stalled_seconds;
    watch->stalled_seconds = 0;
    while (!watch->is_cancelled) {
        int count;
        if (curl_multi_perform(connections, &count) != CURLM_OK)
            return CURLE_FAILED_INIT;
        const CURLMsg *ended = curl_multi_info_read(connections, &count);
        if (ended)
            return ended->data.result;
        if (bell_stopwatch_read(&self->clock) - self->last_sign_time > timeout_of(self))
            return CURLE_OPERATION_TIMEDOUT;
        if (curl_multi_poll(connections, NULL, 0, HTTP_CANCEL_POLL_MILLISECONDS, NULL) != CURLM_OK)
            return CURLE_FAILED_INIT;
    }
    watch->stalled_seconds = bell_stopwatch_read(&self->clock) - self->last_body_time;
    return CURLE_ABORTED_BY_CALLBACK;
}

// A bad certificate or a circle of redirects will be the same next time, and these may not.
static bool may_pass(CURLcode code) {
    switch (code) {
    case CURLE_OK: // The body ended early, with no length to show it.
    case CURLE_PARTIAL_FILE:
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_GOT_NOTHING:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
        return true;
    default:
        return false;
    }
}

static bell_result finish_whole(transfer *self, CURLcode code) {
    http_identity *identity = &self->whole_identity;
    if (identity->is_known)
        BELL_TRY(
            bell_range_check_body((size_t)identity->byte_count, self->received_bytes, true, self->error));
    if (code != CURLE_OK)
        return BELL_FAIL(self->error, BELL_ERROR_NETWORK, NULL, "short reply: it was cut after %zu bytes",
                         self->received_bytes);
    identity->is_known = self->request->whole->is_complete = true;
    identity->byte_count = self->received_bytes;
    *self->request->identity = *identity;
    return BELL_OK;
}

static bell_result conclude(transfer *self, CURLcode code) {
    bell_error *error = self->error;
    http_outcome *outcome = self->outcome;
    BELL_TRY(self->refusal);
    if (code == CURLE_ABORTED_BY_CALLBACK)
        return BELL_FAIL(error, BELL_ERROR_CANCELLED, NULL, "the read was cancelled");
    if (self->has_checked_headers && !self->is_whole && self->received_bytes == self->body_bytes)
        return BELL_OK;
    outcome->may_pass = may_pass(code);
    outcome->kept_bytes = self->is_whole ? 0 : self->received_bytes;
    if (code == CURLE_OPERATION_TIMEDOUT) {
        outcome->stalled_seconds = timeout_of(self);
        return BELL_FAIL(error, BELL_ERROR_NETWORK, "Check the connection, or raise timeout_seconds.",
                         "timed out after %g s with nothing from the server", outcome->stalled_seconds);
    }
    if (code == CURLE_OK || code == CURLE_PARTIAL_FILE) {
        const size_t body_bytes = self->has_checked_headers ? self->body_bytes : self->request->byte_count;
        return self->is_whole ? finish_whole(self, code)
                              : bell_range_check_body(body_bytes, self->received_bytes, true, error);
    }
    if (code == CURLE_URL_MALFORMAT && self->location[0])
        return BELL_FAIL(error, BELL_ERROR_NETWORK, NULL,
                         "the server redirects to \"%s\", which is no HTTP URL", self->location);
    if (code == CURLE_URL_MALFORMAT)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, "Percent-encode the URL: a space is %20.",
                         "the URL is malformed");
    return BELL_FAIL(error, BELL_ERROR_NETWORK, NULL, "the request failed: %s",
                     self->lane->reason[0] ? self->lane->reason : curl_easy_strerror(code));
}

bell_result bell_http_transfer(const http_settings *settings, http_lane *lane, const http_request *request,
                               const char *target, http_outcome *outcome, bell_error *error) {
    if (!lane->connections)
        lane->connections = curl_multi_init();
    if (!lane->handle)
        lane->handle = curl_easy_init();
    if (!lane->connections || !lane->handle)
        return BELL_FAIL_MEMORY(error, "an HTTP connection");
    transfer self = {settings, request, lane, outcome, .clock = bell_stopwatch_start(), .error = error};
    if (!configure(&self, target ? target : request->url) ||
        curl_multi_add_handle(lane->connections, lane->handle) != CURLM_OK)
        return BELL_FAIL(error, BELL_ERROR_NETWORK, "Check that libcurl was built with HTTP and TLS.",
                         "libcurl would not set up the request");
    request->watch->read_count++;
    const CURLcode code = drive(&self);
    curl_multi_remove_handle(lane->connections, lane->handle);
    outcome->seconds = bell_stopwatch_read(&self.clock);
    return conclude(&self, code);
}

#endif

// Range requests through libcurl.
#include "host/native/http/client.h"

#include "base/error.h"

#if BELL_WITH_HTTP

#include "base/memory.h"
#include "host/os/thread.h"

#include <curl/curl.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum {
    CANCEL_POLL_MILLISECONDS = 10,
    MAX_REDIRECTS = 5,
    LANE_IS_FREED = 0, // The monitor's condition.
};

// libcurl cannot share connections between threads. So they are pooled in lanes, and a thread borrows a lane
// for each request.
typedef struct lane {
    CURLM *connections;
    CURL *handle;
    bool is_busy;
    char reason[CURL_ERROR_SIZE];
} lane;

struct http_client {
    bell_allocator allocator;
    float timeout_seconds;
    char *certificate_file;
    thread_monitor monitor;
    lane lanes[HTTP_MAX_READS];
};

typedef struct transfer {
    const http_request *request;
    lane *route;
    bool has_checked_headers;
    size_t body_bytes, received_bytes;
    bell_result refusal; // Why a callback stopped the transfer.
    bell_error *error;
} transfer;

static const char *find_header(void *handle, const char *name) {
    struct curl_header *header;
    return curl_easy_header(handle, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK ? header->value : NULL;
}

// The reply is validated at the empty line that ends its headers, before any of its body is read.
static size_t take_header(const char *line, size_t one, size_t byte_count, void *user) {
    (void)one;
    transfer *self = user;
    CURL *handle = self->route->handle;
    if (self->has_checked_headers || (line[0] != '\r' && line[0] != '\n'))
        return byte_count;
    long status = 0;
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    const char *location = find_header(handle, "Location");
    if (status / 100 == 1 || (status / 100 == 3 && location && location[0]))
        return byte_count;
    const http_request *request = self->request;
    const range_reply reply = {request->offset, request->byte_count, (int)status, find_header, handle};
    self->has_checked_headers = true;
    self->refusal = bell_range_check_headers(&reply, request->identity, &self->body_bytes, self->error);
    return self->refusal == BELL_OK && self->body_bytes > 0 ? byte_count : 0;
}

static size_t take_body(const char *bytes, size_t one, size_t byte_count, void *user) {
    (void)one;
    transfer *self = user;
    self->request->watch->byte_count += byte_count;
    self->refusal =
        bell_range_check_body(self->body_bytes, self->received_bytes + byte_count, false, self->error);
    if (self->refusal != BELL_OK)
        return 0;
    memcpy((char *)self->request->bytes + self->received_bytes, bytes, byte_count);
    self->received_bytes += byte_count;
    return byte_count;
}

// Every option must be accepted, so that no request is made without its limits.
static bool configure(const http_client *client, transfer *self) {
    const http_request *request = self->request;
    CURL *handle = self->route->handle;
    char range[48];
    snprintf(range, sizeof range, "%" PRIu64 "-%" PRIu64, request->offset,
             request->offset + request->byte_count - 1);
    const char *protocols = strncasecmp(request->url, "https:", 6) == 0 ? "https" : "http,https";
    const bool has_certificates =
        !client->certificate_file || (!curl_easy_setopt(handle, CURLOPT_CAINFO, client->certificate_file) &&
                                      !curl_easy_setopt(handle, CURLOPT_CAPATH, NULL));
    return has_certificates && !curl_easy_setopt(handle, CURLOPT_URL, request->url) &&
           !curl_easy_setopt(handle, CURLOPT_RANGE, range) &&
           !curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, protocols) &&
           !curl_easy_setopt(handle, CURLOPT_FOLLOWLOCATION, 1L) &&
           !curl_easy_setopt(handle, CURLOPT_MAXREDIRS, (long)MAX_REDIRECTS) &&
           !curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, lroundf(client->timeout_seconds * 1000)) &&
           !curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L) &&
           !curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "identity") &&
           !curl_easy_setopt(handle, CURLOPT_USERAGENT, "Bellcote/" BELL_VERSION) &&
           !curl_easy_setopt(handle, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L) &&
           !curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, self->route->reason) &&
           !curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, take_header) &&
           !curl_easy_setopt(handle, CURLOPT_HEADERDATA, self) &&
           !curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, take_body) &&
           !curl_easy_setopt(handle, CURLOPT_WRITEDATA, self);
}

static bell_result fail_cancelled(bell_error *error) {
    return BELL_FAIL(error, BELL_ERROR_CANCELLED, NULL, "the read was cancelled");
}

// Gives CURLE_ABORTED_BY_CALLBACK if it is cancelled.
static CURLcode drive(const transfer *self) {
    CURLM *connections = self->route->connections;
    while (!self->request->watch->is_cancelled) {
        int count;
        if (curl_multi_perform(connections, &count) != CURLM_OK)
            return CURLE_FAILED_INIT;
        const CURLMsg *ended = curl_multi_info_read(connections, &count);
        if (ended)
            return ended->data.result;
        if (curl_multi_poll(connections, NULL, 0, CANCEL_POLL_MILLISECONDS, NULL) != CURLM_OK)
            return CURLE_FAILED_INIT;
    }
    return CURLE_ABORTED_BY_CALLBACK;
}

static bell_result conclude(const http_client *client, const transfer *self, CURLcode code) {
    bell_error *error = self->error;
    BELL_TRY(self->refusal);
    if (code == CURLE_ABORTED_BY_CALLBACK)
        return fail_cancelled(error);
    if (self->has_checked_headers && self->body_bytes == 0)
        return BELL_OK;
    if (code == CURLE_OPERATION_TIMEDOUT)
        return BELL_FAIL(error, BELL_ERROR_NETWORK, "Check the connection, or raise timeout_seconds.",
                         "timed out after %g s, with %zu bytes received", client->timeout_seconds,
                         self->received_bytes);
    if (code == CURLE_OK || code == CURLE_PARTIAL_FILE)
        return bell_range_check_body(self->has_checked_headers ? self->body_bytes : self->request->byte_count,
                                     self->received_bytes, true, error);
    if (code == CURLE_URL_MALFORMAT)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, "Percent-encode the URL: a space is %20.",
                         "the URL is malformed");
    return BELL_FAIL(error, BELL_ERROR_NETWORK, NULL, "the request failed: %s",
                     self->route->reason[0] ? self->route->reason : curl_easy_strerror(code));
}

static bell_result get_on(const http_client *client, lane *route, const http_request *request,
                          bell_error *error) {
    if (!route->connections)
        route->connections = curl_multi_init();
    if (!route->handle)
        route->handle = curl_easy_init();
    if (!route->connections || !route->handle)
        return BELL_FAIL_MEMORY(error, "an HTTP connection");
    transfer self = {.request = request, .route = route, .error = error};
    if (!configure(client, &self) || curl_multi_add_handle(route->connections, route->handle) != CURLM_OK)
        return BELL_FAIL(error, BELL_ERROR_NETWORK, "Check that libcurl was built with HTTP and TLS.",
                         "libcurl would not set up the request");
    request->watch->read_count++;
    const CURLcode code = drive(&self);
    curl_multi_remove_handle(route->connections, route->handle);
    return conclude(client, &self, code);
}

// The first free lane is the likeliest to have a connection open.
static lane *first_free_lane(http_client *client) {
    for (size_t i = 0; i < HTTP_MAX_READS; i++)
        if (!client->lanes[i].is_busy)
            return &client->lanes[i];
    return NULL;
}

// NULL if the read is cancelled first.
static lane *borrow_lane(http_client *client, const source_watch *watch) {
    lane *route = NULL;
    bell_monitor_enter(&client->monitor);
    while (!watch->is_cancelled && !(route = first_free_lane(client)))
        bell_monitor_wait(&client->monitor, LANE_IS_FREED, CANCEL_POLL_MILLISECONDS / 1000.0);
    if (route)
        route->is_busy = true;
    bell_monitor_leave(&client->monitor);
    return route;
}

bell_result bell_http_client_get(http_client *client, const http_request *request, bell_error *error) {
    lane *route = borrow_lane(client, request->watch);
    if (!route)
        return fail_cancelled(error);
    const bell_result result = get_on(client, route, request, error);
    bell_monitor_enter(&client->monitor);
    route->is_busy = false;
    bell_monitor_signal(&client->monitor, LANE_IS_FREED, false);
    bell_monitor_leave(&client->monitor);
    return result;
}

bell_result bell_http_client_open(const bell_http_options *options, const bell_allocator *allocator,
                                  http_client **client, bell_error *error) {
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        return BELL_FAIL(error, BELL_ERROR_NETWORK, "Check libcurl's installation.", "libcurl did not start");
    http_client *self = bell_allocate_zeroed(allocator, 1, sizeof *self);
    if (!self || !bell_monitor_init(&self->monitor)) {
        bell_free(allocator, self);
        curl_global_cleanup();
        return BELL_FAIL_MEMORY(error, "HTTP");
    }
    self->allocator = *allocator;
    self->timeout_seconds = options->timeout_seconds;
    if (options->certificate_file) {
        self->certificate_file = bell_copy_string(allocator, options->certificate_file);
        if (!self->certificate_file) {
            bell_http_client_close(self);
            return BELL_FAIL_MEMORY(error, "HTTP");
        }
    }
    *client = self;
    return BELL_OK;
}

void bell_http_client_close(http_client *client) {
    const bell_allocator allocator = client->allocator;
    for (size_t i = 0; i < HTTP_MAX_READS; i++) {
        curl_easy_cleanup(client->lanes[i].handle);
        curl_multi_cleanup(client->lanes[i].connections);
    }
    curl_global_cleanup();
    bell_monitor_destroy(&client->monitor);
    bell_free(&allocator, client->certificate_file);
    bell_free(&allocator, client);
}

#else

static bell_result fail_not_built(bell_error *error) {
    return BELL_FAIL(error, BELL_ERROR_UNSUPPORTED,
                     "Install libcurl 7.85 or later and build with -DBELL_WITH_HTTP=ON.",
                     "this build has no HTTP");
}

bell_result bell_http_client_open(const bell_http_options *options, const bell_allocator *allocator,
                                  http_client **client, bell_error *error) {
    (void)options, (void)allocator, (void)client;
    return fail_not_built(error);
}

bell_result bell_http_client_get(http_client *client, const http_request *request, bell_error *error) {
    (void)client, (void)request;
    return fail_not_built(error);
}

void bell_http_client_close(http_client *client) {
    (void)client;
}

#endif

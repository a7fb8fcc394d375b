// Lends libcurl's connections to one request at a time.
#include "host/native/http/client.h"

#include "base/error.h"

#if BELL_WITH_HTTP

#include "base/memory.h"
#include "host/native/http/transfer.h"
#include "host/os/thread.h"

// The monitor's condition.
enum {
    LANE_IS_FREED = 0
};

struct http_client {
    http_settings settings;
    thread_monitor monitor;
    http_lane lanes[HTTP_MAX_READS];
};

// The first free lane is the likeliest to have a connection open. NULL if the server has its share.
static http_lane *free_lane_for(http_client *client, uint64_t server) {
    http_lane *first = NULL;
    uint32_t busy_count = 0;
    for (size_t i = HTTP_MAX_READS; i-- > 0;) {
        busy_count += client->lanes[i].server == server;
        first = client->lanes[i].server ? first : &client->lanes[i];
    }
    return busy_count < HTTP_MAX_SERVER_READS ? first : NULL;
}

// NULL if the read is cancelled first.
static http_lane *borrow_lane(http_client *client, const http_request *request) {
    const uint64_t server = bell_url_server(request->url);
    http_lane *lane = NULL;
    bell_monitor_enter(&client->monitor);
    while (!request->watch->is_cancelled && !(lane = free_lane_for(client, server)))
        bell_monitor_wait(&client->monitor, LANE_IS_FREED, HTTP_CANCEL_POLL_MILLISECONDS / 1000.0);
    if (lane)
        lane->server = server;
    bell_monitor_leave(&client->monitor);
    return lane;
}

bell_result bell_http_client_get(http_client *client, const http_request *request, const char *target,
                                 http_outcome *outcome, bell_error *error) {
    *outcome = (http_outcome){0};
    http_lane *lane = borrow_lane(client, request);
    if (!lane)
        return BELL_FAIL(error, BELL_ERROR_CANCELLED, NULL, "the read was cancelled");
    const bell_result result = bell_http_transfer(&client->settings, lane, request, target, outcome, error);
    bell_monitor_enter(&client->monitor);
    lane->server = 0;
    bell_monitor_signal(&client->monitor, LANE_IS_FREED, true);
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
    self->settings.allocator = *allocator;
    self->settings.timeout_seconds = options->timeout_seconds;
    if (options->certificate_file) {
        self->settings.certificate_file = bell_copy_string(allocator, options->certificate_file);
        if (!self->settings.certificate_file) {
            bell_http_client_close(self);
            return BELL_FAIL_MEMORY(error, "HTTP");
        }
    }
    *client = self;
    return BELL_OK;
}

void bell_http_client_close(http_client *client) {
    const bell_allocator allocator = client->settings.allocator;
    for (size_t i = 0; i < HTTP_MAX_READS; i++) {
        curl_easy_cleanup(client->lanes[i].handle);
        curl_multi_cleanup(client->lanes[i].connections);
    }
    curl_global_cleanup();
    bell_monitor_destroy(&client->monitor);
    bell_free(&allocator, client->settings.certificate_file);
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

bell_result bell_http_client_get(http_client *client, const http_request *request, const char *target,
                                 http_outcome *outcome, bell_error *error) {
    (void)client, (void)request, (void)target;
    *outcome = (http_outcome){0};
    return fail_not_built(error);
}

void bell_http_client_close(http_client *client) {
    (void)client;
}

#endif

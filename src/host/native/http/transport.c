// URLs as byte sources with read-ahead, and the call that gives an engine its transport.
#include "host/common/url.h"

#include "base/maths.h"
#include "host/host.h"
#include "host/native/http/fetch.h"
#include "options/tables.h"

#include <string.h>

// A longer read is made in parts, so that no request holds its connection for long.
#define MAX_REQUEST_BYTES HTTP_LOAD_READ_AHEAD

// A file that comes whole may be this much larger than the budget for its samples, for its headers and tags.
#define WHOLE_SLACK_BYTES (1 << 20)

typedef struct client_transport {
    http_transport transport;
    bell_allocator allocator;
    http_client *client;
    uint64_t max_whole_bytes;
    url_notes notes;
} client_transport;

typedef struct url_source {
    byte_source source;
    client_transport *owner;
    const char *url;
    http_identity identity;
    source_watch *watch, own_watch;
    whole_body whole;     // Its limit is 0 if the source is for streaming.
    uint64_t next_offset; // Where the last read ended.
    uint64_t held_offset;
    size_t held_bytes, capacity;
    uint8_t held[]; // The URL follows.
} url_source;

static bell_result fetch(url_source *self, uint64_t offset, void *bytes, size_t byte_count,
                         bell_error *error) {
    whole_body *whole = self->whole.max_bytes ? &self->whole : NULL;
    const http_request request = {self->url, offset, byte_count, bytes, &self->identity, self->watch, whole};
    if (!self->whole.is_complete)
        BELL_TRY(bell_http_fetch(self->owner->client, &self->owner->notes, request, error));
    if (self->whole.is_complete)
        memcpy(bytes, self->whole.bytes + offset,
               (size_t)bell_min64(byte_count, self->identity.byte_count - offset));
    return BELL_OK;
}

static bell_result read_ahead(url_source *self, uint64_t offset, bell_error *error) {
    self->held_bytes = 0;
    BELL_TRY(fetch(self, offset, self->held, self->capacity, error));
    self->held_offset = offset;
    self->held_bytes = (size_t)bell_min64(self->capacity, self->identity.byte_count - offset);
    return BELL_OK;
}

static bool holds(const url_source *self, uint64_t offset) {
    return offset >= self->held_offset && offset - self->held_offset < self->held_bytes;
}

// Reads ahead only for sequential reads. A reader that jumps is searching, and will jump again.
static bell_result read_url(byte_source *source, uint64_t offset, void *bytes, size_t byte_count,
                            bell_error *error) {
    url_source *self = (url_source *)source;
    for (uint8_t *to = bytes; byte_count > 0;) {
        if (!holds(self, offset) && offset == self->next_offset && byte_count < self->capacity)
            BELL_TRY(read_ahead(self, offset, error));
        size_t count = (size_t)bell_min64(byte_count, MAX_REQUEST_BYTES);
        if (holds(self, offset)) {
            count = (size_t)bell_min64(count, self->held_offset + self->held_bytes - offset);
            memcpy(to, self->held + (offset - self->held_offset), count);
        } else {
            BELL_TRY(fetch(self, offset, to, count, error));
        }
        to += count;
        byte_count -= count;
        self->next_offset = offset += count;
    }
    return BELL_OK;
}

static void close_url(byte_source *source) {
    url_source *self = (url_source *)source;
    bell_free(&self->owner->allocator, self->whole.bytes);
    bell_free(&self->owner->allocator, self);
}

static bell_result open_url(http_transport *transport, const char *url, source_use use,
                            size_t read_ahead_bytes, source_watch *watch, byte_source **source,
                            bell_error *error) {
    client_transport *owner = (client_transport *)transport;
    if (!bell_is_url(url))
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "a URL must start with http:// or https://");
    // The first request needs a byte to ask for.
    const size_t capacity = (size_t)bell_max64(read_ahead_bytes, 1), url_bytes = strlen(url) + 1;
    url_source *self = bell_allocate(&owner->allocator, sizeof *self + capacity + url_bytes);
    if (!self)
        return BELL_FAIL_MEMORY(error, "an open URL");
    *self = (url_source){.source = {.read = read_url, .close = close_url},
                         .owner = owner,
                         .watch = watch ? watch : &self->own_watch,
                         .whole.max_bytes = use == SOURCE_FOR_LOADING ? owner->max_whole_bytes : 0,
                         .capacity = capacity};
    self->url = memcpy(self->held + capacity, url, url_bytes);
    const bell_result result = read_ahead(self, 0, error);
    if (result != BELL_OK) {
        close_url(&self->source);
        return result;
    }
    self->source.byte_count = self->identity.byte_count;
    *source = &self->source;
    return BELL_OK;
}

static void close_transport(http_transport *transport) {
    client_transport *self = (client_transport *)transport;
    const bell_allocator allocator = self->allocator;
    bell_http_client_close(self->client);
    bell_notes_close(&self->notes);
    bell_free(&allocator, self);
}

void bell_http_options_init(bell_http_options *options, size_t size) {
    bell_options_fill(&bell_http_table, options, size);
}

bell_result bell_enable_http(bell_engine *engine, const bell_http_options *given) {
    BELL_REQUIRE_ENGINE(engine);
    bell_error *error = &engine->error;
    bell_http_options options;
    BELL_TRY(bell_options_read(&bell_http_table, &options, given, error));
    if (engine->host->http)
        return BELL_FAIL(error, BELL_ERROR_STATE, "Call bell_enable_http once.", "HTTP is already on");
    http_client *client;
    BELL_TRY(bell_http_client_open(&options, &engine->allocator, &client, error));
    client_transport *self = bell_allocate_zeroed(&engine->allocator, 1, sizeof *self);
    if (!self || !bell_notes_open(&self->notes, &self->allocator)) {
        bell_free(&engine->allocator, self);
        bell_http_client_close(client);
        return BELL_FAIL_MEMORY(error, "HTTP");
    }
    self->transport = (http_transport){open_url, close_transport};
    self->allocator = engine->allocator;
    self->client = client;
    self->max_whole_bytes = bell_min64(engine->options.max_clip_bytes, SIZE_MAX / 2) + WHOLE_SLACK_BYTES;
    bell_host_claim(engine->host);
    engine->host->http = &self->transport;
    return BELL_OK;
}

// Downloads as byte sources, and the call that gives an engine its transport.
#include "host/emscripten/fetch.h"

#include "host/emscripten/browser.h"
#include "host/host.h"
#include "options/tables.h"

#include <bellcote/http.h>

typedef struct browser_transport {
    http_transport transport;
    bell_allocator allocator;
    float timeout_seconds;
} browser_transport;

typedef struct download_source {
    byte_source source;
    const browser_transport *owner;
    source_use use;
} download_source;

static bell_result read_download(byte_source *source, uint64_t offset, void *bytes, size_t byte_count,
                                 bell_error *error) {
    (void)error;
    bell_download_read(source, (double)offset, bytes, byte_count);
    return BELL_OK;
}

static void close_download(byte_source *source) {
    download_source *self = (download_source *)source;
    bell_download_close(self, self->use == SOURCE_FOR_STREAMING);
    bell_free(&self->owner->allocator, self);
}

static bell_result open_download(http_transport *transport, const char *url, source_use use,
                                 size_t read_ahead_bytes, source_watch *watch, byte_source **source,
                                 bell_error *error) {
    (void)read_ahead_bytes;
    const browser_transport *owner = (browser_transport *)transport;
    download_source *self = bell_allocate(&owner->allocator, sizeof *self);
    if (!self)
        return BELL_FAIL_MEMORY(error, "an open URL");
    const bool waits = !watch || !watch->limits;
    char reason[sizeof error->message];
    const double size = bell_download_open(self, url, waits, owner->timeout_seconds, reason, sizeof reason);
    if (size >= 0) {
        *self = (download_source){{read_download, close_download, (uint64_t)size}, owner, use};
        *source = &self->source;
        return watch ? bell_source_add_watch(source, watch, &owner->allocator, error) : BELL_OK;
    }
    bell_free(&owner->allocator, self);
    if (waits || size != DOWNLOAD_UNDER_WAY)
        return BELL_FAIL(error, size == DOWNLOAD_NOT_FOUND ? BELL_ERROR_NOT_FOUND : BELL_ERROR_NETWORK, NULL,
                         "%s", reason);
    watch->retry.due_time = bell_monotonic_seconds();
    return BELL_FAIL(error, BELL_ERROR_CANCELLED, NULL, "it is on its way");
}

void bell_url_hold(const char *location, bool holds) {
    if (bell_is_url(location))
        bell_download_hold(location, holds);
}

static void close_transport(http_transport *transport) {
    const bell_allocator allocator = ((browser_transport *)transport)->allocator;
    bell_free(&allocator, transport);
}

void bell_http_options_init(bell_http_options *options, size_t size) {
    bell_options_fill(&bell_http_table, options, size);
}

bell_result bell_enable_http(bell_engine *engine, const bell_http_options *given) {
    BELL_REQUIRE_ENGINE(engine);
    bell_http_options options;
    BELL_TRY(bell_options_read(&bell_http_table, &options, given, &engine->error));
    if (engine->host->http)
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE, "Call bell_enable_http once.",
                         "HTTP is already on");
    if (options.certificate_file)
        return BELL_FAIL(&engine->error, BELL_ERROR_UNSUPPORTED, "Leave certificate_file NULL.",
                         "a page cannot choose which authorities its browser trusts");
    browser_transport *self = bell_allocate(&engine->allocator, sizeof *self);
    if (!self)
        return BELL_FAIL_MEMORY(&engine->error, "HTTP");
    *self = (browser_transport){{open_download, close_transport}, engine->allocator, options.timeout_seconds};
    engine->host->http = &self->transport;
    return BELL_OK;
}

// Reads a pack's files, from a folder or a URL.
#include "host/common/pack_store.h"

#include "base/maths.h"
#include "control/clips/preload.h"
#include "host/common/json.h"
#include "host/host.h"
#include "host/os/files.h"

#include <stdio.h>

enum {
    // The request that opens a URL brings this much: all of most short sounds. It is also how far a stream
    // reads ahead.
    MAX_FIRST_REQUEST_BYTES = HTTP_STREAM_READ_AHEAD,
};

struct pack_store {
    bell_allocator allocator;
    bell_file_system files;
    http_transport *http;
    uint32_t hold_count; // Only the game's thread changes it.
    pack_index index;
    char folder[];
};

/// The reading of the index.
typedef struct index_origin {
    clip_origin origin;
    pack_store *store;
    char text[]; // Two bytes that mark the identity, then the folder.
} index_origin;

typedef struct asset_origin {
    clip_origin origin;
    pack_store *store;
    const pack_asset *asset;
    char *location;
    char text[]; // Two bytes that mark the identity, then the label.
} asset_origin;

// A URL's query, which may hold a token, stays at the end.
static char *locate(const pack_store *store, const char *name) {
    const char *folder = store->folder;
    const size_t length = strcspn(folder, bell_is_url(folder) ? "?#" : "");
    const char *separator = bell_separator_after(folder, length);
    const size_t capacity = strlen(folder) + strlen(separator) + strlen(name) + 1;
    char *location = bell_allocate(&store->allocator, capacity);
    if (location)
        snprintf(location, capacity, "%.*s%s%s%s", (int)length, folder, separator, name, folder + length);
    return location;
}

static bell_result open_location(const pack_store *store, const char *location, source_use use,
                                 size_t first_bytes, source_watch *watch, byte_source **source,
                                 bell_error *error) {
    if (bell_is_url(location))
        return bell_url_source_open(store->http, location, use, first_bytes, watch, source, error);
    return bell_watched_file_open(&store->files, &store->allocator, location, watch, source, error);
}

static bell_result read_index(pack_store *store, const char *location, source_watch *watch,
                              bell_error *error) {
    byte_source *source;
    BELL_TRY(
        open_location(store, location, SOURCE_FOR_LOADING, MAX_FIRST_REQUEST_BYTES, watch, &source, error));
    bell_document *document;
    bell_result result = bell_document_read(source, &store->allocator, &document, error);
    source->close(source);
    BELL_TRY(result);
    result = bell_pack_index_read(bell_document_get_root(document), &store->allocator, &store->index, error);
    bell_document_close(document);
    return result;
}

static void replace_hint(bell_error *error, bell_result code, const char *hint) {
    if (error && error->code == code)
        snprintf(error->hint, sizeof error->hint, "%s", hint);
}

static bell_result load_index(clip_origin *origin, load_job *job) {
    pack_store *store = ((index_origin *)origin)->store;
    bell_error *error = &job->error;
    char *location = locate(store, BELL_PACK_INDEX);
    if (!location)
        return BELL_FAIL_MEMORY(error, "a pack");
    const bell_result result = read_index(store, location, &job->watch, error);
    if (result != BELL_OK) {
        replace_hint(error, BELL_ERROR_NOT_FOUND, "Name the folder that `bellcote cook` wrote.");
        replace_hint(error, BELL_ERROR_FORMAT, "Cook the pack again, or restore its index.");
        bell_error_add_subject(error, location);
    }
    bell_free(&store->allocator, location);
    return result;
}

static void close_index(clip_origin *origin) {
    pack_store *store = ((index_origin *)origin)->store;
    bell_free(&store->allocator, origin);
    bell_pack_store_release(store);
}

bell_result bell_pack_store_open(bell_engine *engine, const char *folder, pack_store **opened) {
    const size_t folder_bytes = strlen(folder) + 1;
    pack_store *store = bell_allocate(&engine->allocator, sizeof *store + folder_bytes);
    index_origin *self =
        store ? bell_allocate_record(&engine->allocator, sizeof *self + 2 + folder_bytes) : NULL;
    if (!self) {
        bell_free(&engine->allocator, store);
        return BELL_FAIL_MEMORY(&engine->error, "a pack");
    }
    *store = (pack_store){.allocator = engine->allocator,
                          .files = engine->host->files,
                          .http = engine->host->http,
                          .hold_count = 1};
    memcpy(store->folder, folder, folder_bytes);
    self->origin = (clip_origin){.make = load_index,
                                 .close = close_index,
                                 .identity = self->text,
                                 .identity_bytes = (uint32_t)(2 + folder_bytes),
                                 .server = bell_url_server(folder)};
    self->store = store;
    self->text[1] = 'i';
    memcpy(self->text + 2, folder, folder_bytes);

    clip_origin *made;
    BELL_TRY(bell_preload_obtain(engine, &self->origin, &made));
    *opened = ((index_origin *)made)->store;
    (*opened)->hold_count++;
    bell_origin_drop(engine, made);
    return BELL_OK;
}

void bell_pack_store_release(pack_store *store) {
    if (--store->hold_count > 0)
        return;
    const bell_allocator allocator = store->allocator;
    bell_pack_index_free(&store->index, &allocator);
    bell_free(&allocator, store);
}

const pack_index *bell_pack_store_index(const pack_store *store) {
    return &store->index;
}

static uint32_t first_request_bytes(const artifact_layout *layout) {
    return bell_min32(layout->byte_count, MAX_FIRST_REQUEST_BYTES);
}

static bell_result open_artifact(const clip_origin *origin, source_use use, source_watch *watch,
                                 byte_source **source, bell_error *error) {
    const asset_origin *self = (const asset_origin *)origin;
    const artifact_layout *layout = &self->asset->layout;
    // A check of a streamed asset must fail on a server that it could not be streamed from.
    use = layout->window_bytes ? SOURCE_FOR_STREAMING : use;
    const bell_result result =
        open_location(self->store, self->location, use, first_request_bytes(layout), watch, source, error);
    if (result == BELL_OK)
        return bell_source_add_checks(source, layout, &self->store->allocator, error);
    bell_explain_missing_artifact(error);
    return result;
}

static void close_origin(clip_origin *origin) {
    pack_store *store = ((asset_origin *)origin)->store;
    char *location = ((asset_origin *)origin)->location;
    bell_url_hold(location, false);
    bell_free(&store->allocator, location);
    bell_free(&store->allocator, origin);
    bell_pack_store_release(store);
}

bell_result bell_pack_store_origin(pack_store *store, const pack_asset *asset, clip_origin **origin,
                                   bell_error *error) {
    char *location = locate(store, asset->path);
    const size_t text_bytes = location ? strlen(asset->name) + strlen(location) + sizeof "0P ()" : 0;
    asset_origin *self = location ? bell_allocate(&store->allocator, sizeof *self + text_bytes) : NULL;
    if (!self) {
        bell_free(&store->allocator, location);
        return BELL_FAIL_MEMORY(error, "an asset");
    }
    // The location is part of the identity, so that an undamaged copy elsewhere can replace a damaged one.
    *self = (asset_origin){
        .origin = {.open = open_artifact,
                   .close = close_origin,
                   .label = self->text + 2,
                   .identity = self->text,
                   .identity_bytes = (uint32_t)text_bytes,
                   .stream_bytes = bell_artifact_buffer_bytes(&asset->layout) +
                                   (bell_is_url(location) ? first_request_bytes(&asset->layout) : 0),
                   .server = bell_url_server(location),
                   .path = location,
                   .layout = &asset->layout},
        .store = store,
        .asset = asset,
        .location = location};
    snprintf(self->text, text_bytes, "%cP%s (%s)", 0, asset->name, location);
    bell_url_hold(location, true);
    store->hold_count++;
    *origin = &self->origin;
    return BELL_OK;
}

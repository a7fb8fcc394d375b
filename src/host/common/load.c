// Loads clips from files and URLs.
#include "control/clips/load.h"

#include "host/host.h"
#include "host/os/files.h"

typedef struct path_origin {
    clip_origin origin;
    const bell_allocator *allocator;
    const bell_file_system *files;
    http_transport *http;
    char path[];
} path_origin;

static bell_result open_file(const clip_origin *origin, source_use use, source_watch *watch,
                             byte_source **source, bell_error *error) {
    (void)use;
    const path_origin *self = (const path_origin *)origin;
    return bell_watched_file_open(self->files, self->allocator, self->path, watch, source, error);
}

static bell_result open_url(const clip_origin *origin, source_use use, source_watch *watch,
                            byte_source **source, bell_error *error) {
    const path_origin *self = (const path_origin *)origin;
    const size_t read_ahead = use == SOURCE_FOR_STREAMING ? HTTP_STREAM_READ_AHEAD : HTTP_LOAD_READ_AHEAD;
    return bell_url_source_open(self->http, self->path, use, read_ahead, watch, source, error);
}

static void close_origin(clip_origin *origin) {
    const path_origin *self = (path_origin *)origin;
    bell_url_hold(self->path, false);
    bell_free(self->allocator, origin);
}

bell_result bell_clip_load(bell_engine *engine, const char *path, const bell_clip_options *given,
                           bell_clip *clip) {
    bell_clip_options options;
    BELL_TRY(bell_clip_begin_load(engine, given, &options, clip));
    BELL_TRY(bell_check_given(&engine->error, "path", path));
    const size_t path_bytes = strlen(path);
    const bool is_url = bell_is_url(path), reads_ahead = is_url || engine->options.single_threaded_files;
    path_origin *self = bell_allocate_record(&engine->allocator, sizeof *self + path_bytes + 1);
    if (!self)
        return BELL_FAIL_MEMORY(&engine->error, "a clip");
    *self = (path_origin){.origin = {.open = is_url ? open_url : open_file,
                                     .close = close_origin,
                                     .label = self->path,
                                     .path = self->path,
                                     .identity = self->path,
                                     .identity_bytes = (uint32_t)path_bytes,
                                     .stream_bytes = reads_ahead ? HTTP_STREAM_READ_AHEAD : 0,
                                     .server = bell_url_server(path)},
                          .allocator = &engine->allocator,
                          .files = &engine->host->files,
                          .http = engine->host->http};
    memcpy(self->path, path, path_bytes + 1);
    bell_url_hold(path, true);
    return bell_clip_load_origin(engine, &self->origin, &options, clip);
}

bell_result bell_kit_load_stream(bell_engine *engine, const char *path, bool background, bell_clip *clip) {
    BELL_REQUIRE_ENGINE(engine);
    bell_clip_options options = bell_clip_defaults();
    options.stream = true;
    options.background = background;
    engine->clips.may_defer = true;
    const bell_result result = bell_clip_load(engine, path, &options, clip);
    engine->clips.may_defer = false;
    return result;
}

bell_result bell_clips_load(bell_engine *engine, const char *const *paths, size_t count,
                            const bell_clip_options *options, bell_clip *clips) {
    return bell_clips_load_with(engine, bell_clip_load, paths, count, options, clips);
}

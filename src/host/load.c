// Loads clips from files.
#include "host/host.h"

#include "host/files.h"

bell_result bell_clip_load(bell_engine *engine, const char *path, const bell_clip_options *options,
                           bell_clip *clip) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "path", path));
    byte_source *source;
    bell_result result =
        bell_file_source_open(&engine->host->files, &engine->allocator, path, &source, &engine->error);
    if (result == BELL_OK) {
        result = bell_clip_decode(engine, source, options, clip);
        source->close(source);
    }
    if (result != BELL_OK)
        bell_error_add_subject(&engine->error, path);
    return result;
}

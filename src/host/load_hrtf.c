// Loads an HRTF from a SOFA file.
#include "host/host.h"

#include "asset/sofa.h"
#include "host/files.h"

// Several times the largest published sets.
#define MAX_SOFA_BYTES ((uint64_t)1 << 30)

static bell_result read_model(bell_engine *engine, byte_source *source, const char *path, hrtf_model *model) {
    if (source->byte_count > MAX_SOFA_BYTES)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, "Use a set with fewer directions.",
                         "it is over the limit of 1 GiB for a SOFA file");
    const size_t byte_count = (size_t)source->byte_count;
    void *bytes = bell_allocate(&engine->allocator, byte_count);
    if (!bytes)
        return BELL_FAIL_MEMORY(&engine->error, "the file");
    // To libmysofa the name "-" means standard input.
    const bool is_system_file =
        engine->host->files.open == bell_file_system_or_default(NULL).open && strcmp(path, "-") != 0;
    bell_result result = source->read(source, 0, bytes, byte_count, &engine->error);
    if (result == BELL_OK)
        result = bell_sofa_read(&engine->allocator, bytes, byte_count, is_system_file ? path : NULL, model,
                                &engine->error);
    bell_free(&engine->allocator, bytes);
    return result;
}

static bell_result load(bell_engine *engine, const char *path, hrtf_model *model) {
    byte_source *source;
    BELL_TRY(bell_file_source_open(&engine->host->files, &engine->allocator, path, &source, &engine->error));
    const bell_result result = read_model(engine, source, path, model);
    source->close(source);
    BELL_TRY(result);
    return bell_world_set_head(engine, model);
}

bell_result bell_load_hrtf(bell_engine *engine, const char *path) {
    BELL_REQUIRE_ENGINE(engine);
    if (!path)
        return bell_world_set_head(engine, bell_hrtf_built_in());
    hrtf_model *model = bell_allocate(&engine->allocator, sizeof *model);
    const bell_result result =
        model ? load(engine, path, model) : BELL_FAIL_MEMORY(&engine->error, "an HRTF");
    bell_free(&engine->allocator, model);
    if (result != BELL_OK)
        bell_error_add_subject(&engine->error, path);
    return result;
}

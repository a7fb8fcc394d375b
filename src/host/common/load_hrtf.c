// Loads an HRTF from a SOFA file or a cooked one, and cooks one.
#include "host/host.h"

#include "asset/hrtf/cooked_file.h"
#include "asset/hrtf/sofa.h"
#include "host/os/files.h"

// Several times the largest published sets.
#define MAX_SOFA_BYTES ((uint64_t)1 << 30)

static bell_result read_sofa(bell_engine *engine, byte_source *source, hrtf_model *model) {
    if (source->byte_count > MAX_SOFA_BYTES)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, "Use a set with fewer directions.",
                         "it is over the limit of 1 GiB for a SOFA file");
    const size_t byte_count = (size_t)source->byte_count;
    void *bytes = bell_allocate(&engine->allocator, byte_count);
    if (!bytes)
        return BELL_FAIL_MEMORY(&engine->error, "the file");
    bell_result result = source->read(source, 0, bytes, byte_count, &engine->error);
    if (result == BELL_OK)
        result = bell_sofa_read(&engine->allocator, bytes, byte_count, model, &engine->error);
    bell_free(&engine->allocator, bytes);
    return result;
}

static bell_result read_hrtf(bell_engine *engine, byte_source *source, hrtf_file *file) {
    BELL_TRY(
        source->read(source, 0, file, (size_t)bell_min64(source->byte_count, sizeof *file), &engine->error));
    if (memcmp(file->magic, BELL_HRTF_FILE_MAGIC, sizeof file->magic) == 0)
        return bell_hrtf_file_check(file, source->byte_count, &engine->error);
    BELL_TRY(read_sofa(engine, source, &file->model));
    bell_hrtf_file_seal(file);
    return BELL_OK;
}

// The caller frees `*file`, also after a failure.
static bell_result load(bell_engine *engine, const char *path, hrtf_file **file) {
    *file = bell_allocate_zeroed(&engine->allocator, 1, sizeof **file);
    byte_source *source;
    bell_result result =
        *file ? bell_file_source_open(&engine->host->files, &engine->allocator, path, &source, &engine->error)
              : BELL_FAIL_MEMORY(&engine->error, "an HRTF");
    if (result == BELL_OK) {
        result = read_hrtf(engine, source, *file);
        source->close(source);
    }
    if (result != BELL_OK)
        bell_error_add_subject(&engine->error, path);
    return result;
}

bell_result bell_load_hrtf(bell_engine *engine, const char *path) {
    BELL_REQUIRE_ENGINE(engine);
    if (!path)
        return bell_world_set_head(engine, BELL_HRTF_BUILT_IN, engine->slots.used_count);
    hrtf_file *file;
    bell_result result = load(engine, path, &file);
    if (result == BELL_OK)
        result = bell_world_set_head(engine, &file->model, engine->slots.used_count);
    bell_free(&engine->allocator, file);
    return result;
}

_Static_assert(sizeof(hrtf_file) <= BELL_MAX_COOKED_HRTF_BYTES, "");

bell_result bell_cook_hrtf(bell_engine *engine, const char *path, void *bytes, size_t capacity,
                           size_t *byte_count) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "path", path));
    BELL_TRY(bell_check_given(&engine->error, "bytes", bytes));
    BELL_TRY(bell_check_given(&engine->error, "byte_count", byte_count));
    hrtf_file *file;
    if (capacity < sizeof *file)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, "Give it BELL_MAX_COOKED_HRTF_BYTES.",
                         "capacity is %zu, but a cooked head takes %zu bytes", capacity, sizeof *file);
    const bell_result result = load(engine, path, &file);
    if (result == BELL_OK)
        memcpy(bytes, file, *byte_count = sizeof *file);
    bell_free(&engine->allocator, file);
    return result;
}

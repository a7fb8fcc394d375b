// Files other than audio, which the page fetches whole.
//
// C cannot wait for a browser's promise. So if the page does not have the bytes yet, it starts to fetch them
// and fails the call. A failed call changes nothing, and the page repeats it once the bytes have arrived.
#include "host/wasm/host.h"

#include "host/os/files.h"

BELL_IMPORT(open_file)
bell_result bell_page_open_file(const char *path, uint32_t *file, double *byte_count, bell_error *error);

BELL_IMPORT(read_file) void bell_page_read_file(uint32_t file, double offset, void *bytes, size_t byte_count);

typedef struct page_source {
    byte_source source;
    bell_allocator allocator;
    uint32_t file;
} page_source;

static bell_result read_source(byte_source *source, uint64_t offset, void *bytes, size_t byte_count,
                               bell_error *error) {
    (void)error;
    bell_page_read_file(((page_source *)source)->file, (double)offset, bytes, byte_count);
    return BELL_OK;
}

static void close_source(byte_source *source) {
    const bell_allocator allocator = ((page_source *)source)->allocator;
    bell_free(&allocator, source);
}

bell_file_system bell_file_system_or_default(const bell_file_system *chosen) {
    (void)chosen;
    return (bell_file_system){0};
}

bell_result bell_file_source_open(const bell_file_system *files, const bell_allocator *allocator,
                                  const char *path, byte_source **source, bell_error *error) {
    (void)files;
    uint32_t file;
    double byte_count;
    BELL_TRY(bell_page_open_file(path, &file, &byte_count, error));
    page_source *self = bell_allocate(allocator, sizeof *self);
    if (!self)
        return BELL_FAIL_MEMORY(error, "an open file");
    *self = (page_source){{read_source, close_source, (uint64_t)byte_count}, *allocator, file};
    *source = &self->source;
    return BELL_OK;
}

// The page does the trying again.
bell_result bell_watched_file_open(const bell_file_system *files, const bell_allocator *allocator,
                                   const char *path, source_watch *watch, byte_source **source,
                                   bell_error *error) {
    BELL_TRY(bell_file_source_open(files, allocator, path, source, error));
    return bell_source_add_watch(source, watch, allocator, error);
}

bell_result bell_folder_list(const bell_file_system *files, const char *folder, system_name_visitor *visit,
                             void *user, bell_error *error) {
    (void)files, (void)folder, (void)visit, (void)user;
    return BELL_FAIL(error, BELL_ERROR_UNSUPPORTED, "Give the names in `files`.",
                     "a browser cannot list a folder");
}

const char *bell_separator_after(const char *folder, size_t byte_count) {
    return byte_count && folder[byte_count - 1] != '/' ? "/" : "";
}

static bell_result open_url(http_transport *transport, const char *url, source_use use,
                            size_t read_ahead_bytes, source_watch *watch, byte_source **source,
                            bell_error *error) {
    (void)transport, (void)use, (void)read_ahead_bytes, (void)watch;
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    return bell_file_source_open(NULL, &allocator, url, source, error);
}

http_transport bell_page_transport(void) {
    return (http_transport){.open = open_url};
}

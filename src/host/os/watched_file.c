// A file that a clip is read from: it can be cancelled, shows its progress, and is opened again when it
// fails.
#include "host/os/files.h"

#include "base/error.h"
#include "base/memory.h"
#include "host/os/back_off.h"
#include "host/os/thread.h"

typedef struct watched_file {
    byte_source source;
    byte_source *file; // NULL after a failure, since a handle that has failed may never work again.
    const bell_file_system *files;
    const bell_allocator *allocator;
    const char *path;
    source_watch *watch;
} watched_file;

static bell_result open_file(watched_file *self, bell_error *error) {
    BELL_TRY(bell_file_source_open(self->files, self->allocator, self->path, &self->file, error));
    bell_file_source_count_in(self->file, &self->watch->byte_count);
    return BELL_OK;
}

static void close_file(watched_file *self) {
    if (self->file)
        self->file->close(self->file);
    self->file = NULL;
}

// Whether to try again what began at `start_time`. A missing file is waited for only if it was there before.
static bool tries_again(const watched_file *self, bell_result result, bool has_existed, double start_time) {
    const bool is_missing = result == BELL_ERROR_NOT_FOUND && has_existed;
    return (result == BELL_ERROR_IO || is_missing) &&
           bell_back_off(self->watch, (failed_try){.is_missing = is_missing,
                                                   .seconds = bell_monotonic_seconds() - start_time});
}

static bell_result read_watched(byte_source *source, uint64_t offset, void *bytes, size_t byte_count,
                                bell_error *error) {
    watched_file *self = (watched_file *)source;
    for (bool has_failed = false;; has_failed = true) {
        if (self->watch->is_cancelled)
            return BELL_FAIL(error, BELL_ERROR_CANCELLED, NULL, "the read was cancelled");
        const double start_time = bell_monotonic_seconds();
        self->watch->read_count++;
        bell_result result = self->file ? BELL_OK : open_file(self, error);
        if (result == BELL_OK && self->file->byte_count != source->byte_count)
            return BELL_FAIL(error, BELL_ERROR_IO, "Open it again once nothing is writing to it.",
                             "the file has become %s since it was opened",
                             self->file->byte_count < source->byte_count ? "shorter" : "longer");
        if (result == BELL_OK)
            result = self->file->read(self->file, offset, bytes, byte_count, error);
        if (result == BELL_OK) {
            if (has_failed)
                self->watch->retry = (retry_state){0};
            return BELL_OK;
        }
        close_file(self);
        if (!tries_again(self, result, true, start_time))
            return result;
    }
}

static void close_watched(byte_source *source) {
    watched_file *self = (watched_file *)source;
    close_file(self);
    bell_free(self->allocator, self);
}

bell_result bell_watched_file_open(const bell_file_system *files, const bell_allocator *allocator,
                                   const char *path, source_watch *watch, byte_source **source,
                                   bell_error *error) {
    watched_file opened = {{read_watched, close_watched, 0}, NULL, files, allocator, path, watch};
    for (;;) {
        const double start_time = bell_monotonic_seconds();
        const bell_result result = open_file(&opened, error);
        if (result == BELL_OK)
            break;
        if (!tries_again(&opened, result, watch->is_for_voice, start_time))
            return result;
    }
    watched_file *self = bell_allocate(allocator, sizeof *self);
    if (!self) {
        close_file(&opened);
        return BELL_FAIL_MEMORY(error, "an open file");
    }
    *self = opened;
    self->source.byte_count = self->file->byte_count;
    *source = &self->source;
    return BELL_OK;
}

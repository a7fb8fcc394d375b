// Files as byte sources, through the game's file system or the operating system's.
#include "host/files.h"

#include "base/error.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define UNKNOWN_POSITION UINT64_MAX

typedef struct file_source {
    byte_source source;
    bell_file_system files;
    bell_allocator allocator;
    void *file;
    uint64_t position;
} file_source;

static int descriptor_of(void *file) {
    return (int)(intptr_t)file;
}

// The system's functions leave the reason for a failure in errno.
static bell_result system_open(void *user, const char *path, void **file, uint64_t *byte_count) {
    (void)user;
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return errno == ENOENT || errno == ENOTDIR ? BELL_ERROR_NOT_FOUND : BELL_ERROR_IO;
    struct stat status;
    const int reason = fstat(descriptor, &status) != 0 ? errno
                       : S_ISDIR(status.st_mode)       ? EISDIR
                       : !S_ISREG(status.st_mode)      ? ESPIPE
                                                       : 0;
    if (reason) {
        close(descriptor);
        errno = reason;
        return BELL_ERROR_IO;
    }
    *file = (void *)(intptr_t)descriptor; // NOLINT(performance-no-int-to-ptr): only a token
    *byte_count = (uint64_t)status.st_size;
    return BELL_OK;
}

static int64_t system_read(void *user, void *file, void *bytes, size_t byte_count) {
    (void)user;
    ssize_t count;
    do
        count = read(descriptor_of(file), bytes, byte_count);
    while (count < 0 && errno == EINTR);
    return count;
}

static bool system_seek(void *user, void *file, uint64_t offset) {
    (void)user;
    return lseek(descriptor_of(file), (off_t)offset, SEEK_SET) >= 0;
}

static void system_close(void *user, void *file) {
    (void)user;
    close(descriptor_of(file));
}

bell_file_system bell_file_system_or_default(const bell_file_system *chosen) {
    return chosen ? *chosen : (bell_file_system){system_open, system_read, system_seek, system_close, NULL};
}

static bell_result fail(const bell_file_system *files, bell_result code, const char *action,
                        bell_error *error) {
    char reason[128];
    if (files->open != system_open)
        snprintf(reason, sizeof reason, "the game's file system %s",
                 code == BELL_ERROR_NOT_FOUND ? "has no such file" : "failed");
    else if (errno == ESPIPE)
        snprintf(reason, sizeof reason, "it is a pipe or a device, not a regular file");
    else
        strerror_r(errno, reason, sizeof reason);
    return BELL_FAIL(error, code, NULL, "cannot %s the file: %s", action, reason);
}

static bell_result read_file(byte_source *source, uint64_t offset, void *bytes, size_t byte_count,
                             bell_error *error) {
    file_source *self = (file_source *)source;
    const bell_file_system *files = &self->files;
    const bool in_place = self->position == offset;
    self->position = UNKNOWN_POSITION;
    if (!in_place && !files->seek(files->user, self->file, offset))
        return fail(files, BELL_ERROR_IO, "seek in", error);
    for (size_t done = 0; done < byte_count;) {
        const int64_t count = files->read(files->user, self->file, (char *)bytes + done, byte_count - done);
        if (count < 0 || (uint64_t)count > byte_count - done)
            return fail(files, BELL_ERROR_IO, "read", error);
        if (count == 0)
            return BELL_FAIL(error, BELL_ERROR_IO, "Open it again once nothing is writing to it.",
                             "the file has become shorter since it was opened");
        done += (size_t)count;
    }
    self->position = offset + byte_count;
    return BELL_OK;
}

static void close_file(byte_source *source) {
    const file_source self = *(file_source *)source;
    self.files.close(self.files.user, self.file);
    bell_free(&self.allocator, source);
}

bell_result bell_file_source_open(const bell_file_system *files, const bell_allocator *allocator,
                                  const char *path, byte_source **source, bell_error *error) {
    file_source opened = {.source = {read_file, close_file, 0}, .files = *files, .allocator = *allocator};
    const bell_result result = files->open(files->user, path, &opened.file, &opened.source.byte_count);
    if (result != BELL_OK)
        return fail(files, result == BELL_ERROR_NOT_FOUND ? result : BELL_ERROR_IO, "open", error);
    file_source *self = bell_allocate(allocator, sizeof *self);
    if (!self) {
        files->close(files->user, opened.file);
        return BELL_FAIL_MEMORY(error, "an open file");
    }
    *self = opened;
    *source = &self->source;
    return BELL_OK;
}

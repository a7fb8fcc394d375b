// Files as byte sources, through the game's file system or the operating system's.
#include "host/os/files.h"

#include "base/error.h"
#include "base/memory.h"

#define UNKNOWN_POSITION UINT64_MAX

typedef struct file_source {
    byte_source source;
    bell_file_system files;
    bell_allocator allocator;
    void *file;
    uint64_t position;
    _Atomic uint64_t *byte_count; // May be NULL.
} file_source;

bell_file_system bell_file_system_or_default(const bell_file_system *chosen) {
    return chosen ? *chosen
                  : (bell_file_system){bell_system_open, bell_system_read, bell_system_seek,
                                       bell_system_close, NULL};
}

static bell_result fail(const bell_file_system *files, bell_result code, const char *action,
                        bell_error *error) {
    if (files->open != bell_system_open)
        return BELL_FAIL(error, code, NULL, "cannot %s the file: the game's file system %s", action,
                         code == BELL_ERROR_NOT_FOUND ? "has no such file" : "failed");
    const system_reason reason = bell_system_reason(bell_system_error());
    return BELL_FAIL(error, code, NULL, "cannot %s the file: %s", action, reason.text);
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
        if (self->byte_count)
            *self->byte_count += (uint64_t)count;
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

void bell_file_source_count_in(byte_source *source, _Atomic uint64_t *byte_count) {
    ((file_source *)source)->byte_count = byte_count;
}

bell_result bell_folder_list(const bell_file_system *files, const char *folder, system_name_visitor *visit,
                             void *user, bell_error *error) {
    if (files->open != bell_system_open)
        return BELL_FAIL(error, BELL_ERROR_UNSUPPORTED, "Give the names in `files`.",
                         "the game's own file system cannot list a folder");
    if (bell_system_list(*folder ? folder : ".", visit, user))
        return BELL_OK;
    const system_reason reason = bell_system_reason(bell_system_error());
    bell_error_set(error, reason.code, NULL, "cannot list the folder: %s", reason.text);
    bell_error_add_subject(error, folder);
    return reason.code;
}

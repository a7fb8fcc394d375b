// A game's file system of files in memory.
#include "support/mocks/memory_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct cursor {
    const shelf_file *file;
    uint64_t offset;
} cursor;

// Relaxed, so that the shelf orders no threads and hides no race.
static size_t add(atomic_size_t *counter, size_t step) {
    return atomic_fetch_add_explicit(counter, step, memory_order_relaxed) + step;
}

static bool refuses(file_shelf *shelf) {
    const size_t number = add(&shelf->call_count, 1), first = shelf->refuse_number;
    return first && number >= first && number <= first + shelf->repeat_count;
}

static bell_result open_file(void *user, const char *path, void **token, uint64_t *byte_count) {
    file_shelf *shelf = user;
    if (shelf->folder && (strncmp(path, shelf->folder, strlen(shelf->folder)) != 0 || strstr(path, "..")))
        shelf->stray_count++;
    if (refuses(shelf))
        return BELL_ERROR_IO;
    for (const shelf_file *file = shelf->files; file < shelf->files + shelf->file_count; file++) {
        if (strcmp(path, file->path) != 0)
            continue;
        cursor *place = *token = malloc(sizeof *place);
        if (!place)
            return BELL_ERROR_IO;
        *place = (cursor){file, 0};
        *byte_count = file->byte_count;
        add(&shelf->open_count, 1);
        return BELL_OK;
    }
    return BELL_ERROR_NOT_FOUND;
}

static int64_t read_file(void *user, void *token, void *bytes, size_t byte_count) {
    cursor *place = token;
    if (refuses(user))
        return -1;
    if (place->offset >= place->file->byte_count)
        return 0;
    const size_t left = place->file->byte_count - place->offset,
                 count = left < byte_count ? left : byte_count;
    memcpy(bytes, (const char *)place->file->bytes + place->offset, count);
    place->offset += count;
    return (int64_t)count;
}

static bool seek_file(void *user, void *token, uint64_t offset) {
    if (refuses(user))
        return false;
    ((cursor *)token)->offset = offset;
    return true;
}

static void close_file(void *user, void *token) {
    add(&((file_shelf *)user)->open_count, SIZE_MAX);
    free(token);
}

void shelf_init(file_shelf *shelf, const shelf_file *files, size_t file_count) {
    *shelf = (file_shelf){.file_system = {open_file, read_file, seek_file, close_file, shelf},
                          .files = files,
                          .file_count = file_count};
}

shelf_file shelf_copy(const char *path, const char *source) {
    FILE *file = fopen(source, "rb");
    const long byte_count = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *bytes = byte_count > 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)byte_count) : NULL;
    if (!bytes || fread(bytes, (size_t)byte_count, 1, file) != 1) {
        perror(source);
        abort();
    }
    fclose(file);
    return (shelf_file){path, bytes, (size_t)byte_count};
}

// Finds which files, in a folder or on a list, are takes of which cues.
#include "host/common/take_files.h"

#include "control/clips/preload.h"
#include "host/host.h"
#include "host/os/files.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct found_take {
    struct found_take *next;
    size_t cue;
    const char *path;
    bool is_near_miss;
    bell_error near_miss[];
} found_take;

/// One search, with copies of its names, since it may outlast the call.
typedef struct search_origin {
    clip_origin origin;
    const bell_file_system *files;
    size_t cue_count, file_count;
    arena memory; ///< Of the paths and the takes.
    BELL_ARRAY(char *) paths;
    found_take *first, **end;
    bool lacks_memory;
    /// Its identity: a mark, the folder, the cues' names, an empty name, and the files' names.
    char text[];
} search_origin;

enum {
    MARK_BYTES = 2,
    OF_FOLDER = 'f',
    OF_LIST = 'l'
};

static const char *after(const char *name) {
    return name + strlen(name) + 1;
}

static bool add_path(void *user, const char *name) {
    search_origin *self = user;
    const char *folder = self->text + MARK_BYTES, *separator = bell_separator_after(folder, strlen(folder));
    const size_t byte_count = strlen(folder) + strlen(separator) + strlen(name) + 1;
    char *path = BELL_RESERVE(self->memory.allocator, self->paths, self->paths.count + 1)
                     ? bell_arena_take(&self->memory, byte_count, 1)
                     : NULL;
    self->lacks_memory |= !path;
    if (!path)
        return false;
    snprintf(path, byte_count, "%s%s%s", folder, separator, name);
    self->paths.items[self->paths.count++] = path;
    return true;
}

static void add_take(void *user, size_t cue, const char *path, const bell_error *near_miss) {
    search_origin *self = user;
    found_take *take = bell_arena_take(&self->memory, 1, sizeof *take + (near_miss ? sizeof *near_miss : 0));
    self->lacks_memory |= !take;
    if (!take)
        return;
    *take = (found_take){.cue = cue, .path = path, .is_near_miss = near_miss != NULL};
    if (near_miss)
        *take->near_miss = *near_miss;
    *self->end = take;
    self->end = &take->next;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bell_result list_and_match(clip_origin *origin, load_job *job) {
    search_origin *self = (search_origin *)origin;
    const char **cues = (const char **)bell_arena_take(&self->memory, self->cue_count, sizeof *cues);
    if (!cues)
        return BELL_FAIL_MEMORY(&job->error, "finding takes");
    const char *name = self->text + MARK_BYTES;
    if (self->text[1] == OF_FOLDER)
        BELL_TRY(bell_folder_list(self->files, name, add_path, self, &job->error));
    for (size_t i = 0; i < self->cue_count; i++)
        cues[i] = name = after(name);
    name = after(name);
    for (size_t i = 0; i < self->file_count; i++)
        add_path(self, name = after(name));
    // They are sorted, so that a seed picks the same takes whatever order the file system keeps.
    if (self->paths.count)
        qsort((void *)self->paths.items, self->paths.count, sizeof *self->paths.items, compare_paths);
    const take_search search = {cues,
                                self->cue_count,
                                self->paths.items,
                                self->paths.count,
                                add_take,
                                self,
                                job->engine->custom_formats};
    BELL_TRY(bell_takes_match(&search, self->memory.allocator, &job->error));
    return self->lacks_memory ? BELL_FAIL_MEMORY(&job->error, "finding takes") : BELL_OK;
}

static void close_origin(clip_origin *origin) {
    search_origin *self = (search_origin *)origin;
    bell_free(self->memory.allocator, (void *)self->paths.items);
    bell_arena_free(&self->memory);
    bell_free(self->memory.allocator, self);
}

// With no `text` it only counts. Returns the new length.
static size_t write_names(char *text, size_t length, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const size_t byte_count = strlen(names[i]) + 1;
        if (text)
            memcpy(text + length, names[i], byte_count);
        length += byte_count;
    }
    return length;
}

static size_t write_text(char *text, const bell_take_options *options, const take_search *search) {
    const char *folder = options->folder ? options->folder : "";
    size_t length = write_names(text, MARK_BYTES, &folder, 1);
    length = write_names(text, length, search->cues, search->cue_count);
    return write_names(text, length + 1, options->files, options->file_count);
}

bell_result bell_takes_search(bell_engine *engine, const bell_take_options *options, take_search search) {
    if (!options->files && (options->file_count || !options->folder))
        return BELL_FAIL(&engine->error, BELL_ERROR_ARGUMENT, "Give a folder, or files and their count.",
                         "files is NULL");
    for (uint32_t i = 0; i < options->file_count; i++)
        BELL_TRY(bell_check_given(&engine->error, "one of the files", options->files[i]));
    const size_t text_bytes = write_text(NULL, options, &search);
    search_origin *self = bell_allocate_record(&engine->allocator, sizeof *self + text_bytes);
    if (!self)
        return BELL_FAIL_MEMORY(&engine->error, "finding takes");
    *self = (search_origin){.origin = {.make = list_and_match,
                                       .close = close_origin,
                                       .identity = self->text,
                                       .identity_bytes = (uint32_t)text_bytes},
                            .files = &engine->host->files,
                            .cue_count = search.cue_count,
                            .file_count = options->file_count,
                            .memory = {.allocator = &engine->allocator},
                            .end = &self->first};
    memset(self->text, 0, text_bytes);
    self->text[1] = options->files ? OF_LIST : OF_FOLDER;
    write_text(self->text, options, &search);

    clip_origin *made;
    BELL_TRY(bell_preload_obtain(engine, &self->origin, &made));
    for (const found_take *take = ((search_origin *)made)->first; take; take = take->next)
        search.handle(search.user, take->cue, take->path, take->is_near_miss ? take->near_miss : NULL);
    bell_origin_drop(engine, made);
    return BELL_OK;
}

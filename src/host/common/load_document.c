// Reads and parses JSON for a kit, on a loading thread if that is for a preload.
#include "host/host.h"

#include "control/clips/preload.h"

typedef struct document_origin {
    clip_origin origin;
    const bell_allocator *allocator;
    const bell_file_system *files;
    bell_document *document; ///< Once it is read, and until it is taken.
    char text[];             ///< Two bytes that mark the identity, then the path.
} document_origin;

static bell_result read_document(clip_origin *origin, load_job *job) {
    document_origin *self = (document_origin *)origin;
    return bell_document_load(self->text + 2, self->allocator, self->files, &self->document, &job->error);
}

static void close_origin(clip_origin *origin) {
    document_origin *self = (document_origin *)origin;
    bell_document_close(self->document);
    bell_free(self->allocator, self);
}

bell_result bell_kit_load_document(bell_engine *engine, const char *path, bell_document **document) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "document", (const void *)document));
    *document = NULL;
    BELL_TRY(bell_check_given(&engine->error, "path", path));
    const size_t text_bytes = 2 + strlen(path) + 1;
    document_origin *self = bell_allocate_record(&engine->allocator, sizeof *self + text_bytes);
    if (!self)
        return BELL_FAIL_MEMORY(&engine->error, "a JSON document");
    self->origin = (clip_origin){.make = read_document,
                                 .close = close_origin,
                                 .identity = self->text,
                                 .identity_bytes = (uint32_t)text_bytes};
    self->allocator = &engine->allocator;
    self->files = &engine->host->files;
    self->text[1] = 'd';
    memcpy(self->text + 2, path, text_bytes - 2);

    clip_origin *made;
    BELL_TRY(bell_preload_obtain(engine, &self->origin, &made));
    *document = ((document_origin *)made)->document;
    ((document_origin *)made)->document = NULL;
    bell_origin_drop(engine, made);
    return *document
               ? BELL_OK
               : BELL_FAIL(&engine->error, BELL_ERROR_STATE, NULL, "%s: it has been given already", path);
}

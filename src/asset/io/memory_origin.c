// An origin whose file is in memory.
#include "asset/io/memory_origin.h"

#include "asset/io/memory_source.h"
#include "base/error.h"
#include "base/memory.h"

#include <string.h>

typedef struct open_bytes {
    memory_source memory;
    const bell_allocator *allocator;
} open_bytes;

static void close_source(byte_source *source) {
    bell_free(((open_bytes *)source)->allocator, source);
}

static bell_result open_source(const clip_origin *origin, source_use use, source_watch *watch,
                               byte_source **source, bell_error *error) {
    (void)use;
    const memory_origin *self = (const memory_origin *)origin;
    open_bytes *opened = bell_allocate(&self->allocator, sizeof *opened);
    if (!opened)
        return BELL_FAIL_MEMORY(error, "an open file");
    *opened = (open_bytes){bell_memory_source(self->bytes, (size_t)origin->held_bytes), &self->allocator};
    *source = &opened->memory.source;
    (*source)->close = close_source;
    return bell_source_add_watch(source, watch, &self->allocator, error);
}

static void close_origin(clip_origin *origin) {
    const bell_allocator allocator = ((memory_origin *)origin)->allocator;
    bell_free(&allocator, origin);
}

memory_origin *bell_memory_origin_create(const bell_allocator *allocator, const void *bytes,
                                         uint64_t byte_count, const char *label) {
    const size_t copy_bytes = bytes ? 0 : (size_t)byte_count, label_bytes = label ? strlen(label) + 1 : 0;
    memory_origin *self =
        byte_count < SIZE_MAX / 2 ? bell_allocate(allocator, sizeof *self + copy_bytes + label_bytes) : NULL;
    if (!self)
        return NULL;
    *self = (memory_origin){.origin = {.open = open_source, .close = close_origin, .held_bytes = byte_count},
                            .allocator = *allocator,
                            .bytes = bytes ? bytes : self->copy};
    if (label)
        self->origin.label = memcpy(self->copy + copy_bytes, label, label_bytes);
    return self;
}

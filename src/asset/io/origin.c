// A byte source that counts another's reads, and refuses them once they are cancelled.
#include "asset/io/origin.h"

#include "base/error.h"
#include "base/memory.h"

typedef struct watched_source {
    byte_source source;
    byte_source *inner;
    source_watch *watch;
    bell_allocator allocator;
} watched_source;

static bell_result read_watched(byte_source *source, uint64_t offset, void *bytes, size_t byte_count,
                                bell_error *error) {
    const watched_source *self = (watched_source *)source;
    if (self->watch->is_cancelled)
        return BELL_FAIL(error, BELL_ERROR_CANCELLED, NULL, "the read was cancelled");
    self->watch->read_count++;
    BELL_TRY(self->inner->read(self->inner, offset, bytes, byte_count, error));
    self->watch->byte_count += byte_count;
    return BELL_OK;
}

static void close_watched(byte_source *source) {
    const watched_source self = *(watched_source *)source;
    self.inner->close(self.inner);
    bell_free(&self.allocator, source);
}

bell_result bell_source_add_watch(byte_source **source, source_watch *watch, const bell_allocator *allocator,
                                  bell_error *error) {
    watched_source *self = bell_allocate(allocator, sizeof *self);
    if (!self) {
        (*source)->close(*source);
        return BELL_FAIL_MEMORY(error, "an open file");
    }
    *self =
        (watched_source){{read_watched, close_watched, (*source)->byte_count}, *source, watch, *allocator};
    *source = &self->source;
    return BELL_OK;
}

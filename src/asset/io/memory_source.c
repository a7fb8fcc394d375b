// A byte source over bytes in memory.
#include "asset/io/memory_source.h"

#include "base/assert.h"

#include <string.h>

static bell_result read_memory(byte_source *source, uint64_t offset, void *bytes, size_t byte_count,
                               bell_error *error) {
    BELL_ASSERT(offset <= source->byte_count && byte_count <= source->byte_count - offset);
    (void)error;
    memcpy(bytes, ((memory_source *)source)->bytes + offset, byte_count);
    return BELL_OK;
}

static void close_memory(byte_source *source) {
    (void)source;
}

memory_source bell_memory_source(const void *bytes, size_t byte_count) {
    return (memory_source){{read_memory, close_memory, byte_count}, bytes};
}

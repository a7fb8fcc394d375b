// A byte source over bytes in memory.
#ifndef BELL_ASSET_IO_MEMORY_SOURCE_H
#define BELL_ASSET_IO_MEMORY_SOURCE_H

#include "asset/io/byte_source.h"

/// It owns nothing and may live on the stack. Closing it does nothing.
typedef struct memory_source {
    byte_source source;
    const uint8_t *bytes;
} memory_source;

/// The bytes are not copied.
memory_source bell_memory_source(const void *bytes, size_t byte_count);

#endif

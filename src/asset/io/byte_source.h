// Bytes that can be read at any offset: memory, a file, a URL or a pack's artifact.
#ifndef BELL_ASSET_IO_BYTE_SOURCE_H
#define BELL_ASSET_IO_BYTE_SOURCE_H

#include <bellcote/base.h>

typedef struct byte_source byte_source;

/// The first member of each kind of source. One thread at a time may use it.
struct byte_source {
    /// Reads exactly `byte_count` bytes, which lie within the source.
    bell_result (*read)(byte_source *source, uint64_t offset, void *bytes, size_t byte_count,
                        bell_error *error);
    /// Frees the source.
    void (*close)(byte_source *source);
    uint64_t byte_count;
};

#endif

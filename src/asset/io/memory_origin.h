// An origin whose file is in memory.
#ifndef BELL_ASSET_IO_MEMORY_ORIGIN_H
#define BELL_ASSET_IO_MEMORY_ORIGIN_H

#include "asset/io/origin.h"

typedef struct memory_origin {
    clip_origin origin; ///< Its `held_bytes` is the length of the file.
    bell_allocator allocator;
    const void *bytes;
    uint64_t identity[6]; ///< Room for its maker.
    char copy[];
} memory_origin;

/// Makes one that borrows `bytes`, or if that is NULL has room for them in `copy`. The label is copied, and
/// may be NULL. Returns NULL without memory.
memory_origin *bell_memory_origin_create(const bell_allocator *allocator, const void *bytes,
                                         uint64_t byte_count, const char *label);

#endif

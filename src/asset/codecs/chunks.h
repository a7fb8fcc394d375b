// Walks the chunks that WAV and AIFF files are made of.
#ifndef BELL_ASSET_CODECS_CHUNKS_H
#define BELL_ASSET_CODECS_CHUNKS_H

#include "asset/io/byte_reader.h"

#include <string.h>

typedef struct chunk {
    char id[5];
    bool big_endian;
    uint64_t offset; ///< Of the content. 0 marks a chunk that was never found.
    uint64_t size;   ///< As claimed, so it may reach past the end of the file.
} chunk;

/// An iterator whose first bell_chunk_next gives the chunk at `offset`.
static inline chunk bell_chunks_from(uint64_t offset, bool big_endian) {
    return (chunk){.big_endian = big_endian, .offset = offset};
}

static inline bool bell_chunk_is(const chunk *it, const char *id) {
    return strcmp(it->id, id) == 0;
}

/// Moves to the next chunk, or returns false if what follows is not one.
bool bell_chunk_next(byte_reader *reader, chunk *it);

/// The bytes at `offset` within a chunk, or NULL if it lacks any of them.
const uint8_t *bell_chunk_peek(byte_reader *reader, const chunk *it, uint64_t offset, size_t byte_count);

/// A number in a chunk, or 0 if the chunk is too short for it.
uint64_t bell_chunk_number(byte_reader *reader, const chunk *it, uint64_t offset, uint32_t byte_count);

/// Where what follows a chunk starts. If the chunk does not fit in the file, that is where it starts itself.
uint64_t bell_chunk_rest(const byte_reader *reader, const chunk *it);

/// Whether the file ends within this chunk or the header of the next.
bool bell_chunk_is_last(const byte_reader *reader, const chunk *it);

/// If the file's writer never filled in the size of this chunk of samples, or it overflowed, extends the
/// chunk and returns true.
bool bell_chunk_mend_size(byte_reader *reader, chunk *it);

#endif

// A buffered view of a byte source, for parsers, which peek at any offset.
//
// To a parser, a source that fails looks like one that has ended. The failure is kept here, every later peek
// fails too, and the decoder reports it in place of whatever the parser concluded.
#ifndef BELL_ASSET_IO_BYTE_READER_H
#define BELL_ASSET_IO_BYTE_READER_H

#include "asset/io/byte_source.h"

/// The most that one peek may ask for: enough for any Ogg page or ADPCM block.
#define BELL_PEEK_BYTES 65536

/// The least that a peek reads from the source. A binary search gains nothing by narrowing further.
#define BELL_FETCH_BYTES 32768

typedef struct byte_reader {
    byte_source *source;
    uint64_t end;    ///< The source's length.
    uint8_t *window; ///< Room for BELL_PEEK_BYTES, or for the whole source if that is less.
    uint64_t window_offset;
    size_t window_bytes;
    bell_error failure; ///< Its code is BELL_OK until something fails.
} byte_reader;

/// The bytes at `offset`, valid until the next peek, or NULL if the source lacks any of them.
const uint8_t *bell_peek(byte_reader *reader, uint64_t offset, size_t byte_count);

/// Copies any number of bytes that lie within the source. Returns how many, which is fewer only if it fails.
size_t bell_peek_copy(byte_reader *reader, uint64_t offset, void *bytes, size_t byte_count);

/// Whether the characters of `text` stand at `offset`.
bool bell_peek_is(byte_reader *reader, uint64_t offset, const char *text);

/// The offset of the first `byte` from `offset` on, or `end` if there is none before that.
uint64_t bell_find_byte(byte_reader *reader, uint64_t offset, uint64_t end, uint8_t byte);

/// An unsigned number of up to 8 bytes.
static inline uint64_t bell_number(const uint8_t *bytes, uint32_t byte_count, bool big_endian) {
    uint64_t number = 0;
    for (uint32_t i = 0; i < byte_count; i++)
        number |= (uint64_t)bytes[i] << 8 * (big_endian ? byte_count - 1 - i : i);
    return number;
}

static inline uint32_t bell_little(const uint8_t *bytes, uint32_t byte_count) {
    return (uint32_t)bell_number(bytes, byte_count, false);
}

static inline uint32_t bell_big(const uint8_t *bytes, uint32_t byte_count) {
    return (uint32_t)bell_number(bytes, byte_count, true);
}

#endif

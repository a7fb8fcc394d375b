// Walks the chunks that WAV and AIFF files are made of.
#include "asset/codecs/chunks.h"

enum {
    HEADER_BYTES = 8
};

static bool read_header(byte_reader *reader, uint64_t offset, chunk *it) {
    const uint8_t *bytes = bell_peek(reader, offset, HEADER_BYTES);
    if (!bytes)
        return false;
    for (int i = 0; i < 4; i++)
        if (bytes[i] < ' ' || bytes[i] > '~')
            return false;
    memcpy(it->id, bytes, 4);
    it->offset = offset + HEADER_BYTES;
    it->size = bell_number(bytes + 4, 4, it->big_endian);
    return true;
}

static bool fits(const byte_reader *reader, const chunk *it) {
    return it->size <= reader->end - it->offset;
}

static bool whole_chunk_follows(byte_reader *reader, const chunk *it) {
    chunk next = *it;
    return read_header(reader, it->offset + it->size, &next) && fits(reader, &next);
}

bool bell_chunk_next(byte_reader *reader, chunk *it) {
    if (!fits(reader, it))
        return false;
    // An odd size should be followed by a pad byte, but some writers forget it.
    const bool is_padded = it->size % 2 && !whole_chunk_follows(reader, it);
    return read_header(reader, it->offset + it->size + is_padded, it);
}

const uint8_t *bell_chunk_peek(byte_reader *reader, const chunk *it, uint64_t offset, size_t byte_count) {
    return offset + byte_count <= it->size ? bell_peek(reader, it->offset + offset, byte_count) : NULL;
}

uint64_t bell_chunk_number(byte_reader *reader, const chunk *it, uint64_t offset, uint32_t byte_count) {
    const uint8_t *bytes = bell_chunk_peek(reader, it, offset, byte_count);
    return bytes ? bell_number(bytes, byte_count, it->big_endian) : 0;
}

uint64_t bell_chunk_rest(const byte_reader *reader, const chunk *it) {
    return fits(reader, it) ? it->offset + it->size : it->offset - HEADER_BYTES;
}

bool bell_chunk_is_last(const byte_reader *reader, const chunk *it) {
    return !fits(reader, it) || reader->end - it->offset - it->size < HEADER_BYTES;
}

bool bell_chunk_mend_size(byte_reader *reader, chunk *it) {
    // A writer that cannot seek back to fill in the size leaves 0, all ones, or a number close to INT32_MAX.
    const bool is_huge = it->size == UINT32_MAX || it->size == UINT64_MAX ||
                         (it->size >= 0x7EFFFF00 && it->size <= 0x80000000);
    const uint64_t room = reader->end - it->offset;
    const uint64_t wrapped = fits(reader, it) ? (room - it->size) >> 32 << 32 : 0;
    if ((it->size && !is_huge && !wrapped) || (fits(reader, it) && whole_chunk_follows(reader, it)))
        return false;
    it->size = it->size && !is_huge ? it->size + wrapped : room;
    return true;
}

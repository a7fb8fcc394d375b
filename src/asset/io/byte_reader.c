// A buffered view of a byte source, for parsers.
#include "asset/io/byte_reader.h"

#include "base/assert.h"
#include "base/maths.h"

#include <string.h>

static size_t bytes_held_from(const byte_reader *reader, uint64_t offset) {
    const uint64_t window_end = reader->window_offset + reader->window_bytes;
    return offset >= reader->window_offset && offset < window_end ? (size_t)(window_end - offset) : 0;
}

// What is already held is kept, so that a walk through the file reads each byte once and in order.
static bool fetch(byte_reader *reader, uint64_t offset, size_t byte_count) {
    const size_t kept = bytes_held_from(reader, offset);
    const uint64_t wanted = bell_min64(bell_max64(byte_count, kept + BELL_FETCH_BYTES), BELL_PEEK_BYTES);
    const size_t total = (size_t)bell_min64(wanted, reader->end - offset);
    memmove(reader->window, reader->window + reader->window_bytes - kept, kept);
    reader->window_offset = offset;
    reader->failure.code = reader->source->read(reader->source, offset + kept, reader->window + kept,
                                                total - kept, &reader->failure);
    reader->window_bytes = reader->failure.code == BELL_OK ? total : kept;
    return reader->failure.code == BELL_OK;
}

const uint8_t *bell_peek(byte_reader *reader, uint64_t offset, size_t byte_count) {
    if (reader->failure.code != BELL_OK || offset > reader->end || byte_count > reader->end - offset)
        return NULL;
    if (byte_count == 0)
        return reader->window;
    BELL_ASSERT(byte_count <= BELL_PEEK_BYTES);
    if (bytes_held_from(reader, offset) < byte_count && !fetch(reader, offset, byte_count))
        return NULL;
    return reader->window + (offset - reader->window_offset);
}

size_t bell_peek_copy(byte_reader *reader, uint64_t offset, void *bytes, size_t byte_count) {
    size_t done = 0;
    while (done < byte_count) {
        const size_t count = (size_t)bell_min64(byte_count - done, BELL_PEEK_BYTES);
        const uint8_t *from = bell_peek(reader, offset + done, count);
        if (!from)
            break;
        memcpy((uint8_t *)bytes + done, from, count);
        done += count;
    }
    return done;
}

bool bell_peek_is(byte_reader *reader, uint64_t offset, const char *text) {
    const size_t length = strlen(text);
    const uint8_t *bytes = bell_peek(reader, offset, length);
    return bytes && memcmp(bytes, text, length) == 0;
}

uint64_t bell_find_byte(byte_reader *reader, uint64_t offset, uint64_t end, uint8_t byte) {
    const uint8_t *bytes;
    while (offset < end && (bytes = bell_peek(reader, offset, 1))) {
        const size_t count = (size_t)bell_min64(bytes_held_from(reader, offset), end - offset);
        const uint8_t *found = memchr(bytes, byte, count);
        if (found)
            return offset + (uint64_t)(found - bytes);
        offset += count;
    }
    return end;
}

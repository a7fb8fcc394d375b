// Walks the frames of ID3v2 tags.
#include "asset/codecs/id3.h"

#include "base/maths.h"

#include <string.h>

enum {
    HEADER_BYTES = 10,
    // The flags of a tag. In version 2.2, the second says that it is compressed.
    UNSYNCHRONISED = 0x80,
    EXTENDED = 0x40,
    HAS_FOOTER = 0x10,
};

/// A stretch of a tag. One that is unsynchronised has a zero put in after some bytes of 0xFF.
typedef struct id3_stream {
    byte_reader *reader;
    uint64_t offset, end;
    bool is_unsynchronised;
} id3_stream;

// ID3 keeps the top bit of each byte clear, so that a size never looks like the start of an MP3 frame.
static uint32_t seven_bit_number(const uint8_t *bytes) {
    return (bytes[0] & 0x7FU) << 21 | (bytes[1] & 0x7FU) << 14 | (bytes[2] & 0x7FU) << 7 | (bytes[3] & 0x7FU);
}

// Returns how many bytes there were. They are skipped if `bytes` is NULL.
static uint32_t take(id3_stream *stream, uint8_t *bytes, uint32_t byte_count) {
    if (!bytes && !stream->is_unsynchronised) {
        stream->offset += byte_count;
        return byte_count;
    }
    uint32_t done = 0;
    for (const uint8_t *byte; done < byte_count && stream->offset < stream->end &&
                              (byte = bell_peek(stream->reader, stream->offset++, 1));
         done++) {
        if (bytes)
            bytes[done] = *byte;
        if (stream->is_unsynchronised && *byte == 0xFF &&
            (byte = bell_peek(stream->reader, stream->offset, 1)))
            stream->offset += *byte == 0;
    }
    return done;
}

static bool is_frame_id(const uint8_t *bytes) {
    for (int i = 0; i < 3; i++)
        if (!bytes || ((bytes[i] < 'A' || bytes[i] > 'Z') && (bytes[i] < '0' || bytes[i] > '9')))
            return false;
    return true;
}

// The frame has an encoding, a language if it is a comment, a name and a value. What matters in them is
// ASCII.
static void read_text(id3_stream frame, uint32_t byte_count, bool is_comment, tag_values *tags) {
    uint8_t bytes[2 * BELL_MAX_TAG_BYTES] = {0};
    const uint32_t count = take(&frame, bytes, bell_min32(byte_count, sizeof bytes));
    const uint32_t width = bytes[0] == 1 || bytes[0] == 2 ? 2 : 1;
    char text[sizeof bytes + 2] = "", *to = text;
    for (uint32_t i = is_comment ? 4 : 1; i + width <= count; i += width) {
        const uint32_t first = bytes[i], last = bytes[i + width - 1], character = first | last;
        const bool is_order_mark =
            width == 2 ? first + last == 0xFF + 0xFE : first == 0xEF || first == 0xBB || first == 0xBF;
        if (!is_order_mark)
            *to++ = (char)(character < 0x80 && (width == 1 || !first || !last) ? character : '?');
    }
    bell_tag_take(tags, text, text + strlen(text) + 1);
}

static bool can_end_at(const id3_stream *tag, uint64_t offset) {
    const uint8_t *next = offset + 4 <= tag->end ? bell_peek(tag->reader, offset, 4) : NULL;
    return next ? is_frame_id(next) || bell_big(next, 4) == 0 : offset <= tag->end;
}

// Version 2.4 has sizes of seven bits to the byte, but some writers keep to the eight of version 2.3.
static uint32_t frame_bytes(const id3_stream *tag, const uint8_t *header, uint32_t version) {
    const uint32_t plain = version == 2 ? bell_big(header + 3, 3) : bell_big(header + 4, 4);
    const uint32_t proper = seven_bit_number(header + 4);
    const bool is_plain = version < 4 || plain & 0x80808080 ||
                          (!can_end_at(tag, tag->offset + proper) && can_end_at(tag, tag->offset + plain));
    return is_plain ? plain : proper;
}

static void read_frames(id3_stream tag, uint32_t version, uint32_t tag_flags, tag_values *tags) {
    uint8_t header[HEADER_BYTES] = {0};
    // Some writers set the flag and leave the extended header out.
    if (tag_flags & EXTENDED && !is_frame_id(bell_peek(tag.reader, tag.offset, 4)) && take(&tag, header, 4))
        take(&tag, NULL, version == 3 ? bell_big(header, 4) : seven_bit_number(header) - 4);
    const uint32_t header_bytes = version == 2 ? 6 : HEADER_BYTES;
    while (take(&tag, header, header_bytes) == header_bytes && is_frame_id(header)) {
        const uint32_t size = frame_bytes(&tag, header, version), flags = header[9];
        id3_stream frame = tag;
        take(&tag, NULL, size);
        frame.end = bell_min64(tag.offset, tag.end);
        const bool is_comment = memcmp(header, "COM", 3) == 0;
        if (!is_comment && memcmp(header, "TXX", 3) != 0)
            continue;
        // Its flags can say that it is compressed or encrypted, and that a group or a length comes first.
        frame.is_unsynchronised |= version == 4 && (flags & 0x02 || tag_flags & UNSYNCHRONISED);
        take(&frame, NULL, version == 4 ? (flags >> 6 & 1) + (flags & 1) * 4 : flags >> 5 & 1);
        if (flags & (version == 4 ? 0x0C : 0xC0))
            tags->has_unknown_loop |= !is_comment;
        else
            read_text(frame, size, is_comment, tags);
    }
}

uint64_t bell_id3_read(byte_reader *reader, uint64_t offset, tag_values *tags) {
    while (bell_peek_is(reader, offset, "ID3")) {
        const uint8_t *bytes = bell_peek(reader, offset, HEADER_BYTES);
        if (!bytes)
            return reader->end + 1;
        const uint32_t version = bytes[3], flags = bytes[5];
        const id3_stream tag = {reader, offset + HEADER_BYTES,
                                offset + HEADER_BYTES + seven_bit_number(bytes + 6),
                                version < 4 && flags & UNSYNCHRONISED};
        if (tags && version >= 2 && version <= 4)
            read_frames(tag, version, flags, tags);
        offset = tag.end + (flags & HAS_FOOTER ? HEADER_BYTES : 0);
        // An MP4 box starts with zeros of its own.
        while (!bell_peek_is(reader, offset + 4, "ftyp") && (bytes = bell_peek(reader, offset, 1)) && !*bytes)
            offset++;
    }
    return offset;
}

uint64_t bell_id3_size_before(byte_reader *reader, uint64_t end) {
    const uint8_t *footer = end >= HEADER_BYTES ? bell_peek(reader, end - HEADER_BYTES, HEADER_BYTES) : NULL;
    return footer && memcmp(footer, "3DI\4", 4) == 0 ? 2 * HEADER_BYTES + seven_bit_number(footer + 6) : 0;
}

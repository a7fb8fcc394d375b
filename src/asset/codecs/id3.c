// Walks the frames of ID3v2 tags.
#include "asset/codecs/id3.h"

#include "base/maths.h"

#include <string.h>

#if BELL_WITH_SOFA
#include <zlib.h>
#endif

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

/// A frame of text on its way in. It has an encoding, a language if it is a comment, a name and values.
typedef struct text_frame {
    tag_text tag;
    uint32_t byte_count;
    bool is_wide;
    uint8_t previous;
} text_frame;

// What matters in the text is ASCII. Returns whether more is wanted.
static bool add_byte(text_frame *text, uint8_t last) {
    const uint32_t at = text->byte_count++, start = text->tag.is_comment ? 4 : 1;
    if (at == 0)
        text->is_wide = last == 1 || last == 2;
    const uint32_t first = text->is_wide ? text->previous : last, character = first | last;
    text->previous = last;
    const bool is_order_mark =
        text->is_wide ? first + last == 0xFF + 0xFE : first == 0xEF || first == 0xBB || first == 0xBF;
    if (at < start || (text->is_wide && (at - start) % 2 == 0) || is_order_mark)
        return true;
    return bell_tag_add(&text->tag,
                        (char)(character < 0x80 && (!text->is_wide || !first || !last) ? character : '?'));
}

static bool read_plain(id3_stream frame, text_frame *text) {
    for (uint8_t byte; take(&frame, &byte, 1) && add_byte(text, byte);)
        continue;
    return true;
}

#if BELL_WITH_SOFA // Which brings zlib.
// Returns whether all that was wanted could be read. No text shrinks to a 256th, so a frame cannot waste
// time.
static bool read_compressed(id3_stream frame, text_frame *text) {
    uint8_t in[256], out[256];
    z_stream stream = {0};
    int status = inflateInit(&stream);
    while (status == Z_OK && stream.total_out / 256 <= stream.total_in) {
        if (stream.avail_in == 0) {
            stream.next_in = in;
            stream.avail_in = take(&frame, in, sizeof in);
        }
        stream.next_out = out;
        stream.avail_out = sizeof out;
        status = inflate(&stream, Z_NO_FLUSH);
        for (const uint8_t *byte = out; byte < stream.next_out; byte++)
            if (!add_byte(text, *byte))
                status = Z_STREAM_END;
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END;
}
#else
static bool read_compressed(id3_stream frame, text_frame *text) {
    (void)frame;
    (void)text;
    return false;
}
#endif

// A frame's flags can say that it is compressed or encrypted, and that a group or a length comes first.
static void read_text(id3_stream frame, uint32_t version, uint32_t flags, bool is_comment, tag_values *tags) {
    const bool is_compressed = flags & (version == 4 ? 0x08 : 0x80),
               is_encrypted = flags & (version == 4 ? 0x04 : 0x40);
    const bool has_group = flags & (version == 4 ? 0x40 : 0x20),
               has_length = version == 4 ? flags & 0x01 : is_compressed;
    text_frame text = {.tag = {.tags = tags, .is_comment = is_comment}};
    take(&frame, NULL, has_group + 4U * has_length);
    if (!is_encrypted && (is_compressed ? read_compressed(frame, &text) : read_plain(frame, &text)))
        bell_tag_end(&text.tag);
    else
        tags->has_unread_tag = true;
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
        frame.is_unsynchronised |= version == 4 && (flags & 0x02 || tag_flags & UNSYNCHRONISED);
        read_text(frame, version, flags, is_comment, tags);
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

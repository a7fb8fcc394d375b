// Finds the pages of an Ogg file, and joins one stream's pages into packets.
#include "asset/codecs/ogg_pages.h"

#include "asset/codecs/facts.h"
#include "asset/codecs/tags.h"

#include <string.h>

enum {
    HEADER_BYTES = 27,
    CHECKSUM_AT = 22,
    FULL_SEGMENT = 255,
    MAX_PACKET_BYTES = 4 << 20, // Twice the largest frame of FLAC.
};

void bell_ogg_stream_init(ogg_stream *stream, file_decoder *decoder) {
    stream->decoder = decoder;
    for (uint32_t byte = 0; byte < BELL_COUNT_OF(stream->checksum_table); byte++) {
        uint32_t sum = byte << 24;
        for (int bit = 0; bit < 8; bit++)
            sum = sum << 1 ^ (sum >> 31 ? 0x04C11DB7 : 0);
        stream->checksum_table[byte] = sum;
    }
}

static bool checksum_is_right(const ogg_stream *stream, const uint8_t *bytes, size_t byte_count) {
    uint32_t sum = 0;
    for (size_t i = 0; i < byte_count; i++)
        sum = sum << 8 ^ stream->checksum_table[sum >> 24 ^ (i - CHECKSUM_AT < 4 ? 0 : bytes[i])];
    return sum == bell_little(bytes + CHECKSUM_AT, 4);
}

static bool read_page(ogg_stream *stream, uint64_t offset, page_header *page) {
    byte_reader *reader = &stream->decoder->reader;
    const uint8_t *bytes = bell_peek(reader, offset, HEADER_BYTES);
    if (!bytes || memcmp(bytes, "OggS\0", 5) != 0)
        return false;
    const uint32_t segment_count = bytes[HEADER_BYTES - 1];
    size_t byte_count = HEADER_BYTES + segment_count;
    bytes = bell_peek(reader, offset, byte_count);
    for (uint32_t i = 0; bytes && i < segment_count; i++)
        byte_count += bytes[HEADER_BYTES + i];
    bytes = bell_peek(reader, offset, byte_count);
    if (!bytes || !checksum_is_right(stream, bytes, byte_count))
        return false;
    const uint64_t granule = bell_number(bytes + 6, 8, false);
    *page = (page_header){
        .offset = offset,
        .body = offset + HEADER_BYTES + segment_count,
        .end = offset + byte_count,
        .granule = granule < INT64_MAX / 2 ? (int64_t)granule : BELL_NO_GRANULE,
        .serial = bell_little(bytes + 14, 4),
        .sequence = bell_little(bytes + 18, 4),
        .segment_count = segment_count,
        .is_continued = bytes[5] & 1,
        .is_first = bytes[5] & 2,
        .is_last = bytes[5] & 4,
    };
    memcpy(page->segment_bytes, bytes + HEADER_BYTES, segment_count);
    return true;
}

bool bell_ogg_find_page(ogg_stream *stream, uint64_t offset, uint64_t end, page_header *page) {
    for (; (offset = bell_find_byte(&stream->decoder->reader, offset, end, 'O')) < end; offset++)
        if (read_page(stream, offset, page))
            return true;
    return false;
}

void bell_ogg_jump(ogg_stream *stream, uint64_t offset) {
    ogg_cursor *cursor = &stream->cursor;
    *cursor = (ogg_cursor){.serial = cursor->serial, .end = cursor->end, .page.end = offset};
}

// Makes sure that the cursor's page has a segment left.
static bool turn_page(ogg_stream *stream) {
    ogg_cursor *cursor = &stream->cursor;
    page_header page = {.end = cursor->page.end};
    while (cursor->next_segment == cursor->page.segment_count) {
        if (!bell_ogg_find_page(stream, page.end, cursor->end, &page))
            return false;
        if (page.serial != cursor->serial)
            continue;
        const bool has_jumped = cursor->page.body == 0;
        // The stream starts again, so the search for the end of its link passed over a join.
        if (page.is_first && !has_jumped) {
            (void)BELL_FAIL_JOINED(&stream->decoder->reader.failure);
            return false;
        }
        cursor->has_lost_pages |= !has_jumped && page.sequence != cursor->page.sequence + 1;
        cursor->page = page;
        cursor->next_segment = 0;
        cursor->next_byte = page.body;
    }
    return true;
}

static void start_segment(ogg_cursor *cursor) {
    cursor->bytes_left = cursor->page.segment_bytes[cursor->next_segment++];
    cursor->packet_goes_on = cursor->bytes_left == FULL_SEGMENT;
}

static bool packet_has_bytes(ogg_stream *stream) {
    ogg_cursor *cursor = &stream->cursor;
    if (cursor->bytes_left == 0 && cursor->packet_goes_on &&
        (cursor->next_segment < cursor->page.segment_count || turn_page(stream)))
        start_segment(cursor);
    return cursor->bytes_left > 0;
}

// A byte_run over the rest of the packet.
static size_t take(void *user, void *bytes, size_t byte_count) {
    ogg_stream *stream = user;
    ogg_cursor *cursor = &stream->cursor;
    size_t done = 0;
    while (done < byte_count && packet_has_bytes(stream)) {
        const uint32_t count = (uint32_t)bell_min64(cursor->bytes_left, byte_count - done);
        const uint8_t *part = bell_peek(&stream->decoder->reader, cursor->next_byte, count);
        if (!part)
            break;
        if (bytes)
            memcpy((uint8_t *)bytes + done, part, count);
        cursor->next_byte += count;
        cursor->bytes_left -= count;
        done += count;
    }
    return done;
}

// Returns whether the file held all of the packet.
static bool finish_packet(ogg_stream *stream) {
    take(stream, NULL, SIZE_MAX);
    return !stream->cursor.packet_goes_on && stream->decoder->reader.failure.code == BELL_OK;
}

static bool start_packet(ogg_stream *stream) {
    ogg_cursor *cursor = &stream->cursor;
    while (finish_packet(stream) &&
           (cursor->next_segment < cursor->page.segment_count || turn_page(stream))) {
        const bool is_tail = cursor->next_segment == 0 && cursor->page.is_continued;
        start_segment(cursor);
        if (!is_tail)
            return true;
    }
    return false;
}

bool bell_ogg_read_packet(ogg_stream *stream) {
    file_decoder *decoder = stream->decoder;
    stream->packet.count = 0;
    if (!start_packet(stream))
        return false;
    do {
        const uint32_t count = stream->packet.count;
        if (!BELL_RESERVE(&decoder->allocator, stream->packet, count + FULL_SEGMENT)) {
            (void)BELL_FAIL_MEMORY(&decoder->reader.failure, "an Ogg packet");
            return false;
        }
        stream->packet.count += (uint32_t)take(stream, stream->packet.items + count, FULL_SEGMENT);
    } while (stream->packet.count < MAX_PACKET_BYTES && decoder->reader.failure.code == BELL_OK &&
             packet_has_bytes(stream));
    return finish_packet(stream);
}

int64_t bell_ogg_packet_granule(const ogg_stream *stream) {
    const page_header *page = &stream->cursor.page;
    for (uint32_t i = stream->cursor.next_segment; i < page->segment_count; i++)
        if (page->segment_bytes[i] < FULL_SEGMENT)
            return BELL_NO_GRANULE;
    return page->granule;
}

static bell_result check_header(ogg_stream *stream, bool is_whole) {
    if (stream->cursor.has_lost_pages)
        return BELL_FAIL_DAMAGED(stream->decoder, "Ogg", "a page is missing or fails its checksum");
    return is_whole ? BELL_OK : BELL_FAIL_TRUNCATED(stream->decoder, "Ogg");
}

bell_result bell_ogg_read_header(ogg_stream *stream) {
    return check_header(stream, bell_ogg_read_packet(stream));
}

bell_result bell_ogg_read_comments(ogg_stream *stream, size_t lead_bytes, bool wants_tags) {
    BELL_TRY(check_header(stream, start_packet(stream)));
    take(stream, NULL, lead_bytes);
    if (wants_tags)
        BELL_TRY(bell_comments_read(stream->decoder, (byte_run){take, stream}));
    return check_header(stream, finish_packet(stream));
}

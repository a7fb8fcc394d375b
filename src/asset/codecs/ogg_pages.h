// Finds the pages of an Ogg file, and joins one stream's pages into packets.
#ifndef BELL_ASSET_CODECS_OGG_PAGES_H
#define BELL_ASSET_CODECS_OGG_PAGES_H

#include "asset/codecs/codec.h"

/// The granule of a page on which no packet ends.
#define BELL_NO_GRANULE (-1)

typedef struct page_header {
    uint64_t offset, body, end;
    int64_t granule; ///< The stream's clock after the last packet that ends here.
    uint32_t serial, sequence, segment_count;
    bool is_continued, is_first, is_last;
    uint8_t segment_bytes[255];
} page_header;

/// A place in a stream. It may be copied, and copied back to return there.
typedef struct ogg_cursor {
    uint32_t serial;
    uint64_t end;
    page_header page;
    uint32_t next_segment, bytes_left; ///< The bytes left are those of the segment before the next.
    uint64_t next_byte;
    bool packet_goes_on;
    bool has_lost_pages; ///< Stays set until the next jump.
} ogg_cursor;

typedef struct ogg_stream {
    file_decoder *decoder;
    ogg_cursor cursor;
    BELL_ARRAY(uint8_t) packet;
    uint32_t checksum_table[256];
} ogg_stream;

void bell_ogg_stream_init(ogg_stream *stream, file_decoder *decoder);

/// Finds the first undamaged page, of any stream, that starts from `offset` up to `end`.
bool bell_ogg_find_page(ogg_stream *stream, uint64_t offset, uint64_t end, page_header *page);

/// Moves the cursor to the first packet that starts on a page from `offset` on.
void bell_ogg_jump(ogg_stream *stream, uint64_t offset);

/// Reads the next packet into `packet`, or returns false at the end. The packet is corrupt if pages were
/// lost.
bool bell_ogg_read_packet(ogg_stream *stream);

/// The stream's clock after the packet just read, or BELL_NO_GRANULE if the file does not give it.
int64_t bell_ogg_packet_granule(const ogg_stream *stream);

/// Reads a packet that the file cannot do without.
bell_result bell_ogg_read_header(ogg_stream *stream);

/// Reads past a packet of comments, which start after `lead_bytes`, without holding it in memory.
bell_result bell_ogg_read_comments(ogg_stream *stream, size_t lead_bytes, bool wants_tags);

#endif

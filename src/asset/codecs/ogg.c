// The timeline of an Ogg file: its chain of links (streams that follow one another), their exact lengths, and
// seeking.
//
// Packets are placed by adding up their lengths. A page's granule position gives a known time to count from,
// at the start, after a seek and after damage.
#include "asset/codecs/facts.h"
#include "asset/codecs/ogg_mapping.h"
#include "asset/codecs/tags.h"

typedef struct ogg_link {
    const ogg_mapping *mapping;
    uint32_t serial;
    uint64_t offset, end;
    int64_t origin; // The clock at its first frame.
    uint64_t first_frame, frame_count;
    // Its granule positions disagree with the packets' lengths, as in a file remuxed from WebM, so a seek
    // must count from the start.
    bool has_bad_granules;
} ogg_link;

typedef struct ogg_codec {
    ogg_stream stream;
    BELL_ARRAY(ogg_link) links;
    // The open link and its codec.
    uint32_t link_index, lead_frames;
    const ogg_mapping *mapping;
    void *state;
    ogg_cursor start; // Just after the headers.
    int64_t start_clock;
    int64_t clock;       // At the end of the last packet read.
    int64_t decode_from; // Packets that end by then are only counted.
} ogg_codec;

static uint32_t measure_packet(ogg_codec *self) {
    return self->mapping->measure(self->state, self->stream.packet.items, self->stream.packet.count);
}

// Sets the clock for the cursor by counting back from the next granule. Returns false if there is none, or if
// it is the last, which may leave out the end of its packet.
static bool find_clock(ogg_codec *self) {
    ogg_stream *stream = &self->stream;
    ogg_cursor start = stream->cursor;
    int64_t counted = 0, granule = BELL_NO_GRANULE;
    self->mapping->restart(self->state);
    while (granule == BELL_NO_GRANULE && bell_ogg_read_packet(stream)) {
        if (stream->cursor.has_lost_pages) {
            bell_ogg_jump(stream, stream->cursor.page.offset);
            self->mapping->restart(self->state);
            start = stream->cursor;
            counted = 0;
        } else {
            counted += measure_packet(self);
            granule = bell_ogg_packet_granule(stream);
        }
    }
    const bool is_sure = granule != BELL_NO_GRANULE && !stream->cursor.page.is_last;
    if (granule != BELL_NO_GRANULE)
        self->clock = is_sure || granule > counted ? granule - counted : 0;
    stream->cursor = start;
    self->mapping->restart(self->state);
    return is_sure;
}

static bool jump(ogg_codec *self, uint64_t offset) {
    bell_ogg_jump(&self->stream, offset);
    return find_clock(self);
}

static void rewind_link(ogg_codec *self) {
    self->stream.cursor = self->start;
    self->clock = self->start_clock;
    self->mapping->restart(self->state);
}

// Reads the next packet and moves the clock to its end.
static bool step(ogg_codec *self) {
    ogg_stream *stream = &self->stream;
    for (;;) {
        if (!bell_ogg_read_packet(stream))
            return false;
        if (!stream->cursor.has_lost_pages)
            break;
        jump(self, stream->cursor.page.offset);
    }
    self->clock += measure_packet(self);
    const int64_t granule = bell_ogg_packet_granule(stream);
    if (granule != BELL_NO_GRANULE && granule != self->clock && !stream->cursor.page.is_last)
        self->links.items[self->link_index].has_bad_granules = true;
    return true;
}

static void close_link(ogg_codec *self) {
    if (self->state && self->mapping->close)
        self->mapping->close(self->state);
    bell_free(&self->stream.decoder->allocator, self->state);
    self->state = NULL;
    self->link_index = UINT32_MAX;
}

static bell_result open_link(ogg_codec *self, uint32_t index, bool wants_tags) {
    file_decoder *decoder = self->stream.decoder;
    const ogg_link *link = &self->links.items[index];
    close_link(self);
    self->mapping = link->mapping;
    self->state = bell_allocate_zeroed(&decoder->allocator, 1, self->mapping->state_bytes);
    if (!self->state)
        return BELL_FAIL_MEMORY(&decoder->error, "a decoder");
    self->stream.cursor = (ogg_cursor){.serial = link->serial, .end = link->end, .page.end = link->offset};
    self->lead_frames = 0;
    BELL_TRY(self->mapping->open(self->state, &self->stream, wants_tags, &self->lead_frames));
    self->clock = 0;
    find_clock(self);
    self->start = self->stream.cursor;
    self->start_clock = self->clock;
    self->decode_from = INT64_MIN;
    BELL_TRY(decoder->reader.failure.code);
    self->link_index = index;
    return BELL_OK;
}

// The offset of a page shortly before the clock reaches `goal`, or 0 if the link's start is as good.
static uint64_t bisect(ogg_codec *self, const ogg_link *link, int64_t goal) {
    uint64_t best = 0, low = self->start.page.end, high = goal > link->origin ? link->end : 0;
    while (low + BELL_FETCH_BYTES < high) {
        const uint64_t middle = low + (high - low) / 2;
        page_header page = {.end = middle};
        bool found;
        do
            found = bell_ogg_find_page(&self->stream, page.end, high, &page);
        while (found && (page.serial != link->serial || page.granule == BELL_NO_GRANULE));
        if (found && page.granule <= goal)
            best = low = page.offset;
        else
            high = middle;
    }
    return best;
}

static bell_result seek_ogg(void *codec, uint32_t frame) {
    ogg_codec *self = codec;
    uint32_t index = 0;
    while (index + 1 < self->links.count && self->links.items[index + 1].first_frame <= frame)
        index++;
    if (index != self->link_index)
        BELL_TRY(open_link(self, index, false));
    const ogg_link *link = &self->links.items[index];
    self->decode_from =
        link->origin + (int64_t)(frame - link->first_frame) - self->mapping->pre_roll_frames(self->state);
    const uint64_t offset = link->has_bad_granules ? 0 : bisect(self, link, self->decode_from);
    if (!offset || !jump(self, offset) || self->clock > self->decode_from)
        rewind_link(self);
    return BELL_OK;
}

// Sets the position of a span that ends at the clock, and cuts off what lies outside the link.
static void place(const ogg_codec *self, decoded_span *span) {
    const ogg_link *link = &self->links.items[self->link_index];
    const int64_t first_frame = (int64_t)link->first_frame;
    span->first_frame = first_frame + self->clock - link->origin - span->frame_count;
    bell_span_trim(span, self->stream.decoder->facts.channel_count, first_frame,
                   first_frame + (int64_t)link->frame_count);
}

static bell_result next_ogg(void *codec, decoded_span *span) {
    ogg_codec *self = codec;
    while (span->frame_count == 0) {
        if (!step(self)) {
            if (self->link_index + 1 == self->links.count)
                break;
            BELL_TRY(open_link(self, self->link_index + 1, false));
        } else if (self->clock > self->decode_from) {
            self->mapping->decode(self->state, self->stream.packet.items, self->stream.packet.count, span);
            place(self, span);
        }
    }
    return BELL_OK;
}

static void close_ogg(void *codec) {
    ogg_codec *self = codec;
    close_link(self);
    bell_free(&self->stream.decoder->allocator, self->stream.packet.items);
    bell_free(&self->stream.decoder->allocator, self->links.items);
}

// A link opens with the first page of each of its streams, which may include video.
static bell_result choose_stream(ogg_codec *self, uint64_t offset, ogg_link *link) {
    static const struct {
        const char *signature;
        const ogg_mapping *mapping;
    } known[] = {{"\1vorbis", &bell_vorbis_mapping},
                 {"OpusHead", &bell_opus_mapping},
                 {"\177FLAC", &bell_flac_mapping}};
    file_decoder *decoder = self->stream.decoder;
    const char *other = NULL;
    page_header page = {.end = offset};
    while (bell_ogg_find_page(&self->stream, page.end, decoder->reader.end, &page)) {
        if (!page.is_first && !other)
            return BELL_FAIL_DAMAGED(decoder, "Ogg", "its first page is missing or fails its checksum");
        if (!page.is_first)
            return BELL_FAIL(&decoder->error, BELL_ERROR_UNSUPPORTED, BELL_HINT_CONVERT,
                             "unsupported format: an Ogg file that holds %s", other);
        for (size_t i = 0; i < BELL_COUNT_OF(known); i++)
            if (bell_peek_is(&decoder->reader, page.body, known[i].signature)) {
                *link = (ogg_link){.mapping = known[i].mapping,
                                   .serial = page.serial,
                                   .offset = page.offset,
                                   .end = decoder->reader.end};
                return BELL_OK;
            }
        other = bell_peek_is(&decoder->reader, page.body, "Speex") ? "Speex" : "no Vorbis, Opus or FLAC";
    }
    return BELL_FAIL_TRUNCATED(decoder, "Ogg");
}

// Whether `page` looks to be in the same link as `known`. Joined files may share a serial, but then the page
// numbers and the clock start again, and so seem to fall or to crawl.
static bool is_same_link(uint64_t audio_offset, int64_t start_clock, const page_header *known,
                         const page_header *page) {
    const double pace_before = (double)(known->granule - start_clock) / (double)(known->end - audio_offset);
    const double pace = (double)(page->granule - known->granule) / (double)(page->end - known->end);
    return page->serial == known->serial && page->sequence > known->sequence && pace > pace_before / 2;
}

// Finds where a link ends. It leaps ahead in strides that double, and goes page by page at the start, at the
// end, and wherever a leap may have crossed a join.
static uint64_t find_link_end(ogg_codec *self, const ogg_link *link) {
    page_header known = self->start.page, page;
    known.end = bell_max64(known.end, link->offset);
    const uint64_t audio_offset = known.end;
    for (uint64_t walk_end = audio_offset + BELL_FETCH_BYTES;;) {
        if (known.end >= walk_end && known.end + 2 * BELL_PEEK_BYTES < link->end &&
            known.serial == link->serial && known.granule != BELL_NO_GRANULE) {
            page.end = walk_end = bell_min64(2 * known.end - audio_offset, link->end - BELL_PEEK_BYTES);
            bool is_found;
            do
                is_found = bell_ogg_find_page(&self->stream, page.end, link->end, &page);
            while (is_found && page.granule == BELL_NO_GRANULE);
            if (is_found && is_same_link(audio_offset, self->start_clock, &known, &page)) {
                known = page;
                continue;
            }
        }
        if (!bell_ogg_find_page(&self->stream, known.end, link->end, &known))
            return link->end;
        if (known.is_first)
            return known.offset;
    }
}

// Moves to a place near the end of the link where the clock is known.
static void approach_end(ogg_codec *self, const ogg_link *link) {
    for (uint64_t back = BELL_FETCH_BYTES; self->start.page.end + back < link->end; back *= 2)
        if (jump(self, link->end - back))
            return;
    rewind_link(self);
}

// Measures a link's length. The last granule position may cut into its own page, and no further.
static void measure_link(ogg_codec *self, ogg_link *link) {
    const page_header *page = &self->stream.cursor.page;
    const uint64_t opening_end = self->start.page.end + BELL_FETCH_BYTES;
    while (page->end < opening_end && step(self))
        continue;
    if (!link->has_bad_granules && page->end >= opening_end)
        approach_end(self, link);
    int64_t granule_before = 0;
    for (int64_t granule = page->granule; step(self); granule = page->granule)
        granule_before = page->is_last && granule == page->granule ? granule_before : granule;
    const bool trims =
        page->granule != BELL_NO_GRANULE && page->granule >= granule_before && page->granule < self->clock;
    const int64_t end = trims ? page->granule : self->clock;
    link->origin = (self->start_clock > 0 ? self->start_clock : 0) + self->lead_frames;
    link->frame_count = end > link->origin ? (uint64_t)(end - link->origin) : 0;
    if (!page->is_last)
        bell_facts_warn(self->stream.decoder, FLAW_TRUNCATED);
}

static bell_result add_link(ogg_codec *self, uint64_t offset) {
    file_decoder *decoder = self->stream.decoder;
    const uint32_t index = self->links.count;
    if (!BELL_RESERVE(&decoder->allocator, self->links, index + 1))
        return BELL_FAIL_MEMORY(&decoder->error, "a decoder");
    ogg_link *link = &self->links.items[index];
    BELL_TRY(choose_stream(self, offset, link));
    BELL_TRY(open_link(self, index, index == 0));
    if (link->mapping != &bell_flac_mapping)
        bell_facts_add_depth(decoder, DEPTH_LOSSY);
    link->end = self->start.end = self->stream.cursor.end = find_link_end(self, link);
    link->first_frame = decoder->facts.frame_count;
    measure_link(self, link);
    self->links.count++;
    return bell_facts_set_length(decoder, link->first_frame + link->frame_count, 0);
}

// The cursor is on the last page of the audio, which pages of other streams may follow.
static bell_result check_rest(ogg_codec *self) {
    file_decoder *decoder = self->stream.decoder;
    page_header page = self->stream.cursor.page;
    if (!page.is_last)
        return BELL_OK;
    while (bell_ogg_find_page(&self->stream, page.end, decoder->reader.end, &page))
        continue;
    const uint64_t end = bell_tags_read_trailing(decoder, page.end);
    // What is left of a page is the start of a link that was cut off.
    if (!bell_peek_is(&decoder->reader, page.end, "OggS"))
        return bell_check_rest(decoder, page.end, end);
    bell_facts_warn(decoder, FLAW_TRUNCATED);
    return BELL_OK;
}

bell_result bell_ogg_open(file_decoder *decoder, uint64_t offset) {
    static const codec_methods methods = {seek_ogg, next_ogg, close_ogg, .searches = true};
    ogg_codec *self = bell_codec_attach(decoder, &methods, sizeof *self);
    if (!self)
        return BELL_FAIL_MEMORY(&decoder->error, "a decoder");
    bell_ogg_stream_init(&self->stream, decoder);
    bell_result result = add_link(self, offset);
    while (result == BELL_OK && (offset = self->links.items[self->links.count - 1].end) < decoder->reader.end)
        result = add_link(self, offset);
    if (result == BELL_OK)
        return check_rest(self);
    if (result != BELL_ERROR_FORMAT || self->links.count == 0)
        return result;
    bell_facts_warn(decoder, FLAW_TRUNCATED);
    return BELL_OK;
}

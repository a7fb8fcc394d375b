// Compressed formats, which the browser decodes. Their headers are read here, because it would not tell their
// rate or their loop points. This stands in for ogg.c, flac.c and mp3.c.
#include "asset/codecs/facts.h"
#include "asset/codecs/mpeg_frames.h"
#include "asset/codecs/ogg_pages.h"
#include "asset/codecs/tags.h"
#include "base/sha256.h"
#include "host/wasm/export.h"

#include <string.h>

enum {
    SPAN_FRAMES = 8192,
    // For a format whose header is not read here. The browser resamples to it.
    DEFAULT_RATE = 48000,
};

typedef struct decoded_audio {
    uint32_t id, channel_count, frame_count;
} decoded_audio;

/// Like a file read (see sources.c), it fails until the page has the answer, and is then called again. The
/// digest identifies the bytes.
BELL_IMPORT(decode_audio)
bell_result bell_page_decode_audio(const void *bytes, size_t byte_count, const sha256_digest *digest,
                                   uint32_t rate, decoded_audio *audio, bell_error *error);

BELL_IMPORT(read_audio)
void bell_page_read_audio(uint32_t id, uint32_t channel, uint32_t first_frame, uint32_t frame_count,
                          float *samples);

typedef struct page_codec {
    decoded_audio audio;
    uint32_t next_frame;
    float samples[];
} page_codec;

static bell_result seek(void *codec, uint32_t frame) {
    ((page_codec *)codec)->next_frame = frame;
    return BELL_OK;
}

static bell_result next(void *codec, decoded_span *span) {
    page_codec *self = codec;
    span->first_frame = self->next_frame;
    span->frame_count = bell_min32(SPAN_FRAMES, self->audio.frame_count - self->next_frame);
    span->stride = 1;
    for (uint32_t c = 0; c < self->audio.channel_count; c++) {
        float *samples = self->samples + c * SPAN_FRAMES;
        bell_page_read_audio(self->audio.id, c, self->next_frame, span->frame_count, samples);
        span->channels[c] = samples;
    }
    self->next_frame += span->frame_count;
    return BELL_OK;
}

static void close_codec(void *codec) {
    (void)codec;
}

// Chromium can cut a Vorbis file's end too short. So the last page is made to claim more than it holds, and
// the cut is made here.
static void overstate_length(uint8_t *page, size_t byte_count, int64_t granule) {
    granule += SPAN_FRAMES;
    uint32_t checksum = 0;
    memcpy(page + 6, &granule, sizeof granule);
    memcpy(page + 22, &checksum, sizeof checksum);
    for (size_t i = 0; i < byte_count; i++) {
        checksum ^= (uint32_t)page[i] << 24;
        for (int bit = 0; bit < 8; bit++)
            checksum = checksum << 1 ^ (checksum >> 31) * 0x04C11DB7;
    }
    memcpy(page + 22, &checksum, sizeof checksum);
}

static bell_result ask_browser(file_decoder *decoder, uint32_t rate, const page_header *last,
                               decoded_audio *audio) {
    byte_source *source = decoder->reader.source;
    const size_t byte_count = (size_t)source->byte_count;
    void *bytes = byte_count == source->byte_count ? bell_allocate(&decoder->allocator, byte_count) : NULL;
    if (!bytes)
        return BELL_FAIL_MEMORY(&decoder->error, "the file");
    bell_result result = source->read(source, 0, bytes, byte_count, &decoder->error);
    if (result == BELL_OK && last)
        overstate_length((uint8_t *)bytes + last->offset, (size_t)(last->end - last->offset), last->granule);
    if (result == BELL_OK) {
        const sha256_digest digest = bell_sha256(bytes, byte_count);
        result = bell_page_decode_audio(bytes, byte_count, &digest, rate, audio, &decoder->error);
    }
    bell_free(&decoder->allocator, bytes);
    return result;
}

// `last` is the page that ends a Vorbis file, or NULL.
static bell_result attach(file_decoder *decoder, const char *format, uint32_t rate, const page_header *last) {
    static const codec_methods methods = {seek, next, close_codec};
    decoded_audio audio;
    BELL_TRY(ask_browser(decoder, rate, last, &audio));
    if (last)
        audio.frame_count = (uint32_t)bell_min64(audio.frame_count, (uint64_t)last->granule);
    decoder->facts.rate = decoder->facts.channel_count = 0;
    decoder->facts.format = NULL;
    BELL_TRY(bell_facts_set_format(decoder, format, rate, audio.channel_count));
    page_codec *self = bell_codec_attach(decoder, &methods,
                                         sizeof *self + sizeof(float) * SPAN_FRAMES * audio.channel_count);
    if (!self)
        return BELL_FAIL_MEMORY(&decoder->error, "a decoder");
    self->audio = audio;
    return bell_facts_set_length(decoder, audio.frame_count, 0);
}

// The stream info has 20 bits of rate and then 3 of channels, at its tenth byte.
static bell_result set_flac_format(file_decoder *decoder, const uint8_t *stream_info) {
    const uint32_t bits = bell_big(stream_info + 10, 3);
    return bell_facts_set_format(decoder, "flac", bits >> 4, (bits >> 1 & 7) + 1);
}

static bell_result read_ogg_headers(ogg_stream *stream, uint64_t offset) {
    file_decoder *decoder = stream->decoder;
    page_header first;
    if (!bell_ogg_find_page(stream, offset, decoder->reader.end, &first))
        return BELL_FAIL_TRUNCATED(decoder, "Ogg");
    stream->cursor = (ogg_cursor){.serial = first.serial, .end = decoder->reader.end, .page.end = offset};
    BELL_TRY(bell_ogg_read_header(stream));
    const uint8_t *header = stream->packet.items;
    const uint32_t header_bytes = stream->packet.count;
    if (header_bytes >= 30 && memcmp(header, "\1vorbis", 7) == 0) {
        BELL_TRY(bell_facts_set_format(decoder, "vorbis", bell_little(header + 12, 4), header[11]));
        return bell_ogg_read_comments(stream, 7, true);
    }
    if (header_bytes >= 19 && memcmp(header, "OpusHead", 8) == 0) {
        BELL_TRY(bell_facts_set_format(decoder, "opus", 48000, header[9]));
        return bell_ogg_read_comments(stream, 8, true);
    }
    if (header_bytes >= 51 && memcmp(header, "\177FLAC", 5) == 0) {
        BELL_TRY(set_flac_format(decoder, header + 17));
        return bell_ogg_read_comments(stream, 4, true);
    }
    return BELL_FAIL(&decoder->error, BELL_ERROR_UNSUPPORTED, BELL_HINT_CONVERT,
                     "the Ogg file does not start with Vorbis, Opus or FLAC");
}

bell_result bell_ogg_open(file_decoder *decoder, uint64_t offset) {
    ogg_stream stream = {0};
    bell_ogg_stream_init(&stream, decoder);
    const bell_result result = read_ogg_headers(&stream, offset);
    bell_free(&decoder->allocator, stream.packet.items);
    BELL_TRY(result);
    const uint64_t end = decoder->reader.end;
    page_header last = {.end = end - bell_min64(end, BELL_PEEK_BYTES)};
    for (page_header page; bell_ogg_find_page(&stream, last.end, end, &page);)
        last = page;
    const bool ends_vorbis = last.is_last && last.granule > 0 && last.granule <= BELL_MAX_CLIP_FRAMES &&
                             last.serial == stream.cursor.serial &&
                             strcmp(decoder->facts.format, "vorbis") == 0;
    return attach(decoder, decoder->facts.format, decoder->facts.rate, ends_vorbis ? &last : NULL);
}

typedef struct flac_block {
    byte_reader *reader;
    uint64_t offset, end;
} flac_block;

// A byte_run over a block of metadata.
static size_t take(void *user, void *bytes, size_t byte_count) {
    flac_block *block = user;
    const size_t count = (size_t)bell_min64(byte_count, block->end - block->offset);
    const uint8_t *from = bytes ? bell_peek(block->reader, block->offset, count) : NULL;
    if (from)
        memcpy(bytes, from, count);
    block->offset += count;
    return from || !bytes ? count : 0;
}

bell_result bell_flac_open(file_decoder *decoder, uint64_t offset) {
    flac_block block = {.reader = &decoder->reader, .end = offset + 4};
    const uint8_t *stream_info = bell_peek(block.reader, offset + 8, 34);
    if (!stream_info)
        return BELL_FAIL_TRUNCATED(decoder, "FLAC");
    BELL_TRY(set_flac_format(decoder, stream_info));
    for (uint8_t kind = 0; kind < 0x80;) {
        const uint8_t *header = bell_peek(block.reader, block.end, 4);
        if (!header)
            return BELL_FAIL_TRUNCATED(decoder, "FLAC");
        kind = header[0];
        block.offset = block.end + 4;
        block.end = block.offset + bell_big(header + 1, 3);
        if (kind % 0x80 == 4)
            BELL_TRY(bell_comments_read(decoder, (byte_run){take, &block}));
    }
    return attach(decoder, "flac", decoder->facts.rate, NULL);
}

bell_result bell_mp3_open(file_decoder *decoder, uint64_t offset, uint64_t end) {
    mpeg_frame first;
    if (!bell_mpeg_first_frame(&decoder->reader, offset, end, &first))
        return BELL_FAIL_NO_AUDIO(decoder, "no MP3 frame was found");
    return attach(decoder, "mp3", first.rate, NULL);
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names
bell_result __real_bell_open_by_content(file_decoder *decoder);
bell_result __wrap_bell_open_by_content(file_decoder *decoder);

// Browsers also decode some formats that the native build refuses.
bell_result __wrap_bell_open_by_content(file_decoder *decoder) {
    byte_reader *reader = &decoder->reader;
    if (bell_peek_is(reader, 4, "ftyp"))
        return attach(decoder, "mp4", DEFAULT_RATE, NULL);
    if (bell_peek_is(reader, 0, "\x1A\x45\xDF\xA3"))
        return attach(decoder, "webm", DEFAULT_RATE, NULL);
    return __real_bell_open_by_content(decoder);
}
// NOLINTEND(bugprone-reserved-identifier)

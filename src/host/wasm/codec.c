// Compressed formats, which the browser decodes. Their headers are read here, because it would not tell their
// rate or their loop points. This stands in for ogg.c, flac.c and mp3.c.
#include "host/wasm/codec.h"

#include "asset/codecs/facts.h"
#include "asset/codecs/flac_file.h"
#include "asset/codecs/mpeg_timeline.h"
#include "asset/codecs/ogg_pages.h"
#include "asset/codecs/tags.h"
#include "base/sha256.h"
#include "host/wasm/export.h"

#include <string.h>

enum {
    SPAN_FRAMES = 8192,
    MAX_TRIM_FRAMES = 4608, // Browsers differ in what they trim from the ends of a whole file.
    // For a format whose header is not read here. The browser resamples to it.
    DEFAULT_RATE = 48000,
};

typedef struct decoded_audio {
    uint32_t id, channel_count, frame_count;
} decoded_audio;

typedef struct frame_range {
    uint32_t first, count;
} frame_range;

/// What the browser is asked to decode.
typedef struct page_job {
    const char *format;
    uint32_t rate;
    uint64_t offset;         ///< Where the bytes to decode start.
    const page_header *last; ///< The page that ends a Vorbis file, or NULL.
    mpeg_timeline *frames; ///< If it is not NULL, the browser gets only the frames, and no header to trim by.
    const frame_range *kept; ///< NULL for all that it gives.
    uint32_t kept_count;
    /// What the file's structure shows, or 0. Browsers stop without a word where a file is joined or damaged.
    uint64_t frame_count;
    bool is_joined;
} page_job;

/// Like a file read (see sources.c), it fails until the page has the answer, and is then called again. The
/// digest identifies the bytes.
BELL_IMPORT(decode_audio)
bell_result bell_page_decode_audio(const void *bytes, size_t byte_count, const sha256_digest *digest,
                                   uint32_t rate, bool has_16_bits, const frame_range *kept,
                                   uint32_t kept_count, decoded_audio *audio, bell_error *error);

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

int32_t bell_page_audio_of(const file_decoder *decoder) {
    return decoder->methods->next == next ? (int32_t)((const page_codec *)decoder->codec)->audio.id : -1;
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

// Moves the frames to the start of the file's bytes, and returns how many bytes they take.
static size_t gather_frames(mpeg_timeline *timeline, uint8_t *bytes) {
    size_t byte_count = 0;
    bell_mpeg_go_to(timeline, 0);
    for (mpeg_frame frame; bell_mpeg_step(timeline, &frame); byte_count += frame.byte_count)
        memmove(bytes + byte_count, bytes + frame.offset, frame.byte_count);
    return byte_count;
}

static bell_result ask_browser(file_decoder *decoder, const page_job *job, decoded_audio *audio) {
    static const frame_range all = {0, BELL_MAX_CLIP_FRAMES};
    byte_source *source = decoder->reader.source;
    const page_header *last = job->last;
    size_t byte_count = (size_t)source->byte_count;
    void *bytes = byte_count == source->byte_count ? bell_allocate(&decoder->allocator, byte_count) : NULL;
    if (!bytes)
        return BELL_FAIL_MEMORY(&decoder->error, "the file");
    bell_result result = source->read(source, 0, bytes, byte_count, &decoder->error);
    if (result == BELL_OK && last)
        overstate_length((uint8_t *)bytes + last->offset, (size_t)(last->end - last->offset), last->granule);
    if (result == BELL_OK && job->frames)
        byte_count = gather_frames(job->frames, bytes);
    if (result == BELL_OK) {
        const uint8_t *start = (uint8_t *)bytes + job->offset;
        byte_count -= (size_t)job->offset;
        const sha256_digest digest = bell_sha256(start, byte_count);
        result = bell_page_decode_audio(start, byte_count, &digest, job->rate,
                                        decoder->facts.depth == DEPTH_16_BITS, job->kept ? job->kept : &all,
                                        job->kept ? job->kept_count : 1, audio, &decoder->error);
    }
    bell_free(&decoder->allocator, bytes);
    return result;
}

static bell_result attach(file_decoder *decoder, const page_job *job) {
    static const codec_methods methods = {seek, next, close_codec, .searches = false};
    decoded_audio audio;
    BELL_TRY(decoder->reader.failure.code);
    BELL_TRY(ask_browser(decoder, job, &audio));
    const bool is_short = audio.frame_count + (job->is_joined ? 0 : MAX_TRIM_FRAMES) < job->frame_count;
    if (is_short && job->is_joined)
        return BELL_FAIL_JOINED(&decoder->error);
    decoder->facts.format = NULL;
    BELL_TRY(bell_facts_set_format(decoder, job->format, job->rate, audio.channel_count));
    page_codec *self = bell_codec_attach(decoder, &methods,
                                         sizeof *self + sizeof(float) * SPAN_FRAMES * audio.channel_count);
    if (!self)
        return BELL_FAIL_MEMORY(&decoder->error, "a decoder");
    self->audio = audio;
    return bell_facts_set_length(decoder, audio.frame_count, is_short ? job->frame_count : 0);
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
        decoder->source_rate = bell_little(header + 12, 4);
        BELL_TRY(bell_facts_set_format(decoder, "opus", 48000, header[9]));
        return bell_ogg_read_comments(stream, 8, true);
    }
    if (header_bytes >= 51 && memcmp(header, "\177FLAC", 5) == 0) {
        BELL_TRY(bell_flac_read_header(&(flac_file){0}, decoder, header + 9));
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
    page_job job = {.format = decoder->facts.format, .rate = decoder->facts.rate};
    page_header last = {.end = offset};
    uint32_t serial = stream.cursor.serial;
    for (page_header page; bell_ogg_find_page(&stream, last.end, decoder->reader.end, &page); last = page) {
        if (page.is_first && last.body && !last.is_first) {
            job.is_joined = true;
            serial = page.serial;
        }
        if (page.is_last && page.serial == serial && page.granule > MAX_TRIM_FRAMES)
            job.frame_count += (uint64_t)page.granule - MAX_TRIM_FRAMES;
    }
    // The granules of a lone link may start anywhere.
    job.frame_count = job.is_joined ? job.frame_count : 0;
    if (last.is_last)
        BELL_TRY(bell_check_rest(decoder, last.end, bell_tags_read_trailing(decoder, last.end)));
    else
        bell_facts_warn(decoder, FLAW_TRUNCATED);
    const frame_range kept = {0, (uint32_t)last.granule};
    if (!job.is_joined && last.is_last && last.granule > 0 && last.granule <= BELL_MAX_CLIP_FRAMES &&
        last.serial == stream.cursor.serial && strcmp(job.format, "vorbis") == 0) {
        job.last = &last;
        job.kept = &kept;
        job.kept_count = 1;
    }
    return attach(decoder, &job);
}

bell_result bell_flac_open(file_decoder *decoder, uint64_t offset) {
    flac_file file = {0};
    BELL_TRY(bell_flac_read_metadata(&file, decoder, offset));
    file.end = bell_tags_read_trailing(decoder, file.offset);
    const bell_result result = bell_flac_find_parts(&file);
    bell_free(&decoder->allocator, file.parts.items);
    BELL_TRY(result);
    return attach(decoder,
                  &(page_job){.format = "flac",
                              .rate = decoder->facts.rate,
                              .frame_count = bell_max64(decoder->facts.frame_count, file.claimed_frames),
                              .is_joined = file.parts.count > 1});
}

// A browser trims by a LAME header, if nothing comes before it. Any other trimming is done here.
static bell_result attach_mp3(file_decoder *decoder, mpeg_timeline *timeline) {
    const uint32_t count = timeline->parts.count;
    frame_range *kept = bell_allocate(&decoder->allocator, count * sizeof *kept);
    if (!kept)
        return BELL_FAIL_MEMORY(&decoder->error, "a decoder");
    for (uint32_t i = 0; i < count; i++)
        kept[i] = (frame_range){(uint32_t)timeline->parts.items[i].first_decoded,
                                (uint32_t)timeline->parts.items[i].sample_count};
    const bell_result result =
        attach(decoder, &(page_job){.format = "mp3",
                                    .rate = decoder->facts.rate,
                                    .offset = timeline->has_own_header ? timeline->first.offset : 0,
                                    .frames = timeline->has_own_header ? NULL : timeline,
                                    .kept = timeline->has_own_header ? NULL : kept,
                                    .kept_count = count,
                                    .frame_count = decoder->facts.frame_count,
                                    .is_joined = count > 1});
    bell_free(&decoder->allocator, kept);
    return result;
}

bell_result bell_mp3_open(file_decoder *decoder, uint64_t offset, uint64_t end) {
    mpeg_timeline *timeline = bell_allocate_zeroed(&decoder->allocator, 1, sizeof *timeline);
    if (!timeline)
        return BELL_FAIL_MEMORY(&decoder->error, "a decoder");
    bell_result result = bell_mpeg_open(timeline, decoder, offset, end);
    if (result == BELL_OK)
        result = attach_mp3(decoder, timeline);
    bell_free(&decoder->allocator, timeline->parts.items);
    bell_free(&decoder->allocator, timeline);
    return result;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names
bell_result __real_bell_open_by_content(file_decoder *decoder);
bell_result __wrap_bell_open_by_content(file_decoder *decoder);

// Browsers also decode some formats that the native build refuses.
bell_result __wrap_bell_open_by_content(file_decoder *decoder) {
    byte_reader *reader = &decoder->reader;
    if (bell_peek_is(reader, 4, "ftyp"))
        return attach(decoder, &(page_job){.format = "mp4", .rate = DEFAULT_RATE});
    if (bell_peek_is(reader, 0, "\x1A\x45\xDF\xA3"))
        return attach(decoder, &(page_job){.format = "webm", .rate = DEFAULT_RATE});
    return __real_bell_open_by_content(decoder);
}
// NOLINTEND(bugprone-reserved-identifier)

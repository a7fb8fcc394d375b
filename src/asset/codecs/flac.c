// FLAC, bare or in Ogg, through libFLAC. It is given only audio frames; metadata and seeking are done here.
#include "asset/codecs/facts.h"
#include "asset/codecs/ogg_mapping.h"

#if BELL_WITH_FLAC

#include "asset/codecs/tags.h"

#include <FLAC/stream_decoder.h>
#include <string.h>

enum {
    BLOCK_HEADER_BYTES = 4,
    STREAM_INFO_BYTES = 34,
    OGG_LEAD_BYTES = 9,
    // The signature and the stream info, with which every file starts.
    FIRST_HEADER_BYTES = 4 + BLOCK_HEADER_BYTES + STREAM_INFO_BYTES,
    LAST_BLOCK = 0x80,
    COMMENT_BLOCK = 4,
};

// Bytes in memory, or in the file if `memory` is NULL.
typedef struct flac_input {
    byte_reader *reader;
    const uint8_t *memory;
    uint64_t offset, end;
} flac_input;

typedef struct flac_codec {
    file_decoder *decoder;
    FLAC__StreamDecoder *library;
    flac_input input;
    BELL_ARRAY(float) samples;
    decoded_span decoded; // Numbered as the file numbers it.
    bool met_damage;
    uint64_t claimed_frames, audio_offset;
    int64_t origin; // The number of the first frame, which is not 0 in a piece cut from a longer file.
} flac_codec;

// A byte_run over the input.
static size_t take(void *user, void *bytes, size_t byte_count) {
    flac_input *input = user;
    const size_t count = (size_t)bell_min64(byte_count, input->end - input->offset);
    if (bytes) {
        const uint8_t *from =
            input->memory ? input->memory + input->offset : bell_peek(input->reader, input->offset, count);
        if (!from)
            return 0;
        memcpy(bytes, from, count);
    }
    input->offset += count;
    return count;
}

static FLAC__StreamDecoderReadStatus on_read(const FLAC__StreamDecoder *library, FLAC__byte bytes[],
                                             size_t *byte_count, void *user) {
    (void)library;
    *byte_count =
        take(&((flac_codec *)user)->input, bytes, (size_t)bell_min64(*byte_count, BELL_FETCH_BYTES));
    return *byte_count ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                       : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
}

// When frames are missing the library makes silent ones first. The real one comes last and replaces them.
static FLAC__StreamDecoderWriteStatus on_write(const FLAC__StreamDecoder *library, const FLAC__Frame *frame,
                                               const FLAC__int32 *const channels[], void *user) {
    (void)library;
    flac_codec *self = user;
    file_decoder *decoder = self->decoder;
    const FLAC__FrameHeader *header = &frame->header;
    if (header->channels != decoder->facts.channel_count)
        return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
    if (!BELL_RESERVE(&decoder->allocator, self->samples, header->blocksize * header->channels)) {
        (void)BELL_FAIL_MEMORY(&decoder->reader.failure, "the FLAC decoder");
        return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    }
    self->decoded = (decoded_span){
        .first_frame = (int64_t)header->number.sample_number, .frame_count = header->blocksize, .stride = 1};
    const float scale = 2 / (float)((uint64_t)1 << header->bits_per_sample);
    for (uint32_t c = 0; c < header->channels; c++) {
        float *samples = self->samples.items + c * header->blocksize;
        for (uint32_t i = 0; i < header->blocksize; i++)
            samples[i] = (float)channels[c][i] * scale;
        self->decoded.channels[c] = samples;
    }
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

static void on_error(const FLAC__StreamDecoder *library, FLAC__StreamDecoderErrorStatus status, void *user) {
    (void)library, (void)status;
    ((flac_codec *)user)->met_damage = true;
}

static bell_result start_library(flac_codec *self, file_decoder *decoder, const uint8_t *stored_header) {
    uint8_t first_header[FIRST_HEADER_BYTES];
    memcpy(first_header, stored_header, sizeof first_header);
    first_header[4] |= LAST_BLOCK;
    if (memcmp(first_header, "fLaC\x80\0\0\x22", 8) != 0)
        return BELL_FAIL_DAMAGED(decoder, "FLAC", "it does not start with the stream info");
    // 20 bits of rate, 3 of channels, 5 of sample size and 36 of length.
    const uint64_t format = bell_number(first_header + 18, 8, true);
    BELL_TRY(
        bell_facts_set_format(decoder, "flac", (uint32_t)(format >> 44), (uint32_t)(format >> 41 & 7) + 1));
    self->claimed_frames = format & 0xFFFFFFFFF;
    self->decoder = decoder;
    self->input = (flac_input){.memory = first_header, .end = sizeof first_header};
    self->library = FLAC__stream_decoder_new();
    const bool is_started =
        self->library &&
        FLAC__stream_decoder_init_stream(self->library, on_read, NULL, NULL, NULL, NULL, on_write, NULL,
                                         on_error, self) == FLAC__STREAM_DECODER_INIT_STATUS_OK &&
        FLAC__stream_decoder_process_until_end_of_metadata(self->library);
    self->input = (flac_input){0};
    return is_started ? BELL_OK : BELL_FAIL_MEMORY(&decoder->error, "the FLAC decoder");
}

static void set_input(flac_codec *self, flac_input input) {
    FLAC__stream_decoder_flush(self->library);
    self->input = input;
}

// Decodes the next undamaged frame of the input, if it has one.
static bool decode_next(flac_codec *self) {
    self->decoded.frame_count = 0;
    while (self->decoded.frame_count == 0 &&
           FLAC__stream_decoder_get_state(self->library) < FLAC__STREAM_DECODER_END_OF_STREAM &&
           FLAC__stream_decoder_process_single(self->library))
        continue;
    return self->decoded.frame_count > 0;
}

static void close_flac(void *codec) {
    flac_codec *self = codec;
    if (!self->library)
        return;
    FLAC__stream_decoder_delete(self->library);
    bell_free(&self->decoder->allocator, self->samples.items);
}

static void move_to(flac_codec *self, uint64_t offset) {
    byte_reader *reader = &self->decoder->reader;
    set_input(self, (flac_input){.reader = reader, .offset = offset, .end = reader->end});
}

static bell_result seek_flac(void *codec, uint32_t frame) {
    flac_codec *self = codec;
    uint64_t low = self->audio_offset, high = frame ? self->decoder->reader.end : 0;
    while (low + BELL_FETCH_BYTES < high) {
        const uint64_t middle = low + (high - low) / 2;
        move_to(self, middle);
        if (decode_next(self) && self->decoded.first_frame - self->origin <= frame)
            low = middle;
        else
            high = middle;
    }
    move_to(self, low);
    return BELL_OK;
}

static bell_result next_flac(void *codec, decoded_span *span) {
    flac_codec *self = codec;
    if (decode_next(self)) {
        *span = self->decoded;
        span->first_frame -= self->origin;
    }
    return BELL_OK;
}

static bell_result read_metadata(flac_codec *self, uint64_t offset) {
    byte_reader *reader = &self->decoder->reader;
    for (bool is_last = false; !is_last;) {
        const uint8_t *header = bell_peek(reader, offset, BLOCK_HEADER_BYTES);
        if (!header || offset + BLOCK_HEADER_BYTES + bell_big(header + 1, 3) > reader->end)
            return BELL_FAIL_TRUNCATED(self->decoder, "FLAC");
        flac_input content = {.reader = reader, .offset = offset + BLOCK_HEADER_BYTES};
        offset = content.end = content.offset + bell_big(header + 1, 3);
        is_last = header[0] & LAST_BLOCK;
        if ((header[0] & ~LAST_BLOCK) == COMMENT_BLOCK)
            BELL_TRY(bell_comments_read(self->decoder, (byte_run){take, &content}));
    }
    self->audio_offset = offset;
    return BELL_OK;
}

// The stated length may be missing or wrong, so it is taken from the last frame instead.
static uint64_t count_frames(flac_codec *self) {
    move_to(self, self->audio_offset);
    if (!decode_next(self))
        return 0;
    self->origin = self->met_damage ? 0 : self->decoded.first_frame;
    const uint64_t end = self->decoder->reader.end, audio_bytes = end - self->audio_offset;
    int64_t last = 0;
    for (uint64_t back = BELL_FETCH_BYTES / 2; last == 0 && back / 2 < audio_bytes + BELL_FETCH_BYTES;
         back *= 2)
        for (move_to(self, end - bell_min64(back, audio_bytes)); decode_next(self);)
            last = self->decoded.first_frame + self->decoded.frame_count;
    return last > self->origin ? (uint64_t)(last - self->origin) : 0;
}

bell_result bell_flac_open(file_decoder *decoder, uint64_t offset) {
    static const codec_methods methods = {seek_flac, next_flac, close_flac};
    flac_codec *self = bell_codec_attach(decoder, &methods, sizeof *self);
    if (!self)
        return BELL_FAIL_MEMORY(&decoder->error, "the FLAC decoder");
    const uint8_t *first_header = bell_peek(&decoder->reader, offset, FIRST_HEADER_BYTES);
    if (!first_header)
        return BELL_FAIL_TRUNCATED(decoder, "FLAC");
    BELL_TRY(start_library(self, decoder, first_header));
    BELL_TRY(bell_facts_set_length(decoder, self->claimed_frames, 0));
    BELL_TRY(read_metadata(self, offset + 4));
    return bell_facts_set_length(decoder, count_frames(self), self->claimed_frames);
}

// The first packet says how many more hold metadata. The first of those has the comments.
static bell_result open_in_ogg(void *state, ogg_stream *stream, bool wants_tags, uint32_t *lead_frames) {
    (void)lead_frames;
    BELL_TRY(bell_ogg_read_header(stream));
    if (stream->packet.count < OGG_LEAD_BYTES + FIRST_HEADER_BYTES)
        return BELL_FAIL_DAMAGED(stream->decoder, "FLAC", "its stream info is too short");
    const uint32_t header_count = bell_big(stream->packet.items + 7, 2);
    BELL_TRY(start_library(state, stream->decoder, stream->packet.items + OGG_LEAD_BYTES));
    BELL_TRY(bell_ogg_read_comments(stream, BLOCK_HEADER_BYTES, wants_tags));
    for (uint32_t i = 1; i < header_count; i++)
        BELL_TRY(bell_ogg_read_comments(stream, 0, false));
    return BELL_OK;
}

// Each frame stands alone.
static uint32_t pre_roll_in_ogg(const void *state) {
    (void)state;
    return 0;
}

static void restart_in_ogg(void *state) {
    (void)state;
}

static uint32_t measure_in_ogg(void *state, const uint8_t *packet, uint32_t byte_count) {
    static const uint16_t sizes[16] = {0,   192, 576,  1152, 2304, 4608, 0,     0,
                                       256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    (void)state;
    if (byte_count < 6 || packet[0] != 0xFF)
        return 0;
    const uint32_t code = packet[2] >> 4;
    if (code != 6 && code != 7)
        return sizes[code];
    // Other sizes follow the frame's number, whose bytes go on as in UTF-8.
    uint32_t at = 5;
    for (uint32_t lead = packet[4]; (lead & 0xC0) == 0xC0; lead <<= 1)
        at++;
    return at + 2 <= byte_count ? bell_big(packet + at, code - 5) + 1 : 0;
}

static void decode_in_ogg(void *state, const uint8_t *packet, uint32_t byte_count, decoded_span *span) {
    flac_codec *self = state;
    set_input(self, (flac_input){.memory = packet, .end = byte_count});
    if (decode_next(self))
        *span = self->decoded;
}

const ogg_mapping bell_flac_mapping = {sizeof(flac_codec), pre_roll_in_ogg, open_in_ogg, restart_in_ogg,
                                       measure_in_ogg,     decode_in_ogg,   close_flac};

#else

bell_result bell_flac_open(file_decoder *decoder, uint64_t offset) {
    (void)offset;
    return BELL_FAIL_NOT_BUILT(decoder, "FLAC", "BELL_WITH_FLAC");
}

static bell_result refuse(void *state, ogg_stream *stream, bool wants_tags, uint32_t *lead_frames) {
    (void)state, (void)wants_tags, (void)lead_frames;
    return bell_flac_open(stream->decoder, 0);
}

const ogg_mapping bell_flac_mapping = {.open = refuse};

#endif

// FLAC, bare or in Ogg, through libFLAC. It is given only audio frames; seeking is done here.
#include "asset/codecs/facts.h"
#include "asset/codecs/ogg_mapping.h"

#if BELL_WITH_FLAC

#include "asset/codecs/flac_file.h"
#include "asset/codecs/tags.h"

#include <FLAC/stream_decoder.h>
#include <string.h>

enum {
    BLOCK_HEADER_BYTES = 4,
    OGG_LEAD_BYTES = 9,
};

typedef struct flac_codec {
    flac_file file;
    const flac_part *part; // The one that the library is set up for. NULL in Ogg.
    FLAC__StreamDecoder *library;
    flac_input input;
    BELL_ARRAY(float) samples;
    decoded_span decoded;  // Numbered as the file numbers it.
    int64_t passed_frames; // Where the last one that was delivered ended, in the same numbers.
} flac_codec;

static FLAC__StreamDecoderReadStatus on_read(const FLAC__StreamDecoder *library, FLAC__byte bytes[],
                                             size_t *byte_count, void *user) {
    (void)library;
    *byte_count = bell_flac_take(&((flac_codec *)user)->input, bytes,
                                 (size_t)bell_min64(*byte_count, BELL_FETCH_BYTES));
    return *byte_count ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                       : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
}

static FLAC__StreamDecoderTellStatus on_tell(const FLAC__StreamDecoder *library, FLAC__uint64 *offset,
                                             void *user) {
    (void)library;
    *offset = ((flac_codec *)user)->input.offset;
    return FLAC__STREAM_DECODER_TELL_STATUS_OK;
}

// When frames are missing the library makes silent ones first. The real one comes last and replaces them.
static FLAC__StreamDecoderWriteStatus on_write(const FLAC__StreamDecoder *library, const FLAC__Frame *frame,
                                               const FLAC__int32 *const channels[], void *user) {
    (void)library;
    flac_codec *self = user;
    file_decoder *decoder = self->file.decoder;
    const FLAC__FrameHeader *header = &frame->header;
    if (bell_facts_set_format(decoder, "flac", header->sample_rate, header->channels) != BELL_OK) {
        decoder->reader.failure = decoder->error;
        return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    }
    if (!BELL_RESERVE(&decoder->allocator, self->samples, header->blocksize * header->channels)) {
        (void)BELL_FAIL_MEMORY(&decoder->reader.failure, "the FLAC decoder");
        return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    }
    bell_facts_add_depth(decoder, bell_depth_of(header->bits_per_sample));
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

// Damage shows as frames that are missing.
static void on_error(const FLAC__StreamDecoder *library, FLAC__StreamDecoderErrorStatus status, void *user) {
    (void)library, (void)status, (void)user;
}

static bell_result give_header(flac_codec *self, const uint8_t *header) {
    self->input = (flac_input){.memory = header, .end = BELL_FLAC_HEADER_BYTES};
    const bool is_taken = FLAC__stream_decoder_reset(self->library) &&
                          FLAC__stream_decoder_process_until_end_of_metadata(self->library);
    self->input = (flac_input){0};
    return is_taken ? BELL_OK : BELL_FAIL_MEMORY(&self->file.decoder->error, "the FLAC decoder");
}

static bell_result start_library(flac_codec *self) {
    self->library = FLAC__stream_decoder_new();
    if (!self->library ||
        FLAC__stream_decoder_init_stream(self->library, on_read, NULL, on_tell, NULL, NULL, on_write, NULL,
                                         on_error, self) != FLAC__STREAM_DECODER_INIT_STATUS_OK)
        return BELL_FAIL_MEMORY(&self->file.decoder->error, "the FLAC decoder");
    return give_header(self, self->file.header);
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
    if (self->library)
        FLAC__stream_decoder_delete(self->library);
    if (self->file.decoder) {
        bell_free(&self->file.decoder->allocator, self->samples.items);
        bell_free(&self->file.decoder->allocator, self->file.parts.items);
    }
}

static flac_part *last_part(const flac_codec *self) {
    return &self->file.parts.items[self->file.parts.count - 1];
}

static uint64_t part_end(const flac_codec *self) {
    return self->part == last_part(self) ? self->file.decoder->reader.end : self->part[1].offset;
}

static void move_to(flac_codec *self, uint64_t offset) {
    set_input(self,
              (flac_input){.reader = &self->file.decoder->reader, .offset = offset, .end = part_end(self)});
    self->passed_frames = 0;
}

// The library numbers the frames by the header's size of block, so each part has its own put there. The
// length is taken out, or the library would stop at it.
static bell_result enter_part(flac_codec *self, const flac_part *part) {
    uint8_t header[BELL_FLAC_HEADER_BYTES];
    memcpy(header, self->file.header, sizeof header);
    header[8] = header[10] = (uint8_t)(part->block_frames >> 8);
    header[9] = (uint8_t)part->block_frames;
    header[11] = part->block_frames ? header[9] : UINT8_MAX;
    header[21] &= 0xF0;
    memset(header + 22, 0, 4);
    self->part = NULL;
    BELL_TRY(give_header(self, header));
    self->part = part;
    move_to(self, part->offset);
    return BELL_OK;
}

static bell_result seek_flac(void *codec, uint32_t frame) {
    flac_codec *self = codec;
    const flac_part *part = self->file.parts.items;
    while (part < last_part(self) && part[1].first_frame <= frame)
        part++;
    if (part != self->part)
        BELL_TRY(enter_part(self, part));
    const int64_t goal = part->origin + (int64_t)(frame - part->first_frame);
    uint64_t low = part->offset, high = goal > part->origin ? part_end(self) : 0;
    while (low + BELL_FETCH_BYTES < high) {
        const uint64_t middle = low + (high - low) / 2;
        move_to(self, middle);
        if (decode_next(self) && self->decoded.first_frame <= goal)
            low = middle;
        else
            high = middle;
    }
    move_to(self, low);
    return BELL_OK;
}

static bell_result next_flac(void *codec, decoded_span *span) {
    flac_codec *self = codec;
    while (!decode_next(self)) {
        if (self->part == last_part(self) || self->file.decoder->reader.failure.code != BELL_OK)
            return BELL_OK;
        BELL_TRY(enter_part(self, self->part + 1));
    }
    // A join that opening did not find shows as a step back, or as an end that comes before the last block.
    const flac_part *part = self->part;
    const int64_t end = self->decoded.first_frame + self->decoded.frame_count;
    if (self->decoded.first_frame < self->passed_frames ||
        (end >= part->origin + (int64_t)part->frame_count && self->input.offset <= part->last_offset))
        return BELL_FAIL_JOINED(&self->file.decoder->error);
    self->passed_frames = end;
    *span = self->decoded;
    span->first_frame += (int64_t)part->first_frame - part->origin;
    return BELL_OK;
}

// The last block may be cut short, so the length is taken from the last that decodes.
static bell_result measure(flac_codec *self) {
    flac_part *part = last_part(self);
    BELL_TRY(enter_part(self, part));
    const uint64_t claimed = bell_max64(self->file.claimed_frames, part->first_frame + part->frame_count);
    const uint64_t end = bell_max64(part->last_offset, part->offset), room = end - part->offset;
    int64_t last = 0;
    FLAC__uint64 rest = self->file.end;
    for (uint64_t back = 0; last == 0 && back / 2 <= room + BELL_FETCH_BYTES;
         back = 2 * back + BELL_FETCH_BYTES / 2) {
        for (move_to(self, end - bell_min64(back, room)); decode_next(self);) {
            last = self->decoded.first_frame + self->decoded.frame_count;
            FLAC__stream_decoder_get_decode_position(self->library, &rest);
        }
        part->last_offset = end - bell_min64(back, room);
    }
    part->frame_count = last > part->origin ? (uint64_t)(last - part->origin) : 0;
    const uint64_t frame_count = part->first_frame + part->frame_count;
    BELL_TRY(bell_facts_set_length(self->file.decoder, frame_count, claimed));
    return frame_count < claimed ? BELL_OK : bell_check_rest(self->file.decoder, rest, self->file.end);
}

bell_result bell_flac_open(file_decoder *decoder, uint64_t offset) {
    static const codec_methods methods = {seek_flac, next_flac, close_flac, .searches = true};
    flac_codec *self = bell_codec_attach(decoder, &methods, sizeof *self);
    if (!self)
        return BELL_FAIL_MEMORY(&decoder->error, "the FLAC decoder");
    BELL_TRY(bell_flac_read_metadata(&self->file, decoder, offset));
    BELL_TRY(bell_flac_try_one_part(&self->file));
    self->file.end = bell_tags_read_trailing(decoder, self->file.offset);
    if (self->file.parts.count == 0)
        BELL_TRY(bell_flac_find_parts(&self->file));
    BELL_TRY(start_library(self));
    return measure(self);
}

// The first packet says how many more hold metadata. The first of those has the comments.
static bell_result open_in_ogg(void *state, ogg_stream *stream, bool wants_tags, uint32_t *lead_frames) {
    (void)lead_frames;
    flac_codec *self = state;
    BELL_TRY(bell_ogg_read_header(stream));
    if (stream->packet.count < OGG_LEAD_BYTES + BELL_FLAC_HEADER_BYTES)
        return BELL_FAIL_DAMAGED(stream->decoder, "FLAC", "its stream info is too short");
    const uint32_t header_count = bell_big(stream->packet.items + 7, 2);
    BELL_TRY(bell_flac_read_header(&self->file, stream->decoder, stream->packet.items + OGG_LEAD_BYTES));
    BELL_TRY(start_library(self));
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

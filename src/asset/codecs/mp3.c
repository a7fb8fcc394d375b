// MP3, and MPEG layers 1 and 2, through libmpg123. It is fed a frame at a time; the timeline gives
// the length.
#include "asset/codecs/facts.h"

#if BELL_WITH_MP3

#include "asset/codecs/mpeg_timeline.h"

#include <mpg123.h>
#include <string.h>

enum {
    // The synthesis filter's ring buffer repeats after this many frames. Starting at another phase of it
    // changes the rounding.
    RING_FRAMES = 8,
    // A frame may keep its data in earlier frames (the bit reservoir). These pre-rolls are long enough at the
    // lowest bit rates.
    MPEG1_PRE_ROLL_FRAMES = 16,
    MPEG2_PRE_ROLL_FRAMES = 96,
};

// "Frame" here means an MPEG frame, and "sample" what the decoder calls a frame.
typedef struct mp3_codec {
    file_decoder *decoder;
    mpg123_handle *handle;
    uint32_t reservoir_bytes;
    const mpeg_part *part; // The first that has not been passed.
    mpeg_timeline timeline;
} mp3_codec;

static bell_result restart_library(mp3_codec *self) {
    self->reservoir_bytes = 0;
    if (mpg123_open_feed(self->handle) != MPG123_OK)
        return BELL_FAIL_MEMORY(&self->decoder->error, "the MP3 decoder");
    return BELL_OK;
}

static bell_result seek_mp3(void *codec, uint32_t sample) {
    mp3_codec *self = codec;
    const mpeg_frame *first = &self->timeline.first;
    const mpeg_part *part = self->part = bell_mpeg_part_at(&self->timeline, sample);
    const uint64_t pre_roll = first->is_mpeg1 ? MPEG1_PRE_ROLL_FRAMES : MPEG2_PRE_ROLL_FRAMES;
    const uint64_t wanted = (part->first_decoded + sample - part->first_sample) / first->sample_count;
    bell_mpeg_go_to(&self->timeline, (wanted - bell_min64(wanted, pre_roll)) / RING_FRAMES * RING_FRAMES);
    return restart_library(self);
}

// Returns the frame's interleaved samples, or NULL if it is damaged.
static const float *decode_frame(mp3_codec *self, const mpeg_frame *frame) {
    const uint8_t *stored = bell_peek(&self->decoder->reader, frame->offset, frame->byte_count);
    if (!stored)
        return NULL;
    // Left to the library, a frame that lacks its reservoir can skip the synthesis and put the ring out of
    // step.
    uint8_t bytes[BELL_MAX_MPEG_FRAME_BYTES];
    memcpy(bytes, stored, frame->byte_count);
    self->reservoir_bytes = bell_mpeg_fit_reservoir(frame, bytes, self->reservoir_bytes);
    if (mpg123_feed(self->handle, bytes, frame->byte_count) != MPG123_OK)
        return NULL;
    unsigned char *audio;
    size_t byte_count = 0;
    int status = mpg123_decode_frame(self->handle, NULL, &audio, &byte_count);
    if (status == MPG123_NEW_FORMAT)
        status = mpg123_decode_frame(self->handle, NULL, &audio, &byte_count);
    const size_t expected = frame->sample_count * self->decoder->facts.channel_count * sizeof(float);
    return status == MPG123_OK && byte_count == expected ? (const float *)(void *)audio : NULL;
}

// Moves a span from its place among all that is decoded to its place in the part that it belongs to.
static void place(mp3_codec *self, decoded_span *span) {
    const mpeg_part *last = &self->timeline.parts.items[self->timeline.parts.count - 1];
    while (self->part < last &&
           (uint64_t)span->first_frame >= self->part->first_decoded + self->part->sample_count)
        self->part++;
    const int64_t first_sample = (int64_t)self->part->first_sample;
    span->first_frame += first_sample - (int64_t)self->part->first_decoded;
    bell_span_trim(span, span->stride, first_sample, first_sample + (int64_t)self->part->sample_count);
}

static bell_result next_mp3(void *codec, decoded_span *span) {
    mp3_codec *self = codec;
    for (mpeg_frame frame; span->frame_count == 0 && bell_mpeg_step(&self->timeline, &frame);) {
        const float *samples = decode_frame(self, &frame);
        if (!samples) {
            BELL_TRY(restart_library(self));
            continue;
        }
        span->frame_count = frame.sample_count;
        span->first_frame = (int64_t)(self->timeline.next_number - 1) * span->frame_count;
        span->stride = self->decoder->facts.channel_count;
        for (uint32_t c = 0; c < span->stride; c++)
            span->channels[c] = samples + c;
        place(self, span);
    }
    return BELL_OK;
}

static void close_mp3(void *codec) {
    mp3_codec *self = codec;
    mpg123_delete(self->handle);
    bell_free(&self->decoder->allocator, self->timeline.parts.items);
}

static bell_result start_library(mp3_codec *self) {
    const mpeg_frame *first = &self->timeline.first;
    int status;
    mpg123_handle *handle = self->handle = mpg123_new(NULL, &status);
    if (!handle && status == MPG123_OUT_OF_MEM)
        return BELL_FAIL_MEMORY(&self->decoder->error, "the MP3 decoder");
    if (!handle)
        return BELL_FAIL(&self->decoder->error, BELL_ERROR_UNSUPPORTED, NULL, "MP3 cannot be decoded: %s",
                         mpg123_plain_strerror(status));
    const long flags = MPG123_QUIET | MPG123_NO_READAHEAD | MPG123_IGNORE_INFOFRAME;
    const long free_body_bytes = first->free_bytes ? (long)first->free_bytes - 4 : -1;
    const int channels = self->decoder->facts.channel_count == 1 ? MPG123_MONO : MPG123_STEREO;
    if (mpg123_param(handle, MPG123_FLAGS, flags, 0) != MPG123_OK ||
        mpg123_param(handle, MPG123_FREEFORMAT_SIZE, free_body_bytes, 0) != MPG123_OK ||
        mpg123_format_none(handle) != MPG123_OK ||
        mpg123_format(handle, (long)first->rate, channels, MPG123_ENC_FLOAT_32) != MPG123_OK)
        return BELL_FAIL(&self->decoder->error, BELL_ERROR_UNSUPPORTED, NULL,
                         "libmpg123 refused its settings: %s", mpg123_strerror(handle));
    return BELL_OK;
}

bell_result bell_mp3_open(file_decoder *decoder, uint64_t offset, uint64_t end) {
    static const codec_methods methods = {seek_mp3, next_mp3, close_mp3, .searches = false};
    mp3_codec *self = bell_codec_attach(decoder, &methods, sizeof *self);
    if (!self)
        return BELL_FAIL_MEMORY(&decoder->error, "the MP3 decoder");
    self->decoder = decoder;
    BELL_TRY(bell_mpeg_open(&self->timeline, decoder, offset, end));
    return start_library(self);
}

#else

bell_result bell_mp3_open(file_decoder *decoder, uint64_t offset, uint64_t end) {
    (void)offset;
    (void)end;
    return BELL_FAIL_NOT_BUILT(decoder, "MP3", "BELL_WITH_MP3");
}

#endif

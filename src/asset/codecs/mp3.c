// MP3, and MPEG layers 1 and 2, through libmpg123. It is fed a frame at a time; length and seeking are done
// here.
#include "asset/codecs/facts.h"

#if BELL_WITH_MP3

#include "asset/codecs/mpeg_frames.h"

#include <mpg123.h>
#include <string.h>

enum {
    DECODER_DELAY = 529, // Samples by which every layer 3 decoder lags.
    INDEX_ENTRIES = 2048,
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
    mpeg_frame first;
    uint64_t end;
    uint32_t lead_samples, reservoir_bytes;
    uint64_t next_number, next_offset;
    // Where every `index_stride`th frame is, as far as the file has been walked.
    uint64_t index[INDEX_ENTRIES];
    uint32_t index_count, index_stride;
} mp3_codec;

static void add_to_index(mp3_codec *self) {
    if (self->next_number != (uint64_t)self->index_count * self->index_stride)
        return;
    if (self->index_count == INDEX_ENTRIES) {
        self->index_count /= 2;
        self->index_stride *= 2;
        for (uint32_t i = 0; i < self->index_count; i++)
            self->index[i] = self->index[2 * i];
    }
    self->index[self->index_count++] = self->next_offset;
}

static bool step(mp3_codec *self, mpeg_frame *frame) {
    byte_reader *reader = &self->decoder->reader;
    if (!bell_mpeg_next_frame(reader, self->next_offset, self->end, &self->first, frame))
        return false;
    if (frame->offset != self->next_offset && !bell_peek_is(reader, self->next_offset, "ID3") &&
        !bell_peek_is(reader, self->next_offset, "TAG"))
        bell_facts_warn(self->decoder, FLAW_DAMAGED);
    self->next_offset = frame->offset + frame->byte_count;
    self->next_number++;
    add_to_index(self);
    return true;
}

static bell_result restart_library(mp3_codec *self) {
    self->reservoir_bytes = 0;
    if (mpg123_open_feed(self->handle) != MPG123_OK)
        return BELL_FAIL_MEMORY(&self->decoder->error, "the MP3 decoder");
    return BELL_OK;
}

static bell_result seek_mp3(void *codec, uint32_t sample) {
    mp3_codec *self = codec;
    const uint64_t pre_roll = self->first.is_mpeg1 ? MPEG1_PRE_ROLL_FRAMES : MPEG2_PRE_ROLL_FRAMES;
    const uint64_t wanted = ((uint64_t)sample + self->lead_samples) / self->first.sample_count;
    const uint64_t start = (wanted - bell_min64(wanted, pre_roll)) / RING_FRAMES * RING_FRAMES;
    const uint64_t entry = bell_min64(start / self->index_stride, self->index_count - 1);
    self->next_number = entry * self->index_stride;
    self->next_offset = self->index[entry];
    for (mpeg_frame frame; self->next_number < start && step(self, &frame);)
        continue;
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
    const size_t expected = self->first.sample_count * self->first.channel_count * sizeof(float);
    return status == MPG123_OK && byte_count == expected ? (const float *)(void *)audio : NULL;
}

static bell_result next_mp3(void *codec, decoded_span *span) {
    mp3_codec *self = codec;
    for (mpeg_frame frame; step(self, &frame);) {
        const float *samples = decode_frame(self, &frame);
        if (!samples) {
            BELL_TRY(restart_library(self));
            continue;
        }
        span->frame_count = self->first.sample_count;
        span->first_frame = (int64_t)(self->next_number - 1) * span->frame_count - self->lead_samples;
        span->stride = self->first.channel_count;
        for (uint32_t c = 0; c < span->stride; c++)
            span->channels[c] = samples + c;
        break;
    }
    return BELL_OK;
}

static void close_mp3(void *codec) {
    mpg123_delete(((mp3_codec *)codec)->handle);
}

static bell_result start_library(mp3_codec *self) {
    const mpeg_frame *first = &self->first;
    mpg123_handle *handle = self->handle = mpg123_new(NULL, NULL);
    if (!handle)
        return BELL_FAIL_MEMORY(&self->decoder->error, "the MP3 decoder");
    const long flags = MPG123_QUIET | MPG123_NO_READAHEAD | MPG123_IGNORE_INFOFRAME;
    const long free_body_bytes = first->free_bytes ? (long)first->free_bytes - 4 : -1;
    const int channels = first->channel_count == 1 ? MPG123_MONO : MPG123_STEREO;
    if (mpg123_param(handle, MPG123_FLAGS, flags, 0) != MPG123_OK ||
        mpg123_param(handle, MPG123_FREEFORMAT_SIZE, free_body_bytes, 0) != MPG123_OK ||
        mpg123_format_none(handle) != MPG123_OK ||
        mpg123_format(handle, (long)first->rate, channels, MPG123_ENC_FLOAT_32) != MPG123_OK)
        return BELL_FAIL(&self->decoder->error, BELL_ERROR_UNSUPPORTED, NULL,
                         "libmpg123 refused its settings: %s", mpg123_strerror(handle));
    return BELL_OK;
}

// Walks to the last frame, in order to count the frames.
static bell_result scan(mp3_codec *self) {
    for (mpeg_frame frame; step(self, &frame);) {
        BELL_TRY(bell_facts_set_format(self->decoder, "mp3", frame.rate, self->first.channel_count));
        if (frame.layer != self->first.layer)
            return BELL_FAIL(&self->decoder->error, BELL_ERROR_UNSUPPORTED, BELL_HINT_CONVERT,
                             "the format changes partway, from MPEG layer %u to layer %u", self->first.layer,
                             frame.layer);
    }
    if (self->next_offset < self->end && bell_peek_is(&self->decoder->reader, self->next_offset, "\xFF"))
        bell_facts_warn(self->decoder, FLAW_TRUNCATED);
    return BELL_OK;
}

static uint64_t samples_in(const mp3_codec *self, uint64_t frame_count, uint32_t padding) {
    const uint64_t total = frame_count * self->first.sample_count;
    const uint32_t tail = padding - bell_min32(padding, DECODER_DELAY);
    return total - bell_min64(total, self->lead_samples + tail);
}

static bell_result measure(mp3_codec *self, const mpeg_summary *summary) {
    const uint64_t claimed = samples_in(self, summary->frame_count, summary->padding);
    BELL_TRY(bell_facts_set_length(self->decoder, claimed, 0));
    if (summary->is_intact && summary->frame_count && summary->byte_count == self->end - self->first.offset)
        return BELL_OK;
    BELL_TRY(scan(self));
    // The stated padding applies only if the file ends at the frame where the summary says it does.
    const uint32_t padding = self->next_number == summary->frame_count ? summary->padding : 0;
    return bell_facts_set_length(self->decoder, samples_in(self, self->next_number, padding), claimed);
}

bell_result bell_mp3_open(file_decoder *decoder, uint64_t offset, uint64_t end) {
    static const codec_methods methods = {seek_mp3, next_mp3, close_mp3};
    mp3_codec *self = bell_codec_attach(decoder, &methods, sizeof *self);
    if (!self)
        return BELL_FAIL_MEMORY(&decoder->error, "the MP3 decoder");
    self->decoder = decoder;
    self->end = end;
    self->index_stride = RING_FRAMES;
    if (!bell_mpeg_first_frame(&decoder->reader, offset, end, &self->first))
        return BELL_FAIL_NO_AUDIO(decoder, "no MP3 frame was found");
    BELL_TRY(bell_facts_set_format(decoder, "mp3", self->first.rate, self->first.channel_count));
    mpeg_summary summary;
    const bool has_summary = bell_mpeg_read_summary(&decoder->reader, &self->first, &summary);
    self->lead_samples = summary.is_gapless ? summary.delay + DECODER_DELAY : 0;
    self->next_offset = self->first.offset + (has_summary ? self->first.byte_count : 0);
    add_to_index(self);
    BELL_TRY(measure(self, &summary));
    return start_library(self);
}

#else

bell_result bell_mp3_open(file_decoder *decoder, uint64_t offset, uint64_t end) {
    (void)offset;
    (void)end;
    return BELL_FAIL_NOT_BUILT(decoder, "MP3", "BELL_WITH_MP3");
}

#endif

// The codec for the sample encodings of WAV and AIFF.
#include "asset/codecs/pcm.h"

#include "asset/codecs/facts.h"
#include "asset/codecs/tags.h"

#include <string.h>

enum {
    BATCH_FRAMES = 1024,
    MAX_CHECKPOINTS = 1024,
};

typedef struct pcm_codec {
    file_decoder *decoder;
    pcm_layout layout;
    uint32_t batch_bytes, batch_frames; // A batch is what one call decodes.
    uint64_t next_batch;
    // Apple's ADPCM depends on all that came before. A seek goes on from the states that were saved at every
    // `checkpoint_batches`th batch, as far as the file has been decoded.
    ima_state states[BELL_MAX_CHANNELS], *checkpoints;
    uint64_t checkpoint_batches, checkpoint_count;
    float samples[];
} pcm_codec;

static int a_law(uint8_t byte) {
    const int code = byte ^ 0x55, exponent = code >> 4 & 7, step = (code & 15) * 16 + 8;
    const int magnitude = exponent ? (step + 256) << (exponent - 1) : step;
    return code & 0x80 ? magnitude : -magnitude;
}

static int mu_law(uint8_t byte) {
    const int code = byte ^ 0xFF, magnitude = (((code & 15) * 8 + 132) << (code >> 4 & 7)) - 132;
    return code & 0x80 ? -magnitude : magnitude;
}

static inline float sample_at(const uint8_t *bytes, pcm_encoding encoding, uint32_t width, bool big_endian) {
    if (encoding == PCM_A_LAW || encoding == PCM_MU_LAW)
        return (float)(encoding == PCM_A_LAW ? a_law(*bytes) : mu_law(*bytes)) * 0x1p-15f;
    const uint64_t bits = bell_number(bytes, width, big_endian);
    if (encoding == PCM_FLOAT && width == 8)
        return (float)(union {
                   uint64_t bits;
                   double value;
               }){bits}
            .value;
    if (encoding == PCM_FLOAT)
        return (union {
                   uint32_t bits;
                   float value;
               }){(uint32_t)bits}
            .value;
    if (encoding == PCM_LOW_24)
        return (float)(int32_t)((uint32_t)bits << 8) * 0x1p-31f;
    const uint32_t top = (uint32_t)(width <= 4 ? bits << (32 - 8 * width) : bits >> (8 * width - 32));
    return (float)(int32_t)(encoding == PCM_UNSIGNED ? top ^ 0x80000000U : top) * 0x1p-31f;
}

static inline void convert_as(const uint8_t *restrict bytes, size_t count, float *restrict samples,
                              pcm_encoding encoding, uint32_t width, bool big_endian) {
    for (size_t i = 0; i < count; i++)
        samples[i] = sample_at(bytes + i * width, encoding, width, big_endian);
}

// The common encodings are spelled out so that the compiler makes a tight loop for each.
static void convert(const pcm_layout *layout, const uint8_t *bytes, uint32_t frame_count, float *samples) {
    const uint32_t width = layout->block_bytes / layout->channel_count;
    const size_t count = frame_count * layout->channel_count;
    if (layout->encoding == PCM_SIGNED && width == 2 && !layout->big_endian)
        convert_as(bytes, count, samples, PCM_SIGNED, 2, false);
    else if (layout->encoding == PCM_SIGNED && width == 3 && !layout->big_endian)
        convert_as(bytes, count, samples, PCM_SIGNED, 3, false);
    else if (layout->encoding == PCM_FLOAT && width == 4 && !layout->big_endian)
        convert_as(bytes, count, samples, PCM_FLOAT, 4, false);
    else
        convert_as(bytes, count, samples, layout->encoding, width, layout->big_endian);
    const float scale = 1 / (float)(1 << layout->float_bits);
    for (size_t i = 0; layout->float_bits && i < count; i++)
        samples[i] *= scale;
}

uint64_t bell_pcm_frame_count(const pcm_layout *layout, uint64_t byte_count) {
    const uint64_t block_count = byte_count / layout->block_bytes;
    if (!bell_pcm_is_adpcm(layout))
        return block_count;
    return bell_min64(block_count, UINT32_MAX) * bell_adpcm_frame_count(layout, layout->block_bytes) +
           bell_adpcm_frame_count(layout, (uint32_t)(byte_count % layout->block_bytes));
}

static bell_result seek_pcm(void *codec, uint32_t frame) {
    pcm_codec *self = codec;
    self->next_batch = frame / self->batch_frames;
    if (self->checkpoints) {
        const uint32_t channel_count = self->layout.channel_count;
        const uint64_t index =
            bell_min64(self->next_batch / self->checkpoint_batches, self->checkpoint_count - 1);
        self->next_batch = index * self->checkpoint_batches;
        memcpy(self->states, self->checkpoints + index * channel_count, channel_count * sizeof(ima_state));
    }
    return BELL_OK;
}

static void save_checkpoint(pcm_codec *self) {
    const uint32_t channel_count = self->layout.channel_count;
    if (self->checkpoints && self->next_batch == self->checkpoint_count * self->checkpoint_batches)
        memcpy(self->checkpoints + self->checkpoint_count++ * channel_count, self->states,
               channel_count * sizeof(ima_state));
}

// Ends the samples, and the span that was made of the bytes from `start` on, where something else begins.
static bell_result check_unsized(pcm_codec *self, uint64_t start, size_t byte_count, decoded_span *span) {
    pcm_layout *layout = &self->layout;
    const uint64_t offset = layout->offset + start;
    uint64_t end = offset + byte_count;
    const bell_result result = bell_check_unsized(self->decoder, offset, &end);
    span->frame_count = result == BELL_OK ? (uint32_t)bell_pcm_frame_count(layout, end - offset) : 0;
    if (result == BELL_OK && end < offset + byte_count) {
        layout->byte_count = end - layout->offset;
        bell_facts_warn(self->decoder, FLAW_LEFT_OVER);
    }
    return result;
}

static bell_result next_pcm(void *codec, decoded_span *span) {
    pcm_codec *self = codec;
    const pcm_layout *layout = &self->layout;
    const uint64_t start = bell_min64(self->next_batch * self->batch_bytes, layout->byte_count);
    const size_t byte_count = (size_t)bell_min64(layout->byte_count - start, self->batch_bytes);
    const uint32_t frame_count = (uint32_t)bell_pcm_frame_count(layout, byte_count);
    const uint8_t *bytes = bell_peek(&self->decoder->reader, layout->offset + start, byte_count);
    if (!bytes || frame_count == 0)
        return BELL_OK;
    save_checkpoint(self);
    const bool is_planar = bell_pcm_is_adpcm(layout);
    if (!is_planar)
        convert(layout, bytes, frame_count, self->samples);
    span->first_frame = (int64_t)(self->next_batch++ * self->batch_frames);
    span->frame_count = frame_count;
    span->stride = is_planar ? 1 : layout->channel_count;
    for (uint32_t c = 0; c < layout->channel_count; c++) {
        float *channel = self->samples + c * (is_planar ? frame_count : 1);
        span->channels[c] = channel;
        if (is_planar)
            bell_adpcm_decode(layout, bytes, c, frame_count, &self->states[c], channel);
    }
    return layout->is_unsized ? check_unsized(self, start, byte_count, span) : BELL_OK;
}

static void close_pcm(void *codec) {
    (void)codec;
}

static bool is_decodable(const pcm_layout *layout) {
    const uint32_t width = layout->block_bytes / layout->channel_count;
    switch (layout->encoding) {
    case PCM_SIGNED:
    case PCM_UNSIGNED:
    case PCM_LOW_24:
        return width >= 1 && width <= 8;
    case PCM_FLOAT:
        return width == 4 || width == 8;
    case PCM_A_LAW:
    case PCM_MU_LAW:
        return width == 1;
    default:
        return bell_adpcm_frame_count(layout, layout->block_bytes) > 0;
    }
}

bell_result bell_pcm_open(file_decoder *decoder, const pcm_layout *layout) {
    static const codec_methods methods = {seek_pcm, next_pcm, close_pcm, .searches = false};
    if (!is_decodable(layout))
        return BELL_FAIL_DAMAGED(decoder, decoder->facts.format,
                                 "its sample size does not suit its encoding");
    const bool is_deep = !bell_pcm_is_adpcm(layout) && layout->block_bytes > 2 * layout->channel_count;
    decoder->facts.depth = is_deep ? DEPTH_DEEPER : DEPTH_16_BITS;
    const uint32_t batch_bytes = layout->block_bytes * (bell_pcm_is_adpcm(layout) ? 1 : BATCH_FRAMES);
    const uint32_t batch_frames = (uint32_t)bell_pcm_frame_count(layout, batch_bytes);
    const size_t sample_count = (size_t)batch_frames * layout->channel_count;
    const size_t state_count =
        layout->encoding == PCM_APPLE_ADPCM ? MAX_CHECKPOINTS * layout->channel_count : 0;
    pcm_codec *self = bell_codec_attach(
        decoder, &methods, sizeof *self + sample_count * sizeof(float) + state_count * sizeof(ima_state));
    if (!self)
        return BELL_FAIL_MEMORY(&decoder->error, "a decoder");
    *self = (pcm_codec){
        .decoder = decoder, .layout = *layout, .batch_bytes = batch_bytes, .batch_frames = batch_frames};
    self->layout.byte_count = bell_min64(layout->byte_count, decoder->reader.end - layout->offset);
    self->checkpoints = state_count ? (ima_state *)(void *)(self->samples + sample_count) : NULL;
    self->checkpoint_batches = self->layout.byte_count / batch_bytes / MAX_CHECKPOINTS + 1;
    self->checkpoint_count = 1;
    return BELL_OK;
}

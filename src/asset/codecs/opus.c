// Opus packets, through libopus.
#include "asset/codecs/facts.h"
#include "asset/codecs/ogg_mapping.h"

#if BELL_WITH_OPUS

#include <opus_multistream.h>

enum {
    RATE = 48000,
    FIRST_HEADER_BYTES = 19,
    SIGNATURE_BYTES = 8,
    MAX_PACKET_FRAMES = 5760,
    FIRST_CELT_BYTE = 0x80, // A packet that starts with less uses SILK, the layer for speech.
};

// The families of channel mapping.
enum {
    MONO_OR_STEREO = 0,
    SURROUND = 1,
    AMBISONICS = 2,
    MIXED_AMBISONICS = 3,
};

typedef struct opus_state {
    const bell_allocator *allocator;
    OpusMSDecoder *library;
    uint32_t channel_count;
    bool has_vorbis_order, has_silk;
    float *samples;
} opus_state;

static bell_result start_library(opus_state *self, file_decoder *decoder, const uint8_t *first_header,
                                 uint32_t byte_count) {
    const uint32_t channel_count = self->channel_count, family = first_header[FIRST_HEADER_BYTES - 1];
    if (family == MIXED_AMBISONICS)
        return BELL_FAIL(&decoder->error, BELL_ERROR_UNSUPPORTED, BELL_HINT_CONVERT,
                         "unsupported format: ambisonic Opus with a demixing matrix");
    // The count of streams, the count of those that are stereo, and a source for each channel.
    const uint8_t plain[] = {1, (uint8_t)(channel_count - 1), 0, 1};
    const uint8_t *table = family == MONO_OR_STEREO ? plain : first_header + FIRST_HEADER_BYTES;
    const bool has_table =
        family == MONO_OR_STEREO ? channel_count <= 2 : byte_count >= FIRST_HEADER_BYTES + 2 + channel_count;
    if (!has_table || table[0] == 0 || table[0] > BELL_MAX_CHANNELS || table[1] > table[0])
        return BELL_FAIL_DAMAGED(decoder, "Opus", "its count of streams is not valid");
    if (family == AMBISONICS && channel_count > 1)
        bell_facts_warn(decoder, FLAW_UNKNOWN_SPEAKERS);
    self->has_vorbis_order = family == SURROUND;
    self->library =
        bell_allocate(self->allocator, (size_t)opus_multistream_decoder_get_size(table[0], table[1]));
    self->samples = bell_allocate(self->allocator, MAX_PACKET_FRAMES * channel_count * sizeof(float));
    if (!self->library || !self->samples)
        return BELL_FAIL_MEMORY(&decoder->error, "the Opus decoder");
    if (opus_multistream_decoder_init(self->library, RATE, (int)channel_count, table[0], table[1],
                                      table + 2) != OPUS_OK)
        return BELL_FAIL_DAMAGED(decoder, "Opus", "its channel mapping is not valid");
    const opus_int32 gain = (int16_t)bell_little(first_header + 16, 2);
    opus_multistream_decoder_ctl(self->library, OPUS_SET_GAIN(gain));
    return BELL_OK;
}

static bell_result open_opus(void *state, ogg_stream *stream, bool wants_tags, uint32_t *lead_frames) {
    opus_state *self = state;
    self->allocator = &stream->decoder->allocator;
    BELL_TRY(bell_ogg_read_header(stream));
    const uint8_t *first_header = stream->packet.items;
    if (stream->packet.count < FIRST_HEADER_BYTES || first_header[SIGNATURE_BYTES] > 15)
        return BELL_FAIL_DAMAGED(stream->decoder, "Opus", "it is too short, or of an unknown version");
    self->channel_count = first_header[9];
    *lead_frames = bell_little(first_header + 10, 2);
    if (wants_tags)
        stream->decoder->source_rate = bell_little(first_header + 12, 4);
    BELL_TRY(bell_facts_set_format(stream->decoder, "opus", RATE, self->channel_count));
    BELL_TRY(start_library(self, stream->decoder, first_header, stream->packet.count));
    return bell_ogg_read_comments(stream, SIGNATURE_BYTES, wants_tags);
}

// CELT's state converges to the same bits within a second. SILK's integer filters may never converge, so
// speech is decoded from its start, or from 30 s back if that is nearer.
static uint32_t pre_roll_opus(const void *state) {
    return ((const opus_state *)state)->has_silk ? 30 * RATE : RATE;
}

static void restart_opus(void *state) {
    opus_multistream_decoder_ctl(((opus_state *)state)->library, OPUS_RESET_STATE);
}

static uint32_t measure_opus(void *state, const uint8_t *packet, uint32_t byte_count) {
    ((opus_state *)state)->has_silk |= byte_count > 0 && packet[0] < FIRST_CELT_BYTE;
    const int frame_count = opus_packet_get_nb_samples(packet, (opus_int32)byte_count, RATE);
    return frame_count > 0 ? (uint32_t)frame_count : 0;
}

static void decode_opus(void *state, const uint8_t *packet, uint32_t byte_count, decoded_span *span) {
    opus_state *self = state;
    // The library would take an empty packet for a lost one, and conceal the loss with invented audio.
    if (byte_count == 0)
        return;
    const int frame_count = opus_multistream_decode_float(self->library, packet, (opus_int32)byte_count,
                                                          self->samples, MAX_PACKET_FRAMES, 0);
    span->frame_count = frame_count > 0 ? (uint32_t)frame_count : 0;
    span->stride = self->channel_count;
    for (uint32_t c = 0; c < self->channel_count; c++)
        span->channels[c] =
            self->samples + (self->has_vorbis_order ? bell_vorbis_channel(self->channel_count, c) : c);
}

static void close_opus(void *state) {
    opus_state *self = state;
    bell_free(self->allocator, self->library);
    bell_free(self->allocator, self->samples);
}

const ogg_mapping bell_opus_mapping = {sizeof(opus_state), pre_roll_opus, open_opus, restart_opus,
                                       measure_opus,       decode_opus,   close_opus};

#else

static bell_result refuse(void *state, ogg_stream *stream, bool wants_tags, uint32_t *lead_frames) {
    (void)state, (void)wants_tags, (void)lead_frames;
    return BELL_FAIL_NOT_BUILT(stream->decoder, "Ogg Opus", "BELL_WITH_OPUS");
}

const ogg_mapping bell_opus_mapping = {.open = refuse};

#endif

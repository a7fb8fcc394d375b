// Vorbis packets, through libvorbis.
#include "asset/codecs/facts.h"
#include "asset/codecs/ogg_mapping.h"

#if BELL_WITH_VORBIS

#include <vorbis/codec.h>

enum {
    SIGNATURE_BYTES = 7
};

typedef struct vorbis_state {
    vorbis_info info;
    vorbis_comment comment;
    vorbis_dsp_state synthesis;
    vorbis_block block;
    bool is_started;
    uint32_t last_window; // 0 after a restart.
} vorbis_state;

// With no granule, the library trims nothing.
static ogg_packet packet_of(const uint8_t *bytes, uint32_t byte_count) {
    return (ogg_packet){.packet = (unsigned char *)bytes, .bytes = (long)byte_count, .granulepos = -1};
}

static bool accept_header(vorbis_state *self, const uint8_t *bytes, uint32_t byte_count) {
    ogg_packet packet = packet_of(bytes, byte_count);
    packet.b_o_s = self->info.rate == 0;
    return vorbis_synthesis_headerin(&self->info, &self->comment, &packet) == 0;
}

static bell_result open_vorbis(void *state, ogg_stream *stream, bool wants_tags, uint32_t *lead_frames) {
    // The library insists on comments, but would keep a copy of the real ones, cover art and all.
    static const uint8_t no_comments[] = {3, 'v', 'o', 'r', 'b', 'i', 's', 0, 0, 0, 0, 0, 0, 0, 0, 1};
    (void)lead_frames;
    vorbis_state *self = state;
    vorbis_info_init(&self->info);
    BELL_TRY(bell_ogg_read_header(stream));
    if (!accept_header(self, stream->packet.items, stream->packet.count))
        return BELL_FAIL_DAMAGED(stream->decoder, "Vorbis", "its identification is not valid");
    BELL_TRY(bell_facts_set_format(stream->decoder, "vorbis", (uint32_t)self->info.rate,
                                   (uint32_t)self->info.channels));
    BELL_TRY(bell_ogg_read_comments(stream, SIGNATURE_BYTES, wants_tags));
    BELL_TRY(bell_ogg_read_header(stream));
    self->is_started = accept_header(self, no_comments, sizeof no_comments) &&
                       accept_header(self, stream->packet.items, stream->packet.count) &&
                       vorbis_synthesis_init(&self->synthesis, &self->info) == 0;
    if (!self->is_started)
        return BELL_FAIL_DAMAGED(stream->decoder, "Vorbis", "its codebooks are not valid");
    vorbis_block_init(&self->synthesis, &self->block);
    return BELL_OK;
}

// The first packet gives no sound, but only the overlap for the second.
static uint32_t pre_roll_vorbis(const void *state) {
    return (uint32_t)vorbis_info_blocksize(&((vorbis_state *)state)->info, 1);
}

static void restart_vorbis(void *state) {
    vorbis_state *self = state;
    self->last_window = 0;
    vorbis_synthesis_restart(&self->synthesis);
}

// A packet completes the frames between the middle of the last window and the middle of its own.
static uint32_t measure_vorbis(void *state, const uint8_t *bytes, uint32_t byte_count) {
    vorbis_state *self = state;
    ogg_packet packet = packet_of(bytes, byte_count);
    const long window = vorbis_packet_blocksize(&self->info, &packet);
    if (window <= 0)
        return 0;
    const uint32_t frame_count = self->last_window ? (self->last_window + (uint32_t)window) / 4 : 0;
    self->last_window = (uint32_t)window;
    return frame_count;
}

static void decode_vorbis(void *state, const uint8_t *bytes, uint32_t byte_count, decoded_span *span) {
    vorbis_state *self = state;
    ogg_packet packet = packet_of(bytes, byte_count);
    if (vorbis_synthesis(&self->block, &packet) != 0 ||
        vorbis_synthesis_blockin(&self->synthesis, &self->block) != 0)
        return;
    float **channels;
    const int frame_count = vorbis_synthesis_pcmout(&self->synthesis, &channels);
    const uint32_t channel_count = (uint32_t)self->info.channels;
    vorbis_synthesis_read(&self->synthesis, frame_count);
    span->frame_count = (uint32_t)frame_count;
    span->stride = 1;
    for (uint32_t c = 0; frame_count > 0 && c < channel_count; c++)
        span->channels[c] = channels[bell_vorbis_channel(channel_count, c)];
}

static void close_vorbis(void *state) {
    vorbis_state *self = state;
    if (self->is_started) {
        vorbis_block_clear(&self->block);
        vorbis_dsp_clear(&self->synthesis);
    }
    vorbis_comment_clear(&self->comment);
    vorbis_info_clear(&self->info);
}

const ogg_mapping bell_vorbis_mapping = {sizeof(vorbis_state), pre_roll_vorbis, open_vorbis, restart_vorbis,
                                         measure_vorbis,       decode_vorbis,   close_vorbis};

#else

static bell_result refuse(void *state, ogg_stream *stream, bool wants_tags, uint32_t *lead_frames) {
    (void)state, (void)wants_tags, (void)lead_frames;
    return BELL_FAIL_NOT_BUILT(stream->decoder, "Ogg Vorbis", "BELL_WITH_VORBIS");
}

const ogg_mapping bell_vorbis_mapping = {.open = refuse};

#endif

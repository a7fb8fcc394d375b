// Vorbis packets, through libvorbis.
#include "asset/codecs/facts.h"
#include "asset/codecs/ogg_mapping.h"

#if BELL_WITH_VORBIS

#include <vorbis/codec.h>

#include <string.h>

enum {
    SIGNATURE_BYTES = 7,
    IDENTIFICATION_BYTES = 30,
};

/// What the headers come to. The library only reads it once its first decoder has been made.
typedef struct vorbis_setup {
    shelf_item item;
    vorbis_info info;
    uint8_t headers[]; // The identification, and then the codebooks.
} vorbis_setup;

typedef struct vorbis_state {
    const file_decoder *decoder;
    vorbis_setup *setup;
    vorbis_dsp_state synthesis;
    vorbis_block block;
    bool is_started;
    uint32_t last_window; // 0 after a restart.
} vorbis_state;

// With no granule, the library trims nothing.
static ogg_packet packet_of(const uint8_t *bytes, size_t byte_count) {
    return (ogg_packet){.packet = (unsigned char *)bytes, .bytes = (long)byte_count, .granulepos = -1};
}

static bool accept_header(vorbis_info *info, vorbis_comment *comment, const uint8_t *bytes,
                          size_t byte_count) {
    ogg_packet packet = packet_of(bytes, byte_count);
    packet.b_o_s = info->rate == 0;
    return vorbis_synthesis_headerin(info, comment, &packet) == 0;
}

static bell_result identify(ogg_stream *stream, uint8_t identification[IDENTIFICATION_BYTES]) {
    BELL_TRY(bell_ogg_read_header(stream));
    vorbis_info info;
    vorbis_info_init(&info);
    const bool is_valid = stream->packet.count >= IDENTIFICATION_BYTES &&
                          accept_header(&info, NULL, stream->packet.items, IDENTIFICATION_BYTES);
    const uint32_t rate = (uint32_t)info.rate, channel_count = (uint32_t)info.channels;
    vorbis_info_clear(&info);
    if (!is_valid)
        return BELL_FAIL_DAMAGED(stream->decoder, "Vorbis", "its identification is not valid");
    memcpy(identification, stream->packet.items, IDENTIFICATION_BYTES);
    return bell_facts_set_format(stream->decoder, "vorbis", rate, channel_count);
}

static bool parse_headers(vorbis_setup *setup) {
    // The library insists on comments, but would keep a copy of the real ones, cover art and all.
    static const uint8_t no_comments[] = {3, 'v', 'o', 'r', 'b', 'i', 's', 0, 0, 0, 0, 0, 0, 0, 0, 1};
    vorbis_comment comment = {0};
    vorbis_info_init(&setup->info);
    const bool is_valid = accept_header(&setup->info, &comment, setup->headers, IDENTIFICATION_BYTES) &&
                          accept_header(&setup->info, &comment, no_comments, sizeof no_comments) &&
                          accept_header(&setup->info, &comment, setup->headers + IDENTIFICATION_BYTES,
                                        setup->item.key_bytes - IDENTIFICATION_BYTES);
    vorbis_comment_clear(&comment);
    return is_valid;
}

// Takes `fresh` over, and uses another decoder's setup in its place if one is the same.
static bool start_synthesis(vorbis_state *self, vorbis_setup *fresh) {
    const file_decoder *decoder = self->decoder;
    self->setup = (vorbis_setup *)bell_shelf_borrow(decoder->shelf, fresh->headers, fresh->item.key_bytes);
    if (self->setup) {
        bell_free(&decoder->allocator, fresh);
        return vorbis_synthesis_init(&self->synthesis, &self->setup->info) == 0;
    }
    self->setup = fresh;
    if (!parse_headers(fresh) || vorbis_synthesis_init(&self->synthesis, &fresh->info) != 0)
        return false;
    bell_shelf_put(decoder->shelf, &fresh->item);
    return true;
}

static bell_result open_vorbis(void *state, ogg_stream *stream, bool wants_tags, uint32_t *lead_frames) {
    (void)lead_frames;
    vorbis_state *self = state;
    self->decoder = stream->decoder;
    uint8_t identification[IDENTIFICATION_BYTES];
    BELL_TRY(identify(stream, identification));
    BELL_TRY(bell_ogg_read_comments(stream, SIGNATURE_BYTES, wants_tags));
    BELL_TRY(bell_ogg_read_header(stream));
    const size_t header_bytes = IDENTIFICATION_BYTES + (size_t)stream->packet.count;
    vorbis_setup *setup = bell_allocate_record(&self->decoder->allocator, sizeof *setup + header_bytes);
    if (!setup)
        return BELL_FAIL_MEMORY(&stream->decoder->error, "a decoder");
    setup->item = (shelf_item){.key = setup->headers, .key_bytes = header_bytes};
    memcpy(setup->headers, identification, IDENTIFICATION_BYTES);
    memcpy(setup->headers + IDENTIFICATION_BYTES, stream->packet.items, stream->packet.count);
    self->is_started = start_synthesis(self, setup);
    if (!self->is_started)
        return BELL_FAIL_DAMAGED(stream->decoder, "Vorbis", "its codebooks are not valid");
    vorbis_block_init(&self->synthesis, &self->block);
    return BELL_OK;
}

// The first packet gives no sound, but only the overlap for the second.
static uint32_t pre_roll_vorbis(const void *state) {
    return (uint32_t)vorbis_info_blocksize(&((const vorbis_state *)state)->setup->info, 1);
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
    const long window = vorbis_packet_blocksize(&self->setup->info, &packet);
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
    const uint32_t channel_count = (uint32_t)self->setup->info.channels;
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
    if (self->setup && bell_shelf_give_back(self->decoder->shelf, &self->setup->item)) {
        vorbis_info_clear(&self->setup->info);
        bell_free(&self->decoder->allocator, self->setup);
    }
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

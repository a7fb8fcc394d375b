// What a codec that travels in Ogg provides. Timing, seeking and chains are the container's business.
#ifndef BELL_ASSET_CODECS_OGG_MAPPING_H
#define BELL_ASSET_CODECS_OGG_MAPPING_H

#include "asset/codecs/ogg_pages.h"

typedef struct ogg_mapping {
    size_t state_bytes;
    /// How much must be decoded before a frame for it to come out as in a decode from the start.
    uint32_t (*pre_roll_frames)(const void *state);
    /// Reads the header packets into zeroed state and sets the format. `lead_frames` starts as 0.
    bell_result (*open)(void *state, ogg_stream *stream, bool wants_tags, uint32_t *lead_frames);
    /// Forgets the packets so far.
    void (*restart)(void *state);
    /// How far a packet moves the clock. Every packet comes here in order, whether it is decoded or not.
    uint32_t (*measure)(void *state, const uint8_t *packet, uint32_t byte_count);
    /// Fills an empty span with the frames that end with this packet, except for its `first_frame`.
    void (*decode)(void *state, const uint8_t *packet, uint32_t byte_count, decoded_span *span);
    /// Frees what the state holds, even if it is half made. NULL in a build without the codec.
    void (*close)(void *state);
} ogg_mapping;

extern const ogg_mapping bell_vorbis_mapping, bell_opus_mapping, bell_flac_mapping;

/// Where Vorbis and Opus keep the channel that WAV has at `channel`.
static inline uint32_t bell_vorbis_channel(uint32_t channel_count, uint32_t channel) {
    static const char *const orders[BELL_MAX_CHANNELS] = {"0",     "01",     "021",     "0123",
                                                          "02134", "021534", "0216534", "02175634"};
    return (uint32_t)(orders[channel_count - 1][channel] - '0');
}

#endif

// An audio file's metadata: its format, length, loops and markers.
#ifndef BELL_ASSET_CODECS_AUDIO_FACTS_H
#define BELL_ASSET_CODECS_AUDIO_FACTS_H

#include <bellcote/decoder.h>

/// How fine a file's samples are, which decides how they are kept by default.
typedef enum sample_depth {
    DEPTH_LOSSY,   ///< They come from a lossy decoder, or from a synthesizer such as a tracker's.
    DEPTH_16_BITS, ///< Or fewer, so that they are exact in 16.
    DEPTH_DEEPER,
} sample_depth;

/// What a file holds, within the limits of base.h. The arrays belong to the decoder.
typedef struct audio_facts {
    const char *format; ///< A string literal such as "wav", or a custom format's name.
    uint32_t rate, channel_count;
    uint32_t speaker_mask;  ///< A bit for each channel, as in WAV. The channels come in the bits' order.
    uint32_t frame_count;   ///< Exact, and may be 0.
    sample_depth depth;     ///< Reading can find that a FLAC file is deeper than it seemed.
    uint32_t decoder_bytes; ///< What its decoder holds beyond the usual, such as a module's instruments.
    uint32_t loop_count, marker_count;
    const bell_loop *loops;
    const bell_marker *markers;
    const uint32_t *marker_lengths; ///< For each marker, that of its region or 0.
    /// Empty if the file is undamaged. Damage in the audio itself is added as reading finds it.
    char warning[256];
} audio_facts;

/// The facts as a game sees them. The result points into them.
static inline bell_decoder_info bell_facts_describe(const audio_facts *facts, uint32_t position_frame) {
    return (bell_decoder_info){.size = sizeof(bell_decoder_info),
                               .sample_rate = facts->rate,
                               .channel_count = facts->channel_count,
                               .speaker_mask = facts->speaker_mask,
                               .frame_count = facts->frame_count,
                               .position_frame = position_frame,
                               .loop_count = facts->loop_count,
                               .marker_count = facts->marker_count,
                               .loops = facts->loops,
                               .markers = facts->markers,
                               .marker_lengths = facts->marker_lengths,
                               .format = facts->format,
                               .warning = facts->warning};
}

#endif

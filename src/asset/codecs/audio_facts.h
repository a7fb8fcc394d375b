// What an audio file says about itself.
#ifndef BELL_ASSET_CODECS_AUDIO_FACTS_H
#define BELL_ASSET_CODECS_AUDIO_FACTS_H

#include <bellcote/decoder.h>

/// What a file holds, within the limits of base.h. The arrays belong to the decoder.
typedef struct audio_facts {
    const char *format; ///< A string literal: "wav", "aiff", "vorbis", "opus", "flac" or "mp3".
    uint32_t rate, channel_count;
    uint32_t speaker_mask; ///< A bit for each channel, as in a WAV file's channel mask.
    uint32_t frame_count;  ///< Exact, and may be 0.
    uint32_t loop_count, marker_count;
    const bell_loop *loops;
    const bell_marker *markers;
    char warning[256]; ///< Empty for a sound file. Reading adds damage and non-finite samples as they show.
} audio_facts;

#endif

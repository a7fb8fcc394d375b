// Clips: samples to play, from a file, from bytes or from PCM.
#ifndef BELLCOTE_CLIP_H
#define BELLCOTE_CLIP_H

#include <bellcote/decoder.h>

typedef struct bell_clip_options {
    uint32_t size;
    uint32_t reserved; ///< Must be 0.
} bell_clip_options;

typedef struct bell_clip_info {
    uint32_t size;
    uint32_t rate, channel_count, frame_count;
} bell_clip_info;

/// Decodes the file at a UTF-8 path.
BELL_API bell_result bell_clip_load(bell_engine *engine, const char *path, const bell_clip_options *options,
                                    bell_clip *clip);

/// Decodes a file that is in memory. The bytes are not needed afterwards.
BELL_API bell_result bell_clip_load_bytes(bell_engine *engine, const void *bytes, size_t byte_count,
                                          const bell_clip_options *options, bell_clip *clip);

/// Copies interleaved samples in WAV channel order. NaN and infinity are refused.
BELL_API bell_result bell_clip_load_pcm(bell_engine *engine, const float *samples, uint32_t frame_count,
                                        uint32_t channel_count, uint32_t rate,
                                        const bell_clip_options *options, bell_clip *clip);

/// Gives up the handle. Voices that play the clip go on, and its memory is freed after the last one ends.
BELL_API bell_result bell_clip_release(bell_engine *engine, bell_clip clip);

/// Fills `info`, whose size the caller has set.
BELL_API bell_result bell_clip_get_info(bell_engine *engine, bell_clip clip, bell_clip_info *info);

#endif

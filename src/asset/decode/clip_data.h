// The result of a load: a file's metadata, copied out of its decoder, and its samples.
#ifndef BELL_ASSET_DECODE_CLIP_DATA_H
#define BELL_ASSET_DECODE_CLIP_DATA_H

#include "asset/decode/decoder.h"

#include <bellcote/clip.h>

/// All zero is empty. It owns its arrays.
typedef struct clip_data {
    const char *format; ///< A string literal.
    uint32_t rate, channel_count, frame_count, loop_count, marker_count;
    uint32_t speaker_mask; ///< 0 for the usual layout.
    bell_loop *loops;
    bell_marker *markers;
    char *warning;  ///< NULL if the file is undamaged.
    float *samples; ///< One channel after another. NULL for a stream.
} clip_data;

/// The size of the samples, were they in memory.
static inline uint64_t bell_sample_bytes(uint32_t frame_count, uint32_t channel_count) {
    return (uint64_t)sizeof(float) * frame_count * channel_count;
}

/// Fails, naming the frame, if one of the interleaved samples is NaN or beyond BELL_MAX_SAMPLE.
bell_result bell_check_samples(bell_error *error, const float *samples, uint32_t frame_count,
                               uint32_t channel_count);

/// Copies the facts in. Free the data also after a failure.
bell_result bell_clip_data_set_facts(clip_data *data, const audio_facts *facts,
                                     const bell_allocator *allocator, bell_error *error);

/// Runs the game's editor on the samples, and trims the data to the frames and channels that the editor
/// keeps.
bell_result bell_clip_data_edit(clip_data *data, bell_clip_editor *edit, void *user,
                                const bell_allocator *allocator, bell_error *error);

/// Frees the arrays, and leaves it empty.
void bell_clip_data_free(clip_data *data, const bell_allocator *allocator);

#endif

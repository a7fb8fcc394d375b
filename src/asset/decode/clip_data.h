// The result of a load: a file's metadata, copied out of its decoder, and its samples.
#ifndef BELL_ASSET_DECODE_CLIP_DATA_H
#define BELL_ASSET_DECODE_CLIP_DATA_H

#include "asset/decode/decoder.h"
#include "wire/samples.h"

#include <bellcote/clip.h>

/// All zero is empty. It owns its arrays.
typedef struct clip_data {
    const char *format; ///< A string literal.
    uint32_t rate, channel_count, frame_count, loop_count, marker_count;
    uint32_t speaker_mask; ///< 0 for the usual layout.
    bell_loop *loops;
    bell_marker *markers;
    char *warning; ///< NULL if the file is undamaged.
    sample_depth depth;
    uint32_t decoder_bytes;      ///< What each decoder of its file holds, beyond the usual.
    sample_format sample_format; ///< Of `samples`, or of a stream's windows.
    uint32_t head_frame_count;   ///< Unless it is 0, this is a stream, and `samples` has only so many frames.
    void *samples;               ///< As wire/samples.h lays them out. NULL for a stream without a head.
} clip_data;

/// The format in which a source is held.
static inline sample_format bell_storage_format(bell_storage storage, sample_depth depth) {
    return storage == BELL_STORAGE_FLOAT || (storage != BELL_STORAGE_INT16 && depth == DEPTH_DEEPER)
               ? SAMPLES_FLOAT
               : SAMPLES_INT16;
}

static inline sample_view bell_clip_data_view(const clip_data *data) {
    return (sample_view){data->samples, data->head_frame_count ? data->head_frame_count : data->frame_count,
                         data->channel_count, data->sample_format};
}

/// The size of the samples that it has.
static inline uint64_t bell_clip_data_bytes(const clip_data *data) {
    return data->samples ? bell_samples_bytes(bell_clip_data_view(data)) : 0;
}

/// Fails, naming the frame, if one of the interleaved samples is NaN or beyond BELL_MAX_SAMPLE.
bell_result bell_check_samples(bell_error *error, const float *samples, uint32_t frame_count,
                               uint32_t channel_count);

/// Writes `count` frames of a source to an array for each channel.
typedef bell_result frame_reader(void *source, uint32_t first_frame, uint32_t count, float *const *channels,
                                 bell_error *error);

/// Allocates the samples, in the length and the format that the data states, and reads them from `source` in
/// order. After a failure it has none.
bell_result bell_clip_data_fill(clip_data *data, frame_reader *read, void *source,
                                const bell_allocator *allocator, bell_error *error);

/// Copies the facts in, and leaves the samples alone. Free the data also after a failure.
bell_result bell_clip_data_set_facts(clip_data *data, const audio_facts *facts,
                                     const bell_allocator *allocator, bell_error *error);

/// Runs the game's editor on the samples, which are floats, and trims the data to the frames and channels
/// that the editor keeps.
bell_result bell_clip_data_edit(clip_data *data, bell_clip_editor *edit, void *user,
                                const bell_allocator *allocator, bell_error *error);

/// Brings floats to the format that `storage` asks for. It changes nothing if it fails.
bell_result bell_clip_data_store(clip_data *data, bell_storage storage, const bell_allocator *allocator,
                                 bell_error *error);

/// Frees the arrays, and leaves it empty.
void bell_clip_data_free(clip_data *data, const bell_allocator *allocator);

#endif

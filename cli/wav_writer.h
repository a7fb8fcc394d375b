// Writes a WAV file of 32-bit floats in constant memory, with a line of progress. Past 4 GiB it is RF64.
#ifndef BELL_CLI_WAV_WRITER_H
#define BELL_CLI_WAV_WRITER_H

#include <bellcote/base.h>

typedef struct wav_job {
    const char *activity; ///< For the line of progress, such as "Rendering".
    uint32_t rate, channel_count;
    uint32_t speaker_mask; ///< Written if there are more than two channels.
    uint64_t frame_count;
    /// Gives the next `frame_count` frames, interleaved.
    bell_result (*fill)(void *user, float *samples, uint32_t frame_count, bell_error *error);
    void *user;
} wav_job;

/// Writes the whole file or, as output_file.h describes, nothing.
bool wav_write(const char *path, const wav_job *job, bell_error *error);

#endif

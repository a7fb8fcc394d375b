// Writes a WAV file of 32-bit floats in constant memory, with a line of progress. Past 4 GiB it is RF64.
#ifndef BELL_CLI_IO_WAV_WRITER_H
#define BELL_CLI_IO_WAV_WRITER_H

#include <bellcote/decoder.h>

typedef struct wav_job {
    const char *activity; ///< For the line of progress, such as "Rendering".
    uint32_t rate, channel_count;
    uint32_t speaker_mask;
    uint64_t frame_count;
    /// Gives the next `frame_count` frames, interleaved.
    bell_result (*fill)(void *user, float *samples, uint32_t frame_count, bell_error *error);
    void *user;
} wav_job;

/// The speakers of an engine's output.
static inline uint32_t wav_speaker_mask(uint32_t channel_count) {
    static const uint32_t masks[BELL_MAX_CHANNELS + 1] = {[4] = 0x33, [6] = 0x3F, [8] = 0x63F};
    return masks[channel_count];
}

/// Writes the whole file or, as output_file.h describes, nothing.
bool wav_write(const char *path, const wav_job *job, bell_error *error);

/// The same, with the loops and markers of `source`.
bool wav_write_marked(const char *path, const wav_job *job, bell_decoder_info source, bell_error *error);

#endif

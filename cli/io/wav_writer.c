// Writes a WAV file of 32-bit floats.
#include "io/wav_writer.h"

#include "io/output_file.h"
#include "io/progress.h"
#include "io/text.h"
#include "io/wav_header.h"

#include <stdlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "samples are written as they lie in memory");

enum {
    BATCH_FRAMES = 4096
};

static bool write_header(output_file *file, const wav_job *job, bell_decoder_info info, bell_error *error) {
    info.sample_rate = job->rate;
    info.channel_count = job->channel_count;
    info.speaker_mask = job->speaker_mask;
    const wav_header header = wav_header_for(&info, job->frame_count, WAV_FLOAT);
    const bool is_written = header.bytes
                                ? output_write(file, header.bytes, header.byte_count, error)
                                : fail_with(error, BELL_ERROR_MEMORY, "", "no memory for the header");
    free(header.bytes);
    return is_written;
}

static bool write_samples(output_file *file, const wav_job *job, progress *line, bell_error *error) {
    float samples[BATCH_FRAMES * BELL_MAX_CHANNELS];
    for (uint64_t done = 0; done < job->frame_count; done += BATCH_FRAMES) {
        const uint64_t left = job->frame_count - done;
        const uint32_t count = left < BATCH_FRAMES ? (uint32_t)left : BATCH_FRAMES;
        if (job->fill(job->user, samples, count, error) != BELL_OK ||
            !output_write(file, samples, count * job->channel_count * sizeof(float), error))
            return false;
        progress_update(line, done + count, job->frame_count);
    }
    return true;
}

bool wav_write_marked(const char *path, const wav_job *job, bell_decoder_info source, bell_error *error) {
    output_file file;
    if (!output_open(&file, path, error))
        return false;
    progress line = progress_start(job->activity);
    const bool is_written =
        write_header(&file, job, source, error) && write_samples(&file, job, &line, error);
    progress_end(&line);
    if (is_written)
        return output_commit(&file, error);
    output_discard(&file);
    return false;
}

bool wav_write(const char *path, const wav_job *job, bell_error *error) {
    return wav_write_marked(path, job, (bell_decoder_info){0}, error);
}

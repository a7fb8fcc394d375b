// Writes a WAV file of 32-bit floats.
#include "io/wav_writer.h"

#include "io/output_file.h"
#include "io/progress.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "samples are written as they lie in memory");

enum {
    BATCH_FRAMES = 4096,
    TAG_FLOAT = 3,
    TAG_EXTENSIBLE = 0xFFFE,
};

typedef struct wav_header {
    uint8_t bytes[128];
    size_t byte_count;
} wav_header;

static void put_bytes(wav_header *header, const void *bytes, size_t byte_count) {
    memcpy(header->bytes + header->byte_count, bytes, byte_count);
    header->byte_count += byte_count;
}

static void put_number(wav_header *header, uint64_t number, size_t byte_count) {
    put_bytes(header, &number, byte_count);
}

static void put_chunk_header(wav_header *header, const char *id, uint64_t size) {
    put_bytes(header, id, 4);
    put_number(header, size, 4);
}

static void put_format(wav_header *header, const wav_job *job) {
    const bool has_mask = job->channel_count > 2;
    const uint32_t frame_bytes = job->channel_count * sizeof(float), extra_bytes = has_mask ? 22 : 0;
    put_chunk_header(header, "fmt ", 18 + extra_bytes);
    put_number(header, has_mask ? TAG_EXTENSIBLE : TAG_FLOAT, 2);
    put_number(header, job->channel_count, 2);
    put_number(header, job->rate, 4);
    put_number(header, job->rate * frame_bytes, 4);
    put_number(header, frame_bytes, 2);
    put_number(header, 32, 2);
    put_number(header, extra_bytes, 2);
    if (has_mask) {
        put_number(header, 32, 2);
        put_number(header, job->speaker_mask, 4);
        put_bytes(header, "\3\0\0\0\0\0\x10\0\x80\0\0\xAA\0\x38\x9B\x71", 16); // The GUID for floats.
    }
}

// The length is known from the start, so the header is never revisited and the output may be a pipe.
static wav_header make_header(const wav_job *job, uint64_t header_bytes) {
    wav_header header = {0};
    const uint64_t data_bytes = job->frame_count * job->channel_count * sizeof(float);
    const uint64_t riff_bytes = header_bytes - 8 + data_bytes;
    const bool is_large = data_bytes > UINT32_MAX - sizeof header.bytes;
    put_chunk_header(&header, is_large ? "RF64" : "RIFF", is_large ? UINT32_MAX : riff_bytes);
    put_bytes(&header, "WAVE", 4);
    if (is_large) {
        put_chunk_header(&header, "ds64", 28);
        put_number(&header, riff_bytes, 8);
        put_number(&header, data_bytes, 8);
        put_number(&header, job->frame_count, 8);
        put_number(&header, 0, 4);
    }
    put_format(&header, job);
    put_chunk_header(&header, "fact", 4);
    put_number(&header, is_large ? UINT32_MAX : job->frame_count, 4);
    put_chunk_header(&header, "data", is_large ? UINT32_MAX : data_bytes);
    return header;
}

static bool write_content(output_file *file, const wav_job *job, progress *line, bell_error *error) {
    const wav_header header = make_header(job, make_header(job, 0).byte_count);
    if (!output_write(file, header.bytes, header.byte_count, error))
        return false;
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

bool wav_write(const char *path, const wav_job *job, bell_error *error) {
    output_file file;
    if (!output_open(&file, path, error))
        return false;
    progress line = progress_start(job->activity);
    const bool is_written = write_content(&file, job, &line, error);
    progress_end(&line);
    if (is_written)
        return output_commit(&file, error);
    output_discard(&file);
    return false;
}

// Turns one source into an artifact: a copy if it is buffered, and a WAV file in windows if it is streamed.
#include "cook/artifact.h"

#include "io/progress.h"
#include "io/wav_header.h"

#include <math.h>
#include <string.h>

typedef struct cooking {
    const source_file *source;
    bell_decoder *decoder;
    bell_decoder_info info;
    staged_file staged;
    json_t *windows; // Their hashes, or NULL if the source is only being read through.
    float *samples;  // One second.
    uint8_t *pcm;
    wav_encoding encoding;
    bool would_clip; // A sample lies beyond what 16 bits can hold.
    bell_error *error;
} cooking;

static bool check_size(const cooking *job, uint64_t byte_count) {
    return byte_count <= UINT32_MAX ||
           fail_with(job->error, BELL_ERROR_LIMIT, "Split it, or stream the file itself, outside a pack.",
                     "%s: its artifact would be 4 GiB or more", job->source->path);
}

// No dither: a 16-bit source comes through exactly, and silence stays silent.
static void quantise(cooking *job, size_t sample_count) {
    for (size_t i = 0; i < sample_count; i++) {
        const float scaled = job->samples[i] * 32768;
        job->would_clip |= fabsf(scaled) > 32768;
        const long code = scaled >= INT16_MAX ? INT16_MAX : scaled <= INT16_MIN ? INT16_MIN : lrintf(scaled);
        job->pcm[2 * i] = (uint8_t)code;
        job->pcm[2 * i + 1] = (uint8_t)((uint16_t)code >> 8);
    }
}

static bool write_window(cooking *job, uint32_t frame_count) {
    const size_t sample_count = (size_t)frame_count * job->info.channel_count;
    if (job->encoding == WAV_INT16)
        quantise(job, sample_count);
    const void *bytes = job->encoding == WAV_INT16 ? (void *)job->pcm : job->samples;
    const size_t byte_count = job->encoding * sample_count;
    json_array_append_new(job->windows, json_text(hash_bytes(bytes, byte_count).text));
    return !job->would_clip && staged_write(&job->staged, bytes, byte_count, job->error);
}

static bool decode(cooking *job) {
    progress line = progress_start("Cooking");
    bool is_going = true;
    for (uint32_t done = 0, count = 0; is_going && done < job->info.frame_count; done += count) {
        progress_update(&line, done, job->info.frame_count);
        is_going = bell_decoder_read(job->decoder, job->samples, job->info.sample_rate, &count, job->error) ==
                       BELL_OK &&
                   (!job->windows || write_window(job, count));
    }
    progress_end(&line);
    return is_going;
}

static bool write_streamed(cooking *job, json_t *entry) {
    const uint32_t frame_bytes = job->encoding * job->info.channel_count;
    const wav_header header = wav_header_for(&job->info, job->info.frame_count, job->encoding);
    or_exit(header.bytes);
    job->windows = json_array();
    json_object_update_new(entry, json_pack("{sIsssIso}", "header_bytes", (json_int_t)header.byte_count,
                                            "header_sha256", hash_bytes(header.bytes, header.byte_count).text,
                                            "window_bytes", (json_int_t)job->info.sample_rate * frame_bytes,
                                            "windows", job->windows));
    const bool is_begun =
        check_size(job, header.byte_count + (uint64_t)job->info.frame_count * frame_bytes) &&
        staged_write(&job->staged, header.bytes, header.byte_count, job->error);
    free(header.bytes);
    return is_begun && decode(job);
}

// It is decoded first, so that damage shows now and not in the game.
static bool write_buffered(cooking *job) {
    const char *path = job->source->path;
    if (!decode(job))
        return false;
    FILE *file = fopen(path, "rb");
    if (!file)
        return fail_on_file(job->error, "read the file", path);
    uint8_t bytes[65536];
    bool is_going = true;
    for (size_t count; is_going && (count = fread(bytes, 1, sizeof bytes, file)) > 0;)
        is_going = check_size(job, job->staged.byte_count + count) &&
                   staged_write(&job->staged, bytes, count, job->error);
    is_going = is_going && (!ferror(file) || fail_on_file(job->error, "read the file", path));
    fclose(file);
    return is_going;
}

static bool write_artifact(cooking *job, const pack_folder *folder, json_t *entry) {
    if (job->info.frame_count == 0)
        return fail_with(job->error, BELL_ERROR_FORMAT, "Export the file again, or remove it.",
                         "%s: it holds no samples", job->source->path);
    if (!staged_open(&job->staged, folder, job->error))
        return false;
    const bool is_whole =
        job->source->settings.is_streamed ? write_streamed(job, entry) : write_buffered(job);
    hash_text hash;
    if (!staged_finish(&job->staged, is_whole, &artifacts_subfolder, &hash, job->error))
        return false;
    json_object_update_new(
        entry, json_pack("{sIss}", "bytes", (json_int_t)job->staged.byte_count, "sha256", hash.text));
    return true;
}

// A stream has 16 bits, unless that proves to clip it.
static bool write_unclipped(cooking *job, const pack_folder *folder, json_t *entry) {
    job->encoding = WAV_INT16;
    const bool is_written = write_artifact(job, folder, entry);
    if (!job->would_clip)
        return is_written;
    job->encoding = WAV_FLOAT;
    job->would_clip = false;
    return bell_decoder_seek(job->decoder, 0, job->error) == BELL_OK && write_artifact(job, folder, entry);
}

bool artifact_cook(const pack_folder *folder, const source_file *source, json_t *entry, json_t *receipt,
                   bell_error *error) {
    cooking job = {.source = source, .info = {.size = sizeof job.info}, .error = error};
    if (bell_decoder_open(source->path, NULL, &job.decoder, error) != BELL_OK)
        return false;
    bell_decoder_get_info(job.decoder, &job.info, NULL);
    const size_t sample_count = (size_t)job.info.sample_rate * job.info.channel_count;
    job.samples = or_exit(malloc(sample_count * sizeof(float)));
    job.pcm = or_exit(malloc(sample_count * 2));
    const bool is_written = write_unclipped(&job, folder, entry);
    if (job.info.warning[0])
        json_object_set_new(receipt, "warning", json_text(job.info.warning));
    free(job.samples);
    free(job.pcm);
    bell_decoder_close(job.decoder);
    return is_written;
}

// Turns one source into an artifact: a copy if it is buffered, and 16-bit PCM in windows if it is streamed.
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
    uint64_t clipped_count;
    float peak;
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
        const float sample = job->samples[i], size = fabsf(sample);
        job->clipped_count += size > 1;
        job->peak = size > job->peak ? size : job->peak;
        const float scaled = sample * 32768;
        const long code = scaled >= INT16_MAX ? INT16_MAX : scaled <= INT16_MIN ? INT16_MIN : lrintf(scaled);
        job->pcm[2 * i] = (uint8_t)code;
        job->pcm[2 * i + 1] = (uint8_t)((uint16_t)code >> 8);
    }
}

static bool write_window(cooking *job, uint32_t frame_count) {
    const size_t sample_count = (size_t)frame_count * job->info.channel_count;
    quantise(job, sample_count);
    json_array_append_new(job->windows, json_text(hash_bytes(job->pcm, 2 * sample_count).text));
    return staged_write(&job->staged, job->pcm, 2 * sample_count, job->error);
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
    const uint32_t frame_bytes = 2 * job->info.channel_count;
    const wav_header header = wav_header_for(&job->info, job->info.frame_count, WAV_INT16);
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

static void note_warnings(const cooking *job, json_t *receipt) {
    const char *damage = job->info.warning;
    if (job->clipped_count)
        json_object_set_new(
            receipt, "warning",
            json_sprintf("%s%s%llu samples were clipped to fit 16 bits; lower the source by %.1f dB", damage,
                         damage[0] ? "; " : "", (unsigned long long)job->clipped_count,
                         ceil(200 * log10((double)job->peak)) / 10));
    else if (damage[0])
        json_object_set_new(receipt, "warning", json_text(damage));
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

bool artifact_cook(const pack_folder *folder, const source_file *source, json_t *entry, json_t *receipt,
                   bell_error *error) {
    cooking job = {.source = source, .info = {.size = sizeof job.info}, .error = error};
    if (bell_decoder_open(source->path, NULL, &job.decoder, error) != BELL_OK)
        return false;
    bell_decoder_get_info(job.decoder, &job.info, NULL);
    const size_t sample_count = (size_t)job.info.sample_rate * job.info.channel_count;
    job.samples = or_exit(malloc(sample_count * sizeof(float)));
    job.pcm = or_exit(malloc(sample_count * 2));
    const bool is_written = write_artifact(&job, folder, entry);
    note_warnings(&job, receipt);
    free(job.samples);
    free(job.pcm);
    bell_decoder_close(job.decoder);
    return is_written;
}

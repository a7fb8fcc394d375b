// Turns one source into an artifact: its own bytes or an encoder's, hashed in windows if it is streamed.
#include "cook/artifact.h"

#include "encode/encoders.h"

#include <math.h>
#include <string.h>

// A window is about a second of sound. Smaller ones would swell the index, and larger ones a stream's memory.
enum {
    MIN_WINDOW_BYTES = 16 * 1024,
    MAX_WINDOW_BYTES = 64 * 1024,
};

typedef struct cooking {
    const source_file *source;
    source_sound sound;
    encoding encoding;
    bool is_optional; // The encoding is only a default, so a source that would gain nothing stays as it is.
    FILE *file;       // What becomes the artifact.
    uint64_t byte_count;
    json_t *receipt;
    bell_error *error;
} cooking;

static bool check_size(const cooking *job, uint64_t byte_count) {
    return byte_count <= UINT32_MAX ||
           fail_with(job->error, BELL_ERROR_LIMIT, "Split it, or encode it to Opus.",
                     "%s: its artifact would be 4 GiB or more", job->source->path);
}

static void add_warning(const cooking *job, const char *warning) {
    const char *earlier = json_field(job->receipt, "warning");
    if (warning[0])
        json_object_set_new(job->receipt, "warning",
                            json_text(path_format("%s%s%s", earlier, earlier[0] ? "; " : "", warning).text));
}

// The fewest bits that lose nothing, or as many as were asked for. Only floats hold what is over full scale.
static uint32_t bits_for(const cooking *job) {
    const source_sound *sound = &job->sound;
    const bool is_coarse = job->encoding.kind == ENCODING_PCM && sound_is_lossy(sound);
    const uint32_t most = job->encoding.bits ? job->encoding.bits : is_coarse ? 16 : FLOAT_BITS;
    return sound->peak > 1 || sound->exact_bits < most ? sound->exact_bits : most;
}

static bool refuse_flac(const cooking *job) {
    const bool would_clip = job->sound.peak > 1;
    const path_text reason = would_clip
                                 ? path_format("it peaks %.2g dB over full scale, which FLAC would clip",
                                               20 * log10f(job->sound.peak))
                                 : path_format("its samples are finer than the 24 bits of FLAC");
    if (job->is_optional) {
        add_warning(job, path_format("not encoded, since %s", reason.text).text);
        return true;
    }
    return fail_with(job->error, BELL_ERROR_UNSUPPORTED,
                     would_clip ? "Lower its level, or choose another encoding."
                                : "Set \"bits\" to 24 or 16 to round them, or choose another encoding.",
                     "%s: %s", job->source->path, reason.text);
}

static bool run_encoder(const cooking *job) {
    const source_sound *sound = &job->sound;
    const uint32_t bits = bits_for(job);
    if (job->encoding.kind == ENCODING_OPUS)
        return encode_opus(sound, job->encoding.kbps_per_channel, job->file, job->error);
    if (job->encoding.kind == ENCODING_FLAC)
        return encode_flac(sound, bits, job->file, job->error);
    return check_size(job, (uint64_t)sound->info.frame_count * sound->info.channel_count * bits / 8) &&
           encode_pcm(sound, bits, job->file, job->error);
}

static bool rewind_and_measure(cooking *job) {
    if (fseek(job->file, 0, SEEK_SET) != 0)
        return false;
    const os_facts file = os_examine_stream(job->file);
    job->byte_count = file.byte_count;
    return file.kind == OS_FILE;
}

// Leaves no `file` if the source is to go in as it is.
static bool encode(cooking *job) {
    if (job->encoding.kind == ENCODING_SOURCE || (job->is_optional && sound_is_lossy(&job->sound)))
        return true;
    if (job->encoding.kind == ENCODING_FLAC && bits_for(job) == FLOAT_BITS)
        return refuse_flac(job);
    if (!(job->file = os_open_scratch()))
        return fail_on_file(job->error, "make a temporary file", job->source->path);
    if (!run_encoder(job))
        return false;
    if (!rewind_and_measure(job))
        return fail_on_file(job->error, "write a temporary file", job->source->path);
    if (job->is_optional && job->byte_count >= job->sound.byte_count) {
        fclose(job->file);
        job->file = NULL;
    }
    return true;
}

static bool read_and_encode(cooking *job) {
    if (!sound_open(&job->sound, job->source->path, job->error))
        return false;
    add_warning(job, job->sound.info.warning);
    // A module does gain from Opus, though it grows: a browser then needs no libopenmpt.
    if (job->encoding.kind == ENCODING_OPUS && strcmp(job->sound.info.format, "module") == 0)
        job->is_optional = false;
    const bool is_done = encode(job);
    sound_close(&job->sound);
    return is_done;
}

static bool open_source(cooking *job) {
    const char *path = job->source->path;
    job->file = os_open_to_read(path);
    return (job->file && rewind_and_measure(job)) || fail_on_file(job->error, "read the file", path);
}

static size_t window_bytes_for(const cooking *job) {
    const bell_decoder_info *info = &job->sound.info;
    const uint64_t second_bytes =
        info->frame_count ? job->byte_count * info->sample_rate / info->frame_count : 0;
    size_t byte_count = MIN_WINDOW_BYTES;
    while (byte_count < MAX_WINDOW_BYTES && 2 * byte_count <= second_bytes)
        byte_count *= 2;
    return byte_count;
}

static bool copy_in_windows(const cooking *job, staged_file *staged, json_t *entry) {
    const size_t window_bytes = window_bytes_for(job);
    json_t *windows = job->source->settings.is_streamed ? json_array() : NULL;
    if (windows)
        json_object_update_new(
            entry, json_pack("{sIso}", "window_bytes", (json_int_t)window_bytes, "windows", windows));
    uint8_t bytes[MAX_WINDOW_BYTES];
    for (size_t count; (count = fread(bytes, 1, window_bytes, job->file)) > 0;) {
        if (!staged_write(staged, bytes, count, job->error))
            return false;
        if (windows)
            json_array_append_new(windows, json_text(hash_bytes(bytes, count).text));
    }
    return !ferror(job->file) || fail_on_file(job->error, "read the file", job->source->path);
}

static bool write_artifact(const cooking *job, const pack_folder *folder, json_t *entry) {
    staged_file staged;
    hash_text hash;
    if (job->byte_count == 0)
        return fail_with(job->error, BELL_ERROR_FORMAT, "Export the file again, or remove it.",
                         "%s: it is empty", job->source->path);
    if (!check_size(job, job->byte_count) || !staged_open(&staged, folder, job->error) ||
        !staged_finish(&staged, copy_in_windows(job, &staged, entry), &artifacts_subfolder, &hash,
                       job->error))
        return false;
    json_object_update_new(entry,
                           json_pack("{sIss}", "bytes", (json_int_t)staged.byte_count, "sha256", hash.text));
    return true;
}

bool artifact_cook(const pack_folder *folder, const source_file *source, const encoding_defaults *defaults,
                   json_t *entry, json_t *receipt, bell_error *error) {
    cooking job = {.source = source,
                   .encoding = settings_encoding(&source->settings, defaults),
                   .receipt = receipt,
                   .error = error};
    job.is_optional = !source->settings.encoding.kind && job.encoding.kind != ENCODING_PCM;
    const bool is_written = (job.encoding.kind == ENCODING_CUSTOM || read_and_encode(&job)) &&
                            (job.file || open_source(&job)) && write_artifact(&job, folder, entry);
    if (job.file)
        fclose(job.file);
    return is_written;
}

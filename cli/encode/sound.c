// Reads a source for the encoders.
#include "encode/sound.h"

#include "io/progress.h"
#include "io/text.h"

#include <math.h>
#include <string.h>

static float full_scale(uint32_t bits) {
    return (float)(1 << (bits - 1));
}

int32_t sample_to_integer(float sample, uint32_t bits) {
    const float top = full_scale(bits), scaled = sample * top;
    return (int32_t)lrintf(scaled > top - 1 ? top - 1 : scaled < -top ? -top : scaled);
}

static bool survey(void *user, float *samples, uint32_t frame_count, bell_error *error) {
    (void)error;
    source_sound *sound = user;
    for (size_t i = 0; i < (size_t)frame_count * sound->info.channel_count; i++) {
        sound->peak = fabsf(samples[i]) > sound->peak ? fabsf(samples[i]) : sound->peak;
        while (sound->exact_bits < FLOAT_BITS && (float)sample_to_integer(samples[i], sound->exact_bits) !=
                                                     samples[i] * full_scale(sound->exact_bits))
            sound->exact_bits += 8;
    }
    return true;
}

static bool read_through(source_sound *sound, bell_error *error) {
    const os_facts file = os_examine(sound->path);
    if (file.kind != OS_FILE)
        return fail_on_file(error, "read the file", sound->path);
    sound->byte_count = file.byte_count;
    if (sound->info.frame_count == 0)
        return fail_with(error, BELL_ERROR_FORMAT, "Export the file again, or remove it.",
                         "%s: it holds no samples", sound->path);
    return sound_visit(sound, "Reading", survey, sound, error);
}

bool sound_open(source_sound *sound, const char *path, bell_error *error) {
    *sound = (source_sound){.path = path, .info.size = sizeof sound->info, .exact_bits = 16};
    if (bell_decoder_open(path, NULL, &sound->decoder, error) != BELL_OK)
        return false;
    bell_decoder_get_info(sound->decoder, &sound->info, NULL);
    if (read_through(sound, error))
        return true;
    sound_close(sound);
    return false;
}

void sound_close(const source_sound *sound) {
    bell_decoder_close(sound->decoder);
}

bool sound_read(const source_sound *sound, uint32_t first_frame, uint32_t frame_count, float *samples,
                bell_error *error) {
    return bell_decoder_seek(sound->decoder, first_frame, error) == BELL_OK &&
           bell_decoder_read(sound->decoder, samples, frame_count, &frame_count, error) == BELL_OK;
}

bool sound_visit(const source_sound *sound, const char *activity, sound_visitor *visit, void *user,
                 bell_error *error) {
    const uint32_t total = sound->info.frame_count;
    float samples[SOUND_BATCH_FRAMES * BELL_MAX_CHANNELS];
    progress line = progress_start(activity);
    bool is_going = true;
    for (uint32_t done = 0, count; is_going && done < total; done += count) {
        count = fewer_frames(total - done, SOUND_BATCH_FRAMES);
        progress_update(&line, done, total);
        is_going = sound_read(sound, done, count, samples, error) && visit(user, samples, count, error);
    }
    progress_end(&line);
    return is_going;
}

// A WAV or AIFF file with less than a byte for each sample holds ADPCM or MP3.
bool sound_is_lossy(const source_sound *sound) {
    const bell_decoder_info *info = &sound->info;
    if (strcmp(info->format, "wav") == 0 || strcmp(info->format, "aiff") == 0)
        return sound->byte_count < (uint64_t)info->frame_count * info->channel_count;
    return strcmp(info->format, "flac") != 0;
}

bool sound_has_usual_speakers(const source_sound *sound) {
    static const uint32_t usual_masks[BELL_MAX_CHANNELS] = {0x4, 0x3, 0x7, 0x33, 0x37, 0x3F, 0x70F, 0x63F};
    return sound->info.speaker_mask == usual_masks[sound->info.channel_count - 1];
}

bool encoded_write(const source_sound *sound, FILE *out, const void *bytes, size_t byte_count,
                   bell_error *error) {
    return fwrite(bytes, 1, byte_count, out) == byte_count ||
           fail_on_file(error, "write a temporary file", sound->path);
}

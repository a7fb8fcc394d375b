// A decoder of the game's own, for Sun AU files of 16-bit samples. The file is streamed, as any other could
// be.
//
//     custom_decoder FILE
#include "system.h"

#include <bellcote/bellcote.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct au_state {
    bell_custom_file *file;
    uint32_t start, frame_bytes, frame;
} au_state;

static uint32_t big_endian(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

static bell_result refuse(bell_error *error, const char *reason) {
    snprintf(error->message, sizeof error->message, "%s", reason);
    return BELL_ERROR_FORMAT;
}

static bool probe_au(const uint8_t *bytes, size_t byte_count, void *user) {
    (void)user;
    return byte_count >= 4 && memcmp(bytes, ".snd", 4) == 0;
}

// The header has the signature, the samples' offset and size, their encoding, the rate and the channels.
static bell_result open_au(bell_custom_file *file, bell_custom_facts *facts, void **state, bell_error *error,
                           void *user) {
    (void)user;
    uint8_t header[24];
    const uint64_t size = bell_custom_file_size(file);
    if (bell_custom_file_read(file, 0, header, sizeof header) < sizeof header ||
        big_endian(header + 4) > size)
        return refuse(error, "the header is cut short");
    facts->sample_rate = big_endian(header + 16);
    facts->channel_count = big_endian(header + 20);
    facts->bit_depth = 16;
    const au_state opened = {file, big_endian(header + 4), 2 * facts->channel_count, 0};
    if (big_endian(header + 12) != 3 || opened.frame_bytes == 0)
        return refuse(error, "it is not 16-bit PCM");
    facts->frame_count = (size - opened.start) / opened.frame_bytes;
    *state = malloc(sizeof opened);
    if (!*state)
        return BELL_ERROR_MEMORY;
    *(au_state *)*state = opened;
    return BELL_OK;
}

static bell_result read_au(void *state, float *samples, uint32_t frame_count, uint32_t *frames_read,
                           bell_error *error) {
    au_state *self = state;
    uint8_t bytes[4096];
    const uint32_t room = sizeof bytes / self->frame_bytes, count = frame_count < room ? frame_count : room;
    const uint64_t offset = self->start + (uint64_t)self->frame * self->frame_bytes;
    const size_t byte_count = (size_t)count * self->frame_bytes;
    if (bell_custom_file_read(self->file, offset, bytes, byte_count) < byte_count)
        return refuse(error, "the samples are cut short");
    for (size_t i = 0; i < byte_count; i += 2)
        samples[i / 2] = (float)(int16_t)(bytes[i] << 8 | bytes[i + 1]) / 32768;
    self->frame += *frames_read = count;
    return BELL_OK;
}

// NOLINTNEXTLINE(readability-non-const-parameter): a decoder of blocks would write an earlier frame there
static bell_result seek_au(void *state, uint32_t *frame, bell_error *error) {
    (void)error;
    ((au_state *)state)->frame = *frame;
    return BELL_OK;
}

static bool play(bell_engine *engine, const char *path) {
    const bell_custom_decoder au = {.size = sizeof au,
                                    .format = "au",
                                    .extensions = "au snd",
                                    .probe = probe_au,
                                    .open = open_au,
                                    .read = read_au,
                                    .seek = seek_au,
                                    .close = free};
    bell_clip_options options = bell_clip_defaults();
    options.stream = true;
    bell_clip clip;
    bell_voice voice;
    if (bell_add_decoder(engine, &au) || bell_clip_load(engine, path, &options, &clip) ||
        bell_play(engine, clip, NULL, &voice))
        return false;
    while (bell_voice_is_alive(engine, voice)) {
        if (bell_update(engine, 0.01))
            return false;
        wait_a_frame();
    }
    return true;
}

int main(int argument_count, char **arguments) {
    if (argument_count != 2) {
        fprintf(stderr, "usage: custom_decoder FILE\n");
        return 2;
    }
    bell_engine *engine;
    bell_error error;
    if (bell_open(NULL, &engine, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    const bool has_played = play(engine, get_path(arguments));
    if (!has_played)
        fprintf(stderr, "%s\n", bell_last_error(engine)->message);
    bell_close(engine);
    return has_played ? 0 : 1;
}

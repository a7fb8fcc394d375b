// Makes noise, and writes it as WAV.
#include "wav.h"

#include <stdlib.h>

int16_t *make_noise(size_t sample_count) {
    int16_t *samples = allocate(sample_count + 1, sizeof *samples);
    uint32_t seed = 1;
    for (size_t i = 0; i < sample_count; i++)
        samples[i] = (int16_t)uniform(&seed, INT16_MIN, INT16_MAX);
    return samples;
}

static uint8_t *put(uint8_t *at, uint32_t number, int byte_count) {
    for (int i = 0; i < byte_count; i++)
        *at++ = (uint8_t)(number >> 8 * i);
    return at;
}

static uint8_t *put_text(uint8_t *at, const char *text) {
    while (*text)
        *at++ = (uint8_t)*text++;
    return at;
}

// The caller frees the bytes.
static uint8_t *encode(sound given, size_t *byte_count) {
    const uint32_t format_bytes = 16, integer_format = 1, sample_bits = 16;
    const uint32_t frame_bytes = given.channel_count * sample_bits / 8;
    const uint32_t data_bytes = given.frame_count * frame_bytes;
    *byte_count = WAV_HEADER_BYTES + data_bytes;
    uint8_t *bytes = allocate(*byte_count, 1), *at = put_text(bytes, "RIFF");
    at = put(at, WAV_HEADER_BYTES - 8 + data_bytes, 4);
    at = put_text(at, "WAVEfmt ");
    at = put(at, format_bytes, 4);
    at = put(at, integer_format, 2);
    at = put(at, given.channel_count, 2);
    at = put(at, given.rate, 4);
    at = put(at, given.rate * frame_bytes, 4);
    at = put(at, frame_bytes, 2);
    at = put(at, sample_bits, 2);
    at = put_text(at, "data");
    at = put(at, data_bytes, 4);
    for (uint32_t i = 0; i < given.frame_count * given.channel_count; i++)
        at = put(at, (uint16_t)given.samples[i], 2);
    return bytes;
}

bell_clip load_sound(bell_engine *engine, sound given) {
    size_t byte_count;
    uint8_t *bytes = encode(given, &byte_count);
    bell_clip clip;
    require(engine, bell_clip_load_bytes(engine, bytes, byte_count, NULL, &clip));
    free(bytes);
    return clip;
}

void write_noise(char *path, uint32_t rate, uint32_t frame_count) {
    int16_t *samples = make_noise(2 * (size_t)frame_count);
    size_t byte_count;
    uint8_t *bytes = encode((sound){samples, frame_count, 2, rate}, &byte_count);
    FILE *file = create_temporary(path);
    if (fwrite(bytes, 1, byte_count, file) != byte_count || fclose(file) != 0)
        fail("cannot write %s", path);
    free(bytes);
    free(samples);
}

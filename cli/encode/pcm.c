// Writes a sound as a plain WAV file.
#include "encode/encoders.h"

#include "io/text.h"
#include "io/wav_header.h"

#include <stdlib.h>

typedef struct pcm_writer {
    const source_sound *sound;
    wav_encoding encoding;
    FILE *out;
} pcm_writer;

// Integers are no longer than floats, so they take their place.
static bool write_samples(void *user, float *samples, uint32_t frame_count, bell_error *error) {
    const pcm_writer *self = user;
    const size_t count = (size_t)frame_count * self->sound->info.channel_count;
    uint8_t *bytes = (uint8_t *)samples;
    for (size_t i = 0; self->encoding != WAV_FLOAT && i < count; i++) {
        const uint32_t code = (uint32_t)sample_to_integer(samples[i], 8 * self->encoding);
        for (uint32_t byte = 0; byte < self->encoding; byte++)
            *bytes++ = (uint8_t)(code >> 8 * byte);
    }
    return encoded_write(self->sound, self->out, samples, count * self->encoding, error);
}

bool encode_pcm(const source_sound *sound, uint32_t bits, FILE *out, bell_error *error) {
    pcm_writer self = {sound, (wav_encoding)(bits / 8), out};
    const bell_decoder_info *info = &sound->info;
    const wav_header header = wav_header_for(info, info->frame_count, self.encoding);
    const bool is_begun = encoded_write(sound, out, or_exit(header.bytes), header.byte_count, error);
    free(header.bytes);
    const size_t pad_bytes = info->frame_count * info->channel_count * self.encoding % 2;
    return is_begun && sound_visit(sound, "Encoding", write_samples, &self, error) &&
           encoded_write(sound, out, "", pad_bytes, error);
}

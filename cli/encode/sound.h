// A source that is open for encoding, and what a first reading showed of its samples.
#ifndef BELL_CLI_ENCODE_SOUND_H
#define BELL_CLI_ENCODE_SOUND_H

#include <bellcote/decoder.h>

#include <stdio.h>

enum {
    SOUND_BATCH_FRAMES = 4096,
    FLOAT_BITS = 32,
};

typedef struct source_sound {
    const char *path;
    bell_decoder *decoder;
    bell_decoder_info info;
    uint64_t byte_count; ///< Of the file.
    float peak;
    uint32_t exact_bits; ///< 16 or 24 if integers of that size hold every sample, and otherwise FLOAT_BITS.
} source_sound;

static inline uint32_t fewer_frames(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/// Takes up to SOUND_BATCH_FRAMES interleaved frames, which it may change.
typedef bool sound_visitor(void *user, float *samples, uint32_t frame_count, bell_error *error);

/// Decodes all of the file, so that damage shows now and not in the game. A failure leaves nothing to close.
bool sound_open(source_sound *sound, const char *path, bell_error *error);

void sound_close(const source_sound *sound);

/// Goes through all of it, with a line of progress.
bool sound_visit(const source_sound *sound, const char *activity, sound_visitor *visit, void *user,
                 bell_error *error);

/// Reads interleaved frames, which lie within it.
bool sound_read(const source_sound *sound, uint32_t first_frame, uint32_t frame_count, float *samples,
                bell_error *error);

/// Whether it has been through a lossy encoder already, or is made by a synthesizer.
bool sound_is_lossy(const source_sound *sound);

/// Whether its speakers are those that its count of channels implies.
bool sound_has_usual_speakers(const source_sound *sound);

/// The nearest integer of 16 or 24 bits. There is no dither, so what fits is exact and silence stays silent.
int32_t sample_to_integer(float sample, uint32_t bits);

/// Appends to the file that an encoder is making of a sound.
bool encoded_write(const source_sound *sound, FILE *out, const void *bytes, size_t byte_count,
                   bell_error *error);

#endif

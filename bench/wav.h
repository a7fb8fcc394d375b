// The benchmark's sounds: seeded 16-bit noise, as a game's WAV files would hold it.
#ifndef BENCH_WAV_H
#define BENCH_WAV_H

#include "bench.h"

enum {
    WAV_HEADER_BYTES = 44,
    WAV_FRAME_BYTES = 4 ///< In a file from write_noise.
};

typedef struct sound {
    const int16_t *samples; ///< Interleaved.
    uint32_t frame_count, channel_count, rate;
} sound;

/// White noise up to full scale, to be given to free.
int16_t *make_noise(size_t sample_count);

/// Loads a sound from the bytes of a WAV file, with the default options.
bell_clip load_sound(bell_engine *engine, sound given);

/// Makes a WAV file of stereo noise. `path` is as for create_temporary.
void write_noise(char *path, uint32_t rate, uint32_t frame_count);

#endif

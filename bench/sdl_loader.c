// SDL_mixer as a loader. It converts each file to its device's format as it loads, so the device is given the
// format of most games' files, which costs it least: 16 bits at 44.1 kHz. It is stereo, as Bellcote's is.
#include "loader.h"

#if BENCH_WITH_SDL_MIXER

#include <SDL.h>
#include <SDL_mixer.h>
#include <stdlib.h>

enum {
    DEVICE_RATE = 44100,
    DEVICE_CHANNELS = 2,
    DEVICE_FRAMES = 4096
};

typedef struct sdl_loader {
    loader face;
    Mix_Chunk *chunks[];
} sdl_loader;

static Mix_Chunk **chunks_of(loader *face) {
    return ((sdl_loader *)face)->chunks;
}

static void load(loader *face) {
    for (uint32_t i = 0; i < face->files->count; i++) {
        chunks_of(face)[i] = Mix_LoadWAV(face->files->paths[i]);
        if (!chunks_of(face)[i])
            fail("SDL_mixer cannot load %s: %s", face->files->paths[i], Mix_GetError());
    }
}

static loaded_sound describe(loader *face, uint32_t index) {
    const Mix_Chunk *chunk = chunks_of(face)[index];
    const int16_t *samples = (const int16_t *)chunk->abuf;
    const size_t count = chunk->alen / sizeof *samples;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += samples[i] * samples[i] * 0x1p-30;
    return (loaded_sound){(double)count / DEVICE_CHANNELS / DEVICE_RATE, count ? sum / (double)count : 0};
}

static double count_bytes(loader *face) {
    double sum = 0;
    for (uint32_t i = 0; i < face->files->count; i++)
        sum += (double)(sizeof(Mix_Chunk) + chunks_of(face)[i]->alen);
    return sum;
}

static void unload(loader *face) {
    for (uint32_t i = 0; i < face->files->count; i++)
        Mix_FreeChunk(chunks_of(face)[i]);
}

static void close_loader(loader *face) {
    Mix_CloseAudio();
    Mix_Quit();
    SDL_Quit();
    free(face);
}

loader *open_sdl_loader(const sound_files *files) {
    setenv("SDL_AUDIODRIVER", "dummy", 1);
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    if (Mix_OpenAudioDevice(DEVICE_RATE, AUDIO_S16SYS, DEVICE_CHANNELS, DEVICE_FRAMES, NULL, 0) != 0)
        fail("SDL_mixer would not open: %s", Mix_GetError());
    sdl_loader *self = allocate(1, sizeof *self + files->count * sizeof(Mix_Chunk *));
    self->face = (loader){"", files, load, describe, count_bytes, unload, close_loader};
    const SDL_version *version = Mix_Linked_Version();
    snprintf(self->face.name, sizeof self->face.name, "SDL_mixer %d.%d.%d", version->major, version->minor,
             version->patch);
    return &self->face;
}

#else

loader *open_sdl_loader(const sound_files *files) {
    (void)files;
    fputs("bench: this build lacks SDL_mixer (Debian: libsdl2-mixer-dev), so there is no peer\n", stderr);
    return NULL;
}

#endif

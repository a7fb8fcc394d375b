// One face for Bellcote and SDL_mixer as they load files into memory, ready to play.
#ifndef BENCH_LOADER_H
#define BENCH_LOADER_H

#include "sound_files.h"

/// What a side holds for one file.
typedef struct loaded_sound {
    double seconds;
    double power; ///< The mean square of its samples.
} loaded_sound;

typedef struct loader loader;

struct loader {
    char name[96];
    const sound_files *files;
    /// Loads every file.
    void (*load)(loader *self);
    loaded_sound (*describe)(loader *self, uint32_t index);
    /// The memory that the loaded files take.
    double (*count_bytes)(loader *self);
    void (*unload)(loader *self);
    void (*close)(loader *self);
};

/// With the default options, and no budget.
loader *open_bellcote_loader(const sound_files *files);

/// NULL if this build lacks SDL_mixer.
loader *open_sdl_loader(const sound_files *files);

#endif

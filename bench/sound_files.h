// The sound files of a level: a real game's, or noise in their place.
#ifndef BENCH_SOUND_FILES_H
#define BENCH_SOUND_FILES_H

#include "bench.h"

typedef struct sound_files {
    char **paths; ///< Absolute.
    uint32_t count;
    bool are_temporary;
} sound_files;

/// Those under the settings' folder. Without one, it writes `count` files of noise.
sound_files find_sound_files(const bench_settings *settings, uint32_t count);

/// Frees the list, and removes any files that were written for it.
void free_sound_files(sound_files *files);

#endif

// One playing of a module by libopenmpt, from its start, within limits on the work that it may take.
//
// The library's own length and seeking are not used. They simulate the song, so they can be wrong, and they
// can be neither cancelled nor bounded. A player only ever plays, a block at a time.
#ifndef BELL_ASSET_CODECS_MODULE_PLAYER_H
#define BELL_ASSET_CODECS_MODULE_PLAYER_H

#include "asset/codecs/codec.h"

enum {
    MODULE_RATE = 48000,
    MODULE_BLOCK_FRAMES = 4096,
};

typedef struct module_file {
    file_decoder *decoder; ///< Which takes the errors.
    uint8_t *bytes;
    size_t byte_count;
} module_file;

/// All zero is one that has not started.
typedef struct module_player {
    struct openmpt_module *library;
    const module_file *file;
    bool is_silent;       ///< It has no samples, so it only keeps time, which is far quicker.
    uint32_t frame;       ///< The next to be played.
    double spent_seconds; ///< Of the processor's time.
} module_player;

typedef struct module_block {
    uint32_t first_frame, frame_count;
    float channels[2][MODULE_BLOCK_FRAMES];
} module_block;

typedef struct module_length {
    uint32_t frame_count;
    uint32_t restart_frame; ///< Where the song goes after its end.
    uint64_t pattern_bytes; ///< What the library keeps for its patterns.
} module_length;

/// Starts again from frame 0. After a failure the player has not started.
bell_result bell_player_start(module_player *player, const module_file *file);

/// Plays the next block, which is short only at the end of the song.
bell_result bell_player_render(module_player *player, module_block *block);

void bell_player_stop(module_player *player);

/// Finds a module's length by playing it silently. `scratch` is written over.
bell_result bell_module_measure(const module_file *file, module_block *scratch, module_length *length);

#endif

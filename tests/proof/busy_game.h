// A game that uses every feature at once. Each proof runs it in its own way.
#ifndef TEST_PROOF_BUSY_GAME_H
#define TEST_PROOF_BUSY_GAME_H

#include "support/mocks/memory_files.h"
#include "support/mocks/mock_devices.h"
#include "support/test.h"

#include <bellcote/bellcote.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum {
    BUSY_TICK_FRAMES = 2 * BELL_BLOCK_FRAMES,
    BUSY_NOISE_FRAMES = 2400
};

typedef struct busy_game busy_game;

struct busy_game {
    /// Lets BUSY_TICK_FRAMES be mixed. busy_open makes it render them and add them to `sound_hash`.
    void (*mix)(busy_game *game);
    /// Is asked whether to make a failed call again. NULL fails the test.
    bool (*forgives)(busy_game *game, bell_result result);
    void *user;

    bell_engine *engine;
    bell_output output;
    mock_devices *devices;
    file_shelf shelf;
    shelf_file files[15]; ///< The first is the capture, and the second a WAV file.
    float noise_samples[BUSY_NOISE_FRAMES];
    bell_clip noise;
    uint64_t sound_hash;
    float peak;
    uint32_t failure_event_count; ///< Of loads, streams and voices that failed outside any call.

    // What the parts have made and will undo.
    bell_clip clips[32];
    uint32_t clip_count;
    bell_tap tap;
    bell_snapshot snapshot;
    bell_bank bank, tree_bank;
    bell_microphone microphone;
    bool is_captured;
};

/// One family of features. It needs no other part.
typedef struct busy_part {
    const char *name;
    void (*start)(busy_game *game);  ///< Uses them over some ticks, and leaves them sounding.
    void (*finish)(busy_game *game); ///< Removes what outlasts the voices and is not a clip. May be NULL.
    bool may_put_off; ///< What the allocator refuses it inside an update, it does in the next, with no error.
} busy_part;

/// Each list ends with a part that has no name.
extern const busy_part busy_capture_parts[], busy_mixing_parts[], busy_sound_parts[], busy_kit_parts[];

/// A part of any list, or NULL past the last.
const busy_part *busy_part_at(size_t index);

/// Opens the engine of a game that is all zero but for its first three fields. `allocator` may be NULL.
void busy_open(busy_game *game, bell_output output, const bell_allocator *allocator);

/// Closes the engine, and checks that every file was closed.
void busy_close(busy_game *game);

/// Updates and mixes, `tick_count` times.
void busy_run(busy_game *game, uint32_t tick_count);

/// Starts `count` parts from `first` on, one on top of the other, and then undoes them.
void busy_play(busy_game *game, size_t first, size_t count);

#define busy_play_all(game) busy_play(game, 0, SIZE_MAX)

/// Makes a call until it succeeds, for as long as the game forgives its failures.
#define DO(call)                                                                                             \
    while (busy_must_repeat(game, call, #call, __FILE__, __LINE__))                                          \
    continue

bool busy_must_repeat(busy_game *game, bell_result result, const char *call, const char *file, int line);

/// Has a clip released when the parts are undone.
bell_clip busy_keep(busy_game *game, bell_clip clip);

/// Valid and cheap settings for any type of effect.
bell_effect_options busy_effect(const busy_game *game, bell_effect_type type);

/// Loops a clip quietly on a bus.
bell_voice busy_loop(busy_game *game, bell_clip clip, bell_bus bus);

#endif

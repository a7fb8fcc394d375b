// Writes a song as a tracker module: four channels, patterns of 64 rows, and one instrument, a looped sine.
#ifndef TEST_SUPPORT_MADE_MODULE_H
#define TEST_SUPPORT_MADE_MODULE_H

#include "support/made_file.h"

enum {
    /// At the usual 6 ticks to a row and 125 beats a minute, a tick lasts 20 ms.
    ROW_FRAMES = 6 * 960,
    PATTERN_FRAMES = 64 * ROW_FRAMES,
    CYCLE_FRAMES = 32, ///< Of the sine in the sample.
};

typedef enum tracker {
    TRACKER_MOD,
    TRACKER_S3M,
    TRACKER_XM,
    TRACKER_IT,
    TRACKER_COUNT
} tracker;

typedef enum song_effect {
    SONG_NOTE, ///< Middle C, which plays a sample at 8363 Hz, or 8287 on an Amiga.
    SONG_JUMP,
    SONG_BREAK, ///< To a row below 10.
    SONG_SPEED,
    SONG_TEMPO,
    SONG_VIBRATO,
    SONG_WAVEFORM, ///< Of the vibrato.
    SONG_LOOP,
} song_effect;

typedef struct song_cell {
    uint32_t pattern, row, channel;
    song_effect effect;
    uint32_t value;
} song_cell;

/// Its patterns play in turn.
typedef struct song {
    uint32_t pattern_count;
    const song_cell *cells;
    size_t cell_count;
    uint32_t restart_order;  ///< MOD and XM.
    uint32_t swing;          ///< IT: the random variation of each note's volume and pan.
    bool has_random_vibrato; ///< IT: the sample's own.
} song;

/// A song's `cells` and their count.
#define CELLS(...)                                                                                           \
    .cells = (const song_cell[]){__VA_ARGS__},                                                               \
    .cell_count = sizeof(song_cell[]){__VA_ARGS__} / sizeof(song_cell)

file_content made_module(tracker kind, song tune);

#endif

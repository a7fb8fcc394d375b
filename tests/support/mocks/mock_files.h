// A game's file system of float WAV files that are made up as they are read, and that can stall or fail.
#ifndef BELL_TESTS_SUPPORT_MOCKS_MOCK_FILES_H
#define BELL_TESTS_SUPPORT_MOCKS_MOCK_FILES_H

#include "support/stage.h"

#include <stdatomic.h>

/// A file at RATE. Its samples are `level`, or if that is 0 the staircase of stage_stairs, which starts again
/// every 2^20 frames. Any field may be changed while other threads read.
typedef struct mock_file {
    const char *path;
    _Atomic uint32_t frame_count, channel_count;
    _Atomic float level;
    atomic_bool is_missing;
    atomic_bool is_stalled;                             ///< Reads wait until it is cleared.
    _Atomic uint32_t first_bad;                         ///< Unless 0, reads that touch this frame fail.
    atomic_uint failing_open_count, failing_read_count; ///< So many of the next ones fail.
    atomic_uint good_read_period;                       ///< Unless 0, all but one read in so many fail.
    atomic_uint open_count, close_count, read_count;
    atomic_uint waiting_count; ///< Reads that are stalled now.
} mock_file;

typedef struct mock_stage {
    stage *scene;
    bell_engine *engine;
    mock_file files[16];
    atomic_uint file_count;
    uint32_t event_counts[BELL_EVENT_STREAM_FAILED + 1]; ///< Of loads, streams and ended voices.
    bell_error last_error;                               ///< Of the last such event that had one.
} mock_stage;

/// Opens a stage whose files are the mock's.
mock_stage *mock_open(bell_engine_options options);

/// Lets every read go on, closes the stage, and checks that every file was closed. Returns how many events
/// fired meanwhile.
uint32_t mock_close(mock_stage *mock);

/// cmocka's setup and teardown, for tests whose `*state` is an offline mock_stage.
int mock_setup(void **state);
int mock_teardown(void **state);
#define mock_test(name) cmocka_unit_test_setup_teardown(name, mock_setup, mock_teardown)

/// Adds a mono file.
mock_file *mock_add(mock_stage *mock, const char *path, uint32_t frame_count, float level);

/// A whole file, in memory to free.
void *mock_bytes(const mock_file *file, size_t *byte_count);

/// Loads, and fails the test if that fails.
bell_clip mock_load(mock_stage *mock, const char *path, bell_clip_options options);

bell_clip_info stage_clip(stage *scene, bell_clip clip);

/// Plays a clip for a moment, and returns the first sample.
float stage_hear(stage *scene, bell_clip clip);

/// Whether every stream has all that the mixer has asked for.
bool mock_feeders_are_idle(mock_stage *mock);

/// Sleeps for a moment, and fails the test once it has been called so often that something must be stuck.
void mock_nap(uint32_t nap_count);

/// Waits for another thread to make a condition true.
#define AWAIT(condition)                                                                                     \
    for (uint32_t nap_count = 0; !(condition); nap_count++)                                                  \
    mock_nap(nap_count)

/// Options with some fields set: CLIP_OPTIONS(.stream = true).
#define CLIP_OPTIONS(...) ((bell_clip_options){.size = sizeof(bell_clip_options), __VA_ARGS__})

#endif

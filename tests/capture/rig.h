// Captures in memory, and all that a replay of one gives.
#ifndef TEST_CAPTURE_RIG_H
#define TEST_CAPTURE_RIG_H

#include "capture/format.h"
#include "support/stage.h"
#include "support/temp_folder.h"

typedef struct heard_play {
    bell_replay_play play; ///< Its names are cleared.
    char names[128];       ///< "clip/cue/key/bus"
} heard_play;

typedef struct replayed {
    bell_result result;
    bell_error error;
    bell_replay_info info; ///< Its strings are cleared.
    char warning[160];
    float *samples; ///< To free.
    heard_play plays[16];
    uint32_t play_count;
} replayed;

/// Replays all of a file, `step_frames` at a time, and fails the test if memory leaks. Options' `allocator`
/// must be NULL; the allocation with `refuse_number` fails.
replayed replay_with(file_content file, bell_replay_options options, uint32_t step_frames,
                     size_t refuse_number);

replayed replay_bytes(file_content file);

/// Fails the test unless a file replays, by its own hash and sample by sample, to the start of what the stage
/// rendered. Returns how it went, without the samples.
replayed assert_replays_as(file_content file, const stage *scene);

/// Fails the test unless the replay failed like this. Frees its samples.
void assert_replay_fails(replayed out, bell_result code, const char *reason);

/// The record after `previous`, the first if that is NULL, or NULL at the end of a whole file.
capture_record *next_record(file_content file, capture_record *previous);

#endif

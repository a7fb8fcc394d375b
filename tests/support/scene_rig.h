// Banks and scenes written out as text in a test, with ' for ".
#ifndef TEST_SUPPORT_SCENE_RIG_H
#define TEST_SUPPORT_SCENE_RIG_H

#include "support/stage.h"
#include "support/temp_folder.h"

/// For a bank's text: the clips that write_clips makes. "stairs" is one second of the staircase of
/// stage_stairs, "short" is its first tenth, and "half" and "quarter" are a second of that level.
#define RIG_CLIPS                                                                                            \
    "'clips': {'stairs': {'file': 'stairs.wav'}, 'short': {'file': 'short.wav'}, "                           \
    "'half': {'file': 'half.wav'}, 'quarter': {'file': 'quarter.wav'}}"

/// Writes a mono WAV file of one level, or with 0 of the staircase.
void write_level(const char *folder, const char *name, float level, uint32_t frame_count);

/// Writes the files of RIG_CLIPS.
void write_clips(const char *folder);

/// Writes a file, and gives its path.
test_path write_json(const char *folder, const char *name, const char *text);

/// Renders a scene's file in requests of `block_frames`. The stage has the samples but no engine. Close it.
stage *render_file(const char *path, uint32_t block_frames, bell_isa isa);

/// Renders a scene of version 1 that has RIG_CLIPS and these further fields.
stage *render_fields(const char *folder, const char *fields);

/// Every problem and warning, a line each.
typedef struct problem_list {
    char text[16384];
    int count;
} problem_list;

/// A bell_problem_handler whose `user` is a problem_list.
void list_problem(const bell_error *problem, void *list);

#endif

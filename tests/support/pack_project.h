// A game's folder with two sources and their settings, to cook and to play from.
#ifndef TEST_SUPPORT_PACK_PROJECT_H
#define TEST_SUPPORT_PACK_PROJECT_H

#include "support/file_names.h"
#include "support/program.h"
#include "support/stage.h"
#include "support/temp_folder.h"

#define HIT_GUID "0a0a0a0a-1111-4111-8111-00000000000a"
#define THEME_GUID "0b0b0b0b-2222-4222-8222-00000000000b"
#define OTHER_GUID "0c0c0c0c-3333-4333-8333-00000000000c"

enum {
    HIT_FRAMES = 3000,
    THEME_FRAMES = 6 * RATE + 100,
    WAV_HEADER_BYTES = 44,
    SECOND_BYTES = 4 * RATE,
};

/// "audio" holds hit.wav, which is buffered, and theme.wav, which is streamed. Both are noise.
typedef struct project {
    void *root;
    test_path audio, pack, hit, theme, index;
} project;

int project_setup(void **state);
int project_teardown(void **state);
#define project_test(name) cmocka_unit_test_setup_teardown(name, project_setup, project_teardown)

/// Runs `bellcote cook`, and fails the test unless it exits with `exit_code`.
program_result project_cook(const project *it, int exit_code);

/// The path of an asset's artifact in the project's pack.
test_path project_artifact(const project *it, const char *guid);

/// Writes stereo 16-bit noise at RATE.
void noise_file_write(const char *path, uint32_t frame_count, uint64_t seed);

void settings_file_write(const char *source_path, const char *text);

/// Flips a bit. Doing it again mends the file.
void file_flip(const char *path, size_t offset);

/// Fails the test unless the stage's frames from `first` on are those of a noise file from `file_frame` on.
void check_heard(const stage *scene, uint32_t first, const char *path, uint32_t file_frame,
                 uint32_t frame_count);

bell_stream_info stream_info_of(stage *scene, bell_voice voice);

#endif

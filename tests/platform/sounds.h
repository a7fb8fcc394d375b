// Files with names from several scripts, and replays of captures, through the public API alone.
#ifndef TEST_PLATFORM_SOUNDS_H
#define TEST_PLATFORM_SOUNDS_H

#include "support/stage.h"
#include "support/temp_folder.h"

/// No code page holds all of it, and its last character takes two units of UTF-16.
#define FOREIGN "é ß взрыв 爆発 🔔"

/// Makes a folder with a FOREIGN name inside another.
test_path foreign_folder(const char *parent);

/// What a sound's file holds at a frame. Its bytes include those that a text mode would change or stop at.
float sound_at(uint32_t seed, uint32_t frame);

/// Writes a sound as a stereo WAV file at RATE, with both channels alike.
test_path sound_write(const char *folder, const char *name, uint32_t seed, uint32_t frame_count);

/// Fails the test unless the stage's output from `from` on is the start of a sound, bit for bit.
void assert_heard(const stage *scene, uint32_t from, uint32_t seed, uint32_t frame_count);

/// Fails the test unless all of a capture replays to its own hash. Returns the samples, to free.
float *replay_whole(const char *path, bell_isa isa, uint64_t *frame_count);

#endif

// A game that plays a tone of its own on each channel, and a check of which speakers those reach.
#ifndef TEST_DEVICE_WINDOWS_GAME_H
#define TEST_DEVICE_WINDOWS_GAME_H

#include "support/stage.h"

#include <windows.h>

#define TONE_LEVEL 0.125
#define TONE_HZ(channel) (300.0 + 200 * (channel))

static inline float tone_at(uint32_t frame, uint32_t channel) {
    return (float)(TONE_LEVEL * sin(2 * PI * TONE_HZ(channel) * frame / RATE));
}

typedef struct game {
    stage *scene;
    bell_engine *engine;
    bell_voice voice;
    int event_count;         ///< Of BELL_EVENT_DEVICE_CHANGED.
    bell_device_info device; ///< At the last update.
} game;

/// How much of each of the game's channels each of a device's plays.
typedef struct routing {
    uint32_t speaker_count;
    double gains[BELL_MAX_CHANNELS][BELL_MAX_CHANNELS];
} routing;

extern const routing in_stereo, in_mono, in_five_one;

/// Opens an engine on the default device, with a buffer that outlasts a busy machine, and starts the tones.
void game_open(game *self, uint32_t channel_count);

/// Updates by a hundredth of a second.
void game_tick(game *self);

/// Waits for an event that leaves the game on the device with this name, or with "" on none.
void game_await_device(game *self, const char *name);

/// Fails the test unless there is a device of this kind and name.
bell_device_info game_find_device(game *self, bell_device_kind kind, const char *name);

/// Fails the test unless a microphone comes to hear 1000 Hz at a level of 0.5.
void game_hear(game *self, bell_microphone microphone);

/// Opens a microphone with no processing. NULL is the default.
bell_result game_open_microphone(game *self, const char *id, bell_microphone *microphone);

/// Fails the test unless a short sound ends on time, with no device to play it.
void game_assert_keeps_time(game *self);

/// Whether each speaker plays just its own tones, to 1% of their level, for some tenth of a second. A busy
/// machine may leave gaps in the rest.
bool plays_tones(const float *samples, size_t frame_count, uint32_t rate, const routing *expected);

/// Runs `step` and sleeps for a hundredth of a second until `condition` holds. After 30 s it fails the test.
#define eventually(condition, step)                                                                          \
    for (const ULONGLONG deadline = GetTickCount64() + 30000; !(condition); nap_until(deadline, #condition)) \
    step

void nap_until(ULONGLONG deadline, const char *awaited);

#endif

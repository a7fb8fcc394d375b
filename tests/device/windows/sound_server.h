// The private PulseAudio server that with_sound_server.sh runs for a test, and that Wine plays into.
//
// Wine reads the server's devices once in each process, so start it first.
#ifndef TEST_DEVICE_WINDOWS_SOUND_SERVER_H
#define TEST_DEVICE_WINDOWS_SOUND_SERVER_H

#include "game.h"

// The names of devices. Wine adds the first to the server's own, and makes it the default.
#define DEFAULT "PulseAudio"
#define HEADSET "Наушники耳機🎧"
#define MICROPHONE "マイク"

void sound_server_start(void);
void sound_server_stop(void);

/// cmocka's setup for a group, which starts it.
int sound_server_setup(void **state);

/// How many streams Wine is playing on it.
int sound_server_stream_count(void);

/// Fails the test unless a game's tones come to play on "speakers", "headset" or "cinema".
void assert_plays(const char *sink, const routing *expected);

/// Changes Wine's default output as winecfg does, or with NULL puts it back. Wine notifies its listeners.
void set_default(const char *id);

#endif

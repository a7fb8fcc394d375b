// A private sound server with one stereo output at 48 kHz, and a recorder on that output. The variable
// SOUND_SYSTEM says which server it is, and how a game reaches it:
//
//     pulseaudio            The default.
//     pipewire              Through pipewire-pulse, with WirePlumber.
//     alsa-on-pulseaudio    The game finds no server, and plays on ALSA's default, which leads to this one.
//     alsa-on-pipewire
//
// A private JACK server can take its place.
#ifndef TEST_DEVICE_SOUND_SERVER_H
#define TEST_DEVICE_SOUND_SERVER_H

#include "support/program.h"
#include "support/temp_folder.h"

#include <stdbool.h>

enum {
    SERVER_RATE = 48000
};

typedef struct sound_server {
    void *folder;
    bool is_pipewire, is_behind_alsa;
    program daemon, recorder; ///< Their ids are 0 while they are not running.
    size_t channel_count;     ///< Of the recording.
} sound_server;

/// Interleaved, from the first frame that is not silent to the last. Free `memory`.
typedef struct recording {
    void *memory;
    const float *samples;
    size_t frame_count;
} recording;

/// cmocka fixtures. The first sets the state to a sound_server that is not yet running, and points this
/// process and its children at that server's socket and away from the machine's own devices.
int sound_server_setup(void **state);
int sound_server_teardown(void **state);

/// A test whose `*state` is such a sound_server.
#define sound_server_test(test)                                                                              \
    cmocka_unit_test_setup_teardown(test, sound_server_setup, sound_server_teardown)

/// Starts the server and waits until it answers.
void sound_server_start(sound_server *server);

/// The same for JACK, at 44.1 kHz, with a period of 2048 frames two capture ports and so many playback ports.
void sound_server_start_jack(sound_server *server, const char *port_count);

/// Points this process and its children at a socket in the server's folder. The server's own is "socket",
/// which sound_server_ask and the recorder always use.
void sound_server_point_at(const sound_server *server, const char *socket);

/// Replaces all of ALSA's settings, which start empty.
void sound_server_set_alsa(const sound_server *server, const char *settings);

/// Ends it, whoever is playing.
void sound_server_stop(sound_server *server);

/// The same with no time to say goodbye, as in a crash.
void sound_server_kill(sound_server *server);

/// The id by which a game knows one of the server's devices, while that is the default.
const char *sound_server_id_of(const sound_server *server, const char *device);

/// Adds an output with the arguments of module-null-sink, and waits until it is there.
void sound_server_plug(const char *name, const char *arguments);

/// Adds an input that hears an output, and waits until it is there.
void sound_server_plug_microphone(const char *name, const char *output);

/// Removes an output or an input.
void sound_server_unplug(const char *name);

/// Makes a "sink" or a "source" the default, and waits until it is.
void sound_server_set_default(const char *kind, const char *name);

/// Stops its process, or lets it go on.
void sound_server_freeze(sound_server *server, bool is_frozen);

/// Runs pactl with some arguments, and fails the test if that fails.
#define sound_server_ask(...) sound_server_run((const char *[]){"pactl", __VA_ARGS__, NULL})
program_result sound_server_run(const char *const *words);

/// How many it has of what pactl can list.
int sound_server_count(const char *kind);

/// How many streams are playing on it.
#define sound_server_stream_count() sound_server_count("sink-inputs")

/// Starts the recorder and waits until it is recording.
void sound_server_record(sound_server *server);

/// The same, on another source than "speakers.monitor".
void sound_server_record_from(sound_server *server, const char *source);

/// The same, with other channels than stereo, in PulseAudio's words.
void sound_server_record_map(sound_server *server, const char *source, const char *map);

/// Waits until so many more frames have been recorded.
void sound_server_await_frames(const sound_server *server, int frame_count);

/// Waits for what has been played to reach the recorder, and stops it.
recording sound_server_finish_recording(sound_server *server);

/// Sleeps for a hundredth of a second.
void nap(void);

#endif

// A thread that mixes for the busy game, and itself makes no allocation, lock or system call.
#ifndef TEST_PROOF_AUDIO_THREAD_H
#define TEST_PROOF_AUDIO_THREAD_H

#include "host/native/device/converter.h"
#include "proof/busy_game.h"

#include <pthread.h>

typedef struct audio_thread {
    busy_game game;
    /// The thread's body, which calls audio_thread_mix. NULL for one that does nothing else.
    void *(*run)(void *audio);
    pthread_t thread;
    device_gate gate;
    device_converter *converter; ///< For a mono device at twice the rate.
    atomic_uint allowed_ticks, mixed_ticks;
    atomic_bool must_stop;
    float peak; ///< NaN if any sample was. Read it once the thread is closed.
} audio_thread;

/// Opens the game, and starts the thread. All but `run` must be zero.
void audio_thread_open(audio_thread *audio);

/// Mixes for the audio_thread at `user` as its game allows, until it is closed.
void *audio_thread_mix(void *user);

/// Ends the thread, closes the game, and checks that the output was finite and not silent.
void audio_thread_close(audio_thread *audio);

#endif

// A relay in front of the private PulseAudio server, which can misbehave at a chosen request.
#ifndef TEST_DEVICE_RELAY_H
#define TEST_DEVICE_RELAY_H

#include "sound_server.h"

#include <pthread.h>
#include <stdatomic.h>

/// Numbers in PulseAudio's protocol.
enum {
    REQUEST_SERVER_INFO = 20,
    REQUEST_SINK_LIST = 22,
    REQUEST_SOURCE_LIST = 24,
    REQUEST_LIMIT = 128
};

typedef struct relay {
    test_path server_socket;
    int listener;
    pthread_t thread;
    atomic_bool must_end;
    atomic_int counts[REQUEST_LIMIT];
    /// The next request of a kind gets the error that libpulse makes up after 30 s with no answer.
    atomic_bool times_out[REQUEST_LIMIT];
    /// A request of this kind is held, with `is_holding` set, until the test sets this to 0.
    atomic_int held_request;
    atomic_bool is_holding;
} relay;

/// Starts it, and points this process at it.
relay *relay_open(const sound_server *server);

void relay_close(relay *self);

#endif

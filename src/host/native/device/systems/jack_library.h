// What is used of the interface that JACK 1, JACK 2 and PipeWire share. Their packages of headers exclude
// each other, so none can be asked for.
#ifndef BELL_HOST_NATIVE_DEVICE_SYSTEMS_JACK_LIBRARY_H
#define BELL_HOST_NATIVE_DEVICE_SYSTEMS_JACK_LIBRARY_H

#include "host/native/device/systems/library.h"

#include <stdint.h>

typedef struct jack_client jack_client;
typedef struct jack_port jack_port;
typedef struct jack_range {
    uint32_t min, max;
} jack_range;

jack_client *jack_client_open(const char *name, int options, int *status, ...);
int jack_client_close(jack_client *client);
int jack_activate(jack_client *client);
void jack_set_error_function(void (*print)(const char *message));
void jack_set_info_function(void (*print)(const char *message));
void jack_on_shutdown(jack_client *client, void (*call)(void *user), void *user);
int jack_set_process_callback(jack_client *client, int (*call)(uint32_t frame_count, void *user), void *user);
uint32_t jack_get_sample_rate(jack_client *client);
uint32_t jack_get_buffer_size(jack_client *client);
const char **jack_get_ports(jack_client *client, const char *pattern, const char *type, unsigned long flags);
void jack_free(void *memory);
jack_port *jack_port_register(jack_client *client, const char *name, const char *type, unsigned long flags,
                              unsigned long buffer_size);
int jack_port_unregister(jack_client *client, jack_port *port);
const char *jack_port_name(const jack_port *port);
void *jack_port_get_buffer(jack_port *port, uint32_t frame_count);
void jack_port_get_latency_range(jack_port *port, int mode, jack_range *range);
int jack_connect(jack_client *client, const char *from, const char *to);

#define JACK_AUDIO "32 bit float mono audio"

enum {
    JACK_NO_START_SERVER = 1,
    JACK_PORT_IS_INPUT = 1,
    JACK_PORT_IS_OUTPUT = 2,
    JACK_PORT_IS_PHYSICAL = 4,
    JACK_CAPTURE_LATENCY = 0,
    JACK_PLAYBACK_LATENCY = 1,
};

// clang-format off
#define JACK_FUNCTIONS(X) \
    X(jack_client_open) X(jack_client_close) X(jack_activate) X(jack_set_error_function) \
    X(jack_set_info_function) X(jack_on_shutdown) X(jack_set_process_callback) X(jack_get_sample_rate) \
    X(jack_get_buffer_size) X(jack_get_ports) X(jack_free) X(jack_port_register) X(jack_port_name) \
    X(jack_port_get_buffer) X(jack_port_get_latency_range) X(jack_connect) X(jack_port_unregister)
// clang-format on

typedef struct jack_library {
    JACK_FUNCTIONS(LIBRARY_POINTER)
} jack_library;

#endif

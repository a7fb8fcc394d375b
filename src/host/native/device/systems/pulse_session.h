// A connection to PulseAudio, or to PipeWire in its place. pulse.c keeps it and its list of devices, and
// pulse_stream.c its stream. libpulse's thread makes every callback, and is the audio thread.
#ifndef BELL_HOST_NATIVE_DEVICE_SYSTEMS_PULSE_SESSION_H
#define BELL_HOST_NATIVE_DEVICE_SYSTEMS_PULSE_SESSION_H

#include "base/memory.h"
#include "host/native/device/systems/library.h"
#include "host/native/device/systems/systems.h"

#include <pulse/pulseaudio.h>

// clang-format off
#define PULSE_FUNCTIONS(X) \
    X(pa_threaded_mainloop_new) X(pa_threaded_mainloop_free) X(pa_threaded_mainloop_get_api) \
    X(pa_threaded_mainloop_start) X(pa_threaded_mainloop_stop) X(pa_threaded_mainloop_lock) \
    X(pa_threaded_mainloop_unlock) X(pa_threaded_mainloop_wait) X(pa_threaded_mainloop_signal) \
    X(pa_context_new) X(pa_context_unref) X(pa_context_connect) X(pa_context_disconnect) X(pa_context_errno) \
    X(pa_context_get_state) X(pa_context_set_state_callback) X(pa_context_get_server) \
    X(pa_context_subscribe) X(pa_context_set_subscribe_callback) X(pa_context_get_server_info) \
    X(pa_context_get_sink_info_list) X(pa_context_get_source_info_list) \
    X(pa_operation_get_state) X(pa_operation_set_state_callback) X(pa_operation_unref) \
    X(pa_stream_new) X(pa_stream_unref) X(pa_stream_connect_playback) X(pa_stream_connect_record) \
    X(pa_stream_disconnect) X(pa_stream_get_state) X(pa_stream_set_state_callback) X(pa_stream_get_latency) \
    X(pa_stream_set_write_callback) X(pa_stream_begin_write) X(pa_stream_write) \
    X(pa_stream_set_read_callback) X(pa_stream_peek) X(pa_stream_drop)
// clang-format on

typedef struct pulse_library {
    PULSE_FUNCTIONS(LIBRARY_POINTER)
} pulse_library;

typedef struct pulse_device {
    bell_device_info info;
    pa_channel_map map;
    bool is_unplugged;
} pulse_device;

/// The loop's lock guards all that follows the loop.
struct device_session {
    pulse_library lib;
    pa_threaded_mainloop *loop;
    pa_context *context;

    bell_device_kind kind; ///< Of `devices`.
    BELL_ARRAY(pulse_device) devices;
    char default_id[sizeof(bell_device_info){0}.id];
    bool is_list_current; ///< The server has told of no change since it was asked.
    bool was_refused;     ///< The last request got an error, or no answer.

    pa_stream *stream;
    device_gate *gate;
    device_converter *converter;
    size_t frame_bytes;
};

/// With the lock: waits until the server has dealt with all that was sent. Returns false if it has gone.
bool bell_pulse_await_server(device_session *session);

/// With the lock: the device with this id or, for NULL, the default. NULL if there is none.
const pulse_device *bell_pulse_find(device_session *session, bell_device_kind kind, const char *id);

/// The back end's `start` and `latency_frames`.
bell_result bell_pulse_start(device_session *session, const char *id, uint32_t latency_frames,
                             device_gate *gate, bell_error *error);
uint32_t bell_pulse_measure_latency(device_session *session);

/// With the lock: ends the stream, if there is one.
void bell_pulse_end_stream(device_session *session);

#endif

// The interface to the operating system's audio API (the sound system), such as PulseAudio or WASAPI. Here a
// stream is one of that API's output or input streams. Any call may hang for ever, so only detachable threads
// make them.
#ifndef BELL_HOST_NATIVE_DEVICE_BACKEND_H
#define BELL_HOST_NATIVE_DEVICE_BACKEND_H

#include "host/native/device/gate.h"

#include <bellcote/device.h>

/// A connection to the sound system, with at most one stream.
typedef struct device_session device_session;

typedef struct device_backend device_backend;

struct device_backend {
    bell_result (*connect)(const device_backend *backend, device_session **session, bell_error *error);
    void (*list)(device_session *session, bell_device_kind kind, bell_device_visitor *visit, void *user);
    /// Starts a stream through `gate` in the client's format, which the back end converts to the device's.
    /// A NULL `id` is the default device.
    bell_result (*start)(device_session *session, const char *id, uint32_t latency_frames, device_gate *gate,
                         bell_error *error);
    /// The stream's measured latency, or 0 if it is not known.
    uint32_t (*latency_frames)(device_session *session);
    /// Ends the stream, if there is one, and the session.
    void (*disconnect)(device_session *session);
};

/// The machine's own devices. In a build without cubeb, `connect` says so.
const device_backend *bell_system_backend(void);

#endif

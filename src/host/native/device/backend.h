// The interface to the operating system's audio API (the sound system), such as PulseAudio or WASAPI. Here a
// stream is one of that API's output or input streams. Any call may hang for ever, so only detachable threads
// make them.
#ifndef BELL_HOST_NATIVE_DEVICE_BACKEND_H
#define BELL_HOST_NATIVE_DEVICE_BACKEND_H

#include "host/native/device/gate.h"

#include <bellcote/device.h>

/// A connection to the sound system, with at most one stream.
typedef struct device_session device_session;

/// What one attempt to connect passes on to the next. All zero is the first.
typedef struct device_history {
    bool is_retry;    ///< The last one led to no device. This one must print nothing.
    char server[256]; ///< The address of the last sound server that answered, or empty.
} device_history;

typedef struct device_backend device_backend;

struct device_backend {
    /// After a failure `*session` means nothing.
    bell_result (*connect)(const device_backend *backend, device_history *history, device_session **session,
                           bell_error *error);
    void (*list)(device_session *session, bell_device_kind kind, bell_device_visitor *visit, void *user);
    /// Starts a stream through `gate` in the client's format, which the back end converts to the device's.
    /// A NULL `id` is the default device.
    bell_result (*start)(device_session *session, const char *id, uint32_t latency_frames, device_gate *gate,
                         bell_error *error);
    /// The stream's measured latency, or 0 if it is not known.
    uint32_t (*latency_frames)(device_session *session);
    /// Ends the stream, if there is one, and the session.
    void (*disconnect)(device_session *session);
    /// Whether `connect` would now reach a better sound system than the session's, and one that has a device
    /// of this kind. It prints nothing. NULL in a back end that has only one system.
    bool (*has_better_system)(device_session *session, const device_history *history, bell_device_kind kind);
};

/// The machine's own devices. In a build without cubeb, `connect` says so.
const device_backend *bell_system_backend(void);

/// How long a sound system may take to answer, or a device to take or give audio. A wireless one can need 2
/// s.
#define BELL_DEVICE_TIMEOUT_SECONDS 3.0

/// Fills in a device's id and name. Returns false if the id is too long.
bool bell_device_set_names(bell_device_info *device, const char *id, const char *name);

/// Fails with the error for a stream that `system` would not open.
bell_result bell_fail_unopened(bell_error *error, bell_device_kind kind, const char *system);

/// Fails with the error for a child that has inherited its parent's use of `system`.
bell_result bell_fail_forked(bell_error *error, const char *system);

/// Fails with the error for a sound system that did not answer in time.
bell_result bell_fail_unanswered(bell_error *error);

#endif

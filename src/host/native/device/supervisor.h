// The device supervisor keeps a stream open on the right device as devices are plugged in, removed or
// changed.
//
// The game's thread sets a request and polls a report. The supervisor's own thread makes every call to the
// sound system, so the game never waits for it.
#ifndef BELL_HOST_NATIVE_DEVICE_SUPERVISOR_H
#define BELL_HOST_NATIVE_DEVICE_SUPERVISOR_H

#include "host/native/device/backend.h"

#include <bellcote/engine.h>

/// How often the back end is asked for its devices. It may answer from memory if it knows of no change.
#define BELL_DEVICE_POLL_SECONDS 0.4

typedef struct device_supervisor device_supervisor;

typedef struct device_request {
    /// Empty for the default. The default stands in for an absent output, but never for an absent input.
    char id[sizeof(bell_device_info){0}.id];
    float latency_seconds;
    bool is_suspended;
} device_request;

typedef struct device_report {
    bell_device_state state; ///< Never BELL_DEVICE_CLOSED.
    uint32_t stream_number;  ///< Changes with each stream that starts.
    bool has_failed;         ///< The stream is dead, which the state may not show yet.
    float asked_seconds;     ///< The latency that its stream was asked for.
    float latency_seconds;   ///< As measured. Like `device`, zero unless it is running.
    float late_seconds;      ///< How far the mixer is past its newest report. Only a browser's can be.
    bell_device_info device;
    bell_error error; ///< Why it is missing.
} device_report;

/// Copies a caller's id, which may be NULL, into a request, or fails if it is too long.
bell_result bell_device_request_set_id(device_request *request, const char *id, bell_error *error);

/// Starts to open a device, and returns at once.
bell_result bell_supervisor_open(const device_backend *backend, const device_client *client,
                                 const device_request *request, device_supervisor **supervisor,
                                 bell_error *error);

/// Ends the stream, and starts another as `request` says.
void bell_supervisor_request(device_supervisor *supervisor, const device_request *request);

/// Gets the newest report. Call it regularly: it also detects a device that has stalled without an error.
void bell_supervisor_poll(device_supervisor *supervisor, device_report *report);

/// Waits, for at most BELL_DEVICE_TIMEOUT_SECONDS, until the first attempt to open has succeeded or failed.
bell_result bell_supervisor_await(device_supervisor *supervisor, bell_error *error);

/// The gate of its streams.
device_gate *bell_supervisor_gate(device_supervisor *supervisor);

/// Lets an output fade and play out, and releases the device. If the sound system is stuck, that is left to
/// happen later. Either way the client is never called again. NULL is allowed.
void bell_supervisor_close(device_supervisor *supervisor);

#endif

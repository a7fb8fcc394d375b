// The back ends that bell_system_backend chooses among, and what they share.
//
// cubeb reaches every sound system but PulseAudio and JACK. Its back end for PulseAudio dereferences NULL or
// asserts whenever the server is slow to answer, even as it connects, and its back end for JACK knows neither
// the device's channels nor that the server has gone.
#ifndef BELL_HOST_NATIVE_DEVICE_SYSTEMS_SYSTEMS_H
#define BELL_HOST_NATIVE_DEVICE_SYSTEMS_SYSTEMS_H

#include "base/error.h"
#include "host/native/device/backend.h"
#include "host/native/device/converter.h"

/// What a sound server's mixer calls the game.
#define DEVICE_CLIENT_NAME "Bellcote"

/// A `connect` fails with BELL_ERROR_NOT_FOUND if its system is not there, and the next is then tried.
extern const device_backend bell_pulse_backend, bell_jack_backend, bell_cubeb_backend;

/// Whether libpulse would only repeat a complaint on standard error, were it to look for its server again.
bool bell_pulse_would_complain(const device_history *history);

/// What a sound server's mixer calls a stream.
static inline const char *bell_stream_name(bell_device_kind kind) {
    return kind == BELL_DEVICE_INPUT ? "Microphone" : "Game";
}

/// A number of frames at another rate.
static inline uint32_t bell_frames_at(uint32_t frame_count, uint32_t from_rate, uint32_t to_rate) {
    return (uint32_t)((uint64_t)frame_count * to_rate / from_rate);
}

#endif

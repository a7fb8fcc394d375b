// A sound system whose devices come and go on request, and move sound only when the test says so.
#ifndef BELL_TESTS_SUPPORT_MOCKS_MOCK_DEVICES_H
#define BELL_TESTS_SUPPORT_MOCKS_MOCK_DEVICES_H

#include "host/native/device/backend.h"
#include "support/stage.h"

#include <pthread.h>

enum {
    MOCK_DEVICE_LIMIT = 4
};

typedef struct mock_device {
    bell_device_kind kind;
    bell_device_info info;   ///< Its id is empty while the place is free.
    device_session *session; ///< That has a stream on it.
} mock_device;

typedef struct mock_devices {
    device_backend backend;
    pthread_mutex_t lock;
    mock_device devices[MOCK_DEVICE_LIMIT];
    atomic_bool is_frozen; ///< Every call into it waits meanwhile.
    atomic_int session_count, start_count;
    /// How often the devices have been listed since they last changed, and what that was at the last start.
    atomic_int look_count, looks_before_start;
    /// The first channel that the newest output stream has played, at its device's rate, for stage's
    /// measures.
    stage heard;
    int heard_start; ///< The `start_count` that `heard` belongs to.
} mock_devices;

/// Makes one with no devices.
mock_devices *mock_devices_open(void);

/// Makes it the sound system of an engine that has not played yet.
void mock_devices_attach(mock_devices *mock, bell_engine *engine);

/// Waits for every session to end, and frees it.
void mock_devices_close(mock_devices *mock);

/// Adds a device, or changes the one with that id.
void mock_plug(mock_devices *mock, bell_device_kind kind, const char *id, uint32_t rate,
               uint32_t channel_count, bool is_default);

/// Removes a device, and fails its stream.
void mock_unplug(mock_devices *mock, const char *id);

/// Whether a stream is open on a device.
bool mock_is_in_use(mock_devices *mock, const char *id);

/// Has the outputs play 10 ms.
void mock_play(mock_devices *mock);

/// Has the inputs record mono frames at their client's rate.
void mock_speak(mock_devices *mock, const float *samples, uint32_t frame_count);

/// Runs `step` and sleeps for a millisecond until `condition` holds. After 20 s it fails the test.
#define await(condition, step)                                                                               \
    for (int naps_left = 20000; !(condition); mock_device_nap(naps_left--, #condition))                      \
    step

void mock_device_nap(int naps_left, const char *awaited);

#endif

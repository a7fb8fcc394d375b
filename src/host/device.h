// The default sound device.
#ifndef BELL_HOST_DEVICE_H
#define BELL_HOST_DEVICE_H

#include <bellcote/base.h>

typedef struct sound_device sound_device;

typedef struct device_request {
    uint32_t rate, channel_count, latency_frames;
    /// Called on the audio thread for interleaved frames.
    void (*pull)(void *user, float *samples, uint32_t frame_count);
    void *user;
} device_request;

/// Opens it and starts to pull.
bell_result bell_device_open(const device_request *request, const bell_allocator *allocator,
                             sound_device **device, bell_error *error);

/// Fails once the device has stopped for good.
bell_result bell_device_check(sound_device *device, bell_error *error);

/// Fades out, waits briefly for the device to play what it holds, and closes it. NULL is allowed.
void bell_device_close(sound_device *device, const bell_allocator *allocator);

#endif

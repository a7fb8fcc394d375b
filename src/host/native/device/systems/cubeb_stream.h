// One output or input stream through cubeb, for the back ends that find their devices in their own ways.
#ifndef BELL_HOST_NATIVE_DEVICE_SYSTEMS_CUBEB_STREAM_H
#define BELL_HOST_NATIVE_DEVICE_SYSTEMS_CUBEB_STREAM_H

#include "host/native/device/systems/systems.h"

/// All zero until it is connected. It must not move while it plays.
typedef struct cubeb_link {
    struct cubeb *context;
    struct cubeb_stream *stream;
    device_gate *gate;
    device_converter *converter;
    uint32_t rate, channel_count;
    atomic_bool has_strayed; ///< From a device that it must stay on. It then moves no sound.
    // Both count the device's frames, and the audio thread writes them.
    _Atomic uint64_t frame_count;
    _Atomic uint32_t largest_callback;
} cubeb_link;

/// Which stream to open.
typedef struct cubeb_target {
    const void *device; ///< A cubeb_devid, or NULL for the default.
    device_format format;
    uint32_t layout;         ///< A cubeb_channel_layout, or 0 for none.
    uint32_t latency_frames; ///< At the client's rate.
    bool must_stay;          ///< cubeb may not move the stream to another device.
} cubeb_target;

/// Opens one of cubeb's back ends by its name, or with NULL the first that works.
bool bell_cubeb_connect(cubeb_link *link, const char *system);

/// Starts the stream of a link that is connected.
bell_result bell_cubeb_start(cubeb_link *link, const cubeb_target *target, device_gate *gate,
                             bell_error *error);

/// An output's latency as the sound system states it, at the client's rate, or 0.
uint32_t bell_cubeb_latency(const cubeb_link *link);

/// How much of an output has been written and not yet played, by the device's clock, at the client's rate.
uint32_t bell_cubeb_unplayed_frames(const cubeb_link *link);

/// Ends whatever part of it has been opened.
void bell_cubeb_disconnect(cubeb_link *link);

#endif

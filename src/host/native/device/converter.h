// Converts between a gate's client and a stream in the device's own rate and channels.
//
// Sound systems can convert too, but they drop or misplace channels, and clip what their downmix or
// resampling takes past full scale.
#ifndef BELL_HOST_NATIVE_DEVICE_CONVERTER_H
#define BELL_HOST_NATIVE_DEVICE_CONVERTER_H

#include "host/native/device/gate.h"
#include "host/native/device/speakers.h"

typedef struct device_converter device_converter;

/// Makes one for a stream through `gate`. The memory is the C library's, since it may outlive the game's
/// allocator.
bell_result bell_converter_open(device_gate *gate, const device_format *format, device_converter **converter,
                                bell_error *error);

/// Audio thread: fills all of an output's buffer. Once the gate has faded out it gives silence, and ends the
/// gate's stream when the device must have played the rest.
void bell_converter_play(device_converter *converter, float *samples, uint32_t frame_count);

/// Audio thread: passes on the mean of an input's channels.
void bell_converter_hear(device_converter *converter, const float *samples, uint32_t frame_count);

/// NULL is allowed.
void bell_converter_close(device_converter *converter);

#endif

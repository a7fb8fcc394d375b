// What ALSA's default device really is. cubeb plays on it, but knows only what ALSA would convert from, and
// ALSA converts by dropping the channels that the device lacks.
#ifndef BELL_HOST_NATIVE_DEVICE_SYSTEMS_ALSA_H
#define BELL_HOST_NATIVE_DEVICE_SYSTEMS_ALSA_H

#include "host/native/device/systems/systems.h"

/// Whether the machine has a sound card.
bool bell_alsa_has_card(void);

/// Describes the default device, or returns false if there is none.
bool bell_alsa_describe(bell_device_kind kind, bell_device_info *device);

/// The default device's format that is nearest to the client's. It raises `latency_frames`, which are the
/// client's, to what the device needs.
bell_result bell_alsa_choose_format(const device_client *client, device_format *format,
                                    uint32_t *latency_frames, bell_error *error);

#endif

// Which of JACK's physical ports each speaker is on.
#ifndef BELL_HOST_NATIVE_DEVICE_SYSTEMS_JACK_PORTS_H
#define BELL_HOST_NATIVE_DEVICE_SYSTEMS_JACK_PORTS_H

#include "host/native/device/speakers.h"

/// An output's own ports, and the physical one that each is patched to.
typedef struct jack_patches {
    device_format format;                   ///< In WAV order.
    const char *targets[BELL_MAX_CHANNELS]; ///< They point into the list of names.
} jack_patches;

/// How many of these ports, from the first on, belong to the first one's device. PipeWire lists every
/// device's, with the default one first.
uint32_t bell_jack_first_device(const char *const *names, uint32_t count);

/// Goes by the names of one device's ports, such as playback_FC. Ports that are only numbered are in ALSA's
/// order, since jackd makes one for each of the card's channels in turn.
jack_patches bell_jack_patches(const char *const *names, uint32_t count, uint32_t rate,
                               uint32_t engine_channel_count);

#endif

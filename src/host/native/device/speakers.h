// Which speaker each of a device's channels feeds, and how the engine's channels reach them.
#ifndef BELL_HOST_NATIVE_DEVICE_SPEAKERS_H
#define BELL_HOST_NATIVE_DEVICE_SPEAKERS_H

#include <bellcote/base.h>

enum {
    DEVICE_MAX_CHANNELS = 32
};

typedef enum device_speaker {
    DEVICE_OTHER_SPEAKER, ///< One that the engine has no use for, or that has no name.
    DEVICE_FRONT_LEFT,
    DEVICE_FRONT_RIGHT,
    DEVICE_CENTRE,
    DEVICE_LFE,
    DEVICE_BACK_LEFT,
    DEVICE_BACK_RIGHT,
    DEVICE_SIDE_LEFT,
    DEVICE_SIDE_RIGHT,
    DEVICE_BACK_CENTRE,
} device_speaker;

/// The interleaved floats of a stream. An input's `speakers` mean nothing.
typedef struct device_format {
    uint32_t rate, channel_count;
    device_speaker speakers[DEVICE_MAX_CHANNELS];
} device_format;

/// How much of each of the engine's channels goes to each of the device's.
typedef struct speaker_matrix {
    float gains[DEVICE_MAX_CHANNELS][BELL_MAX_CHANNELS];
} speaker_matrix;

/// The engine's own layout of 1, 2, 4, 6 or 8 channels.
device_format bell_wav_format(uint32_t rate, uint32_t channel_count);

/// ALSA's own order, for a device that names no speakers. Unless it has 4, 5, 6 or 8 channels it is not
/// surround, and its first two play.
device_format bell_alsa_order(uint32_t rate, uint32_t channel_count);

/// For a device that tells only how many channels it has: the largest of the engine's layouts that fits, and
/// that the engine's channels need.
device_format bell_fitting_format(uint32_t rate, uint32_t device_channel_count,
                                  uint32_t engine_channel_count);

/// Sends each channel to its own speaker or, if the device lacks that, to the nearest. Only the LFE can be
/// left out.
speaker_matrix bell_speaker_matrix(uint32_t engine_channel_count, device_format device);

#endif

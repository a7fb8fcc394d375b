// Fits the engine's channels to a device's speakers.
#include "host/native/device/speakers.h"

#include "base/maths.h"

#define HALF_POWER 0.70710678f

device_format bell_wav_format(uint32_t rate, uint32_t channel_count) {
    device_format format = {rate, channel_count, {DEVICE_CENTRE}};
    for (uint32_t i = 0; channel_count > 1 && i < channel_count; i++)
        format.speakers[i] = channel_count == 4 && i >= 2 ? DEVICE_BACK_LEFT + i - 2 : DEVICE_FRONT_LEFT + i;
    return format;
}

device_format bell_alsa_order(uint32_t rate, uint32_t channel_count) {
    device_format format = {rate,
                            channel_count,
                            {DEVICE_FRONT_LEFT, DEVICE_FRONT_RIGHT, DEVICE_BACK_LEFT, DEVICE_BACK_RIGHT,
                             DEVICE_CENTRE, DEVICE_LFE, DEVICE_SIDE_LEFT, DEVICE_SIDE_RIGHT}};
    const bool is_surround = channel_count >= 4 && channel_count <= 8 && channel_count != 7;
    for (uint32_t i = is_surround ? channel_count : 2; i < DEVICE_MAX_CHANNELS; i++)
        format.speakers[i] = DEVICE_OTHER_SPEAKER;
    return format;
}

device_format bell_fitting_format(uint32_t rate, uint32_t device_channel_count,
                                  uint32_t engine_channel_count) {
    const uint32_t count = bell_min32(device_channel_count, bell_max32(engine_channel_count, 2));
    return bell_wav_format(rate, count == 1 ? 1 : count - count % 2);
}

static bool has(const device_format *device, device_speaker speaker) {
    for (uint32_t i = 0; i < device->channel_count; i++)
        if (device->speakers[i] == speaker)
            return true;
    return false;
}

static bool has_front_pair(const device_format *device) {
    return has(device, DEVICE_FRONT_LEFT) && has(device, DEVICE_FRONT_RIGHT);
}

// A studio's interface numbers its outputs and names none. Its first ones then serve as the front.
static void ensure_front(device_format *device) {
    if (device->channel_count == 1) {
        device->speakers[0] = DEVICE_CENTRE;
    } else if (!has_front_pair(device) && !has(device, DEVICE_CENTRE)) {
        device->speakers[0] = DEVICE_FRONT_LEFT;
        device->speakers[1] = DEVICE_FRONT_RIGHT;
    }
}

// The gains are those of ITU-R BS.775, but that a lone speaker plays the mean of the two sides.
static void send(speaker_matrix *matrix, const device_format *device, uint32_t channel,
                 device_speaker speaker, float gain) {
    static const struct {
        device_speaker neighbour, front;
    } surrounds[] = {[DEVICE_BACK_LEFT] = {DEVICE_SIDE_LEFT, DEVICE_FRONT_LEFT},
                     [DEVICE_BACK_RIGHT] = {DEVICE_SIDE_RIGHT, DEVICE_FRONT_RIGHT},
                     [DEVICE_SIDE_LEFT] = {DEVICE_BACK_LEFT, DEVICE_FRONT_LEFT},
                     [DEVICE_SIDE_RIGHT] = {DEVICE_BACK_RIGHT, DEVICE_FRONT_RIGHT}};
    if (has(device, speaker) || speaker == DEVICE_LFE) {
        for (uint32_t i = 0; i < device->channel_count; i++)
            matrix->gains[i][channel] += device->speakers[i] == speaker ? gain : 0;
    } else if (speaker == DEVICE_CENTRE) {
        send(matrix, device, channel, DEVICE_FRONT_LEFT, gain * HALF_POWER);
        send(matrix, device, channel, DEVICE_FRONT_RIGHT, gain * HALF_POWER);
    } else if (speaker == DEVICE_FRONT_LEFT || speaker == DEVICE_FRONT_RIGHT) {
        send(matrix, device, channel, DEVICE_CENTRE, gain / 2);
    } else if (has(device, surrounds[speaker].neighbour)) {
        send(matrix, device, channel, surrounds[speaker].neighbour, gain);
    } else {
        send(matrix, device, channel,
             has(device, DEVICE_BACK_CENTRE) ? DEVICE_BACK_CENTRE : surrounds[speaker].front,
             gain * HALF_POWER);
    }
}

speaker_matrix bell_speaker_matrix(uint32_t engine_channel_count, device_format device) {
    speaker_matrix matrix = {0};
    ensure_front(&device);
    if (engine_channel_count == 1 && !has(&device, DEVICE_CENTRE)) {
        send(&matrix, &device, 0, DEVICE_FRONT_LEFT, 1);
        send(&matrix, &device, 0, DEVICE_FRONT_RIGHT, 1);
        return matrix;
    }
    const device_format engine = bell_wav_format(device.rate, engine_channel_count);
    for (uint32_t channel = 0; channel < engine_channel_count; channel++) {
        // With no pair in front, the centre must keep its level beside the two sides that join it.
        const bool is_joined =
            engine_channel_count > 1 && engine.speakers[channel] == DEVICE_CENTRE && !has_front_pair(&device);
        send(&matrix, &device, channel, engine.speakers[channel], is_joined ? HALF_POWER : 1);
    }
    return matrix;
}

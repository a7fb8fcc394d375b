// Finds the speakers among JACK's physical ports.
#include "host/native/device/systems/jack_ports.h"

#include "base/maths.h"

#include <string.h>

uint32_t bell_jack_first_device(const char *const *names, uint32_t count) {
    uint32_t own_count = 0;
    while (own_count < count && strncmp(names[own_count], names[0], strcspn(names[0], ":") + 1) == 0)
        own_count++;
    return own_count;
}

static device_speaker speaker_of(const char *name) {
    static const char *const endings[] = {
        [DEVICE_FRONT_LEFT] = "_FL", [DEVICE_FRONT_RIGHT] = "_FR", [DEVICE_CENTRE] = "_FC",
        [DEVICE_LFE] = "_LFE",       [DEVICE_BACK_LEFT] = "_RL",   [DEVICE_BACK_RIGHT] = "_RR",
        [DEVICE_SIDE_LEFT] = "_SL",  [DEVICE_SIDE_RIGHT] = "_SR",  [DEVICE_BACK_CENTRE] = "_RC"};
    const char *ending = strrchr(name, '_');
    for (device_speaker speaker = DEVICE_FRONT_LEFT; ending && speaker <= DEVICE_BACK_CENTRE; speaker++)
        if (strcmp(ending, endings[speaker]) == 0)
            return speaker;
    return DEVICE_OTHER_SPEAKER;
}

// The channel that has this speaker, or the count of them.
static uint32_t find(const device_format *device, device_speaker speaker) {
    uint32_t channel = 0;
    while (channel < device->channel_count && device->speakers[channel] != speaker)
        channel++;
    return channel;
}

// A studio's interface has many numbered ports, so no more of those are used than the engine needs.
static device_format device_of(const char *const *names, uint32_t count, uint32_t rate,
                               uint32_t engine_channel_count) {
    device_format named = {.rate = rate, .channel_count = bell_min32(count, DEVICE_MAX_CHANNELS)};
    for (uint32_t i = 0; i < named.channel_count; i++)
        named.speakers[i] = speaker_of(names[i]);
    if (find(&named, DEVICE_FRONT_LEFT) < named.channel_count &&
        find(&named, DEVICE_FRONT_RIGHT) < named.channel_count)
        return named;
    const device_format fitting = bell_fitting_format(rate, count, engine_channel_count);
    return count == 1 ? fitting : bell_alsa_order(rate, fitting.channel_count);
}

static bool is_fed(const speaker_matrix *matrix, uint32_t channel) {
    for (uint32_t i = 0; i < BELL_MAX_CHANNELS; i++)
        if (matrix->gains[channel][i] != 0)
            return true;
    return false;
}

jack_patches bell_jack_patches(const char *const *names, uint32_t count, uint32_t rate,
                               uint32_t engine_channel_count) {
    const device_format device = device_of(names, count, rate, engine_channel_count);
    const speaker_matrix matrix = bell_speaker_matrix(engine_channel_count, device);
    jack_patches patches = {.format.rate = rate};
    for (device_speaker speaker = DEVICE_FRONT_LEFT; speaker <= DEVICE_BACK_CENTRE; speaker++) {
        const uint32_t channel = find(&device, speaker);
        if (channel < device.channel_count && is_fed(&matrix, channel)) {
            patches.targets[patches.format.channel_count] = names[channel];
            patches.format.speakers[patches.format.channel_count++] = speaker;
        }
    }
    return patches;
}

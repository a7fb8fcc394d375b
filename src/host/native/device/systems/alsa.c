// Opens ALSA's default device for a moment, with no conversion, to see what it takes.
#include "host/native/device/systems/alsa.h"

#if BELL_WITH_DEVICE && BELL_ON_LINUX

#include "base/maths.h"
#include "base/memory.h"
#include "host/native/device/systems/library.h"

#include <alsa/asoundlib.h>

// A server's plug-in accepts any buffer, but garbles the sound unless that holds two of the server's periods.
// PipeWire's are at least 21 ms long in a virtual machine.
#define LEAST_SERVER_SECONDS 0.05

// clang-format off
#define ALSA_FUNCTIONS(X) \
    X(snd_lib_error_set_local) X(snd_card_next) X(snd_pcm_open) X(snd_pcm_close) X(snd_pcm_set_params) \
    X(snd_pcm_get_chmap) X(snd_pcm_hw_params_malloc) X(snd_pcm_hw_params_free) X(snd_pcm_hw_params_any) \
    X(snd_pcm_hw_params_get_channels_max) X(snd_pcm_hw_params_test_channels) \
    X(snd_pcm_hw_params_set_channels) X(snd_pcm_hw_params_set_rate_near)
// clang-format on

typedef struct alsa_library {
    ALSA_FUNCTIONS(LIBRARY_POINTER)
} alsa_library;

typedef struct alsa_probe {
    alsa_library lib;
    snd_pcm_t *pcm;
    snd_pcm_hw_params_t *choices;
    unsigned max_channels;
} alsa_probe;

static void print_nothing(const char *file, int line, const char *function, int error, const char *format,
                          va_list arguments) {
    (void)file, (void)line, (void)function, (void)error, (void)format, (void)arguments;
}

// It silences ALSA on this thread alone, which is the engine's own.
static bool load(alsa_library *lib) {
    if (!bell_library_load("libasound.so.2", ALSA_FUNCTIONS(LIBRARY_NAME), lib))
        return false;
    lib->snd_lib_error_set_local(print_nothing);
    return true;
}

bool bell_alsa_has_card(void) {
    alsa_library lib;
    int card = -1;
    return load(&lib) && lib.snd_card_next(&card) == 0 && card >= 0;
}

// Returns 0, or the negative of an errno. Either way it must be closed.
static int open_probe(alsa_probe *probe, bell_device_kind kind) {
    const alsa_library *lib = &probe->lib;
    *probe = (alsa_probe){0};
    if (!load(&probe->lib))
        return -ENOENT;
    snd_pcm_t *pcm;
    const int result = lib->snd_pcm_open(
        &pcm, "default", kind == BELL_DEVICE_INPUT ? SND_PCM_STREAM_CAPTURE : SND_PCM_STREAM_PLAYBACK,
        SND_PCM_NONBLOCK | SND_PCM_NO_AUTO_CHANNELS | SND_PCM_NO_AUTO_RESAMPLE);
    if (result < 0)
        return result;
    probe->pcm = pcm;
    if (lib->snd_pcm_hw_params_malloc(&probe->choices) < 0 ||
        lib->snd_pcm_hw_params_any(pcm, probe->choices) < 0)
        return -EINVAL;
    return lib->snd_pcm_hw_params_get_channels_max(probe->choices, &probe->max_channels);
}

static void close_probe(alsa_probe *probe) {
    if (probe->choices)
        probe->lib.snd_pcm_hw_params_free(probe->choices);
    if (probe->pcm)
        probe->lib.snd_pcm_close(probe->pcm);
}

static uint32_t nearest_rate(alsa_probe *probe, unsigned rate) {
    unsigned nearest = rate;
    return probe->lib.snd_pcm_hw_params_set_rate_near(probe->pcm, probe->choices, &nearest, NULL) < 0
               ? rate
               : nearest;
}

// A plug-in that passes the sound to a server takes any number of channels.
static bool has_own_channels(const alsa_probe *probe) {
    return probe->max_channels < DEVICE_MAX_CHANNELS;
}

// A device that is in use cannot be described, but it is there.
bool bell_alsa_describe(bell_device_kind kind, bell_device_info *device) {
    alsa_probe probe;
    const int result = open_probe(&probe, kind);
    *device = (bell_device_info){sizeof *device, true, 0, 0, "default", "Default"};
    if (result == 0) {
        device->sample_rate = nearest_rate(&probe, 48000);
        device->channel_count = has_own_channels(&probe) ? probe.max_channels : 0;
    }
    close_probe(&probe);
    return probe.pcm || result == -EBUSY;
}

// The engine takes the mean of a microphone's channels itself. PipeWire's mix of two is 3 dB louder, and
// clips.
static uint32_t wanted_channel_count(const alsa_probe *probe, const device_client *client) {
    if (client->kind == BELL_DEVICE_OUTPUT)
        return client->channel_count;
    return has_own_channels(probe) ? probe->max_channels : 2;
}

// The fewest that will do, or else the most that there are. If it has none in range, ALSA must convert.
static uint32_t nearest_channel_count(alsa_probe *probe, uint32_t wanted) {
    uint32_t nearest = 0;
    for (uint32_t count = 1; count <= DEVICE_MAX_CHANNELS && nearest < wanted; count++)
        if (probe->lib.snd_pcm_hw_params_test_channels(probe->pcm, probe->choices, count) == 0)
            nearest = count;
    return nearest ? nearest : 2;
}

// A device has a map once its format is set. USB and HDMI devices often differ from ALSA's own order.
static void read_speakers(alsa_probe *probe, device_format *format) {
    static const device_speaker speakers[] = {
        [SND_CHMAP_MONO] = DEVICE_CENTRE,    [SND_CHMAP_FL] = DEVICE_FRONT_LEFT,
        [SND_CHMAP_FR] = DEVICE_FRONT_RIGHT, [SND_CHMAP_FC] = DEVICE_CENTRE,
        [SND_CHMAP_LFE] = DEVICE_LFE,        [SND_CHMAP_RL] = DEVICE_BACK_LEFT,
        [SND_CHMAP_RR] = DEVICE_BACK_RIGHT,  [SND_CHMAP_SL] = DEVICE_SIDE_LEFT,
        [SND_CHMAP_SR] = DEVICE_SIDE_RIGHT,  [SND_CHMAP_RC] = DEVICE_BACK_CENTRE};
    if (probe->lib.snd_pcm_set_params(probe->pcm, SND_PCM_FORMAT_FLOAT, SND_PCM_ACCESS_RW_INTERLEAVED,
                                      format->channel_count, format->rate, 0, 100000) < 0)
        return;
    snd_pcm_chmap_t *map = probe->lib.snd_pcm_get_chmap(probe->pcm);
    if (map && map->channels == format->channel_count && map->pos[0] > SND_CHMAP_NA)
        for (uint32_t i = 0; i < map->channels; i++) {
            const unsigned position = map->pos[i] & SND_CHMAP_POSITION_MASK;
            format->speakers[i] =
                position < BELL_COUNT_OF(speakers) ? speakers[position] : DEVICE_OTHER_SPEAKER;
        }
    free(map);
}

bell_result bell_alsa_choose_format(const device_client *client, device_format *format,
                                    uint32_t *latency_frames, bell_error *error) {
    alsa_probe probe;
    const int result = open_probe(&probe, client->kind);
    if (result == 0) {
        const uint32_t channel_count = nearest_channel_count(&probe, wanted_channel_count(&probe, client));
        probe.lib.snd_pcm_hw_params_set_channels(probe.pcm, probe.choices, channel_count);
        *format = bell_alsa_order(nearest_rate(&probe, client->rate), channel_count);
        if (client->kind == BELL_DEVICE_OUTPUT && format->channel_count > 2)
            read_speakers(&probe, format);
        if (!has_own_channels(&probe))
            *latency_frames = bell_max32(*latency_frames, (uint32_t)(LEAST_SERVER_SECONDS * client->rate));
    }
    close_probe(&probe);
    if (result == -EBUSY)
        return BELL_FAIL(error, BELL_ERROR_DEVICE, "Close that program, or run a sound server.",
                         "another program has ALSA's %s to itself", bell_device_noun(client->kind));
    return result == 0 ? BELL_OK : bell_fail_unopened(error, client->kind, "ALSA");
}

#endif

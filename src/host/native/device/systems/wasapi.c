// WASAPI in shared mode. cubeb runs the stream, on a thread that it gives to MMCSS as "Audio". All else is
// asked of Windows: which devices there are, a device's format, and why it will not open.
//
// A session belongs to a thread of the engine's own, which has multithreaded COM for just as long. So the
// game's COM does not matter, and cubeb, which aborts without COM, is never called without it.
#include "host/native/device/systems/cubeb_stream.h"

#if BELL_WITH_DEVICE && defined _WIN32

#include "base/maths.h"
#include "host/native/device/systems/wasapi_endpoints.h"

#include <audioclient.h>
#include <stdlib.h>

// WASAPI counts time in units of 100 ns.
#define TICKS_PER_SECOND 10000000

// After so many of the supervisor's looks with no callback between them, a stream is dead.
enum {
    MAX_STILL_LOOKS = 3,
    MAX_WAKING_LOOKS =
        12 ///< While it has done no more than fill its buffer, since a wireless device wakes slowly.
};

struct device_session {
    wasapi_endpoints *endpoints;
    cubeb_link link;
    uint32_t buffer_frames; ///< As asked for, at the client's rate.
    uint64_t last_frame_count;
    uint32_t still_looks;
};

static bell_result explain(HRESULT failure, bell_device_kind kind, const char *name, bell_error *error) {
    const char *noun = bell_device_noun(kind);
    if (failure == E_ACCESSDENIED && kind == BELL_DEVICE_INPUT)
        return BELL_FAIL(error, BELL_ERROR_DEVICE,
                         "Let desktop apps use it, in Windows' Settings, under Privacy and Microphone.",
                         "Windows' privacy settings deny access to the microphone \"%s\"", name);
    if (failure == AUDCLNT_E_DEVICE_IN_USE)
        return BELL_FAIL(error, BELL_ERROR_DEVICE, "Close that program, or choose another device.",
                         "another program has the %s \"%s\" in exclusive mode", noun, name);
    if (failure == AUDCLNT_E_SERVICE_NOT_RUNNING)
        return BELL_FAIL(error, BELL_ERROR_DEVICE, "Start it in Windows' Services.",
                         "the Windows Audio service is not running");
    if (failure == AUDCLNT_E_DEVICE_INVALIDATED)
        return BELL_FAIL(error, BELL_ERROR_DEVICE, NULL, "the %s \"%s\" has been unplugged or disabled", noun,
                         name);
    return BELL_FAIL(error, BELL_ERROR_DEVICE, NULL,
                     "the %s \"%s\" would not open through WASAPI (error 0x%08lX)", noun, name,
                     (unsigned long)failure);
}

static bell_result connect_session(const device_backend *backend, device_history *history,
                                   device_session **session, bell_error *error) {
    (void)backend, (void)history;
    *session = calloc(1, sizeof **session);
    if (!*session)
        return BELL_FAIL_MEMORY(error, "the sound device");
    HRESULT result = CoInitializeEx(NULL, COINIT_MULTITHREADED);
    if (SUCCEEDED(result)) {
        result = bell_endpoints_open(&(*session)->endpoints);
        if (SUCCEEDED(result))
            return BELL_OK;
        CoUninitialize();
    }
    free(*session);
    return BELL_FAIL(error, BELL_ERROR_DEVICE, "The Windows Audio service may not be running.",
                     "Windows' sound system is not available (error 0x%08lX)", (unsigned long)result);
}

// WASAPI calls back every period, however long the buffer is. After most errors, as when the audio service
// stops or the machine wakes, cubeb's thread ends or waits for ever without a word.
static void look_at_stream(device_session *session) {
    const uint64_t frame_count = session->link.frame_count;
    session->still_looks = frame_count == session->last_frame_count ? session->still_looks + 1 : 0;
    session->last_frame_count = frame_count;
    const bool has_run = frame_count > 2 * (uint64_t)session->link.largest_callback;
    if (session->still_looks >= (has_run ? MAX_STILL_LOOKS : MAX_WAKING_LOOKS))
        session->link.gate->has_ended = true;
}

static void list(device_session *session, bell_device_kind kind, bell_device_visitor *visit, void *user) {
    if (session->link.stream)
        look_at_stream(session);
    bell_endpoints_list(session->endpoints, kind, visit, user);
}

// It must be what cubeb makes of the same format, or cubeb would mix the channels again.
static uint32_t mask_of(const WAVEFORMATEX *format) {
    if (format->wFormatTag == WAVE_FORMAT_EXTENSIBLE)
        return ((const WAVEFORMATEXTENSIBLE *)format)->dwChannelMask;
    return format->nChannels == 1   ? SPEAKER_FRONT_CENTER
           : format->nChannels == 2 ? SPEAKER_FRONT_LEFT | SPEAKER_FRONT_RIGHT
                                    : 0;
}

// Channels come in the order of the mask's bits.
static void name_speakers(device_format *format, uint32_t mask) {
    static const device_speaker by_bit[32] = {
        DEVICE_FRONT_LEFT, DEVICE_FRONT_RIGHT,       DEVICE_CENTRE,    DEVICE_LFE,       DEVICE_BACK_LEFT,
        DEVICE_BACK_RIGHT, [8] = DEVICE_BACK_CENTRE, DEVICE_SIDE_LEFT, DEVICE_SIDE_RIGHT};
    for (uint32_t bit = 0, channel = 0; bit < 32 && channel < format->channel_count; bit++)
        if (mask >> bit & 1)
            format->speakers[channel++] = by_bit[bit];
}

// For more than two channels cubeb asks this too. It aborts if the answer is a format with no mask.
static HRESULT check_counteroffer(IAudioClient *client, const WAVEFORMATEX *mix) {
    if (mix->nChannels <= 2 || mix->wFormatTag != WAVE_FORMAT_EXTENSIBLE)
        return S_OK;
    WAVEFORMATEX *closest = NULL;
    const bool is_fatal =
        IAudioClient_IsFormatSupported(client, AUDCLNT_SHAREMODE_SHARED, mix, &closest) == S_FALSE &&
        (!closest || closest->wFormatTag != WAVE_FORMAT_EXTENSIBLE);
    CoTaskMemFree(closest);
    return is_fatal ? AUDCLNT_E_UNSUPPORTED_FORMAT : S_OK;
}

// One period plays while the next is mixed.
static uint32_t least_buffer_frames(IAudioClient *client, uint32_t rate) {
    REFERENCE_TIME period = 0;
    IAudioClient_GetDevicePeriod(client, &period, NULL);
    return (uint32_t)(2 * period * rate / TICKS_PER_SECOND);
}

// The stream has the format of Windows' own mixer, so that neither cubeb nor Windows converts it. It is
// always on a named device: the supervisor follows the default, with a fade and an event, and cubeb must not.
static bell_result start_on(device_session *session, const bell_device_info *info, IAudioClient *client,
                            const WAVEFORMATEX *mix, device_gate *gate, bell_error *error) {
    const bell_device_kind kind = gate->client.kind;
    BELL_TRY(
        bell_check_range(error, "the device's count of channels", mix->nChannels, 1, DEVICE_MAX_CHANNELS));
    HRESULT result = check_counteroffer(client, mix);
    if (FAILED(result))
        return explain(result, kind, info->name, error);
    session->buffer_frames =
        bell_max32(session->buffer_frames, least_buffer_frames(client, gate->client.rate));
    cubeb_target target = {.device = info->id,
                           .format = {.rate = mix->nSamplesPerSec, .channel_count = mix->nChannels},
                           .layout = mask_of(mix),
                           .latency_frames = session->buffer_frames,
                           .must_stay = true};
    name_speakers(&target.format, target.layout);
    const bell_result started = bell_cubeb_connect(&session->link, "wasapi")
                                    ? bell_cubeb_start(&session->link, &target, gate, error)
                                    : bell_fail_unopened(error, kind, "WASAPI");
    if (started == BELL_OK)
        return BELL_OK;
    // cubeb does not say why it failed, so Windows is asked for a like stream.
    result = IAudioClient_Initialize(client, AUDCLNT_SHAREMODE_SHARED, 0, 0, 0, mix, NULL);
    return FAILED(result) ? explain(result, kind, info->name, error) : started;
}

static HRESULT activate(device_session *session, const char *id, bell_device_info *info,
                        IAudioClient **client) {
    IMMDevice *device;
    HRESULT result = bell_endpoints_find(session->endpoints, id, info, &device);
    if (FAILED(result))
        return result;
    result = IMMDevice_Activate(device, &IID_IAudioClient, CLSCTX_INPROC_SERVER, NULL, (void **)client);
    IMMDevice_Release(device);
    return result;
}

static bell_result start(device_session *session, const char *id, uint32_t latency_frames, device_gate *gate,
                         bell_error *error) {
    session->buffer_frames = latency_frames;
    bell_device_info info = {0};
    IAudioClient *client;
    HRESULT result = activate(session, id, &info, &client);
    if (FAILED(result))
        return explain(result, gate->client.kind, info.name, error);
    WAVEFORMATEX *mix = NULL;
    result = IAudioClient_GetMixFormat(client, &mix);
    const bell_result started = SUCCEEDED(result) ? start_on(session, &info, client, mix, gate, error)
                                                  : explain(result, gate->client.kind, info.name, error);
    CoTaskMemFree(mix);
    IAudioClient_Release(client);
    return started;
}

// The latency that WASAPI states leaves out the buffer. That may be longer than was asked for, and the first
// callback fills it all.
static uint32_t measure_latency(device_session *session) {
    const cubeb_link *link = &session->link;
    if (link->gate->client.kind == BELL_DEVICE_INPUT)
        return 0;
    const uint32_t filled = bell_frames_at(link->largest_callback, link->rate, link->gate->client.rate);
    return bell_max32(bell_max32(session->buffer_frames, filled), bell_cubeb_unplayed_frames(link));
}

static void disconnect(device_session *session) {
    bell_cubeb_disconnect(&session->link);
    bell_endpoints_close(session->endpoints);
    free(session);
    CoUninitialize();
}

const device_backend bell_cubeb_backend = {connect_session, list, start, measure_latency, disconnect, NULL};

#endif

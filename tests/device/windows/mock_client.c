// The mock's streams. Each period a thread takes from an output's buffer or adds to an input's.
#include "mock_wasapi.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// COM gives each method more than a mock needs.
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

#define TICKS_PER_SECOND 10000000

typedef struct mock_client {
    IAudioClient client;
    IAudioRenderClient render;
    IAudioCaptureClient capture;
    IAudioClock clock;
    mock_endpoint *endpoint;
    mock_format format;
    uint32_t generation, period_frames, buffer_frames;
    float *buffer;
    HANDLE event, thread;
    atomic_bool is_running;
    _Atomic uint64_t device_frames, client_frames; ///< That each side has played, heard, written or read.
} mock_client;

static HRESULT health(const mock_client *self) {
    AcquireSRWLockExclusive(&mock_lock);
    const HRESULT result = self->generation == self->endpoint->generation ? S_OK : self->endpoint->failure;
    ReleaseSRWLockExclusive(&mock_lock);
    return result;
}

WAVEFORMATEXTENSIBLE *mock_describe_format(mock_endpoint *endpoint) {
    AcquireSRWLockExclusive(&mock_lock);
    const mock_format format = endpoint->format;
    ReleaseSRWLockExclusive(&mock_lock);
    const WORD frame_bytes = (WORD)(format.channel_count * sizeof(float));
    WAVEFORMATEXTENSIBLE *wave = CoTaskMemAlloc(sizeof *wave);
    *wave = (WAVEFORMATEXTENSIBLE){
        {WAVE_FORMAT_EXTENSIBLE, (WORD)format.channel_count, format.rate, format.rate * frame_bytes,
         frame_bytes, 32, sizeof *wave - sizeof wave->Format},
        {32},
        format.mask,
        {WAVE_FORMAT_IEEE_FLOAT, 0, 0x10, {0x80, 0, 0, 0xAA, 0, 0x38, 0x9B, 0x71}}};
    return wave;
}

static HRESULT get_mix_format(IAudioClient *client, WAVEFORMATEX **format) {
    *format = &mock_describe_format(((mock_client *)client)->endpoint)->Format;
    return S_OK;
}

static bool is_mix_format(const mock_client *self, const WAVEFORMATEX *format) {
    return format->nSamplesPerSec == self->format.rate && format->nChannels == self->format.channel_count &&
           format->wBitsPerSample == 32;
}

static HRESULT is_supported(IAudioClient *client, AUDCLNT_SHAREMODE mode, const WAVEFORMATEX *format,
                            WAVEFORMATEX **closest) {
    const mock_client *self = (mock_client *)client;
    *closest = NULL;
    if (is_mix_format(self, format) && !self->endpoint->offers_plain_format)
        return S_OK;
    get_mix_format(client, closest);
    if (self->endpoint->offers_plain_format)
        (*closest)->wFormatTag = WAVE_FORMAT_IEEE_FLOAT;
    return S_FALSE;
}

static HRESULT get_period(IAudioClient *client, REFERENCE_TIME *usual, REFERENCE_TIME *least) {
    *usual = TICKS_PER_SECOND / MOCK_PERIODS_PER_SECOND;
    if (least)
        *least = *usual;
    return S_OK;
}

static HRESULT initialize(IAudioClient *client, AUDCLNT_SHAREMODE mode, DWORD flags, REFERENCE_TIME duration,
                          REFERENCE_TIME period, const WAVEFORMATEX *format, LPCGUID session) {
    mock_client *self = (mock_client *)client;
    if (mode != AUDCLNT_SHAREMODE_SHARED || !is_mix_format(self, format))
        return AUDCLNT_E_UNSUPPORTED_FORMAT;
    self->period_frames = self->format.rate / MOCK_PERIODS_PER_SECOND;
    self->buffer_frames = (uint32_t)fmax((double)duration * self->format.rate / TICKS_PER_SECOND,
                                         fmax(self->endpoint->least_buffer_frames, self->period_frames));
    self->buffer = malloc(self->buffer_frames * self->format.channel_count * sizeof(float));
    return self->endpoint->initialization_result;
}

static HRESULT get_buffer_size(IAudioClient *client, UINT32 *frame_count) {
    *frame_count = ((mock_client *)client)->buffer_frames;
    return S_OK;
}

static HRESULT get_stream_latency(IAudioClient *client, REFERENCE_TIME *latency) {
    return get_period(client, latency, NULL);
}

static HRESULT get_padding(IAudioClient *client, UINT32 *frame_count) {
    const mock_client *self = (mock_client *)client;
    *frame_count = (UINT32)(self->client_frames - self->device_frames);
    return health(self);
}

static HRESULT set_event(IAudioClient *client, HANDLE event) {
    ((mock_client *)client)->event = event;
    return S_OK;
}

static DWORD WINAPI run_device(void *user) {
    mock_client *self = user;
    SetEvent(self->event);
    Sleep(self->endpoint->waking_milliseconds);
    for (; self->is_running && SUCCEEDED(health(self)); Sleep(1000 / MOCK_PERIODS_PER_SECOND)) {
        if (self->endpoint->flow == eCapture ||
            self->client_frames >= self->device_frames + self->period_frames)
            self->device_frames += self->period_frames;
        SetEvent(self->event);
    }
    return 0;
}

static HRESULT start(IAudioClient *client) {
    mock_client *self = (mock_client *)client;
    AcquireSRWLockExclusive(&mock_lock);
    self->endpoint->frame_count = 0;
    ReleaseSRWLockExclusive(&mock_lock);
    self->endpoint->stream_count++;
    self->endpoint->running_count++;
    self->is_running = true;
    self->thread = CreateThread(NULL, 0, run_device, self, 0, NULL);
    return S_OK;
}

static HRESULT stop(IAudioClient *client) {
    mock_client *self = (mock_client *)client;
    if (!atomic_exchange(&self->is_running, false))
        return S_FALSE;
    WaitForSingleObject(self->thread, INFINITE);
    CloseHandle(self->thread);
    self->endpoint->running_count--;
    return health(self);
}

static HRESULT get_service(IAudioClient *client, REFIID id, void **service) {
    mock_client *self = (mock_client *)client;
    *service = IsEqualIID(id, &IID_IAudioRenderClient)    ? (void *)&self->render
               : IsEqualIID(id, &IID_IAudioCaptureClient) ? (void *)&self->capture
               : IsEqualIID(id, &IID_IAudioClock)         ? (void *)&self->clock
                                                          : NULL;
    return *service ? S_OK : E_NOINTERFACE;
}

// Its services must be released first, as cubeb does.
static ULONG release(IAudioClient *client) {
    stop(client);
    free(((mock_client *)client)->buffer);
    free(client);
    return 0;
}

static HRESULT get_room(IAudioRenderClient *render, UINT32 frame_count, BYTE **bytes) {
    const mock_client *self = CONTAINING_RECORD(render, mock_client, render);
    *bytes = (BYTE *)self->buffer;
    return health(self);
}

static HRESULT commit(IAudioRenderClient *render, UINT32 frame_count, DWORD flags) {
    mock_client *self = CONTAINING_RECORD(render, mock_client, render);
    mock_endpoint *endpoint = self->endpoint;
    const size_t width = self->format.channel_count;
    AcquireSRWLockExclusive(&mock_lock);
    if (self->generation == endpoint->generation &&
        (endpoint->frame_count + frame_count) * width <= MOCK_KEPT_SAMPLES) {
        memcpy(endpoint->samples + endpoint->frame_count * width, self->buffer,
               frame_count * width * sizeof(float));
        endpoint->frame_count += frame_count;
    }
    ReleaseSRWLockExclusive(&mock_lock);
    self->client_frames += frame_count;
    return health(self);
}

static HRESULT get_packet_size(IAudioCaptureClient *capture, UINT32 *frame_count) {
    const mock_client *self = CONTAINING_RECORD(capture, mock_client, capture);
    *frame_count = self->device_frames > self->client_frames ? self->period_frames : 0;
    return health(self);
}

static HRESULT get_packet(IAudioCaptureClient *capture, BYTE **bytes, UINT32 *frame_count, DWORD *flags,
                          UINT64 *position, UINT64 *time) {
    const mock_client *self = CONTAINING_RECORD(capture, mock_client, capture);
    for (uint32_t i = 0; i < self->period_frames * self->format.channel_count; i++) {
        const uint64_t frame = self->client_frames + i / self->format.channel_count;
        self->buffer[i] = (float)(0.5 * sin(6.283185307179586 * 1000 * (double)frame / self->format.rate));
    }
    *bytes = (BYTE *)self->buffer;
    *frame_count = self->period_frames;
    *flags = 0;
    *position = *time = 0;
    return health(self);
}

static HRESULT drop_packet(IAudioCaptureClient *capture, UINT32 frame_count) {
    CONTAINING_RECORD(capture, mock_client, capture)->client_frames += frame_count;
    return S_OK;
}

static HRESULT get_frequency(IAudioClock *clock, UINT64 *frequency) {
    *frequency = CONTAINING_RECORD(clock, mock_client, clock)->format.rate;
    return S_OK;
}

static HRESULT get_position(IAudioClock *clock, UINT64 *position, UINT64 *time) {
    const mock_client *self = CONTAINING_RECORD(clock, mock_client, clock);
    *position =
        (UINT64)fmax(0, (double)self->device_frames - MOCK_DEVICE_DELAY_PERIODS * self->period_frames);
    return health(self);
}

LASTS_FOR_EVER(IAudioRenderClient)
LASTS_FOR_EVER(IAudioCaptureClient)
LASTS_FOR_EVER(IAudioClock)

IAudioClient *mock_client_create(mock_endpoint *endpoint) {
    static const IAudioClientVtbl client = {.Release = release,
                                            .Initialize = initialize,
                                            .GetBufferSize = get_buffer_size,
                                            .GetStreamLatency = get_stream_latency,
                                            .GetCurrentPadding = get_padding,
                                            .IsFormatSupported = is_supported,
                                            .GetMixFormat = get_mix_format,
                                            .GetDevicePeriod = get_period,
                                            .Start = start,
                                            .Stop = stop,
                                            .SetEventHandle = set_event,
                                            .GetService = get_service};
    static const IAudioRenderClientVtbl render = {
        .Release = keep_IAudioRenderClient, .GetBuffer = get_room, .ReleaseBuffer = commit};
    static const IAudioCaptureClientVtbl capture = {.Release = keep_IAudioCaptureClient,
                                                    .GetBuffer = get_packet,
                                                    .ReleaseBuffer = drop_packet,
                                                    .GetNextPacketSize = get_packet_size};
    static const IAudioClockVtbl clock = {
        .Release = keep_IAudioClock, .GetFrequency = get_frequency, .GetPosition = get_position};
    mock_client *self = malloc(sizeof *self);
    AcquireSRWLockExclusive(&mock_lock);
    *self = (mock_client){.client = {&client},
                          .render = {&render},
                          .capture = {&capture},
                          .clock = {&clock},
                          .endpoint = endpoint,
                          .format = endpoint->format,
                          .generation = endpoint->generation};
    ReleaseSRWLockExclusive(&mock_lock);
    return &self->client;
}

// NOLINTEND(misc-unused-parameters)

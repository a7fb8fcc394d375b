// Endpoints that stand in for Windows' own, behind the real COM and under the real cubeb. They do what Wine's
// cannot: come and go, change their format, and refuse or fail as Windows documents.
#ifndef TEST_DEVICE_WINDOWS_MOCK_WASAPI_H
#define TEST_DEVICE_WINDOWS_MOCK_WASAPI_H

#define CONST_VTABLE
#include <windows.h>

#include <audioclient.h>
#include <mmdeviceapi.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/// Defines keep_TYPE, which serves as AddRef and Release.
#define LASTS_FOR_EVER(type)                                                                                 \
    static ULONG keep_##type(struct type *self) {                                                            \
        return 1;                                                                                            \
    }

typedef struct mock_format {
    uint32_t rate, channel_count, mask;
} mock_format;

/// An output keeps the start of its newest stream. An input hears 1000 Hz at a level of 0.5.
typedef struct mock_endpoint {
    IMMDevice device;
    IMMEndpoint endpoint;
    IPropertyStore properties;
    const wchar_t *id, *name;
    EDataFlow flow;
    mock_format format;

    // A test may set these.
    _Atomic HRESULT activation_result, initialization_result;
    atomic_uint least_buffer_frames;
    atomic_uint waking_milliseconds; ///< Between a stream's first event and its first sound.
    atomic_bool offers_plain_format; ///< It answers IsFormatSupported with one that has no mask.

    atomic_bool is_active;
    atomic_uint activation_count, stream_count, running_count;
    // Guarded by mock_lock.
    uint32_t generation; ///< A stream from an earlier one gets `failure`, and no more events.
    HRESULT failure;
    uint32_t frame_count;
    float *samples;
} mock_endpoint;

enum {
    MOCK_KEPT_SAMPLES = 1 << 22,
    MOCK_PERIODS_PER_SECOND = 100,
    MOCK_DEVICE_DELAY_PERIODS = 3 ///< Between an output's buffer and its speakers.
};

extern SRWLOCK mock_lock;

/// How many times the endpoints have been enumerated, and how many listeners there are.
extern atomic_uint mock_enumeration_count, mock_listener_count;

/// cmocka fixtures. Between them, the process finds only the endpoints that are plugged in here.
int mock_wasapi_setup(void **state);
int mock_wasapi_teardown(void **state);

// Each of these notifies the listeners as Windows would.
mock_endpoint *mock_add(EDataFlow flow, const wchar_t *name, mock_format format);
void mock_set_plugged(mock_endpoint *endpoint, bool is_plugged);
/// While it is unplugged, the first that is plugged in stands in for it.
void mock_set_default(mock_endpoint *endpoint, ERole role);
void mock_set_format(mock_endpoint *endpoint, mock_format format);
/// Tells of a change in a property that does not concern a game.
void mock_touch(mock_endpoint *endpoint);

/// Fails its present streams, and notifies nobody.
void mock_break_streams(mock_endpoint *endpoint, HRESULT failure);

/// For mock_wasapi.c, from mock_client.c.
IAudioClient *mock_client_create(mock_endpoint *endpoint);
WAVEFORMATEXTENSIBLE *mock_describe_format(mock_endpoint *endpoint);

#endif

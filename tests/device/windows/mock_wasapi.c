// The mock's enumerator and endpoints. Only the methods that are called are there, and only a collection is
// ever freed.
#define CONST_VTABLE
#include <windows.h>

#include <initguid.h>

#include "mock_wasapi.h"

#include <functiondiscoverykeys_devpkey.h>
#include <stdlib.h>
#include <wchar.h>

// COM gives each method more than a mock needs.
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

enum {
    MAX_ENDPOINTS = 4,
    MAX_LISTENERS = 8
};

SRWLOCK mock_lock = SRWLOCK_INIT;
atomic_uint mock_enumeration_count, mock_listener_count;

static mock_endpoint endpoints[MAX_ENDPOINTS];
static atomic_uint endpoint_count;
static mock_endpoint *_Atomic defaults[2][ERole_enum_count];
static IMMNotificationClient *listeners[MAX_LISTENERS];
static DWORD registration;

LASTS_FOR_EVER(IPropertyStore)
LASTS_FOR_EVER(IMMEndpoint)
LASTS_FOR_EVER(IMMDevice)
LASTS_FOR_EVER(IMMDeviceEnumerator)
LASTS_FOR_EVER(IClassFactory)

#define NOTIFY(method, ...)                                                                                  \
    do {                                                                                                     \
        AcquireSRWLockExclusive(&mock_lock);                                                                 \
        for (uint32_t i = 0; i < mock_listener_count; i++)                                                   \
            listeners[i]->lpVtbl->method(listeners[i], __VA_ARGS__);                                         \
        ReleaseSRWLockExclusive(&mock_lock);                                                                 \
    } while (0)

static wchar_t *copy_text(const wchar_t *text) {
    const size_t byte_count = (wcslen(text) + 1) * sizeof *text;
    return memcpy(CoTaskMemAlloc(byte_count), text, byte_count);
}

static HRESULT get_value(IPropertyStore *self, REFPROPERTYKEY key, PROPVARIANT *value) {
    mock_endpoint *endpoint = CONTAINING_RECORD(self, mock_endpoint, properties);
    *value = (PROPVARIANT){0};
    if (memcmp(key, &PKEY_Device_FriendlyName, sizeof *key) == 0) {
        value->vt = VT_LPWSTR;
        value->pwszVal = copy_text(endpoint->name);
    } else if (memcmp(key, &PKEY_AudioEngine_DeviceFormat, sizeof *key) == 0) {
        value->vt = VT_BLOB;
        value->blob = (BLOB){sizeof(WAVEFORMATEXTENSIBLE), (BYTE *)mock_describe_format(endpoint)};
    }
    return S_OK;
}

static HRESULT get_flow(IMMEndpoint *self, EDataFlow *flow) {
    *flow = CONTAINING_RECORD(self, mock_endpoint, endpoint)->flow;
    return S_OK;
}

static HRESULT query_device(IMMDevice *self, REFIID id, void **object) {
    *object = IsEqualIID(id, &IID_IMMEndpoint) ? &((mock_endpoint *)self)->endpoint : NULL;
    return *object ? S_OK : E_NOINTERFACE;
}

static HRESULT activate(IMMDevice *self, REFIID id, DWORD context, PROPVARIANT *settings, void **object) {
    mock_endpoint *endpoint = (mock_endpoint *)self;
    endpoint->activation_count++;
    const HRESULT result = !IsEqualIID(id, &IID_IAudioClient) ? E_NOINTERFACE
                           : endpoint->is_active              ? endpoint->activation_result
                                                              : AUDCLNT_E_DEVICE_INVALIDATED;
    *object = SUCCEEDED(result) ? mock_client_create(endpoint) : NULL;
    return result;
}

static HRESULT open_properties(IMMDevice *self, DWORD access, IPropertyStore **properties) {
    *properties = &((mock_endpoint *)self)->properties;
    return S_OK;
}

static HRESULT get_id(IMMDevice *self, wchar_t **id) {
    *id = copy_text(((mock_endpoint *)self)->id);
    return S_OK;
}

static HRESULT get_state(IMMDevice *self, DWORD *state) {
    *state = ((mock_endpoint *)self)->is_active ? DEVICE_STATE_ACTIVE : DEVICE_STATE_UNPLUGGED;
    return S_OK;
}

typedef struct collection {
    IMMDeviceCollection self;
    UINT count;
    IMMDevice *devices[MAX_ENDPOINTS];
} collection;

static ULONG release_collection(IMMDeviceCollection *self) {
    free(self);
    return 0;
}

static HRESULT get_count(IMMDeviceCollection *self, UINT *count) {
    *count = ((collection *)self)->count;
    return S_OK;
}

static HRESULT get_item(IMMDeviceCollection *self, UINT index, IMMDevice **device) {
    *device = ((collection *)self)->devices[index];
    return S_OK;
}

static HRESULT enumerate(IMMDeviceEnumerator *self, EDataFlow flow, DWORD states,
                         IMMDeviceCollection **found) {
    static const IMMDeviceCollectionVtbl methods = {
        .Release = release_collection, .GetCount = get_count, .Item = get_item};
    mock_enumeration_count++;
    collection *made = malloc(sizeof *made);
    *made = (collection){.self = {&methods}};
    for (uint32_t i = 0; i < endpoint_count; i++)
        if (endpoints[i].flow == flow && (endpoints[i].is_active || states & DEVICE_STATE_UNPLUGGED))
            made->devices[made->count++] = &endpoints[i].device;
    *found = &made->self;
    return S_OK;
}

static HRESULT get_default(IMMDeviceEnumerator *self, EDataFlow flow, ERole role, IMMDevice **device) {
    mock_endpoint *chosen = defaults[flow][role];
    *device = chosen && chosen->is_active ? &chosen->device : NULL;
    for (uint32_t i = 0; i < endpoint_count && !*device; i++)
        if (endpoints[i].flow == flow && endpoints[i].is_active)
            *device = &endpoints[i].device;
    return *device ? S_OK : HRESULT_FROM_WIN32(ERROR_NOT_FOUND);
}

static HRESULT get_device(IMMDeviceEnumerator *self, const wchar_t *id, IMMDevice **device) {
    *device = NULL;
    for (uint32_t i = 0; i < endpoint_count; i++)
        if (wcscmp(endpoints[i].id, id) == 0)
            *device = &endpoints[i].device;
    return *device ? S_OK : HRESULT_FROM_WIN32(ERROR_NOT_FOUND);
}

static HRESULT add_listener(IMMDeviceEnumerator *self, IMMNotificationClient *listener) {
    AcquireSRWLockExclusive(&mock_lock);
    listeners[mock_listener_count++] = listener;
    ReleaseSRWLockExclusive(&mock_lock);
    return S_OK;
}

static HRESULT remove_listener(IMMDeviceEnumerator *self, IMMNotificationClient *listener) {
    AcquireSRWLockExclusive(&mock_lock);
    for (uint32_t i = 0; i < mock_listener_count; i++)
        if (listeners[i] == listener)
            listeners[i] = listeners[--mock_listener_count];
    ReleaseSRWLockExclusive(&mock_lock);
    return S_OK;
}

static HRESULT create_enumerator(IClassFactory *self, IUnknown *outer, REFIID id, void **object) {
    static const IMMDeviceEnumeratorVtbl methods = {.Release = keep_IMMDeviceEnumerator,
                                                    .EnumAudioEndpoints = enumerate,
                                                    .GetDefaultAudioEndpoint = get_default,
                                                    .GetDevice = get_device,
                                                    .RegisterEndpointNotificationCallback = add_listener,
                                                    .UnregisterEndpointNotificationCallback =
                                                        remove_listener};
    static IMMDeviceEnumerator enumerator = {&methods};
    *object = &enumerator;
    return S_OK;
}

static HRESULT query_factory(IClassFactory *self, REFIID id, void **object) {
    *object = IsEqualIID(id, &IID_IUnknown) || IsEqualIID(id, &IID_IClassFactory) ? self : NULL;
    return *object ? S_OK : E_NOINTERFACE;
}

// A class that is registered in the multithreaded apartment comes before the registry's, for all its threads.
int mock_wasapi_setup(void **state) {
    static const IClassFactoryVtbl methods = {query_factory, keep_IClassFactory, keep_IClassFactory,
                                              create_enumerator, NULL};
    static IClassFactory factory = {&methods};
    return FAILED(CoInitializeEx(NULL, COINIT_MULTITHREADED)) ||
           FAILED(CoRegisterClassObject(&CLSID_MMDeviceEnumerator, (IUnknown *)&factory, CLSCTX_INPROC_SERVER,
                                        REGCLS_MULTIPLEUSE, &registration));
}

int mock_wasapi_teardown(void **state) {
    CoRevokeClassObject(registration);
    CoUninitialize();
    for (; endpoint_count; endpoint_count--)
        free(endpoints[endpoint_count - 1].samples);
    memset(defaults, 0, sizeof defaults);
    return 0;
}

mock_endpoint *mock_add(EDataFlow flow, const wchar_t *name, mock_format format) {
    static const wchar_t *const ids[MAX_ENDPOINTS] = {L"{0}.{a}", L"{0}.{b}", L"{0}.{c}", L"{0}.{d}"};
    static const IMMDeviceVtbl device = {query_device,    keep_IMMDevice, keep_IMMDevice, activate,
                                         open_properties, get_id,         get_state};
    static const IMMEndpointVtbl endpoint = {.Release = keep_IMMEndpoint, .GetDataFlow = get_flow};
    static const IPropertyStoreVtbl properties = {.Release = keep_IPropertyStore, .GetValue = get_value};
    mock_endpoint *added = &endpoints[endpoint_count];
    *added = (mock_endpoint){.device = {&device},
                             .endpoint = {&endpoint},
                             .properties = {&properties},
                             .id = ids[endpoint_count],
                             .name = name,
                             .flow = flow,
                             .format = format,
                             .is_active = true,
                             .samples = malloc(MOCK_KEPT_SAMPLES * sizeof(float))};
    endpoint_count++;
    NOTIFY(OnDeviceAdded, added->id);
    return added;
}

void mock_break_streams(mock_endpoint *endpoint, HRESULT failure) {
    AcquireSRWLockExclusive(&mock_lock);
    endpoint->generation++;
    endpoint->failure = failure;
    endpoint->frame_count = 0;
    ReleaseSRWLockExclusive(&mock_lock);
}

void mock_set_plugged(mock_endpoint *endpoint, bool is_plugged) {
    endpoint->is_active = is_plugged;
    mock_break_streams(endpoint, AUDCLNT_E_DEVICE_INVALIDATED);
    NOTIFY(OnDeviceStateChanged, endpoint->id, is_plugged ? DEVICE_STATE_ACTIVE : DEVICE_STATE_UNPLUGGED);
}

void mock_set_default(mock_endpoint *endpoint, ERole role) {
    defaults[endpoint->flow][role] = endpoint;
    NOTIFY(OnDefaultDeviceChanged, endpoint->flow, role, endpoint->id);
}

void mock_set_format(mock_endpoint *endpoint, mock_format format) {
    AcquireSRWLockExclusive(&mock_lock);
    endpoint->format = format;
    ReleaseSRWLockExclusive(&mock_lock);
    mock_break_streams(endpoint, AUDCLNT_E_DEVICE_INVALIDATED);
    NOTIFY(OnPropertyValueChanged, endpoint->id, PKEY_AudioEngine_DeviceFormat);
}

void mock_touch(mock_endpoint *endpoint) {
    NOTIFY(OnPropertyValueChanged, endpoint->id, PKEY_AudioEndpoint_Disable_SysFx);
}

// NOLINTEND(misc-unused-parameters)

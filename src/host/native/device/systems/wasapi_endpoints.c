// Lists Windows' endpoints from their properties alone, and again when it is told of a change.
#include "host/native/device/systems/systems.h"

#if BELL_WITH_DEVICE && defined _WIN32

#include "host/native/device/systems/wasapi_endpoints.h"

#include <functiondiscoverykeys_devpkey.h>
#include <mmreg.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_ID = sizeof(bell_device_info){0}.id,
    MAX_NAME = sizeof(bell_device_info){0}.name
};

/// A COM object, since Windows notifies it. Windows may keep it for a moment after it is closed.
struct wasapi_endpoints {
    IMMNotificationClient listener;
    atomic_uint reference_count;
    atomic_bool is_stale; ///< Set by the listener, on a thread of Windows'.
    bool is_listening;
    IMMDeviceEnumerator *enumerator;

    // The last list.
    bell_device_kind kind;
    bell_device_info *devices;
    uint32_t count;
};

static ULONG STDMETHODCALLTYPE add_reference(IMMNotificationClient *listener) {
    return ++((wasapi_endpoints *)listener)->reference_count;
}

static ULONG STDMETHODCALLTYPE release(IMMNotificationClient *listener) {
    const ULONG count = --((wasapi_endpoints *)listener)->reference_count;
    if (!count)
        free(listener);
    return count;
}

static HRESULT STDMETHODCALLTYPE query(IMMNotificationClient *listener, REFIID id, void **object) {
    *object = IsEqualIID(id, &IID_IUnknown) || IsEqualIID(id, &IID_IMMNotificationClient) ? listener : NULL;
    if (!*object)
        return E_NOINTERFACE;
    add_reference(listener);
    return S_OK;
}

static HRESULT STDMETHODCALLTYPE note_change(IMMNotificationClient *listener, LPCWSTR id) {
    (void)id;
    ((wasapi_endpoints *)listener)->is_stale = true;
    return S_OK;
}

static HRESULT STDMETHODCALLTYPE note_state(IMMNotificationClient *listener, LPCWSTR id, DWORD state) {
    (void)state;
    return note_change(listener, id);
}

static HRESULT STDMETHODCALLTYPE note_default(IMMNotificationClient *listener, EDataFlow flow, ERole role,
                                              LPCWSTR id) {
    (void)flow, (void)role;
    return note_change(listener, id);
}

// Drivers change other properties all the time, such as with the volume.
static HRESULT STDMETHODCALLTYPE note_property(IMMNotificationClient *listener, LPCWSTR id, PROPERTYKEY key) {
    const bool is_listed = IsEqualGUID(&key.fmtid, &PKEY_AudioEngine_DeviceFormat.fmtid) ||
                           IsEqualGUID(&key.fmtid, &PKEY_Device_FriendlyName.fmtid);
    return is_listed ? note_change(listener, id) : S_OK;
}

HRESULT bell_endpoints_open(wasapi_endpoints **endpoints) {
    static const IMMNotificationClientVtbl methods = {.QueryInterface = query,
                                                      .AddRef = add_reference,
                                                      .Release = release,
                                                      .OnDeviceStateChanged = note_state,
                                                      .OnDeviceAdded = note_change,
                                                      .OnDeviceRemoved = note_change,
                                                      .OnDefaultDeviceChanged = note_default,
                                                      .OnPropertyValueChanged = note_property};
    wasapi_endpoints *made = malloc(sizeof *made);
    if (!made)
        return E_OUTOFMEMORY;
    *made = (wasapi_endpoints){.listener = {&methods}, .reference_count = 1, .is_stale = true};
    const HRESULT result = CoCreateInstance(&CLSID_MMDeviceEnumerator, NULL, CLSCTX_INPROC_SERVER,
                                            &IID_IMMDeviceEnumerator, (void **)&made->enumerator);
    if (FAILED(result)) {
        free(made);
        return result;
    }
    made->is_listening = SUCCEEDED(
        IMMDeviceEnumerator_RegisterEndpointNotificationCallback(made->enumerator, &made->listener));
    *endpoints = made;
    return S_OK;
}

static bool get_id(IMMDevice *device, char id[MAX_ID]) {
    wchar_t *wide;
    if (FAILED(IMMDevice_GetId(device, &wide)))
        return false;
    const bool fits = WideCharToMultiByte(CP_UTF8, 0, wide, -1, id, MAX_ID, NULL, NULL) > 0;
    CoTaskMemFree(wide);
    return fits;
}

static void read_name(IPropertyStore *properties, const char *id, bell_device_info *info) {
    PROPVARIANT value = {0};
    char name[3 * MAX_NAME + 1] = ""; // A UTF-16 unit takes at most three bytes.
    if (SUCCEEDED(IPropertyStore_GetValue(properties, &PKEY_Device_FriendlyName, &value)) &&
        value.vt == VT_LPWSTR)
        WideCharToMultiByte(CP_UTF8, 0, value.pwszVal, (int)wcsnlen(value.pwszVal, MAX_NAME), name,
                            sizeof name - 1, NULL, NULL);
    PropVariantClear(&value);
    bell_device_set_names(info, id, name[0] ? name : NULL);
}

static void read_format(IPropertyStore *properties, bell_device_info *info) {
    PROPVARIANT value = {0};
    if (SUCCEEDED(IPropertyStore_GetValue(properties, &PKEY_AudioEngine_DeviceFormat, &value)) &&
        value.vt == VT_BLOB && value.blob.cbSize >= sizeof(WAVEFORMAT)) {
        const WAVEFORMAT *format = (const WAVEFORMAT *)value.blob.pBlobData;
        info->sample_rate = format->nSamplesPerSec;
        info->channel_count = format->nChannels;
    }
    PropVariantClear(&value);
}

static bool describe(IMMDevice *device, const char *default_id, bell_device_info *info) {
    char id[MAX_ID];
    IPropertyStore *properties;
    if (!get_id(device, id) || FAILED(IMMDevice_OpenPropertyStore(device, STGM_READ, &properties)))
        return false;
    *info = (bell_device_info){.size = sizeof *info, .is_default = strcmp(id, default_id) == 0};
    read_name(properties, id, info);
    read_format(properties, info);
    IPropertyStore_Release(properties);
    return true;
}

// The console's role is that of games. Windows turns down all other sound while the one for calls is in use.
static void get_default_id(IMMDeviceEnumerator *enumerator, EDataFlow flow, char id[MAX_ID]) {
    IMMDevice *device;
    id[0] = 0;
    if (FAILED(IMMDeviceEnumerator_GetDefaultAudioEndpoint(enumerator, flow, eConsole, &device)))
        return;
    if (!get_id(device, id))
        id[0] = 0;
    IMMDevice_Release(device);
}

// Returns false if the list is not whole.
static bool read_list(wasapi_endpoints *endpoints) {
    const EDataFlow flow = endpoints->kind == BELL_DEVICE_INPUT ? eCapture : eRender;
    endpoints->count = 0;
    IMMDeviceCollection *collection;
    if (FAILED(IMMDeviceEnumerator_EnumAudioEndpoints(endpoints->enumerator, flow, DEVICE_STATE_ACTIVE,
                                                      &collection)))
        return false;
    char default_id[MAX_ID];
    get_default_id(endpoints->enumerator, flow, default_id);
    UINT count = 0;
    IMMDeviceCollection_GetCount(collection, &count);
    free(endpoints->devices);
    endpoints->devices = count ? calloc(count, sizeof *endpoints->devices) : NULL;
    for (UINT i = 0; endpoints->devices && i < count; i++) {
        IMMDevice *device;
        if (FAILED(IMMDeviceCollection_Item(collection, i, &device)))
            continue;
        endpoints->count += describe(device, default_id, &endpoints->devices[endpoints->count]);
        IMMDevice_Release(device);
    }
    IMMDeviceCollection_Release(collection);
    return endpoints->count == count;
}

void bell_endpoints_list(wasapi_endpoints *endpoints, bell_device_kind kind, bell_device_visitor *visit,
                         void *user) {
    if (atomic_exchange(&endpoints->is_stale, false) || !endpoints->is_listening || kind != endpoints->kind) {
        endpoints->kind = kind;
        if (!read_list(endpoints))
            endpoints->is_stale = true;
    }
    for (uint32_t i = 0; i < endpoints->count; i++)
        visit(&endpoints->devices[i], user);
}

HRESULT bell_endpoints_find(wasapi_endpoints *endpoints, const char *id, bell_device_info *info,
                            IMMDevice **device) {
    for (uint32_t i = 0; i < endpoints->count; i++) {
        *info = endpoints->devices[i];
        wchar_t wide[MAX_ID];
        if ((id ? strcmp(info->id, id) == 0 : info->is_default) &&
            MultiByteToWideChar(CP_UTF8, 0, info->id, -1, wide, MAX_ID))
            return IMMDeviceEnumerator_GetDevice(endpoints->enumerator, wide, device);
    }
    return HRESULT_FROM_WIN32(ERROR_NOT_FOUND);
}

// Windows takes no reference to a listener, so one that it would not let go of must be left to it.
void bell_endpoints_close(wasapi_endpoints *endpoints) {
    const bool is_held =
        endpoints->is_listening && FAILED(IMMDeviceEnumerator_UnregisterEndpointNotificationCallback(
                                       endpoints->enumerator, &endpoints->listener));
    IMMDeviceEnumerator_Release(endpoints->enumerator);
    free(endpoints->devices);
    if (!is_held)
        release(&endpoints->listener);
}

#endif

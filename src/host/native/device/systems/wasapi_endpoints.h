// Windows' audio endpoints, as its MMDevice API tells of them. cubeb can list them too, but it activates
// every one to do so, even those that are unplugged, and it does not say when the default changes.
//
// Threads: all of these need multithreaded COM on the caller's.
#ifndef BELL_HOST_NATIVE_DEVICE_SYSTEMS_WASAPI_ENDPOINTS_H
#define BELL_HOST_NATIVE_DEVICE_SYSTEMS_WASAPI_ENDPOINTS_H

#include "host/native/device/systems/systems.h"

#define COBJMACROS
#define CONST_VTABLE
#include <windows.h>

#include <initguid.h> // The headers after it define their GUIDs, which not every SDK has in a library.

#include <mmdeviceapi.h>

typedef struct wasapi_endpoints wasapi_endpoints;

/// Begins to watch them.
HRESULT bell_endpoints_open(wasapi_endpoints **endpoints);

/// Visits the active ones. It answers from memory until Windows reports a change.
void bell_endpoints_list(wasapi_endpoints *endpoints, bell_device_kind kind, bell_device_visitor *visit,
                         void *user);

/// Copies into `info` what was last listed of the one with this id, or with NULL of the default, and gets its
/// device, which the caller releases.
HRESULT bell_endpoints_find(wasapi_endpoints *endpoints, const char *id, bell_device_info *info,
                            IMMDevice **device);

void bell_endpoints_close(wasapi_endpoints *endpoints);

#endif

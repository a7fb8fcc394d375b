// A native engine: the two halves, the link between them, and the device.
#ifndef BELL_HOST_HOST_H
#define BELL_HOST_HOST_H

#ifdef __wasm__
#include "host/wasm/host.h"
#else

#include "control/engine.h"
#include "host/common/url.h"
#include "host/native/device/output.h"
#include "host/native/link.h"
#include "host/native/load_meter.h"
#include "host/native/sample_ring.h"
#include "host/native/workers.h"

typedef struct engine_host {
    thread_link link;
    mixer *mix;
    bell_output output; ///< Like `channel_count`, it never changes, so the audio thread may read it.
    uint32_t channel_count;
    bell_file_system files;
    worker_pool workers;
    http_transport *http; ///< NULL until bell_enable_http.
    const device_backend *backend;
    device_output device;
    load_meter meter;
    sample_ring *_Atomic played; ///< The output in mono, to cancel its echo. NULL until a microphone opens.
    struct capture_recorder *capture; ///< The newest, or NULL.
    void (*close_capture)(struct capture_recorder *capture);
    bool may_outlive_game; ///< It reads with none of the game's functions.
    bool must_close, is_closing;
} engine_host;

#endif
#endif

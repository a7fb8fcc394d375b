// The host is the platform's part of an engine: it owns the mixer, the threads and the device, and carries
// packets and reports between control and render. This is the native one, in which emscripten/ can stand in
// for the threads and the device. wasm/host.h has the npm package's.
#ifndef BELL_HOST_HOST_H
#define BELL_HOST_HOST_H

#ifdef BELL_NPM_MODULE
#include "host/wasm/host.h"
#else

#include "control/engine.h"
#include "host/common/url.h"
#include "host/native/device/output.h"
#include "host/native/freeze.h"
#include "host/native/link.h"
#include "host/native/load_meter.h"
#include "host/native/sample_ring.h"

#ifdef __EMSCRIPTEN__
#include "host/emscripten/workers.h"
#else
#include "host/native/workers.h"
#endif

typedef struct engine_host {
    thread_link link;
    mixer *mix;
    bell_output output; ///< Like `channel_count`, it never changes, so the audio thread may read it.
    uint32_t channel_count;
    bell_file_system files; ///< Any thread may call it.
    worker_pool workers;
    http_transport *http; ///< NULL until bell_enable_http.
    const device_backend *backend;
    device_history list_history; ///< Of bell_list_devices.
    device_output device;
    load_meter meter;
    freeze_watch freeze;
    sample_ring *_Atomic played; ///< The output in mono, to cancel its echo. NULL until a microphone opens.
    struct capture_recorder *capture; ///< The newest, or NULL.
    void (*close_capture)(struct capture_recorder *capture);
    /// The engine uses neither the game's allocator nor its file system, so a read that hangs can be left
    /// running when it closes.
    bool may_outlive_game;
    bool must_close, is_closing;
    uint64_t process_id; ///< That has its threads, open files and connections. 0 while it has had none.
} engine_host;

/// Only Emscripten's host defines it. Fails if this thread's stack is too small for the decoders.
bell_result bell_host_check_stack(bell_error *error);

/// Call it before the engine gets a thread, or anything else that a forked child could not go on with.
static inline void bell_host_claim(engine_host *host) {
    if (!host->process_id)
        host->process_id = bell_process_id();
}

#endif
#endif

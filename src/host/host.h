// A native engine: the two halves, the link between them, and the device.
#ifndef BELL_HOST_HOST_H
#define BELL_HOST_HOST_H

#include "control/engine.h"
#include "host/device.h"
#include "host/http.h"
#include "host/link.h"
#include "host/workers.h"

typedef struct engine_host {
    thread_link link;
    mixer *mix;
    bell_output output; ///< Like `channel_count`, it never changes, so the audio thread may read it.
    uint32_t channel_count;
    bell_file_system files;
    worker_pool workers;
    http_transport *http; ///< NULL until bell_enable_http.
    sound_device
        *device; ///< While it is NULL, the game's thread runs the mixer, unless the game has a callback.
    double silent_frames; ///< Game time that has yet to be mixed while there is no device.
    bool must_close, is_closing;
} engine_host;

#endif

// The host of an engine in a browser. "The page" is the JavaScript beside it, which does the work of threads,
// files and the device.
#ifndef BELL_HOST_WASM_HOST_H
#define BELL_HOST_WASM_HOST_H

#include "control/engine.h"
#include "host/common/url.h"
#include "host/wasm/control_exports.h"
#include "render/mixer.h"

typedef struct engine_host {
    bell_file_system files; ///< Unused: every path is a URL, which the page fetches.
    http_transport *http;
    http_transport transport;
    byte_span config;
    outgoing_packet outgoing;
    BELL_ARRAY(byte_span) resources;
    BELL_ARRAY(uint32_t) resource_ids;
    BELL_ARRAY(uint64_t) report;
    packet_message message;
    mixer *mix; ///< Of an offline engine, which needs no worklet. Otherwise NULL.
    BELL_ARRAY(window_reader *) readers;
    bool has_packet, must_close, is_closing;
} engine_host;

/// A transport that reads through the page.
http_transport bell_page_transport(void);

/// Runs jobs and serves readers through the page.
const clip_host *bell_page_clip_host(void);

/// Closes the readers that control has dropped, or with `closes_all` every one.
void bell_page_close_readers(bell_engine *engine, bool closes_all);

/// Fills every window that the mixer of an offline engine wants.
void bell_page_feed_readers(bell_engine *engine);

#endif

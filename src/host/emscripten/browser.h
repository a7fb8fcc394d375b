// What browser.js does for C. Nothing here waits, unless it says so.
//
// A stage is an AudioContext with one of our nodes: the mixer's, or one that listens to a microphone. It is
// named by the address of its owner, which it tells of all news from the browser's event loop.
#ifndef BELL_HOST_EMSCRIPTEN_BROWSER_H
#define BELL_HOST_EMSCRIPTEN_BROWSER_H

#include "host/emscripten/parcel.h"
#include "wire/config.h"

#include <bellcote/device.h>

/// browser.js has the same numbers.
typedef enum stage_state {
    STAGE_LOCKED,   ///< The browser holds it back until a gesture.
    STAGE_STARTING, ///< It is expected to run at any moment.
    STAGE_RUNNING,
    STAGE_FAILED,
} stage_state;

/// What can be asked of a stage as a number. browser.js has the same order, as it has for the next.
typedef enum stage_number {
    STAGE_STATE,
    STAGE_IS_READY,      ///< Its node has been made, and takes parcels.
    STAGE_SERIAL,        ///< It changes with the device.
    STAGE_CHANNEL_COUNT, ///< Of the device.
    STAGE_LATENCY_SECONDS,
    STAGE_LATE_SECONDS, ///< How far the mixer has gone since its last bulletin.
    STAGE_LOAD,
    STAGE_WORST_BLOCK_SECONDS,
    STAGE_NEWS_BYTES, ///< The size of a bulletin or of samples that have just come, or 0.
} stage_number;

typedef enum stage_text {
    STAGE_FAILURE,
    STAGE_DEVICE_ID,
    STAGE_DEVICE_NAME,
} stage_text;

/// What browser.js calls with news.
void bell_stage_tell(void *owner);

/// Opens a stage, with the worklet's script. A latency below 0 is the lowest that the browser thinks safe.
void bell_stage_open(void *owner, const void *script, size_t script_bytes, uint32_t rate,
                     double latency_seconds);

/// Gives it a mixer, made of the worklet's module.
void bell_stage_add_mixer(void *owner, const void *module, size_t module_bytes, const wire_config *config,
                          size_t config_bytes, uint32_t channel_count);

/// Gives it a microphone, in place of any that it has. An empty id is the default.
void bell_stage_listen(void *owner, const char *id, bool cancels_echo, bool suppresses_noise,
                       bool controls_gain);

/// Chooses a mixer's output, and fades it out and stops it or starts it again.
void bell_stage_steer(void *owner, const char *id, bool is_suspended);

double bell_stage_get(void *owner, stage_number which);
void bell_stage_get_text(void *owner, stage_text which, char *text, size_t capacity);

/// Copies the STAGE_NEWS_BYTES.
void bell_stage_read(void *owner, void *bytes);

/// Copies a parcel, to go with the next post.
void bell_stage_add_parcel(void *owner, parcel_kind kind, uint32_t target, double value, const void *bytes,
                           size_t byte_count);
void bell_stage_post(void *owner);

/// Fades it out and closes it. Its owner hears no more.
void bell_stage_close(void *owner);

/// Copies the id and the name of one of the devices that the browser last listed, the default first. Returns
/// false past the last.
bool bell_browser_get_device(bell_device_kind kind, uint32_t index, char *id, char *name, size_t capacity);

/// What bell_download_open gives in place of a size. browser.js has the same numbers.
enum {
    DOWNLOAD_UNDER_WAY = -1,
    DOWNLOAD_NOT_FOUND = -2,
    DOWNLOAD_FAILED = -3
};

/// Gives the size of a URL's file and holds it for `owner`, or starts to fetch it. With `waits` it stops the
/// page until the file has come. After a failure `reason` has the cause, and the next call tries again.
double bell_download_open(void *owner, const char *url, bool waits, double timeout_seconds, char *reason,
                          size_t capacity);
void bell_download_read(void *owner, double offset, void *bytes, size_t byte_count);

/// A file that was opened for streaming stays while its URL is held, and for a minute more. Any other goes
/// now.
void bell_download_close(void *owner, bool is_streamed);

/// Adds one to the holds on a URL, or takes one away.
void bell_download_hold(const char *url, bool holds);

#endif

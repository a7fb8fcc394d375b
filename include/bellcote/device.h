// Sound devices: listing them, choosing one, its latency, and suspending it.
//
// A game needs none of this to keep its sound. The engine follows the default device, and finds another by
// itself when one is lost. Every change fires BELL_EVENT_DEVICE_CHANGED. The setters return at once, and fail
// with BELL_ERROR_STATE unless the engine's output is BELL_OUTPUT_DEVICE.
#ifndef BELLCOTE_DEVICE_H
#define BELLCOTE_DEVICE_H

#include <bellcote/base.h>

typedef enum bell_device_kind {
    BELL_DEVICE_OUTPUT = 0,
    BELL_DEVICE_INPUT = 1, ///< A microphone or a line input.
} bell_device_kind;

typedef struct bell_device_info {
    uint32_t size;
    bell_bool is_default;
    /// The device's own, or 0 if unknown. The engine keeps its format, and the sound system converts.
    uint32_t sample_rate, channel_count;
    char id[256];   ///< What to choose it by, and to save in the game's settings.
    char name[256]; ///< What to show the player.
} bell_device_info;

/// `device` lasts until it returns.
typedef void bell_device_visitor(const bell_device_info *device, void *user);

/// Calls `visit` for each device of one kind, up to 256. It waits for the sound system, for at most 3 s.
BELL_API bell_result bell_list_devices(bell_engine *engine, bell_device_kind kind, bell_device_visitor *visit,
                                       void *user);

/// Plays on the output with this id, or with NULL on the default. While that device is absent the default
/// stands in for it, so an id from old settings is harmless.
BELL_API bell_result bell_set_device(bell_engine *engine, const char *id);

/// Fills `info`, whose size the caller has set, with the output in use at the last update. With none, its id
/// is empty.
BELL_API bell_result bell_get_device(bell_engine *engine, bell_device_info *info);

/// Asks for a buffer of `seconds`, up to 1. An open device is opened again, with a short gap.
BELL_API bell_result bell_set_latency(bell_engine *engine, float seconds);

/// The seconds from the mixer to the speakers, as the device last measured them, or 0 with no device running.
BELL_API float bell_get_latency(const bell_engine *engine);

/// Fades out and releases the device, or takes it again. Meanwhile the audio clock stands still, so voices
/// and fades keep their places, and the engine is locked as by bell_set_locked, so one-shots do not pile up.
BELL_API bell_result bell_set_suspended(bell_engine *engine, bool suspended);

#endif

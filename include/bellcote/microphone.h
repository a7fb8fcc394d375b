// Microphones. The sound is mono, at the engine's rate, and reaches the speakers only if the game plays it.
//
// One that is unplugged is opened again when it returns, and BELL_EVENT_MICROPHONE_CHANGED tells of both.
#ifndef BELLCOTE_MICROPHONE_H
#define BELLCOTE_MICROPHONE_H

#include <bellcote/device.h>
#include <bellcote/engine.h>
#include <bellcote/tap.h>

/// The most microphones that are open at once.
#define BELL_MAX_MICROPHONES 16

typedef struct bell_microphone {
    uint64_t id;
} bell_microphone;

/// The three stages suit speech. Switch them off for music or measurement.
typedef struct bell_microphone_options {
    uint32_t size;
    bell_bool cancel_echo;    ///< Removes what this engine plays. Default true.
    bell_bool suppress_noise; ///< Default true.
    bell_bool control_gain;   ///< Default true.
    const char *device; ///< An id from bell_list_devices. Default NULL, which follows the default input.
} bell_microphone_options;

typedef struct bell_microphone_info {
    uint32_t size;
    bell_device_state state; ///< BELL_DEVICE_RUNNING or BELL_DEVICE_MISSING, as of the last update.
    /// Play it, on any bus and anywhere in the world, to be heard. Like a pushed clip it has one voice at a
    /// time, which always starts from the present.
    bell_clip clip;
    /// Its level, waveform and spectrum, whether or not it is played. In bell_tap_set_options, keep its
    /// point.
    bell_tap tap;
    bell_bool muted, cancel_echo, suppress_noise, control_gain;
    uint32_t sample_rate;
    uint32_t unread_frames; ///< What bell_microphone_read could give now.
    uint64_t missed_frames; ///< That reads have skipped, for being more than a second old.
} bell_microphone_info;

/// Fills `size` bytes of options with the defaults. Call it through bell_microphone_defaults.
BELL_API void bell_microphone_options_init(bell_microphone_options *options, size_t size);

/// The default options.
static inline bell_microphone_options bell_microphone_defaults(void) {
    bell_microphone_options options;
    bell_microphone_options_init(&options, sizeof options);
    return options;
}

/// Starts to record. It waits for the device, for at most 4 s. Fails with BELL_ERROR_DEVICE if there is no
/// microphone, BELL_ERROR_NOT_FOUND if none has the id, and BELL_ERROR_UNSUPPORTED if a stage is on in a
/// build without speexdsp.
BELL_API bell_result bell_microphone_open(bell_engine *engine, const bell_microphone_options *options,
                                          bell_microphone *microphone);

/// Releases the device, the tap and the clip, whose voice then ends. Closing the engine does it too.
BELL_API bell_result bell_microphone_close(bell_engine *engine, bell_microphone microphone);

/// Turns its sound to silence everywhere, or back, over 10 ms. The device stays open.
BELL_API bell_result bell_microphone_set_muted(bell_engine *engine, bell_microphone microphone, bool muted);

/// Switches each of the three stages on or off.
BELL_API bell_result bell_microphone_set_processing(bell_engine *engine, bell_microphone microphone,
                                                    bool cancel_echo, bool suppress_noise, bool control_gain);

/// Takes up to `capacity` of the frames that have not been read, oldest first, and gives how many. It never
/// waits, needs no update, and takes nothing from the clip or the tap. The last second is kept.
BELL_API bell_result bell_microphone_read(bell_engine *engine, bell_microphone microphone, float *samples,
                                          uint32_t capacity, uint32_t *frame_count);

/// Fills `info`, whose size the caller has set.
BELL_API bell_result bell_microphone_get_info(bell_engine *engine, bell_microphone microphone,
                                              bell_microphone_info *info);

/// Fills `info`, whose size the caller has set, with the input in use. With none, its id is empty.
BELL_API bell_result bell_microphone_get_device(bell_engine *engine, bell_microphone microphone,
                                                bell_device_info *info);

#endif

// Microphones: the player's voice as a meter, as samples to read and as a clip to play, all at once.
//
// The sound is mono, at the engine's rate, and reaches the speakers only if the game plays the clip. It is
// the mean of all the device's channels, or on JACK the sum of the capture ports. A game that opens no
// microphone links neither this code nor SpeexDSP's.
//
// If the device is lost, BELL_EVENT_MICROPHONE_CHANGED fires with the error, and again when it is back. A
// microphone on the default input follows the default. One that was opened by id waits for that device and
// hears no other, even when PulseAudio moves its stream. PulseAudio's monitors of outputs do not count as
// microphones.
//
// The microphone and the speakers have different clocks. The clip and the tap gain or lose single frames to
// follow the drift, up to one in every 10 ms, which is 2000 ppm at 48 kHz. The samples that are read are not
// stretched.
//
// Threads: call these on the game's thread. The processing runs on a thread of the microphone's own.
#ifndef BELLCOTE_MICROPHONE_H
#define BELLCOTE_MICROPHONE_H

#include <bellcote/device.h>
#include <bellcote/engine.h>
#include <bellcote/tap.h>

/// The most microphones that are open at once.
#define BELL_MAX_MICROPHONES 16

/// An open microphone.
typedef struct bell_microphone {
    uint64_t id;
} bell_microphone;

/// Which input to open, and how to process it. The three stages come from SpeexDSP, and suit speech. Switch
/// them off for music or a tuner: the samples then pass unchanged, but are held within full scale.
typedef struct bell_microphone_options {
    uint32_t size;
    /// Removes what this engine plays, through a device or the game's callback. It finds the delay and
    /// follows drift.
    bell_bool cancel_echo;
    bell_bool suppress_noise; ///< Lowers steady noise.
    bell_bool control_gain;   ///< Brings speech to a steady level.
    const char *device;       ///< An id from bell_list_devices. NULL follows the default input.
} bell_microphone_options;

/// A microphone's state, its clip and its tap.
typedef struct bell_microphone_info {
    uint32_t size;
    bell_device_state state; ///< BELL_DEVICE_RUNNING or BELL_DEVICE_MISSING, as of the last update.
    /// Play it, on any bus and anywhere in the world, to be heard. It has one voice at a time, which cannot
    /// seek or loop. The voice starts from the present, also after a pause or a stall, and runs 40 ms plus
    /// the output's latency behind the microphone. Its margin covers a latency of up to 0.29 s.
    bell_clip clip;
    /// Its level, waveform and spectrum, whether or not it is played. It listens to a silent voice of the
    /// engine's own, so it counts in `playing_count`, opens the output device, and stands still while the
    /// engine is suspended or locked. In bell_tap_set_options keep BELL_TAP_BEFORE_EFFECTS, or it hears
    /// silence.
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
/// microphone or Windows' privacy settings deny it, BELL_ERROR_NOT_FOUND if none has the id, and
/// BELL_ERROR_UNSUPPORTED if a stage is on in a build without speexdsp.
///
/// Each takes two of the engine's `max_clips`, and 0.5 MB of its `max_clip_bytes` at 48 kHz.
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
///
/// It goes on while the engine is suspended or locked.
BELL_API bell_result bell_microphone_read(bell_engine *engine, bell_microphone microphone, float *samples,
                                          uint32_t capacity, uint32_t *frame_count);

/// Fills `info`, whose size the caller has set.
BELL_API bell_result bell_microphone_get_info(bell_engine *engine, bell_microphone microphone,
                                              bell_microphone_info *info);

/// Fills `info`, whose size the caller has set, with the input in use. With none, its id is empty.
BELL_API bell_result bell_microphone_get_device(bell_engine *engine, bell_microphone microphone,
                                                bell_device_info *info);

#endif

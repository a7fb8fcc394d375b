// Sound devices: listing them, choosing one, its latency, and suspending it.
//
// A game needs none of this to keep its sound. The engine opens the default output when the first sound
// plays, and a thread of its own looks at the devices every 0.4 s, whether or not the game updates:
//
// - If the device vanishes, the engine moves to the default, or to any other.
// - If the default changes, the engine follows it, unless a device was chosen.
// - If the sound server restarts or a first device appears, the engine opens it. It plays through any other
//   sound system meanwhile, and stays there only if that system's device was chosen.
// - If the server freezes, the engine reports the device missing after 3 s, and goes on whenever it thaws.
// - If the device's rate or channels change, the engine opens it again.
//
// Every change fires BELL_EVENT_DEVICE_CHANGED, and handles stay valid throughout. The engine mixes in its
// own rate and channels and converts the result, so pitch, filters and times do not depend on the device.
//
// The setters return at once, and fail with BELL_ERROR_STATE unless the engine's output is
// BELL_OUTPUT_DEVICE. A change of device or latency fades out over 10 ms, lets the old device play what it
// holds, and fades in on the new one. The audio clock stands still in the gap.
//
// # Speakers
//
// Each of the engine's channels plays on its own speaker, in whatever order the device has them. If the
// device lacks that speaker:
//
// | Channel | Plays on |
// |---|---|
// | Centre | The front pair at 0.707, or at 1 from a mono engine |
// | Back or side | The other of the two on that side, or else the front at 0.707 |
// | Any, on a mono device | It, as the mean of what a stereo device would play |
// | LFE | Nothing |
//
// If that sum or a change of rate would pass full scale, the gain is lowered for as long as it must be.
// docs/platforms.md says what is particular to each sound system.
//
// Threads: call these on the game's thread.
#ifndef BELLCOTE_DEVICE_H
#define BELLCOTE_DEVICE_H

#include <bellcote/base.h>

/// Which devices to list.
typedef enum bell_device_kind {
    BELL_DEVICE_OUTPUT = 0,
    BELL_DEVICE_INPUT = 1, ///< A microphone or a line input.
} bell_device_kind;

/// One output or input.
typedef struct bell_device_info {
    uint32_t size;
    bell_bool is_default;
    /// The device's own, or 0 if unknown. The engine keeps its format, and converts.
    uint32_t sample_rate, channel_count;
    char id[256];   ///< What to choose it by, and to save in the game's settings.
    char name[256]; ///< What to show the player.
} bell_device_info;

/// Is told of one device, inside bell_list_devices. `device` lasts until it returns.
typedef void bell_device_visitor(const bell_device_info *device, void *user);

/// Calls `visit` for each device of one kind, up to 256. One whose id is longer than 255 bytes is left out.
/// It waits for the sound system, for at most 3 s.
BELL_API bell_result bell_list_devices(bell_engine *engine, bell_device_kind kind, bell_device_visitor *visit,
                                       void *user);

/// Plays on the output with this id, or with NULL on the default. While that device is absent the default
/// stands in for it, so an id from old settings is harmless.
BELL_API bell_result bell_set_device(bell_engine *engine, const char *id);

/// Fills `info`, whose size the caller has set, with the output in use at the last update. With none, its id
/// is empty.
BELL_API bell_result bell_get_device(bell_engine *engine, bell_device_info *info);

/// Asks for a buffer of `seconds`, up to 1. An open device is opened again, with a short gap.
/// bell_get_lead_frames follows at once.
BELL_API bell_result bell_set_latency(bell_engine *engine, float seconds);

/// The seconds from the mixer to the speakers, as the device last measured them, or 0 with no device running.
/// It can differ from what was asked for.
BELL_API float bell_get_latency(const bell_engine *engine);

/// Fades out and releases the device, or takes it again. Meanwhile the audio clock stands still, so voices
/// and fades keep their places, and the engine is locked as by bell_set_locked, so one-shots do not pile up.
///
/// Call it when the game goes into the background. Microphones stay open.
BELL_API bell_result bell_set_suspended(bell_engine *engine, bool suspended);

#endif

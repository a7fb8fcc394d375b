// Opening an engine, driving it, and asking how it is doing.
//
// Setters change the engine's state at once, and bell_update sends all that changed to the mixer, which
// applies it whole between two blocks.
#ifndef BELLCOTE_ENGINE_H
#define BELLCOTE_ENGINE_H

#include <bellcote/base.h>

/// Where the sound goes.
typedef enum bell_output {
    /// To the default device, which opens when the first sound plays. Until then, and if there is no device,
    /// the engine runs silently on game time.
    BELL_OUTPUT_DEVICE = 0,
    /// To the game's own audio callback, which calls bell_render on a thread of its own.
    BELL_OUTPUT_CALLBACK = 1,
    /// To bell_render, called in turn with bell_update. It waits for streams, so every run gives the same
    /// bits.
    BELL_OUTPUT_OFFLINE = 2,
} bell_output;

typedef struct bell_engine_options {
    uint32_t size;
    bell_output output;                  ///< Default BELL_OUTPUT_DEVICE.
    uint32_t sample_rate;                ///< Frames per second, 8000 to 192000. Default 48000.
    uint32_t channel_count;              ///< 1, 2, 4 (quad), 6 (5.1) or 8 (7.1), in WAV order. Default 2.
    const bell_allocator *allocator;     ///< Copied. NULL for the C library's.
    const bell_file_system *file_system; ///< Copied. NULL for the operating system's.
    uint64_t max_clip_bytes;             ///< Budget for samples and stream buffers. Default 256 MiB.
    uint32_t max_clips;                  ///< Budget for clips, up to 1048576. Default 4096.
    uint32_t max_waiting_voices;         ///< Budget for plays that wait for a clip to load. Default 1024.
    bell_isa isa;                        ///< Default BELL_ISA_BEST.
    float latency_seconds;               ///< A device's buffer, or a callback's; up to 1. Default 0.025.
} bell_engine_options;

/// How things stand with the sound device.
typedef enum bell_device_state {
    BELL_DEVICE_CLOSED = 0, ///< Nothing has played yet, or the output is not a device.
    BELL_DEVICE_RUNNING = 1,
    BELL_DEVICE_MISSING = 2, ///< None will open, or it is stuck. The engine runs silently, and keeps trying.
    BELL_DEVICE_OPENING = 3, ///< The audio clock waits for it, so that the first sound is whole.
    BELL_DEVICE_SUSPENDED = 4, ///< By bell_set_suspended.
} bell_device_state;

/// The engine's health. Counts run from its opening.
typedef struct bell_status {
    uint32_t size;
    bell_device_state device_state;
    uint32_t sample_rate, channel_count;
    bell_isa isa;           ///< The one in use.
    uint32_t playing_count; ///< Voices that are neither paused nor waiting, scheduled ones included.
    uint32_t real_count;    ///< Of those playing, the ones that the last update gave to the mixer.
    uint32_t virtual_count; ///< Of those playing, the ones that only keep time.
    uint32_t paused_count;
    uint32_t waiting_count; ///< Voices whose clip is still loading.
    uint32_t clip_count;
    uint32_t bus_count;
    uint64_t clip_bytes;          ///< What counts against `max_clip_bytes`.
    uint64_t clipped_block_count; ///< Blocks in which the output passed full scale.
    uint64_t fault_count;         ///< Blocks of NaN or infinity that were caught and silenced.
    uint64_t underrun_count; ///< Times that the device ran out of sound, judged by when it was given more.
    uint64_t memory_bytes;   ///< All that the engine holds from its allocator, clips included.
    float audio_load; ///< The share of real time that the audio thread has lately spent mixing. 0 offline.
    float worst_block_seconds; ///< The longest that it has taken over one block. 0 offline.
    bell_error last_error;     ///< A copy of bell_last_error. Its code is BELL_OK if nothing has failed.
} bell_status;

/// Fills `size` bytes of options with the defaults. Call it through bell_engine_defaults.
BELL_API void bell_engine_options_init(bell_engine_options *options, size_t size);

/// The default options.
static inline bell_engine_options bell_engine_defaults(void) {
    bell_engine_options options;
    bell_engine_options_init(&options, sizeof options);
    return options;
}

/// Makes an engine. On failure `*engine` is NULL, which every function refuses harmlessly.
BELL_API bell_result bell_open(const bell_engine_options *options, bell_engine **engine, bell_error *error);

/// Lets the device play what it has been given, then frees everything. A sound server or a disk that is stuck
/// is left behind within seconds, but a call to one of the game's own functions is waited for. With
/// BELL_OUTPUT_CALLBACK, stop calling bell_render first. From an event handler it takes effect as bell_update
/// returns.
BELL_API void bell_close(bell_engine *engine);

/// Call once a game frame, with the seconds since the last call. It reads the mixer's progress, fires events,
/// chooses which voices are heard and sends what changed. If it fails, the changes go with a later call.
/// A handler may not call it.
BELL_API bell_result bell_update(bell_engine *engine, double elapsed_seconds);

/// Mixes any number of interleaved frames, unclipped. The samples do not depend on how many are asked for at
/// a time. With BELL_OUTPUT_CALLBACK, one thread may call it while another uses the engine, and it never
/// allocates, locks or waits. It therefore leaves bell_last_error alone. With BELL_OUTPUT_DEVICE it fails
/// with BELL_ERROR_STATE.
BELL_API bell_result bell_render(bell_engine *engine, float *samples, uint32_t frame_count);

/// The audio clock: how many frames had been mixed at the last update. Always a multiple of the block.
BELL_API uint64_t bell_get_frame(const bell_engine *engine);

/// How far past bell_get_frame to schedule, so that the next update reaches the mixer in time: twice
/// `latency_seconds` and 30 ms. Offline it is 0.
BELL_API uint32_t bell_get_lead_frames(const bell_engine *engine);

/// Game time: the sum of the seconds given to bell_update.
BELL_API double bell_get_time(const bell_engine *engine);

/// Fills `status`, whose size the caller has set.
BELL_API bell_result bell_get_status(bell_engine *engine, bell_status *status);

/// Why the last failed call on this engine failed, or why its device went missing. Never NULL. The next
/// failure overwrites it, and a success does not clear it.
BELL_API const bell_error *bell_last_error(const bell_engine *engine);

#endif

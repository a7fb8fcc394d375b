// Opening an engine, driving it, and asking how it is doing.
//
// A game opens one engine, and calls bell_update once a frame. Setters change the engine's state at once, and
// getters answer from it. Nothing is heard until bell_update sends all that changed to the mixer, which
// applies it whole between two blocks of 128 frames.
//
// There are two clocks. Game time is the sum of the seconds given to bell_update, less any that it left out
// as frozen. The audio clock counts mixed frames. Fades, loops, and scheduled starts and stops run on the
// audio clock, so they go on while the game stalls.
//
// A forked child may call `exec` or exit, and the parent's sound goes on. docs/platforms.md says
// what else it may do.
//
// Threads: call these on the game's thread, except for bell_render with BELL_OUTPUT_CALLBACK. Any thread may
// open an engine.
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

/// Whether the output passes a limiter, after the master bus. The limiter adds no delay, and leaves a mix
/// that is within full scale bit for bit as it is. It turns a louder one down, all channels alike, holds that
/// gain for 60 ms, and lets it back up at 60 dB a second.
typedef enum bell_limiter {
    BELL_LIMITER_AUTO = 0, ///< On, except offline, where floats beyond full scale lose nothing.
    BELL_LIMITER_ON = 1,
    BELL_LIMITER_OFF = 2, ///< For a game that mixes the output on with other sound, and limits that.
} bell_limiter;

/// How an engine is opened. A call that would pass one of the four budgets fails with BELL_ERROR_LIMIT and
/// names it. Nothing is evicted. A budget is only a ceiling: memory is taken as it is needed.
typedef struct bell_engine_options {
    uint32_t size;
    bell_output output;                  ///< Who mixes, and where the sound goes.
    uint32_t sample_rate;                ///< Frames per second.
    uint32_t channel_count;              ///< 1, 2, 4 (quad), 6 (5.1) or 8 (7.1), in WAV order.
    const bell_allocator *allocator;     ///< Copied. NULL for the C library's.
    const bell_file_system *file_system; ///< Copied. NULL for the operating system's.
    /// Budget for samples as they are held, stream buffers, push queues and copies of encoded bytes.
    uint64_t max_clip_bytes;
    uint32_t max_clips;          ///< Budget for clip handles.
    uint32_t max_waiting_voices; ///< Budget for plays that wait for a clip to load.
    bell_isa isa;                ///< The instructions to mix with.
    /// The length of the device's buffer or, with BELL_OUTPUT_CALLBACK, of the callback's.
    float latency_seconds;
    /// Budget for what effects hold, on buses and voices: delay lines, responses and custom state. One that
    /// is removed or built anew counts until its tail has ended.
    uint64_t max_effect_bytes;
    bell_limiter limiter; ///< Whether the output is held within full scale.
    uint32_t reserved;    ///< Must be 0.
    /// `file_system` is not thread-safe, so call it only on the game's thread. Loading threads still decode,
    /// and bell_update reads for them, as does any call that blocks. So a stream starves if the game makes no
    /// update for a second.
    bell_bool single_threaded_files;
    /// With that, how long each update may spend on reading. It makes at least one call if any is wanted.
    float file_seconds;
} bell_engine_options;

/// How things stand with the sound device.
typedef enum bell_device_state {
    /// Nothing has played yet, or the output is not a device. Until a device opens, the audio clock follows
    /// game time.
    BELL_DEVICE_CLOSED = 0,
    BELL_DEVICE_RUNNING = 1, ///< It plays, and the audio clock follows it.
    /// None will open, or it has moved no sound for 3 s. The engine keeps trying, and meanwhile the audio
    /// clock follows game time, so that voices end when they should.
    BELL_DEVICE_MISSING = 2,
    BELL_DEVICE_OPENING = 3, ///< It is being opened. The audio clock waits, so that the first sound is whole.
    BELL_DEVICE_SUSPENDED = 4, ///< By bell_set_suspended. The audio clock stands still.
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
    uint64_t clipped_block_count; ///< Blocks in which the mix passed full scale, before the limiter.
    uint64_t fault_count;         ///< Blocks of NaN or infinity that were caught and silenced.
    /// Times that the device ran out of sound. Sound systems do not all report these, so it is an estimate
    /// from the times at which the device asked for more.
    uint64_t underrun_count;
    /// All that the engine holds from its allocator, clips included. The device thread's own state, and what
    /// the sound system and the codecs allocate, come from the C library and are not counted.
    uint64_t memory_bytes;
    /// The share of real time that the audio thread spent on the last quarter second of sound. Past 1 it
    /// cannot keep up. It is wall time, also in a callback, and 0 offline.
    float audio_load;
    /// The longest wall time that one block has taken, with the changes that it applied. At 48 kHz a block
    /// lasts 2.7 ms. It stops at 0.25 s, since a longer one is a freeze of the process. 0 offline.
    float worst_block_seconds;
    bell_error last_error; ///< A copy of bell_last_error. Its code is BELL_OK if nothing has failed.
    uint64_t effect_bytes; ///< What counts against `max_effect_bytes`.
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

/// Lets the device play what it has been given, cancels all loading, and frees everything. With
/// BELL_OUTPUT_CALLBACK, stop calling bell_render first. From an event handler it takes effect as bell_update
/// returns.
///
/// It leaves behind whatever of the system's is stuck:
///
/// - A sound server: it returns after 0.75 s and three latencies, for the output and for each microphone. A
///   thread stays until the server answers. That thread never touches the engine or its allocator, but the
///   library's code must stay loaded.
/// - The disk under a capture: it returns once one write has taken 3 s. A thread and the open file stay until
///   the disk answers, and what was written replays.
/// - A read of the operating system's files: it returns after 3 s. A thread stays, and the engine's memory
///   and open files are never freed. Devices are released, and kits closed. With the game's own allocator or
///   decoder it waits for the read instead, because the thread then calls those.
///
/// It always waits for a call into the game: its file system, a clip editor, a capture's `write`, or a custom
/// effect or decoder. The game may free what those use as soon as this returns, so give them time limits of
/// their own.
///
/// On Windows the library's threads keep its DLL loaded until they end, so an engine that is not closed plays
/// on after FreeLibrary. In a DLL's destructors as the process exits, Windows has already ended those
/// threads, and this does nothing.
BELL_API void bell_close(bell_engine *engine);

/// Call once a game frame, with the seconds since the last call. It reads the mixer's progress, fires events,
/// chooses which voices are heard and sends what changed. If it fails, the changes go with a later call.
/// A handler may not call it.
///
/// Its time has passed even if it fails. It never waits for the sound system, and never opens, reads or
/// closes a file unless the output is offline or the engine has `single_threaded_files`.
///
/// Pass the true time, even after a machine has slept. If a native game's device or callback stood still for
/// 2 s or more of real time, the process was frozen, and only the time that the mixer ran counts.
BELL_API bell_result bell_update(bell_engine *engine, double elapsed_seconds);

/// Mixes any number of interleaved frames. The samples do not depend on how many are asked for at
/// a time. With BELL_OUTPUT_CALLBACK, one thread may call it while another uses the engine, and it never
/// allocates, locks or waits. It therefore leaves bell_last_error alone. With BELL_OUTPUT_DEVICE it fails
/// with BELL_ERROR_STATE.
BELL_API bell_result bell_render(bell_engine *engine, float *samples, uint32_t frame_count);

/// The audio clock: how many frames had been mixed at the last update. Always a multiple of the block.
BELL_API uint64_t bell_get_frame(const bell_engine *engine);

/// How far past bell_get_frame to schedule, so that the next update reaches the mixer in time: twice the
/// latency plus 30 ms, which is 80 ms by default. The latency is `latency_seconds` or the last
/// bell_set_latency, or bell_get_latency if that is more, so ask each time. Offline it is 0.
BELL_API uint32_t bell_get_lead_frames(const bell_engine *engine);

/// Game time: the sum of the seconds given to bell_update.
BELL_API double bell_get_time(const bell_engine *engine);

/// Fills `status`, whose size the caller has set. It is cheap enough for every frame.
BELL_API bell_result bell_get_status(bell_engine *engine, bell_status *status);

/// Why the last failed call on this engine failed, or why its device went missing. Never NULL. The next
/// failure overwrites it, and a success does not clear it.
BELL_API const bell_error *bell_last_error(const bell_engine *engine);

#endif

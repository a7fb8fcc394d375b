// The engine's state on the game's thread.
//
// Each part of control keeps its state in a store here, and takes the whole engine as its first argument.
// Nothing here is shared with the audio thread: control.h says how the two communicate.
#ifndef BELL_CONTROL_ENGINE_H
#define BELL_CONTROL_ENGINE_H

#include "base/error.h"
#include "base/maths.h"
#include "base/names.h"
#include "base/platform.h"
#include "control/buses/bus.h"
#include "control/clips/clip.h"
#include "control/clips/load_job.h"
#include "control/control.h"
#include "control/core/events.h"
#include "control/core/pace.h"
#include "control/core/resources.h"
#include "control/cues/cue.h"
#include "control/dials/dial.h"
#include "control/effects/chain.h"
#include "control/kit.h"
#include "control/modulation/snapshot.h"
#include "control/space/world.h"
#include "control/taps/tap.h"
#include "control/voices/markers.h"
#include "control/voices/slots.h"
#include "control/voices/stream.h"
#include "control/voices/voice.h"
#include "dsp/kernels/table.h"
#include "options/ranges.h"

/// What only the host can measure. It fills this in, for bell_status.
typedef struct host_health {
    uint64_t underrun_count;
    float audio_load, worst_block_seconds;
} host_health;

struct bell_engine {
    bell_allocator allocator;
    bell_engine_options options; ///< Its pointers are cleared.
    /// The decoders that the game has added, newest first. Any thread may read them.
    custom_format *_Atomic custom_formats;
    wire_config config;
    kernel_table kernels; ///< For preparing resources and for analysis.
    struct engine_host *host;
    control_observer *observer; ///< NULL unless a capture runs.

    double time, elapsed_seconds;
    uint64_t frame;        ///< The audio clock. It comes from the newest report, as do the next three fields.
    uint64_t acknowledged; ///< The last packet that render has applied.
    uint64_t clipped_block_count, fault_count;
    uint64_t sequence;              ///< Of the packet that will be composed next.
    bell_device_state device_state; ///< The host sets it.
    float latency_seconds;          ///< The options', until the host knows better.
    host_health health;
    pace pace;
    bool is_updating;
    bool has_played;
    /// A microphone's clip has been played, so the tails of effects may hold its audio, which matters to a
    /// capture.
    bool has_played_microphone;
    bool is_locked;

    resource_store resources;
    event_hub events;
    clip_store clips;
    stream_store streams;
    bus_graph buses;
    effect_store effects;
    snapshot_store snapshots;
    tap_store taps;
    world world;
    dial_store dials;
    voice_store voices;
    slot_store slots;
    marker_store markers;
    cue_store cues;
    attached_kit *kits;
    bell_error error;
};

/// The first line of a public function: it refuses a NULL engine.
#define BELL_REQUIRE_ENGINE(engine)                                                                          \
    do {                                                                                                     \
        if (!(engine))                                                                                       \
            return BELL_ERROR_ARGUMENT;                                                                      \
    } while (0)

/// Checks the length of a ramp or fade.
static inline bell_result bell_check_seconds(bell_engine *engine, const char *field, float seconds) {
    return bell_check_range(&engine->error, field, seconds, SECONDS_RANGE);
}

/// A checked length as the nearest number of frames.
static inline uint32_t bell_frames_of(const bell_engine *engine, float seconds) {
    return (uint32_t)((double)seconds * engine->config.rate + 0.5);
}

/// The same, except that BELL_SMOOTH gives BELL_DECLICK.
static inline uint32_t bell_change_frames(const bell_engine *engine, float seconds) {
    return seconds == BELL_SMOOTH ? BELL_DECLICK : bell_frames_of(engine, seconds);
}

/// The time over which a value or a place glides to what this update gives it. That is the time between
/// updates, but a stall must not make the next move slow.
static inline float bell_glide_seconds(const bell_engine *engine) {
    return bell_clampf((float)engine->elapsed_seconds, BELL_SMOOTH, 0.1f);
}

/// Fails with BELL_ERROR_STALE, saying whether the handle to a `noun` is null or outdated.
static inline bell_result bell_fail_stale(bell_engine *engine, const char *noun, uint64_t id) {
    return BELL_FAIL(&engine->error, BELL_ERROR_STALE, NULL, id ? "the %s is gone" : "the %s handle is null",
                     noun);
}

#endif

// The gate stands between a device's audio callback and the engine. It fades streams in and out and detects
// underruns. It is also a try-lock, with which the game's thread shuts the device out without either of them
// waiting.
#ifndef BELL_HOST_NATIVE_DEVICE_GATE_H
#define BELL_HOST_NATIVE_DEVICE_GATE_H

#include "base/ramp.h"

#include <bellcote/device.h>

#include <stdatomic.h>

/// The mixer or microphone that a stream serves. The functions run on the audio thread, with interleaved
/// frames.
typedef struct device_client {
    bell_device_kind kind;
    uint32_t rate, channel_count;
    void (*pull)(void *user, float *samples, uint32_t frame_count);       ///< For an output.
    void (*push)(void *user, const float *samples, uint32_t frame_count); ///< For an input.
    void *user;
    bool may_clip; ///< The game has turned the limiter off.
} device_client;

/// A model of how full a device's buffer is, because sound systems do not report underruns.
typedef struct buffer_model {
    double time;            ///< Of the last delivery, or 0.
    double missing_seconds; ///< How far the buffer was from full at that time.
} buffer_model;

/// It outlives its streams, of which it has one at a time.
typedef struct device_gate {
    device_client client;
    atomic_bool is_taken;
    atomic_bool must_drain; ///< The output is to fade out and end.
    atomic_bool has_ended;  ///< Set by the back end, when the stream has drained or failed.
    _Atomic float buffer_seconds;
    _Atomic uint64_t frame_count, underrun_count; ///< Of all its streams.
    ramp level;                                   ///< The audio thread's, as is `buffer`.
    buffer_model buffer;
} device_gate;

/// What errors call a device of this kind.
static inline const char *bell_device_noun(bell_device_kind kind) {
    return kind == BELL_DEVICE_INPUT ? "microphone" : "sound device";
}

/// Tries to get sole use of the client. While another thread has it, an output plays silence.
static inline bool bell_gate_take(device_gate *gate) {
    return !atomic_exchange_explicit(&gate->is_taken, true, memory_order_acquire);
}

/// Undoes a bell_gate_take that succeeded.
static inline void bell_gate_give(device_gate *gate) {
    atomic_store_explicit(&gate->is_taken, false, memory_order_release);
}

/// How long to wait for an output to fade and play out, in case the back end never reports that it has.
static inline double bell_gate_drain_seconds(const device_gate *gate) {
    return 0.25 + 3 * gate->buffer_seconds;
}

/// Readies it for a new stream, while there is none.
void bell_gate_reset(device_gate *gate, float buffer_seconds, bool fades_in);

/// Audio thread: fills an output's buffer. Returns fewer frames than asked for once the stream is to end.
uint32_t bell_gate_play(device_gate *gate, float *samples, uint32_t frame_count);

/// Audio thread: passes on what an input has recorded.
void bell_gate_hear(device_gate *gate, const float *samples, uint32_t frame_count);

/// Notes that `seconds` of sound were delivered at time `now`. Returns whether the buffer had run dry.
bool bell_buffer_refill(buffer_model *buffer, double now, double seconds, double buffer_seconds);

#endif

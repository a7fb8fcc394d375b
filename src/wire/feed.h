// Feeds: resources whose samples arrive while they play. They are queues of bytes with one writer for each
// word, so a stream goes on while the game stalls.
#ifndef BELL_WIRE_FEED_H
#define BELL_WIRE_FEED_H

#include "base/assert.h"
#include "wire/samples.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

enum {
    WIRE_WINDOW_COUNT = 12
};

/// A mailbox for one window of a streamed clip. Render writes a ticket to `wanted`; the feeder fills the
/// window and copies the ticket to `held`. The samples are render's exactly while the two are equal.
typedef struct wire_window {
    _Atomic uint64_t wanted, held;
} wire_window;

/// A ticket is never reused, and lower ones are needed sooner. 0 asks for nothing.
static inline uint64_t bell_window_ticket(uint64_t serial, uint32_t window_number) {
    BELL_ASSERT(window_number < 1 << 20);
    return serial << 20 | window_number;
}

/// The ticket asks for the frames from this number times WIRE_WINDOW_FRAMES.
static inline uint32_t bell_ticket_window_number(uint64_t ticket) {
    return (uint32_t)ticket & 0xFFFFF;
}

/// A cache of a streamed clip, which render steers by its playhead. It starts with a zeroed header.
typedef struct wire_windows {
    wire_window windows[WIRE_WINDOW_COUNT];
    uint64_t last_serial;
    _Atomic uint32_t has_failed;  ///< Set by the feeder, which then rests until render clears it with a seek.
    uint32_t arrived_bits;        ///< Render's own: the places that it has seen filled, as of this block.
    _Alignas(64) float samples[]; ///< For each window, one channel after another.
} wire_windows;

static inline size_t bell_windows_bytes(uint32_t channel_count) {
    return sizeof(wire_windows) + sizeof(float) * WIRE_WINDOW_COUNT * WIRE_WINDOW_FRAMES * channel_count;
}

static inline float *bell_window_samples(wire_windows *cache, uint32_t place, uint32_t channel_count) {
    BELL_ASSERT(place < WIRE_WINDOW_COUNT);
    return cache->samples + (size_t)place * WIRE_WINDOW_FRAMES * channel_count;
}

/// The writer of a ring leaves this many played frames alone, for the resampler to look back on.
enum {
    WIRE_PUSH_HISTORY_FRAMES = 256
};

/// A ring that the game writes. Both counts wrap at 2^32 frames. It starts all zero, but for its settings.
typedef struct wire_pushed {
    uint32_t capacity_frames;      ///< A power of two.
    _Atomic uint32_t start_frames; ///< How many must be queued before it starts, or goes on after starving.
    _Atomic uint32_t written;      ///< By the game.
    _Atomic uint32_t is_final;     ///< By the game, after its last write.
    _Atomic uint32_t played;       ///< By render.
    /// A setting. Its writer never waits for render, which skips what has grown old, and a capture leaves its
    /// samples out unless it is asked for them.
    uint32_t is_microphone;
    _Alignas(64) float samples[]; ///< One channel after another.
} wire_pushed;

#endif

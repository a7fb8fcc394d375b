// Feeds: resources whose samples arrive while they play. They are queues of bytes with one writer for each
// word, so a stream goes on while the game stalls.
#ifndef BELL_WIRE_FEED_H
#define BELL_WIRE_FEED_H

#include "base/assert.h"
#include "base/maths.h"
#include "wire/samples.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

// A bit for each place of a cache. In a browser its feeder may wait on the game's thread, whose stalls it
// must outlast.
#ifdef BELL_NPM_MODULE
typedef uint64_t wire_place_bits;
#else
typedef uint32_t wire_place_bits;
#endif

enum {
#if defined BELL_NPM_MODULE || defined BELL_WORKLET_MODULE
    WIRE_WINDOW_COUNT = 8 * sizeof(wire_place_bits),
#else
    WIRE_WINDOW_COUNT = 12,
#endif
    WIRE_FEWEST_WINDOWS = 4, ///< A slow voice keeps so many, since its rate may rise at any time.
};

/// A mailbox for one window of a streamed clip. Render writes a ticket to `wanted`; the feeder fills the
/// window and copies the ticket to `held`. The samples are render's exactly while the two are equal.
typedef struct wire_window {
    _Atomic uint64_t wanted, held;
    void *memory; ///< The feeder allocates it when it first fills this place, so a spare place costs nothing.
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

/// What control says of a stream, once.
typedef struct wire_stream {
    uint32_t channel_count;
    sample_format format;  ///< Of its windows and its head.
    uint32_t ahead_frames; ///< How much of the output to have ready, or 0 for as much as the cache can hold.
    /// The clip's first frames, which are always in memory: whole windows, or all of it. 0 for none.
    uint32_t head_resource, head_frame_count;
} wire_stream;

/// A cache of a streamed clip, which render steers by its playhead. It starts all zero, but for `stream` and
/// perhaps the first requests.
typedef struct wire_windows {
    wire_window windows[WIRE_WINDOW_COUNT];
    wire_stream stream;
    uint64_t last_serial;
    _Atomic uint32_t has_failed;  ///< Set by the feeder, which then rests until render clears it with a seek.
    wire_place_bits arrived_bits; ///< Render's own: the places that it has seen filled, as of this block.
    void *head;                   ///< Render's own: the memory of the head's resource.
} wire_windows;

/// A window of the stream, in `memory`.
static inline sample_view bell_window_view(const wire_stream *stream, void *memory) {
    return (sample_view){memory, WIRE_WINDOW_FRAMES, stream->channel_count, stream->format};
}

static inline size_t bell_window_bytes(const wire_stream *stream) {
    return (size_t)bell_samples_bytes(bell_window_view(stream, NULL));
}

static inline sample_view bell_head_view(const wire_stream *stream, void *memory) {
    return (sample_view){memory, stream->head_frame_count, stream->channel_count, stream->format};
}

static inline bool bell_window_is_in_head(const wire_stream *stream, uint32_t window_number) {
    return (uint64_t)window_number * WIRE_WINDOW_FRAMES < stream->head_frame_count;
}

/// How many windows a voice keeps on its way: the one that it is in, and those ahead. `step` is its speed,
/// with 32 bits of fraction.
static inline uint32_t bell_windows_on_path(const wire_stream *stream, uint64_t step) {
    const uint64_t count = (stream->ahead_frames * (step >> 16) >> 16) / WIRE_WINDOW_FRAMES + 2;
    return stream->ahead_frames
               ? (uint32_t)bell_min64(bell_max64(count, WIRE_FEWEST_WINDOWS), WIRE_WINDOW_COUNT)
               : WIRE_WINDOW_COUNT;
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

// The newest samples of one channel, from one writer that never waits to any number of readers. A reader that
// falls behind loses the oldest.
#ifndef BELL_HOST_NATIVE_SAMPLE_RING_H
#define BELL_HOST_NATIVE_SAMPLE_RING_H

#include <bellcote/base.h>

#include <stdatomic.h>

typedef struct sample_ring {
    uint32_t kept_frames; ///< How far back a reader can go. The rest is room for the writer meanwhile.
    uint32_t mask;
    _Atomic uint64_t written;
    _Atomic float samples[];
} sample_ring;

/// An empty ring, or NULL. Free it with bell_free.
sample_ring *bell_ring_create(const bell_allocator *allocator, uint32_t kept_frames);

/// Appends the mean of each interleaved frame's channels, each clipped to full scale. NaN becomes 0.
void bell_ring_write(sample_ring *ring, const float *samples, uint32_t frame_count, uint32_t channel_count);

/// How many frames a reader at `cursor` could take.
uint32_t bell_ring_unread(const sample_ring *ring, uint64_t cursor);

/// Copies up to `capacity` frames, moves `cursor` past them, and returns how many.
uint32_t bell_ring_read(const sample_ring *ring, uint64_t *cursor, float *samples, uint32_t capacity);

#endif

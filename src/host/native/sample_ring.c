// A ring of the newest samples. They are atomic, so a reader that the writer overtakes gets wrong samples but
// no data race.
#include "host/native/sample_ring.h"

#include "base/assert.h"
#include "base/maths.h"
#include "base/memory.h"

#include <math.h>

sample_ring *bell_ring_create(const bell_allocator *allocator, uint32_t kept_frames) {
    uint32_t capacity = 1;
    while (capacity < kept_frames + kept_frames / 4)
        capacity *= 2;
    sample_ring *ring = bell_allocate_zeroed(allocator, 1, sizeof *ring + capacity * sizeof *ring->samples);
    if (ring) {
        ring->kept_frames = kept_frames;
        ring->mask = capacity - 1;
    }
    return ring;
}

void bell_ring_write(sample_ring *ring, const float *samples, uint32_t frame_count, uint32_t channel_count) {
    const uint64_t written = ring->written;
    for (uint32_t frame = 0; frame < frame_count; frame++) {
        float sum = 0;
        for (uint32_t channel = 0; channel < channel_count; channel++, samples++)
            sum += isnan(*samples) ? 0 : bell_clampf(*samples, -1, 1);
        atomic_store_explicit(&ring->samples[(written + frame) & ring->mask], sum / (float)channel_count,
                              memory_order_relaxed);
    }
    ring->written = written + frame_count;
}

uint32_t bell_ring_unread(const sample_ring *ring, uint64_t cursor) {
    return (uint32_t)bell_min64(ring->written - cursor, ring->kept_frames);
}

uint32_t bell_ring_read(const sample_ring *ring, uint64_t *cursor, float *samples, uint32_t capacity) {
    BELL_ASSERT(*cursor <= ring->written);
    const uint64_t written = ring->written,
                   first = written - bell_min64(written - *cursor, ring->kept_frames);
    const uint32_t count = bell_min32((uint32_t)(written - first), capacity);
    for (uint32_t i = 0; i < count; i++)
        samples[i] = atomic_load_explicit(&ring->samples[(first + i) & ring->mask], memory_order_relaxed);
    *cursor = first + count;
    return count;
}

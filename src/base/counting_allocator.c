// Counts memory by writing each allocation's size just before it.
#include "base/counting_allocator.h"

#include "base/assert.h"
#include "base/memory.h"

#include <stdatomic.h>

typedef struct allocation_counter {
    bell_allocator inner;
    atomic_size_t used_bytes;
} allocation_counter;

typedef struct counted_allocation {
    size_t lead_bytes, total_bytes;
} counted_allocation;

static void *allocate(void *user, size_t byte_count, size_t alignment) {
    allocation_counter *counter = user;
    const size_t lead_bytes = alignment > sizeof(counted_allocation) ? alignment : sizeof(counted_allocation);
    if (byte_count > SIZE_MAX - lead_bytes)
        return NULL;
    char *start = counter->inner.allocate(counter->inner.user, lead_bytes + byte_count, lead_bytes);
    if (!start)
        return NULL;
    ((counted_allocation *)(start + lead_bytes))[-1] =
        (counted_allocation){lead_bytes, lead_bytes + byte_count};
    atomic_fetch_add_explicit(&counter->used_bytes, lead_bytes + byte_count, memory_order_relaxed);
    return start + lead_bytes;
}

static void release(void *user, void *memory) {
    allocation_counter *counter = user;
    const bell_allocator inner = counter->inner;
    const counted_allocation entry = ((counted_allocation *)memory)[-1];
    bell_free(&inner, (char *)memory - entry.lead_bytes);
    // Only the final release uses acquire order. Otherwise counting would synchronize threads, and hide races
    // from a sanitizer.
    const size_t before =
        atomic_fetch_sub_explicit(&counter->used_bytes, entry.total_bytes, memory_order_release);
    BELL_ASSERT(before >= entry.total_bytes);
    if (before == entry.total_bytes && atomic_load_explicit(&counter->used_bytes, memory_order_acquire) == 0)
        bell_free(&inner, counter);
}

void *bell_counting_allocator_open(const bell_allocator *inner, size_t byte_count, bell_allocator *counting) {
    allocation_counter *counter = bell_allocate_zeroed(inner, 1, sizeof *counter);
    if (!counter)
        return NULL;
    counter->inner = *inner;
    *counting = (bell_allocator){allocate, release, counter};
    void *first = bell_allocate_zeroed(counting, 1, byte_count);
    if (!first)
        bell_free(inner, counter);
    return first;
}

size_t bell_counting_allocator_bytes(const bell_allocator *counting) {
    allocation_counter *counter = counting->user;
    return sizeof *counter + counter->used_bytes;
}

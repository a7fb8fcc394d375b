// An allocator that counts what is out and can be told to refuse.
#include "support/mocks/counting_allocator.h"

#include "support/aligned.h"

#include <string.h>

enum {
    HEADER_BYTES = 64
};

static void *allocate(void *user, size_t byte_count, size_t alignment) {
    counting_allocator *counter = user;
    if (atomic_fetch_add(&counter->allocation_count, 1) + 1 == counter->refuse_number ||
        alignment > HEADER_BYTES)
        return NULL;
    void *memory = aligned_take(HEADER_BYTES, HEADER_BYTES + byte_count);
    if (!memory)
        return NULL;
    memcpy(memory, &byte_count, sizeof byte_count);
    const size_t live = atomic_fetch_add(&counter->live_bytes, byte_count) + byte_count;
    if (live > counter->peak_bytes)
        counter->peak_bytes = live;
    // All ones is NaN, so reading memory that was never written shows in the sound.
    return memset((char *)memory + HEADER_BYTES, 0xFF, byte_count);
}

static void release(void *user, void *memory) {
    counting_allocator *counter = user;
    char *header = (char *)memory - HEADER_BYTES;
    size_t byte_count;
    memcpy(&byte_count, header, sizeof byte_count);
    counter->live_bytes -= byte_count;
    counter->release_count++;
    aligned_give_back(header);
}

void counting_allocator_init(counting_allocator *counter) {
    *counter = (counting_allocator){.allocator = {allocate, release, counter}};
}

// Memory through the game's allocator, and arrays that grow.
#include "base/memory.h"

#include "base/assert.h"

#include <stdlib.h>
#include <string.h>

// Windows has no aligned_alloc, because its `free` could not take such memory back.
#ifdef _WIN32
#include <malloc.h>
#define ALLOCATE_ALIGNED(alignment, byte_count) _aligned_malloc(byte_count, alignment)
#define FREE_ALIGNED _aligned_free
#elif defined __APPLE__ // Its aligned_alloc refuses an alignment that is less than a pointer's.
#define ALLOCATE_ALIGNED(alignment, byte_count)                                                              \
    ((alignment) < sizeof(void *) ? malloc(byte_count) : aligned_alloc(alignment, byte_count))
#define FREE_ALIGNED free
#else
#define ALLOCATE_ALIGNED aligned_alloc
#define FREE_ALIGNED free
#endif

static void *system_allocate(void *user, size_t byte_count, size_t alignment) {
    (void)user;
    if (byte_count > SIZE_MAX - alignment)
        return NULL;
    return ALLOCATE_ALIGNED(alignment, (byte_count + alignment - 1) & ~(alignment - 1));
}

static void system_release(void *user, void *memory) {
    (void)user;
    FREE_ALIGNED(memory);
}

bell_allocator bell_allocator_or_default(const bell_allocator *chosen) {
    return chosen ? *chosen : (bell_allocator){system_allocate, system_release, NULL};
}

void *bell_allocate(const bell_allocator *allocator, size_t byte_count) {
    return allocator->allocate(allocator->user, byte_count ? byte_count : 1, BELL_ALIGNMENT);
}

void *bell_allocate_zeroed(const bell_allocator *allocator, size_t count, size_t item_bytes) {
    if (item_bytes && count > SIZE_MAX / item_bytes)
        return NULL;
    void *memory = bell_allocate(allocator, count * item_bytes);
    return memory ? memset(memory, 0, count * item_bytes) : NULL;
}

void *bell_allocate_record(const bell_allocator *allocator, size_t byte_count) {
    void *memory = allocator->allocate(allocator->user, byte_count, _Alignof(max_align_t));
    return memory ? memset(memory, 0, byte_count) : NULL;
}

void bell_free(const bell_allocator *allocator, void *memory) {
    if (memory)
        allocator->release(allocator->user, memory);
}

char *bell_copy_string(const bell_allocator *allocator, const char *text) {
    const size_t byte_count = strlen(text) + 1;
    char *copy = bell_allocate(allocator, byte_count);
    return copy ? memcpy(copy, text, byte_count) : NULL;
}

bool bell_array_grow(const bell_allocator *allocator, void *items, uint32_t *capacity, size_t total,
                     size_t item_bytes) {
    BELL_ASSERT(total > *capacity);
    if (total > UINT32_MAX / 2)
        return false;
    const size_t grown = total + total / 2 + 4;
    void *fresh = bell_allocate_zeroed(allocator, grown, item_bytes);
    if (!fresh)
        return false;
    void *old;
    memcpy(&old, items, sizeof old);
    if (old)
        memcpy(fresh, old, *capacity * item_bytes);
    bell_free(allocator, old);
    memcpy(items, &fresh, sizeof fresh);
    *capacity = (uint32_t)grown;
    return true;
}

// What the libraries call of the allocator, beyond what the engine does. See host/wasm/libc_heap.c.
#include "host/wasm/heap.h"

#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved

void *malloc(size_t byte_count) {
    return aligned_alloc(_Alignof(max_align_t), byte_count);
}

void *calloc(size_t count, size_t item_bytes) {
    size_t byte_count;
    if (__builtin_mul_overflow(count, item_bytes, &byte_count))
        return NULL;
    void *memory = aligned_alloc(_Alignof(max_align_t), byte_count);
    return memory ? memset(memory, 0, byte_count) : NULL;
}

void *realloc(void *memory, size_t byte_count) {
    const size_t room = memory ? bell_heap_room(memory) : 0;
    if (memory && byte_count <= room)
        return memory;
    // It grows by a share at least, since libogg asks for only a page more each time.
    void *larger = malloc(byte_count - room < room / 4 ? room + room / 4 : byte_count);
    if (larger && memory) {
        memcpy(larger, memory, room);
        free(memory);
    }
    return larger;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

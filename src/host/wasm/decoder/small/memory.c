// The engine's own allocator and sort stand in for wasi-libc's, which are several times their size.
#include "host/wasm/heap.h"
#include "host/wasm/sort.h"

#include <stdlib.h>
#include <string.h>

static void *grow_memory(size_t page_count) {
    const size_t first = __builtin_wasm_memory_grow(0, page_count);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): an address is an offset in the memory
    return first == SIZE_MAX ? NULL : (void *)(first * HEAP_PAGE_BYTES);
}

static heap only_heap = {.grow = grow_memory};

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved

void *aligned_alloc(size_t alignment, size_t byte_count) {
    return bell_heap_allocate(&only_heap, byte_count, alignment);
}

void *malloc(size_t byte_count) {
    return bell_heap_allocate(&only_heap, byte_count, _Alignof(max_align_t));
}

void *calloc(size_t count, size_t item_bytes) {
    size_t byte_count;
    if (__builtin_mul_overflow(count, item_bytes, &byte_count))
        return NULL;
    void *memory = bell_heap_allocate(&only_heap, byte_count, _Alignof(max_align_t));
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

void free(void *memory) {
    bell_heap_free(&only_heap, memory);
}

void qsort(void *items, size_t count, size_t item_bytes, int (*compare)(const void *, const void *)) {
    bell_heapsort(items, count, item_bytes, compare);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// The allocator and the sort that stand in for wasi-libc's, in the engine's module and in the small decoders.
#include "host/wasm/heap.h"
#include "host/wasm/sort.h"

#include <stdlib.h>

static void *grow_memory(size_t page_count) {
    const size_t first = __builtin_wasm_memory_grow(0, page_count);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): an address is an offset in the memory
    return first == SIZE_MAX ? NULL : (void *)(first * HEAP_PAGE_BYTES);
}

static heap only_heap = {.grow = grow_memory};

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved

// wasi-libc's malloc or realloc would bring in a second heap, whose `free` the linker refuses as a duplicate.
void *aligned_alloc(size_t alignment, size_t byte_count) {
    return bell_heap_allocate(&only_heap, byte_count, alignment);
}

void free(void *memory) {
    bell_heap_free(&only_heap, memory);
}

void qsort(void *items, size_t count, size_t item_bytes, int (*compare)(const void *, const void *)) {
    bell_heapsort(items, count, item_bytes, compare);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

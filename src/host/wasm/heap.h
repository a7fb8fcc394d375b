// The module's allocator. It is a tenth of the size of wasi-libc's, and each call takes a bounded time.
#ifndef BELL_HOST_WASM_HEAP_H
#define BELL_HOST_WASM_HEAP_H

#include <stddef.h>
#include <stdint.h>

enum {
    HEAP_PAGE_BYTES = 1 << 16,
    HEAP_CLASS_COUNT = 256
};

/// Zero all but `grow` for an empty one.
typedef struct heap {
    /// Gives more pages, which start where the last ones ended, or NULL.
    void *(*grow)(size_t page_count);
    struct heap_block *end;                    ///< A block of no size, after the last.
    uint32_t filled[HEAP_CLASS_COUNT / 32];    ///< A bit for each list that is not empty.
    struct heap_block *free[HEAP_CLASS_COUNT]; ///< A list for each class of size.
} heap;

/// `alignment` is a power of two, up to a page. Returns NULL if there is no room.
void *bell_heap_allocate(heap *self, size_t byte_count, size_t alignment);

/// How many bytes may be used at `memory`, which is at least what was asked for.
size_t bell_heap_room(const void *memory);

/// `memory` may be NULL.
void bell_heap_free(heap *self, void *memory);

#endif

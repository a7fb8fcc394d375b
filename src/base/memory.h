// Memory through the game's allocator, and arrays that grow.
#ifndef BELL_BASE_MEMORY_H
#define BELL_BASE_MEMORY_H

#include <bellcote/base.h>

/// Memory is aligned to a cache line, which is also the widest vector.
#define BELL_ALIGNMENT 64

#define BELL_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/// `byte_count` rounded up to a multiple of BELL_ALIGNMENT.
static inline size_t bell_align(size_t byte_count) {
    return (byte_count + BELL_ALIGNMENT - 1) & ~(size_t)(BELL_ALIGNMENT - 1);
}

/// A copy of `chosen`, or the C library's allocator if that is NULL.
bell_allocator bell_allocator_or_default(const bell_allocator *chosen);

/// Uninitialised memory, or NULL.
void *bell_allocate(const bell_allocator *allocator, size_t byte_count);

/// Zeroed memory for `count` items, or NULL, also if their size overflows.
void *bell_allocate_zeroed(const bell_allocator *allocator, size_t count, size_t item_bytes);

/// Zeroed memory for a small record that there may be many of, or NULL. It is not aligned for vectors.
void *bell_allocate_record(const bell_allocator *allocator, size_t byte_count);

/// Frees memory. NULL is allowed.
void bell_free(const bell_allocator *allocator, void *memory);

/// A copy of a string, or NULL.
char *bell_copy_string(const bell_allocator *allocator, const char *text);

/// The type of a growing array. All zero is an empty one.
#define BELL_ARRAY(type)                                                                                     \
    struct {                                                                                                 \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot be bracketed */                    \
        uint32_t count, capacity;                                                                            \
    }

/// Makes room for `total` items in a BELL_ARRAY. Yields false, and leaves it as it was, without memory.
#define BELL_RESERVE(allocator, array, total)                                                                \
    ((total) <= (array).capacity ||                                                                          \
     bell_array_grow(allocator, &(array).items, &(array).capacity, total,                                    \
                     sizeof *(array).items)) /* NOLINT(bugprone-sizeof-expression): items may be pointers */

/// The slow half of BELL_RESERVE. `items` is the address of the array's pointer.
bool bell_array_grow(const bell_allocator *allocator, void *items, uint32_t *capacity, size_t total,
                     size_t item_bytes);

#endif

// Memory that is taken piece by piece and freed all at once.
#ifndef BELL_BASE_ARENA_H
#define BELL_BASE_ARENA_H

#include <bellcote/base.h>

/// With its allocator set and the rest zero, it is empty.
typedef struct arena {
    const bell_allocator *allocator;
    union arena_piece *newest;
} arena;

/// Zeroed memory for `count` items, which may be 0, or NULL if the allocator refuses.
void *bell_arena_take(arena *memory, size_t count, size_t item_bytes);

/// Frees all that was taken, and leaves it empty.
void bell_arena_free(arena *memory);

#endif

// Memory that is taken piece by piece and freed all at once.
#include "base/arena.h"

#include <string.h>

typedef union arena_piece {
    union arena_piece *older;
    max_align_t alignment;
} arena_piece;

void *bell_arena_take(arena *memory, size_t count, size_t item_bytes) {
    if (count > SIZE_MAX / 2 / item_bytes)
        return NULL;
    const size_t byte_count = count * item_bytes;
    arena_piece *piece = memory->allocator->allocate(memory->allocator->user, sizeof *piece + byte_count,
                                                     _Alignof(arena_piece));
    if (!piece)
        return NULL;
    piece->older = memory->newest;
    memory->newest = piece;
    return memset(piece + 1, 0, byte_count);
}

void bell_arena_free(arena *memory) {
    // The arena itself may lie in one of its pieces.
    const arena pieces = *memory;
    memory->newest = NULL;
    for (arena_piece *piece = pieces.newest, *older; piece; piece = older) {
        older = piece->older;
        pieces.allocator->release(pieces.allocator->user, piece);
    }
}

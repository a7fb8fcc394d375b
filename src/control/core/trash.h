// Large memory on its way to being freed.
//
// The system takes about a millisecond to get back 10 MB, so a level's sounds would cost the game a frame. An
// update frees a little, and hands more than that to the host.
#ifndef BELL_CONTROL_CORE_TRASH_H
#define BELL_CONTROL_CORE_TRASH_H

#include <bellcote/base.h>

/// It lies at the start of the memory that it stands for.
typedef struct trash_block {
    struct trash_block *next;
    size_t byte_count;
} trash_block;

/// All zero is an empty one.
typedef struct trash_bin {
    trash_block *first, *last;
    size_t byte_count; ///< Put in since it was last empty.
    /// Has another thread free the list from `first` to `last`, or returns false. NULL where freeing is
    /// quick.
    bool (*hand_over)(bell_engine *engine, trash_block *first, trash_block *last);
} trash_bin;

/// Takes over memory from the engine's allocator. NULL is allowed.
void bell_trash_put(bell_engine *engine, void *memory, size_t byte_count);

/// Frees one update's share, or hands all of it over.
void bell_trash_advance(bell_engine *engine);

/// Frees the blocks of a list until `byte_count` is reached, on any thread. Returns the rest.
trash_block *bell_trash_free(const bell_allocator *allocator, trash_block *first, size_t byte_count);

#endif

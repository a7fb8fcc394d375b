// Frees large memory without holding up the game's thread.
#include "control/engine.h"

enum {
    UPDATE_BYTES = 4 << 20
};

void bell_trash_put(bell_engine *engine, void *memory, size_t byte_count) {
    trash_bin *bin = &engine->resources.trash;
    if (!memory || byte_count < sizeof(trash_block) || !bin->hand_over) {
        bell_free(&engine->allocator, memory);
        return;
    }
    trash_block *block = memory;
    *block = (trash_block){NULL, byte_count};
    *(bin->first ? &bin->last->next : &bin->first) = block;
    bin->last = block;
    bin->byte_count += byte_count;
}

trash_block *bell_trash_free(const bell_allocator *allocator, trash_block *first, size_t byte_count) {
    for (size_t freed_bytes = 0; first && freed_bytes < byte_count;) {
        trash_block *block = first;
        first = block->next;
        freed_bytes += block->byte_count;
        bell_free(allocator, block);
    }
    return first;
}

void bell_trash_advance(bell_engine *engine) {
    trash_bin *bin = &engine->resources.trash;
    const bool is_handed_over =
        bin->byte_count > UPDATE_BYTES && bin->hand_over(engine, bin->first, bin->last);
    bin->first = is_handed_over ? NULL : bell_trash_free(&engine->allocator, bin->first, UPDATE_BYTES);
    if (!bin->first)
        bin->byte_count = 0;
}

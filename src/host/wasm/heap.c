// Segregated fits with boundary tags: free blocks are listed by size, and free neighbours are always joined.
#include "host/wasm/heap.h"

typedef struct heap_block {
    size_t bytes_before; ///< The size of the block before, or 0 for the first.
    size_t bytes;        ///< With these two words, and with IS_FREE added while it is.
    /// In a free block, its list. In any other, the memory starts here.
    struct heap_block *next, **link;
} heap_block;

enum {
    IS_FREE = 1,
    HEADER_BYTES = offsetof(heap_block, next),
    GRAIN = sizeof(heap_block), // Every size, and the address of all memory, is a multiple of it.
    MAX_TRIES = 8               // In one list. Only the first lists have blocks that may be too small.
};

/// There are eight classes to each doubling.
static unsigned class_of(size_t bytes) {
    const unsigned shift = 28 - (unsigned)__builtin_clz((uint32_t)bytes);
    return 8 * shift + (bytes >> shift & 7);
}

static heap_block *block_at(void *address, size_t offset) {
    return (heap_block *)((char *)address + offset);
}

static heap_block *block_before(heap_block *block) {
    return (heap_block *)((char *)block - block->bytes_before);
}

static void set_size(heap_block *block, size_t bytes) {
    block->bytes = block_at(block, bytes)->bytes_before = bytes;
}

static void unlist(heap *self, heap_block *block) {
    const unsigned index = class_of(block->bytes -= IS_FREE);
    *block->link = block->next;
    if (block->next)
        block->next->link = block->link;
    if (!self->free[index])
        self->filled[index / 32] &= ~(1u << index % 32);
}

static void release(heap *self, heap_block *block) {
    heap_block *after = block_at(block, block->bytes), *before = block_before(block);
    if (after->bytes & IS_FREE) {
        unlist(self, after);
        set_size(block, block->bytes + after->bytes);
    }
    if (before->bytes & IS_FREE) {
        unlist(self, before);
        set_size(before, before->bytes + block->bytes);
        block = before;
    }
    const unsigned index = class_of(block->bytes);
    block->bytes += IS_FREE;
    block->link = &self->free[index];
    block->next = *block->link;
    if (block->next)
        block->next->link = &block->next;
    *block->link = block;
    self->filled[index / 32] |= 1u << index % 32;
}

/// Cuts a block that is in use after `bytes`, and returns the second part.
static heap_block *split(heap_block *block, size_t bytes) {
    heap_block *rest = block_at(block, bytes);
    set_size(rest, block->bytes - bytes);
    set_size(block, bytes);
    return rest;
}

/// The bytes to pass over at a block's start, for its memory to be aligned.
static size_t gap_in(const heap_block *block, size_t alignment) {
    return -((uintptr_t)block + HEADER_BYTES) & (alignment - 1);
}

static heap_block *find(const heap *self, size_t bytes, size_t alignment) {
    for (unsigned index = class_of(bytes); index < HEAP_CLASS_COUNT; index++) {
        const uint32_t filled = self->filled[index / 32] >> index % 32;
        if (!filled) {
            index |= 31;
            continue;
        }
        index += (unsigned)__builtin_ctz(filled);
        heap_block *block = self->free[index];
        for (int tries = 0; block && tries < MAX_TRIES; tries++, block = block->next)
            if (block->bytes >= bytes + gap_in(block, alignment))
                return block;
    }
    return NULL;
}

/// Makes the last block free and of at least `bytes`, and returns it.
static heap_block *extend(heap *self, size_t bytes) {
    heap_block *block = self->end;
    const size_t last = block ? block_before(block)->bytes : 0, spare = last & IS_FREE ? last - IS_FREE : 0;
    if (!block || spare < bytes) {
        const size_t page_count = (bytes - spare + GRAIN) / HEAP_PAGE_BYTES + 1;
        size_t added = page_count * HEAP_PAGE_BYTES;
        void *pages = self->grow(page_count);
        if (!pages)
            return NULL;
        if (!block) {
            block = block_at(pages, GRAIN - HEADER_BYTES);
            block->bytes_before = 0;
            added -= GRAIN;
        }
        set_size(block, added);
        self->end = block_at(block, added);
        self->end->bytes = 0;
        release(self, block);
    }
    return block_before(self->end);
}

void *bell_heap_allocate(heap *self, size_t byte_count, size_t alignment) {
    if (byte_count > INT32_MAX)
        return NULL;
    const size_t bytes = (byte_count + HEADER_BYTES + GRAIN - 1) / GRAIN * GRAIN;
    heap_block *block = find(self, bytes, alignment);
    if (!block)
        block = extend(self, bytes + alignment);
    if (!block)
        return NULL;
    unlist(self, block);
    const size_t gap = gap_in(block, alignment);
    if (gap) {
        heap_block *skipped = block;
        block = split(skipped, gap);
        release(self, skipped);
    }
    if (block->bytes > bytes)
        release(self, split(block, bytes));
    return block_at(block, HEADER_BYTES);
}

size_t bell_heap_room(const void *memory) {
    return ((const heap_block *)((const char *)memory - HEADER_BYTES))->bytes - HEADER_BYTES;
}

void bell_heap_free(heap *self, void *memory) {
    if (memory)
        release(self, (heap_block *)((char *)memory - HEADER_BYTES));
}

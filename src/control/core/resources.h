// Blocks: memory that control prepares, lends to render by id, and frees once render has let go of it.
#ifndef BELL_CONTROL_CORE_BLOCKS_H
#define BELL_CONTROL_CORE_BLOCKS_H

#include "base/memory.h"
#include "wire/packet.h"

/// Frees a block that needs more than bell_free.
typedef void block_disposer(bell_engine *engine, void *memory);

/// A block goes through the store's lists in order. It can be in `unbound` and `retiring` at once.
typedef struct block_record {
    void *memory;
    size_t byte_count;
    block_disposer *dispose;
    uint64_t unbind_sequence;
    uint32_t next_unbound, next;
    block_kind kind;
} block_record;

typedef struct block_list {
    uint32_t first, last, count;
} block_list;

/// All zero is an empty store.
typedef struct block_store {
    BELL_ARRAY(block_record) records; ///< By id.
    block_list unbound, retiring, retired, unused;
    uint32_t slot_page_count; ///< They have room of their own.
} block_store;

/// Whether render has the block once the packets so far are applied, or will get it with the next.
static inline bool bell_block_is_lent(const block_record *block) {
    return block->memory && !block->unbind_sequence;
}

/// Makes sure that the next `count` additions cannot fail.
bell_result bell_blocks_reserve(bell_engine *engine, uint32_t count);

/// Takes over memory, for which room was reserved, and returns its id. Commands may name it from the next
/// packet on. Control must not touch the memory after that packet: in a browser render has only a copy.
/// With a NULL `dispose` it is freed with the engine's allocator.
uint32_t bell_block_add(bell_engine *engine, block_kind kind, void *memory, size_t byte_count,
                        block_disposer *dispose);

/// Reserves, allocates and adds a block of zeros.
bell_result bell_block_add_zeroed(bell_engine *engine, block_kind kind, size_t byte_count,
                                  const char *purpose, uint32_t *id);

/// Frees a block, later: the next packet must end render's use of it. Id 0 is ignored. Not while a packet is
/// being written.
void bell_block_retire(bell_engine *engine, uint32_t id);

/// The room for the binds and unbinds of the next packet.
size_t bell_blocks_packet_bytes(const bell_engine *engine);

/// Appends the binds, and lists their memory.
void bell_blocks_write_binds(bell_engine *engine, wire_packet *packet, void **memories);

/// Appends the unbinds.
void bell_blocks_write_unbinds(bell_engine *engine, wire_packet *packet);

/// Frees the blocks whose unbinding render has acknowledged.
void bell_blocks_collect(bell_engine *engine);

/// Frees every block, retired or not.
void bell_blocks_destroy(bell_engine *engine);

#endif

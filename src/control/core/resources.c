// Blocks: memory that control lends to render by id.
#include "control/engine.h"

static void push(block_store *store, block_list *list, uint32_t id) {
    *(list->count++ ? &store->records.items[list->last].next : &list->first) = id;
    list->last = id;
}

static uint32_t pop(block_store *store, block_list *list) {
    const uint32_t id = list->first;
    list->first = store->records.items[id].next;
    list->count--;
    return id;
}

bell_result bell_blocks_reserve(bell_engine *engine, uint32_t count) {
    block_store *store = &engine->blocks;
    const size_t total =
        (size_t)(store->records.count ? store->records.count : 1) - store->unused.count + count;
    // Room is kept for the pages of slots. An update that was refused one could never send what frees a
    // block.
    const uint32_t room = engine->config.block_capacity - WIRE_MAX_SLOTS / WIRE_PAGE_SLOTS;
    if (total > room + store->slot_page_count)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT,
                         "Call bell_update so that released ones are freed, or raise max_clips.",
                         "the mixer has room for %u clips, streams, effects and taps together", room - 1);
    if (!BELL_RESERVE(&engine->allocator, store->records, total))
        return BELL_FAIL_MEMORY(&engine->error, "the mixer's table");
    store->records.count += !store->records.count;
    return BELL_OK;
}

uint32_t bell_block_add(bell_engine *engine, block_kind kind, void *memory, size_t byte_count,
                        block_disposer *dispose) {
    block_store *store = &engine->blocks;
    const uint32_t id = store->unused.count ? pop(store, &store->unused) : store->records.count++;
    store->records.items[id] =
        (block_record){memory, byte_count, dispose, .next_unbound = store->unbound.first, .kind = kind};
    store->unbound.first = id;
    store->unbound.count++;
    return id;
}

bell_result bell_block_add_zeroed(bell_engine *engine, block_kind kind, size_t byte_count,
                                  const char *purpose, uint32_t *id) {
    BELL_TRY(bell_blocks_reserve(engine, 1));
    void *memory = bell_allocate_zeroed(&engine->allocator, 1, byte_count);
    if (!memory)
        return BELL_FAIL_MEMORY(&engine->error, purpose);
    *id = bell_block_add(engine, kind, memory, byte_count, NULL);
    return BELL_OK;
}

void bell_block_retire(bell_engine *engine, uint32_t id) {
    if (id)
        push(&engine->blocks, &engine->blocks.retiring, id);
}

size_t bell_blocks_packet_bytes(const bell_engine *engine) {
    return engine->blocks.unbound.count * sizeof(wire_bind) +
           engine->blocks.retiring.count * sizeof(wire_command);
}

void bell_blocks_write_binds(bell_engine *engine, wire_packet *packet, void **memories) {
    block_list *unbound = &engine->blocks.unbound;
    for (; unbound->count; unbound->count--) {
        const block_record *block = &engine->blocks.records.items[unbound->first];
        wire_bind *bind = bell_packet_append(packet, WIRE_BLOCKS, WIRE_BIND, unbound->first, sizeof *bind);
        bind->byte_count = block->byte_count;
        *memories++ = block->memory;
        unbound->first = block->next_unbound;
    }
}

void bell_blocks_write_unbinds(bell_engine *engine, wire_packet *packet) {
    block_store *store = &engine->blocks;
    while (store->retiring.count) {
        const uint32_t id = pop(store, &store->retiring);
        bell_packet_append(packet, WIRE_BLOCKS, WIRE_UNBIND, id, sizeof(wire_command));
        store->records.items[id].unbind_sequence = packet->sequence;
        push(store, &store->retired, id);
    }
}

static void dispose(bell_engine *engine, uint32_t id) {
    const block_record block = engine->blocks.records.items[id];
    engine->blocks.records.items[id].memory = NULL;
    if (block.dispose)
        block.dispose(engine, block.memory);
    else
        bell_free(&engine->allocator, block.memory);
}

void bell_blocks_collect(bell_engine *engine) {
    block_store *store = &engine->blocks;
    while (store->retired.count &&
           store->records.items[store->retired.first].unbind_sequence <= engine->acknowledged) {
        const uint32_t id = pop(store, &store->retired);
        dispose(engine, id);
        push(store, &store->unused, id);
    }
}

void bell_blocks_destroy(bell_engine *engine) {
    for (uint32_t id = 1; id < engine->blocks.records.count; id++)
        if (engine->blocks.records.items[id].memory)
            dispose(engine, id);
    bell_free(&engine->allocator, engine->blocks.records.items);
}

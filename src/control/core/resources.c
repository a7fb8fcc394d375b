// Resources: memory that control lends to render by id.
#include "control/engine.h"

#include "base/assert.h"

static void push(resource_store *store, resource_list *list, uint32_t id) {
    *(list->count++ ? &store->records.items[list->last].next : &list->first) = id;
    list->last = id;
}

static uint32_t pop(resource_store *store, resource_list *list) {
    BELL_ASSERT(list->count);
    const uint32_t id = list->first;
    list->first = store->records.items[id].next;
    list->count--;
    return id;
}

bell_result bell_resources_reserve(bell_engine *engine, uint32_t count) {
    resource_store *store = &engine->resources;
    const size_t total =
        (size_t)(store->records.count ? store->records.count : 1) - store->unused.count + count;
    // Ids are set aside for the pages of slots. If an update failed for want of one, it could never send the
    // unbinds that free others.
    const uint32_t room = engine->config.resource_capacity - WIRE_MAX_SLOTS / WIRE_PAGE_SLOTS;
    if (total > room + store->slot_page_count)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT,
                         "Call bell_update so that released ones are freed, or raise max_clips.",
                         "the mixer has room for %u clips, streams, effects and taps together", room - 1);
    if (!BELL_RESERVE(&engine->allocator, store->records, total))
        return BELL_FAIL_MEMORY(&engine->error, "the mixer's table");
    store->records.count += !store->records.count;
    return BELL_OK;
}

uint32_t bell_resource_add(bell_engine *engine, resource_kind kind, void *memory, size_t byte_count,
                           resource_disposer *dispose) {
    resource_store *store = &engine->resources;
    BELL_ASSERT(memory && (store->unused.count || store->records.count < store->records.capacity));
    const uint32_t id = store->unused.count ? pop(store, &store->unused) : store->records.count++;
    store->records.items[id] =
        (resource_record){memory, byte_count, dispose, .next_unbound = store->unbound.first, .kind = kind};
    if (store->unbound.count++)
        store->records.items[store->unbound.first].previous_unbound = id;
    store->unbound.first = id;
    return id;
}

bell_result bell_resource_add_zeroed(bell_engine *engine, resource_kind kind, size_t byte_count,
                                     const char *purpose, uint32_t *id) {
    BELL_TRY(bell_resources_reserve(engine, 1));
    void *memory = bell_allocate_zeroed(&engine->allocator, 1, byte_count);
    if (!memory)
        return BELL_FAIL_MEMORY(&engine->error, purpose);
    *id = bell_resource_add(engine, kind, memory, byte_count, NULL);
    return BELL_OK;
}

void bell_resource_retire(bell_engine *engine, uint32_t id) {
    BELL_ASSERT(!id || bell_resource_is_lent(&engine->resources.records.items[id]));
    if (id)
        push(&engine->resources, &engine->resources.retiring, id);
}

bool bell_resources_grow_table(bell_engine *engine, void ***table, uint32_t *room) {
    resource_store *store = &engine->resources;
    *table = NULL;
    if (store->records.count <= (store->table_room ? store->table_room : WIRE_FIRST_RESOURCES))
        return true;
    store->tables.allocator = &engine->allocator;
    *room = 2 * store->records.count;
    *table = (void **)bell_arena_take(&store->tables, *room, sizeof **table);
    if (*table)
        store->table_room = *room;
    return *table;
}

size_t bell_resources_packet_bytes(const bell_engine *engine) {
    return engine->resources.unbound.count * sizeof(wire_bind) +
           engine->resources.retiring.count * sizeof(wire_command);
}

void bell_resources_write_binds(bell_engine *engine, wire_packet *packet, void **memories) {
    resource_list *unbound = &engine->resources.unbound;
    for (; unbound->count; unbound->count--) {
        resource_record *resource = &engine->resources.records.items[unbound->first];
        resource->is_bound = true;
        wire_bind *bind = bell_packet_append(packet, WIRE_RESOURCES, WIRE_BIND, unbound->first, sizeof *bind);
        bind->byte_count = resource->byte_count;
        *memories++ = resource->memory;
        unbound->first = resource->next_unbound;
    }
}

void bell_resources_write_unbinds(bell_engine *engine, wire_packet *packet) {
    resource_store *store = &engine->resources;
    while (store->retiring.count) {
        const uint32_t id = pop(store, &store->retiring);
        bell_packet_append(packet, WIRE_RESOURCES, WIRE_UNBIND, id, sizeof(wire_command));
        store->records.items[id].unbind_sequence = packet->sequence;
        push(store, &store->retired, id);
    }
}

static void dispose(bell_engine *engine, uint32_t id, bool may_wait) {
    const resource_record resource = engine->resources.records.items[id];
    engine->resources.records.items[id].memory = NULL;
    if (resource.dispose)
        resource.dispose(engine, resource.memory);
    else if (may_wait)
        bell_trash_put(engine, resource.memory, resource.byte_count);
    else
        bell_free(&engine->allocator, resource.memory);
}

void bell_resource_discard(bell_engine *engine, uint32_t id) {
    resource_store *store = &engine->resources;
    resource_record *records = store->records.items;
    if (!id || records[id].is_bound) {
        bell_resource_retire(engine, id);
        return;
    }
    const uint32_t previous = records[id].previous_unbound, next = records[id].next_unbound;
    *(id == store->unbound.first ? &store->unbound.first : &records[previous].next_unbound) = next;
    records[next].previous_unbound = previous; // Id 0 has a record too, which nothing reads.
    store->unbound.count--;
    dispose(engine, id, false);
    push(store, &store->unused, id);
}

void bell_resources_collect(bell_engine *engine) {
    resource_store *store = &engine->resources;
    while (store->retired.count &&
           store->records.items[store->retired.first].unbind_sequence <= engine->acknowledged) {
        const uint32_t id = pop(store, &store->retired);
        dispose(engine, id, true);
        push(store, &store->unused, id);
    }
}

void bell_resources_destroy(bell_engine *engine) {
    for (uint32_t id = 1; id < engine->resources.records.count; id++)
        if (engine->resources.records.items[id].memory)
            dispose(engine, id, false);
    bell_trash_free(&engine->allocator, engine->resources.trash.first, SIZE_MAX);
    bell_free(&engine->allocator, engine->resources.records.items);
    bell_arena_free(&engine->resources.tables);
}

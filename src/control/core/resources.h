// Resources: memory that control prepares and lends to render, such as a clip's samples or an effect's state.
//
// The audio thread may not allocate or free, so control does both. A packet binds the memory to an id, by
// which later commands name it. When control retires the resource, a packet unbinds the id, and the memory is
// freed once a report shows that render has applied that packet.
#ifndef BELL_CONTROL_CORE_RESOURCES_H
#define BELL_CONTROL_CORE_RESOURCES_H

#include "base/arena.h"
#include "base/memory.h"
#include "control/core/trash.h"
#include "wire/packet.h"

/// Frees a resource that needs more than bell_free.
typedef void resource_disposer(bell_engine *engine, void *memory);

/// A resource passes through the store's lists in order: `unbound` until its bind is sent, `retiring` until
/// its unbind is sent, `retired` until render acknowledges that, and then `unused`. It can be in `unbound`
/// and `retiring` at once.
typedef struct resource_record {
    void *memory;
    size_t byte_count;
    resource_disposer *dispose;
    uint64_t unbind_sequence;
    uint32_t next_unbound, previous_unbound, next;
    bool is_bound;
    resource_kind kind;
} resource_record;

typedef struct resource_list {
    uint32_t first, last, count;
} resource_list;

/// All zero is an empty store.
typedef struct resource_store {
    BELL_ARRAY(resource_record) records; ///< By id.
    resource_list unbound, retiring, retired, unused;
    /// Pages of slots have ids set aside for them, so they do not count against the limit.
    uint32_t slot_page_count;
    arena tables;        ///< Those that the mixer has been given. Each is at least twice the one before.
    uint32_t table_room; ///< Of the last, or 0.
    trash_bin trash;
} resource_store;

/// Whether render has the resource once the packets so far are applied, or will get it with the next.
static inline bool bell_resource_is_lent(const resource_record *resource) {
    return resource->memory && !resource->unbind_sequence;
}

/// Makes sure that the next `count` additions cannot fail.
bell_result bell_resources_reserve(bell_engine *engine, uint32_t count);

/// Takes over memory, for which room was reserved, and returns its id. Commands may name it from the next
/// packet on. Control must not touch the memory after that packet: in a browser render has only a copy.
/// With a NULL `dispose` it is freed with the engine's allocator.
uint32_t bell_resource_add(bell_engine *engine, resource_kind kind, void *memory, size_t byte_count,
                           resource_disposer *dispose);

/// Reserves, allocates and adds a resource of zeros.
bell_result bell_resource_add_zeroed(bell_engine *engine, resource_kind kind, size_t byte_count,
                                     const char *purpose, uint32_t *id);

/// Schedules a resource to be freed. The next packet must end render's use of it. Id 0 is ignored. Do not
/// call it while a packet is being written.
void bell_resource_retire(bell_engine *engine, uint32_t id);

/// The same for a resource that no command names until it is bound. If it has yet to be, it is freed at once.
void bell_resource_discard(bell_engine *engine, uint32_t id);

/// Gives a larger table for the mixer and its room, or NULL if its own will do. Returns false without memory.
bool bell_resources_grow_table(bell_engine *engine, void ***table, uint32_t *room);

/// The room for the binds and unbinds of the next packet.
size_t bell_resources_packet_bytes(const bell_engine *engine);

/// Appends the binds, and lists their memory.
void bell_resources_write_binds(bell_engine *engine, wire_packet *packet, void **memories);

/// Appends the unbinds.
void bell_resources_write_unbinds(bell_engine *engine, wire_packet *packet);

/// Frees the resources whose unbinding render has acknowledged.
void bell_resources_collect(bell_engine *engine);

/// Frees every resource, retired or not.
void bell_resources_destroy(bell_engine *engine);

#endif

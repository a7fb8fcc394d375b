// The tree of buses.
#ifndef BELL_CONTROL_BUS_H
#define BELL_CONTROL_BUS_H

#include "base/pool.h"
#include "base/table.h"
#include "wire/bus.h"

#include <bellcote/bus.h>

typedef struct bus_record {
    bell_bus handle;
    char *name;
    struct bus_record *parent;
    struct chain_record *chain; ///< NULL until it has an effect, or is a side chain.
    uint32_t block;
    uint32_t user_count; ///< Voices that have it as their own bus or as a route.
    ramp values[BUS_VALUE_COUNT];
    uint8_t changed_bits, jumped_bits;
    bool is_new;
} bus_record;

/// A bus's index is that of its handle, and is below WIRE_MAX_BUSES.
typedef struct bus_graph {
    handle_pool pool;
    id_table names;
    uint64_t ramp_frame;
    /// By index: the gain along the best path to the output or a tap, at the larger end of any running ramp.
    float reach[WIRE_MAX_BUSES];
    float max_reach; ///< At least 1.
} bus_graph;

/// Makes the five default buses.
bell_result bell_buses_init(bell_engine *engine);

/// The record of a handle.
bell_result bell_bus_resolve(bell_engine *engine, bell_bus bus, bus_record **record);

/// The record at an index that is in use.
static inline bus_record *bell_bus_at(const bus_graph *graph, uint32_t index) {
    return graph->pool.entries.items[index].item;
}

/// Whether `bus` is `ancestor` or lies under it.
bool bell_bus_is_under(const bus_record *bus, const bus_record *ancestor);

/// Brings the reaches up to date. Called on every update, before voices are ranked.
void bell_buses_advance(bell_engine *engine);

/// At least the room that bell_buses_write needs.
size_t bell_buses_packet_bytes(const bell_engine *engine);

/// Appends what changed.
void bell_buses_write(bell_engine *engine, wire_packet *packet);

void bell_buses_destroy(bell_engine *engine);

#endif

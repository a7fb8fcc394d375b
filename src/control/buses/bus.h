// The graph of buses: their records, their levels and the outlets between them.
#ifndef BELL_CONTROL_BUSES_BUS_H
#define BELL_CONTROL_BUSES_BUS_H

#include "base/pool.h"
#include "base/table.h"
#include "control/core/countdown.h"
#include "control/core/inserts.h"
#include "wire/bus.h"

enum {
    DEFAULT_BUS_COUNT = 5
};

/// As a frame count: BELL_SMOOTH while sound is passing, and otherwise at once, so that what starts along
/// with the change has the new value from its first frame.
#define BELL_DECLICK UINT32_MAX

/// A copy of one of render's levels. Time does not act on a line until its change has been sent.
typedef struct bus_level {
    wire_level copy;
    ramp running[LINE_COUNT]; ///< What render does meanwhile with a line whose change has yet to be sent.
    float quiet_values[LINE_COUNT];
    uint8_t changed_bits, jumped_bits, quiet_bits; ///< By line.
} bus_level;

/// It stays in its bus's array until it has faded out.
typedef struct outlet_record {
    struct bus_record *to;
    outlet_kind kind;
    bus_level level;
} outlet_record;

typedef struct bus_record {
    bell_bus handle;
    const char *name;
    struct bus_record *parent;
    inserts inserts;
    uint32_t resource;
    uint32_t user_count; ///< Voices that have it as their own bus or as a route.
    uint32_t rank;       ///< Its place in the graph's order.
    bus_life life;
    bus_level values[BUS_VALUE_COUNT];
    BELL_ARRAY(outlet_record) outlets;
    bool has_explicit_volume, has_explicit_mute;
    bool is_side_chain; ///< As of the last update.
    bool has_new_state, is_busy;
    struct bus_record *next_busy;
    countdown fade_out; ///< Once it has been removed.

    // These mean something only during an edit.
    struct bus_record *const *planned_targets; ///< If not NULL, the buses that it is going to feed.
    uint32_t planned_count;
    uint32_t visited_count;
    struct bus_record *visitor;
    enum {
        UNVISITED,
        VISITING,
        VISITED
    } visit;
} bus_record;

/// A bus's index is that of its handle, and is below WIRE_MAX_BUSES.
typedef struct bus_graph {
    handle_pool pool;
    id_table names;
    bus_record *order[WIRE_MAX_BUSES]; ///< Each after all that it feeds. There are `pool.live_count`.
    bus_record *first_busy;            ///< Those with changes to send or ramps running, and removed ones.
    uint64_t ramp_frame;
    bool has_new_shape;
    bool has_new_targets; ///< Buses, sends or effects have come or gone. Modulation clears it.
    /// By index: the gain along the best path to the output, a tap or a side chain, at the larger end of any
    /// running ramp.
    float reach[WIRE_MAX_BUSES];
    float max_reach; ///< At least 1.
} bus_graph;

// Records.

/// Makes the five default buses.
bell_result bell_buses_init(bell_engine *engine);

/// The record of a handle. A NULL engine is refused.
bell_result bell_bus_resolve(bell_engine *engine, bell_bus bus, bus_record **record);

/// The record of that name, or NULL.
bus_record *bell_bus_named(const bus_graph *graph, const char *name);

/// The record at an index that is in use.
static inline bus_record *bell_bus_at(const bus_graph *graph, uint32_t index) {
    return graph->pool.entries.items[index].item;
}

static inline bool bell_bus_is_default(const bus_record *bus) {
    return bus->handle.id && bell_handle_index(bus->handle.id) < DEFAULT_BUS_COUNT;
}

/// Whether `bus` is `ancestor` or lies under it.
bool bell_bus_is_under(const bus_record *bus, const bus_record *ancestor);

/// The nearest muted one of `bus`, which may be NULL, and those above it, or NULL.
const bus_record *bell_bus_first_muted(const bus_record *bus);

/// Makes sure that `count` more buses can be enrolled.
bell_result bell_buses_reserve(bell_engine *engine, uint32_t count);

/// Makes a record that is not yet in the graph, with room for an outlet. Enrol it or free it.
bell_result bell_bus_draft(bell_engine *engine, const char *name, bus_record **made);

/// Gives a draft its handle and its name, and the last place in the order.
void bell_bus_enrol(bell_engine *engine, bus_record *bus);

/// Gives a bus a chain if it has none.
bell_result bell_bus_need_chain(bell_engine *engine, bus_record *bus);

/// Fails if a voice, or an effect on one, uses the bus.
bell_result bell_bus_check_no_voices(bell_engine *engine, const bus_record *bus);

/// Takes away a bus's handle and name, and fades it out. Then mend the order, and call bell_buses_prune.
void bell_bus_dismiss(bell_engine *engine, bus_record *bus);

/// Forgets the outlets that lead to buses that were dismissed.
void bell_buses_prune(bus_graph *graph);

/// Gives up a bus's resources and its chain.
void bell_bus_let_go(bell_engine *engine, bus_record *bus);

/// Frees a record that has let go.
void bell_bus_free(bell_engine *engine, bus_record *bus);

void bell_buses_destroy(bell_engine *engine);

// Levels and outlets.

/// Has the next update look at a bus.
void bell_bus_touch(bus_graph *graph, bus_record *bus);

/// Moves a line of one of a bus's levels.
void bell_bus_move(bell_engine *engine, bus_record *bus, bus_level *level, level_line line, float target,
                   uint32_t frame_count);

/// The explicit value of a level.
static inline float bell_level_own(const bus_level *level) {
    return level->copy.lines[LINE_OWN].target;
}

/// Whether it is a send that has not been removed.
static inline bool bell_outlet_is_send(const outlet_record *outlet) {
    return outlet->kind != OUTLET_PARENT && bell_level_is_open(&outlet->level.copy);
}

/// A bus's send to another, or NULL.
outlet_record *bell_bus_send_to(const bus_record *bus, const bus_record *to);

/// Makes sure that `count` more outlets can be opened.
bell_result bell_bus_reserve_outlets(bell_engine *engine, bus_record *bus, uint32_t count);

/// Crossfades to a parent. There must be room for an outlet.
void bell_bus_open_parent(bell_engine *engine, bus_record *bus, bus_record *parent, uint32_t frame_count);

/// Fades a send in, or moves the one that is there. There must be room for an outlet.
void bell_bus_open_send(bell_engine *engine, bus_record *bus, bus_record *to, float gain, bool pre_fader,
                        uint32_t frame_count);

/// Fades an outlet out.
void bell_bus_shut(bell_engine *engine, bus_record *bus, outlet_record *outlet, uint32_t frame_count);

// The order.

/// Writes `buses` to `sorted`, each after all that it feeds or is planned to. Fails, naming a cycle.
bell_result bell_buses_arrange(bell_engine *engine, bus_record *const *buses, uint32_t count,
                               bus_record **sorted);

/// Makes `sorted`, which has every live bus, the graph's order.
void bell_buses_set_order(bus_graph *graph, bus_record *const *sorted);

/// Changes the order so that `bus` may feed `to`. Fails, naming a cycle.
bell_result bell_buses_allow(bell_engine *engine, bus_record *bus, bus_record *to);

// Updates.

/// Works out every reach.
void bell_buses_measure_reach(bell_engine *engine);

/// Lets time pass, and brings the reaches up to date. Called on every update, before voices are ranked.
void bell_buses_advance(bell_engine *engine);

/// At least the room that bell_buses_write needs.
size_t bell_buses_packet_bytes(const bell_engine *engine);

/// Appends what changed.
void bell_buses_write(bell_engine *engine, wire_packet *packet);

#endif

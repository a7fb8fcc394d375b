// The mixer graph, as control sees it.
//
// A bus has levels (volume, mute, trim, wet and dry) and outlets. An outlet is a connection to another bus,
// either its parent or the target of a send, and has a level too. A level is made of a few ramps, its lines,
// which wire/bus.h describes. Control keeps a copy of each, marks the lines that change, and sends those with
// the next packet. Buses with anything under way are in a list of busy ones, so idle buses cost an update
// nothing.
#ifndef BELL_CONTROL_BUSES_BUS_H
#define BELL_CONTROL_BUSES_BUS_H

#include "base/pool.h"
#include "base/table.h"
#include "control/core/countdown.h"
#include "control/core/inserts.h"
#include "wire/bus.h"
#include "wire/report.h"

enum {
    DEFAULT_BUS_COUNT = 5
};

/// A special ramp length. It is BELL_SMOOTH while sound passes through the bus. On a silent bus the change is
/// instant, so that a voice which starts along with it has the new value from its first frame.
#define BELL_DECLICK UINT32_MAX

/// Control's copy of a gain that render is ramping. A new ramp starts when its packet is sent.
typedef struct bus_level {
    wire_level copy;
    /// For each line with an unsent change: the old ramp, which render is still running.
    ramp running[LINE_COUNT];
    float quiet_values[LINE_COUNT];
    /// One bit for each line: it has an unsent change, was set with no ramp, or was set with BELL_DECLICK and
    /// so takes its `quiet_values` entry at once on a silent bus.
    uint8_t changed_bits, jumped_bits, quiet_bits;
    bool is_overridden; ///< LINE_OWN follows an override, and the game's value waits in `game_value`.
    float game_value;
} bus_level;

/// A connection to the parent or a send. A removed one stays in its bus's array until it has faded out.
typedef struct outlet_record {
    struct bus_record *to;
    outlet_kind kind;
    bool is_unsent; ///< Render does not have it yet.
    bus_level level;
    bool is_described; ///< A description made this send, so the next may take it away. Otherwise it is the
                       ///< game's.
} outlet_record;

typedef struct bus_record {
    bell_bus handle;
    const char *name;
    struct bus_record *parent;
    inserts inserts;
    uint32_t resource;
    uint32_t user_count; ///< Voices that have it as their own bus, as a route or as a send.
    uint32_t rank;       ///< Its index in the graph's `order`.
    bus_life life;
    bus_level values[BUS_VALUE_COUNT];
    float described_values[BUS_VALUE_COUNT]; ///< In its last description, or else the defaults.
    BELL_ARRAY(outlet_record) outlets;
    float input_audibility; ///< Its audibility for what other buses feed it, which BUS_ENTRY does not scale.

    double locked_time; ///< The latest of those of its waiting voices.

    // See sliders.c.
    float user_volume;
    const struct bus_record *scope;
    const struct bus_record *former_scope; ///< Only to compare with, since it may have been freed.
    /// By bus index: the own buses of the voices that have been routed or sent to it.
    uint64_t routed_from_bits[WIRE_MAX_BUSES / 64];

    bool has_explicit_volume, has_explicit_mute;
    bool is_side_chain; ///< As of the last update.
    bool has_new_state, is_busy;
    bool drops_tails;     ///< With its next state.
    uint8_t pause_offset; ///< How far into its block the frame lay that its pause named.
    struct bus_record *next_busy;
    countdown fade_out; ///< Once it has been removed.

    // Scratch for the search that sorts the graph and finds cycles. It is valid only during an edit.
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

/// A bus's clock. Its frames are called ticks, and the times in its voices' motion are such.
typedef struct bus_clock {
    uint64_t lag;           ///< Behind the audio clock, in the newest report. It wraps, for one that leads.
    uint64_t ramp_lag;      ///< The same at the graph's `ramp_frame`.
    uint64_t stopped_frame; ///< About when it stopped, on the audio clock.
    float rate;             ///< Its own times those above it.
    float top_rate;         ///< The most that this has ever been, or been about to be.
    bool is_paused;         ///< The game has paused it or a bus above it.
    bool is_stopped;        ///< In the newest report. That follows a fade and a round trip later.
    uint8_t overrun_blocks; ///< Likewise.
} bus_clock;

#define BUS_CLOCK_PLAIN ((bus_clock){.rate = 1, .top_rate = 1})

/// A bus's index is that of its handle, and is below WIRE_MAX_BUSES.
typedef struct bus_graph {
    handle_pool pool;
    id_table names;
    /// The `pool.live_count` buses, each after all that it feeds, so the master is first.
    bus_record *order[WIRE_MAX_BUSES];
    /// The list of buses that have unsent changes or running ramps, or are being removed.
    bus_record *first_busy;
    uint64_t ramp_frame;
    bool has_new_shape;
    bool has_new_targets;         ///< Buses, sends or effects have come or gone. Modulation clears it.
    id_table kept_sliders;        ///< From a bus's name to the address of its user volume, if that is not 1.
    bool has_sliders, has_routes; ///< The game has set a user volume, or routed a voice, at some time.
    bool has_stale_sliders;       ///< The graph or its routes have changed since the sliders were placed.
    /// By bus index: the gain along the loudest path from a voice on the bus to the output, a tap or a side
    /// chain. A running ramp counts at its louder end.
    float audibility[WIRE_MAX_BUSES];
    float max_audibility; ///< At least 1, and at least that of any route.
    bool has_clocks;      ///< The game has paused a bus, or set its rate, at some time.
    bool has_paused;      ///< Some bus is paused now.
    bool has_new_top_rate;
    uint32_t top_rate;                ///< No clock has ever gone faster.
    bus_clock clocks[WIRE_MAX_BUSES]; ///< By bus index.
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

/// The lowest bus that both are under.
const bus_record *bell_bus_junction(const bus_record *a, const bus_record *b);

/// The nearest muted one of `bus`, which may be NULL, and those above it, or NULL.
const bus_record *bell_bus_first_muted(const bus_record *bus);

/// Makes sure that `count` more buses can be registered.
bell_result bell_buses_reserve(bell_engine *engine, uint32_t count);

/// Makes a draft: a record that is not yet in the graph, with room for one outlet. Register it or free it.
bell_result bell_bus_draft(bell_engine *engine, const char *name, bus_record **made);

/// Gives a draft its handle and its name, and the last place in the order.
void bell_bus_add_to_graph(bell_engine *engine, bus_record *bus);

/// Gives a bus a chain if it has none.
bell_result bell_bus_need_chain(bell_engine *engine, bus_record *bus);

/// Fails if a voice, or an effect on one, uses the bus.
bell_result bell_bus_check_no_voices(const bell_engine *engine, const bus_record *bus, bell_error *error);

/// Takes away a bus's handle and name, and fades it out. The caller must then take it out of the order, and
/// call bell_buses_prune.
void bell_bus_dismiss(bell_engine *engine, bus_record *bus);

/// Forgets the outlets that lead to removed buses.
void bell_buses_prune(bus_graph *graph);

/// Retires a bus's resources, and frees its chain and its taps.
void bell_bus_let_go(bell_engine *engine, bus_record *bus);

/// Frees a record whose resources have been released.
void bell_bus_free(bell_engine *engine, bus_record *bus);

void bell_buses_destroy(bell_engine *engine);

// Levels and outlets.

/// Marks a bus as busy, so that the next update looks at it.
void bell_bus_touch(bus_graph *graph, bus_record *bus);

/// Ramps one line of one of a bus's levels to `target`.
void bell_bus_move(bell_engine *engine, bus_record *bus, bus_level *level, level_line line, float target,
                   uint32_t frame_count);

/// The same for a change that the game times. It runs on the bus's clock, unless it only smooths or is a mute
/// or a pause.
void bell_bus_fade(bell_engine *engine, bus_record *bus, bus_level *level, level_line line, float target,
                   uint32_t frame_count);

/// Moves the game's value of a level. Under an override it is only noted.
void bell_bus_set_own(bell_engine *engine, bus_record *bus, bus_level *level, float target,
                      uint32_t frame_count);

/// Has a level follow `*override` in place of the game's value, or with NULL the game's value again.
void bell_bus_set_override(bell_engine *engine, bus_record *bus, bus_level *level, const float *override,
                           uint32_t frame_count);

/// The game's value of a level.
static inline float bell_level_own(const bus_level *level) {
    return level->is_overridden ? level->game_value : level->copy.lines[LINE_OWN].target;
}

/// Whether it is a send that has not been removed.
static inline bool bell_outlet_is_send(const outlet_record *outlet) {
    return outlet->kind != OUTLET_PARENT && bell_level_is_open(&outlet->level.copy);
}

/// A bus's send to another, or NULL.
outlet_record *bell_bus_send_to(const bus_record *bus, const bus_record *to);

/// The outlet to its parent, which it must have.
const outlet_record *bell_bus_parent_outlet(const bus_record *bus);

/// Makes sure that `count` more outlets can be opened.
bell_result bell_bus_reserve_outlets(bell_engine *engine, bus_record *bus, uint32_t count);

/// Crossfades to a parent. There must be room for an outlet.
void bell_bus_open_parent(bell_engine *engine, bus_record *bus, bus_record *parent, uint32_t frame_count);

/// Fades a send in, or moves the one that is there. There must be room for an outlet.
void bell_bus_open_send(bell_engine *engine, bus_record *bus, bus_record *to, float gain, bool pre_fader,
                        uint32_t frame_count);

/// Fades an outlet out.
void bell_bus_shut(bell_engine *engine, bus_record *bus, outlet_record *outlet, uint32_t frame_count);

// Clocks.

/// What the clock of the bus at an index shows, as of the newest report.
#define bell_bus_now(engine, index) ((engine)->frame - (engine)->buses.clocks[index].lag)

/// Its tick at a frame of the audio clock, as for bell_kit_tick_at, and the other way round.
uint64_t bell_bus_tick_at(const bell_engine *engine, uint32_t index, uint64_t frame);
uint64_t bell_bus_frame_at(const bell_engine *engine, uint32_t index, uint64_t tick);

/// Whether a clock has stopped after a fade that only smoothed, for which its resume will wait.
bool bell_clock_has_brief_overrun(const bell_engine *engine, const bus_clock *clock);

/// The ticks that a bus, or with NULL the audio clock, has counted since the graph's `ramp_frame`.
uint64_t bell_bus_ramp_ticks(const bell_engine *engine, const bus_record *bus);

/// Works out the rate and the pause that each bus has from those above it.
void bell_buses_derive_clocks(bell_engine *engine);

/// Pauses the master for the host, over whatever the game has set, or gives it back.
void bell_buses_hold(bell_engine *engine, bool is_held);

/// Takes the clocks from a report, before the engine takes its frame.
void bell_buses_receive_clocks(bell_engine *engine, const wire_report *report);

// The order.

/// Sorts `buses` into `sorted`, each after all that it feeds or is planned to feed. If there is a cycle, it
/// fails and names it.
bell_result bell_buses_arrange(bell_engine *engine, bus_record *const *buses, uint32_t count,
                               bus_record **sorted);

/// Makes `sorted`, which has every live bus, the graph's order.
void bell_buses_set_order(bus_graph *graph, bus_record *const *sorted);

/// Reorders the buses so that `bus` may feed `to`. If that would make a cycle, it fails and names the cycle.
bell_result bell_buses_allow(bell_engine *engine, bus_record *bus, bus_record *to);

// The player's sliders.

/// The user volume that a bus of this name last had, or 1.
float bell_buses_kept_slider(const bus_graph *graph, const char *name);

/// The product of the sliders from `bus` upward, as far as `end` and without it. `end` may be NULL.
float bell_sliders_between(const bus_record *bus, const bus_record *end);

/// Notes that a voice whose own bus is `from` is routed or sent to `to`.
void bell_bus_note_route(bus_graph *graph, const bus_record *from, bus_record *to);

/// Forgets such notes about a bus that is being removed.
void bell_buses_forget_routes(bus_graph *graph, const bus_record *from);

/// After a change to the graph or its routes, moves each slider to where it must now take effect.
void bell_buses_place_sliders(bell_engine *engine);

void bell_buses_free_sliders(bell_engine *engine);

// Updates.

/// The audibility of the share of a voice that goes to the bus `to`, if the voice's own bus is `own`.
float bell_route_audibility(const bus_record *own, const bus_record *to);

/// The same for a voice's send, which the taps and side chains that it goes round do not hear.
float bell_send_audibility(const bus_record *own, const bus_record *to);

/// A bus's `input_audibility`, given those of the buses that it feeds.
float bell_bus_input_audibility(const bus_record *bus);

/// Works out the audibility of every bus.
void bell_buses_measure_audibility(bell_engine *engine);

/// Advances control's copies of the ramps, and updates the audibilities. Called on every update, before
/// voices are ranked.
void bell_buses_advance(bell_engine *engine);

/// An upper bound on the bytes that bell_buses_write appends.
size_t bell_buses_packet_bytes(const bell_engine *engine);

/// Appends what changed.
void bell_buses_write(bell_engine *engine, wire_packet *packet);

#endif

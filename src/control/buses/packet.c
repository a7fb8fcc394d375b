// Advances the ramps of the busy buses, and writes their changes into the packet.
#include "control/engine.h"

// Returns whether the level is still busy.
static bool advance_level(bus_level *level, uint64_t frame_count, uint64_t tick_count) {
    for (level_line line = 0; line < LINE_COUNT; line++) {
        const uint64_t count = bell_line_is_clocked(&level->copy, line) ? tick_count : frame_count;
        if (level->changed_bits >> line & 1)
            bell_change_wait(&level->copy.lines[line], &level->running[line], count);
        else
            bell_ramp_advance(&level->copy.lines[line], count);
    }
    return level->changed_bits || bell_level_is_moving(&level->copy);
}

static bool advance_levels(const bell_engine *engine, bus_record *bus) {
    const uint64_t frame_count = bell_bus_ramp_ticks(engine, NULL),
                   tick_count = bell_bus_ramp_ticks(engine, bus);
    bool is_busy = false;
    for (int value = 0; value < BUS_VALUE_COUNT; value++)
        is_busy |= advance_level(&bus->values[value], frame_count,
                                 value == BUS_RATE && bus->life == BUS_LIVE
                                     ? bell_bus_ramp_ticks(engine, bus->parent)
                                     : tick_count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < bus->outlets.count; i++) {
        bus_level *level = &bus->outlets.items[i].level;
        const bool is_level_busy = advance_level(level, frame_count, tick_count);
        is_busy |= is_level_busy;
        if (is_level_busy || bell_level_is_open(&level->copy))
            bus->outlets.items[kept++] = bus->outlets.items[i];
    }
    bus->outlets.count = kept;
    return is_busy;
}

static void advance_removal(bell_engine *engine, bus_record *bus) {
    if (bell_countdown_is_over(engine, &bus->fade_out)) {
        bell_bus_let_go(engine, bus);
        bus->life = BUS_GONE;
        bus->has_new_state = engine->buses.has_new_shape = true;
    }
}

void bell_buses_advance(bell_engine *engine) {
    bus_graph *graph = &engine->buses;
    bell_buses_place_sliders(engine);
    const bool has_changed = graph->first_busy || engine->effects.has_new_side_chains;
    for (bus_record **link = &graph->first_busy, *bus; (bus = *link);) {
        if (bus->life == BUS_FADING)
            advance_removal(engine, bus);
        const bool has_busy_levels = advance_levels(engine, bus);
        bus->is_busy = has_busy_levels || bus->has_new_state || bus->life == BUS_FADING;
        if (bus->is_busy) {
            link = &bus->next_busy;
            continue;
        }
        *link = bus->next_busy;
        if (bus->life == BUS_GONE)
            bell_bus_free(engine, bus);
    }
    graph->ramp_frame = engine->frame;
    for (uint32_t index = 0; graph->has_clocks && index < graph->pool.entries.count; index++)
        graph->clocks[index].ramp_lag = graph->clocks[index].lag;
    if (has_changed && graph->has_clocks)
        bell_buses_derive_clocks(engine);
    if (has_changed)
        bell_buses_measure_audibility(engine);
}

size_t bell_buses_packet_bytes(const bell_engine *engine) {
    size_t byte_count = sizeof(wire_command);
    for (const bus_record *bus = engine->buses.first_busy; bus; bus = bus->next_busy) {
        size_t set_count = BUS_VALUE_COUNT * LINE_COUNT;
        for (uint32_t i = 0; i < bus->outlets.count; i++)
            set_count += (size_t)__builtin_popcount(bus->outlets.items[i].level.changed_bits);
        byte_count += sizeof(wire_bus_state) + set_count * sizeof(wire_bus_set);
    }
    return byte_count;
}

static void write_state(wire_packet *packet, bus_record *bus) {
    if (!bus->has_new_state)
        return;
    wire_bus_state *state =
        bell_packet_append(packet, WIRE_BUSES, WIRE_BUS_STATE, bus->resource, sizeof *state);
    *state = (wire_bus_state){state->command, bus->life, bell_taps_resource(bus->inserts.taps),
                              bell_handle_index(bus->handle.id), bus->drops_tails};
    bus->has_new_state = bus->drops_tails = false;
}

static void write_level(wire_packet *packet, const bus_record *bus, bus_level *level, uint32_t to_resource,
                        uint32_t which) {
    for (unsigned bits = level->changed_bits; bits; bits &= bits - 1) {
        const int line = __builtin_ctz(bits);
        wire_bus_set *set = bell_packet_append(packet, WIRE_BUSES, WIRE_BUS_SET, bus->resource, sizeof *set);
        *set = (wire_bus_set){
            .command = set->command,
            .change = bell_change_from_ramp(&level->copy.lines[line], level->jumped_bits >> line & 1),
            .to_resource = to_resource,
            .outlet = to_resource ? (uint16_t)which : OUTLET_PARENT,
            .value = to_resource ? BUS_VOLUME : (uint16_t)which,
            .line = (uint16_t)line,
            .has_quiet_value = level->quiet_bits >> line & 1,
            .is_clocked = bell_line_is_clocked(&level->copy, (level_line)line),
            .quiet_value = level->quiet_values[line]};
        level->running[line].frames_left = 0;
    }
    level->changed_bits = level->jumped_bits = level->quiet_bits = 0;
}

void bell_buses_write(bell_engine *engine, wire_packet *packet) {
    bus_graph *graph = &engine->buses;
    // Render treats the first bus that it is sent as the master.
    write_state(packet, graph->order[0]);
    for (bus_record *bus = graph->first_busy; bus; bus = bus->next_busy)
        write_state(packet, bus);
    for (bus_record *bus = graph->first_busy; bus; bus = bus->next_busy) {
        for (uint32_t value = 0; value < BUS_VALUE_COUNT; value++)
            write_level(packet, bus, &bus->values[value], 0, value);
        for (uint32_t i = 0; i < bus->outlets.count; i++) {
            outlet_record *outlet = &bus->outlets.items[i];
            write_level(packet, bus, &outlet->level, outlet->to->resource, outlet->kind);
            outlet->is_unsent = false;
        }
    }
    if (graph->has_new_shape)
        bell_packet_append(packet, WIRE_BUSES, WIRE_BUS_SORT, 0, sizeof(wire_command));
    graph->has_new_shape = false;
}

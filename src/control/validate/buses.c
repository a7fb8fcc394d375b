// Checks the graph of buses: its order, its outlets, its list of busy buses and its audibilities.
#include "control/validate/validation.h"

static bool is_at_rest(const bus_level *level) {
    return !level->changed_bits && !bell_level_is_moving(&level->copy);
}

static violation check_outlets(const bus_graph *graph, const bus_record *bus) {
    uint32_t parent_count = 0, send_count = 0;
    for (uint32_t i = 0; i < bus->outlets.count; i++) {
        const outlet_record *outlet = &bus->outlets.items[i];
        REQUIRE(bell_pool_get(&graph->pool, outlet->to->handle.id) == outlet->to,
                "an outlet leads to a live bus");
        REQUIRE(bus->is_busy || is_at_rest(&outlet->level), "a bus with a moving level is busy");
        if (!bell_level_is_open(&outlet->level.copy))
            continue;
        REQUIRE(bus->life == BUS_LIVE, "a removed bus's outlets are shut");
        REQUIRE(outlet->to->rank < bus->rank, "a bus comes after all that it feeds");
        if (outlet->kind == OUTLET_PARENT)
            REQUIRE(outlet->to == bus->parent, "a bus has one open outlet to a parent, its own");
        else
            REQUIRE(bell_bus_send_to(bus, outlet->to) == outlet, "a bus has one send to another");
        parent_count += outlet->kind == OUTLET_PARENT;
        send_count += outlet->kind != OUTLET_PARENT;
    }
    REQUIRE(bus->life != BUS_LIVE || parent_count == (bus != graph->order[0]),
            "a bus has one open outlet to a parent, its own");
    REQUIRE(send_count <= BELL_MAX_SENDS, "a bus has at most BELL_MAX_SENDS sends");
    return NULL;
}

// For a bus that render still has.
static violation check_parts(validation *run, const bus_record *bus) {
    for (int value = 0; value < BUS_VALUE_COUNT; value++)
        REQUIRE(bus->is_busy || is_at_rest(&bus->values[value]), "a bus with a moving level is busy");
    REQUIRE(bus->is_busy || !bus->has_new_state, "a bus with a state to send is busy");
    REQUIRE(bus->inserts.owner == bus, "inserts know their owner");
    CHECK(check_outlets(&run->engine->buses, bus));
    CHECK(bell_validate_owned(run, bus->resource, RESOURCE_BUS));
    CHECK(bell_validate_chain_of(run, &bus->inserts, bus->resource));
    return bell_validate_taps_of(run, &bus->inserts);
}

static violation check_live(validation *run, const void *object, uint64_t id) {
    const bus_record *bus = object;
    const bus_graph *graph = &run->engine->buses;
    REQUIRE(bus->life == BUS_LIVE && bus->handle.id == id &&
                bell_table_get(&graph->names, BELL_NAME_KEY(bus->name)) == id,
            "a bus's name and handle lead to it");
    REQUIRE(bus->rank < graph->pool.live_count && graph->order[bus->rank] == bus,
            "a bus knows its place in the order");
    REQUIRE(!bus->planned_targets, "no edit of the graph outlasts its call");
    REQUIRE(bus->user_count == run->bus_user_counts[bell_handle_index(id)], "a bus counts its voices");
    REQUIRE(bell_bus_is_default(bus) || bus->user_volume == bell_buses_kept_slider(graph, bus->name),
            "a bus's user volume is kept under its name");
    for (uint32_t index = 0; graph->has_routes && index < graph->pool.entries.count; index++)
        REQUIRE(bell_bus_at(graph, index) || !(bus->routed_from_bits[index / 64] >> index % 64 & 1),
                "voices are routed only from live buses");
    return check_parts(run, bus);
}

static violation check_busy(validation *run) {
    const bus_graph *graph = &run->engine->buses;
    uint32_t unlisted_count = 0;
    for (uint32_t rank = 0; rank < graph->pool.live_count; rank++)
        unlisted_count += graph->order[rank]->is_busy;
    for (const bus_record *bus = graph->first_busy; bus; bus = bus->next_busy) {
        REQUIRE(bus->is_busy && (bus->life != BUS_LIVE || unlisted_count--), "each busy bus is listed once");
        if (bus->life == BUS_FADING) {
            CHECK(bell_validate_countdown(run, &bus->fade_out));
            CHECK(check_parts(run, bus));
        }
    }
    REQUIRE(!unlisted_count, "each busy bus is listed once");
    return NULL;
}

// They are measured only after a change, so a change that nobody announced would leave them behind.
static violation check_audibility(const bell_engine *engine) {
    const bus_graph *graph = &engine->buses;
    if (graph->first_busy || engine->effects.has_new_side_chains)
        return NULL;
    for (uint32_t rank = 0; rank < graph->pool.live_count; rank++) {
        const bus_record *bus = graph->order[rank];
        const float audibility = graph->audibility[bell_handle_index(bus->handle.id)];
        REQUIRE(bus->input_audibility == bell_bus_input_audibility(bus) &&
                    audibility == bell_route_audibility(bus, bus),
                "a bus's audibility follows its levels");
        REQUIRE(audibility <= graph->max_audibility, "no bus's audibility is over the largest");
    }
    return NULL;
}

violation bell_validate_buses(validation *run) {
    const bus_graph *graph = &run->engine->buses;
    REQUIRE(graph->pool.entries.count <= WIRE_MAX_BUSES, "a bus's index is below WIRE_MAX_BUSES");
    REQUIRE(graph->pool.live_count >= DEFAULT_BUS_COUNT && graph->order[0] == bell_bus_at(graph, 0),
            "the master comes first");
    CHECK(bell_validate_table(&graph->names));
    CHECK(bell_validate_pool(run, &graph->pool, check_live));
    REQUIRE(graph->names.count == graph->pool.live_count, "each bus's name has a bus");
    CHECK(check_busy(run));
    return check_audibility(run->engine);
}

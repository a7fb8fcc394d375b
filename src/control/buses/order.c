// Keeps the buses topologically sorted, each after all that it feeds, and detects cycles.
#include "control/engine.h"

#include <stdio.h>

// The next bus that `bus` feeds, or NULL after the last.
static bus_record *next_target(bus_record *bus) {
    if (bus->planned_targets)
        return bus->visited_count < bus->planned_count ? bus->planned_targets[bus->visited_count++] : NULL;
    while (bus->visited_count < bus->outlets.count) {
        const outlet_record *outlet = &bus->outlets.items[bus->visited_count++];
        if (bell_level_is_open(&outlet->level.copy))
            return outlet->to;
    }
    return NULL;
}

// `last` feeds `first`, which the search passed on its way to `last`.
static bell_result fail_cycle(bell_engine *engine, const bus_record *first, const bus_record *last) {
    char path[sizeof engine->error.message / 2] = "";
    size_t length = 0;
    for (const bus_record *bus = last; bus && bus != first && length < sizeof path; bus = bus->visitor)
        length +=
            (size_t)snprintf(path + length, sizeof path - length, "\"%s\", which is fed by ", bus->name);
    return BELL_FAIL(&engine->error, BELL_ERROR_CYCLE, NULL, "a cycle: bus \"%s\" would be fed by %s%s",
                     first->name, path, length < sizeof path ? "it" : "...");
}

// A depth-first search. Its stack is the `visitor` links and not the call stack, since a graph can be a
// thousand buses deep.
static bell_result visit(bell_engine *engine, bus_record *bus, bus_record ***sorted) {
    bus->visitor = NULL;
    while (bus) {
        bus->visit = VISITING;
        bus_record *target = next_target(bus);
        if (!target) {
            bus->visit = VISITED;
            *(*sorted)++ = bus;
            bus = bus->visitor;
        } else if (target->visit == VISITING) {
            return fail_cycle(engine, target, bus);
        } else if (target->visit == UNVISITED) {
            target->visitor = bus;
            bus = target;
        }
    }
    return BELL_OK;
}

bell_result bell_buses_arrange(bell_engine *engine, bus_record *const *buses, uint32_t count,
                               bus_record **sorted) {
    for (uint32_t i = 0; i < count; i++) {
        buses[i]->visit = UNVISITED;
        buses[i]->visited_count = 0;
    }
    for (uint32_t i = 0; i < count; i++)
        if (buses[i]->visit == UNVISITED)
            BELL_TRY(visit(engine, buses[i], &sorted));
    return BELL_OK;
}

void bell_buses_set_order(bus_graph *graph, bus_record *const *sorted) {
    for (uint32_t rank = 0; rank < graph->pool.live_count; rank++)
        (graph->order[rank] = sorted[rank])->rank = rank;
}

bell_result bell_buses_allow(bell_engine *engine, bus_record *bus, bus_record *to) {
    if (to->rank < bus->rank)
        return BELL_OK;
    bus_graph *graph = &engine->buses;
    bus_record *sorted[BELL_MAX_BUSES];
    // Its present targets come earlier in the order, so the search has placed them before it gets here.
    bus->planned_targets = &to;
    bus->planned_count = 1;
    const bell_result result = bell_buses_arrange(engine, graph->order, graph->pool.live_count, sorted);
    bus->planned_targets = NULL;
    if (result == BELL_OK)
        bell_buses_set_order(graph, sorted);
    return result;
}

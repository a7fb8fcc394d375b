// Makes the graph match a description, as a transaction. `prepare` does all that can fail and changes
// nothing, and then `commit` cannot fail.
#include "base/sized.h"
#include "control/effects/effect.h"
#include "control/engine.h"
#include "options/tables.h"

#include <stdio.h>

void bell_bus_options_init(bell_bus_options *options, size_t size) {
    bell_options_fill(&bell_bus_table, options, size);
}

// What is to become of one bus.
typedef struct bus_plan {
    bell_bus_options options;
    bus_record *bus;
    bus_record *targets[1 + BELL_MAX_SENDS]; // Its parent, and then where its sends go: the described, and
                                             // the game's.
    chain_edit *chain;
} bus_plan;

typedef struct graph_plan {
    bell_engine *engine;
    bool removes_the_rest;
    id_table numbers; // From a name to its place in `plans`, counted from 1.
    uint32_t count, draft_count;
    bus_record *sorted[BELL_MAX_BUSES];
    bus_plan plans[];
} graph_plan;

static bool is_described(const graph_plan *graph, const char *name) {
    return bell_table_get(&graph->numbers, BELL_NAME_KEY(name)) != 0;
}

static bool is_to_be_removed(const graph_plan *graph, const bus_record *bus) {
    return graph->removes_the_rest && !is_described(graph, bus->name);
}

// The bus that will have a name, or NULL.
static bus_record *find(const graph_plan *graph, const char *name) {
    const uint64_t number = bell_table_get(&graph->numbers, BELL_NAME_KEY(name));
    if (number)
        return graph->plans[number - 1].bus;
    return graph->removes_the_rest ? NULL : bell_bus_named(&graph->engine->buses, name);
}

static bell_result add_plan(graph_plan *graph, const bell_bus_options *options) {
    bell_engine *engine = graph->engine;
    if (is_described(graph, options->name))
        return BELL_FAIL(&engine->error, BELL_ERROR_EXISTS, NULL, "bus \"%s\" is described twice",
                         options->name);
    bus_record *bus = bell_bus_named(&engine->buses, options->name);
    if (!bus) {
        BELL_TRY(bell_bus_draft(engine, options->name, &bus));
        graph->draft_count++;
    }
    graph->plans[graph->count++] = (bus_plan){.options = *options, .bus = bus};
    bell_table_put(&graph->numbers, BELL_NAME_KEY(bus->name), graph->count);
    return BELL_OK;
}

static bell_result gather(graph_plan *graph, const bell_bus_options *given, size_t count) {
    bell_engine *engine = graph->engine;
    if (!bell_table_reserve(&graph->numbers, &engine->allocator, (uint32_t)count + DEFAULT_BUS_COUNT))
        return BELL_FAIL_MEMORY(&engine->error, "the buses");
    for (size_t i = 0; i < count; i++) {
        bell_bus_options options;
        BELL_TRY(bell_options_complete(&bell_bus_table, &options, bell_sized_item(given, i), &engine->error));
        BELL_TRY(bell_check_name(&engine->error, "a bus's name", options.name));
        BELL_TRY(add_plan(graph, &options));
    }
    for (uint32_t index = 0; graph->removes_the_rest && index < DEFAULT_BUS_COUNT; index++) {
        bell_bus_options options = bell_bus_defaults();
        options.name = bell_bus_at(&engine->buses, index)->name;
        if (!is_described(graph, options.name))
            BELL_TRY(add_plan(graph, &options));
    }
    return BELL_OK;
}

static const char *nearest_name(graph_plan *graph, const char *name) {
    const bell_allocator *allocator = &graph->engine->allocator;
    const char *described = bell_table_nearest(&graph->numbers, allocator, name);
    const char *present = bell_table_nearest(&graph->engine->buses.names, allocator, name);
    return graph->removes_the_rest || bell_name_distance(name, described) <= bell_name_distance(name, present)
               ? described
               : present;
}

static bell_result add_target(graph_plan *graph, bus_plan *plan, const char *role, const char *name) {
    BELL_TRY(bell_check_name(&graph->engine->error, role, name));
    bus_record *target = find(graph, name);
    if (!target)
        return BELL_FAIL(&graph->engine->error, BELL_ERROR_NOT_FOUND, NULL,
                         "%s is \"%s\", but there is no such bus; the nearest is \"%s\"", role, name,
                         nearest_name(graph, name));
    plan->targets[plan->bus->planned_count++] = target;
    return BELL_OK;
}

static bool is_planned_send(const bus_plan *plan, const bus_record *to) {
    for (uint32_t i = 1; i < plan->bus->planned_count; i++)
        if (plan->targets[i] == to)
            return true;
    return false;
}

static bell_result keep_the_games_sends(graph_plan *graph, bus_plan *plan) {
    bus_record *bus = plan->bus;
    for (const outlet_record *send = bus->outlets.items; send < bus->outlets.items + bus->outlets.count;
         send++) {
        if (!bell_outlet_is_send(send) || send->is_described || is_to_be_removed(graph, send->to) ||
            is_planned_send(plan, send->to))
            continue;
        if (bus->planned_count == BELL_COUNT_OF(plan->targets))
            return BELL_FAIL(&graph->engine->error, BELL_ERROR_LIMIT, NULL,
                             "with those that the game added, there would be more than %d sends",
                             BELL_MAX_SENDS);
        plan->targets[bus->planned_count++] = send->to;
    }
    return BELL_OK;
}

static bell_result plan_targets(graph_plan *graph, bus_plan *plan) {
    bell_engine *engine = graph->engine;
    const bell_bus_options *options = &plan->options;
    plan->bus->planned_targets = plan->targets;
    plan->bus->planned_count = 0;
    // Every bus feeds the master, so a parent or a send of the master's own is found as a cycle.
    if (options->parent || plan->bus->handle.id != bell_master_bus.id)
        BELL_TRY(add_target(graph, plan, "its parent", options->parent ? options->parent : "master"));
    if (options->send_count > BELL_MAX_SENDS)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, NULL, "there are %u sends, but a bus holds %d",
                         options->send_count, BELL_MAX_SENDS);
    if (options->send_count)
        BELL_TRY(bell_check_given(&engine->error, "sends", options->sends));
    bus_record *const *sent_to = plan->targets + plan->bus->planned_count;
    for (uint32_t i = 0; i < options->send_count; i++) {
        BELL_TRY(bell_check_range(&engine->error, "a send's gain", options->sends[i].gain, GAIN_RANGE));
        BELL_TRY(add_target(graph, plan, "a send's target", options->sends[i].to));
        for (uint32_t other = 0; other < i; other++)
            if (sent_to[other] == sent_to[i])
                return BELL_FAIL(&engine->error, BELL_ERROR_EXISTS, NULL, "there are two sends to \"%s\"",
                                 sent_to[i]->name);
    }
    BELL_TRY(keep_the_games_sends(graph, plan));
    return bell_bus_reserve_outlets(engine, plan->bus, plan->bus->planned_count);
}

static bell_result check_ranges(graph_plan *graph, bus_plan *plan) {
    return bell_options_check(&bell_bus_table, &plan->options, &graph->engine->error);
}

static bell_result find_side_chain(bell_engine *engine, void *graph, const char *name, chain_record **chain) {
    bus_record *bus = find(graph, name);
    if (!bus)
        return BELL_FAIL(&engine->error, BELL_ERROR_NOT_FOUND, NULL,
                         "there is no bus \"%.255s\" for a side chain", name);
    BELL_TRY(bell_bus_need_chain(engine, bus));
    *chain = bus->inserts.chain;
    return BELL_OK;
}

static bool will_have_bus(void *graph, const char *name) {
    return find(graph, name);
}

static bell_result plan_effects(graph_plan *graph, bus_plan *plan) {
    const bell_bus_options *options = &plan->options;
    if (options->effect_count)
        BELL_TRY(bell_bus_need_chain(graph->engine, plan->bus));
    return bell_chain_prepare(graph->engine, plan->bus->inserts.chain, CHAIN_BY_DESCRIPTION, options->effects,
                              options->effect_count, &(bus_finder){find_side_chain, graph, will_have_bus},
                              &plan->chain);
}

static bell_result for_each_plan(graph_plan *graph, bell_result (*step)(graph_plan *, bus_plan *)) {
    for (bus_plan *plan = graph->plans; plan < graph->plans + graph->count; plan++) {
        const bell_result result = step(graph, plan);
        if (result != BELL_OK) {
            char subject[300];
            snprintf(subject, sizeof subject, "bus \"%s\"", plan->bus->name);
            bell_error_add_subject(&graph->engine->error, subject);
            return result;
        }
    }
    return BELL_OK;
}

static bell_result fail_limit(bell_engine *engine, size_t count) {
    return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, NULL, "there would be %zu buses, but the limit is %d",
                     count, BELL_MAX_BUSES);
}

static bell_result plan_order(graph_plan *graph) {
    const bus_graph *present = &graph->engine->buses;
    bus_record *buses[BELL_MAX_BUSES];
    uint32_t count = 0;
    for (uint32_t rank = 0; rank < present->pool.live_count; rank++) {
        if (is_to_be_removed(graph, present->order[rank]))
            BELL_TRY(bell_bus_check_no_voices(graph->engine, present->order[rank], &graph->engine->error));
        else
            buses[count++] = present->order[rank];
    }
    if (count + graph->draft_count > BELL_MAX_BUSES)
        return fail_limit(graph->engine, count + graph->draft_count);
    for (uint32_t i = 0; i < graph->count; i++)
        if (graph->plans[i].bus->life == BUS_NOT_ADDED)
            buses[count++] = graph->plans[i].bus;
    return bell_buses_arrange(graph->engine, buses, count, graph->sorted);
}

// Effects come last, since they are by far the most expensive to build.
static bell_result prepare(graph_plan *graph, const bell_bus_options *given, size_t count) {
    BELL_TRY(gather(graph, given, count));
    BELL_TRY(for_each_plan(graph, check_ranges));
    BELL_TRY(for_each_plan(graph, plan_targets));
    BELL_TRY(plan_order(graph));
    BELL_TRY(bell_buses_reserve(graph->engine, graph->draft_count));
    return for_each_plan(graph, plan_effects);
}

static void abandon(graph_plan *graph) {
    for (uint32_t i = 0; i < graph->count; i++)
        bell_chain_abandon(graph->engine, graph->plans[i].chain);
    for (uint32_t i = 0; i < graph->count; i++) {
        bus_record *bus = graph->plans[i].bus;
        bus->planned_targets = NULL;
        if (bus->life == BUS_NOT_ADDED) {
            bell_bus_let_go(graph->engine, bus);
            bell_bus_free(graph->engine, bus);
        }
    }
}

// A value that is already right is left alone, along with any fade that is taking it there.
static void follow(bell_engine *engine, bus_record *bus, bus_value value, float target) {
    if (bell_level_own(&bus->values[value]) != target)
        bell_bus_set_own(engine, bus, &bus->values[value], target, BELL_DECLICK);
}

static void commit_outlets(bell_engine *engine, const bus_plan *plan) {
    bus_record *bus = plan->bus, *const *sent_to = plan->targets + 1;
    const bell_bus_options *options = &plan->options;
    if (!bus->planned_count)
        return;
    bell_bus_open_parent(engine, bus, plan->targets[0], BELL_DECLICK);
    for (outlet_record *old = bus->outlets.items; old < bus->outlets.items + bus->outlets.count; old++)
        if (bell_outlet_is_send(old) && !is_planned_send(plan, old->to))
            bell_bus_shut(engine, bus, old, BELL_DECLICK);
    for (uint32_t i = 0; i < options->send_count; i++) {
        const bool is_new = !bell_bus_send_to(bus, sent_to[i]);
        bell_bus_open_send(engine, bus, sent_to[i], options->sends[i].gain, options->sends[i].pre_fader,
                           BELL_DECLICK);
        bell_bus_send_to(bus, sent_to[i])->is_described |= is_new;
    }
}

// In a merge, what the game has set stays until the description's own value changes.
static void follow_change(const graph_plan *graph, bus_record *bus, bus_value value, float target) {
    if (graph->removes_the_rest || bus->described_values[value] != target)
        follow(graph->engine, bus, value, target);
    bus->described_values[value] = target;
}

static void commit_bus(const graph_plan *graph, const bus_plan *plan) {
    bell_engine *engine = graph->engine;
    bus_record *bus = plan->bus;
    if (!bus->has_explicit_volume)
        follow(engine, bus, BUS_VOLUME, plan->options.volume);
    if (!bus->has_explicit_mute)
        follow(engine, bus, BUS_UNMUTED, !plan->options.muted);
    follow_change(graph, bus, BUS_TRIM, plan->options.trim);
    follow_change(graph, bus, BUS_WET, plan->options.wet);
    follow_change(graph, bus, BUS_DRY, plan->options.dry);
    commit_outlets(engine, plan);
    bell_chain_commit(engine, plan->chain, engine->config.smooth_frames);
    bus->planned_targets = NULL;
}

// Old buses go first, so that the new ones find room.
static void commit(graph_plan *graph) {
    bell_engine *engine = graph->engine;
    for (uint32_t rank = engine->buses.pool.live_count; rank-- > 0;)
        if (is_to_be_removed(graph, engine->buses.order[rank]))
            bell_bus_dismiss(engine, engine->buses.order[rank]);
    for (uint32_t i = 0; i < graph->count; i++)
        if (graph->plans[i].bus->life == BUS_NOT_ADDED)
            bell_bus_add_to_graph(engine, graph->plans[i].bus);
    for (uint32_t i = 0; i < graph->count; i++)
        commit_bus(graph, &graph->plans[i]);
    bell_buses_set_order(&engine->buses, graph->sorted);
    bell_buses_prune(&engine->buses);
    bell_buses_place_sliders(engine);
    bell_buses_measure_audibility(engine);
}

static bell_result describe(bell_engine *engine, const bell_bus_options *buses, size_t count,
                            bool removes_the_rest) {
    BELL_REQUIRE_ENGINE(engine);
    if (count)
        BELL_TRY(bell_check_given(&engine->error, "buses", buses));
    if (count > BELL_MAX_BUSES)
        return fail_limit(engine, count);
    graph_plan *graph = bell_allocate_zeroed(&engine->allocator, 1,
                                             sizeof *graph + (count + DEFAULT_BUS_COUNT) * sizeof(bus_plan));
    if (!graph)
        return BELL_FAIL_MEMORY(&engine->error, "the buses");
    graph->engine = engine;
    graph->removes_the_rest = removes_the_rest;
    const bell_result result = prepare(graph, buses, count);
    if (result == BELL_OK)
        commit(graph);
    else
        abandon(graph);
    bell_table_free(&graph->numbers, &engine->allocator);
    bell_free(&engine->allocator, graph);
    return result;
}

bell_result bell_buses_replace(bell_engine *engine, const bell_bus_options *buses, size_t count) {
    return describe(engine, buses, count, true);
}

bell_result bell_buses_merge(bell_engine *engine, const bell_bus_options *buses, size_t count) {
    return describe(engine, buses, count, false);
}

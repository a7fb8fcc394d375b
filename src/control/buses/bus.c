// Buses' records: making, finding and removing them.
#include "base/assert.h"
#include "control/effects/effect.h"
#include "control/engine.h"

#include "dsp/space/binaural.h"

bell_result bell_bus_resolve(bell_engine *engine, bell_bus bus, bus_record **record) {
    BELL_REQUIRE_ENGINE(engine);
    *record = bell_pool_get(&engine->buses.pool, bus.id);
    return *record ? BELL_OK : bell_fail_stale(engine, "bus", bus.id);
}

bus_record *bell_bus_named(const bus_graph *graph, const char *name) {
    return bell_pool_get(&graph->pool, bell_table_get(&graph->names, BELL_NAME_KEY(name)));
}

bool bell_bus_is_under(const bus_record *bus, const bus_record *ancestor) {
    while (bus && bus != ancestor)
        bus = bus->parent;
    return bus != NULL;
}

// A bus comes after its parent in the order, so the later of the two cannot be above the other.
const bus_record *bell_bus_junction(const bus_record *a, const bus_record *b) {
    while (a != b) {
        if (a->rank > b->rank)
            a = a->parent;
        else
            b = b->parent;
    }
    return a;
}

const bus_record *bell_bus_first_muted(const bus_record *bus) {
    while (bus && bell_level_own(&bus->values[BUS_UNMUTED]) != 0)
        bus = bus->parent;
    return bus;
}

bell_result bell_buses_reserve(bell_engine *engine, uint32_t count) {
    if (!bell_pool_reserve(&engine->buses.pool, &engine->allocator, count) ||
        !bell_table_reserve(&engine->buses.names, &engine->allocator, count))
        return BELL_FAIL_MEMORY(&engine->error, "a bus");
    return BELL_OK;
}

static void on_inserts_change(bell_engine *engine, void *owner, inserts_change change) {
    bus_record *bus = owner;
    if (change == INSERTS_EFFECTS) {
        engine->buses.has_new_targets = true;
        return;
    }
    bus->has_new_state |= change == INSERTS_CONNECTION;
    bell_bus_touch(&engine->buses, bus);
}

bell_result bell_bus_need_chain(bell_engine *engine, bus_record *bus) {
    return bell_chain_need(engine, &bus->inserts, bus->resource, engine->config.channel_count);
}

bell_result bell_bus_draft(bell_engine *engine, const char *name, bus_record **made) {
    bus_record *bus = bell_allocate_zeroed(&engine->allocator, 1, sizeof *bus + strlen(name) + 1);
    if (!bus)
        return BELL_FAIL_MEMORY(&engine->error, "a bus");
    bell_result result = bell_bus_reserve_outlets(engine, bus, 1);
    if (result == BELL_OK)
        result = bell_resource_add_zeroed(engine, RESOURCE_BUS, WIRE_BUS_BYTES + sizeof(binaural_bus),
                                          "a bus", &bus->resource);
    if (result != BELL_OK) {
        bell_bus_free(engine, bus);
        return result;
    }
    bus->name = memcpy(bus + 1, name, strlen(name) + 1);
    bus->user_volume = bell_buses_kept_slider(&engine->buses, name);
    bus->inserts = (inserts){.on_change = on_inserts_change, .owner = bus};
    for (bus_value value = 0; value < BUS_VALUE_COUNT; value++) {
        bus->values[value].copy = bell_level_default(value);
        bus->described_values[value] = bell_level_own(&bus->values[value]);
    }
    *made = bus;
    return BELL_OK;
}

static void set_life(bell_engine *engine, bus_record *bus, bus_life life) {
    bus->life = life;
    bus->has_new_state = engine->buses.has_new_shape = engine->buses.has_new_targets = true;
    engine->buses.has_stale_sliders = true;
    bell_bus_touch(&engine->buses, bus);
}

void bell_bus_add_to_graph(bell_engine *engine, bus_record *bus) {
    bus_graph *graph = &engine->buses;
    BELL_ASSERT(graph->pool.live_count < WIRE_MAX_BUSES);
    bus->rank = graph->pool.live_count;
    graph->order[bus->rank] = bus;
    bus->handle.id = bell_pool_add(&graph->pool, bus);
    bell_table_put(&graph->names, BELL_NAME_KEY(bus->name), bus->handle.id);
    graph->clocks[bell_handle_index(bus->handle.id)] = BUS_CLOCK_PLAIN;
    set_life(engine, bus, BUS_LIVE);
}

static bell_result add_bus(bell_engine *engine, const char *name, bus_record *parent, bell_bus *handle) {
    bus_record *bus;
    BELL_TRY(bell_buses_reserve(engine, 1));
    BELL_TRY(bell_bus_draft(engine, name, &bus));
    bell_bus_add_to_graph(engine, bus);
    if (parent)
        bell_bus_open_parent(engine, bus, parent, 0);
    bus->input_audibility = parent ? parent->input_audibility : 1;
    float *audibility = engine->buses.audibility;
    audibility[bell_handle_index(bus->handle.id)] =
        parent ? audibility[bell_handle_index(parent->handle.id)] : 1;
    if (handle)
        *handle = bus->handle;
    return BELL_OK;
}

static bell_result find_side_chain(bell_engine *engine, void *user, const char *name, chain_record **chain) {
    (void)user;
    bell_bus handle;
    bus_record *bus;
    BELL_TRY(bell_bus_find(engine, name, &handle));
    BELL_TRY(bell_bus_resolve(engine, handle, &bus));
    BELL_TRY(bell_bus_need_chain(engine, bus));
    *chain = bus->inserts.chain;
    return BELL_OK;
}

bell_result bell_buses_init(bell_engine *engine) {
    static const char *const names[DEFAULT_BUS_COUNT] = {"master", "sfx", "music", "ui", "voice"};
    engine->buses.max_audibility = 1;
    engine->buses.top_rate = 1;
    engine->effects.buses.find = find_side_chain;
    for (int i = 0; i < DEFAULT_BUS_COUNT; i++)
        BELL_TRY(add_bus(engine, names[i], i ? bell_bus_at(&engine->buses, 0) : NULL, NULL));
    return BELL_OK;
}

bell_result bell_bus_create(bell_engine *engine, const char *name, bell_bus parent, bell_bus *bus) {
    bus_record *above;
    BELL_TRY(bell_bus_resolve(engine, parent, &above));
    BELL_TRY(bell_check_name(&engine->error, "the bus's name", name));
    if (bell_bus_named(&engine->buses, name))
        return BELL_FAIL(&engine->error, BELL_ERROR_EXISTS, NULL, "there is already a bus \"%s\"", name);
    if (engine->buses.pool.live_count == BELL_MAX_BUSES)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, NULL, "bus \"%s\": the limit is %d buses", name,
                         BELL_MAX_BUSES);
    return add_bus(engine, name, above, bus);
}

bell_bus bell_kit_find_bus(const bell_engine *engine, const char *name) {
    return (bell_bus){engine && name ? bell_table_get(&engine->buses.names, BELL_NAME_KEY(name)) : 0};
}

bell_result bell_bus_find(bell_engine *engine, const char *name, bell_bus *bus) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "name", name));
    BELL_TRY(bell_check_given(&engine->error, "bus", bus));
    *bus = bell_kit_find_bus(engine, name);
    if (!bus->id)
        return BELL_FAIL_UNKNOWN(&engine->error, NULL, "bus", name,
                                 bell_table_nearest(&engine->buses.names, &engine->allocator, name));
    return BELL_OK;
}

bell_result bell_bus_check_no_voices(const bell_engine *engine, const bus_record *bus, bell_error *error) {
    if (bus->user_count)
        return BELL_FAIL(error, BELL_ERROR_IN_USE, "Stop or reroute them, and call bell_update.",
                         "bus \"%s\" cannot be removed: voices use it (%u)", bus->name, bus->user_count);
    for (uint32_t i = 0;
         bus->inserts.chain && bus->inserts.chain->output_resource && i < engine->effects.chains.count; i++) {
        const chain_record *chain = engine->effects.chains.items[i];
        if (!chain->bus_resource && bell_chain_listens_to(chain, bus->inserts.chain))
            return BELL_FAIL(error, BELL_ERROR_IN_USE, NULL,
                             "bus \"%s\" cannot be removed: it is the side chain of an effect on a voice",
                             bus->name);
    }
    return BELL_OK;
}

// How `other` depends on `bus`, or NULL if it does not.
static const char *dependence(const bus_record *other, const bus_record *bus) {
    if (other->parent == bus)
        return "is its child";
    if (bell_bus_send_to(other, bus))
        return "sends to it";
    return other != bus && bell_chain_listens_to(other->inserts.chain, bus->inserts.chain)
               ? "has it as a side chain"
               : NULL;
}

static bell_result check_unused(const bell_engine *engine, const bus_record *bus, bell_error *error) {
    if (bell_bus_is_default(bus))
        return BELL_FAIL(error, BELL_ERROR_IN_USE, "Mute it, or leave it idle.",
                         "bus \"%s\" cannot be removed: every engine has it", bus->name);
    for (uint32_t rank = 0; rank < engine->buses.pool.live_count; rank++) {
        const bus_record *other = engine->buses.order[rank];
        const char *reason = dependence(other, bus);
        if (reason)
            return BELL_FAIL(error, BELL_ERROR_IN_USE, NULL, "bus \"%s\" cannot be removed: \"%s\" %s",
                             bus->name, other->name, reason);
    }
    return bell_bus_check_no_voices(engine, bus, error);
}

bool bell_kit_can_remove_bus(const bell_engine *engine, bell_bus handle) {
    const bus_record *bus = engine ? bell_pool_get(&engine->buses.pool, handle.id) : NULL;
    return bus && check_unused(engine, bus, NULL) == BELL_OK;
}

// The effects run on unchanged through the fade: taking them out could let through what they held back.
void bell_bus_dismiss(bell_engine *engine, bus_record *bus) {
    BELL_ASSERT(bus->life == BUS_LIVE && !bus->user_count);
    effect_record *effects[BELL_MAX_EFFECTS];
    for (uint32_t i = bell_chain_list(bus->inserts.chain, effects); i-- > 0;)
        bell_effect_forget_handle(engine, effects[i]);
    bell_tap_group_free(engine, bus->inserts.taps);
    for (uint32_t i = 0; i < bus->outlets.count; i++)
        bell_bus_shut(engine, bus, &bus->outlets.items[i], BELL_DECLICK);
    bell_buses_forget_routes(&engine->buses, bus);
    bell_table_remove(&engine->buses.names, BELL_NAME_KEY(bus->name));
    bell_pool_remove(&engine->buses.pool, bus->handle.id);
    bus->fade_out = bell_countdown_start(engine, engine->config.smooth_frames);
    engine->effects.has_new_side_chains = true;
    set_life(engine, bus, BUS_FADING);
}

// Such an outlet is fading out, so its bus is busy. Render leaves it as it is until the other bus has gone,
// and the sound through both is then faded just once.
void bell_buses_prune(bus_graph *graph) {
    for (bus_record *bus = graph->first_busy; bus; bus = bus->next_busy) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < bus->outlets.count; i++)
            if (bus->outlets.items[i].to->life == BUS_LIVE)
                bus->outlets.items[kept++] = bus->outlets.items[i];
        bus->outlets.count = kept;
    }
}

bell_result bell_bus_remove(bell_engine *engine, bell_bus handle) {
    bus_record *bus;
    BELL_TRY(bell_bus_resolve(engine, handle, &bus));
    BELL_TRY(check_unused(engine, bus, &engine->error));
    bus_graph *graph = &engine->buses;
    bell_bus_dismiss(engine, bus);
    for (uint32_t rank = bus->rank; rank < graph->pool.live_count; rank++)
        (graph->order[rank] = graph->order[rank + 1])->rank = rank;
    bell_buses_prune(graph);
    return BELL_OK;
}

void bell_bus_let_go(bell_engine *engine, bus_record *bus) {
    bell_tap_group_free(engine, bus->inserts.taps);
    bell_chain_free(engine, bus->inserts.chain);
    bell_resource_retire(engine, bus->resource);
}

void bell_bus_free(bell_engine *engine, bus_record *bus) {
    bell_free(&engine->allocator, bus->outlets.items);
    bell_free(&engine->allocator, bus);
}

void bell_buses_destroy(bell_engine *engine) {
    bus_graph *graph = &engine->buses;
    for (uint32_t rank = 0; rank < graph->pool.live_count; rank++)
        bell_bus_touch(graph, graph->order[rank]);
    for (bus_record *bus = graph->first_busy, *next; bus; bus = next) {
        next = bus->next_busy;
        if (bus->life != BUS_GONE)
            bell_bus_let_go(engine, bus);
        bell_bus_free(engine, bus);
    }
    bell_buses_free_sliders(engine);
    bell_pool_free(&graph->pool, &engine->allocator);
    bell_table_free(&graph->names, &engine->allocator);
}

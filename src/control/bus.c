// The tree of buses.
#include "control/engine.h"

#include "base/maths.h"
#include "dsp/binaural.h"

static bell_result add_bus(bell_engine *engine, const char *name, bus_record *parent, bell_bus *handle) {
    bus_graph *graph = &engine->buses;
    bus_record *bus = bell_allocate_zeroed(&engine->allocator, 1, sizeof *bus + strlen(name) + 1);
    if (!bus || !bell_pool_reserve(&graph->pool, &engine->allocator, 1) ||
        !bell_table_reserve(&graph->names, &engine->allocator, 1) ||
        bell_block_add_zeroed(engine, WIRE_BUS_BYTES + sizeof(binaural_bus), "a bus", &bus->block) !=
            BELL_OK) {
        bell_free(&engine->allocator, bus);
        return BELL_FAIL_MEMORY(&engine->error, "a bus");
    }
    bus->name = memcpy(bus + 1, name, strlen(name) + 1);
    bus->parent = parent;
    bus->values[BUS_VOLUME] = bus->values[BUS_UNMUTED] = bell_ramp_still(1);
    bus->is_new = true;
    bus->handle.id = bell_pool_add(&graph->pool, bus);
    bell_table_put(&graph->names, BELL_NAME_KEY(bus->name), bus->handle.id);
    if (handle)
        *handle = bus->handle;
    return BELL_OK;
}

bell_result bell_buses_init(bell_engine *engine) {
    static const char *const names[] = {"master", "sfx", "music", "ui", "voice"};
    for (size_t i = 0; i < BELL_COUNT_OF(names); i++)
        BELL_TRY(add_bus(engine, names[i], i ? bell_bus_at(&engine->buses, 0) : NULL, NULL));
    return BELL_OK;
}

bell_result bell_bus_resolve(bell_engine *engine, bell_bus bus, bus_record **record) {
    *record = bell_pool_get(&engine->buses.pool, bus.id);
    return *record ? BELL_OK : bell_fail_stale(engine, "bus", bus.id);
}

bool bell_bus_is_under(const bus_record *bus, const bus_record *ancestor) {
    while (bus && bus != ancestor)
        bus = bus->parent;
    return bus != NULL;
}

bell_result bell_bus_create(bell_engine *engine, const char *name, bell_bus parent, bell_bus *bus) {
    BELL_REQUIRE_ENGINE(engine);
    bus_record *above;
    BELL_TRY(bell_check_name(engine, "the bus's name", name));
    BELL_TRY(bell_bus_resolve(engine, parent, &above));
    if (bell_table_get(&engine->buses.names, BELL_NAME_KEY(name)))
        return BELL_FAIL(&engine->error, BELL_ERROR_EXISTS, NULL, "there is already a bus \"%s\"", name);
    if (engine->buses.pool.live_count == WIRE_MAX_BUSES)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, NULL, "bus \"%s\": the limit is %d buses", name,
                         WIRE_MAX_BUSES);
    return add_bus(engine, name, above, bus);
}

bell_result bell_bus_find(bell_engine *engine, const char *name, bell_bus *bus) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "name", name));
    BELL_TRY(bell_check_given(&engine->error, "bus", bus));
    bus->id = bell_table_get(&engine->buses.names, BELL_NAME_KEY(name));
    if (!bus->id)
        return BELL_FAIL(&engine->error, BELL_ERROR_NOT_FOUND, NULL,
                         "there is no bus \"%.255s\"; the nearest is \"%s\"", name,
                         bell_table_nearest(&engine->buses.names, name));
    return BELL_OK;
}

static bell_result set_value(bell_engine *engine, bell_bus handle, bus_value value, float target,
                             float seconds) {
    bus_record *bus;
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    BELL_TRY(bell_bus_resolve(engine, handle, &bus));
    const uint32_t frame_count = bell_frames_of(engine, seconds);
    bell_change_ramp(&bus->values[value], target, frame_count);
    bus->changed_bits |= 1U << value;
    bus->jumped_bits |= (unsigned)!frame_count << value;
    return BELL_OK;
}

bell_result bell_bus_set_volume(bell_engine *engine, bell_bus bus, float volume, float seconds) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_range(&engine->error, "volume", volume, 0, BELL_MAX_GAIN));
    return set_value(engine, bus, BUS_VOLUME, volume, seconds);
}

bell_result bell_bus_set_muted(bell_engine *engine, bell_bus bus, bool muted, float seconds) {
    BELL_REQUIRE_ENGINE(engine);
    return set_value(engine, bus, BUS_UNMUTED, !muted, seconds);
}

void bell_buses_advance(bell_engine *engine) {
    bus_graph *graph = &engine->buses;
    graph->max_reach = 1;
    for (uint32_t index = 0; index < graph->pool.entries.count; index++) {
        bus_record *bus = bell_bus_at(graph, index);
        float reach = bus->parent ? graph->reach[bell_handle_index(bus->parent->handle.id)] : 1;
        for (int i = 0; i < BUS_VALUE_COUNT; i++) {
            if (!(bus->changed_bits >> i & 1))
                bell_ramp_advance(&bus->values[i], engine->frame - graph->ramp_frame);
            reach *= bell_maxf(bell_ramp_at(&bus->values[i], 0), bus->values[i].target);
        }
        graph->reach[index] = bell_minf(reach, 1e9f);
        graph->max_reach = bell_maxf(graph->max_reach, graph->reach[index]);
    }
    graph->ramp_frame = engine->frame;
}

size_t bell_buses_packet_bytes(const bell_engine *engine) {
    return engine->buses.pool.live_count * (sizeof(wire_bus_add) + BUS_VALUE_COUNT * sizeof(wire_bus_set));
}

void bell_buses_write(bell_engine *engine, wire_packet *packet) {
    for (uint32_t index = 0; index < engine->buses.pool.entries.count; index++) {
        bus_record *bus = bell_bus_at(&engine->buses, index);
        if (bus->is_new) {
            wire_bus_add *add = bell_packet_append(packet, WIRE_BUSES, WIRE_BUS_ADD, bus->block, sizeof *add);
            *add = (wire_bus_add){add->command, bus->parent ? bus->parent->block : 0, 0};
        }
        for (int i = 0; i < BUS_VALUE_COUNT; i++) {
            if (bus->changed_bits >> i & 1) {
                wire_bus_set *set =
                    bell_packet_append(packet, WIRE_BUSES, WIRE_BUS_SET, bus->block, sizeof *set);
                *set = (wire_bus_set){
                    set->command, bell_change_from_ramp(&bus->values[i], bus->jumped_bits >> i & 1), i, 0};
            }
        }
        bus->is_new = false;
        bus->changed_bits = bus->jumped_bits = 0;
    }
}

void bell_buses_destroy(bell_engine *engine) {
    for (uint32_t index = 0; index < engine->buses.pool.entries.count; index++) {
        bell_chain_free(engine, bell_bus_at(&engine->buses, index)->chain);
        bell_free(&engine->allocator, bell_bus_at(&engine->buses, index));
    }
    bell_pool_free(&engine->buses.pool, &engine->allocator);
    bell_table_free(&engine->buses.names, &engine->allocator);
}

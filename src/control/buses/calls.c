// The public functions that change one bus, or ask about it.
#include "base/sized.h"
#include "control/engine.h"

static bell_result set_value(bell_engine *engine, bell_bus handle, bus_value value, const char *field,
                             float target, float seconds) {
    bus_record *bus;
    BELL_TRY(bell_bus_resolve(engine, handle, &bus));
    BELL_TRY(bell_check_range(&engine->error, field, target, GAIN_RANGE));
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    bell_bus_set_own(engine, bus, &bus->values[value], target, bell_change_frames(engine, seconds));
    bus->has_explicit_volume |= value == BUS_VOLUME;
    bus->has_explicit_mute |= value == BUS_UNMUTED;
    return BELL_OK;
}

bell_result bell_bus_set_volume(bell_engine *engine, bell_bus bus, float volume, float seconds) {
    return set_value(engine, bus, BUS_VOLUME, "volume", volume, seconds);
}

bell_result bell_bus_set_muted(bell_engine *engine, bell_bus bus, bool muted, float seconds) {
    return set_value(engine, bus, BUS_UNMUTED, "muted", !muted, seconds);
}

bell_result bell_bus_set_trim(bell_engine *engine, bell_bus bus, float trim, float seconds) {
    return set_value(engine, bus, BUS_TRIM, "trim", trim, seconds);
}

bell_result bell_bus_set_wet(bell_engine *engine, bell_bus bus, float wet, float seconds) {
    return set_value(engine, bus, BUS_WET, "wet", wet, seconds);
}

bell_result bell_bus_set_dry(bell_engine *engine, bell_bus bus, float dry, float seconds) {
    return set_value(engine, bus, BUS_DRY, "dry", dry, seconds);
}

// The checked arguments of a call that changes a connection between two buses.
typedef struct outlet_call {
    bus_record *bus, *to;
    uint32_t frame_count;
} outlet_call;

static bell_result read_call(bell_engine *engine, bell_bus bus, bell_bus to, float seconds,
                             outlet_call *call) {
    BELL_TRY(bell_bus_resolve(engine, bus, &call->bus));
    BELL_TRY(bell_bus_resolve(engine, to, &call->to));
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    call->frame_count = bell_frames_of(engine, seconds);
    return BELL_OK;
}

bell_result bell_bus_set_parent(bell_engine *engine, bell_bus bus, bell_bus parent, float seconds) {
    outlet_call call;
    BELL_TRY(read_call(engine, bus, parent, seconds, &call));
    BELL_TRY(bell_bus_reserve_outlets(engine, call.bus, 1));
    BELL_TRY(bell_buses_allow(engine, call.bus, call.to));
    bell_bus_open_parent(engine, call.bus, call.to, call.frame_count);
    return BELL_OK;
}

// Writes up to `capacity` of a bus's sends, and returns how many there are.
static uint32_t list_sends(const bus_record *bus, bell_send *sends, size_t capacity) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < bus->outlets.count; i++) {
        const outlet_record *outlet = &bus->outlets.items[i];
        if (bell_outlet_is_send(outlet) && count++ < capacity)
            sends[count - 1] = (bell_send){outlet->to->name, bell_level_own(&outlet->level),
                                           outlet->kind == OUTLET_PRE_FADER};
    }
    return count;
}

bell_result bell_bus_set_send(bell_engine *engine, bell_bus bus, bell_bus to, float gain, bool pre_fader,
                              float seconds) {
    outlet_call call;
    BELL_TRY(read_call(engine, bus, to, seconds, &call));
    BELL_TRY(bell_check_range(&engine->error, "gain", gain, GAIN_RANGE));
    if (!bell_bus_send_to(call.bus, call.to) && list_sends(call.bus, NULL, 0) == BELL_MAX_SENDS)
        return BELL_FAIL(&engine->error, BELL_ERROR_LIMIT, NULL, "bus \"%s\" already has %d sends",
                         call.bus->name, BELL_MAX_SENDS);
    BELL_TRY(bell_bus_reserve_outlets(engine, call.bus, 1));
    BELL_TRY(bell_buses_allow(engine, call.bus, call.to));
    bell_bus_open_send(engine, call.bus, call.to, gain, pre_fader, call.frame_count);
    return BELL_OK;
}

bell_result bell_bus_remove_send(bell_engine *engine, bell_bus bus, bell_bus to, float seconds) {
    outlet_call call;
    BELL_TRY(read_call(engine, bus, to, seconds, &call));
    outlet_record *send = bell_bus_send_to(call.bus, call.to);
    if (!send)
        return BELL_FAIL(&engine->error, BELL_ERROR_NOT_FOUND, NULL, "bus \"%s\" has no send to \"%s\"",
                         call.bus->name, call.to->name);
    bell_bus_shut(engine, call.bus, send, call.frame_count);
    return BELL_OK;
}

bell_result bell_bus_list_sends(bell_engine *engine, bell_bus handle, bell_send *sends, size_t capacity,
                                size_t *count) {
    bus_record *bus;
    BELL_TRY(bell_bus_resolve(engine, handle, &bus));
    BELL_TRY(bell_check_given(&engine->error, "count", count));
    if (capacity)
        BELL_TRY(bell_check_given(&engine->error, "sends", sends));
    *count = list_sends(bus, sends, capacity);
    return BELL_OK;
}

const char *bell_bus_get_name(const bell_engine *engine, bell_bus handle) {
    const bus_record *bus = engine ? bell_pool_get(&engine->buses.pool, handle.id) : NULL;
    return bus ? bus->name : NULL;
}

bell_result bell_bus_get_info(bell_engine *engine, bell_bus handle, bell_bus_info *out) {
    bus_record *bus;
    BELL_TRY(bell_bus_resolve(engine, handle, &bus));
    bell_bus_info info = {.size = sizeof info,
                          .muted = bell_level_own(&bus->values[BUS_UNMUTED]) == 0,
                          .parent = bus->parent ? bus->parent->handle : (bell_bus){0},
                          .volume = bell_level_own(&bus->values[BUS_VOLUME]),
                          .trim = bell_level_own(&bus->values[BUS_TRIM]),
                          .wet = bell_level_own(&bus->values[BUS_WET]),
                          .dry = bell_level_own(&bus->values[BUS_DRY]),
                          .audible_volume = bell_level_at(&bus->values[BUS_VOLUME].copy, 0),
                          .send_count = list_sends(bus, NULL, 0),
                          .voice_count = bus->user_count,
                          .user_volume = bus->user_volume,
                          .paused = bell_level_own(&bus->values[BUS_UNPAUSED]) == 0,
                          .rate = bell_level_own(&bus->values[BUS_RATE])};
    for (const bus_record *above = bus->parent; above; above = above->parent)
        info.depth++;
    return bell_sized_write(out, &info, "bell_bus_info", &engine->error);
}

size_t bell_list_buses(const bell_engine *engine, bell_bus *buses, size_t capacity) {
    const size_t count = engine ? engine->buses.pool.live_count : 0;
    for (size_t rank = 0; buses && rank < count && rank < capacity; rank++)
        buses[rank] = engine->buses.order[rank]->handle;
    return count;
}

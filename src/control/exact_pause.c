// A bus's pause whose length is no whole number of blocks. The clock makes up the rest by a slip.
#include "control/engine.h"

#include <bellcote/kit.h>

static const bus_clock *clock_of(const bell_engine *engine, const bus_record *bus) {
    return &engine->buses.clocks[bell_handle_index(bus->handle.id)];
}

// A chain's own bus, or its voice's.
static const bus_record *bus_of(const bell_engine *engine, const chain_record *chain) {
    if (chain->bus_resource)
        return chain->holder->owner;
    const voice_record *voice = chain->holder->owner;
    return bell_bus_at(&engine->buses, voice->bus_index);
}

static bool has_effects_under(const bell_engine *engine, const bus_record *top) {
    for (uint32_t index = 0; index < engine->effects.chains.count; index++) {
        const chain_record *chain = engine->effects.chains.items[index];
        const bus_record *bus = chain->members.count ? bus_of(engine, chain) : NULL;
        if (bus && bus->life == BUS_LIVE && bell_bus_is_under(bus, top))
            return true;
    }
    return false;
}

// A slip needs the resume's fade to hide it. Effects would go on by whole blocks while their voices slipped,
// and an echo would repeat it. Under a bus that has stopped too, it would add to that one's.
static bool may_slip(const bell_engine *engine, const bus_record *bus) {
    return bell_clock_has_brief_overrun(engine, clock_of(engine, bus)) &&
           !(bus->parent && clock_of(engine, bus->parent)->is_stopped) && !has_effects_under(engine, bus);
}

bell_result bell_kit_set_bus_paused(bell_engine *engine, bell_bus handle, bool paused, float seconds,
                                    uint64_t frame) {
    bus_record *bus;
    BELL_TRY(bell_bus_resolve(engine, handle, &bus));
    const bool was_paused = bell_level_own(&bus->values[BUS_UNPAUSED]) == 0;
    BELL_TRY(bell_bus_set_paused(engine, handle, paused, seconds));
    if (paused == was_paused)
        return BELL_OK;
    const int32_t offset = (int32_t)(frame % BELL_BLOCK_FRAMES), lost = offset - bus->pause_offset;
    bus->pause_offset = paused ? (uint8_t)offset : 0;
    if (!paused && lost && seconds != 0 && may_slip(engine, bus)) {
        bus_level *rate = &bus->values[BUS_RATE];
        bus_clock *clock = &engine->buses.clocks[bell_handle_index(handle.id)];
        clock->top_rate = bell_maxf(clock->top_rate, 2 * clock->rate);
        bell_bus_move(engine, bus, rate, LINE_SHARE, 1 - 2 * (float)lost / WIRE_SLIP_FRAMES, 0);
        bell_bus_move(engine, bus, rate, LINE_SHARE, 1, WIRE_SLIP_FRAMES);
    }
    return BELL_OK;
}

// The buses' clocks, as control sees them. Render keeps the time, and its reports say how far each one lags.
#include "base/maths.h"
#include "base/sized.h"
#include "control/engine.h"

#include <bellcote/kit.h>

static bus_clock *clock_of(bus_graph *graph, const bus_record *bus) {
    return &graph->clocks[bell_handle_index(bus->handle.id)];
}

// A change that only smooths is as good as made.
static float rate_of(const bell_engine *engine, const ramp *rate) {
    return rate->frames_left <= engine->config.smooth_frames ? rate->target : bell_ramp_at(rate, 0);
}

uint64_t bell_bus_ramp_ticks(const bell_engine *engine, const bus_record *bus) {
    const uint64_t frame_count = engine->frame - engine->buses.ramp_frame;
    if (!bus || bus->life != BUS_LIVE)
        return frame_count;
    const bus_clock *clock = &engine->buses.clocks[bell_handle_index(bus->handle.id)];
    return frame_count - (clock->lag - clock->ramp_lag);
}

void bell_buses_derive_clocks(bell_engine *engine) {
    bus_graph *graph = &engine->buses;
    graph->has_paused = false;
    for (uint32_t rank = 0; rank < graph->pool.live_count; rank++) {
        const bus_record *bus = graph->order[rank];
        const bus_clock above = bus->parent ? *clock_of(graph, bus->parent) : BUS_CLOCK_PLAIN;
        const ramp *rate = &bus->values[BUS_RATE].copy.lines[LINE_OWN];
        const float top_rate = bell_maxf(bell_ramp_at(rate, 0), rate->target);
        bus_clock *clock = clock_of(graph, bus);
        clock->rate = bell_clampf(above.rate * rate_of(engine, rate), 1.0f / 4096, MAX_RATE);
        clock->top_rate = bell_maxf(clock->top_rate, bell_minf(above.top_rate * top_rate, MAX_RATE));
        clock->is_paused = above.is_paused || bus->values[BUS_UNPAUSED].copy.lines[LINE_OWN].target == 0;
        graph->has_paused |= clock->is_paused;
        if (clock->top_rate > (float)graph->top_rate) {
            graph->top_rate = (uint32_t)ceilf(clock->top_rate);
            graph->has_new_top_rate = true;
        }
    }
}

void bell_buses_receive_clocks(bell_engine *engine, const wire_report *report) {
    bus_graph *graph = &engine->buses;
    for (uint32_t i = 0; i < report->clock_count; i++) {
        const wire_clock_report *one = &bell_report_clocks(report)[i];
        const bus_record *bus = bell_bus_at(graph, one->bus_index);
        if (!bus || bus->resource != one->bus_resource)
            continue;
        bus_clock *clock = clock_of(graph, bus);
        const uint64_t run = report->frame - one->lag - (engine->frame - clock->lag);
        if (one->is_stopped && (run || !clock->is_stopped))
            clock->stopped_frame = engine->frame + (uint64_t)((double)run / clock->rate);
        clock->lag = one->lag;
        clock->is_stopped = one->is_stopped;
        clock->overrun_blocks = one->overrun_blocks;
    }
}

bool bell_clock_has_brief_overrun(const bell_engine *engine, const bus_clock *clock) {
    return clock->is_stopped && clock->overrun_blocks &&
           clock->overrun_blocks <= engine->config.smooth_frames / BELL_BLOCK_FRAMES + 1;
}

// The audio clock's frame from which a bus's clock goes on, if it is resumed now.
static uint64_t going_frame(const bell_engine *engine, const bus_clock *clock) {
    const bool waits = !clock->is_paused && bell_clock_has_brief_overrun(engine, clock);
    return engine->frame + (waits ? clock->overrun_blocks * (uint64_t)BELL_BLOCK_FRAMES : 0);
}

uint64_t bell_bus_tick_at(const bell_engine *engine, uint32_t index, uint64_t frame) {
    const bus_clock *clock = &engine->buses.clocks[index];
    const uint64_t now = bell_bus_now(engine, index);
    if (frame >= engine->frame) {
        const uint64_t ahead = frame - bell_min64(frame, going_frame(engine, clock));
        return now + (clock->rate == 1 ? ahead : (uint64_t)((double)ahead * clock->rate + 0.5));
    }
    const uint64_t running_frame = clock->is_stopped ? clock->stopped_frame : engine->frame;
    const uint64_t behind =
        (uint64_t)((double)(running_frame - bell_min64(frame, running_frame)) * clock->rate);
    return behind < now ? now - behind : frame && now;
}

uint64_t bell_bus_frame_at(const bell_engine *engine, uint32_t index, uint64_t tick) {
    const bus_clock *clock = &engine->buses.clocks[index];
    const uint64_t now = bell_bus_now(engine, index);
    if (tick >= now) {
        const double ahead = fmin((double)(tick - now) / clock->rate + 0.5, 0x1p62);
        return going_frame(engine, clock) + (clock->rate == 1 ? tick - now : (uint64_t)ahead);
    }
    const uint64_t running_frame = clock->is_stopped ? clock->stopped_frame : engine->frame;
    return running_frame - bell_min64((uint64_t)((double)(now - tick) / clock->rate + 0.5), running_frame);
}

static bell_result set_clock(bell_engine *engine, bus_record *bus, bus_value value, float target,
                             float seconds) {
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    // A game may say the same on every frame, and that must not put off the end of the ramp.
    if (bell_level_own(&bus->values[value]) == target && seconds != 0)
        return BELL_OK;
    bell_bus_set_own(engine, bus, &bus->values[value], target, bell_change_frames(engine, seconds));
    engine->buses.has_clocks = true;
    bell_buses_derive_clocks(engine);
    return BELL_OK;
}

bell_result bell_bus_set_paused(bell_engine *engine, bell_bus handle, bool paused, float seconds) {
    bus_record *bus;
    BELL_TRY(bell_bus_resolve(engine, handle, &bus));
    return set_clock(engine, bus, BUS_UNPAUSED, !paused, seconds);
}

void bell_buses_hold(bell_engine *engine, bool is_held) {
    bus_record *master = engine->buses.order[0];
    const float paused = 0;
    bell_bus_set_override(engine, master, &master->values[BUS_UNPAUSED], is_held ? &paused : NULL,
                          BELL_DECLICK);
    engine->buses.has_clocks = true;
    bell_buses_derive_clocks(engine);
}

bell_result bell_bus_set_rate(bell_engine *engine, bell_bus handle, float rate, float seconds) {
    bus_record *bus;
    BELL_TRY(bell_bus_resolve(engine, handle, &bus));
    BELL_TRY(bell_check_range(&engine->error, "rate", rate, RATE_RANGE));
    return set_clock(engine, bus, BUS_RATE, rate, seconds);
}

bell_result bell_bus_get_clock(bell_engine *engine, bell_bus handle, bell_clock_info *out) {
    bus_record *bus;
    BELL_TRY(bell_bus_resolve(engine, handle, &bus));
    const bus_clock *clock = clock_of(&engine->buses, bus);
    const bell_clock_info info = {sizeof info, clock->is_paused,
                                  bell_bus_now(engine, bell_handle_index(handle.id)), clock->rate};
    return bell_sized_write(out, &info, "bell_clock_info", &engine->error);
}

uint64_t bell_kit_tick_at(const bell_engine *engine, bell_bus bus, uint64_t frame) {
    const bool exists = engine && bell_pool_get(&engine->buses.pool, bus.id);
    return exists ? bell_bus_tick_at(engine, bell_handle_index(bus.id), bell_min64(frame, 1ULL << 53))
                  : frame;
}

uint64_t bell_kit_frame_at(const bell_engine *engine, bell_bus bus, uint64_t tick) {
    const bool exists = engine && bell_pool_get(&engine->buses.pool, bus.id);
    return exists ? bell_bus_frame_at(engine, bell_handle_index(bus.id), tick) : tick;
}

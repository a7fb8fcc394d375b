// Orders the buses, each before all that it feeds.
//
// Control's graph has no cycle, but an outlet that is fading in can make one with those that are fading out,
// as when a parent and its child change places. Then the old ones fade out quickly, and the new ones wait for
// them.
#include "render/state.h"

#include "base/assert.h"
#include "base/maths.h"

// The schedule so far. Its buses from `*unvisited` on have yet to release the ones that they feed.
typedef struct bus_queue {
    mix_bus **unvisited, **end;
} bus_queue;

static void enqueue(bus_queue *queue, mix_bus *bus) {
    bus->next_to_mix = NULL;
    *queue->end = bus;
    queue->end = &bus->next_to_mix;
}

static void release(bus_queue *queue, mix_bus *bus) {
    BELL_ASSERT(bus->feeder_count);
    if (--bus->feeder_count == 0)
        enqueue(queue, bus);
}

static void drain(bus_queue *queue, bool admits_waiting) {
    for (mix_bus *bus; (bus = *queue->unvisited); queue->unvisited = &bus->next_to_mix) {
        bus->is_scheduled = true;
        for (bus_outlet *outlet = bus->outlets; outlet < bus->outlets + bus->outlet_count; outlet++) {
            outlet->is_waiting &= !admits_waiting;
            if (!outlet->is_waiting)
                release(queue, outlet->to);
        }
    }
}

static void sweep(mixer *mix) {
    for (mix_bus **link = &mix->buses.newest, *bus; (bus = *link);) {
        if (bus->life == BUS_GONE) {
            *link = bus->next;
            continue;
        }
        bell_bus_catch_up(mix, bus);
        for (uint32_t i = bus->outlet_count; i-- > 0;)
            if (bus->outlets[i].to->life == BUS_GONE || bell_level_is_shut(&bus->outlets[i].level))
                bus->outlets[i] = bus->outlets[--bus->outlet_count];
        bus->is_scheduled = false;
        link = &bus->next;
    }
}

static void break_cycles_at(mixer *mix, bus_queue *queue, mix_bus *bus) {
    const uint32_t smooth_frames = mix->config.smooth_frames;
    for (bus_outlet *outlet = bus->outlets; outlet < bus->outlets + bus->outlet_count; outlet++) {
        ramp *gate = &outlet->level.lines[LINE_GATE];
        if (outlet->is_waiting) {
            const ramp wanted = *gate;
            *gate = bell_ramp_still(0);
            bell_ramp_to(gate, wanted.target, bell_max32(wanted.frames_left, smooth_frames));
            release(queue, outlet->to);
            mix->buses.has_waiting = true;
        } else if (gate->target == 0 && gate->frames_left > smooth_frames) {
            bell_ramp_to(gate, 0, smooth_frames);
        }
        // No pause may keep the new ones waiting.
        if (gate->target == 0)
            bell_line_set_clocked(&outlet->level, LINE_GATE, false);
    }
}

void bell_buses_sort(mixer *mix) {
    bus_schedule *schedule = &mix->buses;
    sweep(mix);
    for (const mix_bus *bus = schedule->newest; bus; bus = bus->next)
        for (uint32_t i = 0; i < bus->outlet_count; i++)
            bus->outlets[i].to->feeder_count++;

    schedule->first_to_mix = NULL;
    schedule->has_waiting = false;
    bus_queue queue = {&schedule->first_to_mix, &schedule->first_to_mix};
    for (mix_bus *bus = schedule->newest; bus; bus = bus->next)
        if (!bus->feeder_count)
            enqueue(&queue, bus);
    drain(&queue, true);
    // What is left lies on or after a cycle. The outlets that do not wait were in order before, so they have
    // none.
    for (mix_bus *bus = schedule->newest; bus; bus = bus->next)
        if (!bus->is_scheduled)
            break_cycles_at(mix, &queue, bus);
    drain(&queue, false);
}

// The buses' clocks. Each goes at its parent's rate times its own, and stops when it or its parent is paused.
//
// A pause first fades the bus's output, while all beneath it runs on. Only then does the clock stop, so
// nothing inside has heard the fade, and it all goes on later with the same samples.
#include "render/state.h"

#include <string.h>

static mix_bus *parent_of(const mix_bus *bus) {
    const bus_outlet *outlet = bell_bus_open_parent_outlet(bus);
    return outlet ? outlet->to : NULL;
}

// A bus that moves under a paused parent runs until it has faded out of its old one.
static bool is_stopped_from_above(const mix_bus *bus) {
    bool is_stopped = false;
    for (const bus_outlet *outlet = bus->outlets; outlet < bus->outlets + bus->outlet_count; outlet++) {
        if (outlet->kind == OUTLET_PARENT && !outlet->to->clock.is_stopped)
            return false;
        is_stopped |= outlet->kind == OUTLET_PARENT;
    }
    return is_stopped;
}

// The clock overruns a pause by its fade. If that was only a smoothing, the resume waits as long, so that the
// clock loses just the time for which the bus was paused.
static bool is_stopped_by_pause(const mixer *mix, mix_bus *bus, bool parent_is_stopped) {
    ramp *gate = &bus->values[BUS_UNPAUSED].lines[LINE_OWN];
    if (gate->target == 0) {
        bus->overrun_blocks += gate->frames_left && !parent_is_stopped;
        return !gate->frames_left;
    }
    const bool is_brief = bus->overrun_blocks <= mix->config.smooth_frames / BELL_BLOCK_FRAMES + 1;
    const bool had_closed = !gate->frames_left || bell_ramp_at(gate, 0) < 1e-3f;
    if (!bus->overrun_blocks || !is_brief || !had_closed || !bus->clock.is_stopped) {
        bus->overrun_blocks = 0;
        return false;
    }
    bus->overrun_blocks--;
    gate->frames_left += gate->frames_left ? BELL_BLOCK_FRAMES : 0;
    return true;
}

static uint32_t ticks_in(const mix_bus *bus, uint32_t frame_count) {
    return !bus ? frame_count : bus->clock.is_stopped ? 0 : bell_clock_ticks(&bus->clock, frame_count);
}

// Its own rate in the middle of the block.
static double own_rate(const mix_bus *bus, const mix_bus *parent) {
    const wire_level *rate = &bus->values[BUS_RATE];
    const uint32_t middle = BELL_BLOCK_FRAMES / 2;
    const float value = bell_ramp_at(
        &rate->lines[LINE_OWN], bell_line_is_clocked(rate, LINE_OWN) ? ticks_in(parent, middle) : middle);
    return (double)bell_clampf(value, 0, 64) *
           bell_clampf(bell_ramp_at(&rate->lines[LINE_SHARE], middle), 0, 2);
}

// Returns whether it differs from the audio clock, or is about to.
static bool set_clock(mixer *mix, mix_bus *bus) {
    bell_bus_catch_up(mix, bus);
    const mix_bus *parent = parent_of(bus);
    const ramp *gate = &bus->values[BUS_UNPAUSED].lines[LINE_OWN];
    const double product = (parent ? bell_clock_rate(&parent->clock) : 1) * own_rate(bus, parent);
    const bool parent_is_stopped = is_stopped_from_above(bus);
    bell_clock_set(&bus->clock, (uint64_t)(int64_t)(product * 0x1p32),
                   is_stopped_by_pause(mix, bus, parent_is_stopped) || parent_is_stopped);
    mix->has_new_clocks |= bus->clock.has_changed;
    mix->buses.is_pausing |= gate->frames_left != 0;
    return bus->clock.has_changed || bus->clock.is_stopped || bus->clock.step != BELL_UNIT_STEP ||
           bell_level_is_moving(&bus->values[BUS_RATE]) || gate->frames_left;
}

static void drop_tails(mixer *mix, mix_bus *bus) {
    if (bus->chain)
        bell_chain_reset(mix, bus->chain);
    memset(bell_bus_binaural(bus), 0, sizeof(binaural_bus));
    bus->drops_tails = false;
}

void bell_bus_clocks_begin_block(mixer *mix) {
    mix_bus *last = NULL;
    for (mix_bus *bus = mix->buses.first_to_mix; bus; last = bus, bus = bus->next_to_mix) {
        bus->previous_to_mix = last;
        if (bus->drops_tails && bus->clock.is_stopped)
            drop_tails(mix, bus);
    }
    mix->buses.has_busy_clocks = mix->buses.is_pausing = false;
    for (mix_bus *bus = last; bus; bus = bus->previous_to_mix)
        mix->buses.has_busy_clocks |= set_clock(mix, bus);
    // A pause that was called off within its fade leaves the tails to ring out.
    for (mix_bus *bus = last; bus; bus = bus->previous_to_mix)
        bus->drops_tails &= bus->clock.is_stopped || mix->buses.is_pausing;
}

void bell_bus_clocks_end_block(mixer *mix) {
    for (mix_bus *bus = mix->buses.first_to_mix; bus; bus = bus->next_to_mix) {
        if (bus->clock.is_stopped && bus->chain)
            bell_chain_stand_still(mix, bus->chain);
        bell_bus_advance(bus, BELL_BLOCK_FRAMES, ticks_in(bus, BELL_BLOCK_FRAMES),
                         ticks_in(parent_of(bus), BELL_BLOCK_FRAMES));
        bell_clock_end_block(&bus->clock);
    }
}

float bell_bus_pause_gain(mixer *mix, const mix_bus *bus, mix_bus *to, uint32_t frames_ahead) {
    float gain = 1;
    const uint64_t mark = bell_bus_mark_path(mix, to);
    for (mix_bus *above = parent_of(bus); above && above->mark != mark; above = parent_of(above)) {
        above->mark = mark;
        gain *= bell_level_at(&above->values[BUS_UNPAUSED], frames_ahead);
    }
    return gain;
}

uint32_t bell_bus_clocks_report(const mixer *mix, wire_clock_report *reports) {
    uint32_t count = 0;
    for (const mix_bus *bus = mix->buses.newest; mix->buses.has_had_clocks && bus; bus = bus->next)
        if (bus->life == BUS_LIVE)
            reports[count++] = (wire_clock_report){bus->clock.lag, bus->resource, (uint16_t)bus->index,
                                                   bus->clock.is_stopped,
                                                   (uint8_t)bell_min32(bus->overrun_blocks, UINT8_MAX)};
    return count;
}

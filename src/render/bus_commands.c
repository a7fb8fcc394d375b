// Applies control's changes to buses.
#include "render/slots.h"

#include "base/assert.h"
#include "render/state.h"

static void set_state(mixer *mix, mix_bus *bus, const wire_bus_state *state) {
    if (bus->life == BUS_NOT_ADDED) {
        for (bus_value value = 0; value < BUS_VALUE_COUNT; value++)
            bus->values[value] = bell_level_default(value);
        bus->clock = CLOCK_PLAIN;
        bus->resource = state->command.target;
        bus->index = state->index;
        bus->next = mix->buses.newest;
        mix->buses.newest = bus;
    }
    bus->life = state->life;
    bus->drops_tails |= state->drops_tails != 0;
    mix->buses.has_busy_clocks |= bus->drops_tails;
    bus->taps = mix->resources[state->taps_resource];
    if (bus->life == BUS_GONE)
        bell_slots_forget_bus(mix, bus);
}

// The outlet with the lowest is dropped for a new one: the quietest of those that are fading out.
static float keep_priority(const bus_outlet *outlet) {
    const bool stays = bell_level_is_open(&outlet->level) && outlet->to->life == BUS_LIVE;
    return stays ? 2 : bell_ramp_at(&outlet->level.lines[LINE_GATE], 0);
}

static bus_outlet *make_room(mix_bus *bus) {
    if (bus->outlet_count < WIRE_MAX_OUTLETS)
        return &bus->outlets[bus->outlet_count++];
    bus_outlet *least = bus->outlets;
    for (bus_outlet *outlet = bus->outlets; outlet < bus->outlets + bus->outlet_count; outlet++)
        if (keep_priority(outlet) < keep_priority(least))
            least = outlet;
    return least;
}

// NULL if it has shut, and the command does not open it.
static bus_outlet *outlet_for(const mixer *mix, mix_bus *bus, const wire_bus_set *set) {
    mix_bus *to = mix->resources[set->to_resource];
    for (bus_outlet *outlet = bus->outlets; outlet < bus->outlets + bus->outlet_count; outlet++)
        if (outlet->to == to && outlet->kind == set->outlet)
            return outlet;
    if (set->line != LINE_GATE || !(set->change.target > 0 || (set->change.jumps && set->change.from > 0)))
        return NULL;
    bus_outlet *outlet = make_room(bus);
    *outlet = (bus_outlet){to, bell_level_still(0, 1), set->outlet, true};
    return outlet;
}

// A line that is new has no value of its own to start from.
static void set_line(wire_level *level, const wire_bus_set *set, bool is_new, bool is_quiet) {
    BELL_ASSERT(set->line < LINE_COUNT);
    ramp *line = &level->lines[set->line];
    if (set->has_quiet_value && (is_new || is_quiet))
        *line = bell_ramp_still(set->quiet_value);
    else if (set->change.jumps || is_new)
        *line = bell_ramp_still(set->change.from);
    bell_ramp_to(line, set->change.target, set->change.frame_count);
    bell_line_set_clocked(level, set->line, set->is_clocked);
}

// A clock bears on all beneath it, whose sends may be heard although the bus itself is silent.
static bool is_all_quiet(mixer *mix, mix_bus *top) {
    for (mix_bus *bus = mix->buses.newest; bus; bus = bus->next) {
        const uint64_t mark = bus->was_sounding ? bell_bus_mark_path(mix, bus) : 0;
        if (mark && top->mark == mark)
            return false;
    }
    return true;
}

static void set_level(mixer *mix, mix_bus *bus, const wire_bus_set *set) {
    bell_bus_catch_up(mix, bus);
    if (!set->to_resource) {
        BELL_ASSERT(set->value < BUS_VALUE_COUNT);
        const bool is_for_clock = set->value >= BUS_UNPAUSED;
        set_line(&bus->values[set->value], set, false,
                 is_for_clock ? is_all_quiet(mix, bus) : !bus->was_sounding);
        mix->buses.has_busy_clocks |= is_for_clock;
        mix->buses.has_had_clocks |= is_for_clock;
        return;
    }
    bus_outlet *outlet = outlet_for(mix, bus, set);
    if (outlet)
        set_line(&outlet->level, set, outlet->is_waiting && set->line != LINE_GATE, !bus->was_sounding);
}

void bell_buses_apply(mixer *mix, const wire_command *command) {
    switch ((wire_bus_operation)command->operation) {
    case WIRE_BUS_STATE:
        set_state(mix, mix->resources[command->target], (const wire_bus_state *)command);
        break;
    case WIRE_BUS_SET:
        set_level(mix, mix->resources[command->target], (const wire_bus_set *)command);
        break;
    case WIRE_BUS_SORT:
        bell_buses_sort(mix);
        return;
    }
    mix->has_new_entries |= !bell_bus_has_plain_entry(mix->resources[command->target]);
}

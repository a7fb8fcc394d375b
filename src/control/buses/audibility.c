// Works out each bus's audibility: the gain from a voice on it to wherever that is heard, which is the
// output, a tap or a side chain. Ranking multiplies a voice's loudness by it.
#include "base/maths.h"
#include "control/effects/effect.h"
#include "control/engine.h"

// Keeps a deep graph of large gains finite.
#define LARGEST_AUDIBILITY 1e9f

static void mark_side_chains(bell_engine *engine) {
    bus_graph *graph = &engine->buses;
    for (uint32_t rank = 0; rank < graph->pool.live_count; rank++)
        graph->order[rank]->is_side_chain = false;
    for (uint32_t index = 0; index < engine->effects.chains.count; index++) {
        effect_record *effects[BELL_MAX_EFFECTS];
        for (uint32_t i = bell_chain_list(engine->effects.chains.items[index], effects); i-- > 0;) {
            const char *name = effects[i]->options->side_chain;
            bus_record *source = name ? bell_bus_named(graph, name) : NULL;
            if (source)
                source->is_side_chain = true;
        }
    }
    engine->effects.has_new_side_chains = false;
}

static float line_ceiling(const bus_level *level, level_line line) {
    const ramp *moving = &level->copy.lines[line];
    const float quiet_value = level->quiet_bits >> line & 1 ? level->quiet_values[line] : 0;
    return bell_maxf(bell_maxf(bell_ramp_at(moving, 0), moving->target), quiet_value);
}

static float ceiling(const bus_level *level) {
    wire_level highest = level->copy;
    for (level_line line = 0; line < LINE_COUNT; line++)
        highest.lines[line] = bell_ramp_still(line_ceiling(level, line));
    return bell_level_at(&highest, 0);
}

static bool is_listened_to(const bus_record *bus) {
    return bus->is_side_chain || bell_taps_are_at(bus->inserts.taps, BELL_TAP_AFTER_EFFECTS);
}

// The most that a bus gives to a routed share that goes round it, and then the outlet to its parent.
static float strip_ceiling(const bus_record *bus) {
    return ceiling(&bus->values[BUS_TRIM]) * ceiling(&bus->values[BUS_UNMUTED]) *
           ceiling(&bus->values[BUS_VOLUME]);
}

static float outlet_ceiling(const bus_record *bus) {
    return line_ceiling(&bell_bus_parent_outlet(bus)->level, LINE_USER);
}

static float audibility_through(const bus_record *own, const bus_record *to, bool is_heard_on_the_way) {
    float gain = ceiling(&own->values[BUS_ENTRY]), heard = 0;
    for (const bus_record *bus = own, *junction = bell_bus_junction(own, to); bus != junction;
         bus = bus->parent) {
        gain = bell_minf(gain * strip_ceiling(bus), LARGEST_AUDIBILITY);
        heard = is_heard_on_the_way && is_listened_to(bus) ? bell_maxf(heard, gain) : heard;
        gain = bell_minf(gain * outlet_ceiling(bus), LARGEST_AUDIBILITY);
    }
    return bell_minf(bell_maxf(heard, gain * to->input_audibility), LARGEST_AUDIBILITY);
}

float bell_route_audibility(const bus_record *own, const bus_record *to) {
    return audibility_through(own, to, true);
}

float bell_send_audibility(const bus_record *own, const bus_record *to) {
    return audibility_through(own, to, false);
}

// No route's audibility is higher. Each bus's gain is taken as at least 1, since a route may bypass any
// number of them.
static float bound_on_routes(const bus_graph *graph) {
    float gains[WIRE_MAX_BUSES], most_gain = 1, most_audibility = 1;
    for (uint32_t rank = 0; rank < graph->pool.live_count; rank++) {
        const bus_record *bus = graph->order[rank];
        const float above = bus->parent ? outlet_ceiling(bus) * gains[bus->parent->rank] : 0;
        gains[rank] = bell_clampf(strip_ceiling(bus) * bell_maxf(above, 1), 1, LARGEST_AUDIBILITY);
        most_gain = bell_maxf(most_gain, ceiling(&bus->values[BUS_ENTRY]) * gains[rank]);
        most_audibility = bell_maxf(most_audibility, bus->input_audibility);
    }
    return bell_minf(most_gain * most_audibility, LARGEST_AUDIBILITY);
}

// Works back from the outlets to the input. An outlet that is fading out may lead to a bus that comes later
// in the order, whose audibility is then that of the last update.
float bell_bus_input_audibility(const bus_record *bus) {
    float before_fader = 0;
    float after_fader = !bus->parent || is_listened_to(bus);
    for (uint32_t i = 0; i < bus->outlets.count; i++) {
        const outlet_record *outlet = &bus->outlets.items[i];
        float *best = outlet->kind == OUTLET_PRE_FADER ? &before_fader : &after_fader;
        *best = bell_maxf(*best, ceiling(&outlet->level) * outlet->to->input_audibility);
    }
    const bus_level *values = bus->values;
    const float after_mute = bell_maxf(before_fader, after_fader * ceiling(&values[BUS_VOLUME]));
    const float after_trim =
        after_mute * ceiling(&values[BUS_UNMUTED]) * (ceiling(&values[BUS_WET]) + ceiling(&values[BUS_DRY]));
    const bool is_tapped = bell_taps_are_at(bus->inserts.taps, BELL_TAP_BEFORE_EFFECTS);
    return bell_minf(bell_maxf(after_trim, is_tapped) * ceiling(&values[BUS_TRIM]), LARGEST_AUDIBILITY);
}

void bell_buses_measure_audibility(bell_engine *engine) {
    bus_graph *graph = &engine->buses;
    if (engine->effects.has_new_side_chains)
        mark_side_chains(engine);
    graph->max_audibility = 1;
    for (uint32_t rank = 0; rank < graph->pool.live_count; rank++) {
        bus_record *bus = graph->order[rank];
        bus->input_audibility = bell_bus_input_audibility(bus);
        const float audibility = bell_route_audibility(bus, bus);
        graph->audibility[bell_handle_index(bus->handle.id)] = audibility;
        graph->max_audibility = bell_maxf(graph->max_audibility, audibility);
    }
    if (graph->has_routes)
        graph->max_audibility = bell_maxf(graph->max_audibility, bound_on_routes(graph));
}

// Works out each bus's audibility: the gain from its input to wherever it is heard, which is the output, a
// tap or a side chain. Ranking multiplies a voice's loudness by it.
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

static float ceiling(const bus_level *level) {
    wire_level highest;
    for (int line = 0; line < LINE_COUNT; line++) {
        const ramp *moving = &level->copy.lines[line];
        const float quiet_value = level->quiet_bits >> line & 1 ? level->quiet_values[line] : 0;
        highest.lines[line] =
            bell_ramp_still(bell_maxf(bell_maxf(bell_ramp_at(moving, 0), moving->target), quiet_value));
    }
    return bell_level_at(&highest, 0);
}

// Works back from the outlets to the input. An outlet that is fading out may lead to a bus that comes later
// in the order, whose audibility is then that of the last update.
float bell_bus_audibility(const bus_graph *graph, const bus_record *bus) {
    float before_fader = 0;
    float after_fader =
        !bus->parent || bus->is_side_chain || bell_taps_are_at(bus->inserts.taps, BELL_TAP_AFTER_EFFECTS);
    for (uint32_t i = 0; i < bus->outlets.count; i++) {
        const outlet_record *outlet = &bus->outlets.items[i];
        float *best = outlet->kind == OUTLET_PRE_FADER ? &before_fader : &after_fader;
        *best = bell_maxf(*best, ceiling(&outlet->level) *
                                     graph->audibility[bell_handle_index(outlet->to->handle.id)]);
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
        const float audibility = bell_bus_audibility(graph, graph->order[rank]);
        graph->audibility[bell_handle_index(graph->order[rank]->handle.id)] = audibility;
        graph->max_audibility = bell_maxf(graph->max_audibility, audibility);
    }
}

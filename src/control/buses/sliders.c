// The player's sliders: each bus's user volume, and the places in the graph where they take effect.
//
// A slider must scale all that starts under its bus exactly once, and nothing else. It is best applied late,
// after the bus's effects, so that a compressor cannot undo it and tails follow it. But a send or a route can
// bring in sound that started elsewhere, as when dialogue goes to a reverb under "sfx".
//
// So each bus has a scope: the lowest bus under which all the sound in it started. That is the bus itself,
// unless something comes in from outside. The sliders from the scope upward have yet to be applied. Those
// below it are applied on the way in: to the bus's own voices by its entry level, and to other buses by their
// outlets. A bus that is its own scope applies its slider with its mute.
#include "base/maths.h"
#include "control/engine.h"

// Keeps a deep graph of large gains finite.
#define LARGEST_GAIN 1e9f

// A slider outlasts its bus, since banks remove buses and make them again.
typedef struct kept_slider {
    float volume;
    char name[];
} kept_slider;

static kept_slider *kept_slider_named(const bus_graph *graph, const char *name) {
    return (kept_slider *)(uintptr_t)bell_table_get(&graph->kept_sliders, BELL_NAME_KEY(name)); // NOLINT
}

float bell_buses_kept_slider(const bus_graph *graph, const char *name) {
    const kept_slider *kept = kept_slider_named(graph, name);
    return kept ? kept->volume : 1;
}

static bell_result keep_slider(bell_engine *engine, const char *name, float volume) {
    id_table *table = &engine->buses.kept_sliders;
    kept_slider *kept = kept_slider_named(&engine->buses, name);
    if (volume == 1) {
        bell_table_remove(table, BELL_NAME_KEY(name));
        bell_free(&engine->allocator, kept);
        return BELL_OK;
    }
    if (!kept) {
        if (!bell_table_reserve(table, &engine->allocator, 1) ||
            !(kept = bell_allocate(&engine->allocator, sizeof *kept + strlen(name) + 1)))
            return BELL_FAIL_MEMORY(&engine->error, "a user volume");
        bell_table_put(table, memcpy(kept->name, name, strlen(name) + 1), strlen(name), (uintptr_t)kept);
    }
    kept->volume = volume;
    return BELL_OK;
}

void bell_buses_free_sliders(bell_engine *engine) {
    id_table *table = &engine->buses.kept_sliders;
    for (uint32_t i = 0; i < table->capacity; i++)
        if (table->entries[i].key)
            bell_free(&engine->allocator, (void *)(uintptr_t)table->entries[i].id); // NOLINT
    bell_table_free(table, &engine->allocator);
}

void bell_bus_note_route(bus_graph *graph, const bus_record *from, bus_record *to) {
    const uint32_t index = bell_handle_index(from->handle.id);
    uint64_t *word = &to->routed_from_bits[index / 64];
    const uint64_t bit = (uint64_t)1 << index % 64;
    if (*word & bit)
        return;
    *word |= bit;
    graph->has_routes = graph->has_stale_sliders = true;
    bell_bus_touch(graph, to);
}

void bell_buses_forget_routes(bus_graph *graph, const bus_record *from) {
    const uint32_t index = bell_handle_index(from->handle.id);
    for (uint32_t number = 0; graph->has_routes && number < graph->pool.entries.count; number++)
        if (bell_bus_at(graph, number))
            bell_bus_at(graph, number)->routed_from_bits[index / 64] &= ~((uint64_t)1 << index % 64);
}

// An outlet to a former parent keeps its gain while it fades out, since that parent's slider fades out too.
static bool follows_sliders(const outlet_record *outlet) {
    return outlet->kind != OUTLET_PARENT || bell_level_is_open(&outlet->level.copy);
}

// Widens a bus's scope to take in another. Returns whether it grew.
static bool widen(bus_record *bus, const bus_record *scope) {
    const bus_record *before = bus->scope;
    bus->scope = bell_bus_junction(before, scope);
    return bus->scope != before;
}

// A routed share arrives with the gain that it would have had at the junction, so the two need one scope.
static bool widen_for_routes(const bus_graph *graph, bus_record *bus) {
    bool has_grown = false;
    for (uint32_t word = 0; graph->has_routes && word < BELL_COUNT_OF(bus->routed_from_bits); word++) {
        for (uint64_t bits = bus->routed_from_bits[word]; bits; bits &= bits - 1) {
            const bus_record *from = bell_bus_at(graph, word * 64 + (uint32_t)__builtin_ctzll(bits));
            has_grown |= widen(bus, bell_bus_junction(from, bus)->scope);
        }
    }
    return has_grown;
}

static void find_scopes(bus_graph *graph) {
    for (uint32_t rank = 0; rank < graph->pool.live_count; rank++) {
        bus_record *bus = graph->order[rank];
        bus->former_scope = bus->scope;
        bus->scope = bus;
    }
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t rank = graph->pool.live_count; rank-- > 0;) {
            bus_record *bus = graph->order[rank];
            has_grown |= widen_for_routes(graph, bus);
            for (uint32_t i = 0; i < bus->outlets.count; i++)
                if (follows_sliders(&bus->outlets.items[i]))
                    has_grown |= widen(bus->outlets.items[i].to, bus->scope);
        }
    }
}

float bell_sliders_between(const bus_record *bus, const bus_record *end) {
    float gain = 1;
    for (; bus && bus != end; bus = bus->parent)
        gain = bell_minf(gain * bus->user_volume, LARGEST_GAIN);
    return gain;
}

// How long the gains take to reach their new values.
typedef struct slider_timing {
    uint32_t rise_frames, fall_frames;
    bool jumps_if_quiet;
} slider_timing;

static void move(bell_engine *engine, bus_record *bus, bus_level *level, level_line line, float gain,
                 slider_timing timing) {
    const float before = level->copy.lines[line].target;
    if (gain == before)
        return;
    if (timing.jumps_if_quiet)
        bell_bus_move(engine, bus, level, line, gain, BELL_DECLICK);
    bell_bus_move(engine, bus, level, line, gain, gain > before ? timing.rise_frames : timing.fall_frames);
}

static void move_gains(bell_engine *engine, slider_timing timing) {
    for (uint32_t rank = 0; rank < engine->buses.pool.live_count; rank++) {
        bus_record *bus = engine->buses.order[rank];
        const bus_record *unapplied = bus->scope == bus ? bus->parent : bus->scope;
        move(engine, bus, &bus->values[BUS_ENTRY], LINE_OWN, bell_sliders_between(bus, bus->scope), timing);
        move(engine, bus, &bus->values[BUS_UNMUTED], LINE_USER, bell_sliders_between(bus->scope, unapplied),
             timing);
        for (uint32_t i = 0; i < bus->outlets.count; i++) {
            outlet_record *outlet = &bus->outlets.items[i];
            if (follows_sliders(outlet))
                move(engine, bus, &outlet->level, LINE_USER,
                     bell_sliders_between(unapplied, outlet->to->scope),
                     outlet->is_unsent ? (slider_timing){0} : timing);
        }
    }
}

// A tail came in before the sliders moved, so it must be scaled as the input now is.
static float tail_ratio(const bus_record *bus) {
    for (const bus_record *above = bus->scope; above; above = above->parent)
        if (above == bus->former_scope)
            return 1 / bell_maxf(bell_sliders_between(bus->scope, above), 1 / LARGEST_GAIN);
    for (const bus_record *below = bus; below != bus->scope; below = below->parent)
        if (below == bus->former_scope)
            return bell_sliders_between(below, bus->scope);
    return 1;
}

// When a scope changes, a slider leaves one place in a path and arrives at another. It arrives first, so that
// the sound dips for a moment and does not swell.
void bell_buses_place_sliders(bell_engine *engine) {
    bus_graph *graph = &engine->buses;
    if (!graph->has_sliders || !graph->has_stale_sliders)
        return;
    graph->has_stale_sliders = false;
    find_scopes(graph);
    for (uint32_t rank = 0; rank < graph->pool.live_count; rank++)
        bell_chain_scale_tails(engine, graph->order[rank]->inserts.chain, tail_ratio(graph->order[rank]));
    move_gains(engine, (slider_timing){engine->config.smooth_frames, BELL_BLOCK_FRAMES, true});
}

bell_result bell_bus_set_user_volume(bell_engine *engine, bell_bus handle, float volume, float seconds) {
    bus_record *bus;
    BELL_TRY(bell_bus_resolve(engine, handle, &bus));
    BELL_TRY(bell_check_range(&engine->error, "volume", volume, GAIN_RANGE));
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    if (volume == bus->user_volume)
        return BELL_OK;
    if (!bell_bus_is_default(bus))
        BELL_TRY(keep_slider(engine, bus->name, volume));
    engine->buses.has_sliders = true;
    bell_buses_place_sliders(engine);
    bus->user_volume = volume;
    const uint32_t frame_count = bell_frames_of(engine, seconds);
    move_gains(engine, (slider_timing){frame_count, frame_count, seconds == BELL_SMOOTH});
    return BELL_OK;
}

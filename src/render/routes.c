// Shares a voice among its buses.
#include "render/routes.h"

#include "base/maths.h"

#define HALF_POWER 0.70710678f

// The route with the lowest is dropped for a new one: the quietest of those that are fading away.
static float keep_priority(const panner_route *route) {
    return route->weight.target == 0 ? bell_ramp_at(&route->weight, 0) : 2;
}

static panner_route *claim_route(panner *pan, panner_route wanted) {
    panner_route *least = pan->routes;
    for (panner_route *route = pan->routes; route < pan->routes + pan->route_count; route++) {
        if (route->bus == wanted.bus && route->own_bus == wanted.own_bus)
            return route;
        least = keep_priority(route) < keep_priority(least) ? route : least;
    }
    panner_route *route = pan->route_count < PANNER_ROUTES ? &pan->routes[pan->route_count++] : least;
    *route = wanted;
    return route;
}

static panner_route listed_route(const mixer *mix, const wire_route *list, uint32_t index) {
    mix_bus *bus = mix->resources[list->routes[index].bus_resource];
    return (panner_route){bus, list->own_bus_resource ? mix->resources[list->own_bus_resource] : bus,
                          bell_ramp_still(0), ROUTE_IS_SILENT};
}

static bool is_listed(const mixer *mix, const wire_route *list, const panner_route *route) {
    for (uint32_t i = 0; i < list->route_count; i++) {
        const panner_route listed = listed_route(mix, list, i);
        if (listed.bus == route->bus && listed.own_bus == route->own_bus)
            return true;
    }
    return false;
}

void bell_routes_set(mixer *mix, panner *pan, const wire_route *route) {
    for (uint32_t i = 0; i < pan->route_count; i++)
        if (!is_listed(mix, route, &pan->routes[i]))
            bell_ramp_to(&pan->routes[i].weight, 0, route->fade_frames);
    for (uint32_t i = 0; i < route->route_count; i++)
        bell_ramp_to(&claim_route(pan, listed_route(mix, route, i))->weight, route->routes[i].weight,
                     route->fade_frames);
}

void bell_routes_forget_bus(panner *pan, const mix_bus *bus) {
    for (uint32_t i = pan->route_count; i-- > 0;)
        if (pan->routes[i].bus == bus || pan->routes[i].own_bus == bus)
            pan->routes[i] = pan->routes[--pan->route_count];
}

// A gain at the first frame of this block, and at the first of the next.
typedef struct block_gain {
    float first, next;
} block_gain;

static block_gain gain_of_ramp(const ramp *line) {
    return (block_gain){bell_ramp_at(line, 0), bell_ramp_at(line, BELL_BLOCK_FRAMES)};
}

static block_gain gain_of_level(const wire_level *level) {
    return (block_gain){bell_level_at(level, 0), bell_level_at(level, BELL_BLOCK_FRAMES)};
}

// It stays finite in a deep graph of large gains.
static block_gain times(block_gain a, block_gain b) {
    return (block_gain){bell_minf(a.first * b.first, BELL_MODEST), bell_minf(a.next * b.next, BELL_MODEST)};
}

// A meter or a side chain needs no head, so a voice that has HRTF is centred for them.
static void show_to_listeners(mixer *mix, const panner *pan, const float *samples, mix_bus *bus,
                              block_gain gain) {
    if (bus->clock.is_stopped)
        return;
    bus->is_bypassed = true;
    if (!bus->taps && !(bus->chain && bell_chain_has_listeners(bus->chain)))
        return;
    if (pan->uses_matrix)
        bell_panner_add(mix, pan, samples, bus->bypassing, gain.first, gain.next);
    for (uint32_t ear = 0; pan->placement.spread == WIRE_BINAURAL && ear < 2; ear++)
        mix->kernels.mix.add(bus->bypassing + ear * BELL_BLOCK_FRAMES,
                             bell_binaural_input(mix->head, &mix->ears),
                             gain.next * pan->placement.level * HALF_POWER, 0);
}

// The gain that a share would have had on its way from the voice's own bus up to the junction.
static block_gain bypass(mixer *mix, const panner *pan, const float *samples, const panner_route *route,
                         block_gain share) {
    mix_bus *bus = route->own_bus;
    bell_bus_catch_up(mix, bus);
    block_gain gain = gain_of_ramp(bell_bus_entry(bus));
    if (bus == route->bus)
        return gain;
    for (const uint64_t mark = bell_bus_mark_path(mix, route->bus); bus->mark != mark;) {
        bus->mark = mark;
        bell_bus_catch_up(mix, bus);
        const float ducking = bus->chain ? bell_chain_ducking(mix, bus->chain) : 1;
        gain = times(times(gain, gain_of_level(&bus->values[BUS_TRIM])), (block_gain){ducking, ducking});
        gain = times(gain, gain_of_level(&bus->values[BUS_UNMUTED]));
        gain = times(gain, gain_of_level(&bus->values[BUS_UNPAUSED]));
        gain = times(gain, gain_of_level(&bus->values[BUS_VOLUME]));
        show_to_listeners(mix, pan, samples, bus, times(gain, share));
        const bus_outlet *outlet = bell_bus_open_parent_outlet(bus);
        // With no parent, this bus or the route's has been removed. The route's fades out by itself.
        if (!outlet)
            return bus->life == BUS_LIVE ? gain : (block_gain){0, 0};
        gain = times(gain, gain_of_ramp(&outlet->level.lines[LINE_USER]));
        bus = outlet->to;
    }
    return gain;
}

// The route's gain starts from where the last block left it, so an edit of the graph cannot click.
static void add_share(mixer *mix, const panner *pan, const float *samples, panner_route *route,
                      float voice_gain) {
    const block_gain weight = gain_of_ramp(&route->weight);
    const block_gain share = {weight.first * voice_gain, weight.next * voice_gain};
    const block_gain path = bypass(mix, pan, samples, route, share);
    const float first = share.first * (route->gain == ROUTE_IS_SILENT ? path.first : route->gain);
    const float next = share.next * path.next;
    route->gain = path.next;
    if (pan->uses_matrix) {
        bell_panner_add(mix, pan, samples, route->bus->input, first, next);
        route->bus->is_fed = true;
    }
    if (pan->uses_binaural)
        bell_binaural_add(&mix->kernels, &mix->ears, first, next, bell_bus_binaural(route->bus));
}

void bell_routes_mix(mixer *mix, panner *pan, const float *samples, float gain, uint32_t clock_frames) {
    gain = bell_panner_begin_block(mix, pan, samples, gain);
    for (uint32_t i = pan->route_count; i-- > 0;) {
        panner_route *route = &pan->routes[i];
        if (samples && !route->bus->clock.is_stopped)
            add_share(mix, pan, samples, route, gain);
        else
            route->gain = ROUTE_IS_SILENT;
        bell_ramp_advance(&route->weight, clock_frames);
        if (route->weight.target == 0 && !route->weight.frames_left)
            *route = pan->routes[--pan->route_count];
    }
    bell_panner_end_block(pan);
}

uint32_t bell_routes_frames_left(const panner *pan) {
    uint32_t frame_count = 0;
    for (uint32_t i = 0; i < pan->route_count; i++)
        frame_count = bell_max32(frame_count, pan->routes[i].weight.frames_left);
    return frame_count;
}

mix_bus *bell_routes_settle(panner *pan) {
    panner_route *route = pan->routes;
    if (pan->route_count != 1 || route->bus != route->own_bus || route->weight.frames_left ||
        route->weight.target != 1 || !bell_bus_has_plain_entry(route->bus))
        return NULL;
    if (route->gain == ROUTE_IS_SILENT)
        route->gain = 1;
    return route->gain == 1 ? route->bus : NULL;
}

// Shares a voice among its buses.
#include "render/routes.h"

#include "base/maths.h"

#define HALF_POWER 0.70710678f

static bool has_faded(const panner_route *route) {
    return route->weight.target == 0 && !route->weight.frames_left;
}

// The route with the lowest is dropped for a new one: the quietest of those that are fading away.
static float keep_priority(const panner_route *route) {
    return route->weight.target == 0 ? bell_ramp_at(&route->weight, 0) : 2 * BELL_MAX_GAIN;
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

static panner_send listed_send(const mixer *mix, const wire_send *list, uint32_t index) {
    return (panner_send){{mix->resources[list->sends[index].bus_resource],
                          mix->resources[list->own_bus_resource], bell_ramp_still(0), ROUTE_IS_SILENT},
                         list->sends[index].is_pre_fader};
}

static bool is_same_send(const panner_send *a, const panner_send *b) {
    return a->route.bus == b->route.bus && a->route.own_bus == b->route.own_bus &&
           a->is_pre_fader == b->is_pre_fader;
}

static bool is_send_listed(const mixer *mix, const wire_send *list, const panner_send *send) {
    for (uint32_t i = 0; i < list->send_count; i++) {
        const panner_send listed = listed_send(mix, list, i);
        if (is_same_send(&listed, send))
            return true;
    }
    return false;
}

static panner_send *claim_send(panner *pan, panner_send wanted) {
    panner_send *least = pan->annex->sends;
    for (panner_send *send = pan->annex->sends; send < pan->annex->sends + pan->send_count; send++) {
        if (is_same_send(send, &wanted))
            return send;
        least = keep_priority(&send->route) < keep_priority(&least->route) ? send : least;
    }
    panner_send *send = pan->send_count < WIRE_MAX_SENDS ? &pan->annex->sends[pan->send_count++] : least;
    *send = wanted;
    return send;
}

static bool has_pre_fader_sends(const panner *pan) {
    for (uint32_t i = 0; i < pan->send_count; i++)
        if (pan->annex->sends[i].is_pre_fader)
            return true;
    return false;
}

void bell_routes_set_sends(mixer *mix, panner *pan, const wire_send *list) {
    if (!has_pre_fader_sends(pan))
        pan->annex->pre_fader = (send_panner){0};
    for (panner_send *send = pan->annex->sends; send < pan->annex->sends + pan->send_count; send++)
        if (!is_send_listed(mix, list, send))
            bell_ramp_to(&send->route.weight, 0, list->jumps ? 0 : list->fade_frames);
    for (uint32_t i = 0; i < list->send_count; i++) {
        const wire_send_gain *gain = &list->sends[i];
        bell_change_apply(&(wire_change){gain->target, list->fade_frames, gain->from, list->jumps},
                          &claim_send(pan, listed_send(mix, list, i))->route.weight);
    }
    for (uint32_t i = pan->send_count; i-- > 0;)
        if (has_faded(&pan->annex->sends[i].route))
            pan->annex->sends[i] = pan->annex->sends[--pan->send_count];
}

void bell_routes_place_sends(panner *pan, const wire_placement *placement) {
    pan->annex->pre_fader.placement = *placement;
    if (!placement->glide_blocks)
        pan->annex->pre_fader.input_count = 0;
}

void bell_routes_forget_bus(panner *pan, const mix_bus *bus) {
    for (uint32_t i = pan->send_count; i-- > 0;)
        if (pan->annex->sends[i].route.bus == bus || pan->annex->sends[i].route.own_bus == bus)
            pan->annex->sends[i] = pan->annex->sends[--pan->send_count];
    for (uint32_t i = pan->route_count; i-- > 0;)
        if (pan->routes[i].bus == bus || pan->routes[i].own_bus == bus)
            pan->routes[i] = pan->routes[--pan->route_count];
}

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

// The gain that a share would have had on its way from the voice's own bus up to the junction. The
// buses on that way hear `samples`, unless that is NULL.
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
        if (samples)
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
static block_gain gain_of_route(mixer *mix, const panner *pan, const float *shown_samples,
                                panner_route *route, float voice_gain, uint32_t clock_frames) {
    const block_gain weight = {bell_ramp_at(&route->weight, 0), bell_ramp_at(&route->weight, clock_frames)};
    const block_gain share = {weight.first * voice_gain, weight.next * voice_gain};
    const block_gain path = bypass(mix, pan, shown_samples, route, share);
    const float first = share.first * (route->gain == ROUTE_IS_SILENT ? path.first : route->gain);
    route->gain = path.next;
    return (block_gain){first, share.next * path.next};
}

static void add_panned(mixer *mix, const panner *pan, const float *samples, mix_bus *bus, block_gain gain) {
    if (pan->uses_matrix) {
        bell_panner_add(mix, pan, samples, bus->input, gain.first, gain.next);
        bus->is_fed = true;
    }
    if (pan->uses_binaural)
        bell_binaural_add(&mix->kernels, &mix->ears, gain.first, gain.next, bell_bus_binaural(bus));
}

// Returns whether the route has faded away.
static bool advance_route(panner_route *route, bool was_fed, uint32_t clock_frames) {
    if (!was_fed)
        route->gain = ROUTE_IS_SILENT;
    bell_ramp_advance(&route->weight, clock_frames);
    return has_faded(route);
}

// `panned_gain` is what the panner has left of the voice's `gain`.
static void mix_sends(mixer *mix, panner *pan, const float *samples, float gain, float panned_gain,
                      uint32_t clock_frames, block_gain outer) {
    float matrix[BELL_MATRIX_SIZE];
    if (has_pre_fader_sends(pan))
        bell_panner_glide_sends(mix, pan, matrix);
    for (uint32_t i = pan->send_count; i-- > 0;) {
        panner_send *send = &pan->annex->sends[i];
        mix_bus *bus = send->route.bus;
        const bool is_fed = samples && bell_bus_takes_sound(bus);
        if (is_fed && send->is_pre_fader) {
            const block_gain level =
                times(gain_of_route(mix, pan, NULL, &send->route, gain, clock_frames), outer);
            bell_panner_add_send(mix, pan, matrix, samples, bus->input, level.first, level.next);
            bus->is_fed = true;
        } else if (is_fed) {
            add_panned(mix, pan, samples, bus,
                       times(gain_of_route(mix, pan, NULL, &send->route, panned_gain, clock_frames), outer));
        }
        if (advance_route(&send->route, is_fed, clock_frames))
            *send = pan->annex->sends[--pan->send_count];
    }
}

void bell_routes_mix(mixer *mix, panner *pan, const float *samples, float gain, uint32_t clock_frames) {
    const float panned_gain = bell_panner_begin_block(mix, pan, samples, gain);
    for (uint32_t i = pan->route_count; i-- > 0;) {
        panner_route *route = &pan->routes[i];
        const bool is_fed = samples && bell_bus_takes_sound(route->bus);
        if (is_fed)
            add_panned(mix, pan, samples, route->bus,
                       gain_of_route(mix, pan, samples, route, panned_gain, clock_frames));
        if (advance_route(route, is_fed, clock_frames))
            *route = pan->routes[--pan->route_count];
    }
    if (pan->send_count)
        mix_sends(mix, pan, samples, gain, panned_gain, clock_frames, (block_gain){1, 1});
    bell_panner_end_block(pan);
}

void bell_routes_mix_within(mixer *mix, panner *pan, const float *samples, float gain, uint32_t clock_frames,
                            group_input *input, block_gain outer) {
    const float panned_gain = bell_panner_begin_block(mix, pan, samples, gain);
    if (samples && input->takes_placed && pan->uses_matrix) {
        bell_panner_add(mix, pan, samples, input->samples, panned_gain, panned_gain);
        input->is_fed = true;
    }
    if (samples && input->takes_placed && pan->uses_binaural)
        bell_binaural_add(&mix->kernels, &mix->ears, panned_gain, panned_gain, &input->ears);
    for (uint32_t i = pan->route_count; i-- > 0;)
        if (advance_route(&pan->routes[i], false, clock_frames))
            pan->routes[i] = pan->routes[--pan->route_count];
    mix_sends(mix, pan, samples, gain, panned_gain, clock_frames, outer);
    bell_panner_end_block(pan);
}

void bell_group_input_add(const mixer *mix, group_input *input, uint32_t channel_count, const float *samples,
                          const panner *pan, float gain) {
    float matrix[BELL_MATRIX_SIZE];
    bell_matrix_direct(matrix, bell_panner_input(pan), channel_count);
    for (uint32_t i = 0; i < pan->input_count * channel_count; i++)
        if (matrix[i] != 0)
            mix->kernels.mix.add(input->samples + i % channel_count * BELL_BLOCK_FRAMES,
                                 samples + i / channel_count * BELL_BLOCK_FRAMES, matrix[i] * gain, 0);
    input->is_fed = true;
}

static void hurry(panner_route *route, uint32_t frame_count) {
    if (route->weight.frames_left > frame_count)
        bell_ramp_to(&route->weight, route->weight.target, frame_count);
}

bool bell_routes_hurry(const mixer *mix, panner *pan) {
    bool is_heard = false;
    for (const panner_route *route = pan->routes; route < pan->routes + pan->route_count; route++)
        is_heard |= route->weight.frames_left && !route->own_bus->clock.is_stopped;
    for (uint32_t i = 0; is_heard && i < pan->route_count; i++)
        hurry(&pan->routes[i], mix->config.smooth_frames);
    for (uint32_t i = 0; is_heard && i < pan->send_count; i++)
        hurry(&pan->annex->sends[i].route, mix->config.smooth_frames);
    return is_heard;
}

static void finish_route(panner_route *route, uint32_t smooth_frames) {
    if (route->weight.frames_left <= smooth_frames)
        route->weight.frames_left = 0;
}

void bell_routes_finish_smoothing(panner *pan, uint32_t smooth_frames) {
    for (uint32_t i = 0; i < pan->route_count; i++)
        finish_route(&pan->routes[i], smooth_frames);
    for (uint32_t i = 0; i < pan->send_count; i++)
        finish_route(&pan->annex->sends[i].route, smooth_frames);
}

uint32_t bell_routes_frames_left(const panner *pan) {
    uint32_t frame_count = 0;
    for (uint32_t i = 0; i < pan->route_count; i++)
        frame_count = bell_max32(frame_count, pan->routes[i].weight.frames_left);
    for (uint32_t i = 0; i < pan->send_count; i++)
        frame_count = bell_max32(frame_count, pan->annex->sends[i].route.weight.frames_left);
    return frame_count;
}

mix_bus *bell_routes_settle(panner *pan) {
    panner_route *route = pan->routes;
    if (pan->route_count != 1 || pan->send_count || route->bus != route->own_bus ||
        route->weight.frames_left || route->weight.target != 1 || !bell_bus_has_plain_entry(route->bus))
        return NULL;
    if (route->gain == ROUTE_IS_SILENT)
        route->gain = 1;
    return route->gain == 1 ? route->bus : NULL;
}

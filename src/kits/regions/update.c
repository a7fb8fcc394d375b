// In every update, turns where the voices and the listener are into routes and overlay weights.
//
// What the allocator refuses is tried again in the next update.
#include "kits/regions/region.h"

#include <bellcote/engine.h>

#include <math.h>

// Weights glide until the next update is due, but not for as long as a hitch lasted.
#define MAX_GLIDE_SECONDS 0.05f

enum {
    BATCH = 256,
    // A virtual voice ranks by the routes that it had last, so one that was routed to a silent bus would
    // never be heard again. This many are therefore looked at in each update.
    VIRTUAL_ROUND = 32,
};

typedef struct placed_voice {
    bell_voice voice;
    bell_bus bus;
    bell_vec3 position;
    bool is_in_world;
} placed_voice;

static const bounds nowhere = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static void widen(bounds *box, bell_vec3 point) {
    const float coordinates[3] = {point.x, point.y, point.z};
    for (int k = 0; k < 3; k++) {
        box->low[k] = coordinates[k] < box->low[k] ? coordinates[k] : box->low[k];
        box->high[k] = coordinates[k] > box->high[k] ? coordinates[k] : box->high[k];
    }
}

static bool overlap(const bounds *a, const bounds *b) {
    for (int k = 0; k < 3; k++)
        if (a->low[k] > b->high[k] || b->low[k] > a->high[k])
            return false;
    return true;
}

static bool find_bus(bell_engine *engine, named_bus *bus) {
    if (!bell_bus_get_name(engine, bus->handle))
        bus->handle = bell_kit_find_bus(engine, bus->name);
    return bus->handle.id;
}

static void put_in_lane(region_kit *kit, size_t index, region *member, const bounds *box) {
    region_group *group = &kit->groups[index / LANES];
    group->members[index % LANES] = member;
    for (int k = 0; k < 3; k++) {
        group->low[k][index % LANES] = box->low[k];
        group->high[k][index % LANES] = box->high[k];
    }
}

// Groups the regions that can route a voice within `box`.
static void gather(region_kit *kit, const bounds *box) {
    size_t count = 0;
    bell_name_map_sort(&kit->regions);
    for (uint32_t i = 0; i < kit->regions.count; i++) {
        region *member = kit->regions.items[i].item;
        if (member->is_enabled && member->bus.name && overlap(&member->volume.around, box))
            put_in_lane(kit, count++, member, &member->volume.around);
    }
    while (count % LANES)
        put_in_lane(kit, count++, NULL, &nowhere);
    kit->group_count = count / LANES;
}

// It has no branches, so that compilers turn it into vectors.
static bool flag_around(const region_group *group, bell_vec3 point, int32_t *restrict flags) {
    int32_t any = 0;
    for (int i = 0; i < LANES; i++) {
        flags[i] = (point.x >= group->low[0][i]) & (point.x <= group->high[0][i]) &
                   (point.y >= group->low[1][i]) & (point.y <= group->high[1][i]) &
                   (point.z >= group->low[2][i]) & (point.z <= group->high[2][i]);
        any |= flags[i];
    }
    return any;
}

static bool takes_from(bell_engine *engine, region *taker, bell_bus bus) {
    if (!taker->from.name)
        return true;
    if (!find_bus(engine, &taker->from))
        return false;
    bell_bus_info info = {.size = sizeof info};
    while (bus.id && bus.id != taker->from.handle.id && bell_bus_get_info(engine, bus, &info) == BELL_OK)
        bus = info.parent;
    return bus.id == taker->from.handle.id;
}

static size_t find_hits(bell_engine *engine, region_kit *kit, const placed_voice *voice) {
    size_t count = 0;
    for (size_t number = 0; number < kit->group_count; number++) {
        int32_t flags[LANES];
        if (!flag_around(&kit->groups[number], voice->position, flags))
            continue;
        for (int i = 0; i < LANES; i++) {
            region *member = kit->groups[number].members[i];
            const float weight = flags[i] ? bell_volume_weigh(&member->volume, voice->position) : 0;
            if (weight > 0 && find_bus(engine, &member->bus) && takes_from(engine, member, voice->bus))
                kit->hits[count++] = (region_hit){member, weight, 0};
        }
    }
    return count;
}

// Deals out a whole among the hits, from the highest priority down.
static void share_out(region_hit *hits, size_t count) {
    for (double rest = 1; rest > 0;) {
        int32_t top = INT32_MIN;
        double sum = 0;
        for (size_t i = 0; i < count; i++) {
            if (hits[i].weight == 0 || hits[i].region->priority < top)
                continue;
            sum = (hits[i].region->priority == top ? sum : 0) + hits[i].weight;
            top = hits[i].region->priority;
        }
        bool passes_rest_on = sum > 0;
        for (size_t i = 0; i < count; i++) {
            if (hits[i].region->priority != top || hits[i].weight == 0)
                continue;
            hits[i].share = (float)(rest * hits[i].weight / (sum > 1 ? sum : 1));
            hits[i].weight = 0;
            passes_rest_on &= hits[i].region->is_nested;
        }
        rest = passes_rest_on ? rest * (1 - sum) : 0;
    }
}

// One route to each bus. Past BELL_MAX_ROUTES buses, the lightest are left out.
static void choose_routes(region_hit *hits, size_t count, routed_voice *chosen) {
    for (size_t i = 0; i < count; i++) {
        if (hits[i].share == 0)
            continue;
        hits[i].region->has_routed = true;
        bell_route route = {hits[i].region->bus.handle, 0};
        for (size_t same = i; same < count; same++) {
            if (hits[same].region->bus.handle.id == route.bus.id) {
                route.weight += hits[same].share;
                hits[same].share = 0;
            }
        }
        // The engine keeps a float, and what it gives back must compare equal.
        route.weight = route.weight < 1 ? (float)route.weight : 1;
        bell_route *lightest = chosen->routes;
        for (size_t k = 1; k < chosen->count; k++)
            lightest = chosen->routes[k].weight < lightest->weight ? &chosen->routes[k] : lightest;
        if (chosen->count < BELL_MAX_ROUTES)
            chosen->routes[chosen->count++] = route;
        else if (route.weight > lightest->weight)
            *lightest = route;
    }
}

static bool have_same_routes(const routed_voice *a, const routed_voice *b) {
    for (size_t i = 0; a->count == b->count && i < a->count; i++)
        if (a->routes[i].bus.id != b->routes[i].bus.id || a->routes[i].weight != b->routes[i].weight)
            return false;
    return a->count == b->count;
}

static void route(bell_engine *engine, region_kit *kit, const placed_voice *voice) {
    routed_voice present = {.voice = voice->voice}, wanted = present;
    routed_voice *given = bell_id_list_find(&kit->routed, voice->voice.id);
    bell_voice_list_routes(engine, voice->voice, present.routes, BELL_MAX_ROUTES, &present.count);
    const bool is_free = !present.count || (given && have_same_routes(given, &present));
    if (is_free && voice->is_in_world) {
        const size_t hit_count = find_hits(engine, kit, voice);
        share_out(kit->hits, hit_count);
        choose_routes(kit->hits, hit_count, &wanted);
    }
    if (wanted.count && !given && !(given = bell_id_list_need(engine, &kit->routed, voice->voice.id)))
        return;
    if (is_free && !have_same_routes(&wanted, &present) &&
        bell_voice_set_routes(engine, voice->voice, wanted.routes, wanted.count, kit->glide_seconds) !=
            BELL_OK)
        return;
    if (wanted.count)
        *given = wanted;
    else if (given)
        bell_id_list_remove(&kit->routed, given);
}

static void route_batch(bell_engine *engine, region_kit *kit, const bell_voice *voices, size_t count) {
    placed_voice placed[BATCH];
    bounds box = nowhere;
    for (size_t i = 0; i < count; i++) {
        bell_voice_info info = {.size = sizeof info};
        bell_voice_get_info(engine, voices[i], &info);
        placed[i] =
            (placed_voice){voices[i], info.bus, info.source.position, info.placement == BELL_PLACEMENT_WORLD};
        if (placed[i].is_in_world)
            widen(&box, placed[i].position);
    }
    if (count)
        gather(kit, &box);
    for (size_t i = 0; i < count; i++)
        route(engine, kit, &placed[i]);
}

// Routes afresh up to `most` of the routed voices before `*index`, and forgets those that have ended. It goes
// backward, so a removal moves only a voice that it has already passed.
static void revisit(bell_engine *engine, region_kit *kit, uint32_t *index, size_t most) {
    bell_voice voices[BATCH];
    size_t count = 0;
    while (*index && count < most) {
        routed_voice *given = bell_id_list_at(&kit->routed, --*index);
        if (bell_voice_is_alive(engine, given->voice))
            voices[count++] = given->voice;
        else
            bell_id_list_remove(&kit->routed, given);
    }
    route_batch(engine, kit, voices, count);
}

void bell_regions_reroute(bell_engine *engine, region_kit *kit) {
    for (uint32_t index = kit->routed.count; index;)
        revisit(engine, kit, &index, BATCH);
}

static size_t list_real_voices(bell_engine *engine, region_kit *kit) {
    const size_t count = bell_list_real_voices(engine, NULL, 0);
    if (!BELL_RESERVE(bell_get_allocator(engine), kit->voices, count))
        return 0;
    return bell_list_real_voices(engine, kit->voices.items, count);
}

void bell_regions_follow_voices(bell_engine *engine, const bell_event *event, void *user) {
    (void)event;
    region_kit *kit = user;
    if (!kit->regions.count)
        return;
    const size_t count = list_real_voices(engine, kit);
    for (size_t first = 0; first < count; first += BATCH)
        route_batch(engine, kit, kit->voices.items + first, count - first < BATCH ? count - first : BATCH);
    if (!kit->next_routed || kit->next_routed > kit->routed.count)
        kit->next_routed = kit->routed.count;
    revisit(engine, kit, &kit->next_routed, VIRTUAL_ROUND);
}

static size_t find_listener_hits(bell_engine *engine, region_kit *kit) {
    bell_listener listener = {.size = sizeof listener};
    if (!bell_kit_has_listener(engine) || bell_get_listener(engine, &listener) != BELL_OK)
        return 0;
    bounds point = nowhere;
    widen(&point, listener.position);
    size_t count = 0;
    for (uint32_t i = 0; i < kit->regions.count; i++) {
        region *member = kit->regions.items[i].item;
        if (member->is_enabled && member->overlay.id && overlap(&member->volume.around, &point))
            kit->hits[count++] =
                (region_hit){member, bell_volume_weigh(&member->volume, listener.position), 0};
    }
    return count;
}

void bell_regions_follow_listener(bell_engine *engine, const bell_event *event, void *user) {
    region_kit *kit = user;
    kit->glide_seconds =
        fminf(fmaxf((float)(event->time_seconds - kit->last_time), BELL_SMOOTH), MAX_GLIDE_SECONDS);
    kit->last_time = event->time_seconds;
    bell_name_map_sort(&kit->regions);
    const size_t count = find_listener_hits(engine, kit);
    share_out(kit->hits, count);
    // The hits are in the order of the regions.
    for (size_t i = 0, hit = 0; i < kit->regions.count; i++) {
        region *member = kit->regions.items[i].item;
        const float weight = hit < count && kit->hits[hit].region == member ? kit->hits[hit++].share : 0;
        // Before the first block there is nothing to glide from.
        if (weight != member->listener_weight)
            bell_snapshot_set_weight(engine, member->overlay, weight,
                                     bell_get_frame(engine) ? kit->glide_seconds : 0);
        member->listener_weight = weight;
    }
}

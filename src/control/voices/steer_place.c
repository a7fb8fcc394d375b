// Changes to where a voice is: in the world, in the ranking and among the buses.
#include "base/assert.h"
#include "control/voices/placement.h"
#include "control/voices/steer.h"

#include <bellcote/kit.h>

void bell_steer_placement(bell_engine *engine, voice_record *voice, bell_placement placement) {
    if (voice->placement == placement)
        return;
    voice->placement = (uint8_t)placement;
    bell_sends_follow(engine, voice, engine->config.smooth_frames);
    bell_voice_touch(engine, voice, CHANGED_PLACE);
}

bell_result bell_voice_set_placement(bell_engine *engine, bell_voice handle, bell_placement placement) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_range(&engine->error, "placement", placement, 0, BELL_PLACEMENT_WORLD));
    bell_steer_placement(engine, voice, placement);
    return BELL_OK;
}

// Ranking reads every position on each update, so a move need not touch the voice. Only a real voice has a
// change to send.
static inline void move(bell_engine *engine, uint32_t index, bell_vec3 position) {
    voice_page *page = bell_voice_page(&engine->voices, index);
    const uint32_t i = index % VOICE_PAGE_SIZE;
    voice_record *voice = &page->records[i];
    if (page->x[i] != position.x || page->y[i] != position.y || page->z[i] != position.z) {
        if (voice->slot != VOICE_NO_SLOT)
            voice->changes |= CHANGED_PLACE;
        else
            bell_page_leave_out(&page->summary, i);
    }
    page->x[i] = position.x;
    page->y[i] = position.y;
    page->z[i] = position.z;
    if (voice->placement != BELL_PLACEMENT_WORLD)
        bell_steer_placement(engine, voice, BELL_PLACEMENT_WORLD);
}

bell_result bell_voice_set_position(bell_engine *engine, bell_voice handle, bell_vec3 position) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_vector(&engine->error, "position", position));
    move(engine, voice->index, position);
    return BELL_OK;
}

bell_result bell_voices_set_positions(bell_engine *engine, const bell_voice *voices,
                                      const bell_vec3 *positions, size_t count, size_t *stale_count) {
    BELL_REQUIRE_ENGINE(engine);
    if (count) {
        BELL_TRY(bell_check_given(&engine->error, "voices", voices));
        BELL_TRY(bell_check_given(&engine->error, "positions", positions));
    }
    for (size_t i = 0; i < count; i++)
        if (bell_check_vector(&engine->error, "position", positions[i]) != BELL_OK)
            return BELL_FAIL(&engine->error, BELL_ERROR_ARGUMENT, NULL, "item %zu: %s", i,
                             engine->error.message);
    size_t stale = 0;
    for (size_t i = 0; i < count; i++) {
        if (bell_voice_get(&engine->voices, voices[i]))
            move(engine, bell_handle_index(voices[i].id), positions[i]);
        else
            stale++;
    }
    if (stale_count)
        *stale_count = stale;
    return BELL_OK;
}

void bell_steer_pose(bell_engine *engine, voice_record *voice, const bell_source *source) {
    voice->direction = source->direction;
    voice->velocity = source->velocity;
    voice->changes |= voice->slot != VOICE_NO_SLOT ? CHANGED_PLACE : 0;
    move(engine, voice->index, source->position);
}

bell_result bell_voice_set_pose(bell_engine *engine, bell_voice handle, bell_vec3 position,
                                bell_vec3 direction, bell_vec3 velocity) {
    voice_record *voice;
    const bell_source source = {position, direction, velocity, 0};
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_source(&engine->error, &source));
    bell_steer_pose(engine, voice, &source);
    return BELL_OK;
}

void bell_steer_occlusion(bell_engine *engine, voice_record *voice, float occlusion, uint32_t frame_count) {
    // A game sets it from a ray cast on every frame, and that must not keep putting off the end of the ramp.
    if (voice->occlusion.target == occlusion && frame_count)
        return;
    bell_voice_catch_up(engine, voice);
    bell_voice_change_ramp(engine, voice, &voice->occlusion, occlusion,
                           voice->life == VOICE_RUNNING ? frame_count : 0, CHANGED_OCCLUSION,
                           JUMPED_OCCLUSION);
    voice->changes |= CHANGED_PLACE;
}

bell_result bell_voice_set_occlusion(bell_engine *engine, bell_voice handle, float occlusion, float seconds) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_range(&engine->error, "occlusion", occlusion, UNIT_RANGE));
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    bell_steer_occlusion(engine, voice, occlusion, bell_frames_of(engine, seconds));
    return BELL_OK;
}

void bell_steer_profile(bell_engine *engine, voice_record *voice, shared_profile *profile,
                        bell_panning panning) {
    if (profile != voice->profile || panning != voice->panning)
        bell_voice_touch(engine, voice, CHANGED_PLACE);
    bell_profile_drop(engine, voice->profile);
    voice->profile = profile;
    voice->panning = (uint8_t)panning;
}

bell_result bell_voice_set_profile(bell_engine *engine, bell_voice handle, const bell_profile *given) {
    voice_record *voice;
    shared_profile *profile;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_profile_acquire(engine, given, &profile));
    bell_steer_profile(engine, voice, profile, voice->panning);
    return BELL_OK;
}

bell_result bell_voice_set_panning(bell_engine *engine, bell_voice handle, bell_panning panning) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_range(&engine->error, "panning", panning, 0, BELL_PANNING_PLANAR));
    voice->panning = (uint8_t)panning;
    bell_voice_touch(engine, voice, CHANGED_PLACE);
    return BELL_OK;
}

void bell_steer_priority(bell_engine *engine, const voice_record *voice, int32_t priority) {
    voice_page *page = bell_voice_page(&engine->voices, voice->index);
    if (priority > page->summary.top_priority)
        bell_page_leave_out(&page->summary, voice->index % VOICE_PAGE_SIZE);
    page->priority[voice->index % VOICE_PAGE_SIZE] = priority;
}

bell_result bell_voice_set_priority(bell_engine *engine, bell_voice handle, int32_t priority) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    bell_steer_priority(engine, voice, priority);
    return BELL_OK;
}

// Call it while the voice still has its old buses. Returns the length of the crossfade.
static uint32_t reroute(bell_engine *engine, voice_record *voice, uint32_t fade_frames) {
    if (voice->slot == VOICE_NO_SLOT)
        return 0;
    // A voice that stands still comes back on its new buses, as one with no slot does.
    if (fade_frames > engine->config.smooth_frames &&
        bell_kit_get_pause_frame(engine, bell_voice_handle(voice)) <= engine->frame)
        fade_frames = engine->config.smooth_frames;
    slot_record *slot = bell_voice_slot(engine, voice);
    slot->left_audibility = bell_ramp_still(bell_voice_audibility(engine, voice));
    bell_ramp_to(&slot->left_audibility, 0, fade_frames);
    slot->reroute_frame = (uint32_t)bell_voice_now(engine, voice);
    slot->route_frames = fade_frames;
    voice->changes |= CHANGED_ROUTES;
    return fade_frames;
}

static void announce_routes(bus_graph *graph, const voice_record *voice) {
    for (uint32_t i = 0; voice->extras && i < voice->extras->route_count; i++)
        if (voice->extras->routes[i].weight > 0)
            bell_bus_note_route(graph, bell_bus_at(graph, voice->bus_index),
                                bell_bus_at(graph, voice->extras->routes[i].bus_index));
}

static void move_to_clock(bell_engine *engine, voice_record *voice, uint32_t bus_index) {
    const uint64_t from = bell_voice_now(engine, voice), to = bell_bus_now(engine, bus_index);
    if (from != to) {
        bell_voice_catch_up(engine, voice);
        const uint64_t elapsed = from - voice->motion.start_frame;
        bell_motion_change_clock(&voice->motion, from, to);
        if (voice->extras) {
            voice->extras->age_offset += (int64_t)(elapsed - (to - voice->motion.start_frame));
            if (voice->extras->loop_end_tick)
                voice->extras->loop_end_tick = bell_max64(voice->extras->loop_end_tick, from + 1) - from + to;
        }
        voice->motion_frame = to;
        bell_sends_change_clock(engine, voice, to);
        for (uint32_t i = 0; i < engine->voices.overtaken.count; i++)
            if (engine->voices.overtaken.items[i].voice.id == bell_voice_handle(voice).id)
                engine->voices.overtaken.items[i].tick = to;
    }
    voice->bus_index = (uint16_t)bus_index;
    if (voice->slot != VOICE_NO_SLOT)
        bell_voice_slot(engine, voice)->reroute_frame = (uint32_t)to;
    if (engine->buses.has_clocks)
        bell_voice_touch(engine, voice, 0);
}

void bell_steer_bus(bell_engine *engine, voice_record *voice, bus_record *bus, uint32_t fade_frames) {
    bus_record *old = bell_bus_at(&engine->buses, voice->bus_index);
    if (old == bus)
        return;
    fade_frames = reroute(engine, voice, fade_frames);
    BELL_ASSERT(old->user_count);
    old->user_count--;
    bus->user_count++;
    move_to_clock(engine, voice, bell_handle_index(bus->handle.id));
    announce_routes(&engine->buses, voice);
    bell_sends_follow(engine, voice, fade_frames);
}

bell_result bell_voice_set_bus(bell_engine *engine, bell_voice handle, bell_bus bus, float seconds) {
    voice_record *voice;
    bus_record *target;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_bus_resolve(engine, bus, &target));
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    bell_steer_bus(engine, voice, target, bell_frames_of(engine, seconds));
    return BELL_OK;
}

static bell_result check_routes(bell_engine *engine, const bell_route *routes, size_t count) {
    BELL_TRY(bell_check_range(&engine->error, "the number of routes", (double)count, 0, BELL_MAX_ROUTES));
    if (count)
        BELL_TRY(bell_check_given(&engine->error, "routes", routes));
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        bus_record *bus;
        BELL_TRY(bell_bus_resolve(engine, routes[i].bus, &bus));
        BELL_TRY(bell_check_range(&engine->error, "a route's weight", routes[i].weight, UNIT_RANGE));
        for (size_t earlier = 0; earlier < i; earlier++)
            if (routes[earlier].bus.id == routes[i].bus.id)
                return BELL_FAIL(&engine->error, BELL_ERROR_ARGUMENT, "Add their weights.",
                                 "two routes lead to bus \"%s\"", bus->name);
        sum += routes[i].weight;
    }
    // Weights that were floats may sum to a little over 1.
    if (sum > 1 + 1e-6)
        return BELL_FAIL(&engine->error, BELL_ERROR_ARGUMENT, NULL,
                         "the routes' weights sum to %g, which is over 1", sum);
    return BELL_OK;
}

static bool has_routes(const voice_extras *extras, const bell_route *routes, size_t count) {
    if (count != (extras ? extras->route_count : 0))
        return false;
    for (size_t i = 0; i < count; i++)
        if (extras->routes[i].bus_index != bell_handle_index(routes[i].bus.id) ||
            extras->routes[i].weight != (float)routes[i].weight)
            return false;
    return true;
}

bell_result bell_voice_set_routes(bell_engine *engine, bell_voice handle, const bell_route *routes,
                                  size_t count, float seconds) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(check_routes(engine, routes, count));
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    if (has_routes(voice->extras, routes, count))
        return BELL_OK;
    BELL_TRY(bell_voice_need_extras(engine, voice));
    reroute(engine, voice, bell_frames_of(engine, seconds));
    voice_extras *extras = voice->extras;
    for (uint32_t i = 0; i < extras->route_count; i++)
        bell_bus_at(&engine->buses, extras->routes[i].bus_index)->user_count--;
    extras->route_count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        extras->routes[i].bus_index = bell_handle_index(routes[i].bus.id);
        extras->routes[i].weight = (float)routes[i].weight;
        bell_bus_at(&engine->buses, extras->routes[i].bus_index)->user_count++;
    }
    announce_routes(&engine->buses, voice);
    return BELL_OK;
}

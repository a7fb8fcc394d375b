// The listener and the HRTF.
#include "control/engine.h"

#include "base/sized.h"

// Long enough for the slowest glide, and then for the HRTF's filters to ring out.
#define HEAD_CHANGE_SECONDS 0.125f

static bell_result add_head(bell_engine *engine, const hrtf_model *model, uint32_t *resource) {
    BELL_TRY(bell_resources_reserve(engine, 1));
    hrtf *head = bell_allocate_zeroed(&engine->allocator, 1, sizeof *head);
    if (!head)
        return BELL_FAIL_MEMORY(&engine->error, "an HRTF");
    bell_hrtf_init(head, model, engine->config.rate);
    *resource = bell_resource_add(engine, RESOURCE_HRTF, head, sizeof *head, NULL);
    return BELL_OK;
}

bell_result bell_world_init(bell_engine *engine) {
    engine->world.panning = BELL_PANNING_HRTF;
    BELL_TRY(bell_listener_read(&engine->world.listener, NULL, &engine->error));
    BELL_TRY(bell_set_default_profile(engine, NULL));
    return add_head(engine, BELL_HRTF_BUILT_IN, &engine->world.hrtf_resource);
}

void bell_world_set_2d(bell_engine *engine, bool is_2d) {
    world *space = &engine->world;
    if (space->is_listener_given)
        return;
    space->has_changed |= space->has_listener == is_2d;
    space->has_listener = !is_2d;
}

bell_result bell_set_listener(bell_engine *engine, const bell_listener *listener) {
    BELL_REQUIRE_ENGINE(engine);
    world *space = &engine->world;
    const bell_listener before = space->listener.given;
    BELL_TRY(bell_listener_read(&space->listener, listener, &engine->error));
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): telling 0 from -0 only costs a placement
    const bool has_moved = memcmp(&before, &space->listener.given, sizeof before) != 0;
    space->has_changed |= has_moved || space->has_listener != (listener != NULL);
    space->has_listener = listener != NULL;
    space->is_listener_given = true;
    return BELL_OK;
}

bool bell_kit_has_listener(const bell_engine *engine) {
    return engine && engine->world.has_listener;
}

bell_result bell_get_listener(bell_engine *engine, bell_listener *listener) {
    BELL_REQUIRE_ENGINE(engine);
    if (!engine->world.has_listener)
        return BELL_FAIL(&engine->error, BELL_ERROR_NOT_FOUND, "Call bell_set_listener.",
                         "there is no listener");
    return bell_sized_write(listener, &engine->world.listener.given, "bell_listener", &engine->error);
}

bell_result bell_set_default_profile(bell_engine *engine, const bell_profile *given) {
    BELL_REQUIRE_ENGINE(engine);
    bell_profile value;
    BELL_TRY(bell_profile_read(&value, given, &engine->error));
    shared_profile *profile = &engine->world.default_profile;
    const curve_bounds before = profile->bounds;
    *profile = (shared_profile){.value = value, .bounds = bell_curve_bounds(&value)};
    engine->world.has_changed = true;
    engine->world.has_new_bounds |=
        before.carry != profile->bounds.carry || before.range != profile->bounds.range;
    return BELL_OK;
}

bell_result bell_set_panning(bell_engine *engine, bell_panning panning) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_range(&engine->error, "panning", panning, BELL_PANNING_HRTF, BELL_PANNING_PLANAR));
    engine->world.has_changed |= panning != engine->world.panning;
    engine->world.panning = panning;
    return BELL_OK;
}

bell_panning bell_get_panning(const bell_engine *engine) {
    return engine ? engine->world.panning : BELL_PANNING_INHERIT;
}

static void finish_head_change(bell_engine *engine) {
    world *space = &engine->world;
    bell_resource_retire(engine, space->hrtf_resource);
    space->hrtf_resource = space->next_hrtf_resource;
    space->next_hrtf_resource = 0;
    space->head_is_sent = false;
    space->has_changed = true;
}

bell_result bell_world_set_head(bell_engine *engine, const hrtf_model *model, bool is_in_use) {
    world *space = &engine->world;
    uint32_t resource;
    BELL_TRY(add_head(engine, model, &resource));
    bell_resource_retire(engine, space->next_hrtf_resource);
    space->next_hrtf_resource = resource;
    space->head_wait = bell_countdown_start(engine, bell_frames_of(engine, HEAD_CHANGE_SECONDS));
    space->has_changed = true;
    if (!is_in_use)
        finish_head_change(engine);
    return BELL_OK;
}

void bell_world_advance(bell_engine *engine) {
    if (engine->world.next_hrtf_resource && bell_countdown_is_over(engine, &engine->world.head_wait))
        finish_head_change(engine);
}

size_t bell_world_packet_bytes(const bell_engine *engine) {
    return engine->world.head_is_sent ? 0 : sizeof(wire_command);
}

void bell_world_write(bell_engine *engine, wire_packet *packet) {
    if (!engine->world.head_is_sent)
        bell_packet_append(packet, WIRE_SLOTS, WIRE_USE_HRTF, engine->world.hrtf_resource,
                           sizeof(wire_command));
    engine->world.head_is_sent = true;
}

void bell_world_destroy(bell_engine *engine) {
    bell_pool_free(&engine->world.profiles, &engine->allocator);
    bell_table_free(&engine->world.profile_ids, &engine->allocator);
}

// A replay's resources: makes each by its kind, and frees it once the mixer cannot reach it.
#include "capture/replay/replay.h"

#include "base/maths.h"
#include "wire/effect.h"

enum {
    /// Each member and its side chain, and the output.
    CHAIN_HELD_IDS = 2 * WIRE_MAX_MEMBERS + 1
};

static replay_resource *resource_of(const void *memory) {
    return memory ? (replay_resource *)memory - 1 : NULL;
}

static replay_resource *bound_resource(const bell_replay *replay, uint32_t file_id) {
    const bool is_in_range = file_id < replay->config.resource_capacity;
    return is_in_range ? resource_of(replay->mix->resources[replay->own_ids[file_id]]) : NULL;
}

replay_resource *bell_replay_find(const bell_replay *replay, uint32_t file_id, resource_kind kind) {
    replay_resource *resource = bound_resource(replay, file_id);
    return resource && resource->kind == kind ? resource : NULL;
}

bell_result bell_replay_add_resource(bell_replay *replay, const capture_resource *given, uint64_t byte_count,
                                     replay_resource **made) {
    REPLAY_REQUIRE(given->id && given->id < replay->config.resource_capacity && !replay->own_ids[given->id],
                   "a resource's id is out of range or taken");
    const uint32_t count = replay->resources.count + 1;
    REPLAY_REQUIRE(count < replay->mix->config.resource_capacity, "there are too many resources");
    const uint64_t total = sizeof(replay_resource) + byte_count;
    if (total > bell_min64(replay->options.max_bytes - replay->resource_bytes, SIZE_MAX / 2))
        return BELL_FAIL(&replay->error, BELL_ERROR_LIMIT, "Raise max_bytes.",
                         "the capture needs more than the budget of %llu bytes",
                         (unsigned long long)replay->options.max_bytes);
    const bool has_room = BELL_RESERVE(&replay->allocator, replay->resources, count) &&
                          BELL_RESERVE(&replay->allocator, replay->spare_ids, count);
    replay_resource *resource = has_room ? bell_allocate_zeroed(&replay->allocator, 1, (size_t)total) : NULL;
    if (!resource)
        return BELL_FAIL_MEMORY(&replay->error, "a resource");
    *resource = (replay_resource){
        .kind = given->kind,
        .id = replay->spare_ids.count ? replay->spare_ids.items[--replay->spare_ids.count] : count,
        .byte_count = byte_count,
        .channel_count = given->channel_count,
        .is_bound = true,
        .is_stand_in = given->is_left_out};
    replay->resource_bytes += total;
    replay->own_ids[given->id] = resource->id;
    replay->mix->resources[resource->id] = bell_replay_memory(resource);
    *made = replay->resources.items[replay->resources.count++] = resource;
    return BELL_OK;
}

static bell_result bind_samples(bell_replay *replay, const capture_resource *given, archive *store) {
    size_t byte_count = 0;
    const void *samples = bell_archive_clip(store, NULL, &byte_count);
    replay_resource *resource;
    BELL_TRY(bell_replay_add_resource(replay, given, byte_count, &resource));
    if (samples)
        memcpy(bell_replay_memory(resource), samples, byte_count);
    return BELL_OK;
}

static bell_result bind_hrtf(bell_replay *replay, const capture_resource *given, archive *store) {
    replay_resource *resource;
    BELL_TRY(bell_replay_add_resource(replay, given, sizeof(hrtf), &resource));
    bell_hrtf_init(bell_replay_memory(resource), BELL_HRTF_BUILT_IN, replay->mix->config.rate);
    bell_archive_hrtf(store, bell_replay_memory(resource));
    return BELL_OK;
}

static bell_result bind_windows(bell_replay *replay, const capture_resource *given) {
    const wire_stream stream = {given->channel_count, given->format, given->ahead_frames, 0,
                                given->head_frame_count};
    const size_t cache_bytes = bell_align(sizeof(wire_windows)), window_bytes = bell_window_bytes(&stream);
    replay_resource *resource;
    BELL_TRY(
        bell_replay_add_resource(replay, given, cache_bytes + WIRE_WINDOW_COUNT * window_bytes, &resource));
    wire_windows *cache = bell_replay_memory(resource);
    resource->head_file_id = given->head_resource;
    cache->stream = stream;
    for (uint32_t place = 0; place < WIRE_WINDOW_COUNT; place++)
        cache->windows[place].memory = (char *)cache + cache_bytes + place * window_bytes;
    return BELL_OK;
}

static bell_result bind_feed(bell_replay *replay, const capture_resource *given) {
    const uint32_t capacity = given->capacity_frames;
    replay_resource *resource;
    REPLAY_REQUIRE(given->channel_count, "a feed has no channels");
    if (given->kind == RESOURCE_WINDOWS)
        return bind_windows(replay, given);
    REPLAY_REQUIRE(capacity > WIRE_PUSH_HISTORY_FRAMES && !(capacity & (capacity - 1)),
                   "a ring's length is too small, or not a power of two");
    BELL_TRY(bell_replay_add_resource(
        replay, given, sizeof(wire_pushed) + (uint64_t)capacity * given->channel_count * sizeof(float),
        &resource));
    wire_pushed *ring = bell_replay_memory(resource);
    ring->capacity_frames = capacity;
    ring->is_microphone = given->is_microphone;
    replay->info.has_silenced_microphone |= resource->is_stand_in;
    return BELL_OK;
}

bell_result bell_replay_bind(bell_replay *replay, archive *store) {
    capture_resource *given = &(capture_resource){.kind = RESOURCE_SAMPLES};
    bell_archive_resource(store, given);
    replay_resource *resource;
    switch (given->kind) {
    case RESOURCE_SAMPLES:
        return bind_samples(replay, given, store);
    case RESOURCE_WINDOWS:
    case RESOURCE_PUSHED:
        return bind_feed(replay, given);
    case RESOURCE_EFFECT:
        return bell_replay_build_effect(replay, given, store);
    case RESOURCE_HRTF:
        return bind_hrtf(replay, given, store);
    case RESOURCE_TAP:
        return bell_replay_add_resource(replay, given, 0, &resource);
    case RESOURCE_TAP_SET:
        return bell_replay_add_resource(replay, given, sizeof(tap_set), &resource);
    case RESOURCE_SLOT_PAGE:
        return bell_replay_add_resource(replay, given, WIRE_PAGE_BYTES, &resource);
    case RESOURCE_BUS:
        return bell_replay_add_resource(replay, given, WIRE_BUS_BYTES + sizeof(binaural_bus), &resource);
    case RESOURCE_CHAIN:
        BELL_TRY(bell_replay_add_resource(replay, given, WIRE_CHAIN_BYTES + sizeof(uint32_t) * CHAIN_HELD_IDS,
                                          &resource));
        resource->held_ids = (uint32_t *)((char *)bell_replay_memory(resource) + WIRE_CHAIN_BYTES);
        return BELL_OK;
    case RESOURCE_BUS_OUTPUT:
        return bell_replay_add_resource(replay, given, sizeof(wire_bus_output), &resource);
    case RESOURCE_GROUP_INPUT:
        return bell_replay_add_resource(replay, given, sizeof(group_input), &resource);
    }
    return BELL_FAIL(&replay->error, BELL_ERROR_FORMAT, NULL, "a resource's kind is unknown");
}

bell_result bell_replay_unbind(bell_replay *replay, uint32_t file_id) {
    replay_resource *resource = bound_resource(replay, file_id);
    REPLAY_REQUIRE(resource, "it unbinds a resource that is not bound");
    resource->is_bound = false;
    replay->own_ids[file_id] = 0;
    return BELL_OK;
}

static void reach(const mixer *mix, const void *memory) {
    replay_resource *resource = resource_of(memory);
    if (!resource)
        return;
    resource->is_reached = true;
    for (uint32_t i = 0; i < resource->held_count; i++)
        if (resource->held_ids[i])
            resource_of(mix->resources[resource->held_ids[i]])->is_reached = true;
}

static void reach_from_route(const mixer *mix, const panner_route *route) {
    reach(mix, route->bus);
    reach(mix, route->own_bus);
}

static void reach_from_slot(const mixer *mix, const slot *voice) {
    reach(mix, voice->play.clip.resource);
    if (voice->play.clip.kind == WIRE_SOURCE_WINDOWS)
        reach(mix, ((const wire_windows *)voice->play.clip.resource)->head);
    reach(mix, voice->chain);
    reach(mix, voice->taps);
    reach(mix, bell_slot_is_group(voice) ? voice->group.input : NULL);
    for (uint32_t i = 0; i < voice->pan.route_count; i++)
        reach_from_route(mix, &voice->pan.routes[i]);
    for (uint32_t i = 0; i < voice->pan.send_count; i++)
        reach_from_route(mix, &voice->pan.annex->sends[i].route);
}

// Outlets lead only to buses on the mixer's list.
static void reach_all(const bell_replay *replay) {
    const mixer *mix = replay->mix;
    reach(mix, mix->head);
    for (const mix_bus *bus = mix->buses.newest; bus; bus = bus->next) {
        reach(mix, bus);
        reach(mix, bus->chain);
        reach(mix, bus->taps);
    }
    for (uint32_t index = 0; index < mix->page_count; index++)
        reach(mix, mix->pages[index].memory);
    for (uint32_t number = 0; number < mix->page_count * WIRE_PAGE_SLOTS; number++)
        if (bell_mixer_slot(replay->mix, number))
            reach_from_slot(mix, bell_mixer_slot(replay->mix, number));
    for (uint32_t i = 0; i < replay->resources.count; i++)
        if (replay->resources.items[i]->is_bound)
            reach(mix, bell_replay_memory(replay->resources.items[i]));
}

void bell_replay_collect(bell_replay *replay) {
    reach_all(replay);
    for (uint32_t i = replay->resources.count; i-- > 0;) {
        replay_resource *resource = replay->resources.items[i];
        if (resource->is_reached) {
            resource->is_reached = false;
            continue;
        }
        replay->resources.items[i] = replay->resources.items[--replay->resources.count];
        replay->spare_ids.items[replay->spare_ids.count++] = resource->id;
        replay->mix->resources[resource->id] = NULL;
        replay->resource_bytes -= sizeof *resource + resource->byte_count;
        bell_free(&replay->allocator, resource);
    }
}

// Checks a capture's commands for slots against the mixer as it stands. Their rows have checked the rest.
#include "capture/replay/replay.h"

#include <math.h>

// Above any detune, and so far above any pan or rate. A gain does no harm at any size.
#define MAX_MOTION_VALUE 16384.0f

static bool is_valid_value(motion_value which, float value) {
    return which == MOTION_GAIN || fabsf(value) <= MAX_MOTION_VALUE;
}

static bool is_valid_ramp(motion_value which, const ramp *line) {
    return is_valid_value(which, line->target) && is_valid_value(which, bell_ramp_at(line, 0));
}

static bool is_valid_loop(loop_span loop, uint32_t frame_count) {
    return loop.end ? loop.start < loop.end && loop.end <= frame_count : !bell_loop_turns(loop);
}

static bell_result check_placement(bell_replay *replay, const wire_placement *placement) {
    const bell_vec3 to = placement->direction;
    REPLAY_REQUIRE(placement->spread != WIRE_BINAURAL || replay->mix->head, "a voice needs an HRTF");
    REPLAY_REQUIRE(fabsf(to.x) <= 2 && fabsf(to.y) <= 2 && fabsf(to.z) <= 2,
                   "a placement's direction is too long");
    return BELL_OK;
}

static bell_result check_motion(bell_replay *replay, const voice_motion *motion, uint32_t frame_count) {
    bool is_valid = is_valid_ramp(MOTION_PAN, &motion->fade_in) && is_valid_loop(motion->loop, frame_count);
    for (motion_value which = 0; which < MOTION_VALUE_COUNT; which++)
        is_valid &= is_valid_ramp(which, &motion->values[which]);
    REPLAY_REQUIRE(is_valid, "a voice's ramps or loop are out of range");
    return BELL_OK;
}

static bell_result admit_head(bell_replay *replay, replay_resource *cache, uint32_t frame_count) {
    wire_stream *stream = &((wire_windows *)bell_replay_memory(cache))->stream;
    const replay_resource *head = bell_replay_find(replay, cache->head_file_id, RESOURCE_SAMPLES);
    REPLAY_REQUIRE(bell_samples_bytes(bell_head_view(stream, NULL)) <= (head ? head->byte_count : 0),
                   "a stream's head is missing or too small");
    REPLAY_REQUIRE(stream->head_frame_count % WIRE_WINDOW_FRAMES == 0 ||
                       stream->head_frame_count == frame_count,
                   "a stream's head ends within a window");
    stream->head_resource = head ? head->id : 0;
    return BELL_OK;
}

static bell_result admit_source(bell_replay *replay, wire_start *start) {
    static const resource_kind kinds[] = {[WIRE_SOURCE_SAMPLES] = RESOURCE_SAMPLES,
                                          [WIRE_SOURCE_WINDOWS] = RESOURCE_WINDOWS,
                                          [WIRE_SOURCE_PUSHED] = RESOURCE_PUSHED};
    replay_resource *resource =
        start->source_kind < BELL_COUNT_OF(kinds)
            ? bell_replay_find(replay, start->source_resource, kinds[start->source_kind])
            : NULL;
    REPLAY_REQUIRE(start->channel_count, "a clip has no channels");
    if (start->source_kind == WIRE_SOURCE_GROUP) {
        start->source_resource = 0;
        return BELL_OK;
    }
    const uint64_t byte_count = bell_samples_bytes(
        (sample_view){NULL, start->frame_count, start->channel_count, start->sample_format});
    const bool is_empty = start->source_kind == WIRE_SOURCE_SAMPLES && !start->source_resource && !byte_count;
    REPLAY_REQUIRE(is_empty || (resource && (resource->kind == RESOURCE_SAMPLES
                                                 ? byte_count <= resource->byte_count
                                                 : start->channel_count == resource->channel_count)),
                   "a voice's source is missing or too small");
    start->source_resource = resource ? resource->id : 0;
    if (start->source_kind == WIRE_SOURCE_WINDOWS)
        return admit_head(replay, resource, start->frame_count);
    return BELL_OK;
}

// The position of a ring or a group wraps, and has no loops.
static bool wraps(uint32_t source_kind) {
    return source_kind == WIRE_SOURCE_PUSHED || source_kind == WIRE_SOURCE_GROUP;
}

static uint32_t loop_limit(uint32_t source_kind, uint32_t frame_count) {
    return wraps(source_kind) ? 0 : frame_count;
}

// A bus has no clock until it has been added.
static bool admit_own_bus(bell_replay *replay, uint32_t *id) {
    return bell_replay_translate(replay, id, RESOURCE_BUS) &&
           ((const mix_bus *)replay->mix->resources[*id])->life != BUS_NOT_ADDED;
}

static bell_result admit_start(bell_replay *replay, wire_start *start) {
    BELL_TRY(admit_source(replay, start));
    BELL_TRY(check_motion(replay, &start->motion, loop_limit(start->source_kind, start->frame_count)));
    BELL_TRY(check_placement(replay, &start->placement));
    REPLAY_REQUIRE(admit_own_bus(replay, &start->bus_resource), "a voice has no bus");
    REPLAY_REQUIRE(wraps(start->source_kind) || bell_loop_turns(start->motion.loop) ||
                       start->motion.position >> 32 <= BELL_MAX_CLIP_FRAMES,
                   "a position is out of range");
    const slot *group = start->group_slot ? bell_mixer_slot(replay->mix, start->group_slot - 1U) : NULL;
    REPLAY_REQUIRE(!start->group_slot || (group && bell_slot_is_group(group) && group->depth < UINT8_MAX),
                   "a part has no group");
    replay->has_had_parts |= group != NULL;
    const mix_clock *clock =
        group ? &group->group.clock : &((const mix_bus *)replay->mix->resources[start->bus_resource])->clock;
    const uint64_t frame = replay->mix->frame,
                   tick = bell_max64(start->motion.start_frame, frame - clock->lag);
    return bell_replay_begin_play(replay, start->command.target, bell_clock_audio_frame(clock, frame, tick));
}

static bell_result admit_route(bell_replay *replay, wire_route *route) {
    REPLAY_REQUIRE(!route->own_bus_resource || admit_own_bus(replay, &route->own_bus_resource),
                   "a routed voice has no bus");
    for (uint32_t i = 0; i < route->route_count; i++)
        REPLAY_REQUIRE(bell_replay_translate(replay, &route->routes[i].bus_resource, RESOURCE_BUS),
                       "a route has no bus");
    return BELL_OK;
}

static bell_result admit_send(bell_replay *replay, wire_send *list) {
    REPLAY_REQUIRE(bell_replay_translate(replay, &list->own_bus_resource, RESOURCE_BUS),
                   "a voice with sends has no bus");
    for (uint32_t i = 0; i < list->send_count; i++)
        REPLAY_REQUIRE(bell_replay_translate(replay, &list->sends[i].bus_resource, RESOURCE_BUS),
                       "a send has no bus");
    return BELL_OK;
}

static bell_result admit_insert(bell_replay *replay, wire_insert *insert) {
    REPLAY_REQUIRE(!insert->chain_resource ||
                       (bell_replay_translate(replay, &insert->chain_resource, RESOURCE_CHAIN) &&
                        insert->chain_channel_count),
                   "a voice's chain is missing, or has no channels");
    REPLAY_REQUIRE(!insert->taps_resource ||
                       bell_replay_translate(replay, &insert->taps_resource, RESOURCE_TAP_SET),
                   "a voice's taps are missing");
    REPLAY_REQUIRE(!insert->input_resource ||
                       bell_replay_translate(replay, &insert->input_resource, RESOURCE_GROUP_INPUT),
                   "a submix's input is missing");
    return BELL_OK;
}

static bell_result admit_page(bell_replay *replay, wire_command *command) {
    replay_resource *page = bell_replay_find(replay, command->target, RESOURCE_SLOT_PAGE);
    REPLAY_REQUIRE(page && !page->is_in_use && replay->mix->page_count < BELL_COUNT_OF(replay->mix->pages),
                   "a page of slots is missing, in use, or one too many");
    page->is_in_use = true;
    command->target = page->id;
    return BELL_OK;
}

static bell_result check_set(bell_replay *replay, const wire_set *set) {
    REPLAY_REQUIRE(is_valid_value(set->value, set->change.target) &&
                       is_valid_value(set->value, set->change.from),
                   "a change to a voice is out of range");
    return BELL_OK;
}

static bell_result admit_change(bell_replay *replay, const clip_reader *clip, wire_command *command) {
    switch (command->operation) {
    case WIRE_SET:
        return check_set(replay, (const wire_set *)command);
    case WIRE_PLACE:
    case WIRE_PLACE_SENDS:
        return check_placement(replay, &((const wire_place *)command)->placement);
    case WIRE_ROUTE:
        return admit_route(replay, (wire_route *)command);
    case WIRE_SEND:
        return admit_send(replay, (wire_send *)command);
    case WIRE_INSERT:
        return admit_insert(replay, (wire_insert *)command);
    case WIRE_SEEK:
        REPLAY_REQUIRE(clip->kind != WIRE_SOURCE_GROUP, "it seeks a group");
        return BELL_OK;
    case WIRE_LOOP:
        REPLAY_REQUIRE(
            is_valid_loop(((const wire_loop *)command)->loop, loop_limit(clip->kind, clip->frame_count)),
            "a loop is out of range");
        return BELL_OK;
    default:
        return BELL_OK;
    }
}

bell_result bell_replay_admit_slot_command(bell_replay *replay, wire_command *command) {
    if (command->operation == WIRE_ADD_PAGE)
        return admit_page(replay, command);
    if (command->operation == WIRE_USE_HRTF) {
        REPLAY_REQUIRE(bell_replay_translate(replay, &command->target, RESOURCE_HRTF), "an HRTF is missing");
        return BELL_OK;
    }
    REPLAY_REQUIRE(command->target < replay->mix->page_count * WIRE_PAGE_SLOTS, "a slot is out of range");
    if (command->operation == WIRE_RELEASE) {
        bell_replay_end_play(replay, command->target, false);
        return BELL_OK;
    }
    const slot *voice = bell_mixer_slot(replay->mix, command->target);
    REPLAY_REQUIRE(!voice == (command->operation == WIRE_START),
                   voice ? "it starts a slot that is in use" : "it changes a slot that is not in use");
    return voice ? admit_change(replay, &voice->play.clip, command)
                 : admit_start(replay, (wire_start *)command);
}

bell_result bell_replay_check_parts(bell_replay *replay) {
    const mixer *mix = replay->mix;
    for (uint32_t number = 0; replay->has_had_parts && number < mix->page_count * WIRE_PAGE_SLOTS; number++) {
        const slot *voice = bell_mixer_slot(mix, number), *group = voice ? voice->parent : NULL;
        REPLAY_REQUIRE(!group || (bell_mixer_slot(mix, bell_mixer_slot_number(mix, group)) &&
                                  bell_slot_is_group(group) && group->depth < voice->depth &&
                                  group->root == voice->root),
                       "a part has lost its group");
    }
    return BELL_OK;
}

// A replay's blocks: makes each by its kind, and frees it once the mixer cannot reach it.
#include "capture/replay/replay.h"

#include "base/maths.h"
#include "wire/effect.h"

#include <stdlib.h>

enum {
    /// Each member and its side chain, and the output.
    CHAIN_HELD_IDS = 2 * WIRE_MAX_MEMBERS + 1
};

static replay_block *block_of(const void *memory) {
    return memory ? (replay_block *)memory - 1 : NULL;
}

static replay_block *bound_block(const bell_replay *replay, uint32_t file_id) {
    const bool is_in_range = file_id < replay->header.config.block_capacity;
    return is_in_range ? block_of(replay->mix->blocks[replay->own_ids[file_id]]) : NULL;
}

replay_block *bell_replay_find(const bell_replay *replay, uint32_t file_id, block_kind kind) {
    replay_block *block = bound_block(replay, file_id);
    return block && block->kind == kind ? block : NULL;
}

bell_result bell_replay_add_block(bell_replay *replay, const capture_block *given, uint64_t byte_count,
                                  replay_block **made) {
    REPLAY_REQUIRE(given->id && given->id < replay->header.config.block_capacity &&
                       !replay->own_ids[given->id],
                   "a block's id is out of range or taken");
    const uint32_t count = replay->blocks.count + 1;
    REPLAY_REQUIRE(count < replay->mix->config.block_capacity, "there are too many blocks");
    const uint64_t total = sizeof(replay_block) + byte_count;
    if (total > bell_min64(replay->options.max_bytes - replay->block_bytes, SIZE_MAX / 2))
        return BELL_FAIL(&replay->error, BELL_ERROR_LIMIT, "Raise max_bytes.",
                         "the capture needs more than the budget of %llu bytes",
                         (unsigned long long)replay->options.max_bytes);
    const bool has_room = BELL_RESERVE(&replay->allocator, replay->blocks, count) &&
                          BELL_RESERVE(&replay->allocator, replay->spare_ids, count);
    replay_block *block = has_room ? bell_allocate_zeroed(&replay->allocator, 1, (size_t)total) : NULL;
    if (!block)
        return BELL_FAIL_MEMORY(&replay->error, "a block");
    *block = (replay_block){.kind = given->kind,
                            .id = replay->spare_ids.count ? replay->spare_ids.items[--replay->spare_ids.count]
                                                          : count,
                            .byte_count = byte_count,
                            .channel_count = given->channel_count,
                            .is_bound = true};
    replay->block_bytes += total;
    replay->own_ids[given->id] = block->id;
    replay->mix->blocks[block->id] = bell_replay_memory(block);
    *made = replay->blocks.items[replay->blocks.count++] = block;
    return BELL_OK;
}

// Only the measurements come from the file. The lengths, which the mixer indexes by, follow from the rate.
static bell_result bind_hrtf(bell_replay *replay, const capture_block *given, replay_payload payload) {
    const char *stored = bell_payload_take(&payload, 1, sizeof(hrtf));
    REPLAY_REQUIRE(stored, "an HRTF is too short");
    replay_block *block;
    BELL_TRY(bell_replay_add_block(replay, given, sizeof(hrtf), &block));
    hrtf *head = bell_replay_memory(block);
    bell_hrtf_init(head, BELL_HRTF_BUILT_IN, replay->mix->config.rate);
    memcpy(head->filters, stored + offsetof(hrtf, filters), sizeof head->filters);
    memcpy(head->nodes, stored + offsetof(hrtf, nodes), sizeof head->nodes);
    for (uint32_t node = 0; node < BELL_HRTF_NODES; node++)
        REPLAY_REQUIRE(abs(head->nodes[node].delay_microseconds) <= BELL_HRTF_MAX_DELAY_MICROSECONDS,
                       "an HRTF's delay is too long");
    return BELL_OK;
}

static bell_result bind_feed(bell_replay *replay, const capture_block *given) {
    const uint32_t capacity = given->capacity_frames;
    replay_block *block;
    REPLAY_REQUIRE(given->channel_count && given->channel_count <= BELL_MAX_CHANNELS,
                   "a feed's channel count is out of range");
    if (given->kind == BLOCK_WINDOWS)
        return bell_replay_add_block(replay, given, bell_windows_bytes(given->channel_count), &block);
    REPLAY_REQUIRE(capacity > WIRE_PUSH_HISTORY_FRAMES && !(capacity & (capacity - 1)),
                   "a ring's length is too small, or not a power of two");
    BELL_TRY(bell_replay_add_block(
        replay, given, sizeof(wire_pushed) + (uint64_t)capacity * given->channel_count * sizeof(float),
        &block));
    wire_pushed *ring = bell_replay_memory(block);
    ring->capacity_frames = capacity;
    ring->is_microphone = given->is_microphone;
    block->is_stand_in = given->is_silenced;
    replay->info.has_silenced_microphone |= block->is_stand_in;
    return BELL_OK;
}

bell_result bell_replay_bind(bell_replay *replay, replay_payload payload) {
    const capture_block *given = bell_payload_take(&payload, 1, sizeof *given);
    REPLAY_REQUIRE(given, "a block has no description");
    replay_block *block;
    switch ((block_kind)given->kind) {
    case BLOCK_SAMPLES:
        BELL_TRY(bell_replay_add_block(replay, given, payload.byte_count, &block));
        memcpy(bell_replay_memory(block), payload.bytes, (size_t)payload.byte_count);
        return BELL_OK;
    case BLOCK_WINDOWS:
    case BLOCK_PUSHED:
        return bind_feed(replay, given);
    case BLOCK_EFFECT:
        return bell_replay_build_effect(replay, given, payload);
    case BLOCK_HRTF:
        return bind_hrtf(replay, given, payload);
    case BLOCK_TAP:
        return bell_replay_add_block(replay, given, 0, &block);
    case BLOCK_TAP_SET:
        return bell_replay_add_block(replay, given, sizeof(tap_set), &block);
    case BLOCK_SLOT_PAGE:
        return bell_replay_add_block(replay, given, (uint64_t)WIRE_PAGE_SLOTS * WIRE_SLOT_BYTES, &block);
    case BLOCK_BUS:
        return bell_replay_add_block(replay, given, WIRE_BUS_BYTES + sizeof(binaural_bus), &block);
    case BLOCK_CHAIN:
        BELL_TRY(bell_replay_add_block(replay, given, WIRE_CHAIN_BYTES + sizeof(uint32_t) * CHAIN_HELD_IDS,
                                       &block));
        block->held_ids = (uint32_t *)((char *)bell_replay_memory(block) + WIRE_CHAIN_BYTES);
        return BELL_OK;
    case BLOCK_BUS_OUTPUT:
        return bell_replay_add_block(replay, given, sizeof(wire_bus_output), &block);
    }
    return BELL_FAIL(&replay->error, BELL_ERROR_FORMAT, NULL, "a block's kind is unknown");
}

bell_result bell_replay_unbind(bell_replay *replay, uint32_t file_id) {
    replay_block *block = bound_block(replay, file_id);
    REPLAY_REQUIRE(block, "it unbinds a block that is not bound");
    block->is_bound = false;
    replay->own_ids[file_id] = 0;
    return BELL_OK;
}

static void reach(const mixer *mix, const void *memory) {
    replay_block *block = block_of(memory);
    if (!block)
        return;
    block->is_reached = true;
    for (uint32_t i = 0; i < block->held_count; i++)
        if (block->held_ids[i])
            block_of(mix->blocks[block->held_ids[i]])->is_reached = true;
}

static void reach_from_slot(const mixer *mix, const slot *voice) {
    reach(mix, voice->play.clip.block);
    reach(mix, voice->chain);
    reach(mix, voice->taps);
    for (uint32_t i = 0; i < voice->pan.route_count; i++)
        reach(mix, voice->pan.routes[i].bus);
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
    for (uint32_t i = 0; i < replay->blocks.count; i++)
        if (replay->blocks.items[i]->is_bound)
            reach(mix, bell_replay_memory(replay->blocks.items[i]));
}

void bell_replay_collect(bell_replay *replay) {
    reach_all(replay);
    for (uint32_t i = replay->blocks.count; i-- > 0;) {
        replay_block *block = replay->blocks.items[i];
        if (block->is_reached) {
            block->is_reached = false;
            continue;
        }
        replay->blocks.items[i] = replay->blocks.items[--replay->blocks.count];
        replay->spare_ids.items[replay->spare_ids.count++] = block->id;
        replay->mix->blocks[block->id] = NULL;
        replay->block_bytes -= sizeof *block + block->byte_count;
        bell_free(&replay->allocator, block);
    }
}

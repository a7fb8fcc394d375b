// What a capture opens with: a packet that sets a new mixer up like the running one, and then its state.
//
// The game's thread makes the room, and the mixer's thread fills it between two blocks.
#include "capture/record/recorder.h"

#include "base/maths.h"
#include "capture/layout.h"
#include "capture/mixer_state.h"
#include "control/engine.h"
#include "effects/effect.h"

#include <stdlib.h>

enum {
    ARRANGE_BYTES = sizeof(wire_arrange) + WIRE_MAX_MEMBERS * sizeof(wire_member),
    /// For a resource's id and kind, and for all of an effect but the samples that it holds.
    ENTRY_BYTES = 2048,
    /// With their names, the values of a bus, a chain or a slot take at most this many times their memory.
    NAMED_GROWTH = 3,
};

typedef struct lent_resource {
    void *memory;
    size_t byte_count;
    uint32_t id;
    resource_kind kind;
} lent_resource;

typedef struct state_saver {
    mixer_archive archive;
    const capture_opening *opening;
} state_saver;

static int compare_memory(const void *a, const void *b) {
    const uintptr_t first = (uintptr_t)((const lent_resource *)a)->memory,
                    second = (uintptr_t)((const lent_resource *)b)->memory;
    return (first > second) - (first < second);
}

static uint32_t id_of(const capture_opening *opening, const void *memory) {
    const lent_resource *found = bsearch(&(lent_resource){.memory = (void *)memory}, opening->by_memory,
                                         opening->resource_count, sizeof *found, compare_memory);
    return found ? found->id : 0;
}

static bool is_left_out(const resource_record *resource) {
    return resource->kind == RESOURCE_EFFECT &&
           bell_capture_leaves_out(bell_effect_design_of(resource->memory, resource->byte_count));
}

// Room for a resource's state, but for an effect's tail.
static uint64_t state_bytes_of(const resource_record *resource) {
    const resource_kind kind = resource->kind;
    const bool is_all_state = kind == RESOURCE_SLOT_PAGE || kind == RESOURCE_BUS || kind == RESOURCE_CHAIN ||
                              kind == RESOURCE_BUS_OUTPUT || kind == RESOURCE_GROUP_INPUT;
    return ENTRY_BYTES + (is_all_state ? NAMED_GROWTH * resource->byte_count : 0);
}

static capture_record *allocate_record(const capture_recorder *recorder, record_kind kind, uint64_t room) {
    // Zeroing it also brings its pages in, which the audio thread must not wait for.
    capture_record *record =
        room < SIZE_MAX / 2 ? bell_allocate_zeroed(&recorder->allocator, 1, bell_record_bytes(room)) : NULL;
    if (record)
        *record = (capture_record){.kind = kind, .byte_count = room};
    return record;
}

bool bell_opening_prepare(capture_recorder *recorder) {
    const bell_engine *engine = recorder->engine;
    capture_opening *opening = &recorder->opening;
    opening->by_id = bell_allocate_zeroed(&recorder->allocator, engine->resources.records.count,
                                          2 * sizeof(lent_resource));
    if (!opening->by_id)
        return false;
    uint64_t packet_bytes = ENTRY_BYTES, state_bytes = ENTRY_BYTES, effect_bytes = 0;
    for (uint32_t id = 1; id < engine->resources.records.count; id++) {
        const resource_record *resource = &engine->resources.records.items[id];
        if (!bell_resource_is_lent(resource) || is_left_out(resource))
            continue;
        opening->by_id[opening->resource_count++] =
            (lent_resource){resource->memory, resource->byte_count, id, resource->kind};
        state_bytes += state_bytes_of(resource);
        effect_bytes += resource->kind == RESOURCE_EFFECT ? resource->byte_count : 0;
        if (resource->kind == RESOURCE_SLOT_PAGE)
            packet_bytes +=
                sizeof(wire_command) + WIRE_PAGE_SLOTS * (sizeof(wire_start) + sizeof(wire_insert));
        else if (resource->kind == RESOURCE_BUS || resource->kind == RESOURCE_CHAIN)
            packet_bytes += sizeof(wire_bus_state) + ARRANGE_BYTES;
    }
    opening->by_memory = memcpy(opening->by_id + opening->resource_count, opening->by_id,
                                opening->resource_count * sizeof(lent_resource));
    qsort(opening->by_memory, opening->resource_count, sizeof(lent_resource), compare_memory);
    opening->omits_sound = engine->has_played_microphone && !recorder->options.include_microphone;
    opening->packet = allocate_record(recorder, RECORD_PACKET, packet_bytes);
    opening->state = allocate_record(
        recorder, RECORD_STATE, state_bytes + bell_min64(effect_bytes, recorder->options.max_tail_bytes));
    return opening->packet && opening->state;
}

void bell_opening_free(capture_recorder *recorder) {
    bell_free(&recorder->allocator, recorder->opening.by_id);
    bell_free(&recorder->allocator, recorder->opening.packet);
    bell_free(&recorder->allocator, recorder->opening.state);
    recorder->opening = (capture_opening){0};
}

// Each goes to the front of the mixer's list, so the oldest comes first. Returns that one, the master.
static uint32_t describe_buses(const capture_opening *opening, const mixer *mix, wire_packet *packet) {
    wire_bus_state *state = NULL;
    for (const mix_bus *bus = mix->buses.newest; bus; bus = bus->next)
        state = bell_packet_append(packet, WIRE_BUSES, WIRE_BUS_STATE, 0, sizeof *state);
    uint32_t id = 0;
    for (const mix_bus *bus = mix->buses.newest; bus; bus = bus->next) {
        state->command.target = id = id_of(opening, bus);
        *state = (wire_bus_state){.command = state->command, .life = bus->life};
        state = (wire_bus_state *)((char *)state - bell_command_bytes(sizeof *state));
    }
    return id;
}

static void describe_chains(const capture_opening *opening, const mixer *mix, wire_packet *packet) {
    for (const lent_resource *resource = opening->by_id; resource < opening->by_id + opening->resource_count;
         resource++)
        if (resource->kind == RESOURCE_CHAIN)
            bell_chain_describe(resource->memory, packet, resource->id, 0);
    for (const mix_bus *bus = mix->buses.newest; bus; bus = bus->next)
        if (bus->chain)
            bell_chain_describe(bus->chain, packet, id_of(opening, bus->chain), id_of(opening, bus));
}

_Static_assert(sizeof(wire_start) - offsetof(wire_start, source_resource) == 48,
               "describe_slot must give a new member of wire_start the value that the slot started with");

// Its routes come with the state, so any bus will do.
static void describe_slot(const capture_opening *opening, const mixer *mix, wire_packet *packet,
                          uint32_t number, uint32_t bus_resource) {
    const slot *voice = bell_mixer_slot(mix, number);
    const clip_reader *clip = &voice->play.clip;
    wire_start *start = bell_packet_append(packet, WIRE_SLOTS, WIRE_START, number, sizeof *start);
    *start = (wire_start){.command = start->command,
                          .motion = voice->motion,
                          .motion_frame = BELL_NEVER,
                          .due_frame = BELL_NEVER,
                          .placement = voice->pan.placement,
                          .source_resource = id_of(opening, clip->resource),
                          .frame_count = clip->kind == WIRE_SOURCE_PUSHED ? 0 : clip->frame_count,
                          .clip_rate = (uint32_t)(voice->base_speed * mix->config.rate + 0.5),
                          .bus_resource = bus_resource,
                          .source_kind = clip->kind,
                          .channel_count = clip->channel_count,
                          .resampler = (uint8_t)voice->resampler,
                          .is_seamless = voice->is_seamless,
                          .speaker_mask = voice->pan.speaker_mask,
                          .group_slot =
                              voice->parent ? (uint16_t)(bell_mixer_slot_number(mix, voice->parent) + 1) : 0,
                          .starts_cold = voice->starts_cold,
                          .ends_cold = voice->ends_cold,
                          .sample_format = clip->format};
    const group_input *input = bell_slot_is_group(voice) ? voice->group.input : NULL;
    if (!voice->chain && !input)
        return;
    wire_insert *insert = bell_packet_append(packet, WIRE_SLOTS, WIRE_INSERT, number, sizeof *insert);
    *insert = (wire_insert){.command = insert->command,
                            .chain_resource = id_of(opening, voice->chain),
                            .chain_channel_count = voice->pan.input_count,
                            .input_resource = id_of(opening, input),
                            .takes_placed = input && input->takes_placed,
                            .is_over = input && voice->group.is_over};
}

static void describe(const capture_opening *opening, const mixer *mix, wire_packet *packet) {
    *packet = (wire_packet){mix->sequence, sizeof *packet};
    const uint32_t master = describe_buses(opening, mix, packet);
    describe_chains(opening, mix, packet);
    if (mix->head)
        bell_packet_append(packet, WIRE_SLOTS, WIRE_USE_HRTF, id_of(opening, mix->head),
                           sizeof(wire_command));
    for (uint32_t index = 0; index < mix->page_count; index++)
        bell_packet_append(packet, WIRE_SLOTS, WIRE_ADD_PAGE, id_of(opening, mix->pages[index].memory),
                           sizeof(wire_command));
    // A group comes before its parts.
    for (uint32_t depth = 0, deepest = 0; depth <= deepest; depth++) {
        for (uint32_t number = 0; number < mix->page_count * WIRE_PAGE_SLOTS; number++) {
            const slot *voice = bell_mixer_slot(mix, number);
            if (voice && voice->depth == depth)
                describe_slot(opening, mix, packet, number, master);
            deepest = bell_max32(deepest, voice ? voice->depth : 0);
        }
    }
}

static mix_bus *save_bus(mixer_archive *self, const char *name, mix_bus *bus) {
    bell_archive_count(self->store, name, id_of(((state_saver *)self)->opening, bus), UINT32_MAX);
    return bus;
}

// Effects draw on `tail_bytes` by what they use, which for one at rest is next to nothing.
static void save_resources(const capture_opening *opening, archive *store, uint64_t tail_bytes) {
    for (const lent_resource *resource = opening->by_id; resource < opening->by_id + opening->resource_count;
         resource++) {
        const bool is_effect = resource->kind == RESOURCE_EFFECT;
        bell_archive_enter(store, "resource");
        bell_archive_count(store, "id", resource->id, UINT32_MAX);
        bell_archive_choice(store, "kind", resource->kind, bell_resource_kind_name);
        store->omits_sound = opening->omits_sound || (is_effect && resource->byte_count > tail_bytes);
        const size_t before = store->byte_count;
        bell_resource_archive(store, resource->kind, resource->memory);
        tail_bytes -= is_effect ? bell_min64(tail_bytes, store->byte_count - before) : 0;
        bell_archive_leave(store);
    }
}

const wire_packet *bell_opening_fill(capture_recorder *recorder, mixer *mix) {
    const capture_opening *opening = &recorder->opening;
    wire_packet *packet = (wire_packet *)(opening->packet + 1);
    describe(opening, mix, packet);
    opening->packet->byte_count = packet->byte_count;
    archive store = bell_archive_saver(opening->state + 1, (size_t)opening->state->byte_count);
    store.omits_sound = opening->omits_sound;
    state_saver saver = {{&store, save_bus}, opening};
    bell_archive_record(&store, RECORD_STATE);
    bell_mixer_archive(&saver.archive, mix);
    save_resources(opening, &store, recorder->options.max_tail_bytes);
    opening->state->byte_count = store.byte_count;
    if (store.byte_count > store.capacity)
        bell_capture_end(recorder, CAPTURE_NO_MEMORY);
    return packet;
}

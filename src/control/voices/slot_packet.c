// Writes the commands for the real voices that have changed.
#include "control/engine.h"

#include "base/inline.h"
#include "base/maths.h"
#include "control/voices/placement.h"
#include "control/voices/steer.h"

// The most that one slot writes beyond its placement.
#define OTHER_BYTES                                                                                          \
    (sizeof(wire_start) + MOTION_VALUE_COUNT * sizeof(wire_set) + sizeof(wire_route) + sizeof(wire_loop) +   \
     sizeof(wire_seek) + sizeof(wire_pause) + sizeof(wire_switch) + sizeof(wire_resample) +                  \
     sizeof(wire_stop) + sizeof(wire_insert))

// Appends a command for the voice's slot, with the fields that follow its header.
#define APPEND(type, operation, ...)                                                                         \
    do {                                                                                                     \
        type *made =                                                                                         \
            bell_packet_append(packet, WIRE_SLOTS, operation, voice->slot, sizeof *made); /* NOLINT */       \
        *made = (type){made->command, __VA_ARGS__};                                                          \
    } while (0)

static uint32_t bus_resource(const bell_engine *engine, uint32_t index) {
    return bell_bus_at(&engine->buses, index)->resource;
}

static const chain_record *connected_chain(const voice_record *voice) {
    const chain_record *chain = bell_voice_chain(voice);
    return chain && chain->is_connected ? chain : NULL;
}

// A voice that was virtual fades in, unless it is just now being brought in from silence by the game.
static bool needs_fade_in(const slot_record *slot) {
    const voice_record *voice = slot->voice;
    const bool gain_rises =
        voice->changes & JUMPED_FROM_SILENCE || (voice->changes & CHANGED_VALUE << MOTION_GAIN &&
                                                 bell_ramp_at(&voice->motion.values[MOTION_GAIN], 0) < 1e-6f);
    if (voice->changes & ENTERS_MID_SOUND)
        return true;
    // A new voice that keeps time may start late, and so in mid-sound. Render skips the fade if it starts on
    // time.
    if (slot->is_first_start)
        return voice->motion.keeps_time && voice->motion.start_frame;
    return !gain_rises && !(voice->changes & CHANGED_PAUSE);
}

// Writes a slot's start command. Returns the changes that must follow as commands of their own.
static uint32_t write_start(bell_engine *engine, wire_packet *packet, slot_record *slot) {
    const voice_record *voice = slot->voice;
    const clip_record *clip = voice->clip;
    const bool was_running = !slot->is_first_start && !(voice->changes & (CHANGED_POSITION | CHANGED_PAUSE));
    wire_start *start = bell_packet_append(packet, WIRE_SLOTS, WIRE_START, voice->slot, sizeof *start);
    start->motion = voice->motion;
    start->motion_frame = was_running || voice->motion.keeps_time ? voice->motion_frame : BELL_NEVER;
    start->due_frame = voice->motion_frame;
    bell_voice_place(engine, voice, 0, &start->placement);
    start->source_resource = slot->source_resource;
    start->frame_count = slot->is_group ? 0 : clip->frame_count;
    start->clip_rate = clip->rate;
    start->bus_resource = bus_resource(engine, voice->bus_index);
    start->fade_frames = needs_fade_in(slot) ? engine->config.smooth_frames : 0;
    start->source_kind = (uint8_t)clip->source_kind;
    start->sample_format = (uint8_t)clip->sample_format;
    start->channel_count = (uint8_t)clip->channel_count;
    start->resampler = voice->resampler;
    start->speaker_mask = clip->speaker_mask;
    start->is_seamless = voice->is_seamless;
    start->group_slot = 0;
    start->starts_cold = start->ends_cold = false;
    if (slot->is_part) {
        const voice_part *part = voice->extras->part;
        start->group_slot = part->group->slot + 1;
        start->starts_cold = part->starts_cold;
        start->ends_cold = part->ends_cold;
    }
    start->group_tick = slot->is_group ? bell_group_now(voice) : 0;
    slot->is_starting = false;
    slot->start_sequence = slot->move_sequence = slot->stop_sequence = packet->sequence;
    slot->route_frames = 0;

    // Render advances the motion by the time that the packet took. A ramp that begins now must not lose that
    // time, so it is sent separately.
    uint32_t changes = 0;
    for (int i = 0; was_running && i < MOTION_VALUE_COUNT; i++) {
        if (voice->changes & CHANGED_VALUE << i) {
            start->motion.values[i] = bell_ramp_still(bell_ramp_at(&voice->motion.values[i], 0));
            changes |= CHANGED_VALUE << i;
        }
    }
    if (!voice->extras)
        return changes;
    if (bell_voice_root(voice)->extras->route_count)
        changes |= CHANGED_ROUTES;
    if (connected_chain(voice) || bell_voice_is_tapped(voice) ||
        (slot->is_group && voice->extras->group->input_resource))
        changes |= CHANGED_INSERTS;
    if (voice->motion.loop.end && voice->extras->loop_end_tick)
        changes |= CHANGED_LOOP;
    return changes;
}

static void write_routes(const bell_engine *engine, wire_packet *packet, const slot_record *slot) {
    const voice_record *voice = bell_voice_root(slot->voice);
    wire_route *route = bell_packet_append(packet, WIRE_SLOTS, WIRE_ROUTE, slot->voice->slot, sizeof *route);
    *route = (wire_route){.command = route->command,
                          .fade_frames = slot->route_frames,
                          .own_bus_resource = bus_resource(engine, voice->bus_index)};
    float rest = 1;
    for (uint32_t i = 0; voice->extras && i < voice->extras->route_count; i++) {
        const uint32_t bus_index = voice->extras->routes[i].bus_index;
        const float weight = voice->extras->routes[i].weight;
        if (bus_index != voice->bus_index && weight > 0) {
            route->routes[route->route_count].bus_resource = bus_resource(engine, bus_index);
            route->routes[route->route_count++].weight = weight;
            rest -= weight;
        }
    }
    if (rest > 1e-6f) {
        route->routes[route->route_count].bus_resource = bus_resource(engine, voice->bus_index);
        route->routes[route->route_count++].weight = rest;
    }
}

// All but the placement.
RARE static void write_changes(const bell_engine *engine, wire_packet *packet, slot_record *slot,
                               uint32_t changes) {
    const voice_record *voice = slot->voice;
    const voice_motion *motion = &voice->motion;
    for (int i = 0; i < MOTION_VALUE_COUNT; i++)
        if (changes & CHANGED_VALUE << i)
            APPEND(wire_set, WIRE_SET, bell_change_from_ramp(&motion->values[i], changes & JUMPED_VALUE << i),
                   i,
                   engine->buses.has_clocks &&
                       bell_ramp_is_smoothing(engine, voice, i, motion->values[i].frames_left));
    if (changes & CHANGED_ROUTES)
        write_routes(engine, packet, slot);
    if (changes & CHANGED_INSERTS && voice->extras) {
        const chain_record *chain = connected_chain(voice);
        const voice_group group = slot->is_group ? *voice->extras->group : (voice_group){0};
        APPEND(wire_insert, WIRE_INSERT, chain ? chain->resource : 0, chain ? chain->heard_channel_count : 0,
               bell_taps_resource(voice->extras->inserts.taps), group.input_resource, group.takes_placed,
               group.is_over);
    }
    if (changes & CHANGED_POSITION)
        APPEND(wire_seek, WIRE_SEEK, (uint32_t)(motion->position >> 32), slot->seek_frames,
               motion->keeps_time && !motion->paused ? bell_voice_now(engine, voice) : BELL_NEVER);
    if (changes & CHANGED_RESAMPLER)
        APPEND(wire_resample, WIRE_RESAMPLE, voice->resampler, 0);
    if (changes & CHANGED_LOOP)
        APPEND(wire_loop, WIRE_LOOP, motion->loop, {0},
               motion->loop.end && voice->extras && voice->extras->loop_end_tick
                   ? voice->extras->loop_end_tick
                   : BELL_NEVER);
    if (changes & CHANGED_PAUSE)
        APPEND(wire_pause, WIRE_PAUSE, motion->paused, slot->pause_frames, motion->paused, 0);
    if (changes & CHANGED_STOP)
        APPEND(wire_stop, WIRE_STOP, motion->stop_frame, motion->stop_fade_frames, motion->stop_curve,
               motion->stop_timing, 0);
    if (changes & (CHANGED_STOP | CHANGED_PAUSE | (engine->buses.has_clocks ? CHANGED_ROUTES : 0)))
        slot->stop_sequence = packet->sequence;
    if (changes & (CHANGED_POSITION | CHANGED_LOOP | CHANGED_PAUSE))
        slot->move_sequence = packet->sequence;
}

static void write_slot(bell_engine *engine, wire_packet *packet, slot_record *slot, uint32_t glide_blocks) {
    voice_record *voice = slot->voice;
    uint32_t changes = voice->changes;
    if (changes & CHANGED_PAUSE)
        bell_voice_settle_clock(engine, voice);
    const bool starts = slot->is_starting;
    if (starts)
        changes = write_start(engine, packet, slot);
    else if (engine->world.has_changed && voice->placement == BELL_PLACEMENT_WORLD)
        changes |= CHANGED_PLACE;
    if (changes & ~(uint32_t)CHANGED_PLACE)
        write_changes(engine, packet, slot, changes);
    if (changes & CHANGED_PLACE) {
        wire_place *place = bell_packet_append(packet, WIRE_SLOTS, WIRE_PLACE, voice->slot, sizeof *place);
        bell_voice_place(engine, voice, slot->placement_jumps ? 0 : glide_blocks, &place->placement);
    }
    if ((starts || changes & (CHANGED_SENDS | CHANGED_PLACE)) && bell_voice_sends(voice)) {
        if (starts || changes & CHANGED_SENDS)
            bell_sends_write(engine, packet, voice, starts);
        bell_sends_write_place(engine, packet, voice, starts || slot->placement_jumps ? 0 : glide_blocks);
    }
    if (slot->is_withdrawn != slot->sent_withdrawn) {
        APPEND(wire_switch, WIRE_WITHDRAW, slot->is_withdrawn, engine->config.smooth_frames);
        slot->sent_withdrawn = slot->is_withdrawn;
        slot->move_sequence = packet->sequence;
    }
    slot->placement_jumps = false;
    voice->changes = 0;
}

size_t bell_slots_packet_bytes(const bell_engine *engine) {
    const slot_store *store = &engine->slots;
    return (store->page_resources.count + store->records.count) * sizeof(wire_command) +
           store->used_count * (sizeof(wire_place) + OTHER_BYTES +
                                (engine->buses.has_routes ? SENDS_PACKET_BYTES : sizeof(wire_send)));
}

static void write_release(wire_packet *packet, slot_record *slot, uint32_t number) {
    if (!slot->needs_release)
        return;
    bell_packet_append(packet, WIRE_SLOTS, WIRE_RELEASE, number, sizeof(wire_command));
    slot->needs_release = false;
}

// A part cannot start before the groups above it.
RARE static void start_groups_of(bell_engine *engine, wire_packet *packet, const voice_record *part,
                                 uint32_t glide_blocks) {
    const voice_record *group = part->extras->part->group;
    slot_record *slot = bell_voice_slot(engine, group);
    if (group->is_part)
        start_groups_of(engine, packet, group, glide_blocks);
    if (slot->is_starting) {
        write_release(packet, slot, group->slot);
        write_slot(engine, packet, slot, glide_blocks);
    }
}

FLATTENED void bell_slots_write(bell_engine *engine, wire_packet *packet) {
    slot_store *store = &engine->slots;
    for (; store->sent_page_count < store->page_resources.count; store->sent_page_count++)
        bell_packet_append(packet, WIRE_SLOTS, WIRE_ADD_PAGE,
                           store->page_resources.items[store->sent_page_count], sizeof(wire_command));
    const uint32_t glide_blocks =
        (bell_frames_of(engine, bell_glide_seconds(engine)) + BELL_BLOCK_FRAMES - 1) / BELL_BLOCK_FRAMES;
    for (uint32_t number = 0; number < store->records.count; number++) {
        slot_record *slot = &store->records.items[number];
        write_release(packet, slot, number);
        if (!slot->voice)
            continue;
        if (slot->is_part && slot->is_starting)
            start_groups_of(engine, packet, slot->voice, glide_blocks);
        write_slot(engine, packet, slot, glide_blocks);
    }
    engine->world.has_changed = false;
}

// One update: the report comes in, time moves on, and a packet goes out.
#include "control/engine.h"

#include "base/assert.h"
#include "control/ranking/rank.h"
#include "control/validate/validate.h"
#include "control/voices/group.h"
#include "control/voices/stall.h"
#include "control/voices/waiting.h"

/// A part of control that writes commands into packets.
typedef struct sender {
    size_t (*packet_bytes)(const bell_engine *engine); ///< An upper bound on what `write` will append.
    void (*write)(bell_engine *engine, wire_packet *packet);
} sender;

// In this order, whatever a command names has been set up before it.
static const sender senders[] = {
    {bell_chains_packet_bytes, bell_chains_write}, {bell_taps_packet_bytes, bell_taps_write},
    {bell_buses_packet_bytes, bell_buses_write},   {bell_world_packet_bytes, bell_world_write},
    {bell_slots_packet_bytes, bell_slots_write},
};

bell_result bell_control_begin(bell_engine *engine, double elapsed_seconds) {
    if (engine->is_updating)
        return BELL_FAIL(&engine->error, BELL_ERROR_STATE, NULL, "an event handler called bell_update");
    BELL_TRY(bell_check_range(&engine->error, "elapsed_seconds", elapsed_seconds, 0, 1e9));
    engine->is_updating = true;
    engine->elapsed_seconds = elapsed_seconds;
    engine->time += elapsed_seconds;
    return BELL_OK;
}

void bell_control_receive(bell_engine *engine, const wire_report *report) {
    BELL_ASSERT(report->sequence < engine->sequence && report->slot_count <= engine->slots.records.count);
    if (report->sequence <= engine->acknowledged && report->frame <= engine->frame)
        return;
    bell_buses_receive_clocks(engine, report);
    engine->frame = report->frame;
    engine->acknowledged = report->sequence;
    engine->clipped_block_count = report->clipped_block_count;
    engine->fault_count = report->fault_count;
    bell_markers_receive(engine, report);
    bell_slots_receive(engine, report);
    bell_taps_receive(engine, report);
    bell_resources_collect(engine);
}

void bell_control_advance(bell_engine *engine) {
    bell_pace_measure(engine, bell_get_lead_frames(engine));
    if (engine->cues.hooks)
        engine->cues.hooks->advance(engine);
    bell_voices_advance_overtaken(engine);
    bell_clips_advance(engine);
    bell_streams_advance(engine);
    if (engine->cues.first_tree)
        engine->cues.advance_trees(engine);
    bell_waiting_advance(engine);
    bell_stall_advance(engine);
    bell_markers_advance(engine);
    bell_voices_end_due(engine);
    bell_events_fire(engine, &(bell_event){.kind = BELL_EVENT_UPDATE});
    bell_control_settle(engine);
}

void bell_control_settle(bell_engine *engine) {
    bell_dials_advance(engine);
    if (engine->cues.first_tree)
        engine->cues.plan_trees(engine);
    bell_chains_advance(engine);
    bell_snapshots_advance(engine);
    bell_buses_advance(engine);
    bell_world_advance(engine);
    bell_trash_advance(engine);
}

// Each part keeps to its own estimate, so that one's slack cannot hide another's excess.
static void write_part(bell_engine *engine, const sender *part, wire_packet *packet) {
    const uint64_t limit = BELL_HAS_ASSERTS ? packet->byte_count + part->packet_bytes(engine) : 0;
    part->write(engine, packet);
    BELL_ASSERT(packet->byte_count <= limit);
}

bell_result bell_control_compose(bell_engine *engine, outgoing_packet *outgoing) {
    BELL_TRY(bell_markers_follow(engine));
    BELL_TRY(bell_rank_voices(engine));
    bell_events_fire(engine, &(bell_event){.kind = BELL_EVENT_RANKED});
    bell_buses_place_sliders(engine); // Its handlers route voices.
    BELL_TRY(bell_groups_settle(engine));
    BELL_TRY(bell_markers_follow(engine));

    size_t byte_count = sizeof(wire_packet) + bell_resources_packet_bytes(engine);
    for (size_t i = 0; i < BELL_COUNT_OF(senders); i++)
        byte_count += senders[i].packet_bytes(engine);
    if (!BELL_RESERVE(&engine->allocator, outgoing->words, byte_count / sizeof(uint64_t) + 1) ||
        !BELL_RESERVE(&engine->allocator, outgoing->memories, engine->resources.unbound.count) ||
        !bell_resources_grow_table(engine, &outgoing->table, &outgoing->table_room))
        return BELL_FAIL_MEMORY(&engine->error, "a packet");

    wire_packet *packet = (wire_packet *)outgoing->words.items;
    *packet = (wire_packet){engine->sequence, sizeof *packet};
    bell_resources_write_binds(engine, packet, outgoing->memories.items);
    for (size_t i = 0; i < BELL_COUNT_OF(senders); i++)
        write_part(engine, &senders[i], packet);
    bell_resources_write_unbinds(engine, packet);
    BELL_ASSERT(packet->byte_count <= byte_count);
    outgoing->report_bytes =
        sizeof(wire_report) + sizeof(wire_slot_report) * engine->slots.records.count +
        sizeof(wire_clock_report) * (engine->buses.has_clocks ? engine->buses.pool.live_count : 0) +
        bell_taps_report_bytes(engine);
    engine->sequence++;
    if (engine->observer)
        engine->observer->packet(engine->observer, packet);
    return BELL_OK;
}

void bell_control_end(bell_engine *engine) {
    engine->is_updating = false;
#ifdef BELL_VALIDATE
    const char *violation = bell_validation_is_due(engine) ? bell_validate(engine) : NULL;
    if (violation)
        bell_assert_fail(violation, __FILE__, __LINE__);
#endif
}

void bell_outgoing_free(outgoing_packet *outgoing, const bell_allocator *allocator) {
    bell_free(allocator, outgoing->words.items);
    bell_free(allocator, outgoing->memories.items);
}

// Which voice has which of the mixer's slots, and what goes back and forth about each.
#ifndef BELL_CONTROL_VOICES_SLOTS_H
#define BELL_CONTROL_VOICES_SLOTS_H

#include "control/voices/voice.h"
#include "wire/report.h"

typedef struct slot_record {
    voice_record *voice;     ///< NULL while it is free.
    uint64_t start_sequence; ///< Reports from before this packet are about another voice,
    uint64_t move_sequence;  ///< and those from before this one have an outdated position or silence.
    uint64_t reroute_frame;
    struct stream_seat *feed; ///< Of a streamed or pushed clip.
    uint32_t source_resource;
    uint32_t seek_frames, pause_frames, route_frames; ///< The fades of changes that have yet to be sent.
    ramp left_reach;         ///< Of the buses that it is crossfading away from, as of `reroute_frame`.
    uint32_t underrun_count; ///< From the newest report,
    uint8_t report_flags;    ///< and from the newest that is not outdated.
    bool is_starting;        ///< Its start has yet to be sent.
    bool is_first_start;     ///< It starts a voice that has never run.
    bool is_chosen;          ///< By the ranking that is under way.
    bool is_withdrawn;       ///< It is fading to virtual.
    bool sent_withdrawn, needs_release;
    bool placement_jumps; ///< The next placement has no glide.
} slot_record;

/// All zero is an empty store.
typedef struct slot_store {
    BELL_ARRAY(slot_record) records;
    BELL_ARRAY(uint32_t) page_resources;
    uint32_t sent_page_count, used_count;
    uint32_t first_free; ///< No slot below it is free.
} slot_store;

/// A voice's slot, or NULL. It moves when another is assigned.
#define bell_voice_slot(engine, voice)                                                                       \
    ((voice)->slot == VOICE_NO_SLOT ? NULL : &(engine)->slots.records.items[(voice)->slot])

/// Gives a voice a slot. It may stay virtual, if all WIRE_MAX_SLOTS are taken, or end, if its feed fails.
bell_result bell_slot_assign(bell_engine *engine, voice_record *voice);

/// Takes a voice's slot away, with the next packet.
void bell_slot_release(bell_engine *engine, voice_record *voice);

/// Updates positions, ends the voices that have ended and frees the slots of those that have faded away.
void bell_slots_receive(bell_engine *engine, const wire_report *report);

/// At least the room that bell_slots_write needs.
size_t bell_slots_packet_bytes(const bell_engine *engine);

/// Appends what changed.
void bell_slots_write(bell_engine *engine, wire_packet *packet);

void bell_slots_destroy(bell_engine *engine);

#endif

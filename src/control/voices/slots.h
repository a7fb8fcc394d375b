// Slots: the mixer's playback channels, one for each real voice.
//
// Control assigns them, sends each the changes to its voice, and reads back its position and whether it has
// ended. A report may be older than a command, so each slot notes the packets that started and last moved it.
#ifndef BELL_CONTROL_VOICES_SLOTS_H
#define BELL_CONTROL_VOICES_SLOTS_H

#include "control/voices/voice.h"
#include "wire/report.h"

typedef struct slot_record {
    voice_record *voice;     ///< NULL while it is free.
    uint64_t start_sequence; ///< The packet that started it. Earlier reports are about another voice.
    /// The packet with its last seek, pause, loop change or fade to or from virtual. Earlier reports have an
    /// outdated position.
    uint64_t move_sequence;
    uint64_t stop_sequence; ///< The packet with its last start, stop or pause. Likewise for the stop's frame.
    struct stream_seat *feed; ///< Of a streamed or pushed clip.
    uint32_t source_resource;
    uint32_t seek_frames, pause_frames, route_frames; ///< The fades of changes that have yet to be sent.
    /// The audibility of the buses that it is crossfading away from, as of `reroute_frame`.
    ramp left_audibility;
    uint32_t reroute_frame;  ///< It wraps.
    uint32_t underrun_count; ///< From the newest report.
    uint8_t report_flags;    ///< From the newest report that is not outdated.
    bool is_starting : 1;    ///< Its start has yet to be sent.
    bool is_first_start : 1; ///< It starts a voice that has never run.
    bool is_chosen;          ///< By the ranking that is under way.
    bool is_withdrawn : 1;   ///< It lost the ranking, and is fading out to become virtual.
    bool sent_withdrawn : 1, needs_release : 1;
    bool placement_jumps : 1;       ///< The next placement has no glide.
    bool is_part : 1, is_group : 1; ///< As its voice is.
} slot_record;

_Static_assert(sizeof(slot_record) <= 80,
               "GCC clears a larger struct with `rep stos`, which slows every play");

/// All zero is an empty store.
typedef struct slot_store {
    BELL_ARRAY(slot_record) records;
    BELL_ARRAY(uint32_t) page_resources;
    uint32_t sent_page_count, used_count;
    uint32_t part_count, group_count; ///< Among those in use.
    uint32_t first_free;              ///< No slot below it is free.
} slot_store;

/// A voice's slot, or NULL. Assigning another slot may invalidate the pointer.
#define bell_voice_slot(engine, voice)                                                                       \
    ((voice)->slot == VOICE_NO_SLOT ? NULL : &(engine)->slots.records.items[(voice)->slot])

/// Gives a voice a slot. The voice stays virtual if all WIRE_MAX_SLOTS are taken, and ends if its stream
/// cannot start.
bell_result bell_slot_assign(bell_engine *engine, voice_record *voice);

/// Takes a voice's slot away, with the next packet.
void bell_slot_release(bell_engine *engine, voice_record *voice);

/// Updates positions, ends the voices that have ended and frees the slots of those that have faded away.
void bell_slots_receive(bell_engine *engine, const wire_report *report);

/// An upper bound on the bytes that bell_slots_write appends.
size_t bell_slots_packet_bytes(const bell_engine *engine);

/// Appends what changed.
void bell_slots_write(bell_engine *engine, wire_packet *packet);

void bell_slots_destroy(bell_engine *engine);

#endif

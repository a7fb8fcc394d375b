// A voice's sends: copies of it that go to other buses.
//
// Control keeps a copy of each gain's ramp, so that ranking counts a send until it has faded away, and so
// that a voice which was virtual comes back at the right point of a glide.
#ifndef BELL_CONTROL_VOICES_SENDS_H
#define BELL_CONTROL_VOICES_SENDS_H

#include "control/voices/voice.h"
#include "options/send_list.h"
#include "wire/slot.h"

typedef struct voice_send {
    bell_bus to; ///< It may be stale once the send has been removed.
    ramp gain;
    bool is_pre_fader;
} voice_send;

typedef struct voice_sends {
    uint64_t tick;         ///< Of the voice's clock, as of which the ramps hold.
    uint32_t frames_left;  ///< Of every ramp, since they end together.
    uint32_t count;        ///< Those that it was last given, which count among their buses' users.
    uint32_t fading_count; ///< After them, those that have been removed and are fading away.
    voice_send items[WIRE_MAX_SENDS];
} voice_sends;

/// The gain of a voice's loudest send of each kind, at the larger end of any running ramp.
typedef struct send_levels {
    float post_fader, pre_fader;
} send_levels;

/// The most that bell_sends_write and bell_sends_write_place append.
#define SENDS_PACKET_BYTES (sizeof(wire_send) + WIRE_MAX_SENDS * sizeof(wire_send_gain) + sizeof(wire_place))

/// NULL if it has never had any.
static inline voice_sends *bell_voice_sends(const voice_record *voice) {
    return voice->extras ? voice->extras->sends : NULL;
}

static inline uint32_t bell_sends_total(const voice_sends *sends) {
    return sends->count + sends->fading_count;
}

/// NULL only for one that is fading away, whose bus has been removed.
static inline bus_record *bell_send_bus(const bus_graph *graph, const voice_send *send) {
    return bell_pool_get(&graph->pool, send->to.id);
}

/// Checks a list, and that its buses exist.
bell_result bell_sends_check(bell_engine *engine, send_list list);

/// Gives a voice's extras room for sends.
bell_result bell_sends_reserve(bell_engine *engine, voice_extras *extras);

/// Moves a voice's sends to a checked list. Unless that is empty, the voice must have room for them.
void bell_steer_sends(bell_engine *engine, voice_record *voice, send_list list, uint32_t frame_count);

/// Has the sends follow a change of the voice's own bus, or its entering or leaving the world. So do its
/// parts, if it has any.
void bell_sends_follow(bell_engine *engine, voice_record *voice, uint32_t frame_count);

/// Adds `change` to the count of users of each one's bus.
void bell_sends_count_users(const bell_engine *engine, const voice_sends *sends, int change);

/// Runs the ramps of a voice that has sends up to `tick`, and forgets those that have faded away.
void bell_sends_advance(const voice_record *voice, uint64_t tick);

/// Brings the ramps up to now. Call it before a pause or a resume.
void bell_sends_catch_up(const bell_engine *engine, const voice_record *voice);

/// Call it before the voice moves to another bus, whose clock shows `tick`.
void bell_sends_change_clock(const bell_engine *engine, const voice_record *voice, uint64_t tick);

/// The levels of the sends alone.
send_levels bell_sends_gain(const bell_engine *engine, const voice_record *voice);

/// The same, times the audibility of each one's way through the buses.
send_levels bell_sends_audibility(const bell_engine *engine, const voice_record *voice);

/// What that would be for a voice on `own` with a checked list.
send_levels bell_send_list_audibility(const bell_engine *engine, const bus_record *own, send_list list);

/// Appends the command that gives a voice's slot all of its sends. `starts` is true for a slot that starts.
void bell_sends_write(const bell_engine *engine, wire_packet *packet, const voice_record *voice, bool starts);

/// Appends the placement of a voice's pre-fader sends, if it has any. Call it after bell_sends_write, and
/// after each of the voice's own placements.
void bell_sends_write_place(const bell_engine *engine, wire_packet *packet, const voice_record *voice,
                            uint32_t glide_blocks);

/// Frees them, and lets go of their buses.
void bell_sends_free(bell_engine *engine, voice_sends *sends);

#endif

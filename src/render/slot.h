// One real voice: source, effects, gain, low-pass, panner and routes, in that order.
#ifndef BELL_RENDER_SLOT_H
#define BELL_RENDER_SLOT_H

#include "dsp/space/muffle.h"
#include "render/chain.h"
#include "render/playhead.h"
#include "render/routes.h"

/// The fast path. Most blocks of most voices need very little: a clip in memory is read away from its edges,
/// at a steady speed and gain, with no effects. While that holds, this one cache line stands in for the
/// playhead and the ramps.
typedef struct slot_shortcut {
    uint32_t block_count; ///< How many more blocks it holds for. At 0, the playhead has the position.
    float gain;           ///< With the scale of the samples that it reads.
    const void *samples;  ///< The first of the first channel.
    mix_bus *bus;         ///< NULL unless the voice goes whole and unscaled to its own bus.
    uint64_t position;
    resampling how;
    uint32_t frame_count; ///< From one channel to the next.
    uint8_t format, channel_count;
    bool is_muffled;
    uint8_t report_flags;
    bool has_flags; ///< No command has outdated `report_flags` since the last block.
    bool is_taken;  ///< It has moved `position` since the playhead last had it.
} slot_shortcut;

_Static_assert(sizeof(slot_shortcut) <= 64, "it is one cache line");

/// What a slot that is a group has besides. render/group.h runs it.
typedef struct slot_group {
    mix_clock clock;
    uint64_t first_tick; ///< What the clock is to show as the group starts.
    group_input *input;  ///< NULL unless it is a submix.
    bool is_over;
    bool is_at_rest; ///< It was under way in the last block.

    // The rest hold for one block.
    uint64_t next_frame; ///< Of the block after it.
    struct slot *next_to_mix;
    struct slot *submix; ///< This or the nearest group above that is one, or NULL.
    float gain;          ///< That of the groups from this one up to below `submix`, if it `is_steady`.
    float pan;
    bool is_steady, has_sound, waits_for_streams;
} slot_group;

enum {
    SMOOTHING_PAUSE = 1 << MOTION_VALUE_COUNT
};

typedef struct slot {
    _Alignas(64) slot_shortcut shortcut;
    panner pan;
    struct slot *root;   ///< The outermost group that it is a part of, or else itself.
    struct slot *parent; ///< The innermost, or NULL.
    const mix_clock *clock;
    double base_speed;
    playhead play;
    voice_motion motion; ///< Its position and loop are only the first; the playhead takes them over.
    ramp unpaused, present, doppler_rate;
    ramp chain_input; ///< Fades what the effects are fed wherever the source stops or starts in mid-sound.
    bell_resampler resampler;
    bool speed_has_changed, is_ringing;
    bool is_seamless, starts_cold, ends_cold;
    uint8_t drain_blocks; ///< `tail_blocks` as of its last block outside a submix.
    /// For each motion_value, and SMOOTHING_PAUSE: its ramp is only there to avoid a click.
    uint8_t smoothing_bits;
    uint8_t depth;   ///< How many groups it lies within.
    float swept_pan; ///< For a part: the root's pan, as the panner last had it.
    /// The tick at which a seamless slot's position holds, until it has been lined up with its clock's
    /// fraction. Otherwise BELL_NEVER.
    uint64_t anchor_tick;
    uint64_t loop_end_tick; ///< When its loop is to be taken off, or BELL_NEVER.
    mix_bus *bus;           ///< Its own, or NULL once that has gone.
    uint32_t tail_blocks;   ///< How much silence the low-pass and the HRTF delay still need.
    effect_chain *chain;
    tap_set *taps;
    muffle low_pass;
    slot_group group;
} slot;

/// The slot of that number, in a page that has been added.
static inline slot *bell_slot_at(const mixer *mix, uint32_t number) {
    return (slot *)(mix->pages[number / WIRE_PAGE_SLOTS].memory +
                    (size_t)(number % WIRE_PAGE_SLOTS) * WIRE_SLOT_BYTES);
}

static inline bool bell_slot_is_group(const slot *voice) {
    return voice->play.clip.kind == WIRE_SOURCE_GROUP;
}

/// What its clock shows at the start of the block.
static inline uint64_t bell_slot_now(const mixer *mix, const slot *voice) {
    return mix->frame - voice->clock->lag;
}

/// Has it keep the time of another bus, which may be NULL.
void bell_slot_set_bus(mixer *mix, slot *voice, mix_bus *bus);

/// Applies a command whose target is this slot, other than WIRE_RELEASE.
void bell_slot_apply(mixer *mix, slot *voice, const wire_command *command);

/// Ends at once the changes that were only being smoothed. For a slot whose bus's clock stands still.
void bell_slot_finish_smoothing(mixer *mix, slot *voice);

/// Hands the position back to the playhead. Anything that changes what the shortcut assumes calls it first.
static inline void bell_slot_leave_shortcut(slot *voice) {
    if (voice->shortcut.is_taken)
        voice->play.current.position = voice->shortcut.position;
    voice->shortcut.block_count = 0;
    voice->shortcut.is_taken = false;
}

/// Works out the playhead's resampling for the coming block, if the speed is changing.
void bell_slot_update_speed(slot *voice);

/// The clip frames that it plays in a tick of its clock, with 32 bits of fraction.
uint64_t bell_slot_step_of_tick(const slot *voice);

/// Opens the shortcut for this very block, if the voice begins with it and needs nothing more.
bool bell_slot_begin_by_shortcut(const mixer *mix, slot *voice);

/// For a group that is no submix: has it outlast the tails of its parts' low-passes and HRTF delays.
void bell_slot_expect_tails(const mixer *mix, slot *voice);

/// Mixes one block without the shortcut, and opens the shortcut if the next ones can take it.
void bell_slot_mix(mixer *mix, slot *voice);

uint32_t bell_slot_work_out_flags(const mixer *mix, const slot *voice);

/// Its flags for a report.
static inline uint32_t bell_slot_flags(const mixer *mix, const slot *voice) {
    return voice->shortcut.has_flags ? voice->shortcut.report_flags : bell_slot_work_out_flags(mix, voice);
}

#endif

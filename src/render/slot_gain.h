// A slot's gain through one block: its ramps, fades and stop, and those of the groups that it lies within.
#ifndef BELL_RENDER_SLOT_GAIN_H
#define BELL_RENDER_SLOT_GAIN_H

#include "render/slot.h"

/// Some of the frames of this block.
typedef struct block_span {
    uint32_t first, count;
} block_span;

/// The frames of this block that pass before its clock shows `tick`.
static inline uint32_t bell_slot_frames_until(const mixer *mix, const slot *voice, uint64_t tick) {
    const uint64_t now = bell_slot_now(mix, voice);
    return tick > now ? bell_clock_frames(voice->clock, tick - now) : 0;
}

/// What its clock will show at the start of the next block.
static inline uint64_t bell_slot_next_tick(const mixer *mix, const slot *voice) {
    return bell_slot_now(mix, voice) + bell_clock_ticks(voice->clock, BELL_BLOCK_FRAMES);
}

/// For a part: the ticks until its group starts, for which the ramp of its gain waits.
static inline uint32_t bell_slot_lead_in(const mixer *mix, const slot *voice) {
    const uint64_t now = bell_slot_now(mix, voice);
    return voice->parent && now < voice->parent->group.first_tick
               ? (uint32_t)(voice->parent->group.first_tick - now)
               : 0;
}

/// The frames in which its playhead moves.
static inline block_span bell_slot_span(const mixer *mix, const slot *voice) {
    const uint32_t first = bell_slot_frames_until(mix, voice, voice->motion.start_frame);
    uint32_t end = bell_slot_frames_until(mix, voice, bell_motion_stop_end(&voice->motion));
    if (voice->motion.paused)
        end = bell_min32(end, bell_clock_frames(voice->clock, voice->unpaused.frames_left));
    return (block_span){first, end > first ? end - first : 0};
}

/// The part of a span in which the fade in runs: not while the feed is awaited, nor once a stop has begun.
static inline block_span bell_slot_fading_span(const mixer *mix, const slot *voice, block_span span) {
    const uint32_t end =
        voice->play.state == PLAYHEAD_HELD ? 0 : bell_slot_frames_until(mix, voice, voice->motion.stop_frame);
    return (block_span){span.first, end > span.first ? bell_min32(span.count, end - span.first) : 0};
}

/// Whether its own gain stays as it is until that tick.
static inline bool bell_slot_gain_is_steady(const slot *voice, uint64_t until_tick) {
    const voice_motion *motion = &voice->motion;
    return motion->stop_frame >= until_tick &&
           !(motion->values[MOTION_GAIN].frames_left | motion->fade_in.frames_left |
             voice->unpaused.frames_left | voice->present.frames_left);
}

/// That gain.
static inline float bell_slot_steady_gain(const slot *voice) {
    return voice->motion.values[MOTION_GAIN].target * voice->unpaused.target * voice->present.target;
}

/// Applies its gain, with those of the groups between it and its submix, or returns it for the panner to fold
/// into its own at no cost.
float bell_slot_apply_gain(mixer *mix, const slot *voice, float *samples, block_span fading);

/// The gain of a group and all those above it.
block_gain bell_groups_gain(mixer *mix, const slot *group);

#endif

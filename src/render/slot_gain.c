// Works out a slot's gain for each frame of a block.
#include "render/slot_gain.h"

#include "render/envelope.h"

#include <string.h>

// Multiplies the mixer's gains by a slot's own over this block.
static void apply_envelope(mixer *mix, const slot *voice, block_span fading) {
    const voice_motion *motion = &voice->motion;
    ramp gain = motion->values[MOTION_GAIN];
    gain.frames_left += gain.frames_left ? bell_slot_lead_in(mix, voice) : 0;
    bell_gains_apply_clocked_ramp(mix->gains, voice->clock, &gain);
    bell_gains_apply_clocked_ramp(mix->gains, voice->clock, &voice->unpaused);
    bell_gains_apply_ramp(mix->gains, BELL_BLOCK_FRAMES, &voice->present);
    bell_gains_apply_fades(mix->gains, motion, voice->clock, bell_slot_now(mix, voice), fading.first,
                           fading.count);
}

// A seamless part may sound a little before its group starts, which a fade in must not let through.
static void apply_group_envelope(mixer *mix, const slot *group) {
    const block_span fading = bell_slot_fading_span(mix, group, bell_slot_span(mix, group));
    apply_envelope(mix, group, fading);
    if (group->motion.fade_in.frames_left)
        memset(mix->gains, 0, fading.first * sizeof *mix->gains);
}

// The low-pass and the HRTF must get the gain first, or their history would be at the wrong level when it
// began to move.
float bell_slot_apply_gain(mixer *mix, const slot *voice, float *samples, block_span fading) {
    const bool groups_are_steady = !voice->parent || voice->parent->group.is_steady;
    const float group_gain = voice->parent && groups_are_steady ? voice->parent->group.gain : 1;
    if (groups_are_steady && bell_slot_gain_is_steady(voice, bell_slot_next_tick(mix, voice))) {
        const float gain = bell_slot_steady_gain(voice) * group_gain;
        if (!voice->pan.uses_binaural && !bell_muffle_is_active(&voice->low_pass))
            return gain;
        bell_gains_fill(mix->gains, gain);
    } else {
        bell_gains_fill(mix->gains, group_gain);
        apply_envelope(mix, voice, fading);
        for (const slot *group = voice->parent; !groups_are_steady && group && !group->group.input;
             group = group->parent)
            apply_group_envelope(mix, group);
    }
    bell_gains_scale(mix, samples, voice->pan.input_count);
    return 1;
}

block_gain bell_groups_gain(mixer *mix, const slot *group) {
    bell_gains_fill(mix->gains, 1);
    for (; group; group = group->parent)
        apply_group_envelope(mix, group);
    return (block_gain){mix->gains[0], mix->gains[BELL_BLOCK_FRAMES - 1]};
}

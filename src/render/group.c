// Runs the clocks of groups, and mixes those that are submixes.
#include "render/group.h"

#include "render/slot_gain.h"

#include <math.h>
#include <string.h>

// A group's clock begins this long before its start, so that a seamless part can ring in.
#define LEAD_IN_FRAMES (2 * BELL_BLOCK_FRAMES)

void bell_group_start(const mixer *mix, slot *voice, uint64_t tick) {
    voice->group = (slot_group){
        .clock = {mix->frame - tick, BELL_UNIT_STEP, (uint32_t)voice->motion.position, .is_stopped = true},
        .first_tick = tick};
    voice->motion.keeps_time |= voice->play.state == PLAYHEAD_CHASING;
    voice->play.state = PLAYHEAD_HELD;
}

// Sets the clock so that it shows the group's first tick as the group starts. A root starts on a whole frame,
// as any voice does. Returns false if it is too soon.
static bool line_up(const mixer *mix, slot *voice) {
    slot_group *group = &voice->group;
    const uint64_t start = voice->anchor_tick != BELL_NEVER ? voice->anchor_tick : voice->motion.start_frame;
    const double ticks =
        (double)(int64_t)(start - bell_slot_now(mix, voice)) - voice->clock->fraction * 0x1p-32;
    const double exact = ticks / bell_clock_rate(voice->clock);
    const double ahead = voice->parent ? fmax(exact, -LEAD_IN_FRAMES) : ceil(fmax(exact, 0));
    if (ahead >= LEAD_IN_FRAMES || (group->waits_for_streams && !voice->motion.keeps_time))
        return false;
    const int64_t offset =
        (uint32_t)voice->motion.position - (int64_t)(ahead * (double)(int64_t)group->clock.step);
    group->clock.fraction = (uint32_t)offset;
    group->clock.lag =
        mix->frame - group->first_tick - (uint64_t)((offset - (uint32_t)offset) / (int64_t)BELL_UNIT_STEP);
    if (ahead <= BELL_BLOCK_FRAMES - 1) {
        voice->play.state = PLAYHEAD_MOVING;
        voice->anchor_tick = BELL_NEVER;
    }
    return true;
}

void bell_group_await_stream(const mixer *mix, const slot *voice) {
    if (voice->parent && voice->root->play.state != PLAYHEAD_MOVING &&
        !bell_playhead_is_primed(&voice->play, mix->config.smooth_frames))
        voice->root->group.waits_for_streams = true;
}

static bool is_steady(const mixer *mix, const slot *voice) {
    return bell_slot_gain_is_steady(voice, bell_slot_next_tick(mix, voice));
}

static void set_clock(const mixer *mix, slot *voice) {
    mix_clock *clock = &voice->group.clock;
    const bool was_stopped = clock->is_stopped;
    bool runs = (!voice->clock->is_stopped || (!voice->parent && bell_routes_hurry(mix, &voice->pan))) &&
                (!voice->motion.paused || voice->unpaused.frames_left);
    voice->speed_has_changed |= voice->clock->has_changed;
    bell_slot_update_speed(voice);
    bell_clock_set(clock, voice->play.how.step, was_stopped);
    if (runs && voice->play.state != PLAYHEAD_MOVING)
        runs = line_up(mix, voice);
    clock->is_stopped = !runs;
    clock->has_changed |= runs == was_stopped || voice->root->clock->has_changed;
}

void bell_group_begin_block(mixer *mix, slot *voice) {
    slot_group *group = &voice->group;
    if (group->next_frame == mix->frame + BELL_BLOCK_FRAMES)
        return;
    group->next_frame = mix->frame + BELL_BLOCK_FRAMES;
    const slot_group *above = voice->parent ? &voice->parent->group : NULL;
    if (above)
        bell_group_begin_block(mix, voice->parent);
    group->next_to_mix = mix->first_group;
    mix->first_group = voice;
    set_clock(mix, voice);

    const struct {
        const slot *submix;
        float gain, pan;
    } before = {group->submix, group->gain, group->pan};
    group->submix = group->input ? voice : above ? above->submix : NULL;
    group->is_steady = group->input || (is_steady(mix, voice) && (!above || above->is_steady));
    group->gain = group->input ? 1 : bell_slot_steady_gain(voice) * (above ? above->gain : 1);
    group->pan = voice->root->motion.values[MOTION_PAN].target;
    group->clock.has_changed |= !group->is_steady || group->gain != before.gain || group->pan != before.pan ||
                                group->submix != before.submix ||
                                voice->root->motion.values[MOTION_PAN].frames_left;
    mix->has_new_clocks |= group->clock.has_changed;
}

// Moves what its parts have added to where the slot will look for its source's samples.
static void take_input(mixer *mix, slot *voice) {
    group_input *input = voice->group.input;
    const size_t byte_count = sizeof(float) * BELL_BLOCK_FRAMES * voice->play.clip.channel_count;
    if (bell_binaural_is_sounding(&input->ears))
        input->is_fed |= bell_binaural_finish(&mix->kernels, mix->head, &input->ears, input->samples);
    voice->group.has_sound = input->is_fed;
    if (input->is_fed) {
        memcpy(mix->voice_samples, input->samples, byte_count);
        memset(input->samples, 0, byte_count);
    }
    input->is_fed = false;
}

// Whether a block would change nothing in it.
static bool is_at_rest(const mixer *mix, const slot *voice) {
    return !voice->group.input && voice->group.is_at_rest && is_steady(mix, voice) && !voice->motion.paused &&
           !voice->speed_has_changed && !voice->motion.values[MOTION_PAN].frames_left &&
           !bell_routes_frames_left(&voice->pan);
}

void bell_groups_end_block(mixer *mix) {
    for (slot *voice = mix->first_group; voice; voice = voice->group.next_to_mix) {
        slot_group *group = &voice->group;
        group->has_sound = false;
        if (group->input && !group->clock.is_stopped)
            take_input(mix, voice);
        if (!is_at_rest(mix, voice)) {
            if (!group->input)
                bell_slot_expect_tails(mix, voice);
            bell_slot_mix(mix, voice);
        }
        group->is_at_rest = voice->play.state == PLAYHEAD_MOVING;
        group->waits_for_streams = false;
        bell_clock_end_block(&group->clock);
        const uint64_t tick = group->next_frame - group->clock.lag - WIRE_GROUP_FIRST_TICK;
        if (voice->play.state == PLAYHEAD_MOVING)
            voice->play.current.position = tick << 32 | group->clock.fraction;
    }
    mix->first_group = NULL;
}

// Applies commands to a slot.
#include "render/slot.h"

#include "base/assert.h"
#include "base/inline.h"
#include "base/maths.h"
#include "render/feed.h"
#include "render/group.h"

_Static_assert(sizeof(slot) <= WIRE_SLOT_BYTES && sizeof(panner_annex) <= WIRE_ANNEX_BYTES,
               "a slot must fit its share of a page");

static float pan_of(const slot *voice) {
    return bell_ramp_at(&voice->root->motion.values[MOTION_PAN], 0);
}

// The parts of a placement that come before the panner.
static inline void set_low_pass_and_doppler(const mixer *mix, slot *voice, const wire_placement *placement) {
    const uint32_t frame_count = placement->glide_blocks * BELL_BLOCK_FRAMES;
    if (placement->cutoff_hz > 0 || bell_muffle_is_active(&voice->low_pass))
        bell_muffle_aim(&voice->low_pass, placement->cutoff_hz / (float)mix->config.rate, frame_count);
    if (placement->doppler_rate != voice->doppler_rate.target) {
        bell_ramp_to(&voice->doppler_rate, placement->doppler_rate, frame_count);
        voice->speed_has_changed = true;
    }
}

// A voice that has yet to sound has nothing to fade from, and keeps its attack.
static uint32_t fade_if_started(const mixer *mix, const slot *voice, uint32_t fade_frames) {
    return voice->motion.start_frame < bell_slot_now(mix, voice) ? fade_frames : 0;
}

// A voice that starts late loses none of its time limit, and none of a stop's fade.
static void start_late(voice_motion *motion, uint64_t due_frame, uint64_t frame) {
    if (due_frame <= frame && motion->stop_frame < due_frame) {
        motion->stop_frame += frame - due_frame;
        return;
    }
    if (motion->stop_frame == BELL_NEVER)
        return;
    bell_motion_wait(motion, due_frame, frame);
    motion->stop_frame = bell_max64(motion->stop_frame, frame);
}

static void start(mixer *mix, slot *voice, const wire_start *command) {
    BELL_ASSERT(command->channel_count && command->channel_count <= BELL_MAX_CHANNELS);
    BELL_ASSERT(mix->resources[command->bus_resource] &&
                (mix->resources[command->source_resource] || !command->frame_count));
    slot *parent = voice->parent = command->group_slot ? bell_slot_at(mix, command->group_slot - 1U) : NULL;
    voice->root = parent ? parent->root : voice;
    voice->depth = parent ? parent->depth + 1 : 0;
    voice->bus = parent ? NULL : mix->resources[command->bus_resource];
    voice->clock = parent ? &parent->group.clock : &voice->bus->clock;
    const uint64_t now = bell_slot_now(mix, voice);
    const bool is_group = command->source_kind == WIRE_SOURCE_GROUP;
    const bool comes_back = command->motion_frame != BELL_NEVER;
    voice_motion *motion = &voice->motion;
    *motion = command->motion;
    voice->base_speed = (double)command->clip_rate / mix->config.rate;
    if (comes_back)
        bell_motion_advance(motion, command->motion_frame, now, voice->base_speed,
                            is_group ? MOTION_ENDLESS : command->frame_count);
    else
        start_late(motion, command->due_frame, now);

    voice->play.clip = (clip_reader){.resource = mix->resources[command->source_resource],
                                     .frame_count = command->frame_count,
                                     .kind = command->source_kind,
                                     .format = command->sample_format,
                                     .channel_count = command->channel_count};
    if (command->source_kind == WIRE_SOURCE_WINDOWS)
        bell_feed_find_head(mix, &voice->play.clip);
    bell_playhead_start(&voice->play, motion->position, motion->loop,
                        comes_back && motion->start_frame < now);
    voice->play.keeps_time = motion->keeps_time;
    voice->resampler = command->resampler;
    voice->speed_has_changed = true;
    voice->is_seamless = command->is_seamless;
    voice->anchor_tick = command->is_seamless ? bell_max64(bell_max64(motion->start_frame, now),
                                                           comes_back ? command->motion_frame : 0)
                                              : BELL_NEVER;
    voice->starts_cold = command->starts_cold;
    voice->ends_cold = command->ends_cold;
    voice->loop_end_tick = BELL_NEVER;
    voice->smoothing_bits = 0;
    voice->is_ringing = false;
    voice->tail_blocks = voice->drain_blocks = 0;
    voice->chain = NULL;
    voice->taps = NULL;
    voice->unpaused = bell_ramp_still(!motion->paused);
    voice->doppler_rate = bell_ramp_still(1);
    voice->present = bell_ramp_still(0);
    bell_ramp_to(&voice->present, 1, fade_if_started(mix, voice, command->fade_frames));
    bell_muffle_clear(&voice->low_pass);
    set_low_pass_and_doppler(mix, voice, &command->placement);
    voice->swept_pan = pan_of(voice);
    bell_panner_start(mix, &voice->pan, (speaker_layout){command->channel_count, command->speaker_mask},
                      mix->resources[command->bus_resource], &command->placement, voice->swept_pan);
    if (is_group)
        bell_group_start(mix, voice,
                         command->group_tick +
                             (uint32_t)((motion->position >> 32) - (command->motion.position >> 32)));
}

void bell_slot_set_bus(mixer *mix, slot *voice, mix_bus *bus) {
    const uint64_t before = bell_slot_now(mix, voice);
    voice->bus = bus;
    voice->clock = bus ? &bus->clock : &mix->plain_clock;
    voice->speed_has_changed = true;
    bell_motion_change_clock(&voice->motion, before, bell_slot_now(mix, voice));
    if (voice->anchor_tick != BELL_NEVER)
        voice->anchor_tick += bell_slot_now(mix, voice) - before;
    if (voice->loop_end_tick != BELL_NEVER)
        voice->loop_end_tick = bell_max64(voice->loop_end_tick, before) - before + bell_slot_now(mix, voice);
}

static void set_routes(mixer *mix, slot *voice, const wire_route *command) {
    mix_bus *bus = mix->resources[command->own_bus_resource];
    if (bus && bus != voice->bus && !voice->parent)
        bell_slot_set_bus(mix, voice, bus);
    bell_routes_set(mix, &voice->pan, command);
}

// Control gives a smoothing as many ticks as take its usual time.
static bool is_smoothing(const mixer *mix, const slot *voice, uint32_t tick_count) {
    const uint32_t smooth_frames = mix->config.smooth_frames;
    return tick_count <= bell_max32(smooth_frames, bell_clock_ticks(voice->root->clock, smooth_frames) + 1);
}

static void note_smoothing(slot *voice, uint32_t bit, bool is_on) {
    voice->smoothing_bits = (uint8_t)(is_on ? voice->smoothing_bits | bit : voice->smoothing_bits & ~bit);
}

void bell_slot_finish_smoothing(mixer *mix, slot *voice) {
    for (motion_value value = 0; voice->smoothing_bits && value < MOTION_VALUE_COUNT; value++)
        if (voice->smoothing_bits >> value & 1)
            voice->motion.values[value].frames_left = 0;
    if (voice->smoothing_bits & 1 << MOTION_PAN)
        bell_panner_sweep(mix, &voice->pan, pan_of(voice), true);
    if (voice->smoothing_bits & SMOOTHING_PAUSE) {
        voice->unpaused.frames_left = voice->motion.clock_frames = 0;
        voice->shortcut.has_flags = false;
    }
    voice->smoothing_bits = 0;
    voice->low_pass.depth.frames_left = voice->low_pass.octaves.frames_left = 0;
    bell_panner_arrive(&voice->pan);
    bell_routes_finish_smoothing(&voice->pan, mix->config.smooth_frames);
}

static void set_value(mixer *mix, slot *voice, const wire_set *command) {
    BELL_ASSERT(command->value < MOTION_VALUE_COUNT);
    ramp *value = &voice->motion.values[command->value];
    bell_change_apply(&command->change, value);
    note_smoothing(voice, 1U << command->value, command->is_smoothing);
    voice->speed_has_changed |= command->value == MOTION_RATE || command->value == MOTION_DETUNE;
    if (command->value == MOTION_PAN && command->change.jumps)
        bell_panner_sweep(mix, &voice->pan, pan_of(voice), true);
}

// A playhead that has yet to move stays silent through a pause, so a resume must find the fade already over.
static void set_paused(const mixer *mix, slot *voice, const wire_pause *command) {
    const bool is_silent =
        voice->play.state >= PLAYHEAD_HELD && !voice->play.fading_count && !voice->is_ringing;
    bell_motion_set_paused(&voice->motion, command->is_on);
    bell_ramp_to(&voice->unpaused, (float)!command->is_on,
                 command->is_on && is_silent ? 0 : fade_if_started(mix, voice, command->fade_frames));
    voice->motion.clock_frames = command->stops_clock ? voice->unpaused.frames_left : CLOCK_RUNS;
    note_smoothing(voice, SMOOTHING_PAUSE,
                   command->stops_clock && is_smoothing(mix, voice, command->fade_frames));
}

static void seek(const mixer *mix, slot *voice, const wire_seek *command) {
    playhead *play = &voice->play;
    const bool jumps = voice->root->clock->is_stopped && is_smoothing(mix, voice, command->fade_frames);
    bell_playhead_seek(play, (uint64_t)command->frame << 32,
                       jumps ? 0 : fade_if_started(mix, voice, command->fade_frames));
    const uint64_t due_frame = bell_max64(command->due_frame, voice->motion.start_frame);
    const uint64_t now = bell_slot_now(mix, voice);
    if (due_frame >= now)
        return;
    bell_slot_update_speed(voice);
    bell_clip_reader_skip(&play->clip, &play->current,
                          bell_min64(now - due_frame, LONGEST_STRIDE) * bell_slot_step_of_tick(voice));
}

// Whether the source will cut in past its start, and relies on one of the voice's fades to hide that.
static bool is_entering_mid_sound(const slot *voice) {
    const bool is_faded_out =
        bell_ramp_at(&voice->present, 0) == 0 || bell_ramp_at(&voice->motion.fade_in, 0) == 0 ||
        bell_ramp_at(&voice->motion.values[MOTION_GAIN], 0) < 1e-6f ||
        (voice->play.state == PLAYHEAD_MOVING && bell_ramp_at(&voice->unpaused, 0) == 0);
    return voice->play.state == PLAYHEAD_CHASING || (is_faded_out && voice->play.current.position);
}

static void insert(mixer *mix, slot *voice, const wire_insert *command) {
    effect_chain *chain = mix->resources[command->chain_resource];
    // A chain that arrives with the voice may still hold the sound of its last time in a slot.
    if (chain && chain != voice->chain && voice->play.state >= PLAYHEAD_HELD && !voice->is_ringing)
        bell_chain_reset(mix, chain);
    if (chain != voice->chain)
        voice->chain_input = bell_ramp_still(!is_entering_mid_sound(voice));
    if (chain && command->chain_channel_count != voice->pan.input_count)
        bell_panner_set_input(mix, &voice->pan, command->chain_channel_count, pan_of(voice));
    voice->chain = chain;
    voice->taps = mix->resources[command->taps_resource];
    if (!bell_slot_is_group(voice))
        return;
    voice->group.is_over = command->is_over;
    if ((voice->group.input = mix->resources[command->input_resource]))
        voice->group.input->takes_placed = command->takes_placed;
}

// Moving is by far the commonest change, and the shortcut glides with the panner.
static void place(mixer *mix, slot *voice, const wire_placement *placement) {
    const bool only_moves = placement->spread == voice->pan.placement.spread &&
                            (placement->cutoff_hz > 0) == voice->shortcut.is_muffled &&
                            placement->doppler_rate == voice->pan.placement.doppler_rate;
    if (!only_moves || !voice->shortcut.block_count)
        bell_slot_leave_shortcut(voice);
    if (!voice->shortcut.block_count || voice->shortcut.is_muffled)
        set_low_pass_and_doppler(mix, voice, placement);
    bell_panner_place(mix, &voice->pan, placement, pan_of(voice));
}

// Any command but a placement.
RARE static void change(mixer *mix, slot *voice, const wire_command *command) {
    const wire_switch *toggle = (const wire_switch *)command;
    bell_slot_leave_shortcut(voice);
    switch (command->operation) {
    case WIRE_START:
        start(mix, voice, (const wire_start *)command);
        break;
    case WIRE_SET:
        set_value(mix, voice, (const wire_set *)command);
        break;
    case WIRE_ROUTE:
        set_routes(mix, voice, (const wire_route *)command);
        break;
    case WIRE_SEND:
        bell_routes_set_sends(mix, &voice->pan, (const wire_send *)command);
        break;
    case WIRE_LOOP:
        bell_playhead_set_loop(&voice->play, ((const wire_loop *)command)->loop,
                               fade_if_started(mix, voice, mix->config.smooth_frames));
        voice->loop_end_tick = ((const wire_loop *)command)->end_tick;
        break;
    case WIRE_SEEK:
        seek(mix, voice, (const wire_seek *)command);
        break;
    case WIRE_RESAMPLE:
        voice->resampler = ((const wire_resample *)command)->resampler;
        voice->speed_has_changed = true;
        break;
    case WIRE_PAUSE:
        set_paused(mix, voice, (const wire_pause *)command);
        break;
    case WIRE_WITHDRAW:
        bell_ramp_to(&voice->present, (float)!toggle->is_on,
                     fade_if_started(mix, voice, toggle->fade_frames));
        break;
    case WIRE_STOP: {
        const wire_stop *stop = (const wire_stop *)command;
        bell_motion_stop(&voice->motion, bell_slot_now(mix, voice), stop->frame, stop->fade_frames,
                         stop->curve);
        voice->motion.stop_timing = (uint8_t)stop->timing;
        break;
    }
    default:
        BELL_ASSERT(command->operation == WIRE_INSERT);
        insert(mix, voice, (const wire_insert *)command);
        break;
    }
    voice->shortcut.has_flags = false;
}

void bell_slot_apply(mixer *mix, slot *voice, const wire_command *command) {
    if (command->operation == WIRE_PLACE)
        place(mix, voice, &((const wire_place *)command)->placement);
    else if (command->operation == WIRE_PLACE_SENDS)
        bell_routes_place_sends(&voice->pan, &((const wire_place *)command)->placement);
    else
        change(mix, voice, command);
}

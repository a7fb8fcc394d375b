// Mixes one block of one slot, with everything that a voice can do.
#include "render/slot.h"

#include "base/inline.h"
#include "base/maths.h"
#include "render/envelope.h"
#include "render/slot_gain.h"

#include <math.h>
#include <string.h>

static bool is_shut(const ramp *gate) {
    return gate->target == 0 && !gate->frames_left;
}

static uint64_t step_at(const slot *voice, double clock_rate) {
    const uint32_t middle = BELL_BLOCK_FRAMES / 2;
    const double speed = voice->base_speed * bell_ramp_at(&voice->doppler_rate, middle) * clock_rate;
    return bell_motion_step(&voice->motion, speed, bell_clock_ticks(voice->clock, middle));
}

uint64_t bell_slot_step_of_tick(const slot *voice) {
    return step_at(voice, 1);
}

void bell_slot_update_speed(slot *voice) {
    if (!voice->speed_has_changed)
        return;
    voice->play.how = bell_resampling_for(voice->resampler, step_at(voice, bell_clock_rate(voice->clock)));
    voice->play.clip.ring_frames =
        voice->is_seamless && !voice->ends_cold ? (uint16_t)voice->play.how.reach : 0;
    voice->speed_has_changed = voice->doppler_rate.frames_left ||
                               voice->motion.values[MOTION_RATE].frames_left ||
                               voice->motion.values[MOTION_DETUNE].frames_left;
}

// A seamless slot seldom starts on a whole frame of output, so its position takes up the difference. If it
// starts its clip at a level, it begins early enough for the resampler to ring before the first frame.
static void line_up(const mixer *mix, slot *voice) {
    playhead *play = &voice->play;
    const uint64_t now = bell_slot_now(mix, voice), step = bell_slot_step_of_tick(voice);
    const double ticks = (double)(int64_t)(voice->anchor_tick - now) - voice->clock->fraction * 0x1p-32;
    const double ahead = ticks * (double)(int64_t)step, frame_step = (double)(int64_t)play->how.step;
    ramp *fade_in = &voice->motion.fade_in;
    const bool is_faded_in =
        !fade_in->frames_left || bell_ramp_at(fade_in, 0) > fade_in->slope * (float)ticks;
    const bool rings = play->current.position < step && is_faded_in && ticks > 0 && !voice->starts_cold;
    const uint32_t first = rings ? 0 : bell_slot_frames_until(mix, voice, voice->anchor_tick);
    if (rings ? ahead >= BELL_BLOCK_FRAMES * frame_step + play->how.reach * 0x1p32
              : first == BELL_BLOCK_FRAMES)
        return;
    if (rings && fade_in->frames_left && voice->motion.stop_frame > now)
        fade_in->frames_left += (uint32_t)(voice->anchor_tick - now);
    if (rings)
        voice->motion.start_frame = now;
    play->current.overhang = (int64_t)(rings ? -ahead : fmax(first * frame_step - ahead, 0));
    bell_clip_reader_skip(&play->clip, &play->current, 0);
    voice->anchor_tick = BELL_NEVER;
}

// Brings the clip's channels to the number that the effects and the panner take.
static void convert_channels(mixer *mix, float *samples, speaker_layout clip, uint32_t output_count) {
    const uint32_t input_count = clip.channel_count;
    float matrix[BELL_MATRIX_SIZE];
    bell_matrix_direct(matrix, clip, output_count);
    memcpy(mix->spare_samples, samples, sizeof(float) * BELL_BLOCK_FRAMES * input_count);
    memset(samples, 0, sizeof(float) * BELL_BLOCK_FRAMES * output_count);
    for (uint32_t input = 0; input < input_count; input++)
        for (uint32_t output = 0; output < output_count; output++)
            if (matrix[input * output_count + output] != 0)
                mix->kernels.mix.add(samples + output * BELL_BLOCK_FRAMES,
                                     mix->spare_samples + input * BELL_BLOCK_FRAMES,
                                     matrix[input * output_count + output], 0);
}

static void silence(const slot *voice, float *samples) {
    memset(samples, 0, sizeof(float) * BELL_BLOCK_FRAMES * voice->pan.input_count);
}

// The voice's own fades come after its effects. Without this fade before them, an effect that delays would
// play the click of a pause or a late start once the voice's fade had passed.
static void ease_chain_input(mixer *mix, slot *voice, float *samples, uint32_t first) {
    ramp *gate = &voice->chain_input;
    const uint32_t smooth_frames = mix->config.smooth_frames;
    const double frames_left = voice->unpaused.frames_left / bell_clock_rate(voice->clock);
    const bool is_stopping = voice->motion.paused && frames_left <= smooth_frames + BELL_BLOCK_FRAMES;
    if (is_stopping)
        bell_ramp_to(gate, 0, (uint32_t)frames_left);
    else if (gate->target == 0 && voice->play.state != PLAYHEAD_HELD)
        bell_ramp_to(gate, 1, smooth_frames);
    else if (gate->target == 1 && !gate->frames_left)
        return;
    bell_gains_fill(mix->gains, 1);
    bell_gains_apply_ramp(mix->gains + first, BELL_BLOCK_FRAMES - first, gate);
    bell_gains_scale(mix, samples, voice->pan.input_count);
    bell_ramp_advance(gate, BELL_BLOCK_FRAMES - first);
}

// The source and the effects. Returns whether `samples` holds any sound.
static bool produce(mixer *mix, slot *voice, float *samples, block_span span) {
    bool has_sound = bell_slot_is_group(voice) ? voice->group.has_sound
                                               : bell_playhead_read(mix, &voice->play, samples, span.first,
                                                                    span.count, voice->motion.paused);
    if (has_sound && voice->pan.input_count != voice->play.clip.channel_count)
        convert_channels(mix, samples,
                         (speaker_layout){voice->play.clip.channel_count, voice->pan.speaker_mask},
                         voice->pan.input_count);
    if (has_sound && voice->taps)
        bell_taps_listen(mix, voice->taps, false, samples, bell_panner_input(&voice->pan), 1);
    voice->is_ringing = false;
    if (voice->chain && span.count) {
        if (!has_sound)
            silence(voice, samples);
        ease_chain_input(mix, voice, samples, span.first);
        has_sound = voice->is_ringing = bell_chain_process(mix, voice->chain, samples, !has_sound);
    }
    return has_sound;
}

static void advance_ramps(const mixer *mix, slot *voice, block_span fading) {
    const mix_clock *clock = voice->clock;
    const uint64_t now = bell_slot_now(mix, voice);
    const uint32_t tick_count = bell_clock_ticks(clock, BELL_BLOCK_FRAMES);
    const uint32_t frame_count = voice->motion.clock_frames == CLOCK_RUNS
                                     ? tick_count
                                     : (uint32_t)bell_motion_run_clock(&voice->motion, now, now + tick_count);
    if (voice->play.state == PLAYHEAD_HELD)
        bell_motion_wait(&voice->motion, now, now + frame_count);
    const uint32_t waiting = bell_min32(bell_slot_lead_in(mix, voice), frame_count);
    for (int i = 0; i < MOTION_VALUE_COUNT; i++)
        bell_ramp_advance(&voice->motion.values[i], frame_count - (i == MOTION_GAIN ? waiting : 0));
    bell_ramp_advance(&voice->motion.fade_in, bell_clock_ticks(clock, fading.first + fading.count) -
                                                  bell_clock_ticks(clock, fading.first));
    bell_ramp_advance(&voice->unpaused, tick_count);
    bell_ramp_advance(&voice->present, BELL_BLOCK_FRAMES);
    bell_ramp_advance(&voice->doppler_rate, BELL_BLOCK_FRAMES);
}

static bool is_buffering(const mixer *mix, const slot *voice, uint64_t frame) {
    if (voice->play.state == PLAYHEAD_MOVING)
        return false;
    return voice->motion.start_frame < frame || voice->speed_has_changed ||
           !bell_playhead_is_primed(&voice->play, mix->config.smooth_frames);
}

static uint32_t stop_flag(const slot *voice) {
    return voice->motion.stop_frame != BELL_NEVER ? WIRE_SLOT_STOPS : 0;
}

static uint32_t flags_at(const mixer *mix, const slot *voice, uint64_t frame) {
    const bool is_silenced = is_shut(&voice->present) || is_shut(&voice->unpaused);
    const bool is_over =
        bell_slot_is_group(voice) ? voice->group.is_over : bell_playhead_is_over(&voice->play);
    const bool has_ended = bell_motion_stop_end(&voice->motion) <= frame || (is_over && !voice->is_ringing);
    return (has_ended && !voice->tail_blocks ? WIRE_SLOT_ENDED : 0) |
           (is_silenced && !voice->tail_blocks ? WIRE_SLOT_SILENCED : 0) |
           (is_buffering(mix, voice, frame) ? WIRE_SLOT_BUFFERING : 0) |
           (voice->motion.paused && bell_routes_frames_left(&voice->pan) ? WIRE_SLOT_REROUTING : 0) |
           stop_flag(voice);
}

uint32_t bell_slot_work_out_flags(const mixer *mix, const slot *voice) {
    return flags_at(mix, voice, bell_slot_now(mix, voice));
}

// A plain copy reads no frames but those that it plays.
static uint32_t reach_of(const playhead *play) {
    return play->how.step == BELL_UNIT_STEP && !(uint32_t)play->current.position ? 0 : play->how.reach;
}

// How many blocks can be read straight from the clip before an edge of it or of the loop, or a change of
// scale, comes into reach. A position that goes backward lies past every edge.
static uint64_t blocks_before_edge(const playhead *play) {
    const uint32_t frame = (uint32_t)(play->current.position >> 32), reach = reach_of(play);
    const bool is_looping = frame < play->current.loop.end;
    const uint64_t low = is_looping && play->current.has_looped ? play->current.loop.start : 0;
    uint64_t high = is_looping ? play->current.loop.end : play->clip.frame_count;
    if (frame < low + reach || frame >= high)
        return 0;
    if (play->clip.format == SAMPLES_INT16) {
        const uint32_t overread = reach && reach < BELL_CUBIC_OVERREAD ? BELL_CUBIC_OVERREAD - reach : 0;
        high = bell_min64(high, play->clip.frame_count - bell_min32(play->clip.frame_count, overread));
        high = bell_min64(high, bell_samples_scale_end(bell_clip_reader_view(&play->clip), frame - reach));
    }
    if ((uint64_t)frame + reach + 1 >= high)
        return 0;
    return (((high - reach - 1) << 32) - play->current.position) / (play->how.step * BELL_BLOCK_FRAMES);
}

// Whether the groups above a part leave it as they did in this block. Their clocks say when that changes.
static bool is_left_alone(const slot *voice) {
    const slot_group *group = &voice->parent->group;
    const ramp *pan = &voice->root->motion.values[MOTION_PAN];
    return group->is_steady && !group->submix && !pan->frames_left && pan->target == voice->swept_pan;
}

static void open_shortcut(slot *voice, uint64_t next_frame) {
    const playhead *play = &voice->play;
    const bool is_muffled = bell_muffle_is_active(&voice->low_pass);
    const bool is_plain = play->clip.kind == WIRE_SOURCE_SAMPLES &&
                          voice->pan.input_count == play->clip.channel_count && !voice->chain &&
                          !voice->taps && !(is_muffled && voice->low_pass.depth.target == 0);
    const bool is_moving = play->state == PLAYHEAD_MOVING && !play->current.level.frames_left &&
                           !play->fading_count && !play->current.overhang && !voice->motion.paused &&
                           voice->present.target == 1;
    const bool is_routing =
        voice->root->clock->step != BELL_UNIT_STEP && bell_routes_frames_left(&voice->pan);
    if (!is_plain || !is_moving || is_routing || !bell_slot_gain_is_steady(voice, next_frame) ||
        voice->speed_has_changed || voice->motion.values[MOTION_PAN].frames_left ||
        voice->pan.uses_matrix == voice->pan.uses_binaural || voice->loop_end_tick < next_frame ||
        (voice->parent && !is_left_alone(voice)))
        return;
    const uint64_t ticks_left = bell_min64(voice->motion.stop_frame, voice->loop_end_tick) - next_frame;
    const uint64_t step = voice->clock->step;
    const uint64_t before_stop = step == BELL_UNIT_STEP ? ticks_left / BELL_BLOCK_FRAMES
                                                        : ticks_left / ((step * BELL_BLOCK_FRAMES >> 32) + 1);
    slot_shortcut *shortcut = &voice->shortcut;
    shortcut->block_count =
        (uint32_t)bell_min64(bell_min64(blocks_before_edge(play), before_stop), UINT32_MAX);
    shortcut->gain = bell_slot_steady_gain(voice) * (voice->parent ? voice->parent->group.gain : 1);
    if (!shortcut->block_count)
        return;
    const sample_view view = bell_clip_reader_view(&play->clip);
    shortcut->samples = bell_samples_at(view, 0, 0);
    shortcut->frame_count = view.frame_count;
    shortcut->gain *= bell_samples_scale(view, (uint32_t)(play->current.position >> 32));
    shortcut->format = play->clip.format;
    shortcut->channel_count = play->clip.channel_count;
    shortcut->is_muffled = is_muffled;
    shortcut->bus = bell_routes_settle(&voice->pan);
    shortcut->position = play->current.position;
    shortcut->how = play->how;
    shortcut->how.reach = reach_of(play);
    shortcut->is_taken = true;
}

static uint32_t tail_blocks_of(const mixer *mix, const slot *voice) {
    return voice->pan.uses_binaural ? bell_binaural_tail_blocks(mix->head)
                                    : bell_muffle_is_active(&voice->low_pass);
}

void bell_slot_expect_tails(const mixer *mix, slot *voice) {
    if (!is_shut(&voice->present) && bell_slot_span(mix, voice).count)
        voice->tail_blocks = tail_blocks_of(mix, voice) + 1;
}

FLATTENED bool bell_slot_begin_by_shortcut(const mixer *mix, slot *voice) {
    playhead *play = &voice->play;
    const voice_motion *motion = &voice->motion;
    if (play->state != PLAYHEAD_HELD || play->clip.kind != WIRE_SOURCE_SAMPLES || motion->paused ||
        motion->start_frame > bell_slot_now(mix, voice) ||
        motion->stop_frame <= bell_slot_next_tick(mix, voice) || voice->clock->is_stopped ||
        voice->anchor_tick != BELL_NEVER || bell_muffle_is_active(&voice->low_pass))
        return false;
    bell_slot_update_speed(voice);
    bell_playhead_start_moving(play);
    open_shortcut(voice, bell_slot_now(mix, voice));
    if (!voice->shortcut.block_count)
        return false;
    voice->is_ringing = false;
    voice->drain_blocks = (uint8_t)(voice->tail_blocks = tail_blocks_of(mix, voice));
    voice->shortcut.report_flags = (uint8_t)stop_flag(voice);
    voice->shortcut.has_flags = true;
    return true;
}

// A crossfade between buses runs on the voice's clock, unless it is only there to smooth a change.
static uint32_t crossfade_frames(const mixer *mix, const slot *voice) {
    const bool is_clocked = bell_routes_frames_left(&voice->pan) > mix->config.smooth_frames;
    const uint32_t tick_count = bell_clock_ticks(voice->root->clock, BELL_BLOCK_FRAMES);
    return is_clocked ? bell_min32(voice->root->motion.clock_frames, tick_count) : BELL_BLOCK_FRAMES;
}

// A part has the pan of its root.
static void follow_pan(mixer *mix, slot *voice) {
    const slot *root = voice->root;
    const ramp *pan = &root->motion.values[MOTION_PAN];
    if (!pan->frames_left && (!voice->parent || pan->target == voice->swept_pan))
        return;
    voice->swept_pan = bell_ramp_at(pan, bell_clock_ticks(root->clock, BELL_BLOCK_FRAMES));
    bell_panner_sweep(mix, &voice->pan, voice->swept_pan, !pan->frames_left);
}

static void run_low_pass(mixer *mix, slot *voice, float *samples) {
    if (!bell_muffle_is_active(&voice->low_pass))
        return;
    if (!samples) {
        bell_muffle_skip(&voice->low_pass);
        return;
    }
    bell_muffle_queue(&mix->muffles, &voice->low_pass, samples, voice->pan.input_count);
    bell_muffle_run(&mix->kernels, &mix->muffles);
}

// A part whose group has just become a submix still has sound in its own low-pass and HRTF delay.
static void drain(mixer *mix, slot *voice) {
    float *samples = voice->drain_blocks ? mix->voice_samples : NULL;
    if (samples)
        silence(voice, samples);
    voice->drain_blocks -= voice->drain_blocks > 0;
    run_low_pass(mix, voice, samples);
    bell_routes_mix(mix, &voice->pan, samples, 1, crossfade_frames(mix, voice));
}

// The part's own sends leave the submix behind, and so take the gains from there up with them.
static void feed_submix(mixer *mix, slot *voice, float *samples, float gain) {
    const slot *submix = voice->parent->group.submix;
    group_input *input = submix->group.input;
    if (samples && !input->takes_placed)
        bell_group_input_add(mix, input, submix->play.clip.channel_count, samples, &voice->pan, gain);
    if (!input->takes_placed && !voice->pan.send_count) {
        drain(mix, voice);
        return;
    }
    voice->drain_blocks = 0;
    run_low_pass(mix, voice, samples);
    const block_gain outer =
        samples && voice->pan.send_count ? bell_groups_gain(mix, submix) : (block_gain){0, 0};
    bell_routes_mix_within(mix, &voice->pan, samples, gain, crossfade_frames(mix, voice), input, outer);
}

static void mix_block(mixer *mix, slot *voice) {
    bell_slot_update_speed(voice);
    if (voice->anchor_tick != BELL_NEVER && !voice->motion.paused && !bell_slot_is_group(voice))
        line_up(mix, voice);
    if (voice->loop_end_tick < bell_slot_next_tick(mix, voice)) {
        bell_playhead_set_loop(&voice->play, (loop_span){0}, mix->config.smooth_frames);
        voice->loop_end_tick = BELL_NEVER;
    }
    follow_pan(mix, voice);

    float *samples = mix->voice_samples, gain = 1;
    const block_span span = bell_slot_span(mix, voice);
    bool has_sound = span.first < BELL_BLOCK_FRAMES && produce(mix, voice, samples, span);
    const block_span fading = bell_slot_fading_span(mix, voice, span);
    if (has_sound) {
        gain = bell_slot_apply_gain(mix, voice, samples, fading);
        if (voice->taps)
            bell_taps_listen(mix, voice->taps, true, samples, bell_panner_input(&voice->pan), gain);
        if (!is_shut(&voice->present))
            voice->tail_blocks = tail_blocks_of(mix, voice);
        else
            voice->tail_blocks -= voice->tail_blocks > 0;
    } else if (voice->tail_blocks) {
        voice->tail_blocks--;
        silence(voice, samples);
        has_sound = true;
    }
    if (voice->parent && voice->parent->group.submix) {
        feed_submix(mix, voice, has_sound ? samples : NULL, gain);
    } else {
        voice->drain_blocks = (uint8_t)voice->tail_blocks;
        run_low_pass(mix, voice, has_sound ? samples : NULL);
        bell_routes_mix(mix, &voice->pan, has_sound ? samples : NULL, gain, crossfade_frames(mix, voice));
    }

    advance_ramps(mix, voice, fading);
    voice->shortcut.report_flags = (uint8_t)flags_at(mix, voice, bell_slot_next_tick(mix, voice));
    voice->shortcut.has_flags = true;
}

// Mixes a block as if its clock ran, and takes that time off its plans.
static void coast(mixer *mix, slot *voice) {
    const mix_clock *stopped = voice->clock;
    mix_clock running = *stopped;
    running.is_stopped = false;
    voice->clock = &running;
    mix_block(mix, voice);
    bell_motion_change_clock(&voice->motion, bell_slot_next_tick(mix, voice), bell_slot_now(mix, voice));
    voice->clock = stopped;
}

// While only its groups wait, a part's glides go on, as those of a paused voice do.
static void stand_still(mixer *mix, slot *voice) {
    if (voice->chain)
        bell_chain_stand_still(mix, voice->chain);
    if (voice->root->clock->is_stopped) {
        bell_slot_finish_smoothing(mix, voice);
        // It may have come from another bus, and will go on in mid-sound.
        if (voice->bus && voice->play.state == PLAYHEAD_MOVING)
            voice->bus->was_sounding = true;
        return;
    }
    follow_pan(mix, voice);
    run_low_pass(mix, voice, NULL);
    bell_routes_mix(mix, &voice->pan, NULL, 1, crossfade_frames(mix, voice));
}

void bell_slot_mix(mixer *mix, slot *voice) {
    bell_slot_leave_shortcut(voice);
    const bool is_leaving = voice->root->clock->is_stopped && bell_routes_hurry(mix, &voice->pan);
    if (!voice->clock->is_stopped) {
        mix_block(mix, voice);
        open_shortcut(voice, bell_slot_next_tick(mix, voice));
    } else if (is_leaving && !voice->parent) {
        coast(mix, voice);
    } else {
        stand_still(mix, voice);
    }
}

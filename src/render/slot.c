// Mixes one block of one slot, with everything that a voice can do.
#include "render/slot.h"

#include "base/maths.h"
#include "render/envelope.h"

#include <string.h>

// The frames of this block in which the playhead moves.
typedef struct block_span {
    uint32_t first, count;
} block_span;

static bool is_shut(const ramp *gate) {
    return gate->target == 0 && !gate->frames_left;
}

static uint32_t frames_until(const mixer *mix, const slot *voice, uint64_t tick) {
    const uint64_t now = bell_slot_now(mix, voice);
    return tick > now ? bell_clock_frames(voice->clock, tick - now) : 0;
}

// What its clock will show at the start of the next block.
static uint64_t next_tick(const mixer *mix, const slot *voice) {
    return bell_slot_now(mix, voice) + bell_clock_ticks(voice->clock, BELL_BLOCK_FRAMES);
}

static block_span span_of(const mixer *mix, const slot *voice) {
    const uint32_t first = frames_until(mix, voice, voice->motion.start_frame);
    uint32_t end = frames_until(mix, voice, bell_motion_stop_end(&voice->motion));
    if (voice->motion.paused)
        end = bell_min32(end, bell_clock_frames(voice->clock, voice->unpaused.frames_left));
    return (block_span){first, end > first ? end - first : 0};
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
    voice->play.clip.ring_frames = voice->is_seamless ? (uint16_t)voice->play.how.reach : 0;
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
    const bool rings = play->current.position < step && is_faded_in && ticks > 0;
    const uint32_t first = rings ? 0 : frames_until(mix, voice, voice->anchor_tick);
    if (rings ? ahead >= BELL_BLOCK_FRAMES * frame_step + play->how.reach * 0x1p32
              : first == BELL_BLOCK_FRAMES)
        return;
    if (rings && fade_in->frames_left && voice->motion.stop_frame > now)
        fade_in->frames_left += (uint32_t)(voice->anchor_tick - now);
    if (rings)
        voice->motion.start_frame = now;
    play->current.overhang = (int64_t)(first * frame_step - ahead);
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
    bool has_sound =
        bell_playhead_read(mix, &voice->play, samples, span.first, span.count, voice->motion.paused);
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

static bool gain_is_steady(const slot *voice, uint64_t until_frame) {
    const voice_motion *motion = &voice->motion;
    return motion->stop_frame >= until_frame &&
           !(motion->values[MOTION_GAIN].frames_left | motion->fade_in.frames_left |
             voice->unpaused.frames_left | voice->present.frames_left);
}

static float steady_gain(const slot *voice) {
    return voice->motion.values[MOTION_GAIN].target * voice->unpaused.target * voice->present.target;
}

// Multiplies the mixer's gains by a slot's own over this block.
static void apply_envelope(mixer *mix, const slot *voice, block_span fading) {
    const voice_motion *motion = &voice->motion;
    bell_gains_apply_clocked_ramp(mix->gains, voice->clock, &motion->values[MOTION_GAIN]);
    bell_gains_apply_clocked_ramp(mix->gains, voice->clock, &voice->unpaused);
    bell_gains_apply_ramp(mix->gains, BELL_BLOCK_FRAMES, &voice->present);
    bell_gains_apply_fades(mix->gains, motion, voice->clock, bell_slot_now(mix, voice), fading.first,
                           fading.count);
}

// Applies the gain, or returns it for the panner to fold into its own at no cost. The low-pass and the HRTF
// must get it first, or their history would be at the wrong level when the gain began to move.
static float apply_gain(mixer *mix, slot *voice, float *samples, block_span fading) {
    if (gain_is_steady(voice, next_tick(mix, voice))) {
        if (!voice->pan.uses_binaural && !bell_muffle_is_active(&voice->low_pass))
            return steady_gain(voice);
        bell_gains_fill(mix->gains, steady_gain(voice));
    } else {
        bell_gains_fill(mix->gains, 1);
        apply_envelope(mix, voice, fading);
    }
    bell_gains_scale(mix, samples, voice->pan.input_count);
    return 1;
}

// The part of a span in which the fade in runs: not while the feed is awaited, nor once a stop has begun.
static block_span fading_span(const mixer *mix, const slot *voice, block_span span) {
    const uint32_t end =
        voice->play.state == PLAYHEAD_HELD ? 0 : frames_until(mix, voice, voice->motion.stop_frame);
    return (block_span){span.first, end > span.first ? bell_min32(span.count, end - span.first) : 0};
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
    for (int i = 0; i < MOTION_VALUE_COUNT; i++)
        bell_ramp_advance(&voice->motion.values[i], frame_count);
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
    const bool has_ended = bell_motion_stop_end(&voice->motion) <= frame ||
                           (bell_playhead_is_over(&voice->play) && !voice->is_ringing);
    return (has_ended && !voice->tail_blocks ? WIRE_SLOT_ENDED : 0) |
           (is_silenced && !voice->tail_blocks ? WIRE_SLOT_SILENCED : 0) |
           (is_buffering(mix, voice, frame) ? WIRE_SLOT_BUFFERING : 0) |
           (voice->motion.paused && bell_routes_frames_left(&voice->pan) ? WIRE_SLOT_REROUTING : 0) |
           stop_flag(voice);
}

void bell_slot_update_flags(const mixer *mix, slot *voice) {
    voice->shortcut.report_flags = flags_at(mix, voice, bell_slot_now(mix, voice));
}

// A plain copy reads no frames but those that it plays.
static uint32_t reach_of(const playhead *play) {
    return play->how.step == BELL_UNIT_STEP && !(uint32_t)play->current.position ? 0 : play->how.reach;
}

// How many blocks can be read straight from the clip before an edge of it, or of the loop, comes into reach.
// A position that goes backward lies past every edge.
static uint64_t blocks_before_edge(const playhead *play) {
    const uint32_t frame = (uint32_t)(play->current.position >> 32), reach = reach_of(play);
    const bool is_looping = frame < play->current.loop.end;
    const uint64_t low = is_looping && play->current.has_looped ? play->current.loop.start : 0;
    const uint64_t high = is_looping ? play->current.loop.end : play->clip.frame_count;
    if (frame < low + reach || (uint64_t)frame + reach + 1 >= high)
        return 0;
    return (((high - reach - 1) << 32) - play->current.position) / (play->how.step * BELL_BLOCK_FRAMES);
}

static void open_shortcut(const mixer *mix, slot *voice, uint64_t next_frame) {
    const playhead *play = &voice->play;
    const bool is_plain = play->clip.kind == WIRE_SOURCE_SAMPLES && play->clip.channel_count == 1 &&
                          voice->pan.input_count == 1 && mix->config.channel_count == 2 && !voice->chain &&
                          !voice->taps && !bell_muffle_is_active(&voice->low_pass);
    const bool is_moving = play->state == PLAYHEAD_MOVING && !play->current.level.frames_left &&
                           !play->fading_count && !play->current.overhang && !voice->motion.paused &&
                           voice->present.target == 1;
    const bool is_routing = voice->clock->step != BELL_UNIT_STEP && bell_routes_frames_left(&voice->pan);
    if (!is_plain || !is_moving || is_routing || !gain_is_steady(voice, next_frame) ||
        voice->speed_has_changed || voice->motion.values[MOTION_PAN].frames_left ||
        voice->pan.uses_matrix == voice->pan.uses_binaural)
        return;
    const uint64_t ticks_left = voice->motion.stop_frame - next_frame, step = voice->clock->step;
    const uint64_t before_stop = step == BELL_UNIT_STEP ? ticks_left / BELL_BLOCK_FRAMES
                                                        : ticks_left / ((step * BELL_BLOCK_FRAMES >> 32) + 1);
    slot_shortcut *shortcut = &voice->shortcut;
    shortcut->block_count =
        (uint32_t)bell_min64(bell_min64(blocks_before_edge(play), before_stop), UINT32_MAX);
    shortcut->gain = steady_gain(voice);
    shortcut->samples = play->clip.resource;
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

bool bell_slot_begin_by_shortcut(const mixer *mix, slot *voice) {
    playhead *play = &voice->play;
    const voice_motion *motion = &voice->motion;
    if (play->state != PLAYHEAD_HELD || play->clip.kind != WIRE_SOURCE_SAMPLES || motion->paused ||
        motion->start_frame > bell_slot_now(mix, voice) || motion->stop_frame <= next_tick(mix, voice) ||
        voice->clock->is_stopped || voice->anchor_tick != BELL_NEVER)
        return false;
    bell_slot_update_speed(voice);
    bell_playhead_start_moving(play);
    open_shortcut(mix, voice, bell_slot_now(mix, voice));
    if (!voice->shortcut.block_count)
        return false;
    voice->is_ringing = false;
    voice->tail_blocks = tail_blocks_of(mix, voice);
    voice->shortcut.report_flags = stop_flag(voice);
    return true;
}

// A crossfade between buses runs on the voice's clock, unless it is only there to smooth a change.
static uint32_t crossfade_frames(const mixer *mix, const slot *voice) {
    const bool is_clocked = bell_routes_frames_left(&voice->pan) > mix->config.smooth_frames;
    const uint32_t tick_count = bell_clock_ticks(voice->clock, BELL_BLOCK_FRAMES);
    return is_clocked ? bell_min32(voice->motion.clock_frames, tick_count) : BELL_BLOCK_FRAMES;
}

static void mix_block(mixer *mix, slot *voice) {
    bell_slot_update_speed(voice);
    if (voice->anchor_tick != BELL_NEVER && !voice->motion.paused)
        line_up(mix, voice);
    if (voice->motion.values[MOTION_PAN].frames_left)
        bell_panner_sweep(mix, &voice->pan,
                          bell_ramp_at(&voice->motion.values[MOTION_PAN],
                                       bell_clock_ticks(voice->clock, BELL_BLOCK_FRAMES)),
                          false);

    float *samples = mix->voice_samples, gain = 1;
    const block_span span = span_of(mix, voice);
    bool has_sound = span.first < BELL_BLOCK_FRAMES && produce(mix, voice, samples, span);
    const block_span fading = fading_span(mix, voice, span);
    if (has_sound) {
        gain = apply_gain(mix, voice, samples, fading);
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
    if (bell_muffle_is_active(&voice->low_pass)) {
        if (has_sound)
            bell_muffle_process(&voice->low_pass, samples, voice->pan.input_count);
        else
            bell_muffle_skip(&voice->low_pass);
    }
    bell_routes_mix(mix, &voice->pan, has_sound ? samples : NULL, gain, crossfade_frames(mix, voice));

    advance_ramps(mix, voice, fading);
    voice->shortcut.report_flags = flags_at(mix, voice, next_tick(mix, voice));
}

// Mixes a block as if its clock ran, and takes that time off its plans.
static void coast(mixer *mix, slot *voice) {
    const mix_clock *stopped = voice->clock;
    mix_clock running = *stopped;
    running.is_stopped = false;
    voice->clock = &running;
    mix_block(mix, voice);
    bell_motion_change_clock(&voice->motion, next_tick(mix, voice), bell_slot_now(mix, voice));
    voice->clock = stopped;
    voice->coast_blocks--;
}

void bell_slot_mix(mixer *mix, slot *voice) {
    bell_slot_leave_shortcut(voice);
    if (!voice->clock->is_stopped) {
        voice->coast_blocks = 0;
        mix_block(mix, voice);
        open_shortcut(mix, voice, next_tick(mix, voice));
    } else if (voice->coast_blocks) {
        coast(mix, voice);
    } else if (voice->chain) {
        bell_chain_stand_still(mix, voice->chain);
    }
}

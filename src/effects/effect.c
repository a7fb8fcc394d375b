// One running effect. With x the input, F the type's DSP and D a delay that matches its latency,
//
//     out += level * (wet * F(wake * feed * x) + dry * D(feed * x) - feed * x)
//
// So fading `feed` to 0 restores the input and leaves the tail ringing, while fading `level` to 0 removes the
// tail too.
#include "effects/effect.h"

#include "base/error.h"
#include "base/memory.h"
#include "dsp/delay_line.h"
#include "effects/descriptor.h"

// No real signal is 180 dB over full scale, and anything under it can be mixed without overflow.
#define ABSURD_LEVEL 1e9f

// Enough for any filter to ring out.
#define USUAL_TAIL_SECONDS 2.0

// A tail that is scaled by less than this is dropped.
#define LEAST_TAIL_SCALE 1e-6f

// The places of an effect's ramps. Its own come first, and then one for each parameter that glides.
enum {
    ABSENT, // Rests at 0, and stands for any parameter that the type lacks.
    ENGAGED,
    REVEALED,
    RESUMED,    // Eases the input in after a bypass, or the emptied state would see a step.
    AWAKE,      // The same after a time with no wet signal.
    TAIL_SCALE, // F(x) is run as scale * F(x / scale), so a change scales only what F holds.
    FIRST_PARAMETER,
    WET = FIRST_PARAMETER,
    DRY,
    BYPASS,
    MAX_RAMPS = FIRST_PARAMETER + MAX_EFFECT_PARAMETERS,
};

struct effect_state {
    bell_effect_type type;
    uint32_t rate, channel_count;
    uint32_t dsp_offset, ramp_count;
    uint32_t moving_frames; // Until the last ramp is over.
    bell_bool has_moved, is_ringing, dry_is_ringing;
    uint8_t ramp_places[MAX_PARAMETER_IDS];
    ramp ramps[MAX_RAMPS];
    delay_line dry;
};

// A gain for each frame of a block.
typedef struct block_gains {
    float feed[BELL_BLOCK_FRAMES], level[BELL_BLOCK_FRAMES];
} block_gains;

static const effect_descriptor *type_of(const effect_state *effect) {
    return bell_effect_descriptor(effect->type);
}

static void *dsp_state(effect_state *effect) {
    return (char *)effect + effect->dsp_offset;
}

static uint32_t latency_of(const effect_design *design) {
    const effect_descriptor *type = bell_effect_descriptor(design->options->type);
    return type->latency ? type->latency(design) : 0;
}

static size_t dsp_offset(const effect_design *design) {
    return bell_align(sizeof(effect_state) +
                      bell_delay_line_bytes(latency_of(design), design->channel_count));
}

bell_result bell_effect_measure(const effect_design *design, size_t *byte_count, bell_error *error) {
    const effect_descriptor *type = bell_effect_descriptor(design->options->type);
    if (type->check_design)
        BELL_TRY(type->check_design(design, error));
    *byte_count = dsp_offset(design) + bell_align(type->measure ? type->measure(design) : type->state_bytes);
    return BELL_OK;
}

uint32_t bell_effect_tail_frames(const effect_design *design) {
    const effect_descriptor *type = bell_effect_descriptor(design->options->type);
    return type->tail ? type->tail(design) : bell_frames_in(USUAL_TAIL_SECONDS, design->rate);
}

static void start_ramps(effect_state *effect, const bell_effect_options *options) {
    for (effect->ramp_count = ENGAGED; effect->ramp_count < FIRST_PARAMETER; effect->ramp_count++)
        effect->ramps[effect->ramp_count] = bell_ramp_still(1);
    EACH_PARAMETER (row, type_of(effect)) {
        if (!row->glides)
            continue;
        effect->ramp_places[row->id] = (uint8_t)effect->ramp_count;
        effect->ramps[effect->ramp_count++] = bell_ramp_still((float)bell_option_get(&row->field, options));
    }
}

bell_result bell_effect_build(effect_state *effect, const effect_design *design, bell_error *error) {
    *effect = (effect_state){
        .type = design->options->type,
        .rate = design->rate,
        .channel_count = design->channel_count,
        .dsp_offset = (uint32_t)dsp_offset(design),
        .has_moved = true,
        .dry = {.frame_count = latency_of(design), .channel_count = design->channel_count},
    };
    start_ramps(effect, design->options);
    const effect_descriptor *type = type_of(effect);
    if (type->build && !type->build(dsp_state(effect), design))
        return BELL_FAIL_MEMORY(error, "an effect");
    return BELL_OK;
}

static bool rests_at(const effect_state *effect, int index, float value) {
    return effect->ramps[index].frames_left == 0 && effect->ramps[index].target == value;
}

static void move(effect_state *effect, int index, float target, uint32_t frame_count) {
    bell_ramp_to(&effect->ramps[index], target, frame_count);
    effect->moving_frames = bell_max32(effect->moving_frames, effect->ramps[index].frames_left);
    effect->has_moved = true;
}

static void ease_in(effect_state *effect, int index, uint32_t frame_count) {
    effect->ramps[index] = bell_ramp_still(0);
    move(effect, index, 1, bell_min32(frame_count, bell_frames_in(BELL_SMOOTH, effect->rate)));
}

static void reset_wet(effect_state *effect) {
    const effect_descriptor *type = type_of(effect);
    if (!effect->is_ringing)
        return;
    if (type->reset)
        type->reset(dsp_state(effect));
    effect->ramps[TAIL_SCALE] = bell_ramp_still(1);
    effect->is_ringing = false;
}

void bell_effect_reset(effect_state *effect) {
    reset_wet(effect);
    bell_delay_line_reset(&effect->dry);
    effect->dry_is_ringing = false;
}

void bell_effect_ramp(effect_state *effect, bell_parameter parameter, float target, uint32_t frame_count) {
    const int place = (uint32_t)parameter < MAX_PARAMETER_IDS ? effect->ramp_places[parameter] : ABSENT;
    if (place == WET && rests_at(effect, WET, 0) && target != 0)
        ease_in(effect, AWAKE, frame_count);
    if (place == BYPASS && rests_at(effect, BYPASS, 1) && target != 1)
        ease_in(effect, RESUMED, frame_count);
    if (place != ABSENT)
        move(effect, place, target, frame_count);
}

void bell_effect_engage(effect_state *effect, bool is_in, uint32_t frame_count) {
    if (is_in && type_of(effect)->fades_output && rests_at(effect, ENGAGED, 0))
        ease_in(effect, AWAKE, frame_count / 2);
    move(effect, ENGAGED, is_in, frame_count);
}

void bell_effect_reveal(effect_state *effect, bool is_heard, uint32_t frame_count) {
    move(effect, REVEALED, is_heard, frame_count);
}

void bell_effect_scale_tail(effect_state *effect, float ratio, uint32_t frame_count) {
    const float scale = bell_minf(effect->ramps[TAIL_SCALE].target * ratio, 1 / LEAST_TAIL_SCALE);
    if (effect->is_ringing && type_of(effect)->tail && !type_of(effect)->runs_game_code)
        move(effect, TAIL_SCALE, scale < LEAST_TAIL_SCALE ? 0 : scale, frame_count);
}

bool bell_effect_is_hidden(const effect_state *effect) {
    return rests_at(effect, REVEALED, 0);
}

bool bell_effect_is_ringing(const effect_state *effect) {
    return effect->is_ringing || effect->dry_is_ringing;
}

bool bell_effect_is_spent(const effect_state *effect) {
    return rests_at(effect, ENGAGED, 0) && (type_of(effect)->fades_output || !bell_effect_is_ringing(effect));
}

void bell_effect_skip(effect_state *effect, uint64_t frame_count) {
    if (!effect->moving_frames)
        return;
    for (uint32_t i = ENGAGED; i < effect->ramp_count; i++)
        bell_ramp_advance(&effect->ramps[i], frame_count);
    effect->moving_frames -= (uint32_t)bell_min64(effect->moving_frames, frame_count);
    effect->has_moved = true;
}

void bell_effect_finish_ramps(effect_state *effect, uint32_t frame_count) {
    for (uint32_t i = ENGAGED; i < effect->ramp_count; i++)
        if (effect->ramps[i].frames_left && effect->ramps[i].frames_left <= frame_count)
            move(effect, (int)i, effect->ramps[i].target, 0);
}

bool bell_effect_is_fading(const effect_state *effect) {
    return effect->ramps[ENGAGED].frames_left;
}

// Multiplies `gains` by one of the ramps.
static void scale_by(const effect_state *effect, int index, float *gains) {
    if (rests_at(effect, index, 1))
        return;
    float values[BELL_BLOCK_FRAMES];
    bell_ramp_fill(&effect->ramps[index], values);
    for (int frame = 0; frame < BELL_BLOCK_FRAMES; frame++)
        gains[frame] *= values[frame];
}

static void find_gains(const effect_state *effect, block_gains *gains) {
    const ramp *bypass = &effect->ramps[BYPASS];
    bell_ramp_fill(&(ramp){1 - bypass->target, -bypass->slope, bypass->frames_left}, gains->level);
    bell_ramp_fill(&effect->ramps[RESUMED], gains->feed);
    scale_by(effect, ENGAGED, type_of(effect)->fades_output ? gains->level : gains->feed);
    scale_by(effect, REVEALED, gains->feed);
    scale_by(effect, REVEALED, gains->level);
}

static void multiply(const effect_state *effect, const effect_ports *ports, float *out, const float *in,
                     const float *gains) {
    for (uint32_t start = 0; start < effect->channel_count * BELL_BLOCK_FRAMES; start += BELL_BLOCK_FRAMES)
        ports->kernels->mix.multiply(out + start, in + start, gains);
}

// out += samples * gains
static void accumulate(const effect_state *effect, float *restrict out, const float *restrict samples,
                       const float *restrict gains) {
    for (uint32_t start = 0; start < effect->channel_count * BELL_BLOCK_FRAMES; start += BELL_BLOCK_FRAMES)
        for (size_t frame = 0; frame < BELL_BLOCK_FRAMES; frame++)
            out[start + frame] += samples[start + frame] * gains[frame];
}

// Adds `samples` to the output at the level times one of the ramps.
static void add_part(const effect_state *effect, const effect_ports *ports, const float *samples,
                     const block_gains *gains, int index) {
    if (rests_at(effect, index, 1)) {
        accumulate(effect, ports->out, samples, gains->level);
        return;
    }
    float part[BELL_BLOCK_FRAMES];
    bell_ramp_fill(&effect->ramps[index], part);
    ports->kernels->mix.multiply(part, gains->level, part);
    accumulate(effect, ports->out, samples, part);
}

static bool process_scaled(effect_state *effect, const effect_block *block) {
    float scales[BELL_BLOCK_FRAMES], inverses[BELL_BLOCK_FRAMES];
    bell_ramp_fill(&effect->ramps[TAIL_SCALE], scales);
    for (int frame = 0; frame < BELL_BLOCK_FRAMES; frame++)
        inverses[frame] = 1 / bell_maxf(scales[frame], LEAST_TAIL_SCALE);
    bell_apply_gains(block, inverses);
    const bool holds_sound = type_of(effect)->process(dsp_state(effect), block);
    bell_apply_gains(block, scales);
    return holds_sound;
}

// Turns `samples` into the wet signal. Returns false if that has NaN or an absurd level.
static bool make_wet(effect_state *effect, const effect_ports *ports, float *samples, bool is_silent) {
    const effect_block block = {
        samples,      effect->ramps,         effect->ramp_places, ports,
        effect->rate, effect->channel_count, is_silent,           effect->has_moved || effect->moving_frames};
    const bool holds_sound = rests_at(effect, TAIL_SCALE, 1)
                                 ? type_of(effect)->process(dsp_state(effect), &block)
                                 : process_scaled(effect, &block);
    bool is_valid = true;
    for (uint32_t channel = 0; channel < effect->channel_count; channel++)
        is_valid &= ports->kernels->mix.peak(bell_channel_of(&block, channel)) < ABSURD_LEVEL;
    effect->has_moved = false;
    effect->is_ringing = true;
    if (!is_valid || (is_silent && !holds_sound))
        reset_wet(effect);
    return is_valid;
}

static effect_outcome run(effect_state *effect, const effect_ports *ports, bool is_silent) {
    _Alignas(BELL_ALIGNMENT) float fed[BELL_MAX_CHANNELS * BELL_BLOCK_FRAMES];
    _Alignas(BELL_ALIGNMENT) float wet[BELL_MAX_CHANNELS * BELL_BLOCK_FRAMES];
    float part[BELL_BLOCK_FRAMES];
    block_gains gains;
    find_gains(effect, &gains);
    multiply(effect, ports, fed, ports->in, gains.feed);
    for (int frame = 0; frame < BELL_BLOCK_FRAMES; frame++)
        part[frame] = -gains.level[frame];
    accumulate(effect, ports->out, fed, part);

    bool is_valid = true;
    if (!rests_at(effect, WET, 0)) {
        bell_ramp_fill(&effect->ramps[AWAKE], part);
        multiply(effect, ports, wet, fed, part);
        is_valid = make_wet(effect, ports, wet, is_silent);
        if (is_valid)
            add_part(effect, ports, wet, &gains, WET);
    }
    effect->dry_is_ringing = bell_delay_line_process(&effect->dry, fed, is_silent);
    if (!rests_at(effect, DRY, 0))
        add_part(effect, ports, fed, &gains, DRY);
    return is_valid ? EFFECT_RAN : EFFECT_FAULTED;
}

effect_outcome bell_effect_process(effect_state *effect, const effect_ports *ports) {
    const bool is_off = rests_at(effect, BYPASS, 1) || bell_effect_is_spent(effect);
    const bool has_no_wet = rests_at(effect, WET, 0);
    const bool is_wire = has_no_wet && rests_at(effect, DRY, 1) && !effect->dry.frame_count;
    if (is_off)
        bell_effect_reset(effect);
    else if (has_no_wet || rests_at(effect, TAIL_SCALE, 0))
        reset_wet(effect);
    const bool is_silent = ports->is_silent || rests_at(effect, ENGAGED, 0);
    const bool is_idle = is_off || is_wire || (is_silent && !bell_effect_is_ringing(effect));
    const effect_outcome outcome = is_idle ? EFFECT_IDLE : run(effect, ports, is_silent);
    bell_effect_skip(effect, BELL_BLOCK_FRAMES);
    return outcome;
}

static float at_block_end(const effect_state *effect, int index) {
    return bell_ramp_at(&effect->ramps[index], BELL_BLOCK_FRAMES);
}

bool bell_effect_always_listens(const effect_state *effect) {
    return type_of(effect)->always_listens;
}

float bell_effect_ducking(effect_state *effect, const effect_ports *ports, bool resumes) {
    if (!type_of(effect)->ducking)
        return 1;
    const effect_block block = {
        .ramps = effect->ramps, .ramp_places = effect->ramp_places, .ports = ports, .rate = effect->rate};
    const float gain =
        at_block_end(effect, WET) * type_of(effect)->ducking(dsp_state(effect), &block, resumes) +
        at_block_end(effect, DRY);
    const float level =
        (1 - at_block_end(effect, BYPASS)) * at_block_end(effect, ENGAGED) * at_block_end(effect, REVEALED);
    return 1 + level * (gain - 1);
}

void bell_effect_archive(archive *store, effect_state *effect) {
    bell_archive_enter(store, "parameters");
    EACH_PARAMETER (row, type_of(effect))
        if (row->glides)
            bell_archive_ramp(store, row->field.name, &effect->ramps[effect->ramp_places[row->id]],
                              (float)row->field.low, (float)row->field.high);
    bell_archive_leave(store);
    bell_archive_ramp(store, "engaged", &effect->ramps[ENGAGED], 0, 1);
    bell_archive_ramp(store, "revealed", &effect->ramps[REVEALED], 0, 1);
    bell_archive_ramp(store, "resumed", &effect->ramps[RESUMED], 0, 1);
    bell_archive_ramp(store, "awake", &effect->ramps[AWAKE], 0, 1);
    BELL_ARCHIVE_COUNT(store, "moving_frames", effect->moving_frames, BELL_BRIEF_FRAMES);
    BELL_ARCHIVE_COUNT(store, "has_moved", effect->has_moved, true);
    if (!bell_archive_has_sound(store))
        return;
    bell_archive_ramp(store, "tail_scale", &effect->ramps[TAIL_SCALE], 0, 1 / LEAST_TAIL_SCALE);
    BELL_ARCHIVE_COUNT(store, "is_ringing", effect->is_ringing, true);
    BELL_ARCHIVE_COUNT(store, "dry_is_ringing", effect->dry_is_ringing, true);
    bell_delay_line_archive(store, "dry_delay", &effect->dry);
    bell_archive_enter(store, "dsp");
    if (type_of(effect)->archive)
        type_of(effect)->archive(store, dsp_state(effect));
    bell_archive_leave(store);
}

// The compressor and the duck: a peak detector, a curve, and a gain that moves evenly in dB. The compressor's
// curve has a quadratic knee. The duck's is a step to its depth, which is held for a time.
#include "dsp/delay_line.h"
#include "effects/descriptor.h"

// The gain is worked out this often, with straight lines between.
enum {
    STEP_FRAMES = 16
};

// Long enough to bridge the half waves of all but the deepest bass, so that the gain does not ripple.
#define LEAST_HOLD_SECONDS 0.006

// What turns a level into a gain.
typedef struct follower {
    // The level is the peak of this span of time and the one before.
    float peak, last_peak;
    uint32_t span_frames, frames_in_span;
    uint32_t held_frames; // For which a duck will still stay down.
    bool is_duck;
    float reduction_db;
    float gain; // At the start of the next step, or 0 before the first.
} follower;

typedef struct compressor {
    follower own;
    follower for_routes; // Ducks the voices that go round its bus, also while nothing passes through it.
    delay_line audio;
} compressor;

static uint32_t latency(const effect_design *design) {
    return bell_frames_in(design->options->lookahead_seconds, design->rate);
}

static size_t measure(const effect_design *design) {
    return sizeof(compressor) + bell_delay_line_bytes(latency(design), design->channel_count);
}

static bool build(void *state, const effect_design *design) {
    compressor *self = state;
    self->own.span_frames = bell_max32(latency(design), bell_frames_in(LEAST_HOLD_SECONDS, design->rate));
    self->for_routes = self->own;
    self->audio = (delay_line){.frame_count = latency(design), .channel_count = design->channel_count};
    return true;
}

static bool build_duck(void *state, const effect_design *design) {
    compressor *self = state;
    self->own = self->for_routes =
        (follower){.span_frames = bell_frames_in(LEAST_HOLD_SECONDS, design->rate), .is_duck = true};
    return true;
}

// How many dB the curve takes off a steady signal.
static float reduction_for(const effect_block *block, uint32_t frame, float level_db) {
    const float over_db = level_db - bell_value_at(block, BELL_PARAMETER_THRESHOLD, frame);
    const float knee_db = bell_value_at(block, BELL_PARAMETER_KNEE, frame);
    if (!(over_db > 0))
        return 0;
    const float counted_db = over_db < knee_db ? over_db * over_db / (2 * knee_db) : over_db - knee_db / 2;
    return bell_minf(counted_db * (1 - 1 / bell_value_at(block, BELL_PARAMETER_RATIO, frame)),
                     bell_value_at(block, BELL_PARAMETER_RANGE, frame));
}

// How many dB the gain is to head for, over the step from `frame`.
static float aim(follower *self, const effect_block *block, uint32_t frame, float peak) {
    const float level_db = (float)bell_db_from_gain(peak);
    if (!self->is_duck)
        return reduction_for(block, frame, level_db);
    if (peak > 0 && level_db > bell_value_at(block, BELL_PARAMETER_THRESHOLD, frame))
        self->held_frames =
            bell_frames_in(bell_maxf(bell_value_at(block, BELL_PARAMETER_HOLD, frame), 0), block->rate);
    else if (self->held_frames)
        self->held_frames -= bell_min32(self->held_frames, STEP_FRAMES);
    else
        return 0;
    return bell_value_at(block, BELL_PARAMETER_DEPTH, frame);
}

static float gain_at(const follower *self, const effect_block *block, uint32_t frame) {
    const float makeup_db =
        self->is_duck ? 0
                      : bell_value_at(block, BELL_PARAMETER_MAKEUP, frame) * reduction_for(block, frame, 0);
    return (float)bell_gain_from_db(makeup_db - self->reduction_db);
}

// The most that the gain may move in a step, where the parameter is the time for 10 dB, or for a duck's
// depth. A duck must also come back from a depth that has since been made smaller, or 0.
static float step_db(const follower *self, const effect_block *block, bell_parameter parameter,
                     uint32_t frame) {
    const float depth_db = bell_value_at(block, BELL_PARAMETER_DEPTH, frame);
    const float span_db = !self->is_duck                  ? 10
                          : self->reduction_db > depth_db ? bell_maxf(self->reduction_db, 10)
                                                          : depth_db;
    return span_db * STEP_FRAMES /
           bell_maxf(bell_value_at(block, parameter, frame) * (float)block->rate, 0.01f);
}

static bool is_keyed(const effect_block *block) {
    return block->ports->side_chain_channel_count > 0;
}

static float detect(follower *self, const effect_block *block, uint32_t start) {
    const effect_ports *ports = block->ports;

    const float *source = is_keyed(block) ? ports->side_chain : block->samples;
    const uint32_t channel_count = is_keyed(block) ? ports->side_chain_channel_count : block->channel_count;
    if (self->frames_in_span >= self->span_frames) {
        self->last_peak = self->peak;
        self->peak = 0;
        self->frames_in_span = 0;
    }
    self->frames_in_span += STEP_FRAMES;
    for (uint32_t channel = 0; source && channel < channel_count; channel++)
        for (uint32_t i = 0; i < STEP_FRAMES; i++)
            self->peak = bell_maxf(fabsf(source[channel * BELL_BLOCK_FRAMES + start + i]), self->peak);
    return bell_maxf(self->peak, self->last_peak);
}

// A sound that begins while the side chain is sounding is turned down from its first frame.
static void wake(follower *self, const effect_block *block) {
    float peak = 0;
    for (uint32_t channel = 0; block->ports->side_chain && channel < block->ports->side_chain_channel_count;
         channel++)
        peak = bell_maxf(
            peak, block->ports->kernels->mix.peak(block->ports->side_chain + channel * BELL_BLOCK_FRAMES));
    self->reduction_db = aim(self, block, 0, peak);
    self->gain = gain_at(self, block, 0);
}

// Gives a gain for each frame of the block.
static void follow(follower *self, const effect_block *block, float *gains) {
    if (self->gain == 0)
        wake(self, block);
    for (uint32_t start = 0; start < BELL_BLOCK_FRAMES; start += STEP_FRAMES) {
        const float wanted_db = aim(self, block, start, detect(self, block, start));
        self->reduction_db =
            bell_clampf(wanted_db, self->reduction_db - step_db(self, block, BELL_PARAMETER_RELEASE, start),
                        self->reduction_db + step_db(self, block, BELL_PARAMETER_ATTACK, start));
        const float next = gain_at(self, block, start + STEP_FRAMES);
        for (int i = 0; i < STEP_FRAMES; i++)
            gains[start + i] = self->gain + (next - self->gain) * ((float)i / STEP_FRAMES);
        self->gain = next;
    }
}

static bool process(void *state, const effect_block *block) {
    compressor *self = state;
    float gains[BELL_BLOCK_FRAMES];
    follow(&self->own, block, gains);
    const bool holds_audio = bell_delay_line_process(&self->audio, block->samples, block->is_silent);
    bell_apply_gains(block, gains);
    return holds_audio || (self->own.reduction_db > 0 && !is_keyed(block));
}

// On a bus, `for_routes` has gone on listening while the duck had nothing to turn down.
static bool process_duck(void *state, const effect_block *block) {
    compressor *self = state;
    float gains[BELL_BLOCK_FRAMES];
    if (!is_keyed(block))
        return false;
    if (self->own.gain == 0)
        self->own = self->for_routes;
    follow(&self->own, block, gains);
    bell_apply_gains(block, gains);
    return false;
}

static float ducking(void *state, const effect_block *block, bool resumes) {
    compressor *self = state;
    float gains[BELL_BLOCK_FRAMES];
    if (resumes)
        self->for_routes = self->own;
    const follower *last = &self->for_routes;
    const bool is_at_rest =
        last->is_duck && last->gain == 1 && !last->held_frames && last->peak + last->last_peak == 0;
    if (is_at_rest && !block->ports->side_chain)
        return 1;
    follow(&self->for_routes, block, gains);
    return self->for_routes.gain;
}

static void reset(void *state) {
    compressor *self = state;
    self->own = (follower){.span_frames = self->own.span_frames, .is_duck = self->own.is_duck};
    bell_delay_line_reset(&self->audio);
}

static void archive_follower(archive *store, follower *self) {
    bell_archive_floats(store, "peak", &self->peak, sizeof self->peak);
    bell_archive_floats(store, "last_peak", &self->last_peak, sizeof self->last_peak);
    BELL_ARCHIVE_COUNT(store, "frames_in_span", self->frames_in_span, UINT32_MAX);
    if (self->is_duck)
        BELL_ARCHIVE_COUNT(store, "held_frames", self->held_frames, UINT32_MAX);
    bell_archive_number(store, "reduction_db", &self->reduction_db, -1000, 1000);
    bell_archive_floats(store, "gain", &self->gain, sizeof self->gain);
}

static void archive_state(archive *store, void *state) {
    compressor *self = state;
    archive_follower(store, &self->own);
    bell_archive_enter(store, "for_routes");
    archive_follower(store, &self->for_routes);
    bell_archive_leave(store);
    bell_delay_line_archive(store, "lookahead", &self->audio);
}

static const effect_parameter parameters[] = {
    MIX_PARAMETERS(1, 0),
    {PARAMETER(THRESHOLD, threshold_db, "threshold", FROM(-100, 0), .initial = -24), .glides = true},
    {PARAMETER(KNEE, knee_db, "knee", FROM(0, 40), .initial = 30), .glides = true},
    {PARAMETER(RATIO, ratio, "ratio", FROM(1, 100), .initial = 12), .glides = true},
    {PARAMETER(ATTACK, attack_seconds, "attack", FROM(0, 10), .initial = 0.003), .glides = true},
    {PARAMETER(RELEASE, release_seconds, "release", FROM(0, 10), .initial = 0.25), .glides = true},
    {PARAMETER(MAKEUP, makeup, "makeup", FROM(0, 1), .initial = 0.6), .glides = true},
    {PARAMETER(RANGE, range_db, "range", FROM(0, 200), .initial = 200), .glides = true},
    {PARAMETER(LOOKAHEAD, lookahead_seconds, "lookahead", FROM(0, 0.1), .initial = 0.006)},
    SIDE_CHAIN_PARAMETER,
};

const effect_descriptor bell_compressor_effect = {
    .name = "compressor",
    PARAMETERS(parameters),
    .measure = measure,
    .build = build,
    .process = process,
    .ducking = ducking,
    .reset = reset,
    .archive = BELL_ARCHIVER(archive_state),
    .latency = latency,
};

static const effect_parameter duck_parameters[] = {
    MIX_PARAMETERS(1, 0),
    {PARAMETER(DEPTH, depth_db, "depth", FROM(0, 120), .initial = 12), .glides = true},
    {PARAMETER(THRESHOLD, threshold_db, "threshold", FROM(-100, 0), .initial = -70), .glides = true},
    {PARAMETER(ATTACK, attack_seconds, "attack", FROM(0, 10), .initial = 0.05), .glides = true},
    {PARAMETER(HOLD, hold_seconds, "hold", FROM(0, 60), .initial = 0.2), .glides = true},
    {PARAMETER(RELEASE, release_seconds, "release", FROM(0, 10), .initial = 0.5), .glides = true},
    SIDE_CHAIN_PARAMETER,
};

const effect_descriptor bell_duck_effect = {
    .name = "duck",
    PARAMETERS(duck_parameters),
    .state_bytes = sizeof(compressor),
    .build = build_duck,
    .process = process_duck,
    .ducking = ducking,
    .reset = reset,
    .archive = BELL_ARCHIVER(archive_state),
    .always_listens = true,
};

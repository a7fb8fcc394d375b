// The true-peak limiter.
//
// Each frame's peak, between samples too, sets the highest gain that keeps it under the ceiling. The least
// such gain over a window is averaged over the look-ahead, so the gain slopes down ahead of a peak and is
// level around it.
#include "dsp/delay_line.h"
#include "dsp/oversampler.h"
#include "effects/descriptor.h"

// A true peak is made of the samples around it, so they all need its gain.
enum {
    LEVEL_FRAMES = OVERSAMPLER_LATENCY,
    LEAST_SLOPE_FRAMES = 32
};

// Gains are averaged as whole numbers, so that the running sum never drifts.
#define UNITY 0x40000000U

// A wave's true peak exceeds the nearest of the four oversampled points in a frame by at most 0.14 of their
// second difference.
#define CREST_ALLOWANCE 0.15f

// Close to Nyquist, the samples show one phase of a wave and hide the other. The hidden level is assumed to
// be this many times the visible one. Only sounds such as white noise have anything there.
#define BLIND_ALLOWANCE 1.5f

// For the ripple of the oversampler, and for rounding.
#define HEADROOM 0.999f

// One place in each of two rings: the gains being averaged, and a queue of ever higher limits.
typedef struct ring_entry {
    uint32_t cut; // UNITY less the gain.
    float limit;
    uint32_t limit_frame;
} ring_entry;

// The rings follow it in memory, and then the line that delays the audio.
typedef struct limiter {
    uint64_t cut_sum;
    double gain; // Before averaging.
    oversampler filter;
    uint32_t slope_frames, window_frames;
    uint32_t frame, cut_cursor, cut_count, queue_start, queue_count;
    sample_run inputs[BELL_MAX_CHANNELS];
    float last_points[BELL_MAX_CHANNELS][2];
    float last_blind_peaks[BELL_MAX_CHANNELS];
    ring_entry ring[];
} limiter;

static uint32_t slope_frames(const effect_design *design) {
    return bell_max32(bell_frames_in(design->options->lookahead_seconds, design->rate), LEAST_SLOPE_FRAMES);
}

static uint32_t window_frames(const effect_design *design) {
    return slope_frames(design) + 2 * LEVEL_FRAMES;
}

static uint32_t latency(const effect_design *design) {
    return OVERSAMPLER_LATENCY + slope_frames(design) + LEVEL_FRAMES;
}

static size_t measure(const effect_design *design) {
    return sizeof(limiter) + window_frames(design) * sizeof(ring_entry) + sizeof(delay_line) +
           bell_delay_line_bytes(latency(design), design->channel_count);
}

static delay_line *audio_of(limiter *self) {
    return (delay_line *)(self->ring + self->window_frames);
}

static void reset(void *state) {
    limiter *self = state;
    self->gain = 1;
    self->cut_sum = self->cut_cursor = self->cut_count = self->queue_count = 0;
    memset(self->inputs, 0, sizeof self->inputs);
    memset(self->last_points, 0, sizeof self->last_points);
    memset(self->last_blind_peaks, 0, sizeof self->last_blind_peaks);
    bell_delay_line_reset(audio_of(self));
}

static bool build(void *state, const effect_design *design) {
    limiter *self = state;
    bell_oversampler_init(&self->filter, MAX_OVERSAMPLING);
    self->slope_frames = slope_frames(design);
    self->window_frames = window_frames(design);
    *audio_of(self) = (delay_line){.frame_count = latency(design), .channel_count = design->channel_count};
    reset(self);
    return true;
}

static void raise_to_crests(float *restrict peaks, const float *before, const float *at, const float *after,
                            float hidden) {
    for (int frame = 0; frame < BELL_BLOCK_FRAMES; frame++) {
        const float bend = before[frame] + after[frame] - 2 * at[frame];
        peaks[frame] = bell_maxf(fabsf(at[frame]) + CREST_ALLOWANCE * fabsf(bend) + hidden, peaks[frame]);
    }
}

static float hidden_level(limiter *self, const effect_block *block, uint32_t channel) {
    float band[BELL_BLOCK_FRAMES];
    bell_oversampler_blind_band(block->ports->kernels, &self->filter, &self->inputs[channel], band);
    const float last_peak = self->last_blind_peaks[channel];
    self->last_blind_peaks[channel] = block->ports->kernels->mix.peak(band);
    return BLIND_ALLOWANCE * bell_maxf(last_peak, self->last_blind_peaks[channel]);
}

static void find_peaks(limiter *self, const effect_block *block, uint32_t channel, float *peaks) {
    // Each phase starts one frame early, so that the first points of a block have their neighbours.
    float phases[MAX_OVERSAMPLING][1 + BELL_BLOCK_FRAMES];
    bell_run_append(&self->inputs[channel], bell_channel_of(block, channel));
    const float hidden = hidden_level(self, block, channel);
    for (uint32_t phase = 0; phase < MAX_OVERSAMPLING; phase++)
        bell_oversampler_raise(block->ports->kernels, &self->filter, &self->inputs[channel], phase,
                               phases[phase] + 1);
    for (int i = 0; i < 2; i++) {
        phases[2 + i][0] = self->last_points[channel][i];
        self->last_points[channel][i] = phases[2 + i][BELL_BLOCK_FRAMES];
    }
    const float *points[] = {phases[2],     phases[3],     phases[0] + 1,
                             phases[1] + 1, phases[2] + 1, phases[3] + 1};
    for (int i = 0; i < MAX_OVERSAMPLING; i++)
        raise_to_crests(peaks, points[i], points[i + 1], points[i + 2], hidden);
}

static ring_entry *queued(limiter *self, uint32_t place) {
    const uint32_t index = self->queue_start + place;
    return &self->ring[index < self->window_frames ? index : index - self->window_frames];
}

// The least limit in the window that ends with this one. Only limits that may yet be the least are kept.
static float least_limit(limiter *self, float limit) {
    self->frame++;
    if (self->queue_count && self->frame - queued(self, 0)->limit_frame >= self->window_frames) {
        self->queue_start = (uint32_t)(queued(self, 1) - self->ring);
        self->queue_count--;
    }
    if (limit < 1) {
        while (self->queue_count && queued(self, self->queue_count - 1)->limit >= limit)
            self->queue_count--;
        ring_entry *newest = queued(self, self->queue_count++);
        newest->limit = limit;
        newest->limit_frame = self->frame;
    }
    return self->queue_count ? queued(self, 0)->limit : 1;
}

static float average_gain(limiter *self) {
    uint32_t *cut = &self->ring[self->cut_cursor].cut;
    if (self->cut_count == self->slope_frames)
        self->cut_sum -= *cut;
    else
        self->cut_count++;
    *cut = UNITY - (uint32_t)(self->gain * UNITY);
    self->cut_sum += *cut;
    self->cut_cursor = self->cut_cursor + 1 < self->slope_frames ? self->cut_cursor + 1 : 0;
    return (float)(1 - (double)(int64_t)self->cut_sum / ((double)UNITY * self->slope_frames));
}

static bool process(void *state, const effect_block *block) {
    limiter *self = state;
    float peaks[BELL_BLOCK_FRAMES] = {0}, gains[BELL_BLOCK_FRAMES];
    for (uint32_t channel = 0; channel < block->channel_count; channel++)
        find_peaks(self, block, channel, peaks);
    const float ceiling_db = bell_minf(bell_value_at(block, BELL_PARAMETER_CEILING, 0),
                                       bell_value_at(block, BELL_PARAMETER_CEILING, BELL_BLOCK_FRAMES));
    const float ceiling = HEADROOM * (float)bell_gain_from_db(ceiling_db);
    const double release_frames = (double)bell_value_at(block, BELL_PARAMETER_RELEASE, 0) * block->rate;
    const double recovery = bell_gain_from_db(10 / fmax(release_frames, 1));
    for (int frame = 0; frame < BELL_BLOCK_FRAMES; frame++) {
        const float limit = peaks[frame] > ceiling ? bell_maxf(ceiling / peaks[frame], BELL_EFFECT_QUIET) : 1;
        const double allowed = least_limit(self, limit), recovered = self->gain * recovery;
        self->gain = allowed < recovered ? allowed : recovered;
        gains[frame] = average_gain(self);
    }
    const bool holds_audio = bell_delay_line_process(audio_of(self), block->samples, block->is_silent);
    bell_apply_gains(block, gains);
    return holds_audio || self->cut_sum > 0;
}

// The queue stays within its ring only because each limit in it is newer than the last, and in the window.
static void archive_queue(archive *store, limiter *self) {
    BELL_ARCHIVE_COUNT(store, "frame", self->frame, UINT32_MAX);
    BELL_ARCHIVE_COUNT(store, "queue_count", self->queue_count, self->window_frames);
    uint32_t age = self->window_frames;
    bell_archive_enter(store, "queue");
    for (uint32_t place = 0; place < self->queue_count; place++) {
        ring_entry *entry = queued(self, place);
        bell_archive_number(store, NULL, &entry->limit, 0, 1);
        BELL_ARCHIVE_COUNT(store, NULL, entry->limit_frame, UINT32_MAX);
        bell_archive_require(store, self->frame - entry->limit_frame < age);
        age = self->frame - entry->limit_frame;
    }
    bell_archive_leave(store);
}

static void archive_state(archive *store, void *state) {
    limiter *self = state;
    bell_archive_doubles(store, "gain", &self->gain, sizeof self->gain);
    bell_archive_require(store, self->gain >= 0 && self->gain <= 1);
    BELL_ARCHIVE_COUNT(store, "cut_sum", self->cut_sum, UINT64_MAX);
    BELL_ARCHIVE_COUNT(store, "cut_cursor", self->cut_cursor, self->slope_frames - 1);
    BELL_ARCHIVE_COUNT(store, "cut_count", self->cut_count, self->slope_frames);
    bell_archive_enter(store, "cuts");
    for (uint32_t i = 0; i < self->cut_count; i++)
        BELL_ARCHIVE_COUNT(store, NULL, self->ring[i].cut, UNITY);
    bell_archive_leave(store);
    archive_queue(store, self);
    const uint32_t channel_count = audio_of(self)->channel_count;
    bell_archive_floats(store, "inputs", self->inputs, channel_count * sizeof *self->inputs);
    bell_archive_floats(store, "last_points", self->last_points, sizeof self->last_points);
    bell_archive_floats(store, "last_blind_peaks", self->last_blind_peaks, sizeof self->last_blind_peaks);
    bell_delay_line_archive(store, "lookahead", audio_of(self));
}

static const effect_parameter parameters[] = {
    MIX_PARAMETERS(1, 0),
    {PARAMETER(RELEASE, release_seconds, "release", FROM(0, 10), .initial = 0.1), .glides = true},
    {PARAMETER(CEILING, ceiling_db, "ceiling", FROM(-60, 24), .initial = -1), .glides = true},
    {PARAMETER(LOOKAHEAD, lookahead_seconds, "lookahead", FROM(0, 0.1), .initial = 0.003)},
};

const effect_descriptor bell_limiter_effect = {
    .name = "limiter",
    PARAMETERS(parameters),
    .measure = measure,
    .build = build,
    .process = process,
    .reset = reset,
    .archive = BELL_ARCHIVER(archive_state),
    .latency = latency,
};

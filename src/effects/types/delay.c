// The feedback delay: a line fed by the input and by its own output, read between frames.
#include "effects/descriptor.h"

typedef struct delay {
    uint32_t capacity, channel_count, cursor;
    uint32_t held_frames;  // Older samples count as zero, so a reset need not wipe them.
    uint32_t quiet_frames; // Since anything but zero went in.
    float lines[];         // One channel after another.
} delay;

// The delay tap's position for each frame of a block: between `whole` frames back and one more.
typedef struct read_positions {
    uint32_t whole[BELL_BLOCK_FRAMES];
    float fraction[BELL_BLOCK_FRAMES];
} read_positions;

static uint32_t capacity_for(const effect_design *design) {
    return bell_frames_in(design->options->max_time_seconds, design->rate) + 3;
}

static size_t measure(const effect_design *design) {
    return sizeof(delay) + sizeof(float) * capacity_for(design) * design->channel_count;
}

static bool build(void *state, const effect_design *design) {
    *(delay *)state = (delay){.capacity = capacity_for(design), .channel_count = design->channel_count};
    return true;
}

// A time that is a whole number of frames but for its rounding to float is taken as whole, so that its
// echoes keep their treble.
static double frames_for(const delay *self, double seconds, uint32_t rate) {
    const double frames = seconds * rate, nearest = (uint32_t)(frames + 0.5);
    const double exact = fabs(frames - nearest) < frames * 0x1p-23 ? nearest : frames;
    return exact < 1 ? 1 : (exact > self->capacity - 2 ? self->capacity - 2 : exact);
}

// A glide is computed in double precision, since a float's steps would be heard on a long line.
static void find_positions(const delay *self, const effect_block *block, read_positions *positions) {
    const ramp *time = bell_ramp_of(block, BELL_PARAMETER_TIME);
    double frames = 0;
    for (uint32_t frame = 0; frame < BELL_BLOCK_FRAMES; frame++) {
        if (frame <= time->frames_left)
            frames = frames_for(
                self, fmax(0, time->target - (double)time->slope * (time->frames_left - frame)), block->rate);
        positions->whole[frame] = (uint32_t)frames;
        positions->fraction[frame] = (float)(frames - positions->whole[frame]);
    }
}

static inline float read_back(const delay *at, const float *line, uint32_t distance) {
    if (distance > at->held_frames)
        return 0;
    return line[at->cursor >= distance ? at->cursor - distance : at->cursor + at->capacity - distance];
}

// Returns whether anything but zero went in.
static bool run_line(delay *at, float *line, float *samples, const read_positions *positions,
                     const float *feedback) {
    bool took_sound = false;
    for (int frame = 0; frame < BELL_BLOCK_FRAMES; frame++) {
        const float newer = read_back(at, line, positions->whole[frame]);
        const float older = read_back(at, line, positions->whole[frame] + 1);
        const float echo = newer + (older - newer) * positions->fraction[frame];
        const float sum = samples[frame] + feedback[frame] * echo;
        const bool is_audible = fabsf(sum) >= BELL_EFFECT_QUIET;
        line[at->cursor] = is_audible ? sum : 0;
        took_sound |= is_audible;
        samples[frame] = echo;
        at->cursor = at->cursor + 1 < at->capacity ? at->cursor + 1 : 0;
        at->held_frames++;
    }
    return took_sound;
}

static bool process(void *state, const effect_block *block) {
    delay *self = state, at = *self;
    read_positions positions;
    float feedback[BELL_BLOCK_FRAMES];
    find_positions(self, block, &positions);
    bell_ramp_fill(bell_ramp_of(block, BELL_PARAMETER_FEEDBACK), feedback);
    bool took_sound = false;
    for (uint32_t channel = 0; channel < block->channel_count; channel++) {
        at = *self;
        took_sound |= run_line(&at, self->lines + (size_t)channel * self->capacity,
                               bell_channel_of(block, channel), &positions, feedback);
    }
    self->cursor = at.cursor;
    self->held_frames = bell_min32(at.held_frames, self->capacity);
    self->quiet_frames = took_sound ? 0 : bell_min32(self->quiet_frames + BELL_BLOCK_FRAMES, self->capacity);
    return self->quiet_frames <= positions.whole[BELL_BLOCK_FRAMES - 1];
}

static void reset(void *state) {
    ((delay *)state)->held_frames = 0;
}

static void archive_state(archive *store, void *state) {
    delay *self = state;
    BELL_ARCHIVE_COUNT(store, "cursor", self->cursor, self->capacity - 1);
    BELL_ARCHIVE_COUNT(store, "held_frames", self->held_frames, self->capacity);
    BELL_ARCHIVE_COUNT(store, "quiet_frames", self->quiet_frames, self->capacity);
    const uint32_t newer = bell_min32(self->held_frames, self->cursor), older = self->held_frames - newer;
    bell_archive_enter(store, "lines");
    for (uint32_t channel = 0; channel < self->channel_count; channel++) {
        float *line = self->lines + (size_t)channel * self->capacity;
        bell_archive_floats(store, NULL, line + self->capacity - older, sizeof(float) * older);
        bell_archive_floats(store, NULL, line + self->cursor - newer, sizeof(float) * newer);
    }
    bell_archive_leave(store);
}

// Until the echoes have fallen 200 dB.
static uint32_t tail(const effect_design *design) {
    const double db_per_echo = bell_db_from_gain(fabsf(design->options->feedback));
    const double seconds = design->options->time_seconds * (1 - 200 / db_per_echo);
    return bell_frames_in((float)fmin(seconds, BELL_MAX_TAIL_SECONDS), design->rate);
}

static const effect_parameter parameters[] = {
    MIX_PARAMETERS(0.5, 1),
    {PARAMETER(TIME, time_seconds, "time", FROM(0, 180), .initial = 0.25), .glides = true,
     .limit = BELL_PARAMETER_MAX_TIME},
    {PARAMETER(FEEDBACK, feedback, "feedback", FROM(-0.999, 0.999), .initial = 0.35), .glides = true},
    {PARAMETER(MAX_TIME, max_time_seconds, "max_time", FROM(0, 180), .initial = 1)},
};

const effect_descriptor bell_delay_effect = {
    .name = "delay",
    PARAMETERS(parameters),
    .measure = measure,
    .build = build,
    .process = process,
    .reset = reset,
    .archive = BELL_ARCHIVER(archive_state),
    .tail = tail,
};

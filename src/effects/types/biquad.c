// The eight biquads, as one state-variable filter with trapezoidal integrators.
//
// Its response is that of the Audio EQ Cookbook. Unlike a direct form it stays stable and smooth however
// fast it is swept, because its state means the same under all coefficients.
#include "effects/descriptor.h"

// A moving filter is designed this often, with straight lines between.
enum {
    DESIGN_FRAMES = 16
};

typedef struct filter_shape {
    double warp, damping;    // tan(pi f / rate), and 1 / Q
    double input, band, low; // The output, as a mix of these three.
} filter_shape;

typedef struct integrators {
    double band, low;
} integrators;

typedef struct biquad {
    filter_shape shape;
    integrators channels[BELL_MAX_CHANNELS];
    bell_effect_type type;
    bell_bool has_shape;
} biquad;

static bool build(void *state, const effect_design *design) {
    ((biquad *)state)->type = design->options->type;
    return true;
}

// `root` is the square root of the gain.
static filter_shape cookbook_shape(bell_effect_type type, double warp, double damping, double root) {
    const double shelf = sqrt(2), gain = root * root;
    switch (type) {
    case BELL_EFFECT_LOWPASS:
        return (filter_shape){warp, damping, 0, 0, 1};
    case BELL_EFFECT_HIGHPASS:
        return (filter_shape){warp, damping, 1, -damping, -1};
    case BELL_EFFECT_BANDPASS:
        return (filter_shape){warp, damping, 0, damping, 0};
    case BELL_EFFECT_NOTCH:
        return (filter_shape){warp, damping, 1, -damping, 0};
    case BELL_EFFECT_ALLPASS:
        return (filter_shape){warp, damping, 1, -2 * damping, 0};
    case BELL_EFFECT_PEAKING:
        return (filter_shape){warp, damping / root, 1, damping / root * (gain - 1), 0};
    case BELL_EFFECT_LOWSHELF:
        return (filter_shape){warp / sqrt(root), shelf, 1, shelf * (root - 1), gain - 1};
    default:
        return (filter_shape){warp * sqrt(root), shelf, gain, shelf * (1 - root) * root, 1 - gain};
    }
}

// At the ends of its range a filter tends to a plain gain. The integrators run on just inside the range, so
// that a sweep can leave again smoothly.
static filter_shape shape_at(const biquad *self, const effect_block *block, uint32_t frame) {
    const double turns = (double)bell_value_at(block, BELL_PARAMETER_FREQUENCY, frame) / block->rate;
    const bool is_shelf = self->type == BELL_EFFECT_LOWSHELF || self->type == BELL_EFFECT_HIGHSHELF;
    const double q = is_shelf ? 1 : bell_value_at(block, BELL_PARAMETER_Q, frame);
    const double root = bell_gain_from_db(bell_value_at(block, BELL_PARAMETER_GAIN_DB, frame) / 2.0);
    const double angle = BELL_PI * fmin(fmax(turns, 1e-6), 0.4999);
    const filter_shape shape =
        cookbook_shape(self->type, bell_sin(angle) / bell_cos(angle), 1 / fmax(q, 1e-4), root);
    if (turns > 0 && turns < 0.5 && q > 0)
        return shape;
    const double beyond = turns <= 0 ? 0 : (turns >= 0.5 ? shape.low : shape.band / shape.damping);
    return (filter_shape){shape.warp, shape.damping, shape.input + beyond, 0, 0};
}

static inline void filter(biquad *self, const effect_block *block, const filter_shape *shape, uint32_t start,
                          uint32_t end) {
    const double own = 1 / (1 + shape->warp * (shape->warp + shape->damping));
    const double once = shape->warp * own, twice = shape->warp * once;
    for (uint32_t channel = 0; channel < block->channel_count; channel++) {
        float *samples = bell_channel_of(block, channel);
        integrators held = self->channels[channel];
        for (uint32_t frame = start; frame < end; frame++) {
            const double input = samples[frame], drive = input - held.low;
            const double band = own * held.band + once * drive;
            const double rise = once * held.band + twice * drive;
            samples[frame] =
                (float)(shape->input * input + shape->band * band + shape->low * (held.low + rise));
            held = (integrators){(2 * own - 1) * held.band + 2 * once * drive,
                                 held.low + 2 * once * held.band + 2 * twice * drive};
        }
        self->channels[channel] = held;
    }
}

static filter_shape between(const filter_shape *from, const filter_shape *to, double share) {
    return (filter_shape){
        from->warp + (to->warp - from->warp) * share,
        from->damping + (to->damping - from->damping) * share,
        from->input + (to->input - from->input) * share,
        from->band + (to->band - from->band) * share,
        from->low + (to->low - from->low) * share,
    };
}

static void sweep(biquad *self, const effect_block *block) {
    if (!self->has_shape)
        self->shape = shape_at(self, block, 0);
    self->has_shape = true;
    for (uint32_t start = 0; start < BELL_BLOCK_FRAMES; start += DESIGN_FRAMES) {
        const filter_shape next = shape_at(self, block, start + DESIGN_FRAMES);
        for (uint32_t i = 0; i < DESIGN_FRAMES; i++) {
            const filter_shape shape = between(&self->shape, &next, (double)i / DESIGN_FRAMES);
            filter(self, block, &shape, start + i, start + i + 1);
        }
        self->shape = next;
    }
}

static bool process(void *state, const effect_block *block) {
    biquad *self = state;
    if (block->has_moved || !self->has_shape)
        sweep(self, block);
    else
        filter(self, block, &self->shape, 0, BELL_BLOCK_FRAMES);
    bool holds_sound = false;
    for (integrators *held = self->channels; held < self->channels + block->channel_count; held++) {
        // One at a time, since a steady input keeps `low` up while `band` dies away.
        held->band = fabs(held->band) < BELL_EFFECT_QUIET * 1e-10 ? 0 : held->band;
        held->low = fabs(held->low) < BELL_EFFECT_QUIET * 1e-10 ? 0 : held->low;
        holds_sound |= fabs(held->band) * (1 + self->shape.damping) + fabs(held->low) > BELL_EFFECT_QUIET;
    }
    return holds_sound && (self->shape.band != 0 || self->shape.low != 0);
}

static void reset(void *state) {
    biquad *self = state;
    memset(self->channels, 0, sizeof self->channels);
    self->has_shape = false;
}

static void archive_state(archive *store, void *state) {
    biquad *self = state;
    BELL_ARCHIVE_COUNT(store, "has_shape", self->has_shape, true);
    bell_archive_doubles(store, "warp", &self->shape.warp, sizeof(double));
    bell_archive_doubles(store, "damping", &self->shape.damping, sizeof(double));
    bell_archive_doubles(store, "input", &self->shape.input, sizeof(double));
    bell_archive_doubles(store, "band", &self->shape.band, sizeof(double));
    bell_archive_doubles(store, "low", &self->shape.low, sizeof(double));
    bell_archive_doubles(store, "integrators", self->channels, sizeof self->channels);
}

// clang-format off
#define FREQUENCY                                                                                           \
    {PARAMETER(FREQUENCY, frequency_hz, "frequency", FROM(0, 384000), .initial = 1000), .glides = true}
#define GAIN_DB {PARAMETER(GAIN_DB, gain_db, "gain_db", FROM(-80, 80)), .glides = true}
#define Q(usual) PARAMETER(Q, q, "q", FROM(0, 1000), .initial = (usual)), .glides = true

// The low-pass and the high-pass start as Butterworth filters, which have no peak.
static const effect_parameter pass_rows[] = {
    MIX_PARAMETERS(1, 0), FREQUENCY, {Q(0.70710678), .keeps_default_to_itself = true}};
static const effect_parameter band_rows[] = {MIX_PARAMETERS(1, 0), FREQUENCY, {Q(1)}};
static const effect_parameter peak_rows[] = {MIX_PARAMETERS(1, 0), FREQUENCY, {Q(1)}, GAIN_DB};
static const effect_parameter shelf_rows[] = {MIX_PARAMETERS(1, 0), FREQUENCY, GAIN_DB};

#define BIQUAD(type_name, rows)                                                                              \
    {.name = (type_name), PARAMETERS(rows), .state_bytes = sizeof(biquad), .build = build,                   \
     .process = process, .reset = reset, .archive = BELL_ARCHIVER(archive_state)}
// clang-format on

const effect_descriptor bell_lowpass_effect = BIQUAD("lowpass", pass_rows);
const effect_descriptor bell_highpass_effect = BIQUAD("highpass", pass_rows);
const effect_descriptor bell_bandpass_effect = BIQUAD("bandpass", band_rows);
const effect_descriptor bell_notch_effect = BIQUAD("notch", band_rows);
const effect_descriptor bell_allpass_effect = BIQUAD("allpass", band_rows);
const effect_descriptor bell_peaking_effect = BIQUAD("peaking", peak_rows);
const effect_descriptor bell_lowshelf_effect = BIQUAD("lowshelf", shelf_rows);
const effect_descriptor bell_highshelf_effect = BIQUAD("highshelf", shelf_rows);

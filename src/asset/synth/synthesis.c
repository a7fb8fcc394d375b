// Turns a recipe's layers into samples.
#include "asset/synth/recipe.h"

#include "base/maths.h"
#include "base/random.h"

#include <math.h>
#include <string.h>

// Where an exponential decay ends.
#define DECAY_FLOOR 0.0001
// Smaller samples become 0, so that none is denormal.
#define TINY 1e-20
#define MAX_DRONE_SECONDS 4
// The search for a drone's length ends once every pitch is this close.
#define GOOD_ENOUGH_HZ 0.001
// After this many time constants a filter has forgotten how it began, to below a float's last bit.
#define SETTLING 20

// A value that is multiplied and added to on every frame, which makes either kind of sweep.
typedef struct glide {
    double value, factor, increment;
} glide;

typedef struct one_pole {
    glide radians; ///< The cutoff, per frame. 0 for no filter.
    double coefficient, state;
} one_pole;

typedef struct oscillator {
    const bell_layer *layer;
    uint64_t seed;
    one_pole lowpass, highpass;
} oscillator;

static glide exponential_glide(double from, double to, uint32_t frame_count) {
    return (glide){from, from == to || !frame_count ? 1 : bell_pow(to / from, 1.0 / frame_count), 0};
}

static double glide_next(glide *line) {
    const double value = line->value;
    line->value = value * line->factor + line->increment;
    return value;
}

static one_pole one_pole_make(double start_hz, double end_hz, uint32_t rate, uint32_t frame_count) {
    const double per_hz = 2 * BELL_PI / rate;
    return (one_pole){exponential_glide(start_hz * per_hz, end_hz * per_hz, frame_count),
                      1 - bell_exp(-start_hz * per_hz), 0};
}

static double one_pole_next(one_pole *filter, double input) {
    if (filter->radians.factor != 1)
        filter->coefficient = 1 - bell_exp(-glide_next(&filter->radians));
    filter->state += filter->coefficient * (input - filter->state);
    return filter->state;
}

// The filters sweep over `sweep_frames`, and with 0 they hold still.
static oscillator oscillator_make(const recipe_plan *plan, uint32_t index, uint32_t sweep_frames) {
    const bell_layer *layer = &plan->layers[index];
    random_source seeds = {(uint64_t)plan->seed << 32 | index};
    return (oscillator){
        layer, bell_random_bits(&seeds),
        one_pole_make(layer->lowpass_start_hz, layer->lowpass_end_hz, plan->rate, sweep_frames),
        one_pole_make(layer->highpass_start_hz, layer->highpass_end_hz, plan->rate, sweep_frames)};
}

static double fraction(double cycles) {
    return cycles - floor(cycles);
}

// PolyBLEP and polyBLAMP anti-aliasing: a jump or a corner of a wave is rounded over the frame on either side
// of it. These give the correction for one at phase 0: a jump up by 2, and a slope that grows by 1 a frame.
static double round_jump(double phase, double step) {
    const double after = phase < step ? 1 - phase / step : 0;
    const double before = 1 - phase < step ? 1 - (1 - phase) / step : 0;
    return before * before - after * after;
}

static double round_corner(double phase, double step) {
    const double distance = phase < 0.5 ? phase : 1 - phase;
    const double nearness = distance < step ? 1 - distance / step : 0;
    return nearness * nearness * nearness / 6;
}

// Every wave rises through 0 at the start of its cycle. `step` is in cycles a frame.
static double tone(const bell_layer *layer, double cycles, double step) {
    if (step >= 0.5)
        return 0;
    switch (layer->wave) {
    case BELL_WAVE_SQUARE: {
        const double phase = fraction(cycles), since_fall = phase - layer->duty;
        return (since_fall < 0 ? 1 : -1) + round_jump(phase, step) -
               round_jump(since_fall < 0 ? since_fall + 1 : since_fall, step);
    }
    case BELL_WAVE_TRIANGLE: {
        const double phase = fraction(cycles + 0.25);
        return 1 - 4 * fabs(phase - 0.5) +
               8 * step * (round_corner(phase, step) - round_corner(fraction(phase + 0.5), step));
    }
    case BELL_WAVE_SAW: {
        const double phase = fraction(cycles + 0.5);
        return 2 * phase - 1 - round_jump(phase, step);
    }
    default:
        return bell_sin(2 * BELL_PI * fraction(cycles));
    }
}

// Noise is a function of its position alone, so that it repeats exactly when a drone loops.
static double noise(uint64_t seed, uint64_t place) {
    random_source source = {seed + place};
    source.state = bell_random_bits(&source);
    return bell_random_between(&source, -1, 1);
}

static double oscillator_next(oscillator *source, uint32_t frame, double cycles, double step) {
    const bell_layer *layer = source->layer;
    double sample = layer->wave == BELL_WAVE_NOISE
                        ? noise(source->seed, layer->start_hz == 0 ? frame : (uint64_t)cycles)
                        : tone(layer, cycles, step);
    if (layer->lowpass_start_hz != 0)
        sample = one_pole_next(&source->lowpass, sample);
    if (layer->highpass_start_hz != 0)
        sample -= one_pole_next(&source->highpass, sample);
    return sample;
}

static void add(float *sample, double value) {
    *sample += fabs(value) < TINY ? 0 : (float)value;
}

static uint32_t frames_of(const recipe_plan *plan, float seconds) {
    return (uint32_t)((double)seconds * plan->rate + 0.5);
}

// `left` falls from 1 to 0, and `fading` is the exponential decay.
static double decay_level(const bell_layer *layer, double left, glide *fading) {
    switch (layer->decay) {
    case BELL_DECAY_POWER:
        return layer->gain * (layer->decay_power == 2 ? left * left : bell_pow(left, layer->decay_power));
    case BELL_DECAY_EXPONENTIAL:
        return glide_next(fading);
    case BELL_DECAY_LINEAR:
        return layer->gain * left;
    default:
        return layer->gain;
    }
}

static void add_one_shot(const recipe_plan *plan, uint32_t index, float *samples) {
    const bell_layer *layer = &plan->layers[index];
    const uint32_t length = frames_of(plan, layer->seconds);
    const uint32_t attack = bell_min32(frames_of(plan, layer->attack_seconds), length);
    const double first_step = (double)layer->start_hz / plan->rate,
                 last_step = (double)layer->end_hz / plan->rate;
    glide steps = layer->sweep == BELL_SWEEP_LINEAR
                      ? (glide){first_step, 1, (last_step - first_step) / length}
                      : exponential_glide(first_step, last_step, length);
    glide fading = exponential_glide(layer->gain, fmin(layer->gain, DECAY_FLOOR), length - attack);
    oscillator source = oscillator_make(plan, index, length);
    samples += frames_of(plan, layer->delay_seconds);
    double cycles = 0;
    for (uint32_t frame = 0; frame < length; frame++) {
        const double step = glide_next(&steps);
        const double level = frame < attack
                                 ? (double)layer->gain * frame / attack
                                 : decay_level(layer, (double)(length - frame) / (length - attack), &fading);
        add(&samples[frame], level * oscillator_next(&source, frame, cycles, step));
        cycles += (step + steps.value) / 2;
    }
}

static double whole_cycles(const recipe_plan *plan, const bell_layer *layer, uint32_t frame_count) {
    return fmax(floor((double)layer->start_hz * frame_count / plan->rate + 0.5), 1);
}

static uint32_t settling_frames(const one_pole *filter) {
    return filter->radians.value == 0 ? 0 : (uint32_t)(SETTLING / filter->radians.value) + 1;
}

// The filters are first run over the end of the loop, so that their state is the same at its start as at its
// end.
static void add_drone(const recipe_plan *plan, uint32_t index, float *samples, uint32_t length) {
    oscillator source = oscillator_make(plan, index, 0);
    const double step = whole_cycles(plan, source.layer, length) / length;
    const uint32_t run_up = settling_frames(&source.lowpass) + settling_frames(&source.highpass);
    for (uint32_t left = run_up; left; left--) {
        const uint32_t frame = length - 1 - (left - 1) % length;
        oscillator_next(&source, frame, frame * step, step);
    }
    for (uint32_t frame = 0; frame < length; frame++)
        add(&samples[frame], source.layer->gain * oscillator_next(&source, frame, frame * step, step));
}

// How far the worst tone must be retuned to fill this length with whole cycles, or `limit` if that is less.
static double retuning_hz(const recipe_plan *plan, uint32_t length, double limit) {
    double worst = 0;
    for (uint32_t i = 0; i < plan->layer_count && worst < limit; i++) {
        const bell_layer *layer = &plan->layers[i];
        if (layer->wave != BELL_WAVE_NOISE)
            worst =
                fmax(worst, fabs(whole_cycles(plan, layer, length) * plan->rate / length - layer->start_hz));
    }
    return fmin(worst, limit);
}

static uint32_t drone_frames(const recipe_plan *plan) {
    uint32_t shortest = plan->rate / 4;
    // A short loop of noise is heard as a rhythm.
    for (uint32_t i = 0; i < plan->layer_count; i++)
        if (plan->layers[i].wave == BELL_WAVE_NOISE)
            shortest = 2 * plan->rate;
    uint32_t best = shortest;
    double best_hz = INFINITY;
    for (uint32_t length = shortest; length <= MAX_DRONE_SECONDS * plan->rate && best_hz > GOOD_ENOUGH_HZ;
         length++) {
        const double hz = retuning_hz(plan, length, best_hz);
        best = hz < best_hz ? length : best;
        best_hz = hz;
    }
    return best;
}

uint32_t bell_recipe_frames(const recipe_plan *plan, bell_recipe_form form) {
    if (form == BELL_RECIPE_DRONE)
        return drone_frames(plan);
    uint32_t end = 0;
    for (uint32_t i = 0; i < plan->layer_count; i++)
        end = bell_max32(end, frames_of(plan, plan->layers[i].delay_seconds) +
                                  frames_of(plan, plan->layers[i].seconds));
    return end;
}

static void hold_under_peak(float *samples, uint32_t frame_count) {
    float peak = 0;
    for (uint32_t frame = 0; frame < frame_count; frame++)
        peak = bell_maxf(peak, fabsf(samples[frame]));
    if (peak <= BELL_RECIPE_PEAK)
        return;
    const double scale = (double)BELL_RECIPE_PEAK / peak;
    for (uint32_t frame = 0; frame < frame_count; frame++)
        samples[frame] = (float)(samples[frame] * scale);
}

void bell_recipe_synthesize(const recipe_plan *plan, bell_recipe_form form, float *samples,
                            uint32_t frame_count) {
    memset(samples, 0, frame_count * sizeof *samples);
    for (uint32_t i = 0; i < plan->layer_count; i++) {
        if (form == BELL_RECIPE_DRONE)
            add_drone(plan, i, samples, frame_count);
        else
            add_one_shot(plan, i, samples);
    }
    hold_under_peak(samples, frame_count);
}

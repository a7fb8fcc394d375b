// Recipes: sounds that are synthesized from a few numbers rather than recorded.
//
// A recipe is layers that are mixed into one channel. In each layer an oscillator goes through a low-pass, a
// high-pass and then an envelope. A recipe is usually played as a cue, and this renders one by hand:
//
//     bell_layer thud = bell_layer_defaults();
//     thud.wave = BELL_WAVE_NOISE;
//     thud.lowpass_start_hz = 1200;
//     thud.lowpass_end_hz = 400;
//     bell_recipe recipe = bell_recipe_of(&thud, 1);
//     float samples[4800];
//     bell_recipe_render(&recipe, BELL_RECIPE_ONE_SHOT, samples, 4800, &error);
//
// Rendering needs no engine, allocates nothing, gives the same bits on every platform and never clips.
//
// Threads: any thread may call these.
#ifndef BELLCOTE_RECIPE_H
#define BELLCOTE_RECIPE_H

#include <bellcote/base.h>

/// The most layers in a recipe.
#define BELL_MAX_LAYERS 32

/// The longest that a layer lasts, with its delay.
#define BELL_MAX_RECIPE_SECONDS 60.0f

/// A recipe that would peak above this is scaled down to it as a whole. A quiet one is never scaled up.
#define BELL_RECIPE_PEAK 0.95f

/// As the end of a sweep: the same as its start.
#define BELL_STEADY (-1.0f)

/// A layer's oscillator. The jumps of a square and a saw and the corners of a triangle are rounded with
/// polynomials against aliasing, and a tone at or above half the sample rate is silent.
typedef enum bell_wave {
    BELL_WAVE_SINE = 0,
    BELL_WAVE_SQUARE = 1,
    BELL_WAVE_TRIANGLE = 2,
    BELL_WAVE_SAW = 3,
    /// White, or with a frequency, sampled and held that many times a second. Held noise is not band-limited:
    /// the crunch is its purpose.
    BELL_WAVE_NOISE = 4,
} bell_wave;

/// How the pitch goes from a to b, as u goes from 0 to 1 over the layer.
typedef enum bell_sweep {
    BELL_SWEEP_EXPONENTIAL = 0, ///< a (b / a)^u.
    BELL_SWEEP_LINEAR = 1,      ///< a + (b - a) u. It may end at 0 Hz.
} bell_sweep;

/// How the level falls, as u goes from 0 to 1 between the attack's end and the layer's.
typedef enum bell_decay {
    BELL_DECAY_POWER = 0,       ///< gain (1 - u)^decay_power.
    BELL_DECAY_EXPONENTIAL = 1, ///< gain (0.0001 / gain)^u.
    BELL_DECAY_LINEAR = 2,      ///< gain (1 - u).
    BELL_DECAY_NONE = 3,        ///< It stays at gain.
} bell_decay;

/// One oscillator with its envelope and filters. Frequencies and cutoffs are from 1 to 96000 Hz.
typedef struct bell_layer {
    uint32_t size;
    bell_wave wave;       ///< The oscillator.
    float start_hz;       ///< The pitch to start at. 0 is the wave's usual: 440 Hz, or for noise, white.
    float end_hz;         ///< The pitch to end at, or BELL_STEADY.
    bell_sweep sweep;     ///< How the pitch moves.
    float seconds;        ///< Its length. With the delay it is at most BELL_MAX_RECIPE_SECONDS.
    float delay_seconds;  ///< When it begins.
    float attack_seconds; ///< A linear rise, inside the length.
    float gain;           ///< The level at the end of the attack.
    bell_decay decay;     ///< How the level falls.
    float decay_power;    ///< The exponent of BELL_DECAY_POWER.
    /// The share of a square's cycle that is high. Away from 0.5 it has an offset, which a high-pass removes.
    float duty;
    /// A one-pole filter, with the coefficient 1 - exp(-2 pi f / sample rate), swept exponentially. 0 for
    /// none.
    float lowpass_start_hz;
    float lowpass_end_hz;    ///< Where that sweep ends, or BELL_STEADY.
    float highpass_start_hz; ///< The input minus such a low-pass. 0 for none.
    float highpass_end_hz;   ///< Where that sweep ends, or BELL_STEADY.
} bell_layer;

/// Layers that are mixed into one channel.
typedef struct bell_recipe {
    uint32_t size;
    uint32_t layer_count;
    const bell_layer *layers; ///< An array.
    /// What it is rendered at. By default, 0, it is the engine's, or without an engine 48000.
    uint32_t sample_rate;
    uint32_t seed; ///< Picks the noise.
} bell_recipe;

/// What a recipe is rendered as.
typedef enum bell_recipe_form {
    BELL_RECIPE_ONE_SHOT = 0, ///< Once through, with its envelopes.
    /// A loop, as a cue uses. Every layer holds its gain and its starting frequency and cutoffs, and length,
    /// delay, attack and decay do not apply. It lasts from 0.25 to 4 s, or at least 2 s with noise. Every
    /// tone fills it with whole cycles and the filters end as they began, so it has no seam. One tone is
    /// within 0.001 Hz of its pitch, and each of several within 0.125 Hz.
    BELL_RECIPE_DRONE = 1,
} bell_recipe_form;

/// Fills `size` bytes with the defaults. Call it through bell_layer_defaults.
BELL_API void bell_layer_init(bell_layer *layer, size_t size);

/// Fills `size` bytes with the defaults. Call it through bell_recipe_defaults or bell_recipe_of.
BELL_API void bell_recipe_init(bell_recipe *recipe, size_t size);

/// The default layer.
static inline bell_layer bell_layer_defaults(void) {
    bell_layer layer;
    bell_layer_init(&layer, sizeof layer);
    return layer;
}

/// The five-number bleep: a linear sweep with no attack and an exponential decay.
static inline bell_layer bell_bleep(bell_wave wave, float start_hz, float end_hz, float gain, float seconds) {
    bell_layer layer = bell_layer_defaults();
    layer.wave = wave;
    layer.start_hz = start_hz;
    layer.end_hz = end_hz;
    layer.sweep = BELL_SWEEP_LINEAR;
    layer.seconds = seconds;
    layer.attack_seconds = 0;
    layer.gain = gain;
    layer.decay = BELL_DECAY_EXPONENTIAL;
    return layer;
}

/// A recipe that has no layers yet.
static inline bell_recipe bell_recipe_defaults(void) {
    bell_recipe recipe;
    bell_recipe_init(&recipe, sizeof recipe);
    return recipe;
}

/// A recipe that points to these layers.
static inline bell_recipe bell_recipe_of(const bell_layer *layers, uint32_t layer_count) {
    bell_recipe recipe = bell_recipe_defaults();
    recipe.layers = layers;
    recipe.layer_count = layer_count;
    return recipe;
}

/// Checks a recipe, and gives how many frames it renders to. `frame_count` may be NULL.
BELL_API bell_result bell_recipe_measure(const bell_recipe *recipe, bell_recipe_form form,
                                         uint32_t *frame_count, bell_error *error);

/// Renders into `capacity` samples, at least as many as bell_recipe_measure gives. The rest become silence.
BELL_API bell_result bell_recipe_render(const bell_recipe *recipe, bell_recipe_form form, float *samples,
                                        uint32_t capacity, bell_error *error);

#endif

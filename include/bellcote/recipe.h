// Recipes: sounds that are written as a few numbers rather than recorded.
//
// Rendering needs no engine, gives the same bits on every platform and never clips. Any thread may call the
// functions here.
#ifndef BELLCOTE_RECIPE_H
#define BELLCOTE_RECIPE_H

#include <bellcote/base.h>

/// The most layers in a recipe.
#define BELL_MAX_LAYERS 32

/// The longest that a layer lasts, with its delay.
#define BELL_MAX_RECIPE_SECONDS 60.0f

/// A recipe that would peak above this is scaled down to it.
#define BELL_RECIPE_PEAK 0.95f

/// As the end of a sweep: the same as its start.
#define BELL_STEADY (-1.0f)

typedef enum bell_wave {
    BELL_WAVE_SINE = 0,
    BELL_WAVE_SQUARE = 1,
    BELL_WAVE_TRIANGLE = 2,
    BELL_WAVE_SAW = 3,
    BELL_WAVE_NOISE = 4, ///< White, or with a frequency, sampled and held that many times a second.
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
    BELL_DECAY_NONE = 3,
} bell_decay;

/// One oscillator with its envelope and filters. Frequencies and cutoffs are from 1 to 96000 Hz.
typedef struct bell_layer {
    uint32_t size;
    bell_wave wave;          ///< Default BELL_WAVE_SINE.
    float start_hz;          ///< Default 0, for the wave's usual: 440 Hz, or for noise, white.
    float end_hz;            ///< Default BELL_STEADY.
    bell_sweep sweep;        ///< Default BELL_SWEEP_EXPONENTIAL.
    float seconds;           ///< Its length, from 0.0001. Default 0.1.
    float delay_seconds;     ///< When it begins. Default 0.
    float attack_seconds;    ///< A linear rise, inside the length. Default 0.004.
    float gain;              ///< 0 to 1000. Default 0.2.
    bell_decay decay;        ///< Default BELL_DECAY_POWER.
    float decay_power;       ///< 0 to 100. Default 2.
    float duty;              ///< The share of a square's cycle that is high, 0.01 to 0.99. Default 0.5.
    float lowpass_start_hz;  ///< A one-pole filter, swept exponentially. Default 0, for none.
    float lowpass_end_hz;    ///< Default BELL_STEADY.
    float highpass_start_hz; ///< Likewise. Default 0, for none.
    float highpass_end_hz;   ///< Default BELL_STEADY.
} bell_layer;

/// Layers that are mixed into one channel.
typedef struct bell_recipe {
    uint32_t size;
    uint32_t layer_count;     ///< 1 to BELL_MAX_LAYERS.
    const bell_layer *layers; ///< An array.
    uint32_t sample_rate;     ///< 8000 to 192000. Default 0: the engine's, or without an engine 48000.
    uint32_t seed;            ///< For the noise. Default 0.
} bell_recipe;

/// What a recipe is rendered as.
typedef enum bell_recipe_form {
    BELL_RECIPE_ONE_SHOT = 0,
    /// A loop of at most 4 s with no seam, in which every layer holds its gain and its starting frequency and
    /// cutoffs.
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

// Effects, in ordered chains on buses and voices.
//
//     bell_effect_options options = bell_effect_defaults(BELL_EFFECT_LOWPASS);
//     options.frequency_hz = 600;
//     bell_bus_add_effect(engine, bell_sfx_bus, &options, &muffle);
//     bell_effect_set(engine, muffle, BELL_PARAMETER_FREQUENCY, 8000, 0.5f);
#ifndef BELLCOTE_EFFECT_H
#define BELLCOTE_EFFECT_H

#include <bellcote/base.h>

/// The most effects in one chain.
#define BELL_MAX_EFFECTS 64

/// How many ramped values the game's own effect has.
#define BELL_CUSTOM_VALUES 4

/// One effect in a chain. It goes with its bus or voice.
typedef struct bell_effect {
    uint64_t id;
} bell_effect;

/// What an effect does. The numbers never change.
typedef enum bell_effect_type {
    BELL_EFFECT_GAIN = 0,
    BELL_EFFECT_PAN = 1, ///< Equal-power, between the first two channels.
    BELL_EFFECT_LOWPASS = 2,
    BELL_EFFECT_HIGHPASS = 3,
    BELL_EFFECT_BANDPASS = 4,
    BELL_EFFECT_NOTCH = 5,
    BELL_EFFECT_ALLPASS = 6,
    BELL_EFFECT_PEAKING = 7,
    BELL_EFFECT_LOWSHELF = 8,
    BELL_EFFECT_HIGHSHELF = 9,
    BELL_EFFECT_IIR = 10,        ///< Any stable filter, by its coefficients.
    BELL_EFFECT_DELAY = 11,      ///< Echoes.
    BELL_EFFECT_SHAPER = 12,     ///< Maps each sample through a table.
    BELL_EFFECT_DISTORTION = 13, ///< Soft clipping.
    BELL_EFFECT_COMPRESSOR = 14,
    BELL_EFFECT_LIMITER = 15,       ///< Holds the true peak under a ceiling.
    BELL_EFFECT_CONVOLUTION = 16,   ///< With a clip as the response, and no latency.
    BELL_EFFECT_REVERB = 17,        ///< A room, by its decay time and damping.
    BELL_EFFECT_SHAPED_REVERB = 18, ///< Noise under (1 - t / length)^exponent.
    BELL_EFFECT_CUSTOM = 19,        ///< The game's own.
} bell_effect_type;

/// What the game's own effect works on.
typedef struct bell_custom_block {
    float *samples; ///< To change in place. Channel c starts at `samples + c * BELL_BLOCK_FRAMES`.
    void *state;    ///< Aligned to 64 bytes. All zero at first, and after each reset.
    void *user;
    const float *side_chain; ///< Laid out like `samples`. NULL if there is none, or if it is silent.
    uint32_t channel_count, side_chain_channel_count;
    uint32_t sample_rate;
    bell_bool input_is_silent;
    float values[BELL_CUSTOM_VALUES];      ///< At the first frame of this block.
    float next_values[BELL_CUSTOM_VALUES]; ///< At the first frame of the next.
} bell_custom_block;

/// Processes BELL_BLOCK_FRAMES frames on the audio thread, so it must not allocate, lock, wait or call the
/// engine. Returns whether the state still holds sound; if not, it is reset and rests while input is silent.
typedef bool bell_custom_process(const bell_custom_block *block);

/// An effect's settings. Each type reads the fields named for it, and ignores the rest. Strings and arrays
/// are copied.
typedef struct bell_effect_options {
    uint32_t size;
    bell_effect_type type;
    bell_clip response;        ///< Convolution: a loaded clip. Channel c uses its channel c, wrapping round.
    const char *name;          ///< Any: unique in the chain, for snapshots and look-ups. May be NULL.
    const char *side_chain;    ///< Compressor, custom: the name of a bus to listen to. May be NULL.
    const float *curve;        ///< Shaper: the outputs for inputs from -1 to 1, evenly spaced.
    const double *numerator;   ///< IIR: the coefficients of the input, newest first.
    const double *denominator; ///< IIR: the coefficients of the output, newest first.
    bell_custom_process *process; ///< Custom.
    void *user;                   ///< Custom: handed to `process` until the engine closes.
    size_t state_bytes;           ///< Custom: how much state to give `process`.
    uint32_t curve_count, numerator_count, denominator_count;

    float wet;    ///< Any: the gain of the processed signal.
    float dry;    ///< Any: the gain of the input, which is delayed to match any latency.
    float bypass; ///< Any: 1 takes the effect out and drops its tail, and 0 puts it in.

    float gain;         ///< Gain: linear.
    float pan;          ///< Pan: from -1 at the left to 1 at the right.
    float frequency_hz; ///< Biquads.
    float q;            ///< Biquads but the shelves: a plain ratio, never dB.
    float gain_db;      ///< Peaking and shelves.

    float time_seconds;     ///< Delay: between echoes.
    float max_time_seconds; ///< Delay: how far the time can glide. Past it, a new line is crossfaded in.
    float feedback;         ///< Delay: each echo's gain against the one before.

    float amount;       ///< Distortion: 0 is clean.
    float oversampling; ///< Shaper, distortion: 1, 2 or 4. Above 1 the latency is 32 frames.

    float threshold_db;      ///< Compressor: where the knee starts.
    float knee_db;           ///< Compressor: how far above the threshold the full ratio is reached.
    float ratio;             ///< Compressor.
    float attack_seconds;    ///< Compressor: for the gain to fall 10 dB.
    float release_seconds;   ///< Compressor, limiter: for the gain to rise 10 dB.
    float makeup;            ///< Compressor: the share it gives back of the dB it takes off full scale.
    float range_db;          ///< Compressor: the most that it takes off.
    float lookahead_seconds; ///< Compressor, limiter.
    float ceiling_db;        ///< Limiter: the highest true peak.

    bell_bool normalize;     ///< Convolution: scale the response by its RMS, as Web Audio does.
    float decay_seconds;     ///< Reverb: for the tail to fall 60 dB.
    float pre_delay_seconds; ///< Both reverbs: before the tail starts.
    float damping;           ///< Reverb: from 0, bright, to 1, dull.
    float length_seconds;    ///< Shaped reverb.
    float exponent;          ///< Shaped reverb.
    float seed;              ///< Both reverbs: a whole number that picks the noise.

    float values[BELL_CUSTOM_VALUES]; ///< Custom.
} bell_effect_options;

/// A field of bell_effect_options. The numbers never change.
typedef enum bell_parameter {
    BELL_PARAMETER_WET = 0,
    BELL_PARAMETER_DRY = 1,
    BELL_PARAMETER_BYPASS = 2,
    BELL_PARAMETER_GAIN = 3,
    BELL_PARAMETER_PAN = 4,
    BELL_PARAMETER_FREQUENCY = 5,
    BELL_PARAMETER_Q = 6,
    BELL_PARAMETER_GAIN_DB = 7,
    BELL_PARAMETER_TIME = 8,
    BELL_PARAMETER_FEEDBACK = 9,
    BELL_PARAMETER_AMOUNT = 10,
    BELL_PARAMETER_THRESHOLD = 11,
    BELL_PARAMETER_KNEE = 12,
    BELL_PARAMETER_RATIO = 13,
    BELL_PARAMETER_ATTACK = 14,
    BELL_PARAMETER_RELEASE = 15,
    BELL_PARAMETER_MAKEUP = 16,
    BELL_PARAMETER_RANGE = 17,
    BELL_PARAMETER_CEILING = 18,
    BELL_PARAMETER_VALUE_0 = 19,
    BELL_PARAMETER_VALUE_1 = 20,
    BELL_PARAMETER_VALUE_2 = 21,
    BELL_PARAMETER_VALUE_3 = 22,
    // These do not ramp: a change builds the effect anew and crossfades to it.
    BELL_PARAMETER_MAX_TIME = 23,
    BELL_PARAMETER_OVERSAMPLING = 24,
    BELL_PARAMETER_LOOKAHEAD = 25,
    BELL_PARAMETER_DECAY = 26,
    BELL_PARAMETER_PRE_DELAY = 27,
    BELL_PARAMETER_DAMPING = 28,
    BELL_PARAMETER_LENGTH = 29,
    BELL_PARAMETER_EXPONENT = 30,
    BELL_PARAMETER_SEED = 31,
    // These are not numbers, so they change through bell_effect_set_options.
    BELL_PARAMETER_NORMALIZE = 32,
    BELL_PARAMETER_CURVE = 33,
    BELL_PARAMETER_NUMERATOR = 34,
    BELL_PARAMETER_DENOMINATOR = 35,
    BELL_PARAMETER_RESPONSE = 36,
    BELL_PARAMETER_SIDE_CHAIN = 37,
} bell_parameter;

/// The C type of a parameter's field.
typedef enum bell_parameter_kind {
    BELL_PARAMETER_KIND_NUMBER = 0,  ///< float
    BELL_PARAMETER_KIND_FLAG = 1,    ///< bell_bool
    BELL_PARAMETER_KIND_FLOATS = 2,  ///< const float *, with a uint32_t count
    BELL_PARAMETER_KIND_DOUBLES = 3, ///< const double *, with a uint32_t count
    BELL_PARAMETER_KIND_CLIP = 4,    ///< bell_clip
    BELL_PARAMETER_KIND_BUS = 5,     ///< const char *, the name of a bus
} bell_parameter_kind;

/// What a loader or an editor needs to handle a parameter without knowing it.
typedef struct bell_parameter_info {
    char name[32];  ///< As written in a bank: "pre_delay".
    uint64_t types; ///< Bit t is set if the bell_effect_type t has it.
    bell_parameter_kind kind;
    uint32_t offset;       ///< Of its field in bell_effect_options.
    uint32_t count_offset; ///< Of an array's count.
    float low, high;       ///< The range of a number, or of an array's count.
    bell_bool ramps;
} bell_parameter_info;

/// The body of bell_effect_defaults.
BELL_API void bell_effect_options_init(bell_effect_options *options, size_t size, bell_effect_type type);

/// The usual settings for a type.
static inline bell_effect_options bell_effect_defaults(bell_effect_type type) {
    bell_effect_options options;
    bell_effect_options_init(&options, sizeof options, type);
    return options;
}

/// A type's name, such as "lowpass", or NULL past the last one. Any thread may call it.
BELL_API const char *bell_effect_type_name(bell_effect_type type);

/// A parameter's description, which lasts for ever, or NULL past the last one. Any thread may call it.
BELL_API const bell_parameter_info *bell_parameter_describe(bell_parameter parameter);

/// Checks all that needs no engine: everything but the response and the side chain. Any thread may call it.
BELL_API bell_result bell_effect_check(const bell_effect_options *options, bell_error *error);

/// Adds an effect at the end of a bus's chain. It fades in if sound is passing. `effect` may be NULL.
BELL_API bell_result bell_bus_add_effect(bell_engine *engine, bell_bus bus,
                                         const bell_effect_options *options, bell_effect *effect);

/// Adds an effect at the end of a voice's chain, which comes before its gain and panning. The voice lasts
/// until its tails have rung out, unless it is stopped. `effect` may be NULL.
BELL_API bell_result bell_voice_add_effect(bell_engine *engine, bell_voice voice,
                                           const bell_effect_options *options, bell_effect *effect);

/// Crossfades a bus's chain to these `count` effects, all or none. An effect stays, with its handle and
/// state, if one of them has its name or, for one with no name, its type.
BELL_API bell_result bell_bus_set_effects(bell_engine *engine, bell_bus bus,
                                          const bell_effect_options *effects, size_t count, float seconds);

/// Replaces a voice's chain, like bell_bus_set_effects.
BELL_API bell_result bell_voice_set_effects(bell_engine *engine, bell_voice voice,
                                            const bell_effect_options *effects, size_t count, float seconds);

/// Turns `bus` down by `depth_db`, a positive number, while `under` sounds. It adds a compressor with a side
/// chain and no latency, which can be tuned or removed like any other. `effect` may be NULL.
BELL_API bell_result bell_bus_duck(bell_engine *engine, bell_bus bus, bell_bus under, float depth_db,
                                   bell_effect *effect);

/// Lists a bus's chain in order: writes up to `capacity` effects, and gives how many there are.
BELL_API bell_result bell_bus_list_effects(bell_engine *engine, bell_bus bus, bell_effect *effects,
                                           size_t capacity, size_t *count);

/// Lists a voice's chain, like bell_bus_list_effects.
BELL_API bell_result bell_voice_list_effects(bell_engine *engine, bell_voice voice, bell_effect *effects,
                                             size_t capacity, size_t *count);

/// Finds the effect of that name on a bus.
BELL_API bell_result bell_bus_find_effect(bell_engine *engine, bell_bus bus, const char *name,
                                          bell_effect *effect);

/// Moves a number to `value` over `seconds`, from wherever it is now. One that does not ramp, such as a
/// reverb's decay, builds the effect anew in this call: the input crosses over, and the old tail rings out.
BELL_API bell_result bell_effect_set(bell_engine *engine, bell_effect effect, bell_parameter parameter,
                                     float value, float seconds);

/// The value that a number was last set to.
BELL_API bell_result bell_effect_get(bell_engine *engine, bell_effect effect, bell_parameter parameter,
                                     float *value);

/// Changes all settings, even the type, as bell_effect_set would. What is the same as before costs nothing.
BELL_API bell_result bell_effect_set_options(bell_engine *engine, bell_effect effect,
                                             const bell_effect_options *options, float seconds);

/// The present settings. Set `options->size` first. Strings and arrays last until the effect changes.
BELL_API bell_result bell_effect_get_options(bell_engine *engine, bell_effect effect,
                                             bell_effect_options *options);

/// Moves an effect to `index` in its chain. It keeps its state, and dips for a moment if sound is passing.
BELL_API bell_result bell_effect_move(bell_engine *engine, bell_effect effect, uint32_t index);

/// Takes an effect out over `seconds`, and lets its tail ring out. The handle is stale at once.
BELL_API bell_result bell_effect_remove(bell_engine *engine, bell_effect effect, float seconds);

#endif

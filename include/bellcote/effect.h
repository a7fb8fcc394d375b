// Effects, in ordered chains on buses and voices.
//
//     bell_effect_options options = bell_effect_defaults(BELL_EFFECT_LOWPASS);
//     options.frequency_hz = 600;
//     bell_effect muffle;
//     bell_bus_add_effect(engine, bell_sfx_bus, &options, &muffle);
//     bell_effect_set(engine, muffle, BELL_PARAMETER_FREQUENCY, 8000, 0.5f);
//
// Every type has `wet` and `dry`, which are independent gains, and `bypass`. A parameter has three spellings:
// `decay` in a bank, BELL_PARAMETER_DECAY as a constant, and with its unit, `decay_seconds`, as a field.
//
// An effect does no work once a ramp to a `bypass` of 1 or a `wet` of 0 is over, and its tail is then
// dropped. Nor does it work while its input is silent, once its tail has fallen to -200 dB, and its output is
// then exactly zero.
//
// What effects hold counts against the engine's `max_effect_bytes`. A call that would pass it fails with
// BELL_ERROR_LIMIT.
//
// An effect that gives NaN, infinity or a level over +180 dB loses its wet signal for that block, and is
// reset. NaN in a chain's input is replaced by zero. Both count in the `fault_count` of bell_status.
//
// Threads: call these on the game's thread, unless a function says otherwise. A bell_custom_process runs on
// the audio thread.
#ifndef BELLCOTE_EFFECT_H
#define BELLCOTE_EFFECT_H

#include <bellcote/base.h>

/// The most effects in one chain.
#define BELL_MAX_EFFECTS 64

/// The longest that an effect's tail is heard once the effect has been removed or built anew, and its input
/// has faded out. A tail that would last longer fades away over the last second.
#define BELL_MAX_TAIL_SECONDS 4

/// How many ramped values the game's own effect has.
#define BELL_CUSTOM_VALUES 4

/// One effect in a chain. It goes with its bus or voice.
typedef struct bell_effect {
    uint64_t id;
} bell_effect;

/// What an effect does. The numbers never change.
typedef enum bell_effect_type {
    BELL_EFFECT_GAIN = 0, ///< Multiplies the signal. A negative gain inverts it.
    /// Places a mono voice at equal power. In a stereo signal it keeps the near side, and shares the far side
    /// between both. In surround it does so in each pair, and moves the centre to the near side.
    BELL_EFFECT_PAN = 1,
    /// Passes what is below the frequency. The filters that have a frequency are the biquads of the Audio EQ
    /// Cookbook, and stay stable under any sweep. At 0 Hz, at or above half the sample rate, or with a Q of
    /// 0, each becomes a plain gain: a low-pass at 0 Hz is silent, for instance.
    BELL_EFFECT_LOWPASS = 2,
    BELL_EFFECT_HIGHPASS = 3,  ///< Passes what is above the frequency.
    BELL_EFFECT_BANDPASS = 4,  ///< Passes a band around the frequency.
    BELL_EFFECT_NOTCH = 5,     ///< Removes a band around the frequency.
    BELL_EFFECT_ALLPASS = 6,   ///< Turns the phase around the frequency, and keeps the level.
    BELL_EFFECT_PEAKING = 7,   ///< Raises or lowers a band around the frequency.
    BELL_EFFECT_LOWSHELF = 8,  ///< Raises or lowers what is below the frequency.
    BELL_EFFECT_HIGHSHELF = 9, ///< Raises or lowers what is above the frequency.
    /// A filter by its coefficients. The output is (b0 x[n] + b1 x[n-1] + ... - a1 y[n-1] - ...) / a0, with b
    /// the `numerator` and a the `denominator`. An unstable filter is refused.
    BELL_EFFECT_IIR = 10,
    /// Echoes. Echo n comes after n times the delay's time, at `wet` * `feedback`^(n - 1). The shortest time
    /// is one frame. A change of time bends the pitch, like tape.
    BELL_EFFECT_DELAY = 11,
    /// Maps each sample through a table. Inputs from -1 to 1 span it, with straight lines between its points
    /// and the ends held. If the table is not 0 in the middle, that offset is faded away once the input falls
    /// silent.
    BELL_EFFECT_SHAPER = 12,
    /// Soft clipping. A sample x becomes x * (3 + k) * (pi / 9) / (pi + k |x|), where k is `amount`.
    BELL_EFFECT_DISTORTION = 13,
    /// Turns loud passages down. It follows the peak of all channels, or of the side chain. The knee is
    /// quadratic, and runs upward from the threshold.
    BELL_EFFECT_COMPRESSOR = 14,
    /// Holds the true peak, between samples too, under a ceiling. It delays the sound by 32 frames plus its
    /// lookahead, which counts as at least 32 frames. A 1 kHz tone ends within 0.05 dB of the ceiling. Sound
    /// that reaches half the sample rate, such as white noise, is held 1 to 2 dB lower, since its peaks
    /// cannot be known from nearby samples.
    BELL_EFFECT_LIMITER = 15,
    /// Convolves with a clip, with no latency. A response at another sample rate is resampled. It may have up
    /// to 2^22 frames at the engine's rate, which is 87 s at 48 kHz. A surround response goes to the chain's
    /// speakers as a clip would, and one that it leaves out gets its side of the stereo mix. `spread` acts on
    /// a surround chain whose response has fewer channels and lasts over 0.1 s, as a room's does and a
    /// filter's does not.
    BELL_EFFECT_CONVOLUTION = 16,
    /// A room, by its decay time and damping. It convolves each channel with noise of its own, which falls 60
    /// dB over the decay. At a `wet` of 1, a 2 s reverb passes bass at -9 dB, and a 0.5 s one at -15 dB.
    BELL_EFFECT_REVERB = 17,
    /// A reverb that convolves with noise under (1 - t / length)^exponent, of up to 2^22 frames.
    BELL_EFFECT_SHAPED_REVERB = 18,
    /// The game's own: a function that changes a block in place. The engine gives it zeroed state and four
    /// ramped values, and does the wet, dry, bypass and fades. See examples/custom_effect.c.
    BELL_EFFECT_CUSTOM = 19,
    /// Turns the sound down by exactly its depth while its side chain peaks above the threshold, by however
    /// little or much. The gain moves evenly in dB, and the hold begins about 10 ms after the side chain has
    /// fallen silent. On a bus, a sound that begins at any point of a duck is turned down from its first
    /// frame. With no side chain it does nothing.
    BELL_EFFECT_DUCK = 20,
} bell_effect_type;

/// What the game's own effect works on.
typedef struct bell_custom_block {
    float *samples;          ///< To change in place. Channel c starts at `samples + c * BELL_BLOCK_FRAMES`.
    void *state;             ///< Aligned to 64 bytes. All zero at first, and after each reset.
    void *user;              ///< From the effect's options.
    const float *side_chain; ///< Laid out like `samples`. NULL if there is none, or if it is silent.
    uint32_t channel_count, side_chain_channel_count;
    uint32_t sample_rate;
    bell_bool input_is_silent;             ///< The block is all zero, and only a tail is left to give.
    float values[BELL_CUSTOM_VALUES];      ///< At the first frame of this block.
    float next_values[BELL_CUSTOM_VALUES]; ///< At the first frame of the next.
} bell_custom_block;

/// Processes BELL_BLOCK_FRAMES frames on the audio thread, so it must not allocate, lock, wait or call the
/// engine. Returns whether the state still holds sound; if not, it is reset and rests while input is silent.
typedef bool bell_custom_process(const bell_custom_block *block);

/// Tells the game that an effect's `process` will never be given this `user` again, so it can be freed. It
/// runs on the game's thread, inside bell_update or bell_close, and must not call the engine.
///
/// It is called once for each effect that was given `user`, however that effect goes: removed, replaced, or
/// along with its voice, its bus or the engine. An effect whose options change keeps its `user` if that is
/// the same, and otherwise releases the old one. A call that fails takes nothing over, so it releases
/// nothing.
typedef void bell_custom_release(void *user);

/// An effect's settings. Each type reads the fields named for it, and ignores the rest. Strings and arrays
/// are copied. docs/reference/effects.md has each type's ranges and defaults.
typedef struct bell_effect_options {
    uint32_t size;
    bell_effect_type type; ///< Which effect it is.
    /// Convolution: a loaded clip, which a bank gives by name. Channel c uses its channel c, wrapping round.
    bell_clip response;
    const char *name; ///< Any: unique in the chain, for snapshots and look-ups. May be NULL.
    /// Compressor, duck, custom: the name of a bus to listen to, if any. That bus is heard after its fader,
    /// so muted dialogue ducks nothing. It is heard one block late, which lets any bus or voice listen to any
    /// bus.
    const char *side_chain;
    const float *curve;           ///< Shaper: the outputs for inputs from -1 to 1, evenly spaced.
    const double *numerator;      ///< IIR: the coefficients of the input, newest first.
    const double *denominator;    ///< IIR: the coefficients of the output, newest first.
    bell_custom_process *process; ///< Custom: the function.
    void *user;                   ///< Custom: handed to `process` until it is released.
    size_t state_bytes;           ///< Custom: how much state to give `process`.
    uint32_t curve_count, numerator_count, denominator_count;

    float wet;    ///< Any: the gain of the processed signal.
    float dry;    ///< Any: the gain of the input, which is delayed to match any latency.
    float bypass; ///< Any: 1 takes the effect out and drops its tail, and 0 puts it in.

    float gain;         ///< Gain: a linear factor.
    float pan;          ///< Pan: from left to right.
    float frequency_hz; ///< Biquads: the cutoff or the centre.
    float q;            ///< Biquads but the shelves: a plain ratio, never dB.
    float gain_db;      ///< Peaking and shelves: how far to raise or lower.

    float time_seconds;     ///< Delay: between echoes.
    float max_time_seconds; ///< Delay: how far the time can glide. Past it, a new line is crossfaded in.
    float feedback;         ///< Delay: each echo's gain against the one before.

    float amount; ///< Distortion: 0 is clean.
    /// Shaper, distortion: 1, 2 or 4. Above 1 it is flat to 0.42 of the sample rate, and the latency is 32
    /// frames.
    float oversampling;

    float threshold_db;      ///< Compressor, duck: the peak level above which it begins to act.
    float knee_db;           ///< Compressor: how far above the threshold the full ratio is reached.
    float ratio;             ///< Compressor: dB of input for each dB of output, above the knee.
    float attack_seconds;    ///< Compressor, duck: for the gain to fall 10 dB, or a duck's depth.
    float release_seconds;   ///< Compressor, limiter, duck: for it to rise 10 dB, or a duck's depth.
    float makeup;            ///< Compressor: the share it gives back of the dB it takes off full scale.
    float range_db;          ///< Compressor: the most that it takes off.
    float lookahead_seconds; ///< Compressor, limiter: how far ahead it listens, which delays the sound.
    float ceiling_db;        ///< Limiter: the highest true peak.

    /// Convolution: scale the response by 0.00125 / RMS * 44100 / sample rate, as Web Audio does.
    bell_bool normalize;
    float decay_seconds;     ///< Reverb: for the tail to fall 60 dB.
    float pre_delay_seconds; ///< Both reverbs: before the tail starts.
    /// Reverb: from 0, bright, to 1, dull. It slides a low-pass over the tail from 16 kHz toward 250 Hz.
    float damping;
    float length_seconds; ///< Shaped reverb: the tail's length.
    float exponent;       ///< Shaped reverb: how steeply the tail falls.
    float seed;           ///< Both reverbs: a whole number that picks the noise.

    float values[BELL_CUSTOM_VALUES]; ///< Custom: numbers that ramp, for `process` to read.
    bell_custom_release *release;     ///< Custom: is told when `user` is no longer needed. May be NULL.
    const void *reserved;             ///< Leave it NULL.

    /// Both reverbs, convolution: how far the tail fills the speakers. At 0 each channel reverberates in its
    /// own speaker alone, and at 1 every sound does so from all of them alike. The LFE is left out.
    float spread;
    uint32_t reserved_word; ///< Leave it 0.

    float depth_db;     ///< Duck: how far it turns the sound down.
    float hold_seconds; ///< Duck: how long it stays down before the release, which bridges pauses in speech.
} bell_effect_options;

/// A field of bell_effect_options. docs/reference/effects.md says which glide. One that is not a number
/// changes through bell_effect_set_options. The constants' values never change.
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
    BELL_PARAMETER_MAX_TIME = 23,
    BELL_PARAMETER_OVERSAMPLING = 24,
    BELL_PARAMETER_LOOKAHEAD = 25,
    BELL_PARAMETER_DECAY = 26,
    BELL_PARAMETER_PRE_DELAY = 27,
    BELL_PARAMETER_DAMPING = 28,
    BELL_PARAMETER_LENGTH = 29,
    BELL_PARAMETER_EXPONENT = 30,
    BELL_PARAMETER_SEED = 31,
    BELL_PARAMETER_NORMALIZE = 32,
    BELL_PARAMETER_CURVE = 33,
    BELL_PARAMETER_NUMERATOR = 34,
    BELL_PARAMETER_DENOMINATOR = 35,
    BELL_PARAMETER_RESPONSE = 36,
    BELL_PARAMETER_SIDE_CHAIN = 37,
    BELL_PARAMETER_SPREAD = 38,
    BELL_PARAMETER_DEPTH = 39,
    BELL_PARAMETER_HOLD = 40,
} bell_parameter;

/// The C type of a parameter's field.
typedef enum bell_parameter_kind {
    BELL_PARAMETER_KIND_NUMBER = 0,  ///< float
    BELL_PARAMETER_KIND_FLAG = 1,    ///< bell_bool
    BELL_PARAMETER_KIND_FLOATS = 2,  ///< `const float *`, with a uint32_t count
    BELL_PARAMETER_KIND_DOUBLES = 3, ///< `const double *`, with a uint32_t count
    BELL_PARAMETER_KIND_CLIP = 4,    ///< bell_clip
    BELL_PARAMETER_KIND_BUS = 5,     ///< `const char *`, the name of a bus
} bell_parameter_kind;

/// What a loader or an editor needs to handle a parameter without knowing it.
typedef struct bell_parameter_info {
    char name[32];  ///< As written in a bank: "pre_delay".
    uint64_t types; ///< Bit t is set if the bell_effect_type t has it.
    bell_parameter_kind kind;
    uint32_t offset;       ///< Of its field in bell_effect_options.
    uint32_t count_offset; ///< Of an array's count.
    float low, high;       ///< The range of a number, or of an array's count.
    bell_bool ramps;       ///< It glides, and so a snapshot or a dial can move it.
} bell_parameter_info;

/// Fills `size` bytes of options with the defaults. Call it through bell_effect_defaults.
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

/// Adds an effect at the end of a bus's chain, which has the output's channels. If sound is passing it fades
/// in over 10 ms, and otherwise it is in from the first frame. `effect` may be NULL.
///
/// It is the game's own, so it stays when banks come and go, and when the graph is replaced.
BELL_API bell_result bell_bus_add_effect(bell_engine *engine, bell_bus bus,
                                         const bell_effect_options *options, bell_effect *effect);

/// Adds an effect at the end of a voice's chain, which comes before its gain and panning. The voice lasts
/// until its tails have rung out, unless it is stopped. `effect` may be NULL.
///
/// It fades in as on a bus, and on a voice that has yet to start it is in from the first frame. The chain has
/// the clip's channels, except that a mono clip is processed as a stereo pair. That is heard as stereo once
/// the chain has a pan, a reverb or a stereo convolution.
///
/// A pause holds the chain's tails where they are. Where the clip stops or starts in mid-sound under a fade,
/// as at a pause or after a time as a virtual voice, the chain's input also fades over 10 ms, so that no echo
/// clicks.
///
/// Effects can be added while the clip is still loading. They are built for two channels, and built again if
/// the clip turns out to have more, so keep a convolution's response loaded until the voice starts.
BELL_API bell_result bell_voice_add_effect(bell_engine *engine, bell_voice voice,
                                           const bell_effect_options *options, bell_effect *effect);

/// Crossfades a bus's chain to these `count` effects, all or none. An effect stays, with its handle and
/// state, if one of them has its name or, for one with no name, its type. A custom effect with no name and a
/// `release` must have the same `user` too.
BELL_API bell_result bell_bus_set_effects(bell_engine *engine, bell_bus bus,
                                          const bell_effect_options *effects, size_t count, float seconds);

/// Replaces a voice's chain, like bell_bus_set_effects.
BELL_API bell_result bell_voice_set_effects(bell_engine *engine, bell_voice voice,
                                            const bell_effect_options *effects, size_t count, float seconds);

/// Turns `bus` down by `depth_db`, a positive number, while `under` sounds. It adds a compressor with a side
/// chain and no latency, which can be tuned or removed like any other. `effect` may be NULL.
///
/// It reaches its whole depth when `under` peaks at -35 dB, with an attack of 0.03 s and a release of 0.5 s.
/// Quieter sound ducks less: for one depth at any level, and a hold, add a BELL_EFFECT_DUCK. A second call
/// for the same two buses sets that duck anew, so a game may call it for each level.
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
/// reverb's decay, builds the effect anew in this call: the input crosses over, and the old tail rings out
/// for at most BELL_MAX_TAIL_SECONDS.
///
/// The old tail fades if another such change follows. Building a reverb takes milliseconds of the caller's
/// time, so on every frame ramp its `wet`, never its decay.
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

/// Moves an effect to `index` in its chain. It keeps its state. If sound is passing, the effect fades out
/// over 10 ms, changes places and fades in.
BELL_API bell_result bell_effect_move(bell_engine *engine, bell_effect effect, uint32_t index);

/// Takes an effect out over `seconds`. The handle is stale at once. Its tail then rings out for at most
/// BELL_MAX_TAIL_SECONDS. To drop the tail as well, set its `bypass` to 1 first.
BELL_API bell_result bell_effect_remove(bell_engine *engine, bell_effect effect, float seconds);

#endif

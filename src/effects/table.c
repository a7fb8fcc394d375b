// The effect types and their parameters: names, fields, ranges and defaults.
#include "effects/options.h"

#include "base/sized.h"

#define TYPE(name) ((uint64_t)1 << BELL_EFFECT_##name)
#define ALL (((uint64_t)1 << EFFECT_TYPE_COUNT) - 1)
#define SHELVES (TYPE(LOWSHELF) | TYPE(HIGHSHELF))
#define RESONANT                                                                                             \
    (TYPE(LOWPASS) | TYPE(HIGHPASS) | TYPE(BANDPASS) | TYPE(NOTCH) | TYPE(ALLPASS) | TYPE(PEAKING))
#define DYNAMICS (TYPE(COMPRESSOR) | TYPE(LIMITER))
#define REVERBS (TYPE(REVERB) | TYPE(SHAPED_REVERB))

#define AT(field) offsetof(bell_effect_options, field)
#define RAMPED(name, field, low, high, types)                                                                \
    { name, types, BELL_PARAMETER_KIND_NUMBER, AT(field), 0, low, high, true }
#define BUILT(name, field, low, high, types)                                                                 \
    { name, types, BELL_PARAMETER_KIND_NUMBER, AT(field), 0, low, high, false }
#define ARRAY(field, kind, low, high, types)                                                                 \
    { #field, types, BELL_PARAMETER_KIND_##kind, AT(field), AT(field##_count), low, high, false }
#define OTHER(field, kind, types)                                                                            \
    { #field, types, BELL_PARAMETER_KIND_##kind, AT(field), 0, 0, 0, false }

static const bell_parameter_info parameters[PARAMETER_COUNT] = {
    [BELL_PARAMETER_WET] = RAMPED("wet", wet, 0, 1000, ALL),
    [BELL_PARAMETER_DRY] = RAMPED("dry", dry, 0, 1000, ALL),
    [BELL_PARAMETER_BYPASS] = RAMPED("bypass", bypass, 0, 1, ALL),
    [BELL_PARAMETER_GAIN] = RAMPED("gain", gain, -1000, 1000, TYPE(GAIN)),
    [BELL_PARAMETER_PAN] = RAMPED("pan", pan, -1, 1, TYPE(PAN)),
    [BELL_PARAMETER_FREQUENCY] = RAMPED("frequency", frequency_hz, 0, 384000, RESONANT | SHELVES),
    [BELL_PARAMETER_Q] = RAMPED("q", q, 0, 1000, RESONANT),
    [BELL_PARAMETER_GAIN_DB] = RAMPED("gain_db", gain_db, -80, 80, TYPE(PEAKING) | SHELVES),
    [BELL_PARAMETER_TIME] = RAMPED("time", time_seconds, 0, 180, TYPE(DELAY)),
    [BELL_PARAMETER_FEEDBACK] = RAMPED("feedback", feedback, -0.999f, 0.999f, TYPE(DELAY)),
    [BELL_PARAMETER_AMOUNT] = RAMPED("amount", amount, 0, 10000, TYPE(DISTORTION)),
    [BELL_PARAMETER_THRESHOLD] = RAMPED("threshold", threshold_db, -100, 0, TYPE(COMPRESSOR)),
    [BELL_PARAMETER_KNEE] = RAMPED("knee", knee_db, 0, 40, TYPE(COMPRESSOR)),
    [BELL_PARAMETER_RATIO] = RAMPED("ratio", ratio, 1, 100, TYPE(COMPRESSOR)),
    [BELL_PARAMETER_ATTACK] = RAMPED("attack", attack_seconds, 0, 10, TYPE(COMPRESSOR)),
    [BELL_PARAMETER_RELEASE] = RAMPED("release", release_seconds, 0, 10, DYNAMICS),
    [BELL_PARAMETER_MAKEUP] = RAMPED("makeup", makeup, 0, 1, TYPE(COMPRESSOR)),
    [BELL_PARAMETER_RANGE] = RAMPED("range", range_db, 0, 200, TYPE(COMPRESSOR)),
    [BELL_PARAMETER_CEILING] = RAMPED("ceiling", ceiling_db, -60, 24, TYPE(LIMITER)),
    [BELL_PARAMETER_VALUE_0] = RAMPED("value_0", values[0], -1e9f, 1e9f, TYPE(CUSTOM)),
    [BELL_PARAMETER_VALUE_1] = RAMPED("value_1", values[1], -1e9f, 1e9f, TYPE(CUSTOM)),
    [BELL_PARAMETER_VALUE_2] = RAMPED("value_2", values[2], -1e9f, 1e9f, TYPE(CUSTOM)),
    [BELL_PARAMETER_VALUE_3] = RAMPED("value_3", values[3], -1e9f, 1e9f, TYPE(CUSTOM)),
    [BELL_PARAMETER_MAX_TIME] = BUILT("max_time", max_time_seconds, 0, 180, TYPE(DELAY)),
    [BELL_PARAMETER_OVERSAMPLING] =
        BUILT("oversampling", oversampling, 1, 4, TYPE(SHAPER) | TYPE(DISTORTION)),
    [BELL_PARAMETER_LOOKAHEAD] = BUILT("lookahead", lookahead_seconds, 0, 0.1f, DYNAMICS),
    [BELL_PARAMETER_DECAY] = BUILT("decay", decay_seconds, 0.01f, 10, TYPE(REVERB)),
    [BELL_PARAMETER_PRE_DELAY] = BUILT("pre_delay", pre_delay_seconds, 0, 1, REVERBS),
    [BELL_PARAMETER_DAMPING] = BUILT("damping", damping, 0, 1, TYPE(REVERB)),
    [BELL_PARAMETER_LENGTH] = BUILT("length", length_seconds, 0.01f, 30, TYPE(SHAPED_REVERB)),
    [BELL_PARAMETER_EXPONENT] = BUILT("exponent", exponent, 0, 100, TYPE(SHAPED_REVERB)),
    [BELL_PARAMETER_SEED] = BUILT("seed", seed, 0, 16777216, REVERBS),
    [BELL_PARAMETER_NORMALIZE] = OTHER(normalize, FLAG, TYPE(CONVOLUTION)),
    [BELL_PARAMETER_CURVE] = ARRAY(curve, FLOATS, 2, 1048576, TYPE(SHAPER)),
    [BELL_PARAMETER_NUMERATOR] = ARRAY(numerator, DOUBLES, 1, MAX_IIR_COEFFICIENTS, TYPE(IIR)),
    [BELL_PARAMETER_DENOMINATOR] = ARRAY(denominator, DOUBLES, 1, MAX_IIR_COEFFICIENTS, TYPE(IIR)),
    [BELL_PARAMETER_RESPONSE] = OTHER(response, CLIP, TYPE(CONVOLUTION)),
    [BELL_PARAMETER_SIDE_CHAIN] = OTHER(side_chain, BUS, TYPE(COMPRESSOR) | TYPE(CUSTOM)),
};

static const char *const type_names[EFFECT_TYPE_COUNT] = {
    [BELL_EFFECT_GAIN] = "gain",
    [BELL_EFFECT_PAN] = "pan",
    [BELL_EFFECT_LOWPASS] = "lowpass",
    [BELL_EFFECT_HIGHPASS] = "highpass",
    [BELL_EFFECT_BANDPASS] = "bandpass",
    [BELL_EFFECT_NOTCH] = "notch",
    [BELL_EFFECT_ALLPASS] = "allpass",
    [BELL_EFFECT_PEAKING] = "peaking",
    [BELL_EFFECT_LOWSHELF] = "lowshelf",
    [BELL_EFFECT_HIGHSHELF] = "highshelf",
    [BELL_EFFECT_IIR] = "iir",
    [BELL_EFFECT_DELAY] = "delay",
    [BELL_EFFECT_SHAPER] = "shaper",
    [BELL_EFFECT_DISTORTION] = "distortion",
    [BELL_EFFECT_COMPRESSOR] = "compressor",
    [BELL_EFFECT_LIMITER] = "limiter",
    [BELL_EFFECT_CONVOLUTION] = "convolution",
    [BELL_EFFECT_REVERB] = "reverb",
    [BELL_EFFECT_SHAPED_REVERB] = "shaped_reverb",
    [BELL_EFFECT_CUSTOM] = "custom",
};

const char *bell_effect_type_name(bell_effect_type type) {
    return (unsigned)type < EFFECT_TYPE_COUNT ? type_names[type] : NULL;
}

const bell_parameter_info *bell_parameter_describe(bell_parameter parameter) {
    return (unsigned)parameter < PARAMETER_COUNT ? &parameters[parameter] : NULL;
}

void bell_effect_options_init(bell_effect_options *options, size_t size, bell_effect_type type) {
    const bool is_reverb = type == BELL_EFFECT_REVERB || type == BELL_EFFECT_SHAPED_REVERB;
    const bool is_delay = type == BELL_EFFECT_DELAY, is_limiter = type == BELL_EFFECT_LIMITER;
    const bell_effect_options defaults = {
        .size = sizeof defaults,
        .type = type,
        .wet = is_reverb ? 0.3f : (is_delay ? 0.5f : 1),
        .dry = is_reverb || is_delay ? 1 : 0,
        .gain = 1,
        .frequency_hz = 1000,
        .q = type == BELL_EFFECT_LOWPASS || type == BELL_EFFECT_HIGHPASS ? 0.70710678f : 1,
        .time_seconds = 0.25f,
        .max_time_seconds = 1,
        .feedback = 0.35f,
        .amount = 50,
        .oversampling = type == BELL_EFFECT_DISTORTION ? 4 : 1,
        .threshold_db = -24,
        .knee_db = 30,
        .ratio = 12,
        .attack_seconds = 0.003f,
        .release_seconds = is_limiter ? 0.1f : 0.25f,
        .makeup = 0.6f,
        .range_db = 200,
        .lookahead_seconds = is_limiter ? 0.003f : 0.006f,
        .ceiling_db = -1,
        .normalize = true,
        .decay_seconds = 1.5f,
        .pre_delay_seconds = type == BELL_EFFECT_REVERB ? 0.02f : 0,
        .damping = 0.5f,
        .length_seconds = 2,
        .exponent = 2,
    };
    bell_sized_init(options, size, &defaults);
}

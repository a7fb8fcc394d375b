// Checking and comparing effects' settings, by the table of parameters.
#ifndef BELL_EFFECTS_OPTIONS_H
#define BELL_EFFECTS_OPTIONS_H

#include <bellcote/effect.h>

enum {
    EFFECT_TYPE_COUNT = BELL_EFFECT_CUSTOM + 1,
    PARAMETER_COUNT = BELL_PARAMETER_SIDE_CHAIN + 1,
    /// The parameters below this one ramp.
    RAMPED_PARAMETER_COUNT = BELL_PARAMETER_VALUE_3 + 1,
    MAX_IIR_COEFFICIENTS = 32,
};

/// Whether effects of `type` have `parameter`, which may be any number.
bool bell_effect_type_has(bell_effect_type type, bell_parameter parameter);

/// The value of a parameter that is a number.
float bell_effect_number(const bell_effect_options *options, bell_parameter parameter);

/// Stores a parameter that is a number, unchecked.
void bell_effect_store_number(bell_effect_options *options, bell_parameter parameter, float value);

/// Fails unless effects of `type` have `parameter`, and it is a number.
bell_result bell_effect_check_parameter(bell_effect_type type, bell_parameter parameter, bell_error *error);

/// Fails unless effects of `type` have `parameter`, and it is a number that may be `value`.
bell_result bell_effect_check_number(bell_effect_type type, bell_parameter parameter, float value,
                                     bell_error *error);

/// Checks the caller's `given`, and copies into `options` the fields that its type has. The rest get their
/// defaults. Strings and arrays are still the caller's.
bell_result bell_effect_options_read(bell_effect_options *options, const bell_effect_options *given,
                                     bell_error *error);

/// Whether a state built from `built` can reach `wanted` by ramps alone. Both have been read.
bool bell_effect_can_ramp(const bell_effect_options *built, const bell_effect_options *wanted);

#endif

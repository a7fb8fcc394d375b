// Effects' settings: their defaults, checks, copies and comparisons, all by the types' descriptors.
#ifndef BELL_EFFECTS_OPTIONS_H
#define BELL_EFFECTS_OPTIONS_H

#include <bellcote/effect.h>

enum {
    MAX_EFFECT_PARAMETERS = 32, ///< Of one type, so that a set of its rows fits in a uint32_t.
    MAX_PARAMETER_IDS = 128,    ///< Every bell_parameter is below this.
};

typedef struct effect_descriptor effect_descriptor;
typedef struct effect_parameter effect_parameter;

uint32_t bell_effect_type_count(void);

/// NULL past the last type.
const effect_descriptor *bell_effect_descriptor(bell_effect_type type);

/// A type's row for `parameter`, which may be any number. NULL if it has none.
const effect_parameter *bell_effect_parameter(bell_effect_type type, bell_parameter parameter);

/// The value of a parameter that is a number. 0 if the type lacks it.
float bell_effect_number(const bell_effect_options *options, bell_parameter parameter);

/// Stores a parameter that is a number, unchecked, if the type has it.
void bell_effect_store_number(bell_effect_options *options, bell_parameter parameter, float value);

/// Fails unless effects of `type` have `parameter`, and it is a number.
bell_result bell_effect_check_parameter(bell_effect_type type, bell_parameter parameter, bell_error *error);

/// Fails unless effects of `type` have `parameter`, and it is a number that may be `value`.
bell_result bell_effect_check_number(bell_effect_type type, bell_parameter parameter, float value,
                                     bell_error *error);

/// Fails unless a state built from `options` can glide to `value` of `parameter`, with no need to be built
/// anew.
bell_result bell_effect_check_glide(const bell_effect_options *options, bell_parameter parameter,
                                    double value, bell_error *error);

/// Checks the caller's `given`, and copies into `options` the fields that its type has. The rest get their
/// defaults. Strings and arrays are still the caller's.
bell_result bell_effect_options_read(bell_effect_options *options, const bell_effect_options *given,
                                     bell_error *error);

/// Whether a state built from `built` can reach `wanted` by ramps alone. Both have been read.
bool bell_effect_can_ramp(const bell_effect_options *built, const bell_effect_options *wanted);

/// The room that bell_effect_options_copy needs.
size_t bell_effect_options_bytes(const bell_effect_options *options);

/// Copies options that have been read into `memory`, with their strings and arrays after them.
bell_effect_options *bell_effect_options_copy(void *memory, const bell_effect_options *options);

#endif

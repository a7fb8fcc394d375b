// Effects' settings: their defaults, checks, copies and comparisons, all by the types' descriptors.
#include "effects/options.h"

#include "base/sized.h"
#include "effects/descriptor.h"

#include <float.h>

const effect_parameter *bell_effect_parameter(bell_effect_type type, bell_parameter parameter) {
    EACH_PARAMETER (row, bell_effect_descriptor(type))
        if (row->id == parameter)
            return row;
    return NULL;
}

float bell_effect_number(const bell_effect_options *options, bell_parameter parameter) {
    const effect_parameter *row = bell_effect_parameter(options->type, parameter);
    return row ? (float)bell_option_get(&row->field, options) : 0;
}

void bell_effect_store_number(bell_effect_options *options, bell_parameter parameter, float value) {
    const effect_parameter *row = bell_effect_parameter(options->type, parameter);
    if (row)
        bell_option_set(&row->field, options, value);
}

// The other types' fields get usable values too, so that a game can change the type and keep the rest.
void bell_effect_options_init(bell_effect_options *options, size_t size, bell_effect_type type) {
    bell_effect_options defaults = {.size = sizeof defaults, .type = type};
    for (uint32_t other = bell_effect_type_count(); other-- > 0;) {
        const effect_descriptor *descriptor = bell_effect_descriptor(other);
        EACH_PARAMETER (row, descriptor)
            if (row->field.initial != 0 && !row->keeps_default_to_itself)
                bell_option_reset(&row->field, &defaults);
    }
    const effect_descriptor *own = bell_effect_descriptor(type);
    for (uint32_t row = 0; own && row < own->parameter_count; row++)
        bell_option_reset(&own->parameters[row].field, &defaults);
    bell_sized_init(options, size, &defaults);
}

bell_result bell_effect_check_parameter(bell_effect_type type, bell_parameter parameter, bell_error *error) {
    const effect_parameter *row = bell_effect_parameter(type, parameter);
    if (row && row->field.type == OPTION_FLOAT)
        return BELL_OK;
    if (row)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, "Reach it through the effect's options.",
                         "%s is not a number", row->field.name);
    const bell_parameter_info *info = bell_parameter_describe(parameter);
    if (!info)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "the parameter is %u, which no effect has",
                         (unsigned)parameter);
    return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "a %s effect has no %s", bell_effect_type_name(type),
                     info->name);
}

bell_result bell_effect_check_number(bell_effect_type type, bell_parameter parameter, float value,
                                     bell_error *error) {
    BELL_TRY(bell_effect_check_parameter(type, parameter, error));
    const option *field = &bell_effect_parameter(type, parameter)->field;
    return bell_option_check_number(field, field->name, value, error);
}

bell_result bell_effect_check_glide(const bell_effect_options *options, bell_parameter parameter,
                                    double value, bell_error *error) {
    BELL_TRY(bell_effect_check_parameter(options->type, parameter, error));
    const effect_parameter *row = bell_effect_parameter(options->type, parameter);
    if (!row->glides)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT,
                         "Blend between two effects instead, by their wet gains or the sends to them.",
                         "%s does not ramp, so it cannot be blended", row->field.name);
    BELL_TRY(bell_check_range(error, row->field.name, value, -FLT_MAX, FLT_MAX));
    BELL_TRY(bell_option_check_number(&row->field, row->field.name, (float)value, error));
    if (!row->limit || (float)value <= bell_effect_number(options, row->limit))
        return BELL_OK;
    return BELL_FAIL(error, BELL_ERROR_ARGUMENT, "Raise that limit.",
                     "%s is %g, but the %s can glide only up to its %s of %g", row->field.name, value,
                     bell_effect_type_name(options->type),
                     bell_effect_parameter(options->type, row->limit)->field.name,
                     bell_effect_number(options, row->limit));
}

// `options` holds the type's defaults.
static bell_result read_fields(bell_effect_options *options, const bell_effect_options *given,
                               bell_error *error) {
    const effect_descriptor *descriptor = bell_effect_descriptor(given->type);
    options->name = given->name;
    EACH_PARAMETER (row, descriptor) {
        const option *field = &row->field;
        BELL_TRY(bell_option_check(field, field->name ? field->name : field->member, given, error));
        bell_option_copy(field, options, given);
    }
    EACH_PARAMETER (row, descriptor)
        if (row->limit && bell_effect_number(options, row->limit) < bell_effect_number(options, row->id))
            bell_effect_store_number(options, row->limit, bell_effect_number(options, row->id));
    return descriptor->check ? descriptor->check(options, error) : BELL_OK;
}

bell_result bell_effect_check(const bell_effect_options *options, bell_error *error) {
    bell_effect_options unused;
    return bell_effect_options_read(&unused, options, error);
}

bell_result bell_effect_options_read(bell_effect_options *options, const bell_effect_options *given,
                                     bell_error *error) {
    BELL_TRY(bell_check_given(error, "the effect's options", given));
    const bell_effect_options defaults = bell_effect_defaults(given->type);
    bell_effect_options whole = defaults;
    BELL_TRY(bell_sized_read(&whole, given, "bell_effect_options", error));
    BELL_TRY(bell_check_range(error, "the effect's type", whole.type, 0, bell_effect_type_count() - 1));
    *options = defaults;
    const bell_result result = read_fields(options, &whole, error);
    if (result != BELL_OK)
        bell_error_add_subject(error, whole.name ? whole.name : bell_effect_type_name(whole.type));
    return result;
}

bool bell_effect_can_ramp(const bell_effect_options *built, const bell_effect_options *wanted) {
    if (built->type != wanted->type)
        return false;
    EACH_PARAMETER (row, bell_effect_descriptor(built->type)) {
        const bool is_built_in = !row->glides && row->field.form != OPTION_BUS_NAME;
        if (is_built_in && !bell_option_is_same(&row->field, built, wanted))
            return false;
    }
    return true;
}

// Points the member at `offset` of `copy` at a copy of its `byte_count` bytes, which starts `used` bytes into
// `copy`. Returns how many are then in use. Without a `copy` it only counts.
static size_t keep(char *copy, size_t used, const bell_effect_options *options, size_t offset,
                   size_t byte_count) {
    if (copy && byte_count) {
        const void *bytes;
        memcpy((void *)&bytes, (const char *)options + offset, sizeof bytes);
        bytes = memcpy(copy + used, bytes, byte_count);
        memcpy(copy + offset, (const void *)&bytes, sizeof bytes);
    }
    return used + (byte_count + sizeof(double) - 1) / sizeof(double) * sizeof(double);
}

static size_t keep_text(char *copy, size_t used, const bell_effect_options *options, size_t offset) {
    const char *text;
    memcpy((void *)&text, (const char *)options + offset, sizeof text);
    return keep(copy, used, options, offset, text ? strlen(text) + 1 : 0);
}

static size_t keep_all(char *copy, const bell_effect_options *options) {
    size_t used = keep_text(copy, sizeof *options, options, offsetof(bell_effect_options, name));
    EACH_PARAMETER (row, bell_effect_descriptor(options->type)) {
        if (row->field.type == OPTION_TEXT) {
            used = keep_text(copy, used, options, row->field.offset);
        } else if (bell_option_is_array(&row->field)) {
            const option_array array = bell_option_get_array(&row->field, options);
            used = keep(copy, used, options, row->field.offset, array.count * array.item_bytes);
        }
    }
    return used;
}

size_t bell_effect_options_bytes(const bell_effect_options *options) {
    return keep_all(NULL, options);
}

bell_effect_options *bell_effect_options_copy(void *memory, const bell_effect_options *options) {
    keep_all(memcpy(memory, options, sizeof *options), options);
    return memory;
}

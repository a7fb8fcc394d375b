// Checking and comparing effects' settings, by the table of parameters.
#include "effects/options.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/sized.h"

#include <math.h>
#include <string.h>

enum {
    MAX_CUSTOM_STATE_BYTES = 1 << 28
};

// A parameter's value as bytes: those of its field, or of the array that the field points to.
typedef struct span {
    const void *bytes;
    size_t count, item_bytes;
} span;

static size_t field_bytes(const bell_parameter_info *info) {
    switch (info->kind) {
    case BELL_PARAMETER_KIND_NUMBER:
    case BELL_PARAMETER_KIND_FLAG:
        return sizeof(uint32_t);
    case BELL_PARAMETER_KIND_CLIP:
        return sizeof(bell_clip);
    default:
        return sizeof(void *);
    }
}

static span value_of(const bell_effect_options *options, const bell_parameter_info *info) {
    const char *fields = (const char *)options;
    if (!info->count_offset)
        return (span){fields + info->offset, 1, field_bytes(info)};
    const void *items;
    uint32_t count;
    memcpy(&items, fields + info->offset, sizeof items);
    memcpy(&count, fields + info->count_offset, sizeof count);
    return (span){items, count, info->kind == BELL_PARAMETER_KIND_FLOATS ? sizeof(float) : sizeof(double)};
}

bool bell_effect_type_has(bell_effect_type type, bell_parameter parameter) {
    const bell_parameter_info *info = bell_parameter_describe(parameter);
    return info && (info->types >> type & 1);
}

float bell_effect_number(const bell_effect_options *options, bell_parameter parameter) {
    float value;
    memcpy(&value, (const char *)options + bell_parameter_describe(parameter)->offset, sizeof value);
    return value;
}

void bell_effect_store_number(bell_effect_options *options, bell_parameter parameter, float value) {
    memcpy((char *)options + bell_parameter_describe(parameter)->offset, &value, sizeof value);
}

bell_result bell_effect_check_parameter(bell_effect_type type, bell_parameter parameter, bell_error *error) {
    BELL_TRY(bell_check_range(error, "the parameter", parameter, 0, PARAMETER_COUNT - 1));
    const bell_parameter_info *info = bell_parameter_describe(parameter);
    if (!bell_effect_type_has(type, parameter))
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "a %s effect has no %s",
                         bell_effect_type_name(type), info->name);
    if (info->kind != BELL_PARAMETER_KIND_NUMBER)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, "Reach it through the effect's options.",
                         "%s is not a number", info->name);
    return BELL_OK;
}

bell_result bell_effect_check_number(bell_effect_type type, bell_parameter parameter, float value,
                                     bell_error *error) {
    BELL_TRY(bell_effect_check_parameter(type, parameter, error));
    const bell_parameter_info *info = bell_parameter_describe(parameter);
    if (parameter == BELL_PARAMETER_OVERSAMPLING && value != 1 && value != 2 && value != 4)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "oversampling is %g, but must be 1, 2 or 4",
                         value);
    return bell_check_range(error, info->name, value, info->low, info->high);
}

static bell_result check_array(span array, const bell_parameter_info *info, bell_error *error) {
    if (array.count < (size_t)info->low || array.count > (size_t)info->high)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "%s has %zu numbers, but must have %.0f to %.0f",
                         info->name, array.count, info->low, info->high);
    BELL_TRY(bell_check_given(error, info->name, array.bytes));
    for (size_t i = 0; i < array.count; i++) {
        const double item = info->kind == BELL_PARAMETER_KIND_FLOATS ? ((const float *)array.bytes)[i]
                                                                     : ((const double *)array.bytes)[i];
        if (!isfinite(item))
            return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "%s[%zu] is not finite", info->name, i);
    }
    return BELL_OK;
}

// The Schur-Cohn test: lowers the order step by step, and every reflection coefficient must be under 1.
static bool is_stable(const double *denominator, uint32_t count) {
    double terms[MAX_IIR_COEFFICIENTS], lower[MAX_IIR_COEFFICIENTS];
    memcpy(terms, denominator, count * sizeof *terms);
    for (uint32_t order = count - 1; order > 0; order--) {
        const double reflection = terms[order] / terms[0];
        if (!(fabs(reflection) < 1))
            return false;
        for (uint32_t i = 0; i < order; i++)
            lower[i] = terms[i] - reflection * terms[order - i];
        memcpy(terms, lower, order * sizeof *terms);
    }
    return true;
}

static bell_result check_denominator(const bell_effect_options *options, bell_error *error) {
    if (options->denominator[0] == 0)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "denominator[0] is 0");
    if (!is_stable(options->denominator, options->denominator_count))
        return BELL_FAIL(
            error, BELL_ERROR_ARGUMENT,
            "Check the signs: the output's terms are subtracted. Split a high order into biquads.",
            "the filter is unstable: denominator has a root on or outside the unit circle");
    return BELL_OK;
}

static bell_result read_parameter(bell_effect_options *options, const bell_effect_options *given,
                                  bell_parameter parameter, bell_error *error) {
    const bell_parameter_info *info = bell_parameter_describe(parameter);
    memcpy((char *)options + info->offset, (const char *)given + info->offset, field_bytes(info));
    if (info->kind == BELL_PARAMETER_KIND_NUMBER)
        return bell_effect_check_number(given->type, parameter, bell_effect_number(given, parameter), error);
    if (!info->count_offset)
        return BELL_OK;
    memcpy((char *)options + info->count_offset, (const char *)given + info->count_offset, sizeof(uint32_t));
    BELL_TRY(check_array(value_of(given, info), info, error));
    return parameter == BELL_PARAMETER_DENOMINATOR ? check_denominator(given, error) : BELL_OK;
}

static bell_result read_custom(bell_effect_options *options, const bell_effect_options *given,
                               bell_error *error) {
    if (!given->process)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "process is NULL");
    options->process = given->process;
    options->user = given->user;
    options->state_bytes = given->state_bytes;
    return bell_check_range(error, "state_bytes", (double)given->state_bytes, 0, MAX_CUSTOM_STATE_BYTES);
}

static bell_result read_fields(bell_effect_options *options, const bell_effect_options *given,
                               bell_error *error) {
    *options = bell_effect_defaults(given->type);
    options->name = given->name;
    for (bell_parameter parameter = 0; (unsigned)parameter < PARAMETER_COUNT; parameter++)
        if (bell_effect_type_has(given->type, parameter))
            BELL_TRY(read_parameter(options, given, parameter, error));
    options->max_time_seconds = bell_maxf(options->max_time_seconds, options->time_seconds);
    return given->type == BELL_EFFECT_CUSTOM ? read_custom(options, given, error) : BELL_OK;
}

bell_result bell_effect_check(const bell_effect_options *options, bell_error *error) {
    bell_effect_options unused;
    return bell_effect_options_read(&unused, options, error);
}

bell_result bell_effect_options_read(bell_effect_options *options, const bell_effect_options *given,
                                     bell_error *error) {
    BELL_TRY(bell_check_given(error, "the effect's options", given));
    bell_effect_options whole = bell_effect_defaults(given->type);
    BELL_TRY(bell_sized_read(&whole, given, "bell_effect_options", error));
    BELL_TRY(bell_check_range(error, "the effect's type", whole.type, 0, EFFECT_TYPE_COUNT - 1));
    const bell_result result = read_fields(options, &whole, error);
    if (result != BELL_OK)
        bell_error_add_subject(error, whole.name ? whole.name : bell_effect_type_name(whole.type));
    return result;
}

static bool is_same(span a, span b) {
    return a.count == b.count &&
           (a.bytes == b.bytes || memcmp(a.bytes, b.bytes, a.count * a.item_bytes) == 0);
}

bool bell_effect_can_ramp(const bell_effect_options *built, const bell_effect_options *wanted) {
    if (built->type != wanted->type || built->process != wanted->process || built->user != wanted->user ||
        built->state_bytes != wanted->state_bytes)
        return false;
    for (bell_parameter parameter = 0; (unsigned)parameter < PARAMETER_COUNT; parameter++) {
        const bell_parameter_info *info = bell_parameter_describe(parameter);
        const bool is_built = !info->ramps && info->kind != BELL_PARAMETER_KIND_BUS;
        if (is_built && bell_effect_type_has(built->type, parameter) &&
            !is_same(value_of(built, info), value_of(wanted, info)))
            return false;
    }
    return true;
}

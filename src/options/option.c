// Reading, writing and checking a member of an options struct by its row.
#include "options/option.h"

#include <math.h>

// A member that is a number, of any type.
typedef union number {
    float as_float;
    double as_double;
    int32_t as_signed;
    uint32_t as_unsigned;
    uint64_t as_wide;
} number;

// A copy of a constant size is a plain load and store.
static void copy_number(void *to, const void *from, const option *row) {
    if (row->byte_count == sizeof(uint64_t))
        memcpy(to, from, sizeof(uint64_t));
    else
        memcpy(to, from, sizeof(uint32_t));
}

double bell_option_get(const option *row, const void *options) {
    number value = {0};
    copy_number(&value, (const char *)options + row->offset, row);
    switch (row->type) {
    case OPTION_FLOAT:
        return value.as_float;
    case OPTION_DOUBLE:
        return value.as_double;
    case OPTION_SIGNED:
        return value.as_signed;
    default:
        return row->byte_count == sizeof(uint64_t) ? (double)value.as_wide : value.as_unsigned;
    }
}

void bell_option_set(const option *row, void *options, double value) {
    number stored;
    if (row->type == OPTION_FLOAT)
        stored.as_float = (float)value;
    else if (row->type == OPTION_DOUBLE)
        stored.as_double = value;
    else if (row->type == OPTION_SIGNED)
        stored.as_signed = (int32_t)value;
    else if (row->byte_count == sizeof(uint64_t))
        stored.as_wide = (uint64_t)value;
    else
        stored.as_unsigned = (uint32_t)value;
    copy_number((char *)options + row->offset, &stored, row);
}

option_array bell_option_get_array(const option *row, const void *options) {
    option_array array = {.item_bytes = row->type == OPTION_FLOATS ? sizeof(float) : sizeof(double)};
    memcpy((void *)&array.items, (const char *)options + row->offset, sizeof array.items);
    memcpy(&array.count, (const char *)options + row->count_offset, sizeof array.count);
    return array;
}

void bell_option_set_array(const option *row, void *options, const void *items, uint32_t count) {
    memcpy((char *)options + row->offset, (const void *)&items, sizeof items);
    memcpy((char *)options + row->count_offset, &count, sizeof count);
}

void bell_option_reset(const option *row, void *options) {
    if (bell_option_is_number(row))
        bell_option_set(row, options, row->initial);
    else if (bell_option_is_array(row))
        bell_option_set_array(row, options, NULL, 0);
    else if (row->initial_value)
        memcpy((char *)options + row->offset, row->initial_value, row->byte_count);
    else
        memset((char *)options + row->offset, 0, row->byte_count);
}

void bell_option_copy(const option *row, void *to, const void *from) {
    memcpy((char *)to + row->offset, (const char *)from + row->offset, row->byte_count);
    if (bell_option_is_array(row))
        memcpy((char *)to + row->count_offset, (const char *)from + row->count_offset, sizeof(uint32_t));
}

bool bell_option_is_same(const option *row, const void *a, const void *b) {
    if (!bell_option_is_array(row))
        return memcmp((const char *)a + row->offset, (const char *)b + row->offset, row->byte_count) == 0;
    const option_array first = bell_option_get_array(row, a), second = bell_option_get_array(row, b);
    return first.count == second.count &&
           (first.items == second.items ||
            memcmp(first.items, second.items, first.count * first.item_bytes) == 0);
}

// A float is held to its limits as floats, or one that is set to a limit such as 0.1 would miss it.
static double as_stored(const option *row, double limit) {
    return row->type == OPTION_FLOAT || row->type == OPTION_VECTOR ? (float)limit : limit;
}

bell_result bell_option_check_number(const option *row, const char *label, double value, bell_error *error) {
    if (row->form == OPTION_FLAG || value == as_stored(row, row->initial))
        return BELL_OK;
    return bell_check_range(error, label, value, as_stored(row, row->low), as_stored(row, row->high));
}

static bell_result check_vector(const option *row, const char *label, const void *options,
                                bell_error *error) {
    bell_vec3 vector;
    memcpy(&vector, (const char *)options + row->offset, sizeof vector);
    const float low = (float)row->low, high = (float)row->high;
    if (vector.x >= low && vector.x <= high && vector.y >= low && vector.y <= high && vector.z >= low &&
        vector.z <= high)
        return BELL_OK;
    return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL,
                     "%s is (%g, %g, %g), but each must be finite and from %g to %g", label, vector.x,
                     vector.y, vector.z, low, high);
}

static bell_result check_text(const option *row, const char *label, const void *options, bell_error *error) {
    const char *text;
    memcpy((void *)&text, (const char *)options + row->offset, sizeof text);
    if (!text || row->high == 0)
        return BELL_OK;
    const size_t length = strlen(text);
    if (length < (size_t)row->low || length > (size_t)row->high)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL,
                         "%s has %zu bytes, but must have from %.0f to %.0f", label, length, row->low,
                         row->high);
    return BELL_OK;
}

static bell_result check_reserved(const option *row, const char *label, const void *options,
                                  bell_error *error) {
    for (size_t i = 0; i < row->byte_count; i++)
        if (((const char *)options)[row->offset + i])
            return BELL_FAIL(error, BELL_ERROR_ARGUMENT, "Start from the defaults function.",
                             "%s is set, but must be %s", label, bell_option_is_number(row) ? "0" : "NULL");
    return BELL_OK;
}

static bell_result check_array(const option *row, const char *label, const void *options, bell_error *error) {
    const option_array array = bell_option_get_array(row, options);
    if (array.count < row->low || array.count > row->high)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "%s has %u numbers, but must have %.0f to %.0f",
                         label, array.count, row->low, row->high);
    if (array.count)
        BELL_TRY(bell_check_given(error, label, array.items));
    for (uint32_t i = 0; i < array.count; i++) {
        const double item =
            row->type == OPTION_FLOATS ? ((const float *)array.items)[i] : ((const double *)array.items)[i];
        if (!isfinite(item))
            return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "%s[%u] is not finite", label, i);
    }
    return BELL_OK;
}

bell_result bell_option_check(const option *row, const char *label, const void *options, bell_error *error) {
    if (row->form == OPTION_COUNT)
        return BELL_OK;
    if (row->form == OPTION_RESERVED)
        return check_reserved(row, label, options, error);
    if (row->type == OPTION_TEXT)
        return check_text(row, label, options, error);
    if (bell_option_is_number(row))
        return bell_option_check_number(row, label, bell_option_get(row, options), error);
    if (row->type == OPTION_VECTOR)
        return check_vector(row, label, options, error);
    return bell_option_is_array(row) ? check_array(row, label, options, error) : BELL_OK;
}

// The defaults and the checks of a table as straight code, for the options that every play or frame takes.
//
// Call these in the file that defines the table. The compiler then unrolls each loop and folds the rows away,
// which leaves a store or a comparison for each member. Whatever is unusual goes the general way.
#ifndef BELL_OPTIONS_UNROLLED_H
#define BELL_OPTIONS_UNROLLED_H

#include "options/table.h"

#define UNROLLED static inline __attribute__((always_inline))

// In a browser the download counts for more, and JavaScript's own work on the options hides the gain.
#ifdef __wasm__
#define UNROLLS false
#define UNROLL_ROWS
#else
#define UNROLLS true
/// Comes before a loop over the rows of a table that has no `rest`.
#define UNROLL_ROWS _Pragma("GCC unroll 64")
#endif

UNROLLED void store_default(const option *row, char *member) {
    if (row->type == OPTION_FLOAT)
        memcpy(member, &(float){(float)row->initial}, sizeof(float));
    else if (row->type == OPTION_DOUBLE)
        memcpy(member, &(double){row->initial}, sizeof(double));
    else if (bell_option_is_number(row) && row->byte_count == sizeof(uint32_t))
        memcpy(member, &(uint32_t){(uint32_t)(int64_t)row->initial}, sizeof(uint32_t));
    else if (bell_option_is_number(row))
        memcpy(member, &(uint64_t){(uint64_t)row->initial}, sizeof(uint64_t));
    else if (row->initial_value)
        memcpy(member, row->initial_value, row->byte_count);
    else
        memset(member, 0, row->byte_count);
}

/// The same as bell_options_fill.
///
/// The game copies the result at once, 16 bytes at a time, and the processor stalls on a load that spans
/// several recent stores. So the compiler is made to put the members together first, and store them in the
/// same pieces.
UNROLLED void bell_options_fill_unrolled(const option_table *table, void *options, size_t size) {
    typedef uint32_t piece __attribute__((vector_size(16), aligned(4), may_alias));
    piece pieces[16] = {{table->byte_count}};
    if (!UNROLLS || size != table->byte_count || size > sizeof pieces) {
        bell_options_fill(table, options, size);
        return;
    }
    UNROLL_ROWS
    for (uint32_t i = 0; i < table->row_count; i++)
        store_default(&table->rows[i], (char *)pieces + table->rows[i].offset);
    UNROLL_ROWS
    for (uint32_t i = 0; i < table->byte_count / sizeof(piece); i++)
        ((piece *)options)[i] = pieces[i];
    const size_t done = table->byte_count / sizeof(piece) * sizeof(piece);
    memcpy((char *)options + done, (char *)pieces + done, table->byte_count - done);
}

UNROLLED uint32_t bits_at(const void *member) {
    uint32_t bits;
    memcpy(&bits, member, sizeof bits);
    return bits;
}

// Floats from 0 up are in the order of their bits, and NaNs and negative ones come after them all. So the two
// usual kinds of range take one comparison.
UNROLLED bool is_float_in_range(const option *row, const char *member) {
    const float low = (float)row->low, high = (float)row->high;
    if (low == -high)
        return bits_at(member) << 1 <= bits_at(&high) << 1;
    if (low >= 0)
        return bits_at(member) - bits_at(&low) <= bits_at(&high) - bits_at(&low);
    float value;
    memcpy(&value, member, sizeof value);
    return value >= low && value <= high;
}

UNROLLED bool is_double_allowed(const option *row, const char *member) {
    double value;
    memcpy(&value, member, sizeof value);
    if (row->initial < row->low && value == row->initial)
        return true;
    return value >= row->low && value <= row->high;
}

UNROLLED bool is_whole_in_range(const option *row, const char *member) {
    if (row->byte_count == sizeof(uint32_t))
        return bits_at(member) - (uint32_t)(int64_t)row->low <= (uint32_t)(row->high - row->low);
    uint64_t value;
    memcpy(&value, member, sizeof value);
    return value >= (uint64_t)row->low && (row->high >= 0x1p64 || value <= (uint64_t)row->high);
}

UNROLLED bool is_text_in_range(const option *row, const char *member) {
    const char *text;
    memcpy((void *)&text, member, sizeof text);
    return !text || row->high == 0 || strlen(text) - (size_t)row->low <= (size_t)(row->high - row->low);
}

UNROLLED bool is_null(const char *member) {
    const void *pointer;
    memcpy((void *)&pointer, member, sizeof pointer);
    return !pointer;
}

// The fast check. False does not mean invalid: the general check then decides, and words the error.
UNROLLED bool is_plainly_valid(const option *row, const char *member) {
    switch (row->type) {
    case OPTION_FLOAT:
        return is_float_in_range(row, member);
    case OPTION_DOUBLE:
        return is_double_allowed(row, member);
    case OPTION_SIGNED:
    case OPTION_UNSIGNED:
        return row->form == OPTION_FLAG || is_whole_in_range(row, member);
    case OPTION_VECTOR:
        return is_float_in_range(row, member) && is_float_in_range(row, member + sizeof(float)) &&
               is_float_in_range(row, member + 2 * sizeof(float));
    case OPTION_TEXT:
        return is_text_in_range(row, member);
    default:
        return row->form == OPTION_RESERVED ? is_null(member) : !bell_option_is_array(row);
    }
}

/// The same as bell_options_check.
UNROLLED bell_result bell_options_check_unrolled(const option_table *table, const void *options,
                                                 bell_error *error) {
    if (!UNROLLS)
        return bell_options_check(table, options, error);
    UNROLL_ROWS
    for (uint32_t i = 0; i < table->row_count; i++)
        if (__builtin_expect(
                !is_plainly_valid(&table->rows[i], (const char *)options + table->rows[i].offset), 0))
            return bell_options_check(table, options, error);
    return BELL_OK;
}

#endif

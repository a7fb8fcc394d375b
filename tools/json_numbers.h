// Numbers in the generated JSON files.
#ifndef TOOLS_JSON_NUMBERS_H
#define TOOLS_JSON_NUMBERS_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/// The flag with which to print them.
#define NUMBER_PRECISION JSON_REAL_PRECISION(7)

/// A limit or a default as it was written, not as the float that is nearest to that.
static inline json_t *written_number(double value, bool is_whole) {
    char digits[400];
    snprintf(digits, sizeof digits, is_whole ? "%.0f" : "%.7g", value);
    value = strtod(digits, NULL);
    return value > -1e16 && value < 1e16 && value == (double)(json_int_t)value
               ? json_integer((json_int_t)value)
               : json_real(value);
}

#endif

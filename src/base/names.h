// The names that a game gives to things: their length, and what to say of an unknown one.
#ifndef BELL_BASE_NAMES_H
#define BELL_BASE_NAMES_H

#include "base/error.h"

enum {
    MAX_NAME_BYTES = 255
};

/// Checks that a name is there, not empty and at most `most_bytes` long.
bell_result bell_check_short_name(bell_error *error, const char *field, const char *name, size_t most_bytes);

/// The same with MAX_NAME_BYTES.
bell_result bell_check_name(bell_error *error, const char *field, const char *name);

/// Records that no `noun` has `name`, and suggests `nearest` unless that is NULL.
void bell_error_set_unknown(bell_error *error, const char *hint, const char *noun, const char *name,
                            const char *nearest);

/// The same, and yields BELL_ERROR_NOT_FOUND.
#define BELL_FAIL_UNKNOWN(error, hint, noun, name, nearest)                                                  \
    (bell_error_set_unknown(error, hint, noun, name, nearest), BELL_ERROR_NOT_FOUND)

#endif

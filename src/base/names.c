// Checks names, and words the error for an unknown one.
#include "base/names.h"

#include <string.h>

bell_result bell_check_short_name(bell_error *error, const char *field, const char *name, size_t most_bytes) {
    BELL_TRY(bell_check_given(error, field, name));
    const size_t length = strlen(name);
    if (length == 0 || length > most_bytes)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "%s has %zu bytes, but must have from 1 to %zu",
                         field, length, most_bytes);
    return BELL_OK;
}

bell_result bell_check_name(bell_error *error, const char *field, const char *name) {
    return bell_check_short_name(error, field, name, MAX_NAME_BYTES);
}

void bell_error_set_unknown(bell_error *error, const char *hint, const char *noun, const char *name,
                            const char *nearest) {
    if (nearest)
        bell_error_set(error, BELL_ERROR_NOT_FOUND, hint, "there is no %s \"%.255s\"; the nearest is \"%s\"",
                       noun, name, nearest);
    else
        bell_error_set(error, BELL_ERROR_NOT_FOUND, hint, "there is no %s \"%.255s\"", noun, name);
}

// Filling in a bell_error.
#ifndef BELL_BASE_ERROR_H
#define BELL_BASE_ERROR_H

#include <bellcote/base.h>

/// Returns from the calling function if `call` fails.
#define BELL_TRY(call)                                                                                       \
    do {                                                                                                     \
        const bell_result tried = (call);                                                                    \
        if (tried != BELL_OK)                                                                                \
            return tried;                                                                                    \
    } while (0)

/// Records a failure in `error`, which may be NULL. A NULL `hint` gives the code's usual one.
BELL_PRINTF(4)
__attribute__((cold)) void bell_error_set(bell_error *error, bell_result code, const char *hint,
                                          const char *format, ...);

/// Records a failure and yields `code`. It is a macro so that callers' analysis can see that it is not
/// BELL_OK.
#define BELL_FAIL(error, code, hint, ...)                                                                    \
    (bell_error_set(error, code, hint, __VA_ARGS__), (bell_result)(code))

/// Records that the allocator refused the memory for `purpose`.
#define BELL_FAIL_MEMORY(error, purpose)                                                                     \
    BELL_FAIL(error, BELL_ERROR_MEMORY, NULL, "no memory for %s", purpose)

/// Puts "subject: " before the message. A long subject loses its start, so that the reason always fits.
void bell_error_add_subject(bell_error *error, const char *subject);

/// The wording of bell_check_range.
void bell_error_set_range(bell_error *error, const char *field, double value, double low, double high);

/// Fails, naming `field`, unless `low <= value <= high`. NaN is in no range.
static inline bell_result bell_check_range(bell_error *error, const char *field, double value, double low,
                                           double high) {
    if (value >= low && value <= high)
        return BELL_OK;
    bell_error_set_range(error, field, value, low, high);
    return BELL_ERROR_ARGUMENT;
}

/// Fails, naming `argument`, if `pointer` is NULL.
static inline bell_result bell_check_given(bell_error *error, const char *argument, const void *pointer) {
    return pointer ? BELL_OK : BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "%s is NULL", argument);
}

#endif

// The table of result codes, and the wording of errors.
#include "base/error.h"

#include "base/text.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

enum {
    MAX_SUBJECT_BYTES = 300
};

static const struct {
    const char *name, *hint;
} results[] = {
    [BELL_OK] = {"ok", ""},
    [BELL_ERROR_ARGUMENT] = {"argument", "Pass a value that the function's comment allows."},
    [BELL_ERROR_STALE] = {"stale", "Drop the handle, or make the object again."},
    [BELL_ERROR_NOT_FOUND] = {"not_found", "Check the spelling and the letter case."},
    [BELL_ERROR_EXISTS] = {"exists", "Choose another name, or use the object that has it."},
    [BELL_ERROR_IN_USE] = {"in_use", "Stop or move whatever uses it first."},
    [BELL_ERROR_STATE] = {"state", "See the function's comment for when it may be called."},
    [BELL_ERROR_LIMIT] = {"limit", "Use less, or raise the budget if it is an option."},
    [BELL_ERROR_MEMORY] = {"memory", "Release some clips, or stream the long ones."},
    [BELL_ERROR_IO] = {"io", "Check the file, its permissions and the disk."},
    [BELL_ERROR_FORMAT] = {"format", "Export the file again from its source."},
    [BELL_ERROR_UNSUPPORTED] = {"unsupported", "Use a build or a format that has it."},
    [BELL_ERROR_DEVICE] = {"device", "Check that a sound device is connected and its server is running."},
    [BELL_ERROR_CANCELLED] = {"cancelled", "Start it again if it is still wanted."},
    [BELL_ERROR_CYCLE] = {"cycle", "Remove one parent or send from the loop."},
    [BELL_ERROR_NETWORK] = {"network", "Check the address and the server, then try again."},
    [BELL_ERROR_INTEGRITY] = {"integrity", "Cook the pack again, or restore its files."},
};

const char *bell_version(void) {
    return BELL_VERSION;
}

const char *bell_result_name(bell_result result) {
    return (size_t)result < sizeof results / sizeof *results ? results[result].name : "unknown";
}

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

// Copies as many whole UTF-8 characters as fit. A name in the text must not break a log's line or steer a
// terminal, so control characters become question marks.
static void copy_text(char *to, size_t capacity, const char *from) {
    size_t length = strlen(from);
    if (length >= capacity) {
        length = capacity - 1;
        while (length > 0 && continues_character(from[length]))
            length--;
    }
    memmove(to, from, length);
    to[length] = '\0';
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)to[i] < ' ' || to[i] == '\x7F')
            to[i] = '?';
}

void bell_error_set(bell_error *error, bell_result code, const char *hint, const char *format, ...) {
    if (!error)
        return;
    char message[sizeof error->message + 1];
    va_list arguments;
    va_start(arguments, format);
    bell_format_list(message, sizeof message, format, arguments);
    va_end(arguments);
    error->code = code;
    copy_text(error->message, sizeof error->message, message);
    copy_text(error->hint, sizeof error->hint, hint ? hint : results[code].hint);
}

void bell_error_add_subject(bell_error *error, const char *subject) {
    if (!error)
        return;
    const size_t length = strlen(subject);
    const char *tail = length > MAX_SUBJECT_BYTES ? subject + length - MAX_SUBJECT_BYTES : subject;
    while (tail != subject && continues_character(*tail))
        tail++;
    bell_error_set(error, error->code, error->hint, "%s%s: %s", tail == subject ? "" : "...", tail,
                   error->message);
}

// Counts of up to ten digits are shown whole. Other limits are floats, whose last digits are only rounding.
static int digits_of(double number, int fewest) {
    return fabs(number) >= 1e7 && fabs(number) < 1e10 ? 10 : fewest;
}

void bell_error_set_range(bell_error *error, const char *field, double value, double low, double high) {
    bell_error_set(error, BELL_ERROR_ARGUMENT, NULL, "%s is %.*g, but must be from %.*g to %.*g", field,
                   digits_of(value, 9), value, digits_of(low, 7), low, digits_of(high, 7), high);
}

// What stands in for parts of wasi-libc.
#include "host/wasm/export.h"

#include <math.h>
#include <string.h>

/// JavaScript's Number, which saves 4 KB of the download.
BELL_IMPORT(read_number) double bell_page_read_number(const char *text);

// NOLINTBEGIN(bugprone-reserved-identifier): libc and the linker's --wrap choose these names
double __wrap_strtod(const char *text, char **end);

// It takes all of the text or none, which is all that bell_read_number asks.
double __wrap_strtod(const char *text, char **end) {
    const double number = bell_page_read_number(text);
    *end = (char *)text + (isnan(number) ? 0 : strlen(text));
    return number;
}

// snprintf complains on stderr if it meets a long double, which the engine never gives it. These take the
// place of that, which would import the system's files.
const char __stderr_FILE = 0;

int __wrap_fputs(const char *text, void *file);

int __wrap_fputs(const char *text, void *file) {
    (void)text, (void)file;
    return 0;
}

const char *__wrap_strerror(int number);

// snprintf would bring in the text of every errno, for a "%m" that the engine never gives it.
const char *__wrap_strerror(int number) {
    (void)number;
    return "";
}
// NOLINTEND(bugprone-reserved-identifier)

// Swaps the locale's decimal mark, which may have several bytes, for a point.
#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_TEXT_BYTES = 1024 // Of a format, or of a number that is read.
};

typedef struct decimal_mark {
    char text[16];
    size_t length;
} decimal_mark;

// Returns false if the mark is a point, as it always is in a browser. Unlike localeconv, this is safe on any
// thread.
static bool find_foreign_mark(decimal_mark *mark) {
#ifdef BELL_NPM_MODULE
    (void)mark;
    return false;
#else
    char half[sizeof mark->text];
    snprintf(half, sizeof half, "%.1f", 0.5);
    *mark = (decimal_mark){.length = strlen(half) - 2};
    memcpy(mark->text, half + 1, mark->length);
    return strcmp(mark->text, ".") != 0;
#endif
}

// How many bytes the part of a format before `end` writes.
static size_t written_before(const char *format, const char *end, va_list arguments) {
    char part[MAX_TEXT_BYTES];
    memcpy(part, format, (size_t)(end - format));
    part[end - format] = '\0';
    va_list copy;
    va_copy(copy, arguments);
    const int length = vsnprintf(NULL, 0, part, copy);
    va_end(copy);
    return (size_t)length;
}

// Only what a floating-point conversion wrote is touched: a comma in a name or in the format stays.
static void restore_points(char *text, const decimal_mark *mark, const char *format, va_list arguments) {
    size_t saved_bytes = 0;
    for (const char *start, *end = format; (start = strchr(end, '%'));) {
        end = start + 1 + strspn(start + 1, "0123456789+-#.* hljztL");
        if (!*end || end + 1 - format >= MAX_TEXT_BYTES)
            return;
        if (!strchr("aefgAEFG", *end++))
            continue;
        const size_t from = written_before(format, start, arguments) - saved_bytes;
        char *found = from < strlen(text) ? strstr(text + from, mark->text) : NULL;
        if (!found || (size_t)(found - text) >= written_before(format, end, arguments) - saved_bytes)
            continue;
        *found = '.';
        memmove(found + 1, found + mark->length, strlen(found + mark->length) + 1);
        saved_bytes += mark->length - 1;
    }
}

void bell_format_list(char *text, size_t capacity, const char *format, va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    vsnprintf(text, capacity, format, copy);
    va_end(copy);
    decimal_mark mark;
    if (find_foreign_mark(&mark))
        restore_points(text, &mark, format, arguments);
}

void bell_format(char *text, size_t capacity, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bell_format_list(text, capacity, format, arguments);
    va_end(arguments);
}

bool bell_read_number(const char *text, double *number) {
    decimal_mark mark;
    char local[MAX_TEXT_BYTES + sizeof mark.text], *end;
    if (find_foreign_mark(&mark)) {
        const char *point = strchr(text, '.');
        if (strstr(text, mark.text) || strlen(text) >= MAX_TEXT_BYTES)
            return false;
        if (point) {
            snprintf(local, sizeof local, "%.*s%s%s", (int)(point - text), text, mark.text, point + 1);
            text = local;
        }
    }
    *number = strtod(text, &end);
    return end != text && !*end && isfinite(*number);
}

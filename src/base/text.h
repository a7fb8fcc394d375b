// Numbers in text, written and read as in the "C" locale whichever one the game has set.
//
// The locale is never switched, because on Windows that can be done only for the whole process.
#ifndef BELL_BASE_TEXT_H
#define BELL_BASE_TEXT_H

#include <bellcote/base.h>

#include <stdarg.h>

/// Like snprintf and vsnprintf, for a `capacity` above 0. Use them for any format that has a fraction.
BELL_PRINTF(3) void bell_format(char *text, size_t capacity, const char *format, ...);
void bell_format_list(char *text, size_t capacity, const char *format, va_list arguments);

/// Like strtod. Returns false unless all of `text` is one finite number.
bool bell_read_number(const char *text, double *number);

#endif

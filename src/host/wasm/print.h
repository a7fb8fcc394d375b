// The module's vsnprintf. It is a fifth of the size of wasi-libc's, and writes the same text.
#ifndef BELL_HOST_WASM_PRINT_H
#define BELL_HOST_WASM_PRINT_H

#include <stdarg.h>
#include <stddef.h>

/// It has the conversions `%csdiuxXefg`, the flags `-+0` and space, widths, precisions and the lengths `l`,
/// `ll`, `j`, `z` and `t`. From any other on, the format is copied as it is.
int bell_print(char *text, size_t capacity, const char *format, va_list arguments);

#endif

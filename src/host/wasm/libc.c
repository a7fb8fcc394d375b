// What stands in for the largest parts of wasi-libc. The linker takes from that only what is not here
// or in libc_heap.c.
#include "base/memory.h"
#include "host/wasm/export.h"
#include "host/wasm/print.h"
#include "host/wasm/search.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// JavaScript's Number.
BELL_IMPORT(read_number) double bell_page_read_number(const char *text);

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved

void *calloc(size_t count, size_t item_bytes) {
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    return bell_allocate_zeroed(&allocator, count, item_bytes);
}

int vsnprintf(char *text, size_t capacity, const char *format, va_list arguments) {
    return bell_print(text, capacity, format, arguments);
}

void *memchr(const void *bytes, int byte, size_t byte_count) {
    return bell_search_bytes(bytes, byte, byte_count);
}

char *strchr(const char *text, int letter) {
    return bell_search_letter(text, letter);
}

char *strstr(const char *text, const char *part) {
    return bell_search_text(text, part);
}

size_t strspn(const char *text, const char *set) {
    return bell_search_span(text, set, true);
}

size_t strcspn(const char *text, const char *set) {
    return bell_search_span(text, set, false);
}

// It takes all of the text or none, which is all that bell_read_number asks.
double strtod(const char *text, char **end) {
    const double number = bell_page_read_number(text);
    *end = (char *)text + (isnan(number) ? 0 : strlen(text));
    return number;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

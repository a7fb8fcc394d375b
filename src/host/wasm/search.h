// Searches of text and bytes, a byte at a time. libc's are five times the size, which pays only on long text.
#ifndef BELL_HOST_WASM_SEARCH_H
#define BELL_HOST_WASM_SEARCH_H

#include <stdbool.h>
#include <stddef.h>

/// As memchr.
void *bell_search_bytes(const void *bytes, int byte, size_t byte_count);

/// As strchr.
char *bell_search_letter(const char *text, int letter);

/// As strstr.
char *bell_search_text(const char *text, const char *part);

/// As strspn, or unless the letters `are_in_set` as strcspn.
size_t bell_search_span(const char *text, const char *set, bool are_in_set);

#endif

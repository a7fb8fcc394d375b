// What stands in for the largest parts of wasi-libc. The linker takes from that only what is not here.
#include "base/memory.h"
#include "host/wasm/export.h"
#include "host/wasm/heap.h"
#include "host/wasm/print.h"
#include "host/wasm/search.h"
#include "host/wasm/sort.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// JavaScript's Number.
BELL_IMPORT(read_number) double bell_page_read_number(const char *text);

static void *grow_memory(size_t page_count) {
    const size_t first = __builtin_wasm_memory_grow(0, page_count);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): an address is an offset in the memory
    return first == SIZE_MAX ? NULL : (void *)(first * HEAP_PAGE_BYTES);
}

static heap only_heap = {.grow = grow_memory};

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved

// A call of malloc or realloc would bring in a second heap, whose `free` the linker refuses as a duplicate.
void *aligned_alloc(size_t alignment, size_t byte_count) {
    return bell_heap_allocate(&only_heap, byte_count, alignment);
}

void *calloc(size_t count, size_t item_bytes) {
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    return bell_allocate_zeroed(&allocator, count, item_bytes);
}

void free(void *memory) {
    bell_heap_free(&only_heap, memory);
}

int vsnprintf(char *text, size_t capacity, const char *format, va_list arguments) {
    return bell_print(text, capacity, format, arguments);
}

void qsort(void *items, size_t count, size_t item_bytes, int (*compare)(const void *, const void *)) {
    bell_heapsort(items, count, item_bytes, compare);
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

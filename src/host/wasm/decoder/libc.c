// What a decoder's module has in place of a system, and of the largest parts of wasi-libc.
#include "base/memory.h"
#include "host/wasm/print.h"
#include "host/wasm/render_exports.h"

#include <stdio.h>
#include <stdlib.h>

void *bell_worklet_allocate(size_t byte_count) {
    return aligned_alloc(BELL_ALIGNMENT, bell_align(byte_count));
}

void bell_worklet_free(void *memory) {
    free(memory);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved

int vsnprintf(char *text, size_t capacity, const char *format, va_list arguments) {
    return bell_print(text, capacity, format, arguments);
}

// The libraries' complaints go nowhere.
int vfprintf(FILE *file, const char *format, va_list arguments) {
    (void)file, (void)format, (void)arguments;
    return 0;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

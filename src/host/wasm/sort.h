// The module's qsort. It is a sixth of the size of wasi-libc's.
#ifndef BELL_HOST_WASM_SORT_H
#define BELL_HOST_WASM_SORT_H

#include <stddef.h>

void bell_heapsort(void *items, size_t count, size_t item_bytes, int (*compare)(const void *, const void *));

#endif
